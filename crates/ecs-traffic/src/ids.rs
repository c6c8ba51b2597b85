//! The ids of lanes, junctions, pieces and seats, and the tables that they index.

use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::{Deref, DerefMut, Index, IndexMut};

use path_core::{StateHash, StateHasher, impl_state_hash};

/// An index that names one kind of thing. An `Option` of it is no larger.
pub(crate) trait Id: Copy {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) struct $name(NonZeroU32);

        impl Id for $name {
            #[inline]
            fn new(index: usize) -> Self {
                Self(NonZeroU32::MIN.saturating_add(index as u32))
            }

            #[inline]
            fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self::new(0)
            }
        }

        impl_state_hash!($name(number => number.get()));
    )*};
}

ids! {
    /// An edit gives out new ones.
    LaneId,
    /// An edit gives out new ones.
    JunctionId,
    /// An edit that removes an edge gives out new ones.
    PieceId,
    /// A mover has it for as long as it is in the network.
    SeatId,
}

/// Ids in a row.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ids<I> {
    start: u32,
    end: u32,
    kind: PhantomData<I>,
}

impl<I: Id> Ids<I> {
    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self {
            start: start as u32,
            end: end as u32,
            kind: PhantomData,
        }
    }

    #[inline]
    pub(crate) fn iter(self) -> impl ExactSizeIterator<Item = I> + Clone {
        self.indices().map(I::new)
    }

    #[inline]
    pub(crate) fn indices(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    /// In rows of at most `size`.
    pub(crate) fn blocks(self, size: usize) -> impl Iterator<Item = Self> {
        self.indices()
            .step_by(size)
            .map(move |start| Self::new(start, (start + size).min(self.end as usize)))
    }

    pub(crate) fn len(self) -> usize {
        self.indices().len()
    }

    pub(crate) fn contains(self, id: I) -> bool {
        self.indices().contains(&id.index())
    }

    /// From its own first to the last of `later`.
    pub(crate) fn through(self, later: Self) -> Self {
        Self {
            end: later.end,
            ..self
        }
    }
}

/// A value for each id.
#[derive(Debug)]
pub(crate) struct Per<I, T>(Vec<T>, PhantomData<I>);

impl<I: Id, T> Per<I, T> {
    pub(crate) fn ids(&self) -> Ids<I> {
        Ids::new(0, self.len())
    }

    /// The id of the next value that is pushed.
    pub(crate) fn next_id(&self) -> I {
        I::new(self.len())
    }
}

impl<I: Id, T> Index<I> for Per<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Per<I, T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.index()]
    }
}

impl<I, T> Deref for Per<I, T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<I, T> DerefMut for Per<I, T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}

impl<I, T> Default for Per<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<I, T> FromIterator<T> for Per<I, T> {
    fn from_iter<Values: IntoIterator<Item = T>>(values: Values) -> Self {
        Self(Vec::from_iter(values), PhantomData)
    }
}

impl<I, T: Clone> Clone for Per<I, T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

impl<I, T: StateHash> StateHash for Per<I, T> {
    fn hash_state(&self, hasher: &mut StateHasher) {
        self.0.hash_state(hasher);
    }
}
