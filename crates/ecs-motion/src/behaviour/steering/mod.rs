//! Turning a heading.

mod arc;
mod component;
mod kernel;
#[cfg(feature = "serde")]
mod record;

pub use arc::TurnArc;
pub(crate) use component::INSTANT;
pub use component::Steering;
use fearless_simd::dispatch;

use super::parent::Frame;
use crate::batch::{Batch, Cuts, Picks, Unscaled, Workers, columns};
use crate::{Behaviour, Description, Heading, Parent, Rows, Step, System};

/// What turning keeps between calls.
#[derive(Clone, Debug, Default)]
pub struct Scratch(Workers<(Picks, Box<Unscaled>)>);

columns! {
    pub(crate) struct Turning<'a> {
        steerings: &'a [Steering],
        headings: &'a mut [Heading],
        arcs: Option<&'a [TurnArc]>,
        parents: Option<&'a [Parent]>,
    }
}

impl Turning<'_> {
    pub(crate) fn step(mut self, dt: f32, batch: &mut Batch, scratch: &mut Scratch) {
        if let Some(arcs) = self.arcs {
            for (row, heading) in self.headings.iter_mut().enumerate() {
                let mount = self
                    .parents
                    .map_or(Frame::WORLD, |parents| parents[row].frame());
                arcs[row].turn(&self.steerings[row], heading, mount, dt);
            }
            return;
        }
        let cuts = Cuts::of(self.steerings.len(), Picks::ROWS);
        scratch
            .0
            .run(batch, cuts, &mut self, |turning, (picks, unscaled), run| {
                let (steerings, headings) = (turning.steerings, &mut *turning.headings);
                dispatch!(run.level, simd => kernel::turn(simd, steerings, headings, dt, unscaled, picks))
                    .for_each(|row| steerings[row].turn(&mut headings[row], dt));
            });
    }
}

impl Behaviour for Steering {
    type Scratch = Scratch;

    fn describe() -> Description {
        let description = Description::new("wayfare::Steering")
            .starts_anywhere()
            .needs::<Heading>();
        (description.in_stage(System::Steering)).with_state::<TurnArc>("wayfare::TurnArc")
    }

    fn step(steerings: &mut [Self], rows: Rows<'_>, step: &mut Step<'_>, scratch: &mut Scratch) {
        let (headings, arcs) = (&mut rows.write(), rows.try_read());
        let parents = arcs.as_ref().and_then(|_| rows.try_read());
        let turning = Turning {
            steerings,
            headings,
            arcs: arcs.as_deref(),
            parents: parents.as_deref(),
        };
        turning.step(step.dt, step.batch, scratch);
    }
}
