//! A count of the work that could grow too fast, for the tests. Other builds keep none.

#[cfg(test)]
thread_local! {
    static DONE: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

/// Notes that so many movers, edges or places are visited.
#[inline(always)]
pub(crate) fn note(_visits: usize) {
    #[cfg(test)]
    DONE.set(DONE.get() + _visits);
}

/// The visits that `job` makes.
#[cfg(test)]
pub(crate) fn of(job: impl FnOnce()) -> usize {
    let before = DONE.get();
    job();
    DONE.get() - before
}
