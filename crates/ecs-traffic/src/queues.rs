//! Many queues in one array.

use std::ops::Range;

use path_core::{StateHash, StateHasher};

/// How many queues a full one may push along to gain a place, before all are laid out afresh.
const REACH: usize = 256;

#[derive(Clone, Copy, Debug, Default)]
struct Span {
    start: u32,
    len: u32,
}

impl Span {
    #[inline]
    fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

/// Queues that lie in order in one array, each front first and followed by a few spare places.
///
/// A tick reads every queue and changes few. So each is a plain slice, taking its front shifts the
/// rest, and a full one borrows a place from its neighbours. The array's size then depends only on
/// the number of items, and not on where they crowd.
#[derive(Clone, Debug)]
pub(crate) struct Queues<T> {
    items: Vec<T>,
    /// One more than there are queues: the last marks the end of the array.
    spans: Vec<Span>,
}

/// The places that a queue of `len` items gets in a fresh layout.
fn places_for(len: usize) -> usize {
    len + len / 4 + 2
}

impl<T: Copy + Default> Queues<T> {
    pub(crate) fn new(count: usize) -> Self {
        Self {
            items: Vec::new(),
            spans: vec![Span::default(); count + 1],
        }
    }

    /// Makes sure that no layout of `total` items allocates.
    pub(crate) fn reserve(&mut self, total: usize) {
        let places: usize = places_for(total) + places_for(0) * self.spans.len();
        self.items.reserve(places.saturating_sub(self.items.len()));
    }

    #[inline]
    pub(crate) fn get(&self, queue: u32) -> &[T] {
        &self.items[self.spans[queue as usize].range()]
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, queue: u32) -> &mut [T] {
        &mut self.items[self.spans[queue as usize].range()]
    }

    pub(crate) fn push(&mut self, queue: u32, item: T) {
        self.insert(queue, self.get(queue).len(), item);
    }

    pub(crate) fn insert(&mut self, queue: u32, index: usize, item: T) {
        self.make_room(queue as usize);
        self.spans[queue as usize].len += 1;
        let items: &mut [T] = self.get_mut(queue);
        items.copy_within(index..items.len() - 1, index + 1);
        items[index] = item;
    }

    pub(crate) fn remove(&mut self, queue: u32, index: usize) -> T {
        let items: &mut [T] = self.get_mut(queue);
        let item: T = items[index];
        items.copy_within(index + 1.., index);
        self.spans[queue as usize].len -= 1;
        item
    }

    /// Keeps the items of a queue that `keep` accepts, in order.
    pub(crate) fn retain(&mut self, queue: u32, mut keep: impl FnMut(&mut T) -> bool) {
        let items: &mut [T] = self.get_mut(queue);
        let mut kept: usize = 0;
        for index in 0..items.len() {
            if keep(&mut items[index]) {
                items[kept] = items[index];
                kept += 1;
            }
        }
        self.spans[queue as usize].len = kept as u32;
    }

    fn make_room(&mut self, queue: usize) {
        let has_spare = |pair: &[Span]| pair[0].range().end < pair[1].start as usize;
        let Some(count) = self.spans[queue..]
            .windows(2)
            .take(REACH)
            .position(has_spare)
        else {
            return self.lay_out();
        };
        if count > 0 {
            let start: usize = self.spans[queue + 1].start as usize;
            let end: usize = self.spans[queue + count].range().end;
            self.items.copy_within(start..end, start + 1);
            for span in &mut self.spans[queue + 1..=queue + count] {
                span.start += 1;
            }
        }
    }

    /// Packs all queues to the front of the array, and then spreads them out from its back.
    fn lay_out(&mut self) {
        let (mut packed, mut end): (u32, usize) = (0, 0);
        for span in &mut self.spans {
            self.items.copy_within(span.range(), packed as usize);
            span.start = packed;
            packed += span.len;
            end += places_for(span.len as usize);
        }
        self.items.resize(end, T::default());
        for span in self.spans.iter_mut().rev() {
            end -= places_for(span.len as usize);
            self.items.copy_within(span.range(), end);
            span.start = end as u32;
        }
    }
}

/// The layout is left out, since it decides nothing.
impl<T: StateHash> StateHash for Queues<T> {
    fn hash_state(&self, hasher: &mut StateHasher) {
        for span in &self.spans {
            self.items[span.range()].hash_state(hasher);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn queues_act_like_separate_vectors_within_their_reserve() {
        let mut dice = test_support::Dice::new(1);
        let (mut queues, mut model) = (Queues::new(600), vec![Vec::new(); 600]);
        queues.reserve(5000);
        let (capacity, mut total) = (queues.items.capacity(), 0);
        for item in 0..60_000 {
            // The crowd wanders, so that room has to follow it.
            let queue = (item / 100 + dice.below(40)) % 600;
            if total < 5000 {
                let index = dice.below(model[queue].len() + 1);
                queues.insert(queue as u32, index, item);
                model[queue].insert(index, item);
                total += 1;
            }
            let queue = dice.below(600);
            if !model[queue].is_empty() {
                assert_eq!(queues.remove(queue as u32, 0), model[queue].remove(0));
                total -= 1;
            }
        }
        (0..600).for_each(|queue| assert_eq!(queues.get(queue as u32), model[queue]));
        assert_eq!(queues.items.capacity(), capacity);
    }
}
