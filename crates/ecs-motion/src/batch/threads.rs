//! Cutting columns into runs of rows, and sharing those out among threads.

use fearless_simd::Level;
use glam::Vec2;

use super::{Batch, Column, Reports};
use crate::EventKind;

/// What a run of rows is stepped with, and where it reports.
pub(crate) struct Run<'a> {
    pub(crate) level: Level,
    /// Its first row, among all.
    first: usize,
    reported: &'a mut Reports,
}

impl<'a> Run<'a> {
    #[inline]
    pub(super) fn new(level: Level, first: usize, reported: &'a mut Reports) -> Self {
        Self {
            level,
            first,
            reported,
        }
    }

    /// Notes an event for one of its own rows.
    #[inline]
    pub(crate) fn report(&mut self, row: usize, time: f32, kind: EventKind) {
        (self.reported.events).push(((self.first + row) as u32, time, kind));
    }

    /// Whether anyone asks for jumps.
    #[inline]
    pub(crate) fn keeps_jumps(&self) -> bool {
        self.reported.keeps_jumps
    }

    /// Notes a jump of one of its own rows.
    #[inline]
    pub(crate) fn jump(&mut self, row: usize, time: f32, from: Option<Vec2>, to: Vec2) {
        if self.keeps_jumps() {
            (self.reported.jumps).push(((self.first + row) as u32, time, from, to));
        }
    }
}

/// A kernel's scratch memory, once for each piece of work that a thread can take.
#[derive(Clone, Debug, Default)]
pub(crate) struct Workers<Scratch> {
    pub(crate) main: Scratch,
    #[cfg(feature = "parallel")]
    chunks: Vec<(Scratch, Reports)>,
}

/// How rows are cut: a first run of `lead` rows, if that is not 0, and then runs of `each`.
#[derive(Clone, Copy)]
pub(crate) struct Cuts {
    pub(crate) rows: usize,
    pub(crate) lead: usize,
    pub(crate) each: usize,
}

impl Cuts {
    /// With no lead.
    #[inline]
    pub(crate) fn of(rows: usize, each: usize) -> Self {
        let lead = 0;
        Self { rows, lead, each }
    }
}

impl<Scratch: Default + Send> Workers<Scratch> {
    /// Cuts the columns into runs, and calls `work` on each.
    #[inline(always)]
    pub(crate) fn run<C: Column>(
        &mut self,
        batch: &mut Batch,
        cuts: Cuts,
        columns: &mut C,
        work: impl Fn(&mut C, &mut Scratch, &mut Run<'_>) + Sync,
    ) {
        let (rows, mut run) = (cuts.rows - cuts.lead, batch.run());
        if cuts.lead > 0 {
            work(&mut columns.take_front(cuts.lead), &mut self.main, &mut run);
        }
        #[cfg(feature = "parallel")]
        if batch.parallel && rows >= parallel::FROM_ROWS {
            return parallel::run(
                &mut self.chunks,
                batch,
                cuts,
                columns.take_front(rows),
                &work,
            );
        }
        let run = Run::new(batch.level, cuts.lead, &mut batch.reported);
        in_runs(run, rows, cuts.each, columns, &mut self.main, &work);
    }
}

#[inline(always)]
fn in_runs<C: Column, Scratch>(
    mut run: Run<'_>,
    mut rows: usize,
    each: usize,
    columns: &mut C,
    scratch: &mut Scratch,
    work: &impl Fn(&mut C, &mut Scratch, &mut Run<'_>),
) {
    while rows > each {
        work(&mut columns.take_front(each), scratch, &mut run);
        (rows, run.first) = (rows - each, run.first + each);
    }
    work(columns, scratch, &mut run);
}

#[cfg(feature = "parallel")]
mod parallel {
    use std::ops::Range;

    use super::{Batch, Column, Cuts, Level, Reports, Run, in_runs};

    const CHUNK: usize = 16_384;
    /// Under this, waking a thread costs more than it saves.
    pub(super) const FROM_ROWS: usize = 3 * CHUNK;

    #[inline(never)]
    pub(super) fn run<C: Column, Scratch: Default + Send>(
        chunks: &mut Vec<(Scratch, Reports)>,
        batch: &mut Batch,
        cuts: Cuts,
        columns: C,
        work: &(impl Fn(&mut C, &mut Scratch, &mut Run<'_>) + Sync),
    ) {
        let rows = cuts.lead..cuts.rows;
        let count = rows.len().div_ceil(CHUNK);
        if chunks.len() < count {
            chunks.resize_with(count, Default::default);
        }
        let chunks = &mut chunks[..count];
        for (_, reported) in &mut *chunks {
            reported.keeps_jumps = batch.reported.keeps_jumps;
        }
        split(chunks, batch.level, rows, cuts.each, columns, work);
        for (_, reported) in chunks {
            batch.reported.events.append(&mut reported.events);
            batch.reported.jumps.append(&mut reported.jumps);
        }
    }

    fn split<C: Column, Scratch: Send>(
        chunks: &mut [(Scratch, Reports)],
        level: Level,
        rows: Range<usize>,
        each: usize,
        mut back: C,
        work: &(impl Fn(&mut C, &mut Scratch, &mut Run<'_>) + Sync),
    ) {
        if let [(scratch, reported)] = chunks {
            let run = Run::new(level, rows.start, reported);
            return in_runs(run, rows.len(), each, &mut back, scratch, work);
        }
        let (first, second) = chunks.split_at_mut(chunks.len() / 2);
        let front = back.take_front(first.len() * CHUNK);
        let middle = rows.start + first.len() * CHUNK;
        rayon::join(
            || split(first, level, rows.start..middle, each, front, work),
            || split(second, level, middle..rows.end, each, back, work),
        );
    }
}
