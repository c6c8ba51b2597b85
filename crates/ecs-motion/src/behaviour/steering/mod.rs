//! Turning a heading.

mod component;
mod kernel;

pub(crate) use component::INSTANT;
pub use component::Steering;
use fearless_simd::dispatch;

use crate::batch::{Batch, Cuts, Picks, Unscaled, Workers, columns};
use crate::{Behaviour, Description, Heading, Rows, Step, System};

/// What turning keeps between calls.
#[derive(Clone, Debug, Default)]
pub struct Scratch(Workers<(Picks, Box<Unscaled>)>);

columns! {
    pub(crate) struct Turning<'a> {
        steerings: &'a [Steering],
        headings: &'a mut [Heading],
    }
}

impl Turning<'_> {
    pub(crate) fn step(mut self, dt: f32, batch: &mut Batch, scratch: &mut Scratch) {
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
        description.in_stage(System::Steering)
    }

    fn step(steerings: &mut [Self], rows: Rows<'_>, step: &mut Step<'_>, scratch: &mut Scratch) {
        let headings = &mut rows.write();
        let turning = Turning {
            steerings,
            headings,
        };
        turning.step(step.dt, step.batch, scratch);
    }
}
