//! Shuttles in slices.

use path_core::{Path, PathSet};

use crate::batch::{Batch, Cuts, Run, Workers, cell, columns};
use crate::behaviour::follow::shifted;
use crate::time::time_in_step;
use crate::{EventKind, Heading, Pace, Position, PreviousPosition, Rounding, Shuttle, SideOffset};

/// What stepping shuttles keeps between calls.
#[derive(Clone, Debug, Default)]
pub struct Scratch(Workers<()>);

columns! {
    /// The columns of some shuttles, for [`Stepper::shuttle`](crate::Stepper::shuttle).
    #[must_use]
    pub struct Shuttles<'a> {
        shuttles: &'a mut [Shuttle],
        positions: &'a mut [Position],
        previous: Option<&'a mut [PreviousPosition]>,
        headings: Option<&'a mut [Heading]>,
        offsets: Option<&'a [SideOffset]>,
        paces: Option<&'a [Pace]>,
        roundings: Option<&'a [Rounding]>,
    }
}

impl<'a> Shuttles<'a> {
    /// Shuttles, and the positions that they write.
    pub fn new(shuttles: &'a mut [Shuttle], positions: &'a mut [Position]) -> Self {
        Self {
            shuttles,
            positions,
            previous: None,
            headings: None,
            offsets: None,
            paces: None,
            roundings: None,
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

    /// With factors on how fast their clocks run.
    pub fn with_paces(mut self, paces: &'a [Pace]) -> Self {
        self.paces = Some(paces);
        self
    }

    /// With roundings of their headings and offsets.
    pub fn with_roundings(mut self, roundings: &'a [Rounding]) -> Self {
        self.roundings = Some(roundings);
        self
    }

    pub(crate) fn step(
        mut self,
        paths: &PathSet,
        dt: f32,
        batch: &mut Batch,
        scratch: &mut Scratch,
    ) {
        let cuts = Cuts::of(self.shuttles.len(), usize::MAX);
        scratch.0.run(batch, cuts, &mut self, |all, _, run| {
            (0..all.shuttles.len()).for_each(|row| all.step_row(row, paths, dt, run));
        });
    }

    #[inline]
    fn step_row(&mut self, row: usize, paths: &PathSet, dt: f32, run: &mut Run<'_>) {
        let mut start = self.positions[row].0;
        if let Some(path) = paths.get(self.shuttles[row].path()) {
            if std::mem::take(&mut self.shuttles[row].fresh) {
                self.write(row, path);
                if std::mem::replace(&mut start, self.positions[row].0) != start {
                    run.jump(row, 0.0, None, start);
                }
            }
            let shuttle = &mut self.shuttles[row];
            let rate = f64::from(shuttle.rate) * f64::from(Pace::of(self.paces, row).0);
            shuttle.run(f64::from(dt) * rate, |kind, left| {
                run.report(row, time_in_step(dt, left / rate), kind);
            });
            self.write(row, path);
        } else if !std::mem::replace(&mut self.shuttles[row].lost, true) {
            run.report(row, 0.0, EventKind::PathLost);
        }
        self.shuttles[row].displacement = self.positions[row].0 - start;
        if let Some(previous) = cell(&mut self.previous, row) {
            previous.0 = start;
        }
    }

    #[inline]
    fn write(&mut self, row: usize, path: Path<'_>) {
        let shuttle = &mut self.shuttles[row];
        let (point, segment) = shuttle.point(path);
        (self.positions[row].0, shuttle.segment) = (point, segment as u32);
        if self.headings.is_none() && self.offsets.is_none() {
            return;
        }
        let heading = shuttle.heading(path, segment, self.roundings.map(|column| column[row]));
        self.positions[row].0 = shifted(point, heading, self.offsets.map(|column| column[row]));
        if let Some(own) = cell(&mut self.headings, row) {
            *own = heading;
        }
    }
}
