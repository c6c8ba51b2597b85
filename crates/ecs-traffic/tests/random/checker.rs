//! The invariants, from nothing but the links and what each mover reports.

use test_support::{Body, Spacing};

use crate::conflicts::may_cross_together;
use crate::layout::{CLEARANCE, Layout};

/// Less than the thousandth that traffic counts in, and more than an f32 loses.
const TOLERANCE: f32 = 3e-4;

/// What the checker knows of a mover.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Seen {
    /// The links that it has yet to take, last first. `None` if forks deal them.
    pub(crate) ahead: Option<Vec<usize>>,
    /// Those that it has taken.
    pub(crate) behind: Vec<usize>,
    pub(crate) link: usize,
    pub(crate) distance: f32,
    pub(crate) radius: f32,
    pub(crate) speed: f32,
    pub(crate) pace: f32,
    /// Its acceleration and its braking.
    pub(crate) motor: Option<[f32; 2]>,
    pub(crate) kind: u16,
    pub(crate) paused: bool,
    pub(crate) holds: bool,
    pub(crate) arrived: bool,
    pub(crate) lost: bool,
    /// An edit, a new route or a squeeze has put it where it is, and it has not driven since.
    pub(crate) put: bool,
    /// What the next step must report: that it is stranded, and the ends of routes that it has lost.
    pub(crate) stranded: bool,
    pub(crate) losses: Vec<usize>,
}

/// What a mover reports of one step.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Report {
    pub(crate) entered: Vec<usize>,
    pub(crate) arrived: bool,
    pub(crate) blocked: bool,
    pub(crate) squeezed: bool,
    pub(crate) braked_hard: bool,
    pub(crate) stranded: usize,
    pub(crate) lost: Vec<usize>,
    pub(crate) link: usize,
    pub(crate) distance: f32,
    pub(crate) pace: f32,
}

pub(crate) struct Checker {
    pub(crate) layout: Layout,
    spacing: Spacing<usize>,
}

pub(crate) fn ensure(holds: bool, fault: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault()) }
}

impl Checker {
    pub(crate) fn new(layout: Layout) -> Self {
        let links = &layout.links;
        let edges = (layout.live().into_iter())
            .map(|at| (at, links[at].from, links[at].to, links[at].length));
        Self {
            spacing: Spacing::new(edges, layout.max_radius, CLEARANCE),
            layout,
        }
    }

    /// Puts the pairs of movers in the network that are under their gap to `excused`.
    fn near_pairs(
        &self,
        movers: &[Seen],
        mut excused: impl FnMut(usize, usize) -> bool,
    ) -> Result<(), String> {
        let present = Vec::from_iter((0..movers.len()).filter(|&index| !movers[index].stranded));
        let body = |&index: &usize| Body {
            edge: movers[index].link,
            distance: movers[index].distance,
            radius: movers[index].radius,
        };
        let bodies = Vec::from_iter(present.iter().map(body));
        self.spacing
            .check_unless(&bodies, TOLERANCE, |a, b| excused(present[a], present[b]))
    }

    /// I1: any two movers are at least their gap apart, unless one was put there or they may cross
    /// together. Returns how many pairs do that.
    pub(crate) fn spacing(&self, movers: &[Seen]) -> Result<u64, String> {
        let mut together = 0;
        self.near_pairs(movers, |a, b| {
            movers[a].put || movers[b].put || {
                together += 1;
                may_cross_together(&self.layout, &movers[a], &movers[b])
            }
        })?;
        Ok(together)
    }

    /// After an edit: notes who is now under their gap, or on a lead-in that may lie over an edge.
    pub(crate) fn note_put(&self, movers: &mut [Seen]) {
        let mut near = Vec::new();
        let note = |a, b| {
            near.extend([a, b]);
            true
        };
        self.near_pairs(movers, note).unwrap();
        for (index, mover) in movers.iter_mut().enumerate() {
            mover.put |= near.contains(&index) || mover.distance < 0.0;
        }
    }

    /// Checks I2 and I3 for a step, brings the movers up to date, and returns whether any got on.
    pub(crate) fn step(
        &self,
        movers: &mut [Seen],
        reports: &[Report],
        dt: f32,
    ) -> Result<bool, String> {
        let before: Vec<_> = movers
            .iter()
            .map(|mover| (mover.link, mover.distance))
            .collect();
        let moves: Vec<f32> = (movers.iter_mut().zip(reports))
            .map(|(mover, report)| {
                let moved = self.motion(mover, report, dt);
                (moved.and_then(|moved| check_pace(mover, report, dt).map(|()| moved)))
                    .map_err(|fault| format!("{fault}: {mover:?} {report:?}"))
            })
            .collect::<Result<_, _>>()?;
        // I3: while the front one of two is on their edge, the other is behind it. If they were
        // under their gap, it is no closer.
        for (a, &(link, front)) in before.iter().enumerate() {
            let stays = reports[a].entered.is_empty() && !reports[a].arrived;
            for (b, &(other, rear)) in before.iter().enumerate() {
                let least = (front - rear).min(movers[a].radius + CLEARANCE + movers[b].radius);
                let apart = front + moves[a] - rear - moves[b];
                let too_near = stays && other == link && rear < front && apart < least - TOLERANCE;
                ensure(!too_near, || {
                    format!("closed in: {:?} on {:?}", movers[b], movers[a])
                })?;
            }
        }
        Ok(moves.iter().any(|&moved| moved > TOLERANCE)
            || reports.iter().any(|report| report.arrived))
    }

    /// I2: a mover follows its route, by no less than nothing and no more than its wish.
    fn motion(&self, mover: &mut Seen, report: &Report, dt: f32) -> Result<f32, String> {
        let told = (report.stranded, &report.lost)
            == (
                usize::from(mover.stranded),
                &std::mem::take(&mut mover.losses),
            );
        ensure(told, || "reported an edit wrongly".into())?;
        let links = &self.layout.links;
        let own = match mover.motor {
            _ if mover.paused || mover.stranded => 0.0,
            Some(_) => mover.speed.max(mover.pace),
            None => mover.speed,
        };
        let allowed = |link: usize| links[link].limit.unwrap_or(f32::MAX).min(own);
        let (mut moved, mut speed) = (report.distance - mover.distance, allowed(mover.link));
        for &next in &report.entered {
            let on_route = mover
                .ahead
                .as_mut()
                .is_none_or(|ahead| ahead.pop() == Some(next));
            let follows = links[next].from == links[mover.link].to && !links[next].removed;
            ensure(on_route && follows, || "left its route".into())?;
            moved += links[mover.link].length;
            speed = speed.max(allowed(next));
            mover.behind.push(std::mem::replace(&mut mover.link, next));
        }
        ensure(mover.link == report.link, || {
            "changed its edge in silence".into()
        })?;
        let most = if speed == 0.0 {
            TOLERANCE
        } else {
            speed * dt * 1.00001 + 0.002
        };
        ensure((-TOLERANCE..=most).contains(&moved), || {
            format!("moved {moved}")
        })?;
        if report.arrived {
            let last = (mover.ahead.as_ref()).map_or(
                self.layout.leaving(links[mover.link].to).is_empty(),
                Vec::is_empty,
            );
            let at_end = (report.distance - links[mover.link].length).abs() < TOLERANCE;
            ensure(last && at_end && !mover.arrived && !mover.lost, || {
                "arrived wrongly".into()
            })?;
        }
        mover.distance = report.distance;
        mover.arrived |= report.arrived;
        mover.put = report.squeezed || (mover.put && (moved < TOLERANCE || mover.distance < 0.0));
        Ok(moved)
    }
}

/// A motor gains no more than its acceleration, and says so if it loses over twice its braking.
fn check_pace(mover: &mut Seen, report: &Report, dt: f32) -> Result<(), String> {
    let gain = report.pace - std::mem::replace(&mut mover.pace, report.pace);
    let Some([acceleration, braking]) = mover.motor else {
        return Ok(());
    };
    // Each tick of a step may round by a thousandth or two.
    let slack = 0.1 + 0.3 * dt;
    let may_stop = report.braked_hard || mover.paused || mover.arrived || mover.stranded;
    let is_gentle =
        gain <= acceleration * dt + slack && (may_stop || -gain <= 2.0 * braking * dt + slack);
    ensure(is_gentle, || format!("its speed changed by {gain}"))
}
