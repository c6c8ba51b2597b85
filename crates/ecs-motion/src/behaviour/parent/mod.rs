//! Children, whose places and paths are in another entity's frame.

mod component;
mod frame;
#[cfg(feature = "serde")]
mod record;

use std::mem::swap;

pub use component::Parent;
pub(crate) use frame::Frame;

use crate::{Behaviour, Description, Position, PreviousPosition, Rows, Step};

/// It has no stage of its own: [`Motion`](crate::Motion) composes all children together.
impl Behaviour for Parent {
    type Scratch = ();

    fn describe() -> Description {
        let description = Description::new("wayfare::Parent").needs::<Position>();
        description.not_stepped(false)
    }

    fn step(_: &mut [Self], _: Rows<'_>, _: &mut Step<'_>, _: &mut ()) {}
}

/// Lets a behaviour move children while their positions and headings are those in the parent's
/// frame. Their poses in the world change only when they are composed.
pub(super) fn in_own_frame(
    rows: Rows<'_>,
    step: &mut Step<'_>,
    walk: &mut dyn FnMut(&mut Step<'_>),
) {
    let before = step.batch.reported.jumps.len();
    swap_frames(rows);
    walk(step);
    swap_frames(rows);
    if let Some(mut previous) = rows.try_write() {
        PreviousPosition::remember(&mut previous, &rows.read());
    }
    let mut parents = rows.write::<Parent>();
    let unplaced = step
        .batch
        .reported
        .jumps
        .extract_if(before.., |(row, _, from, to)| {
            let Some(frame) = parents[*row as usize].note_jump() else {
                return true;
            };
            (*from, *to) = (from.map(|from| frame.point(from)), frame.point(*to));
            false
        });
    unplaced.for_each(drop);
}

fn swap_frames(rows: Rows<'_>) {
    let mut parents = rows.write::<Parent>();
    for (parent, position) in parents.iter_mut().zip(rows.write::<Position>().iter_mut()) {
        swap(&mut parent.place, &mut position.0);
    }
    if let Some(mut headings) = rows.travel_headings() {
        for (parent, heading) in parents.iter_mut().zip(headings.iter_mut()) {
            swap(&mut parent.facing, &mut heading.0);
        }
    }
}
