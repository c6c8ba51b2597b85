//! The trips of all movers, and the memory that roamers hand on to each other.

use ecs_motion::internal::prefetch;
use path_core::{EdgeId, impl_state_hash};

use crate::ids::{Id, Per, SeatId};
use crate::trip::Trip;

/// The trip of each seat that is in use.
#[derive(Debug, Default)]
pub(crate) struct Trips {
    seats: Per<SeatId, Option<Trip>>,
    /// The `dealt` buffers of roamers that have left, emptied.
    spare: Vec<Vec<EdgeId>>,
    /// The longest way that all roamers' buffers are known to hold.
    room: usize,
}

impl_state_hash!(Trips { seats, spare => (), room => () });

impl Trips {
    pub(crate) fn of(&self, seat: SeatId) -> &Trip {
        self.seats[seat].as_ref().expect("the seat is in use")
    }

    pub(crate) fn of_mut(&mut self, seat: SeatId) -> &mut Trip {
        self.seats[seat].as_mut().expect("the seat is in use")
    }

    /// Starts to fetch a trip into the cache.
    #[inline]
    pub(crate) fn warm(&self, seat: SeatId) {
        let trip: *const Option<Trip> = self.seats.as_ptr().wrapping_add(seat.index());
        prefetch(trip);
        // It need not start on a line.
        prefetch(trip.wrapping_add(1).cast::<u8>().wrapping_sub(1));
    }

    /// Adds free seats, up to so many.
    #[cfg(feature = "serde")]
    pub(crate) fn resize(&mut self, seats: usize) {
        self.seats.resize(seats, None);
    }

    /// Fills a free seat, or the one after the last.
    pub(crate) fn put(&mut self, seat: SeatId, mut trip: Trip, longest_way: usize) {
        if trip.route.roams {
            trip.dealt = self.spare.pop().unwrap_or_default();
            trip.dealt.reserve_exact(longest_way);
        }
        match self.seats.get_mut(seat.index()) {
            Some(free) => *free = Some(trip),
            None => self.seats.push(Some(trip)),
        }
    }

    pub(crate) fn clear(&mut self, seat: SeatId) {
        if let Some(Trip { mut dealt, .. }) = self.seats[seat].take()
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
        if std::mem::replace(&mut self.room, longest_way) < longest_way {
            let trips = self.seats.iter_mut().flatten();
            for Trip { dealt, .. } in trips.filter(|trip| trip.route.roams) {
                dealt.reserve_exact(longest_way.saturating_sub(dealt.len()));
            }
        }
    }
}

impl Clone for Trips {
    fn clone(&self) -> Self {
        Self {
            seats: self.seats.clone(),
            spare: Vec::new(),
            room: 0,
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.seats.ids().iter().for_each(|seat| self.clear(seat));
        self.seats.clear();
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
        (self.seats).extend(source.seats.iter().map(|seat| seat.as_ref().map(&mut copy)));
        self.room = 0;
    }
}
