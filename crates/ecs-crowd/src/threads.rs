//! Sharing work out among threads.

/// The bodies in one piece of work. It is a whole number of vectors.
pub(crate) const PIECE: usize = 2048;

/// Whether work goes to the current rayon pool.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Threads {
    #[cfg(feature = "parallel")]
    pub(crate) parallel: bool,
}

impl Threads {
    /// Cuts a slice into pieces of `len`, and calls `work` with each and the index that it starts at.
    pub(crate) fn share<T: Send>(
        self,
        all: &mut [T],
        len: usize,
        work: impl Fn(usize, &mut [T]) + Sync,
    ) {
        let work = |(number, piece): (usize, &mut [T])| work(number * len, piece);
        #[cfg(feature = "parallel")]
        if self.parallel && all.len() > len {
            use rayon::prelude::*;
            return all.par_chunks_mut(len).enumerate().for_each(work);
        }
        all.chunks_mut(len).enumerate().for_each(work);
    }
}

/// Gives a type with a field `threads` its `with_parallel`.
macro_rules! with_parallel {
    () => {
        /// Shares large crowds out among the threads of the current rayon pool, or keeps to the
        /// calling thread, which is the default. The bits are the same either way.
        ///
        /// It needs the `parallel` feature.
        #[cfg(feature = "parallel")]
        #[must_use]
        pub fn with_parallel(mut self, parallel: bool) -> Self {
            self.threads.parallel = parallel;
            self
        }
    };
}
pub(crate) use with_parallel;
