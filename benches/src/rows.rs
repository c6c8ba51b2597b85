//! The lines of the table.

use ecs_crowd::Crowd;
use ecs_motion::{Follow, Motion, Move2D, Patrol};
use ecs_traffic::Mover;

use crate::crowds::{horde, neighbours, shots};
use crate::extras::{self, Family, paced};
use crate::follow::Variant::{Bare, Extras, Split, Waypoints};
use crate::follow::{CURVES, ROADS, Shape, Variant};
use crate::grids::bodies::{self, Gait};
use crate::queries::Query;
use crate::swarm::{Swarm, Twist};
use crate::table::Row;
use crate::{Workload, city, follow, grids, patrols, queries, rollback, swarm, waves};

/// The rows that need nothing from outside the workspace.
pub fn rows() -> Vec<Row> {
    let mut rows = vec![
        following("roads", ROADS, Bare),
        Row::new("roads, on slices", |count| follow::on_slices(ROADS, count)).base(roads),
        following("roads, heading and previous", ROADS, Extras),
        following("roads, waypoint events", ROADS, Waypoints),
        following("roads, archetypes of 32", ROADS, Split),
        following("roads, cold caches", ROADS, Bare).cold(),
        Row::new("roads, one in 8 paused", follow::some_paused).base(roads),
        Row::new("roads, a path removed", follow::after_removal).base(roads),
        Row::new("roads, a pace each", |count| paced::<Follow>(roads(count))).base(roads),
        Row::new("roads, heading and previous, rounded", extras::rounded)
            .base(|count| follow::ours(Motion::new(), ROADS, Extras, count)),
        threads("roads, two threads", |motion, count| {
            follow::ours(motion, ROADS, Bare, count)
        }),
        following("curves", CURVES, Bare),
        Row::new("curves, on slices", |count| {
            follow::on_slices(CURVES, count)
        })
        .base(curves),
        following("curves, waypoint events", CURVES, Waypoints),
        following("curves, archetypes of 32", CURVES, Split),
        following("curves, cold caches", CURVES, Bare).cold(),
        Row::new("curves, a pace each", |count| {
            paced::<Follow>(curves(count))
        })
        .base(curves),
        threads("curves, two threads", |motion, count| {
            follow::ours(motion, CURVES, Bare, count)
        }),
        swarming("swarm", Swarm::seeking),
        swarming("swarm, arriving", Swarm::arriving).base(twisted(Swarm::seeking, Twist::None)),
        cliff(
            "swarm, arriving, 16 dampings",
            Swarm::arriving,
            Twist::Dampings(16),
        ),
        cliff("swarm, 16 dampings", Swarm::seeking, Twist::Dampings(16)),
        cliff("swarm, a damping each", Swarm::seeking, Twist::DampingEach),
        cliff("swarm, one in 8 paused", Swarm::seeking, Twist::SomePaused),
        cliff("swarm, instant turns", Swarm::seeking, Twist::InstantTurns),
        cliff(
            "swarm, 256 target entities",
            Swarm::seeking,
            Twist::Targets(256),
        ),
        cliff(
            "swarm, a target entity each",
            Swarm::seeking,
            Twist::TargetEach,
        ),
        Row::new("swarm, a pace each", |count| {
            paced::<Move2D>(twisted(Swarm::seeking, Twist::None)(count))
        })
        .base(twisted(Swarm::seeking, Twist::None)),
        cliff("swarm, a radius each", Swarm::seeking, Twist::Radius),
        threads("swarm, two threads", |motion, count| {
            swarm::ours(motion, &Swarm::seeking(count), Twist::None)
        }),
        Row::new("patrols", patrols::ours)
            .plain(patrols::plain)
            .careful(patrols::careful),
        Row::new("patrols, a pace each", |count| {
            paced::<Patrol>(patrols::ours(count))
        })
        .base(patrols::ours),
        Row::new("shuttles", extras::shuttles),
        family("children", Family::Formations),
        family("children, a parent each", Family::ParentEach),
        family("children, in chains", Family::Chains),
        family("children, on paths", Family::OnPaths),
        Row::new("waves", waves::batched)
            .plain(waves::plain)
            .careful(waves::careful),
        Row::new("waves, due inside the step", waves::spread).base(waves::batched),
        Row::new("city", |count| city::ours(city::BUSY, count)),
        Row::new("city, cruising", |count| city::ours(city::CRUISING, count)),
        Row::new("city, a pace each", |count| {
            paced::<Mover>(city::ours(city::BUSY, count))
        })
        .base(|count| city::ours(city::BUSY, count)),
        Row::new("city, every option", city::with_options)
            .base(|count| city::ours(city::BUSY, count)),
        Row::new("snapshot and restore", rollback::ours).plain(rollback::plain),
        Row::new("save", rollback::save).plain(plain_roads),
        Row::new("load", rollback::load).plain(plain_roads),
        Row::new("nearest point", |count| {
            queries::ours(Query::Nearest, count)
        })
        .plain(queries::scan),
    ];
    rows.extend(neighbours::CASES.map(|(name, task, spread)| {
        Row::new(name, move |count| {
            neighbours::workload(neighbours::ours(), task, spread, count)
        })
    }));
    rows.extend(crowding("horde", "horde, two threads", horde::seeking));
    rows.extend(crowding("flock", "flock, two threads", horde::flocking));
    rows.extend(crowding("shots", "shots, two threads", shots::ours));
    for (name, gait) in [
        ("navigators", Gait::Instant),
        ("navigators with momentum", Gait::Momentum),
    ] {
        rows.push(
            Row::new(name, move |count| bodies::navigating(gait, count))
                .base(move |count| bodies::seeking(gait, count)),
        );
    }
    rows.push(
        Row::new("navigators, among walls", bodies::among_walls)
            .base(|count| bodies::navigating(Gait::Instant, count)),
    );
    for (map, field, _) in grids::CASES {
        rows.push(
            Row::new(field, move |cells| grids::build(map, cells))
                .careful(move |cells| grids::careful(map, cells))
                .by_cells(),
        );
    }
    rows.extend(
        grids::CASES
            .map(|(map, _, ways)| Row::new(ways, move |cells| grids::ways(map, cells)).by_cells()),
    );
    rows
}

fn roads(count: usize) -> Workload {
    follow::ours(Motion::new(), ROADS, Bare, count)
}

fn curves(count: usize) -> Workload {
    follow::ours(Motion::new(), CURVES, Bare, count)
}

/// Against as many plain followers.
fn family(name: &'static str, family: Family) -> Row {
    Row::new(name, move |count| extras::children(family, count))
        .plain(|count| follow::plain(ROADS, Bare, count))
}

fn following(name: &'static str, shape: Shape, variant: Variant) -> Row {
    Row::new(name, move |count| {
        follow::ours(Motion::new(), shape, variant, count)
    })
    .plain(move |count| follow::plain(shape, variant, count))
    .careful(move |count| follow::careful(shape, variant, count))
}

fn twisted(cast: fn(usize) -> Swarm, twist: Twist) -> impl Fn(usize) -> Workload {
    move |count| swarm::ours(Motion::new(), &cast(count), twist)
}

fn swarming(name: &'static str, cast: fn(usize) -> Swarm) -> Row {
    Row::new(name, twisted(cast, Twist::None))
        .plain(move |count| swarm::plain(&cast(count)))
        .careful(move |count| swarm::careful(&cast(count)))
}

fn cliff(name: &'static str, cast: fn(usize) -> Swarm, twist: Twist) -> Row {
    Row::new(name, twisted(cast, twist)).base(twisted(cast, Twist::None))
}

fn crowding(
    name: &'static str,
    threaded: &'static str,
    set_up: fn(Crowd, usize) -> Workload,
) -> [Row; 2] {
    let alone = move |count| set_up(Crowd::new(), count);
    let shared = move |count| set_up(Crowd::new().with_parallel(true), count);
    [
        Row::new(name, alone),
        Row::new(threaded, shared).base(alone),
    ]
}

fn threads(name: &'static str, set_up: fn(Motion, usize) -> Workload) -> Row {
    Row::new(name, move |count| {
        set_up(Motion::new().with_parallel(true), count)
    })
    .base(move |count| set_up(Motion::new(), count))
}

fn plain_roads(count: usize) -> Workload {
    follow::plain(ROADS, Bare, count)
}
