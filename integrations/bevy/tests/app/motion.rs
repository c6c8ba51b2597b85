use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use bevy_wayfare::motion::{self as m, EventKind, Mode, hecs};
use bevy_wayfare::*;
use test_support::Dice;

use crate::{DT, app, at, placed, run};

/// An app and a hecs world, with the same entities.
struct Both {
    app: bevy_app::App,
    world: hecs::World,
    pairs: Vec<(Entity, hecs::Entity)>,
}

macro_rules! spawn {
    ($both:ident, $($name:ident($value:expr)),* $(; $($marker:ident),*)?) => {{
        let (mut entity, mut builder) = ($both.app.world_mut().spawn_empty(), hecs::EntityBuilder::new());
        builder.add(m::Position::default()).add(m::Direction::default());
        $(let value = $value;
        builder.add(value.clone());
        entity.insert($name(value));)*
        $($(builder.add(m::$marker);
        entity.insert($marker);)*)?
        $both.pairs.push((entity.id(), $both.world.spawn(builder.build())));
    }};
}

impl Both {
    fn new(paths: &m::PathSet) -> Self {
        let mut app = app(1.0);
        app.insert_resource(Paths(paths.clone()));
        Self {
            app,
            world: hecs::World::new(),
            pairs: Vec::new(),
        }
    }

    /// Returns how many events there were.
    fn assert_alike(&mut self, steps: usize) -> usize {
        let (paths, mut motion) = (
            self.app.world().resource::<Paths>().0.clone(),
            m::Motion::new(),
        );
        let mut count = 0;
        for step in 0..steps {
            motion.step(&mut self.world, &paths, DT).unwrap();
            let twin = |entity: hecs::Entity| self.pairs[entity.id() as usize].0;
            let expected = motion.events().map(|event| match event.kind {
                EventKind::Blocked { block } => (
                    twin(event.entity),
                    event.time,
                    EventKind::Blocked { block: None },
                    block.map(twin),
                ),
                kind => (twin(event.entity), event.time, kind, None),
            });
            let messages = run::<MotionMessage>(&mut self.app, 1);
            let found = messages
                .iter()
                .map(|one| (one.entity, one.time, one.kind, one.block));
            assert_eq!(
                Vec::from_iter(found),
                Vec::from_iter(expected),
                "step {step}"
            );
            count += messages.len();
            for &(ours, theirs) in &self.pairs {
                let expected = self.world.get::<&m::Position>(theirs).unwrap().0.to_array();
                assert_eq!(
                    at(&self.app, ours).map(f32::to_bits),
                    expected.map(f32::to_bits),
                    "{theirs:?}"
                );
                let facing = self
                    .world
                    .get::<&m::Heading>(theirs)
                    .ok()
                    .map(|heading| *heading);
                assert_eq!(
                    self.app
                        .world()
                        .get::<Heading>(ours)
                        .map(|heading| heading.0),
                    facing
                );
            }
        }
        count
    }
}

#[test]
fn a_hundred_thousand_followers_have_the_bits_of_hecs() {
    let (mut dice, mut paths) = (Dice::new(1), m::PathSet::new());
    let ids = [(32, 200.0), (1024, 4.0)]
        .map(|(count, step)| paths.add(dice.walk(count, 1.0, step)).unwrap());
    let mut both = Both::new(&paths);
    for index in 0..100_000 {
        let path = paths.path(ids[index % 2]);
        let mut follow = m::Follow::new(path, dice.range(30.0, 120.0)).with_mode(Mode::Loop);
        follow.seek(&paths, dice.range(0.0, path.length()));
        spawn!(both, Follow(follow));
    }
    assert!(both.assert_alike(10) > 100);
}

#[test]
fn every_behaviour_has_the_bits_and_the_events_of_hecs() {
    let mut paths = m::PathSet::new();
    let [road, next] = [0.0, 9.0].map(|y| paths.add([[0.0, y], [10.0, y], [10.0, 30.0]]).unwrap());
    let (mut both, path) = (Both::new(&paths), paths.path(road));
    let (heading, point) = (m::Heading::default(), |x, y| {
        m::Position(m::Vec2::new(x, y))
    });
    let mut knock = m::KnockBack::default();
    knock.push([-3.0, 1.0], 0.5);

    let follow = m::Follow::new(path, 31.7);
    spawn!(
        both,
        Follow(follow),
        Heading(heading),
        NextPath(m::NextPath(Some(next))),
        Rounding(m::Rounding::new(2.0))
    );
    spawn!(
        both,
        Follow(follow.with_mode(Mode::Loop)),
        Laps(m::Laps::new(2)),
        Pace(m::Pace::new(1.5)),
        SideOffset(m::SideOffset(1.0)),
        KnockBack(knock)
    );
    spawn!(
        both,
        Follow(follow),
        Heading(heading),
        Steering(m::Steering::new()),
        Goal(m::Goal::seek([-9.0, 9.0])),
        TurnArc(m::TurnArc::new(1.0, 1.0))
    );
    spawn!(
        both,
        Shuttle(m::Shuttle::new(path, &m::Timetable::by_speed(20.0)).unwrap()),
        Heading(heading)
    );
    spawn!(
        both,
        Position(point(30.0, 0.0)),
        Block(m::Block::new([2.0, 9.0]))
    );
    let patrol = m::Patrol::new([0.0, 0.0], [50.0, 0.0], 22.0);
    spawn!(
        both,
        Position(point(5.0, 0.0)),
        Patrol(patrol.with_acceleration(90.0)),
        Heading(heading),
        KnockBack(knock)
    );
    spawn!(
        both,
        Position(point(1.0, 40.0)),
        Patrol(m::Patrol::new([0.0, 40.0], [9.0, 40.0], 9.0)),
        Block(m::Block::new([2.0, 1.0]))
    );
    let arena = m::Arena::new([-9.0; 2], [9.0; 2], m::ArenaEdge::Bounce);
    spawn!(
        both,
        Move2D(m::Move2D::new().with_throttle(1.0)),
        Arena(arena),
        InheritedVelocity(m::InheritedVelocity(m::Vec2::Y)),
        KnockBack(knock)
    );
    spawn!(both, Move2D(m::Move2D::new()), Goal(m::Goal::arrive([-5.0, 8.0], 1.0)), Heading(heading), Steering(m::Steering::new()); ThrustAlongHeading, Grip);
    spawn!(both, KnockBack(knock), Lifetime(m::Lifetime::new(1.01)));
    assert!(both.assert_alike(300) > 12);
}

#[test]
fn a_transform_is_written_between_the_last_two_steps_and_never_glides_to_a_new_place() {
    let mut app = app(0.5);
    let road = app
        .world_mut()
        .resource_mut::<Paths>()
        .add([[7.0, 0.0], [7.0, -100.0]])
        .unwrap();
    let follow = Follow(m::Follow::new(
        app.world().resource::<Paths>().path(road),
        64.0,
    ));
    let smooth = (
        follow,
        Interpolated,
        Heading::default(),
        Transform::from_xyz(0.0, 0.0, 3.0),
    );
    let smooth = app.world_mut().spawn(smooth).id();
    let plain = app.world_mut().spawn((follow, Transform::default())).id();
    let drawn = |app: &bevy_app::App, entity| *app.world().get::<Transform>(entity).unwrap();
    for (between, stepped) in [(0.0, 0.0), (0.0, -1.0), (-0.5, -1.0), (-1.0, -2.0)] {
        app.update();
        assert_eq!(
            drawn(&app, smooth).translation,
            Vec3::new(7.0, between, 3.0)
        );
        assert_eq!(drawn(&app, plain).translation.y, stepped);
    }
    assert!((drawn(&app, smooth).rotation * Vec3::X).abs_diff_eq(Vec3::NEG_Y, 1e-6));

    let body = (
        Move2D::default(),
        Interpolated,
        Transform::from_xyz(4.0, 5.0, 0.0),
    );
    let body = app.world_mut().spawn(body).id();
    assert_eq!(at(&app, body), [4.0, 5.0]);
    app.world_mut().entity_mut(body).insert(placed(0.0, 0.0));
    app.update();
    assert_eq!(drawn(&app, body).translation, Vec3::ZERO);
}

#[test]
fn a_goal_follows_its_target_until_that_is_gone() {
    let mut app = app(1.0);
    let prey = app.world_mut().spawn(placed(0.0, 50.0)).id();
    let walk = Move2D(
        m::Move2D::new()
            .with_max_speed(64.0)
            .with_instant_acceleration(),
    );
    let hunter = app.world_mut().spawn((walk, Target(prey))).id();
    run::<MotionMessage>(&mut app, 3);
    assert_eq!(at(&app, hunter), [0.0, 3.0]);
    app.world_mut().despawn(prey);
    let messages = run::<MotionMessage>(&mut app, 3);
    assert_eq!(
        Vec::from_iter(messages.iter().map(|one| one.kind)),
        [EventKind::TargetLost]
    );
}
