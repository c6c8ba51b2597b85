//! The trips of all movers, and the memory that roamers hand on to each other.

use path_core::impl_state_hash;

use crate::trip::Trip;

/// The trip of each slot that is in use.
#[derive(Debug, Default)]
pub(crate) struct Trips {
    slots: Vec<Option<Trip>>,
    /// The `dealt` buffers of roamers that have left, emptied.
    spare: Vec<Vec<u32>>,
    /// It is a copy, so its roamers' buffers may be too small for the longest way.
    cold: bool,
}

impl_state_hash!(Trips { slots, spare => (), cold => () });

impl Trips {
    pub(crate) fn of(&self, slot: u32) -> &Trip {
        self.slots[slot as usize]
            .as_ref()
            .expect("the slot is in use")
    }

    pub(crate) fn of_mut(&mut self, slot: u32) -> &mut Trip {
        self.slots[slot as usize]
            .as_mut()
            .expect("the slot is in use")
    }

    /// Fills a free slot, or the one after the last.
    pub(crate) fn put(&mut self, slot: u32, mut trip: Trip, longest_way: usize) {
        if trip.route.roams {
            trip.dealt = self.spare.pop().unwrap_or_default();
            trip.dealt.reserve_exact(longest_way);
        }
        match self.slots.get_mut(slot as usize) {
            Some(free) => *free = Some(trip),
            None => self.slots.push(Some(trip)),
        }
    }

    pub(crate) fn clear(&mut self, slot: u32) {
        if let Some(Trip { mut dealt, .. }) = self.slots[slot as usize].take()
            && dealt.capacity() > 0
        {
            dealt.clear();
            self.spare.push(dealt);
        }
    }

    /// Makes room for every roamer to be dealt the longest way, or for all `movers` to leave.
    pub(crate) fn reserve(&mut self, movers: usize, longest_way: usize) {
        if longest_way == 0 {
            return;
        }
        self.spare.reserve(movers);
        if std::mem::take(&mut self.cold) {
            let trips = self.slots.iter_mut().flatten();
            for Trip { dealt, .. } in trips.filter(|trip| trip.route.roams) {
                dealt.reserve_exact(longest_way - dealt.len());
            }
        }
    }
}

impl Clone for Trips {
    fn clone(&self) -> Self {
        Self {
            slots: self.slots.clone(),
            spare: Vec::new(),
            cold: true,
        }
    }

    fn clone_from(&mut self, source: &Self) {
        (0..self.slots.len() as u32).for_each(|slot| self.clear(slot));
        self.slots.clear();
        let mut copy = |trip: &Trip| {
            let spare = trip.route.roams.then(|| self.spare.pop());
            let mut dealt = spare.flatten().unwrap_or_default();
            dealt.extend_from_slice(&trip.dealt);
            Trip {
                route: trip.route.clone(),
                dealt,
                ..*trip
            }
        };
        (self.slots).extend(source.slots.iter().map(|slot| slot.as_ref().map(&mut copy)));
        self.cold = true;
    }
}
