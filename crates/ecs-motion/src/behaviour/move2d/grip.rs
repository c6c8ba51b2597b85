//! Velocities that do not slip.

use path_core::impl_state_hash;

use crate::{Behaviour, Description, Direction, Move2D, Rows, Step, System};

/// Turns a [`Move2D`]'s velocity with its [`Direction`], as a car's or a curving bullet's turns.
/// It keeps its speed through a bend, and never slides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Grip;

impl_state_hash!(Grip);

impl Grip {
    #[inline]
    pub(crate) fn apply(movers: &mut [Move2D], directions: &[Direction]) {
        for (mover, direction) in movers.iter_mut().zip(directions) {
            if !mover.is_paused() {
                mover.velocity = direction.0 * mover.velocity.length().min(f32::MAX);
            }
        }
    }
}

impl Behaviour for Grip {
    type Scratch = ();

    fn describe() -> Description {
        Description::new("wayfare::Grip")
            .starts_anywhere()
            .needs::<Move2D>()
            .in_stage(System::Direction)
    }

    fn step(_: &mut [Self], rows: Rows<'_>, _: &mut Step<'_>, _: &mut ()) {
        Self::apply(&mut rows.write(), &rows.read());
    }
}
