//! The buffer that puts a step's events in order.

/// From this many events on, a radix sort beats comparing.
const RADIX_FROM: usize = 128;
/// The most bits in one of the radix sort's two digits. Their counts fit the first-level cache.
const MOST_BITS: u32 = 11;

/// Events in the order in which they were pushed, and a sorted index to them.
#[derive(Clone, Debug)]
pub struct Events<Who, Kind> {
    pushed: Vec<(Who, f32, Kind)>,
    /// A number that never falls as the time rises, above the index into `pushed`.
    order: Vec<u64>,
    /// Scratch for the radix sort.
    spare: Vec<u64>,
}

impl<Who, Kind> Default for Events<Who, Kind> {
    fn default() -> Self {
        Self {
            pushed: Vec::new(),
            order: Vec::new(),
            spare: Vec::new(),
        }
    }
}

impl<Who: Copy + Ord, Kind: Copy> Events<Who, Kind> {
    /// Adds an event, at a time that is finite and at least 0.
    #[inline]
    pub fn push(&mut self, who: Who, time: f32, kind: Kind) {
        self.pushed.push((who, time, kind));
    }

    /// Adds events, as [`push`](Self::push) does.
    #[inline]
    pub fn extend(&mut self, events: impl Iterator<Item = (Who, f32, Kind)>) {
        self.pushed.extend(events);
    }

    /// Forgets all events.
    pub fn clear(&mut self) {
        self.pushed.clear();
        self.order.clear();
    }

    /// Makes room for so many more events.
    pub fn reserve(&mut self, count: usize) {
        self.pushed.reserve(count);
        for keys in [&mut self.order, &mut self.spare] {
            keys.reserve(self.pushed.capacity().saturating_sub(keys.len()));
        }
    }

    /// Sorts by time, then by who, then by the order of pushing, so that row order never shows.
    pub fn sort(&mut self) {
        let count = self.pushed.len();
        if self.order.len() == count {
            return;
        }
        self.reserve(0);
        if count < RADIX_FROM {
            self.index_by(|time| time.abs().to_bits());
            self.order.sort_unstable();
        } else {
            // Times spread over a step, so some 32 slots for each event leave few ties.
            let bits = (count.ilog2() / 2 + 3).min(MOST_BITS);
            let times = self.pushed.iter().map(|event| event.1.abs().to_bits());
            let last = (1_u32 << (2 * bits)) - 1;
            let scale = last as f32 / f32::from_bits(times.max().unwrap_or(0));
            self.index_by(|time| ((time.abs() * scale) as u32).min(last));
            sort_by_two_digits(&mut self.order, &mut self.spare, bits);
        }
        let pushed = &self.pushed;
        for ties in self.order.chunk_by_mut(|a, b| a >> 32 == b >> 32) {
            if ties.len() > 1 {
                ties.sort_unstable_by_key(|&key| {
                    let (who, time, _) = &pushed[key as u32 as usize];
                    (time.abs().to_bits(), *who, key)
                });
            }
        }
    }

    fn index_by(&mut self, slot: impl Fn(f32) -> u32) {
        let keys = (self.pushed.iter().enumerate())
            .map(|(index, event)| u64::from(slot(event.1)) << 32 | index as u64);
        self.order.clear();
        self.order.extend(keys);
    }

    /// The number of events at the last sort.
    pub(crate) fn len(&self) -> usize {
        self.order.len()
    }

    /// The event in this place, as of the last sort.
    #[inline]
    pub(crate) fn get(&self, place: usize) -> (Who, f32, Kind) {
        self.pushed[self.order[place] as u32 as usize]
    }

    /// The events as of the last sort.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Who, f32, Kind)> + Clone {
        (self.order.iter()).map(|&key| self.pushed[key as u32 as usize])
    }
}

/// A radix sort on the upper halves of the keys, which hold two digits of so many bits.
fn sort_by_two_digits(keys: &mut Vec<u64>, spare: &mut Vec<u64>, bits: u32) {
    const DIGITS: usize = 1 << MOST_BITS;
    let digit = |key, pass| (key >> (32 + bits * pass)) as usize % (1 << bits) % DIGITS;
    let mut starts = [[0_u32; DIGITS]; 2];
    for &key in keys.iter() {
        starts[0][digit(key, 0)] += 1;
        starts[1][digit(key, 1)] += 1;
    }
    spare.resize(keys.len(), 0);
    for (starts, pass) in starts.iter_mut().zip(0..) {
        let counts = starts[..1 << bits].iter_mut();
        counts.fold(0, |total, count| total + std::mem::replace(count, total));
        for &key in keys.iter() {
            let start = &mut starts[digit(key, pass)];
            spare[*start as usize] = key;
            *start += 1;
        }
        std::mem::swap(keys, spare);
    }
}

#[cfg(test)]
mod tests {
    use super::Events;

    #[test]
    fn any_spread_of_times_sorts_as_a_stable_sort_does() {
        let mut dice = test_support::Dice::new(1);
        for round in 0..200 {
            let longest = [0.0, 1e-42, 1.0 / 60.0, 1.0, f32::MAX][round % 5];
            let (mut events, mut expected) = (Events::default(), Vec::new());
            for number in 0..dice.below(3000) {
                let share = dice.range(0.0, 1.0);
                let share = [share, (share * 4.0).round() / 4.0, share * 1e-7][dice.below(3)];
                let event = (dice.below(20), longest * share, number);
                events.push(event.0, event.1, event.2);
                expected.push(event);
                if dice.chance(0.001) {
                    events.sort();
                }
            }
            events.sort();
            expected.sort_by_key(|&(who, time, _)| (time.to_bits(), who));
            assert!(events.iter().eq(expected), "round {round}");
        }
    }
}
