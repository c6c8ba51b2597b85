//! Followers in slices: each run of rows goes to a kernel, and what that leaves to the scalar code.

use fearless_simd::dispatch;
use glam::Vec2;
use path_core::PathSet;

use super::hop::{Common, hop};
use super::kernel::{self, Gathered, RUN};
use super::state::{JUMPED, LOST, unseen_removals};
use super::walk::{Leap, Onward};
use crate::batch::{Batch, Cuts, Picks, Run, Workers, bits_of, cell, columns};
use crate::{
    Follow, Heading, KnockBack, Laps, NextPath, Pace, Pose, Position, PreviousPosition, Rounding,
    SideOffset,
};

/// The dense kernel takes over when more than one follower in this many crosses a waypoint.
pub(crate) const DENSE_FROM: usize = 12;
/// Fewer rows than this fill no group of any kernel.
const FEWEST: usize = 4;

columns! {
    /// The columns of some followers, for [`Stepper::follow`](crate::Stepper::follow).
    #[must_use]
    pub struct Followers<'a> {
        follows: &'a mut [Follow],
        positions: &'a mut [Position],
        previous: Option<&'a mut [PreviousPosition]>,
        headings: Option<&'a mut [Heading]>,
        offsets: Option<&'a [SideOffset]>,
        next: Option<&'a mut [NextPath]>,
        laps: Option<&'a mut [Laps]>,
        paces: Option<&'a [Pace]>,
        roundings: Option<&'a [Rounding]>,
        // For a stepper. In a world they have a stage of their own.
        knocks: Option<&'a mut [KnockBack]>,
    }
}

/// What stepping followers keeps between calls.
#[derive(Clone, Debug, Default)]
pub struct Scratch(Workers<Box<Worker>>);

#[derive(Clone, Debug, Default)]
struct Worker {
    /// Whether many crossed in the last run. Both kernels give the same bits.
    dense: bool,
    left: Picks,
    gathered: Gathered,
}

impl<'a> Followers<'a> {
    /// Followers, and the positions that they write.
    pub fn new(follows: &'a mut [Follow], positions: &'a mut [Position]) -> Self {
        Self {
            follows,
            positions,
            previous: None,
            headings: None,
            offsets: None,
            next: None,
            laps: None,
            paces: None,
            roundings: None,
            knocks: None,
        }
    }

    /// With the positions before the step.
    pub fn with_previous(mut self, previous: &'a mut [PreviousPosition]) -> Self {
        self.previous = Some(previous);
        self
    }

    /// With headings that face the way of travel. Leave out those that a steering turns.
    pub fn with_headings(mut self, headings: &'a mut [Heading]) -> Self {
        self.headings = Some(headings);
        self
    }

    /// With offsets to the side of the path.
    pub fn with_offsets(mut self, offsets: &'a [SideOffset]) -> Self {
        self.offsets = Some(offsets);
        self
    }

    /// With the paths that they take in place of finishing.
    pub fn with_next_paths(mut self, next: &'a mut [NextPath]) -> Self {
        self.next = Some(next);
        self
    }

    /// With the laps after which they finish.
    pub fn with_laps(mut self, laps: &'a mut [Laps]) -> Self {
        self.laps = Some(laps);
        self
    }

    /// With factors on the distance that they cover.
    pub fn with_paces(mut self, paces: &'a [Pace]) -> Self {
        self.paces = Some(paces);
        self
    }

    /// With roundings of their headings and offsets.
    pub fn with_roundings(mut self, roundings: &'a [Rounding]) -> Self {
        self.roundings = Some(roundings);
        self
    }

    /// With pushes back along their paths.
    pub fn with_knock_backs(mut self, knocks: &'a mut [KnockBack]) -> Self {
        self.knocks = Some(knocks);
        self
    }

    #[inline]
    pub(crate) fn step(
        mut self,
        paths: &PathSet,
        dt: f32,
        batch: &mut Batch,
        scratch: &mut Scratch,
    ) {
        let (rows, common) = (self.follows.len(), Common::new(paths, dt));
        // Large columns start inside a cache line, and their vectors would straddle two.
        let lead = self.follows.as_ptr().addr().wrapping_neg() % 64 / size_of::<Follow>();
        let lead = if rows > RUN { lead } else { 0 };
        let cuts = Cuts {
            rows,
            lead,
            each: RUN,
        };
        scratch
            .0
            .run(batch, cuts, &mut self, |followers, worker, run| {
                followers.step_run(&common, worker, run);
            });
    }

    fn step_run(&mut self, common: &Common<'_>, worker: &mut Worker, run: &mut Run<'_>) {
        if let Some(previous) = &mut self.previous {
            PreviousPosition::remember(previous, self.positions);
        }
        let rows = self.follows.len();
        if rows < FEWEST || common.lines.is_empty() {
            return (0..rows).for_each(|row| self.walk(row, common, run));
        }
        self.pass_removals(common, run);
        let has_extras = self.headings.is_some() || self.offsets.is_some();
        let crossings = match (has_extras, self.paces.is_some()) {
            (false, false) => self.step_kernel::<false, false>(common, worker, run),
            (false, true) => self.step_kernel::<false, true>(common, worker, run),
            (true, false) => self.step_kernel::<true, false>(common, worker, run),
            (true, true) => self.step_kernel::<true, true>(common, worker, run),
        };
        worker.dense = crossings * DENSE_FROM > rows;
        if let Some(roundings) = self.roundings.filter(|_| has_extras) {
            self.round(roundings, common.paths);
        }
    }

    #[inline(always)]
    fn step_kernel<const EXTRAS: bool, const PACED: bool>(
        &mut self,
        common: &Common<'_>,
        worker: &mut Worker,
        run: &mut Run<'_>,
    ) -> usize {
        if worker.dense {
            self.step_dense::<EXTRAS, PACED>(common, worker, run)
        } else {
            self.step_sparse::<EXTRAS, PACED>(common, worker, run)
        }
    }

    /// Writes the poses of those that are near a corner again, which the kernels leave sharp.
    #[inline(never)]
    fn round(&mut self, roundings: &[Rounding], paths: &PathSet) {
        for (group, roundings) in roundings.chunks(64).enumerate() {
            // Noting them first costs no branch.
            let follows = self.follows[64 * group..].iter().zip(roundings).enumerate();
            let near = follows.fold(0, |near, (bit, (follow, &rounding))| {
                near | u64::from(follow.is_near_a_corner(paths, rounding)) << bit
            });
            for bit in bits_of(near) {
                let mut follow = self.follows[64 * group + bit];
                if let Some(heading) = follow.rounded(paths, roundings[bit]) {
                    let pose = follow.0.pose(paths.pieces());
                    self.write(64 * group + bit, Pose { heading, ..pose });
                }
            }
        }
    }

    /// If paths were removed since these rows' last step, passes the followers of other paths.
    #[inline(always)]
    fn pass_removals(&mut self, common: &Common<'_>, run: &Run<'_>) {
        let mut states = self.follows.iter().map(|follow| follow.0);
        let Some(first) = states.find(|state| !state.has(LOST)) else {
            return;
        };
        let unseen = unseen_removals(first.flags, common.paths.removals());
        if unseen > 0
            && let Some(removed) = common.paths.last_removed(unseen as usize)
        {
            let stamps = [first.flags, common.stamp];
            dispatch!(run.level, simd => kernel::restamp(simd, self.follows, stamps, removed));
        }
    }

    /// Returns how many crossed a waypoint.
    #[inline(never)]
    fn step_sparse<const EXTRAS: bool, const PACED: bool>(
        &mut self,
        common: &Common<'_>,
        worker: &mut Worker,
        run: &mut Run<'_>,
    ) -> usize {
        let picks = &mut worker.left;
        let left = dispatch!(run.level, simd => kernel::sparse::<_, EXTRAS, PACED>(simd, common, self, picks));
        let mut crossings = 0;
        left.for_each(
            #[inline(always)]
            |row| crossings += self.finish::<false, PACED>(row, common, run),
        );
        crossings
    }

    /// Returns about how many crossed a waypoint.
    #[inline(never)]
    fn step_dense<const EXTRAS: bool, const PACED: bool>(
        &mut self,
        common: &Common<'_>,
        worker: &mut Worker,
        run: &mut Run<'_>,
    ) -> usize {
        let Worker { left, gathered, .. } = worker;
        let (left, crossings) = dispatch!(run.level, simd => kernel::dense::<_, EXTRAS, PACED>(simd, common, self, left, gathered, run));
        left.for_each(
            #[inline(always)]
            |row| _ = self.finish::<true, PACED>(row, common, run),
        );
        crossings
    }

    /// Steps a row that a kernel has left. Returns 1 if it hopped over a waypoint.
    #[inline(always)]
    fn finish<const DENSE: bool, const PACED: bool>(
        &mut self,
        row: usize,
        common: &Common<'_>,
        run: &mut Run<'_>,
    ) -> usize {
        let follow = &mut self.follows[row];
        let (piece, paces) = (follow.piece(), self.paces.filter(|_| PACED));
        let pace = paces.map(|column| column[row]);
        let Some(pose) = follow.at(
            pace,
            #[inline(always)]
            |follow| hop::<DENSE>(follow, common),
        ) else {
            self.walk(row, common, run);
            return usize::from(self.follows[row].piece() != piece);
        };
        let crossed = usize::from(follow.piece() != piece);
        self.write(row, pose);
        crossed
    }

    #[inline(never)]
    fn walk(&mut self, row: usize, common: &Common<'_>, run: &mut Run<'_>) {
        let report = |kind, time| run.report(row, time, kind);
        let (follow, paths) = (&mut self.follows[row], common.paths);
        let onward = Onward {
            next: cell(&mut self.next, row),
            laps: cell(&mut self.laps, row),
        };
        let rounded = |follow: &Follow| follow.rounded(paths, self.roundings?[row]);
        let placed = follow.0.has(JUMPED).then(|| rounded(follow)).flatten();
        // One by a setter, and one at the end of the path.
        let mut leaps: [Option<Leap>; 2] = [None; 2];
        let note = &mut |leap: Leap| leaps[usize::from(leap.from.is_some())] = Some(leap);
        let walk =
            |follow: &mut Follow| follow.walk_with_leaps(paths, common.dt, onward, report, note);
        let Some(mut pose) = follow.at(self.paces.map(|column| column[row]), walk) else {
            return;
        };
        pose.heading = rounded(follow).unwrap_or(pose.heading);
        if let Some(heading) = placed {
            let leap = leaps[0].as_mut().map(|leap| &mut leap.to);
            (pose.placed.iter_mut().chain(leap)).for_each(|place| place.1 = heading);
        }
        if pose.jumped && run.keeps_jumps() {
            self.report_leaps(row, leaps, run);
        }
        self.write(row, pose);
    }

    /// Call it while the row has its old position.
    fn report_leaps(&self, row: usize, leaps: [Option<Leap>; 2], run: &mut Run<'_>) {
        let offset = self.offsets.map(|column| column[row]);
        let shift = |(point, heading)| shifted(point, heading, offset);
        for Leap { time, from, to } in leaps.into_iter().flatten() {
            if from.is_some() || shift(to) != self.positions[row].0 {
                run.jump(row, time, from.map(shift), shift(to));
            }
        }
    }

    /// Writes a pose. The previous position has been set already, and changes only for a jump.
    #[inline(always)]
    fn write(&mut self, row: usize, pose: Pose) {
        let offset = self.offsets.map(|column| column[row]);
        let shift = |(point, heading)| shifted(point, heading, offset);
        let position = shifted(pose.position, pose.heading, offset);
        self.positions[row].0 = position;
        if let Some(heading) = cell(&mut self.headings, row) {
            *heading = pose.heading;
        }
        // An entity that stood where it was put, as a new one does, has not jumped.
        if pose.jumped
            && let Some(previous) = cell(&mut self.previous, row)
            && pose.placed.map(shift) != Some(previous.0)
        {
            previous.0 = position;
        }
    }
}

#[inline(always)]
pub(crate) fn shifted(point: Vec2, heading: Heading, offset: Option<SideOffset>) -> Vec2 {
    offset.map_or(point, |offset| offset.apply(point, heading))
}
