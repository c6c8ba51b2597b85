//! Many queues in one array.

use std::marker::PhantomData;
use std::ops::Range;

use path_core::{StateHash, StateHasher};

use crate::ids::{Id, Ids};
use crate::state::work;

/// How many queues a full one may push along to gain a place, before it moves out.
const REACH: usize = 32;
/// How many items are cheap to shift. A longer queue keeps spare places before its front too.
const LONG: usize = 256;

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
/// rest, and a full one borrows a place from its neighbours. If they have none, it moves out to an
/// annex, with twice the room. Only a full annex has all laid out afresh, so adding n items costs
/// about n in whichever queues they go. The array's size depends only on the number of items, and
/// not on where they crowd.
///
/// ```text
/// | a a . | b b b . . . . | d . . | . | c c c . . . . . |
///                                     ^ annex
/// ```
#[derive(Debug)]
pub(crate) struct Queues<I, T> {
    items: Vec<T>,
    /// One more than there are queues. The last stays empty.
    spans: Vec<Span>,
    /// For each span: the places that are its own.
    rooms: Vec<Range<u32>>,
    /// Where the annex starts. It may grow to half this length.
    annex: usize,
    ids: PhantomData<I>,
}

/// The places that a queue of `len` items gets in a fresh layout.
fn places_for(len: usize) -> usize {
    len + len / 4 + 2
}

/// Where a queue of `len` items starts in a new room.
fn start_in(room: &Range<u32>, len: u32) -> u32 {
    let spare = room.end - room.start - len;
    room.start + if len as usize > LONG { spare / 2 } else { 0 }
}

impl<I: Id, T: Copy + Default> Queues<I, T> {
    pub(crate) fn new(count: usize) -> Self {
        Self {
            items: Vec::new(),
            spans: vec![Span::default(); count + 1],
            rooms: vec![0..0; count + 1],
            annex: 0,
            ids: PhantomData,
        }
    }

    /// Queues with copies of the items that `source` gives for each, and a reserve for `total`.
    pub(crate) fn gather<'a>(ids: Ids<I>, total: usize, source: impl Fn(I) -> &'a [T]) -> Self
    where
        T: 'a,
    {
        let mut new = Self::new(ids.len());
        new.reserve(total);
        for (queue, items) in ids.iter().map(source).chain([&[][..]]).enumerate() {
            let room = new.items.len() as u32..(new.items.len() + places_for(items.len())) as u32;
            let span = Span {
                start: start_in(&room, items.len() as u32),
                len: items.len() as u32,
            };
            new.items.resize(span.start as usize, T::default());
            new.items.extend_from_slice(items);
            new.items.resize(room.end as usize, T::default());
            (new.spans[queue], new.rooms[queue]) = (span, room);
        }
        new.annex = new.items.len();
        new
    }

    /// Makes sure that no layout of `total` items allocates.
    pub(crate) fn reserve(&mut self, total: usize) {
        let ordered = (places_for(total) + places_for(0) * self.spans.len()).max(self.annex);
        (self.items).reserve((ordered + ordered / 2).saturating_sub(self.items.len()));
    }

    #[inline]
    pub(crate) fn get(&self, queue: I) -> &[T] {
        &self.items[self.spans[queue.index()].range()]
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, queue: I) -> &mut [T] {
        &mut self.items[self.spans[queue.index()].range()]
    }

    pub(crate) fn push(&mut self, queue: I, item: T) {
        self.insert(queue, self.get(queue).len(), item);
    }

    pub(crate) fn insert(&mut self, queue: I, index: usize, item: T) {
        let (queue, len) = (queue.index(), self.get(queue).len());
        if len > LONG && index < len / 2 {
            self.open_toward_front(queue, index);
        } else {
            self.open_toward_back(queue, index);
        }
        self.spans[queue].len += 1;
        self.items[self.spans[queue].start as usize + index] = item;
    }

    pub(crate) fn remove(&mut self, queue: I, index: usize) -> T {
        let items = self.get_mut(queue);
        let item = items[index];
        items.copy_within(index + 1.., index);
        self.spans[queue.index()].len -= 1;
        item
    }

    /// Keeps the items of a queue that `keep` accepts, in order.
    pub(crate) fn retain(&mut self, queue: I, mut keep: impl FnMut(&mut T) -> bool) {
        let items = self.get_mut(queue);
        let mut kept: usize = 0;
        for index in 0..items.len() {
            if keep(&mut items[index]) {
                items[kept] = items[index];
                kept += 1;
            }
        }
        self.spans[queue.index()].len = kept as u32;
    }

    /// Frees the place at `index` by shifting the items before it.
    fn open_toward_front(&mut self, queue: usize, index: usize) {
        if self.spans[queue].start == self.rooms[queue].start {
            self.move_out(queue);
        }
        let start = self.spans[queue].start as usize;
        self.shift(start..start + index, start - 1);
        self.spans[queue].start -= 1;
    }

    /// Frees the place at `index` by shifting the items from there on.
    fn open_toward_back(&mut self, queue: usize, index: usize) {
        if !self.has_spare(queue) {
            match self.find_lender(queue) {
                Some(lender) => self.borrow(queue, lender),
                None => self.move_out(queue),
            }
        }
        let Range { start, end } = self.spans[queue].range();
        self.shift(start + index..end, start + index + 1);
    }

    fn has_spare(&self, queue: usize) -> bool {
        self.spans[queue].range().end < self.rooms[queue].end as usize
    }

    /// The next queue with a spare place, if little lies between.
    fn find_lender(&self, queue: usize) -> Option<usize> {
        let furthest = self.rooms[queue].end as usize + LONG;
        (queue + 1..self.spans.len())
            .take(REACH)
            .take_while(|&next| {
                self.rooms[next].start == self.rooms[next - 1].end
                    && self.spans[next].range().end <= furthest
                    && self.is_in_annex(next) == self.is_in_annex(queue)
            })
            .find(|&next| self.has_spare(next))
    }

    fn is_in_annex(&self, queue: usize) -> bool {
        self.rooms[queue].end as usize > self.annex
    }

    fn borrow(&mut self, queue: usize, lender: usize) {
        let start = self.rooms[queue].end as usize;
        self.shift(start..self.spans[lender].range().end, start + 1);
        for next in queue + 1..=lender {
            self.rooms[next - 1].end += 1;
            self.rooms[next].start += 1;
            self.spans[next].start += 1;
        }
    }

    /// Gives a queue spare places at its back and, if it is long, at its front.
    #[cold]
    fn move_out(&mut self, queue: usize) {
        let span = self.spans[queue];
        let end = self.items.len() + 2 * span.len as usize + 2;
        if end > self.annex + self.annex / 2 {
            return self.lay_out();
        }
        if queue > 0
            && self.rooms[queue - 1].end == self.rooms[queue].start
            && self.is_in_annex(queue - 1) == self.is_in_annex(queue)
        {
            self.rooms[queue - 1].end = self.rooms[queue].end;
        }
        self.rooms[queue] = self.items.len() as u32..end as u32;
        self.spans[queue].start = start_in(&self.rooms[queue], span.len);
        self.items.resize(end, T::default());
        self.shift(span.range(), self.spans[queue].start as usize);
    }

    /// Puts the annex out of the way, packs the other queues to the front of the array, and then
    /// spreads all out from its back.
    fn lay_out(&mut self) {
        work::note(self.spans.len());
        let places = |span: &Span| places_for(span.len as usize);
        let ordered: usize = self.spans.iter().map(places).sum();
        let (annex, by) = (
            self.annex..self.items.len(),
            ordered.saturating_sub(self.annex),
        );
        self.items.resize(annex.end + by, T::default());
        self.shift(annex.clone(), annex.start + by);
        let mut packed = 0;
        for queue in 0..self.spans.len() {
            let span = self.spans[queue];
            if self.is_in_annex(queue) {
                self.spans[queue].start += by as u32;
            } else {
                self.shift(span.range(), packed as usize);
                self.spans[queue].start = packed;
                packed += span.len;
            }
        }
        let mut end = ordered as u32;
        for queue in (0..self.spans.len()).rev() {
            let span = self.spans[queue];
            self.rooms[queue] = end - places(&span) as u32..end;
            self.spans[queue].start = start_in(&self.rooms[queue], span.len);
            self.shift(span.range(), self.spans[queue].start as usize);
            end = self.rooms[queue].start;
        }
        self.items.truncate(ordered);
        self.annex = ordered;
    }

    #[inline]
    fn shift(&mut self, places: Range<usize>, to: usize) {
        if !places.is_empty() {
            work::note(places.len());
            self.items.copy_within(places, to);
        }
    }
}

impl<I, T: Clone> Clone for Queues<I, T> {
    fn clone(&self) -> Self {
        Self {
            items: self.items.clone(),
            spans: self.spans.clone(),
            rooms: self.rooms.clone(),
            annex: self.annex,
            ids: PhantomData,
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.items.clone_from(&source.items);
        self.spans.clone_from(&source.spans);
        self.rooms.clone_from(&source.rooms);
        self.annex = source.annex;
    }
}

impl<I, T: StateHash> Queues<I, T> {
    /// Hashes what `view` makes of each item. The layout is left out, since it decides nothing.
    pub(crate) fn hash_as(&self, hasher: &mut StateHasher, view: impl Fn(&T) -> T) {
        for span in &self.spans {
            u64::from(span.len).hash_state(hasher);
            for item in &self.items[span.range()] {
                view(item).hash_state(hasher);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ids::LaneId;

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
                queues.insert(LaneId::new(queue), index, item);
                model[queue].insert(index, item);
                total += 1;
            }
            let queue = dice.below(600);
            if !model[queue].is_empty() {
                assert_eq!(queues.remove(LaneId::new(queue), 0), model[queue].remove(0));
                total -= 1;
            }
        }
        (0..600).for_each(|queue| assert_eq!(queues.get(LaneId::new(queue)), model[queue]));
        assert_eq!(queues.items.capacity(), capacity);
    }

    #[test]
    fn long_and_short_queues_keep_their_order_wherever_items_go() {
        for seed in 0..40 {
            let mut dice = test_support::Dice::new(seed);
            let count = 1 + dice.below(60);
            let (mut queues, mut model) = (Queues::new(count), vec![Vec::new(); count]);
            let mut item = 0;
            for _ in 0..60 {
                let (queue, share) = (dice.below(count), dice.below(5));
                for _ in 0..dice.below(400) {
                    let index = model[queue].len() * share / 4;
                    queues.insert(LaneId::new(queue), index, item);
                    model[queue].insert(index, item);
                    item += 1;
                }
                let (queue, kept) = (dice.below(count), dice.below(3));
                queues.retain(LaneId::new(queue), |item| *item % 3 < kept);
                model[queue].retain(|item| item % 3 < kept);
                (0..count)
                    .for_each(|queue| assert_eq!(queues.get(LaneId::new(queue)), model[queue]));
            }
        }
    }

    #[test]
    fn filling_shifts_a_few_places_an_item_in_any_order() {
        for total in [50_000, 200_000] {
            for each in [4, 10, 1000, total] {
                for (backward, at_front) in [(false, false), (false, true), (true, false)] {
                    let count = total / each;
                    let mut queues = Queues::new(count);
                    let shifted = work::of(|| {
                        for item in 0..total {
                            let nth = item / each;
                            let queue = if backward { count - 1 - nth } else { nth };
                            let index = if at_front { 0 } else { item % each };
                            queues.insert(LaneId::new(queue), index, item);
                        }
                    });
                    assert!(shifted < 64 * total, "{shifted} for {count} x {each}");
                }
            }
        }
    }
}
