//! A game's own behaviour takes part in all that a built-in one does.

use spawn::{Inherit, Request, Source};
use test_support::{assert_at, assert_near};

use super::*;

struct Game {
    world: World,
    paths: PathSet,
    motion: Motion,
    registry: Registry,
}

impl Game {
    fn new() -> Self {
        let behaviours = Behaviours::new().with::<Orbit>();
        Self {
            world: World::new(),
            paths: PathSet::new(),
            motion: Motion::new().with_behaviours(&behaviours),
            registry: Registry::new().with_behaviours(&behaviours),
        }
    }

    fn step(&mut self, dt: f32) -> Vec<Event> {
        let (world, paths) = (&mut self.world, &self.paths);
        self.motion.step(world, paths, dt).unwrap();
        (self.registry.step(world, paths, &mut self.motion, dt)).unwrap();
        self.motion.events().collect()
    }

    fn spawn(&mut self, profile: Profile, count: u32) -> Vec<Entity> {
        self.registry.add("a", profile).unwrap();
        let batch = (self.registry).spawn(&mut self.world, &self.paths, Request::new("a", count));
        batch.unwrap().collect()
    }

    fn get<T: hecs::Component + Copy>(&self, entity: Entity) -> T {
        *self.world.get::<&T>(entity).unwrap()
    }
}

#[test]
fn born_inside_a_step_it_catches_up_and_its_events_sort_in() {
    let mut game = Game::new();
    let [early, late] = [1.0, 1.6].map(|seconds| game.world.spawn((Lifetime::new(seconds),)));
    let moons = Profile::new((MOON, PreviousPosition::default()));
    let wave = Wave::new(1).with_start(0.5);
    game.registry.add("moons", moons.with_waves(wave)).unwrap();

    // It has a second and a quarter of the step, at one lap a second.
    let events = game.step(1.75);
    let moon = game.registry.events().next().unwrap().entity;
    assert_at(game.get::<Position>(moon).0, [0.0, 10.0], 1e-4);
    let told: Vec<_> = events
        .iter()
        .map(|event| (event.entity, event.kind))
        .collect();
    let (expired, lap) = (EventKind::Expired, EventKind::Lap { count: 1 });
    assert_eq!(told, [(early, expired), (moon, lap), (late, expired)]);
    assert_near(events[1].time, 1.5, 1e-6);

    game.step(0.25);
    assert_at(game.get::<PreviousPosition>(moon).0, [0.0, 10.0], 1e-4);
    assert_at(game.get::<Position>(moon).0, [-10.0, 0.0], 1e-4);
}

#[test]
fn its_shots_inherit_its_velocity() {
    let mut game = Game::new();
    let moon = game.world.spawn((Position::default(), MOON));
    game.step(0.25);
    let shots = Profile::new((Position::default(), Direction::default(), Move2D::new()));
    let shots = shots.with_source(Source::entity(moon));
    let shot = game.spawn(shots.with_initializer(Inherit::new()), 1)[0];
    assert_at(
        game.get::<InheritedVelocity>(shot).0,
        [-10.0 * TAU, 0.0],
        1e-4,
    );
}

#[test]
fn its_speed_can_be_varied() {
    let mut game = Game::new();
    let moons = game.spawn(
        Profile::new((MOON,)).with_initializer(VarySpeed::new(2.0, 3.0)),
        50,
    );
    let factors = moons.iter().map(|&moon| game.get::<Orbit>(moon).rate / TAU);
    let (least, most) = factors.fold((9.0, 0.0), |(low, high), one| (one.min(low), one.max(high)));
    assert!((2.0..2.2).contains(&least) && (2.8..=3.0).contains(&most));
}

#[test]
fn it_conflicts_with_a_follow_and_needs_a_position() {
    let mut game = Game::new();
    let road = game.paths.add([[0.0, 0.0], [9.0, 0.0]]).unwrap();
    let follow = Follow::new(game.paths.path(road), 1.0);
    let both = game.world.spawn((Position::default(), MOON, follow));
    let fault = game
        .motion
        .step(&mut game.world, &game.paths, 0.25)
        .unwrap_err();
    assert!(
        fault.to_string().contains("both Follow and Orbit"),
        "{fault}"
    );
    assert_eq!(game.get::<Position>(both), Position::default());

    game.world.remove::<(Follow, Position)>(both).unwrap();
    let fault = game
        .motion
        .step(&mut game.world, &game.paths, 0.25)
        .unwrap_err();
    assert!(
        fault.to_string().contains("Orbit but no Position"),
        "{fault}"
    );
}

#[test]
fn it_runs_alone_in_its_stage() {
    let mut game = Game::new();
    let moon = game.world.spawn((Position::default(), MOON));
    for (stage, at) in [(System::Move2D, [0.0, 0.0]), (System::Follow, [0.0, 10.0])] {
        (game.motion.run(stage, &mut game.world, &game.paths, 0.25)).unwrap();
        assert_at(game.get::<Position>(moon).0, at, 1e-4);
    }
}

#[test]
fn it_rolls_back() {
    let mut game = Game::new();
    let schema = spawn::register(Schema::new()).with_behaviours(game.motion.behaviours());
    let moons = Profile::new((MOON,)).with_initializer(VarySpeed::new(0.5, 2.0));
    game.registry
        .add("moons", moons.with_waves(Wave::endless(0.3)))
        .unwrap();
    game.step(1.0);

    let snapshot = schema.snapshot(&mut game.world, &game.registry).unwrap();
    let play = |game: &mut Game| -> Vec<_> {
        let tick = |_| {
            (
                game.step(0.1),
                schema.hash(&game.world, &game.registry).unwrap(),
            )
        };
        (0..30).map(tick).collect()
    };
    let first = play(&mut game);
    snapshot.restore(&mut game.world, &mut game.registry);
    assert_eq!(play(&mut game), first);
    assert!(first.iter().any(|(events, _)| !events.is_empty()));

    let moon = game.world.query_mut::<&mut Orbit>().into_iter().next();
    moon.unwrap().angle += 1.0;
    assert_ne!(
        schema.hash(&game.world, &game.registry).unwrap(),
        first[29].1
    );
}
