//! Pushes that die away, beside an entity's own motion.

use glam::Vec2;
use path_core::impl_state_hash;

use crate::batch::cell;
use crate::check::{finite_point, not_negative};
use crate::error::check_dt;
use crate::{
    Arena, ArenaEdge, Behaviour, Description, Follow, Laps, MotionError, Move2D, Pace, Parent,
    PathSet, Position, PreviousPosition, Rows, Step, System,
};

/// A velocity that dies away evenly, and is added to what an entity's behaviour does. It changes
/// none of that behaviour's values, and covers the same distance for any dt.
///
/// | The entity | Is pushed |
/// |---|---|
/// | Has a [`Move2D`], or nothing that moves it | Along the push, as far as an arena that bounces or a wall of `ecs-crowd` allows |
/// | Is a follower | Back along its path by the push's length |
/// | Is a walking patrol | Along x, as far as its ends and the blocks allow |
/// | Is moved in another way, or is a child at a fixed place | Not at all |
///
/// ```
/// use ecs_motion::*;
///
/// let (mut world, paths, mut motion) = (World::new(), PathSet::new(), Motion::new());
/// let orc = world.spawn((Position::default(), KnockBack::default()));
/// world.get::<&mut KnockBack>(orc).unwrap().push([20.0, 0.0], 0.5);
/// motion.step(&mut world, &paths, 0.25)?; // half of the time, and three quarters of the way
/// assert_eq!(world.get::<&Position>(orc).unwrap().0.x, 15.0);
/// # Ok::<(), MotionError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KnockBack {
    left: Vec2,
    /// The same for a follower, for which pushes from all sides add up.
    back: f32,
    seconds: f32,
}

impl_state_hash!(KnockBack {
    left,
    back,
    seconds
});

impl KnockBack {
    /// Pushes it by a displacement, over so many seconds. What is left of earlier pushes is added,
    /// and ends with the later of the two.
    ///
    /// # Panics
    /// If either is not finite, or the seconds are negative.
    #[track_caller]
    pub fn push(&mut self, displacement: impl Into<Vec2>, seconds: f32) {
        let push = finite_point(displacement, "a knock-back");
        self.seconds = self
            .seconds
            .max(not_negative(seconds, "a knock-back's time"));
        self.left = (self.left + push).clamp(Vec2::MIN, Vec2::MAX);
        self.back = (self.back + push.as_dvec2().length() as f32).min(f32::MAX);
    }

    /// Whether it is still being pushed.
    #[inline]
    pub fn is_active(&self) -> bool {
        self.back > 0.0
    }

    /// The displacement that is still to come.
    pub fn remaining(&self) -> Vec2 {
        self.left
    }

    pub(crate) fn velocity(&self) -> Vec2 {
        let velocity = self.left * (2.0 / self.seconds);
        if velocity.is_finite() {
            velocity
        } else {
            Vec2::ZERO
        }
    }

    /// Steps this one knock-back, for engines that keep it in another ECS, and returns the
    /// displacement to add.
    ///
    /// # Errors
    /// If `dt` is negative or not finite. Nothing changes then.
    pub fn advance(&mut self, dt: f32) -> Result<Vec2, MotionError> {
        Ok(self.take(check_dt(dt)?).0)
    }

    /// The displacement in a step, and the distance back along a path.
    #[inline]
    pub(crate) fn take(&mut self, dt: f32) -> (Vec2, f32) {
        let before = *self;
        if dt < self.seconds {
            self.seconds -= dt;
            let share = self.seconds / before.seconds;
            (self.left, self.back) = (self.left * (share * share), self.back * (share * share));
        } else {
            *self = Self::default();
        }
        (before.left - self.left, before.back - self.back)
    }

    /// How much of a step's own travel a follower loses if it is pinned to its start: all of it while
    /// the push is the faster of the two, and after that the push's distance.
    fn most_owed(mut self, speed: f32, dt: f32) -> f32 {
        let pinned = self.seconds - speed * self.seconds * self.seconds / (2.0 * self.back);
        let pinned = crate::time::within(pinned, dt);
        self.take(pinned);
        speed * pinned + self.take(dt - pinned).1
    }

    pub(crate) fn displace_all(
        knocks: &mut [Self],
        positions: &mut [Position],
        arenas: Option<&[Arena]>,
        dt: f32,
    ) {
        for (row, knock) in active(knocks) {
            knock.displace(&mut positions[row], arenas.map(|column| &column[row]), dt);
        }
    }

    pub(crate) fn slide_all(
        knocks: &mut [Self],
        follows: &mut [Follow],
        mut laps: Option<&mut [Laps]>,
        paces: Option<&[Pace]>,
        paths: &PathSet,
        dt: f32,
    ) {
        for (row, knock) in active(knocks) {
            let speed = Pace::of(paces, row).times(follows[row].present_speed());
            let (owed, (_, back)) = (knock.most_owed(speed, dt), knock.take(dt));
            follows[row].slide_back(paths, back, owed, cell(&mut laps, row));
        }
    }

    /// Moves a position, which an arena that bounces keeps inside.
    fn displace(&mut self, position: &mut Position, arena: Option<&Arena>, dt: f32) {
        let (from, wanted) = (position.0, position.0 + self.take(dt).0);
        position.0 = wanted;
        if let Some(arena) = arena.filter(|arena| arena.edge() == ArenaEdge::Bounce) {
            let bounds = arena.bounds();
            position.0 = wanted.max(bounds.min.min(from)).min(bounds.max.max(from));
            self.left = Vec2::select(position.0.cmpeq(wanted), self.left, Vec2::ZERO);
        }
    }
}

fn active(knocks: &mut [KnockBack]) -> impl Iterator<Item = (usize, &mut KnockBack)> {
    knocks
        .iter_mut()
        .enumerate()
        .filter(|(_, knock)| knock.is_active())
}

impl Behaviour for KnockBack {
    type Scratch = ();

    fn describe() -> Description {
        Description::new("wayfare::KnockBack")
            .starts_anywhere()
            .needs::<Position>()
            .in_stage(System::Arenas)
    }

    fn step(knocks: &mut [Self], rows: Rows<'_>, step: &mut Step<'_>, _: &mut ()) {
        let stands = !rows.is_moved() && !rows.has::<Parent>();
        if stands && let Some(mut previous) = rows.try_write() {
            PreviousPosition::remember(&mut previous, &rows.read());
        }
        if stands || rows.has::<Move2D>() {
            Self::displace_all(
                knocks,
                &mut rows.write(),
                rows.try_read().as_deref(),
                step.dt,
            );
        } else if let Some(mut follows) = rows.try_write::<Follow>() {
            let (mut laps, paces) = (rows.try_write(), rows.try_read());
            Self::slide_all(
                knocks,
                &mut follows,
                laps.as_deref_mut(),
                paces.as_deref(),
                step.paths,
                step.dt,
            );
        } else {
            // Walking patrols have taken this step's part in their own stage.
            active(knocks).for_each(|(_, knock)| _ = knock.take(step.dt));
        }
    }
}

#[cfg(feature = "serde")]
mod record {
    use path_core::internal::{Amount, Point, saved_fields};

    use super::KnockBack;

    saved_fields!(KnockBack {
        left: Point,
        back: Amount,
        seconds: Amount
    });
}
