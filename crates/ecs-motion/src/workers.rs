//! What a system needs while it runs, and sharing rows out among threads.

use fearless_simd::Level;

use crate::columns::Column;
use crate::event::Events;
use crate::follow;
use crate::free::{Dampings, Unscaled};

/// What one thread needs: vector instructions, scratch memory and a place for events.
#[derive(Clone, Debug)]
pub(crate) struct Worker {
    pub(crate) level: Level,
    pub(crate) events: Events,
    pub(crate) follow: Box<follow::Scratch>,
    pub(crate) dampings: Dampings,
    pub(crate) unscaled: Box<Unscaled>,
}

impl Worker {
    fn new(level: Level) -> Self {
        Self {
            level,
            events: Events::default(),
            follow: Box::default(),
            dampings: Dampings::default(),
            unscaled: Box::default(),
        }
    }

    #[inline(always)]
    fn run<C: Column>(
        &mut self,
        mut rows: usize,
        block: usize,
        mut columns: C,
        work: &impl Fn(&mut C, &mut Self),
    ) {
        while rows > block {
            work(&mut columns.take_front(block), self);
            rows -= block;
        }
        work(&mut columns, self);
    }
}

/// Hands rows to workers.
#[derive(Clone, Debug)]
pub(crate) struct Workers {
    /// The calling thread's. It holds all events once a system has run.
    pub(crate) main: Worker,
    /// One for each chunk of rows, once threads have been asked for.
    #[cfg(feature = "parallel")]
    pub(crate) chunks: Option<Vec<Worker>>,
}

impl Workers {
    pub(crate) fn new(level: Level) -> Self {
        Self {
            main: Worker::new(level),
            #[cfg(feature = "parallel")]
            chunks: None,
        }
    }

    /// Cuts columns of `rows` rows into blocks, and calls `work` on each.
    #[inline(always)]
    pub(crate) fn run<C: Column>(
        &mut self,
        rows: usize,
        block: usize,
        columns: C,
        work: impl Fn(&mut C, &mut Worker) + Sync,
    ) {
        #[cfg(feature = "parallel")]
        if let Some(chunks) = self.chunks.as_mut().filter(|_| rows >= parallel::FROM_ROWS) {
            return parallel::run(&mut self.main, chunks, rows, block, columns, &work);
        }
        self.main.run(rows, block, columns, &work);
    }
}

#[cfg(feature = "parallel")]
mod parallel {
    use super::{Column, Worker};

    const CHUNK: usize = 16_384;
    /// Under this, waking a thread costs more than it saves.
    pub(super) const FROM_ROWS: usize = 3 * CHUNK;

    #[inline(never)]
    pub(super) fn run<C: Column>(
        main: &mut Worker,
        chunks: &mut Vec<Worker>,
        rows: usize,
        block: usize,
        columns: C,
        work: &(impl Fn(&mut C, &mut Worker) + Sync),
    ) {
        let count: usize = rows.div_ceil(CHUNK);
        if chunks.len() < count {
            chunks.resize_with(count, || Worker::new(main.level));
        }
        split(&mut chunks[..count], rows, block, columns, work);
        chunks[..count]
            .iter_mut()
            .for_each(|chunk: &mut Worker| main.events.append(&mut chunk.events));
    }

    fn split<C: Column>(
        chunks: &mut [Worker],
        rows: usize,
        block: usize,
        mut back: C,
        work: &(impl Fn(&mut C, &mut Worker) + Sync),
    ) {
        if let [only] = chunks {
            return only.run(rows, block, back, work);
        }
        let (first, second): (&mut [Worker], &mut [Worker]) = chunks.split_at_mut(chunks.len() / 2);
        let front_rows: usize = first.len() * CHUNK;
        let front: C = back.take_front(front_rows);
        rayon::join(
            || split(first, front_rows, block, front, work),
            || split(second, rows - front_rows, block, back, work),
        );
    }
}
