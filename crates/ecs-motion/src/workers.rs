//! What a system needs while it runs: vector instructions, scratch memory and a place for events.

use fearless_simd::Level;

use crate::columns::Column;
use crate::event::Events;
use crate::follow;

/// What one thread needs.
#[derive(Clone, Debug)]
pub(crate) struct Worker {
    pub(crate) level: Level,
    pub(crate) events: Events,
    pub(crate) follow: Box<follow::Scratch>,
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
            },
        }
    }

    /// Calls `work` on runs of the `rows` rows, which together cover them all.
    #[inline]
    pub(crate) fn run<C: Column>(
        &mut self,
        _rows: usize,
        columns: C,
        work: impl Fn(C, &mut Worker) + Sync,
    ) {
        work(columns, &mut self.main);
    }
}
