//! What a system needs while it runs: vector instructions, scratch memory and a place for events.

use fearless_simd::Level;

use crate::columns::Column;
use crate::event::Events;
use crate::follow;
use crate::free::Dampings;

/// What one thread needs.
#[derive(Clone, Debug)]
pub(crate) struct Worker {
    pub(crate) level: Level,
    pub(crate) events: Events,
    pub(crate) follow: Box<follow::Scratch>,
    pub(crate) dampings: Dampings,
}

/// Hands rows to workers.
#[derive(Clone, Debug)]
pub(crate) struct Workers {
    /// The calling thread's. It holds all events once a system has run.
    pub(crate) main: Worker,
}

impl Workers {
    pub(crate) fn new(level: Level) -> Self {
        Self {
            main: Worker {
                level,
                events: Events::default(),
                follow: Box::default(),
                dampings: Dampings::default(),
            },
        }
    }

    /// Cuts columns of `rows` rows into blocks, and calls `work` on each.
    #[inline]
    pub(crate) fn run<C: Column>(
        &mut self,
        rows: usize,
        block: usize,
        columns: C,
        work: impl Fn(C, &mut Worker) + Sync,
    ) {
        self.main.run(rows, block, columns, &work);
    }
}

impl Worker {
    #[inline]
    fn run<C: Column>(
        &mut self,
        mut rows: usize,
        block: usize,
        mut columns: C,
        work: &impl Fn(C, &mut Self),
    ) {
        while rows > block {
            work(columns.take_front(block), self);
            rows -= block;
        }
        work(columns, self);
    }
}
