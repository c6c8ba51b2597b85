//! What happened in a step, and the buffer that puts it in order.

use hecs::Entity;

/// Something that happened to an entity during a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// To whom it happened.
    pub entity: Entity,
    /// When, in seconds from the start of the step.
    pub time: f32,
    /// What happened.
    pub kind: EventKind,
}

/// What happened to an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// A follower reached the end of its path, and stays there.
    Finished,
    /// A looping follower completed laps. The event's time is that of the last.
    Lap {
        /// How many in this step, at most `u32::MAX`.
        count: u32,
    },
    /// A ping-pong follower or a patrol turned around.
    Turned {
        /// How often: above 1 only when a step spans whole trips, and at most `u32::MAX`.
        count: u32,
    },
    /// A follower that asked for it reached a waypoint between the ends of its path.
    Waypoint {
        /// The waypoint, counted from 0.
        index: u32,
    },
    /// A follower went on to its [`NextPath`](crate::NextPath).
    Switched,
    /// A follower's path was removed. It stands still until it is given another.
    PathLost,
    /// A step found an entity newly within the radius of its [`Goal`](crate::Goal). The time is 0.
    Arrived,
    /// A goal's target entity has gone. The time is 0.
    TargetLost,
    /// A [`Lifetime`](crate::Lifetime) has run out.
    Expired,
    /// An entity jumped to the opposite edge of its [`Arena`](crate::Arena).
    Wrapped,
    /// An entity bounced off the edge of its arena, once or more.
    Bounced,
    /// An entity left an arena that only reports.
    LeftArena,
    /// A patrol hit something. A [`Turned`](Self::Turned) follows.
    Blocked {
        /// The block, or `None` for a contact that the game reported.
        block: Option<Entity>,
    },
}

/// From this many events on, a radix sort beats comparing.
const RADIX_FROM: usize = 512;

/// Events in the order in which they were pushed, and a sorted index to them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Events {
    pushed: Vec<Event>,
    /// The time's bits, which sort as the time does, above the index into `pushed`.
    order: Vec<u64>,
    /// Scratch for the radix sort.
    spare: Vec<u64>,
}

impl Events {
    #[inline]
    pub(crate) fn push(&mut self, entity: Entity, time: f32, kind: EventKind) {
        self.pushed.push(Event { entity, time, kind });
    }

    /// Moves another buffer's unsorted events into this one.
    #[cfg(feature = "parallel")]
    pub(crate) fn append(&mut self, other: &mut Self) {
        self.pushed.append(&mut other.pushed);
    }

    pub(crate) fn clear(&mut self) {
        self.pushed.clear();
        self.order.clear();
    }

    /// Sorts by time, then entity, then the order of pushing, so that row order never shows.
    pub(crate) fn sort(&mut self) {
        let pushed: &[Event] = &self.pushed;
        if self.order.len() == pushed.len() {
            return;
        }
        let key = |index: usize| u64::from(pushed[index].time.abs().to_bits()) << 32 | index as u64;
        self.order.extend((self.order.len()..pushed.len()).map(key));
        self.spare
            .reserve(self.order.capacity().saturating_sub(self.spare.len()));
        if self.order.len() < RADIX_FROM {
            self.order.sort_unstable();
        } else {
            sort_by_time(&mut self.order, &mut self.spare);
        }
        for ties in self
            .order
            .chunk_by_mut(|a: &u64, b: &u64| a >> 32 == b >> 32)
        {
            ties.sort_unstable_by_key(|&key: &u64| (pushed[key as u32 as usize].entity, key));
        }
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = Event> + Clone {
        (self.order.iter()).map(|&key: &u64| self.pushed[key as u32 as usize])
    }
}

/// A radix sort on the upper halves of the keys.
fn sort_by_time(keys: &mut Vec<u64>, spare: &mut Vec<u64>) {
    let digit = |key: u64, pass: usize| usize::from((key >> (32 + 8 * pass)) as u8);
    let mut starts: [[u32; 256]; 4] = [[0; 256]; 4];
    for &key in keys.iter() {
        (0..4).for_each(|pass: usize| starts[pass][digit(key, pass)] += 1);
    }
    spare.resize(keys.len(), 0);
    for (pass, starts) in starts.iter_mut().enumerate() {
        starts.iter_mut().fold(0, |total: u32, count: &mut u32| {
            total + std::mem::replace(count, total)
        });
        for &key in keys.iter() {
            let start: &mut u32 = &mut starts[digit(key, pass)];
            spare[*start as usize] = key;
            *start += 1;
        }
        std::mem::swap(keys, spare);
    }
}
