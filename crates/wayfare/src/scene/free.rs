//! `move` and `steer`: entities that are on no path.

use anyhow::Result;
use ecs_motion::{
    Arena, ArenaEdge, Direction, Grip, Move2D, Steering, ThrustAlongHeading, TurnArc, Vec2,
};
use spawn::{
    AimAhead, Context, Draft, Fan, Inherit, MoveInitializer, Outward, Profile, Random, VarySpeed,
};

use super::document::{Item, Table};
use super::values::radians;
use super::{Stage, target};
use crate::limits::MAX_NUMBER;
use crate::script::Target;

const MOVE_KEYS: &[&str] = &[
    "direction",
    "max_speed",
    "acceleration",
    "damping",
    "stop_speed",
    "throttle",
    "start_speed",
    "inherit",
    "fan",
    "arena",
    "grip",
];
const DIRECTIONS: &[&str] = &["point", "axis", "angle", "lead"];
const EDGES: &[(&str, ArenaEdge)] = &[
    ("wrap", ArenaEdge::Wrap),
    ("bounce", ArenaEdge::Bounce),
    ("leave", ArenaEdge::Report),
];

#[derive(Clone, Copy)]
enum Aim {
    Heading,
    Outward,
    Lead,
    Strategy(MoveInitializer),
}

const AIMS: &[(&str, Aim)] = &[
    ("heading", Aim::Heading),
    ("outward", Aim::Outward),
    ("random", Aim::Strategy(MoveInitializer::Random)),
    ("left", Aim::Strategy(MoveInitializer::Left)),
    ("right", Aim::Strategy(MoveInitializer::Right)),
];

/// It takes `vary` if the aim depends on the speed.
pub(super) fn add_move(
    profile: Profile,
    item: &Item<'_>,
    vary: &mut Option<VarySpeed>,
    stage: &mut Stage<'_>,
) -> Result<Profile> {
    let table = item.table(MOVE_KEYS)?;
    let inherit = table.read("inherit", Item::number)?.unwrap_or(0.0);
    let mut profile = profile
        .with_component(mover(&table)?)
        .with_component(Direction::default())
        .with_initializer(Inherit::new().with_velocity_share(inherit));
    profile = match table.read("direction", aim)?.unwrap_or(Aim::Heading) {
        Aim::Heading => profile,
        Aim::Outward => profile.with_initializer(Outward),
        Aim::Lead => (vary.take().into_iter())
            .fold(profile, Profile::with_initializer)
            .with_initializer(AimAhead),
        Aim::Strategy(strategy) => profile.with_initializer(strategy),
    };
    profile = table.apply(
        profile,
        "fan",
        |item| fan(item, stage),
        Profile::with_initializer,
    )?;
    profile = table.apply(profile, "arena", arena, Profile::with_component)?;
    if table.flag("grip")? {
        profile = profile.with_component(Grip);
    }

    // Last, since each launch opens the throttle and may turn the direction.
    let throttle = table.read("throttle", Item::share)?.unwrap_or(1.0);
    let speed = table.read("start_speed", Item::amount)?.unwrap_or(0.0);
    Ok(profile.with_initializer(
        move |draft: &mut Draft<'_>, _, _: &mut Random, _: &Context<'_>| {
            let direction = draft.require::<Direction>()?.vector();
            let mover: &mut Move2D = draft.require()?;
            mover.set_throttle(throttle);
            mover.add_impulse(direction * speed);
            Ok(())
        },
    ))
}

fn mover(table: &Table<'_>) -> Result<Move2D> {
    let mut mover = match table.get("acceleration") {
        Some(item) if item.is_word("instant")? => Move2D::new().with_instant_acceleration(),
        Some(item) => Move2D::new().with_acceleration(item.amount()?),
        None => Move2D::new(),
    };
    mover = table.apply(mover, "max_speed", Item::amount, Move2D::with_max_speed)?;
    mover = table.apply(mover, "damping", Item::share, Move2D::with_damping)?;
    table.apply(mover, "stop_speed", Item::amount, Move2D::with_stop_speed)
}

fn aim(item: &Item<'_>) -> Result<Aim> {
    if item.value().is_array() {
        return Err(item.error("expected { axis = [x, y] } or { point = [x, y] }"));
    }
    if !item.value().is_table() {
        return item.word(AIMS);
    }
    Ok(Aim::Strategy(
        match item
            .table(&[DIRECTIONS, &["index"]].concat())?
            .one_of(DIRECTIONS)?
        {
            ("lead", _) => return Ok(Aim::Lead),
            ("point", point) => MoveInitializer::point(point.point()?),
            ("angle", angle) => {
                MoveInitializer::axis(Direction::from_angle(angle.angle()?).vector())
            }
            (_, axis) => {
                let vector = axis.point()?;
                axis.ensure(vector != Vec2::ZERO, "an axis cannot be zero")?;
                MoveInitializer::axis(vector)
            }
        },
    ))
}

/// The entity that a spawner's `move.direction` leads, if it does.
pub(super) fn lead(spawner: &Table<'_>, name: &str, stage: &Stage<'_>) -> Result<Option<Target>> {
    let table = spawner.read("move", |item| item.table(MOVE_KEYS))?;
    let direction = table.as_ref().and_then(|table| table.get("direction"));
    let Some(item) = direction.filter(|item| item.value().is_table()) else {
        return Ok(None);
    };
    let table = item.table(&[DIRECTIONS, &["index"]].concat())?;
    let (key, item) = table.one_of(DIRECTIONS)?;
    if key != "lead" {
        return table.forbid(&["index"], key).map(|()| None);
    }
    item.ensure(
        item.text()? != name,
        "a spawner cannot lead its own entities",
    )?;
    target::named(item, &table, stage).map(Some)
}

fn fan(item: &Item<'_>, stage: &mut Stage<'_>) -> Result<Fan> {
    let table = item.table(&["angle", "twist"])?;
    let angle = table.need("angle")?;
    let fan = if angle.is_word("circle")? {
        Fan::circle()
    } else {
        if angle.number()?.abs() == 360.0 {
            let cause =
                "over 360 degrees the first and last shots coincide; \"circle\" spaces them evenly";
            stage.warnings.push(angle.error(cause).to_string());
        }
        Fan::new(angle.angle()?)
    };
    table.apply(fan, "twist", Item::angle, Fan::with_twist)
}

fn arena(item: &Item<'_>) -> Result<Arena> {
    let table = item.table(&["center", "size", "edge"])?;
    let center = table.read("center", Item::point)?.unwrap_or(Vec2::ZERO);
    let size = table.need("size")?;
    let half = size.size()? * 0.5;
    let (min, max) = (center - half, center + half);
    size.ensure(min.cmplt(max).all(), "an arena needs a width and a height")?;
    Ok(Arena::new(min, max, table.need("edge")?.word(EDGES)?))
}

/// A spawner's `steer`. One with only a `goal` or `navigate` turns at once, so that it faces where it aims.
pub(super) fn add_steering(profile: Profile, spawner: &Table<'_>) -> Result<Profile> {
    let Some(item) = spawner.get("steer") else {
        return Ok(match spawner.get("goal").or(spawner.get("navigate")) {
            Some(_) => profile.with_component(Steering::new().with_instant_turn()),
            None => profile,
        });
    };
    let table = item.table(&["turn_rate", "spin", "thrust", "arc"])?;
    let steering = match table.at_most_one(&["turn_rate", "spin"])? {
        Some(("spin", spin)) => Steering::new().with_spin(spin.angle()?),
        Some((_, rate)) if rate.is_word("instant")? => Steering::new().with_instant_turn(),
        Some((_, rate)) => Steering::new().with_turn_rate(radians(rate.within(0.0, MAX_NUMBER)?)),
        None => Steering::new(),
    };
    let mut profile = profile.with_component(steering);
    if let Some(width) = table.read("arc", |item| item.within(0.0, 360.0))? {
        let middle = spawner.read("heading", Item::angle)?.unwrap_or(0.0);
        profile = profile.with_component(TurnArc::new(middle, radians(width)));
    }
    let thrusts = table.read("thrust", Item::boolean)?.unwrap_or(true);
    Ok(if thrusts && spawner.get("move").is_some() {
        profile.with_component(ThrustAlongHeading)
    } else {
        profile
    })
}
