//! The two passes over the world: reading what the game has changed, and writing the results.

use std::any::TypeId;

use ecs_motion::internal::Table;
use ecs_motion::{
    Behaviours, Heading, Pace, Parent, Position, PreviousPosition, Rounding, SideOffset, Steering,
};
use hecs::{Archetype, Entity, World};

use crate::car::{Home, Place, Seat};
use crate::ids::{Id, Per, SeatId};
use crate::network::Network;
use crate::rounding::rounded;
use crate::state::State;
use crate::units::{faster, slower};
use crate::{Mover, TrafficError};

/// What the game has done to the movers since the last step. Taking it changes no state, so that
/// a step can still be refused.
#[derive(Debug, Default)]
pub(crate) struct Survey {
    /// Whether a seat's entity still has its `Mover`. And how many have.
    present: Per<SeatId, bool>,
    present_count: usize,
    /// In the order of their seats.
    changes: Vec<Change>,
    pub(crate) top_speed: f32,
    pub(crate) least_radius: f32,
    /// The lowest entity that must be left alone.
    pub(crate) fault: Option<(Entity, TrafficError)>,
}

/// What the game has newly set on a mover.
#[derive(Clone, Copy, Debug)]
struct Change {
    seat: SeatId,
    speed: f32,
    kind: u16,
    /// It stops at once, even if it has brakes.
    halts: bool,
}

/// Why the movers of an archetype cannot be moved, as the error for one of them.
fn fault_of(list: &Behaviours, archetype: &Archetype, entity: Entity) -> Option<TrafficError> {
    let mut others = (list.entries())
        .filter(|entry| entry.moves() || entry.id == TypeId::of::<Parent>())
        .filter(|entry| entry.id != TypeId::of::<Mover>());
    if let Some(other) = others.find(|entry| archetype.has_dynamic(entry.id)) {
        return Some(TrafficError::ConflictingComponents {
            entity,
            first: other.name(),
            second: "Mover",
        });
    }
    (!archetype.has::<Position>()).then_some(TrafficError::MissingComponent {
        entity,
        component: "Position",
        needed_by: "Mover",
    })
}

impl Survey {
    pub(crate) fn take(
        &mut self,
        world: &World,
        list: &Behaviours,
        network: &Network,
        state: &State,
    ) {
        let seats: &[Seat] = &state.seats;
        self.present.clear();
        self.present.resize(seats.len(), false);
        self.changes.clear();
        self.changes.reserve(seats.len());
        self.fault = None;
        let (mut top_speed, mut least_radius, mut count): (f32, f32, usize) =
            (0.0, network.rules.max_radius, 0);
        for rows in Table::of(world) {
            let Some(movers) = rows.archetype().get::<&Mover>() else {
                continue;
            };
            let faulty = fault_of(list, rows.archetype(), rows.entity(0)).is_some();
            let paces = rows.archetype().get::<&Pace>();
            let paces = paces.as_deref();
            for (row, mover) in movers.iter().enumerate() {
                if mover.network != network.tag || !mover.phase.is_in_network() {
                    continue;
                }
                let entity = rows.entity(row);
                let Some(seat) = seat_of(seats, mover, entity) else {
                    self.blame(entity, TrafficError::StrayMover { entity });
                    continue;
                };
                if faulty && let Some(error) = fault_of(list, rows.archetype(), entity) {
                    self.blame(entity, error);
                }
                let (speed, halts) = match paces {
                    _ if faulty || mover.paused => (0.0, mover.pace > 0.0),
                    Some(paces) => (
                        paced(network, mover, &state.places[mover.seat], paces[row]),
                        false,
                    ),
                    None => (mover.speed, false),
                };
                if (speed != seat.speed) | (mover.kind != seat.kind) | halts {
                    self.changes.push(Change {
                        seat: mover.seat,
                        speed,
                        kind: mover.kind,
                        halts,
                    });
                }
                self.present[mover.seat] = true;
                count += 1;
                top_speed = faster(speed, top_speed);
                least_radius = slower(mover.radius, least_radius);
            }
        }
        (self.top_speed, self.least_radius, self.present_count) = (top_speed, least_radius, count);
        self.changes.sort_unstable_by_key(|change| change.seat);
    }

    /// The speed that a mover is about to have, unless it is gone.
    pub(crate) fn speed_of(&self, state: &State, seat: SeatId) -> Option<f32> {
        let change = self
            .changes
            .binary_search_by_key(&seat, |change| change.seat);
        self.present[seat]
            .then(|| change.map_or(state.seats[seat].speed, |index| self.changes[index].speed))
    }

    #[cold]
    fn blame(&mut self, entity: Entity, error: TrafficError) {
        if self.fault.is_none_or(|(lowest, _)| entity < lowest) {
            self.fault = Some((entity, error));
        }
    }

    /// Sets the new speeds and kinds, and takes out the movers that are gone.
    pub(crate) fn apply(&self, network: &Network, state: &mut State, untidy: &mut Vec<Home>) {
        for &Change {
            seat,
            speed,
            kind,
            halts,
        } in &self.changes
        {
            (state.seats[seat].speed, state.seats[seat].kind) = (speed, kind);
            if halts
                && state
                    .motors
                    .get(seat.index())
                    .is_some_and(|motor| motor.braking > 0.0)
            {
                state.places[seat].pace = 0.0;
            }
            untidy.push(state.home(network, seat));
        }
        if self.present_count < state.len() {
            // In the order of the seats, so that the order of the rows does not decide their reuse.
            for seat in self.present.ids().iter() {
                if !self.present[seat] && state.seats[seat].entity.is_some() {
                    untidy.push(state.home(network, seat));
                    state.vacate(seat);
                }
            }
        }
        state.tidy(network, untidy);
    }
}

/// A slow counts from the speed limit too, which a haste does not lift.
fn paced(network: &Network, mover: &Mover, place: &Place, pace: Pace) -> f32 {
    if pace.factor() >= 1.0 || !network.has_limits {
        return pace.times(mover.speed);
    }
    pace.times(slower(
        mover.speed,
        network.stretch_of(place.piece).speed_limit,
    ))
}

/// The seat that a mover names, if it is that entity's.
#[inline]
fn seat_of<'a>(seats: &'a [Seat], mover: &Mover, entity: Entity) -> Option<&'a Seat> {
    (seats.get(mover.seat.index())).filter(|seat| seat.entity == Some(entity))
}

/// Writes every mover's position, and its heading and previous position if it has them.
pub(crate) fn write_poses(
    world: &mut World,
    list: &Behaviours,
    network: &Network,
    state: &State,
    survey: &Survey,
) {
    for rows in Table::of(world) {
        let archetype = rows.archetype();
        if !archetype.has::<Mover>() || fault_of(list, archetype, rows.entity(0)).is_some() {
            continue;
        }
        let (Some(mut movers), Some(mut positions)) = (
            archetype.get::<&mut Mover>(),
            archetype.get::<&mut Position>(),
        ) else {
            continue;
        };
        let mut headings =
            (archetype.get::<&mut Heading>()).filter(|_| !archetype.has::<Steering>());
        let mut previous = archetype.get::<&mut PreviousPosition>();
        let sides = archetype.get::<&SideOffset>();
        for (row, (mover, position)) in movers.iter_mut().zip(positions.iter_mut()).enumerate() {
            if mover.network != network.tag {
                continue;
            }
            let before = position.0;
            if mover.phase.is_in_network() {
                if survey.fault.is_some()
                    && seat_of(&state.seats, mover, rows.entity(row)).is_none()
                {
                    continue;
                }
                let place = state.places[mover.seat];
                if mover.piece_id != place.piece {
                    (mover.piece, mover.piece_id) = (network.pieces[place.piece], place.piece);
                }
                (mover.to_end, mover.pace, mover.phase) = (place.to_end, place.pace, place.phase);
                let side = sides.as_ref().map(|sides| sides[row]);
                let (point, heading) = mover.pose(side, None);
                position.0 = point;
                if let Some(headings) = &mut headings {
                    headings[row] = heading;
                }
            }
            if let Some(previous) = &mut previous {
                previous[row].0 = before;
            }
        }
        let roundings = archetype.get::<&Rounding>();
        for (row, &rounding) in roundings
            .iter()
            .flat_map(|column| column.iter())
            .enumerate()
        {
            let mover = &movers[row];
            // One that has just left has its trip until this step ends.
            if mover.network == network.tag
                && seat_of(&state.seats, mover, rows.entity(row)).is_some()
                && let Some(heading) = rounded(network, state.trips.of(mover.seat), mover, rounding)
            {
                positions[row].0 = mover
                    .pose(sides.as_ref().map(|sides| sides[row]), Some(heading))
                    .0;
                headings
                    .iter_mut()
                    .for_each(|headings| headings[row] = heading);
            }
        }
    }
}
