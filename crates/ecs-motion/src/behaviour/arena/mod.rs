//! Bounds that wrap, bounce or report.

mod component;

use glam::Vec2;

pub use component::{Arena, ArenaEdge, Body};

use crate::batch::{Batch, Cuts, Workers, cell, columns};
use crate::{
    Behaviour, Description, Direction, EventKind, Heading, InheritedVelocity, Move2D, Pace,
    Position, PreviousPosition, Rows, Steering, Step, System,
};

/// What confining keeps between calls.
#[derive(Clone, Debug, Default)]
pub struct Scratch(Workers<()>);

columns! {
    pub(crate) struct Confining<'a> {
        arenas: &'a mut [Arena],
        movers: &'a mut [Move2D],
        positions: &'a mut [Position],
        directions: &'a mut [Direction],
        inherited: Option<&'a mut [InheritedVelocity]>,
        headings: Option<&'a mut [Heading]>,
        steerings: Option<&'a mut [Steering]>,
        previous: Option<&'a mut [PreviousPosition]>,
        paces: Option<&'a [Pace]>,
    }
}

impl Confining<'_> {
    pub(crate) fn step(mut self, dt: f32, batch: &mut Batch, scratch: &mut Scratch) {
        let cuts = Cuts::of(self.arenas.len(), usize::MAX);
        scratch.0.run(batch, cuts, &mut self, |all, _, run| {
            let rows = all.arenas.iter_mut().zip(all.positions.iter_mut());
            for (row, (arena, position)) in rows.enumerate() {
                if arena.is_outside(*position) {
                    let outside = position.0;
                    let body = Body {
                        inherited: cell(&mut all.inherited, row),
                        heading: cell(&mut all.headings, row),
                        steering: cell(&mut all.steerings, row),
                        previous: cell(&mut all.previous, row),
                        ..Body::new(position, &mut all.movers[row], &mut all.directions[row])
                    };
                    let pace = Pace::of(all.paces, row);
                    let Some((kind, own_time)) = arena.confine(body, pace.times(dt)) else {
                        continue;
                    };
                    let time = pace.time_in(dt, own_time);
                    run.report(row, time, kind);
                    if kind == EventKind::Wrapped {
                        let inherited = cell(&mut all.inherited, row).map_or(Vec2::ZERO, |of| of.0);
                        let since =
                            (all.movers[row].velocity + inherited) * (pace.times(dt) - own_time);
                        run.jump(row, time, Some(outside - since), position.0 - since);
                    }
                }
            }
        });
    }
}

impl Behaviour for Arena {
    type Scratch = Scratch;

    fn describe() -> Description {
        let description = Description::new("wayfare::Arena")
            .starts_anywhere()
            .needs::<Move2D>();
        description.in_stage(System::Arenas)
    }

    fn step(arenas: &mut [Self], rows: Rows<'_>, step: &mut Step<'_>, scratch: &mut Scratch) {
        let (mut inherited, mut headings) = (rows.try_write(), rows.try_write());
        let (mut steerings, mut previous) = (rows.try_write(), rows.try_write());
        let paces = rows.try_read();
        let confining = Confining {
            arenas,
            movers: &mut rows.write(),
            positions: &mut rows.write(),
            directions: &mut rows.write(),
            inherited: inherited.as_deref_mut(),
            headings: headings.as_deref_mut(),
            steerings: steerings.as_deref_mut(),
            previous: previous.as_deref_mut(),
            paces: paces.as_deref(),
        };
        confining.step(step.dt, step.batch, scratch);
    }
}
