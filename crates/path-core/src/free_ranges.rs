//! Hands out ranges of a shared buffer, and takes them back for reuse.

use std::ops::Range;

/// Which ranges of a buffer are free. That follows from the ranges in use, whatever their history.
#[derive(Clone, Debug, Default)]
pub(crate) struct FreeRanges {
    /// Sorted, and never touching each other or `end`.
    holes: Vec<Range<usize>>,
    end: usize,
}

impl FreeRanges {
    /// Where the last range in use ends.
    pub(crate) fn end(&self) -> usize {
        self.end
    }

    /// Takes the first free range of this size.
    pub(crate) fn take(&mut self, size: usize) -> Range<usize> {
        let Some(index) = self.holes.iter().position(|hole| hole.len() >= size) else {
            self.end += size;
            return self.end - size..self.end;
        };
        let start = self.holes[index].start;
        self.holes[index].start += size;
        if self.holes[index].is_empty() {
            self.holes.remove(index);
        }
        start..start + size
    }

    pub(crate) fn give_back(&mut self, mut range: Range<usize>) {
        let mut index = self.holes.partition_point(|hole| hole.start < range.start);
        if index < self.holes.len() && self.holes[index].start == range.end {
            range.end = self.holes.remove(index).end;
        }
        if index > 0 && self.holes[index - 1].end == range.start {
            index -= 1;
            range.start = self.holes.remove(index).start;
        }
        if range.end == self.end {
            self.end = range.start;
        } else {
            self.holes.insert(index, range);
        }
    }
}

/// Puts `values` into `buffer` from `start` on, where `start` is at most the buffer's length.
pub(crate) fn write<T>(buffer: &mut Vec<T>, start: usize, values: impl IntoIterator<Item = T>) {
    let mut values = values.into_iter();
    for (place, value) in buffer[start..].iter_mut().zip(&mut values) {
        *place = value;
    }
    buffer.extend(values);
}
