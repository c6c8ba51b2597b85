//! Motion with momentum.

mod component;
mod damping;
mod direction;
mod grip;
mod kernel;
#[cfg(feature = "serde")]
mod record;
mod slices;

use glam::Vec2;
use hecs::EntityRef;
use path_core::PathSet;

pub(crate) use component::{INSTANT, gain};
pub use component::{InheritedVelocity, Move2D};
pub(crate) use damping::{Factors, Notes, Powers};
pub use direction::{Direction, ThrustAlongHeading};
pub use grip::Grip;
pub(crate) use slices::{Scratch, Travelling};

use super::scaled;
use crate::{Behaviour, Description, Rows, Step, System};

impl Behaviour for Move2D {
    type Scratch = Scratch;

    fn describe() -> Description {
        Description::new("wayfare::Move2D")
            .starts_anywhere()
            .moves()
            .keeps_previous()
            .keeps_pace()
            .only_in_world()
            .needs::<Direction>()
            .in_stage(System::Move2D)
            .with_state::<Direction>("wayfare::Direction")
            .with_state::<InheritedVelocity>("wayfare::InheritedVelocity")
    }

    #[inline]
    fn step(movers: &mut [Self], rows: Rows<'_>, step: &mut Step<'_>, scratch: &mut Scratch) {
        let (mut previous, inherited) = (rows.try_write(), rows.try_read());
        let paces = rows.try_read();
        let travelling = Travelling {
            movers,
            positions: &mut rows.write(),
            directions: &rows.read(),
            previous: previous.as_deref_mut(),
            inherited: inherited.as_deref(),
            paces: paces.as_deref(),
        };
        travelling.step(step.dt, rows.index, step.batch, scratch);
    }

    fn velocity(&self, entity: EntityRef<'_>, _: &PathSet) -> Option<Vec2> {
        let inherited = entity.get::<&InheritedVelocity>();
        (!self.is_paused()).then(|| self.velocity + inherited.map_or(Vec2::ZERO, |from| from.0))
    }

    #[inline]
    fn scale_speed(&mut self, factor: f32) -> bool {
        self.set_max_speed(scaled(self.max_speed, factor));
        true
    }
}
