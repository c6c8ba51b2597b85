//! The step: each of Bevy's tables goes to a `Stepper` as slices, in the order of `Motion`'s stages.

#![expect(clippy::type_complexity, reason = "a query lists its columns")]

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleConfigs;
use bevy_ecs::system::ScheduleSystem;
use bevy_time::Time;
use ecs_motion::{
    self as motion, Bodies, EventKind, Followers, MotionError, Patrols, RowEvents, RowJump,
    Shuttles, Stepper, Turrets,
};

use crate::components::*;
use crate::messages::MotionMessage;

/// Scratch memory, and what the present step has brought. It holds no state.
#[derive(Debug, Default, Resource)]
pub(crate) struct Engine {
    pub(crate) stepper: Stepper,
    pub(crate) messages: Vec<MotionMessage>,
    pub(crate) jumps: Vec<(Entity, RowJump)>,
    /// The blocks, as the stepper counts them.
    blocks: Vec<Entity>,
}

impl Engine {
    fn run(
        &mut self,
        entities: &[Entity],
        step: impl FnOnce(&mut Stepper) -> Result<RowEvents<'_>, MotionError>,
    ) -> Result<(), MotionError> {
        let events = step(&mut self.stepper)?;
        self.messages.extend(events.map(|event| MotionMessage {
            block: event.block.map(|block| self.blocks[block]),
            ..MotionMessage::new(entities[event.row], event.time, event.kind)
        }));
        let jumps = self.stepper.jumps().iter();
        self.jumps
            .extend(jumps.map(|&jump| (entities[jump.row], jump)));
        Ok(())
    }
}

/// Gives `$all` each column that a table has.
macro_rules! with_each {
    ($all:ident: $($method:ident($column:expr)),* $(,)?) => {$(
        if let Some(column) = $column {
            $all = $all.$method(column);
        }
    )*};
}

/// Of several components that would move one entity, the first of these does.
type Standing = (
    Without<Follow>,
    Without<Shuttle>,
    Without<Patrol>,
    Without<Move2D>,
);

pub(crate) fn systems() -> ScheduleConfigs<ScheduleSystem> {
    (steer, patrol, travel, knock, follow, shuttle, age).chain()
}

/// Each behaviour notes the previous positions of those that it moves, and this those of the rest.
pub(crate) fn remember(
    mut engine: ResMut<Engine>,
    mut standing: Query<(&mut PreviousPosition, &Position), Standing>,
) {
    engine.jumps.clear();
    for (mut previous, position) in &mut standing {
        previous.0.0 = position.0.0;
    }
}

pub(crate) fn aim(
    mut engine: ResMut<Engine>,
    mut commands: Commands,
    mut seekers: Query<(Entity, &Target, &mut Goal)>,
    positions: Query<&Position>,
) {
    for (entity, target, mut goal) in &mut seekers {
        match positions.get(target.0) {
            Ok(position) if position.0.0.is_finite() => goal.move_point(position.0.0),
            Ok(_) => {}
            Err(_) => {
                goal.set_paused(true);
                commands.entity(entity).try_remove::<Target>();
                (engine.messages).push(MotionMessage::new(entity, 0.0, EventKind::TargetLost));
            }
        }
    }
}

fn steer(
    mut engine: ResMut<Engine>,
    time: Res<Time>,
    mut query: Query<
        (
            Entity,
            &mut Steering,
            &mut Heading,
            Option<(&mut Goal, &Position)>,
            Option<&TurnArc>,
        ),
        Without<Move2D>,
    >,
) -> Result {
    for (entities, steerings, headings, goals, arcs) in query.contiguous_iter_mut()? {
        let mut all = Turrets::new(unmarked(steerings), marked(headings));
        if let Some((goals, positions)) = goals {
            all = all.with_goals(unmarked(goals), peeled(positions));
        }
        with_each!(all: with_arcs(arcs.map(peeled)));
        engine.run(entities, |stepper| stepper.steer(all, time.delta_secs()))?;
    }
    Ok(())
}

type Extras<'a> = (
    Option<&'a mut PreviousPosition>,
    Option<&'a mut Heading>,
    Has<Steering>,
    Option<&'a Pace>,
);

fn patrol(
    mut engine: ResMut<Engine>,
    time: Res<Time>,
    mut queries: ParamSet<(
        Query<(Entity, &Block, &Position)>,
        Query<
            (
                Entity,
                &mut Patrol,
                &mut Position,
                Extras,
                Option<&Block>,
                Option<&mut KnockBack>,
            ),
            (Without<Follow>, Without<Shuttle>),
        >,
    )>,
) -> Result {
    if queries.p1().is_empty() {
        return Ok(());
    }
    let (engine, blocks) = (&mut *engine, queries.p0());
    engine.blocks.clear();
    engine
        .blocks
        .extend(blocks.contiguous_iter()?.flat_map(|table| table.0));
    let solids = blocks
        .contiguous_iter()?
        .flat_map(|table| table.1.iter().zip(table.2));
    (engine.stepper).set_blocks(solids.map(|(block, position)| (block.0, position.0)));

    for (entities, patrols, positions, extras, blocks, knocks) in
        queries.p1().contiguous_iter_mut()?
    {
        let ((previous, headings, steers, paces), knocks) = (extras, knocks.map(unmarked));
        let mut all = Patrols::new(unmarked(patrols), marked(positions));
        with_each!(all:
            with_previous(previous.map(unmarked)),
            with_headings(headings.filter(|_| !steers).map(marked)),
            with_paces(paces.map(peeled)),
            with_knock_backs(knocks.as_deref()),
        );
        let first = || (engine.blocks.iter()).position(|block| Some(block) == entities.first());
        if let Some((blocks, first)) = blocks.and_then(|blocks| Some((blocks, first()?))) {
            all = all.with_blocks(peeled(blocks), first);
        }
        engine.run(entities, |stepper| stepper.patrol(all, time.delta_secs()))?;
        for knock in knocks.into_iter().flatten() {
            motion::KnockBack::advance(knock, time.delta_secs())?;
        }
    }
    Ok(())
}

fn travel(
    mut engine: ResMut<Engine>,
    time: Res<Time>,
    mut query: Query<
        (
            (Entity, &mut Move2D, &mut Position, &mut Direction),
            (
                Option<&mut Heading>,
                Option<&mut Steering>,
                Option<&TurnArc>,
                Option<&mut Goal>,
            ),
            (
                Option<&mut Arena>,
                Option<&mut PreviousPosition>,
                Option<&mut InheritedVelocity>,
            ),
            (
                Option<&Pace>,
                Option<&mut KnockBack>,
                Has<ThrustAlongHeading>,
                Has<Grip>,
            ),
        ),
        (Without<Follow>, Without<Shuttle>, Without<Patrol>),
    >,
) -> Result {
    for (core, aiming, bounds, rest) in query.contiguous_iter_mut()? {
        let ((entities, movers, positions, directions), (headings, steerings, arcs, goals)) =
            (core, aiming);
        let ((arenas, previous, inherited), (paces, knocks, by_nose, grips)) = (bounds, rest);
        let mut all = Bodies::new(unmarked(movers), marked(positions), unmarked(directions));
        with_each!(all:
            with_headings(headings.map(marked)),
            with_steerings(steerings.map(unmarked)),
            with_arcs(arcs.map(peeled)),
            with_goals(goals.map(unmarked)),
            with_arenas(arenas.map(unmarked)),
            with_previous(previous.map(unmarked)),
            with_inherited(inherited.map(unmarked)),
            with_paces(paces.map(peeled)),
            with_knock_backs(knocks.map(unmarked)),
        );
        all = if by_nose {
            all.with_thrust_along_heading()
        } else {
            all
        };
        all = if grips { all.with_grip() } else { all };
        engine.run(entities, |stepper| stepper.travel(all, time.delta_secs()))?;
    }
    Ok(())
}

fn knock(time: Res<Time>, mut query: Query<(&mut KnockBack, &mut Position), Standing>) -> Result {
    for (mut knock, mut position) in query.iter_mut().filter(|(knock, _)| knock.is_active()) {
        position.0.0 += knock.advance(time.delta_secs())?;
    }
    Ok(())
}

type Lane<'a> = (Option<&'a SideOffset>, Option<&'a Rounding>);

fn follow(
    mut engine: ResMut<Engine>,
    (time, paths): (Res<Time>, Res<Paths>),
    mut query: Query<(
        Entity,
        &mut Follow,
        &mut Position,
        Extras,
        Lane,
        (
            Option<&mut NextPath>,
            Option<&mut Laps>,
            Option<&mut KnockBack>,
        ),
    )>,
) -> Result {
    for (entities, follows, positions, extras, lane, (next, laps, knocks)) in
        query.contiguous_iter_mut()?
    {
        let ((previous, headings, steers, paces), (offsets, roundings)) = (extras, lane);
        let mut all = Followers::new(unmarked(follows), marked(positions));
        with_each!(all:
            with_previous(previous.map(unmarked)),
            with_headings(headings.filter(|_| !steers).map(marked)),
            with_paces(paces.map(peeled)),
            with_offsets(offsets.map(peeled)),
            with_roundings(roundings.map(peeled)),
            with_next_paths(next.map(unmarked)),
            with_laps(laps.map(unmarked)),
            with_knock_backs(knocks.map(unmarked)),
        );
        engine.run(entities, |stepper| {
            stepper.follow(all, &paths, time.delta_secs())
        })?;
    }
    Ok(())
}

fn shuttle(
    mut engine: ResMut<Engine>,
    (time, paths): (Res<Time>, Res<Paths>),
    mut query: Query<(Entity, &mut Shuttle, &mut Position, Extras, Lane), Without<Follow>>,
) -> Result {
    for (entities, shuttles, positions, extras, lane) in query.contiguous_iter_mut()? {
        let ((previous, headings, steers, paces), (offsets, roundings)) = (extras, lane);
        let mut all = Shuttles::new(unmarked(shuttles), marked(positions));
        with_each!(all:
            with_previous(previous.map(unmarked)),
            with_headings(headings.filter(|_| !steers).map(marked)),
            with_paces(paces.map(peeled)),
            with_offsets(offsets.map(peeled)),
            with_roundings(roundings.map(peeled)),
        );
        engine.run(entities, |stepper| {
            stepper.shuttle(all, &paths, time.delta_secs())
        })?;
    }
    Ok(())
}

pub(crate) fn age(
    mut engine: ResMut<Engine>,
    time: Res<Time>,
    mut query: Query<(Entity, &mut Lifetime)>,
) -> Result {
    for (entities, lifetimes) in query.contiguous_iter_mut()? {
        engine.run(entities, |stepper| {
            stepper.age(unmarked(lifetimes), time.delta_secs())
        })?;
    }
    Ok(())
}
