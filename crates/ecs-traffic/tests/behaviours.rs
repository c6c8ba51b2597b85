//! A mover is a behaviour like the others.

use std::f32::consts::FRAC_PI_2;

use ecs_motion::*;
use ecs_traffic::{Drive, End, GraphBuilder, Mover, Rules, Traffic};
use spawn::{Inherit, Profile, Registry, Request, Source, VarySpeed};
use test_support::{assert_at, assert_near};

/// A road of 100 along x.
struct Road {
    world: World,
    paths: PathSet,
    motion: Motion,
    traffic: Traffic,
    registry: Registry,
    path: PathId,
    /// At a speed of 10, and it holds at the end.
    drive: Drive,
}

impl Road {
    fn new() -> Self {
        let (mut paths, mut builder) = (PathSet::new(), GraphBuilder::new());
        let path = paths.add([[0.0, 0.0], [100.0, 0.0]]).unwrap();
        let edge = builder.add(path);
        Self {
            traffic: Traffic::new(&builder.build(&paths).unwrap(), Rules::new(5.0, 2.0)).unwrap(),
            world: World::new(),
            paths,
            motion: Motion::new(),
            registry: Registry::new(),
            path,
            drive: Drive::new([edge], 10.0, 5.0).with_end(End::Hold),
        }
    }

    fn mover(&mut self, components: impl hecs::DynamicBundle) -> Entity {
        (self.traffic.spawn(&mut self.world, &self.drive, components)).unwrap()
    }

    fn spawn(&mut self, profile: Profile) -> Entity {
        self.registry.add("a", profile).unwrap();
        let request = Request::new("a", 1).with_admission(&mut self.traffic);
        let batch = self.registry.spawn(&mut self.world, &self.paths, request);
        batch.unwrap().next().unwrap()
    }

    fn run(&mut self, seconds: u32) {
        for _ in 0..seconds * 50 {
            self.motion
                .step(&mut self.world, &self.paths, 0.02)
                .unwrap();
            self.traffic.step(&mut self.world, 0.02).unwrap();
        }
    }

    fn get<T: hecs::Component>(&self, entity: Entity) -> hecs::RefMut<'_, T> {
        self.world.get::<&mut T>(entity).unwrap()
    }
}

#[test]
fn a_turret_on_a_mover_keeps_its_aim() {
    let mut road = Road::new();
    let tank = road.mover((Heading::default(), Steering::new(), Goal::seek([0.0, 1e7])));
    road.run(3);
    assert_near(road.get::<Heading>(tank).angle(), FRAC_PI_2, 1e-4);
    assert_at(road.get::<Position>(tank).0, [30.0, 0.0], 1e-2);
}

#[test]
fn a_mover_tells_the_velocity_at_which_it_really_goes() {
    let mut road = Road::new();
    let slow = road.mover(());
    road.get::<Mover>(slow).set_speed(4.0);
    road.run(4);
    let fast = road.mover(());
    let velocities = |road: &Road| [slow, fast].map(|e| road.get::<Mover>(e).velocity().x.round());
    road.run(3);
    assert_eq!(velocities(&road), [4.0, 4.0]);
    road.get::<Mover>(slow).set_speed(20.0);
    road.run(1);
    assert_eq!(velocities(&road), [20.0, 10.0]);
    road.run(20);
    assert_eq!(velocities(&road), [0.0, 0.0]);
}

#[test]
fn a_shot_inherits_a_movers_velocity() {
    let mut road = Road::new();
    let tank = road.mover(());
    road.run(1);
    let shots =
        Profile::new((Direction::default(), Move2D::new())).with_source(Source::entity(tank));
    let shot = road.spawn(shots.with_initializer(Inherit::new()));
    assert_at(road.get::<InheritedVelocity>(shot).0, [10.0, 0.0], 1e-2);
}

#[test]
fn the_speed_of_a_drive_can_be_varied() {
    let mut road = Road::new();
    let cars = Profile::new((road.drive.clone(),)).with_initializer(VarySpeed::new(2.0, 2.0));
    let car = road.spawn(cars);
    road.run(2);
    assert_at(road.get::<Position>(car).0, [40.0, 0.0], 1e-2);
}

#[test]
fn one_call_hands_an_entity_out_of_traffic_and_one_back_in() {
    let mut road = Road::new();
    let car = road.mover(());
    road.run(11);
    let follow = Follow::new(road.paths.path(road.path), 3.0);
    road.motion
        .hand_over(&mut road.world, car, (follow,))
        .unwrap();
    road.run(1);
    assert_at(road.get::<Position>(car).0, [3.0, 0.0], 1e-3);
    assert!(road.traffic.is_empty());

    let in_the_way = road.mover(());
    let refusal = road.traffic.take_over(&mut road.world, car, &road.drive);
    assert!(refusal.unwrap_err().is_temporary() && road.world.satisfies::<&Follow>(car));
    road.world.despawn(in_the_way).unwrap();
    road.traffic
        .take_over(&mut road.world, car, &road.drive)
        .unwrap();
    road.run(2);
    assert_at(road.get::<Position>(car).0, [20.0, 0.0], 1e-2);
}

#[test]
fn a_pace_multiplies_a_movers_distance_and_a_slow_counts_from_the_limit() {
    for (limit, factor, x) in [
        (99.0, 0.5, 10.0),
        (99.0, 2.0, 40.0),
        (99.0, 0.0, 0.0),
        (4.0, 0.5, 4.0),
        (4.0, 2.0, 8.0),
    ] {
        let (mut road, mut builder) = (Road::new(), GraphBuilder::new());
        builder.add(ecs_traffic::Road::new(road.path).with_speed_limit(limit));
        road.traffic =
            Traffic::new(&builder.build(&road.paths).unwrap(), Rules::new(5.0, 2.0)).unwrap();
        let e = road.mover((Pace::new(factor),));
        road.run(2);
        assert_at(road.get::<Position>(e).0, [x, 0.0], 1e-3);
        assert_at(
            road.motion
                .behaviours()
                .velocity(&road.world, e, &road.paths),
            [x / 2.0, 0.0],
            1e-3,
        );
        assert_eq!(road.get::<Mover>(e).speed(), 10.0);
    }
}

#[test]
fn a_mover_carries_children_and_is_none_itself() {
    let mut road = Road::new();
    let truck = road.mover((Heading::default(),));
    let load = (road.world).spawn((
        Position::default(),
        Parent::new(truck).with_place([-3.0, 0.0]),
    ));
    road.run(1);
    road.motion.compose(&mut road.world).unwrap();
    assert_eq!(road.get::<Position>(load).0, Vec2::new(7.0, 0.0));
    road.world.remove_one::<Parent>(load).unwrap();
    road.world.insert_one(truck, Parent::new(load)).unwrap();
    let error = road.traffic.step(&mut road.world, 0.02).unwrap_err();
    assert!(error.to_string().contains("Parent and Mover"), "{error}");
}

#[test]
fn a_wave_counts_from_the_arrival_that_cleared_the_one_before() {
    let mut road = Road::new();
    let waves = spawn::Waves::new([
        spawn::Wave::new(1),
        spawn::Wave::new(1).with_start(1.0).after_clear(),
    ]);
    let cars = Profile::new((road.drive.clone().with_end(End::Leave),));
    road.registry.add("cars", cars.with_waves(waves)).unwrap();
    let mut times = Vec::new();
    for tick in 0..16 {
        road.traffic.step(&mut road.world, 0.75).unwrap();
        (road.registry.step_with(
            &mut road.world,
            &road.paths,
            &mut road.motion,
            &mut road.traffic,
            0.75,
        ))
        .unwrap();
        let spawns = road
            .registry
            .events()
            .filter(|event| event.kind == spawn::SpawnEventKind::Spawned);
        times.extend(spawns.map(|event| tick as f32 * 0.75 + event.time));
        for event in road.traffic.events() {
            road.world.despawn(event.entity).unwrap();
        }
    }
    assert_at([times[0], times[1]], [0.0, 11.0], 1e-3);
}
