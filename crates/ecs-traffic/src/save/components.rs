//! `Drive` and `Mover` in a save.

use ecs_motion::Schema;
use ecs_motion::internal::{Shared, Sharer};
use path_core::internal::{Amount, Offset, Point, Positive, Real, Unit, ensure, saved_as};
use path_core::{EdgeId, LoadError, StateHasher};
use serde::{Deserialize, Serialize};

use crate::behaviour::declare;
use crate::drive::Route;
use crate::ids::{Id, PieceId, SeatId};
use crate::mover::Phase;
use crate::network::Piece;
use crate::{Drive, End, Mover};

saved_as!(Drive: v1 = DriveRecord);
saved_as!(Mover: v1 = MoverRecord);

pub(super) fn register(schema: Schema) -> Schema {
    schema
        .with_saved::<Mover>("wayfare::Mover")
        .with_saved_column::<Drive, Row>(
            "wayfare::Drive",
            |drives, _| {
                let mut sharer = Sharer::default();
                Ok(drives
                    .iter()
                    .map(|drive| Row::V1(DriveRecord::with(drive, &mut sharer)))
                    .collect())
            },
            |rows, _| {
                let mut routes: Vec<Route> = Vec::new();
                rows.into_iter()
                    .map(|Row::V1(row)| row.restore_among(&mut routes))
                    .collect()
            },
        )
}

#[derive(Serialize, Deserialize)]
pub(super) struct RouteRecord {
    edges: Vec<EdgeId>,
    roams: bool,
}

impl RouteRecord {
    pub(super) fn of(route: &Route, sharer: &mut Sharer) -> Shared<Self> {
        sharer.share(StateHasher::hash(route), || Self {
            edges: route.edges.to_vec(),
            roams: route.roams,
        })
    }

    pub(super) fn restore(self) -> Result<Route, LoadError> {
        ensure(!self.roams || self.edges.len() == 1, "a roamer has a route")?;
        Ok(Route {
            roams: self.roams,
            ..Route::new(self.edges)
        })
    }
}

/// One of a column, which may have the route of an earlier one. It has the versions of a drive.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Row {
    V1(DriveRecord),
}

#[derive(Serialize, Deserialize)]
struct DriveRecord {
    route: Shared<RouteRecord>,
    speed: Amount,
    radius: Real,
    start: Option<Amount>,
    end: End,
    kind: Option<u16>,
    acceleration: Positive,
    braking: Positive,
}

impl DriveRecord {
    fn with(drive: &Drive, sharer: &mut Sharer) -> Self {
        Self {
            route: RouteRecord::of(&drive.route, sharer),
            speed: Amount(drive.speed),
            radius: Real(drive.radius),
            start: drive.start.map(Amount),
            end: drive.end,
            kind: drive.kind,
            acceleration: Positive(drive.acceleration),
            braking: Positive(drive.braking),
        }
    }

    fn restore_among(self, routes: &mut Vec<Route>) -> Result<Drive, LoadError> {
        declare();
        Ok(Drive {
            route: self.route.restore(routes, RouteRecord::restore)?,
            speed: self.speed.0,
            radius: self.radius.0,
            start: self.start.map(f32::from),
            end: self.end,
            kind: self.kind,
            acceleration: self.acceleration.0,
            braking: self.braking.0,
        })
    }

    fn of(drive: &Drive) -> Self {
        Self::with(drive, &mut Sharer::default())
    }

    fn restore(self) -> Result<Drive, LoadError> {
        self.restore_among(&mut Vec::new())
    }
}

/// It has its own copy of its piece, since its edge may be gone. While it is in a network, that
/// one's word counts.
#[derive(Serialize, Deserialize)]
struct MoverRecord {
    network: u32,
    seat: u32,
    speed: Amount,
    radius: Amount,
    edge: EdgeId,
    /// Where its piece ends: the point, the thousandths along the edge, and whether the edge ends too.
    end: Point,
    reach: Offset,
    last: bool,
    direction: Unit,
    to_end: i32,
    pace: Amount,
    phase: Phase,
    paused: bool,
    kind: u16,
}

impl MoverRecord {
    fn of(mover: &Mover) -> Self {
        let Piece {
            end,
            direction,
            reach,
            edge,
            last,
        } = mover.piece;
        Self {
            network: mover.network,
            seat: mover.seat.index() as u32,
            speed: Amount(mover.speed),
            radius: Amount(mover.radius),
            edge,
            end: Point(end),
            reach: Offset(reach),
            last,
            direction: Unit(direction),
            to_end: mover.to_end,
            pace: Amount(mover.pace),
            phase: mover.phase,
            paused: mover.paused,
            kind: mover.kind,
        }
    }

    fn restore(self) -> Result<Mover, LoadError> {
        declare();
        ensure(self.radius.0 >= 0.001, "its radius is too small")?;
        Ok(Mover {
            network: self.network,
            seat: SeatId::new(self.seat as usize),
            speed: self.speed.0,
            radius: self.radius.0,
            piece: Piece {
                end: self.end.0,
                direction: self.direction.0,
                reach: self.reach.0,
                edge: self.edge,
                last: self.last,
            },
            // No piece has this id, so the next step copies the network's.
            piece_id: PieceId::new(u32::MAX as usize),
            to_end: self.to_end,
            pace: self.pace.0,
            phase: self.phase,
            paused: self.paused,
            kind: self.kind,
        })
    }
}
