//! A whole simulation rolls back: the world, paths, spawners and traffic.

use ecs_motion::*;
use ecs_traffic::*;
use spawn::*;
use test_support::Dice;

const DT: f32 = 0.1;

#[derive(Clone)]
struct Game {
    paths: PathSet,
    registry: Registry,
    traffic: Traffic,
    trail: PathId,
    exit: EdgeId,
}
impl_state_hash!(Game {
    paths,
    registry,
    traffic,
    trail,
    exit
});

fn schema() -> Schema {
    ecs_traffic::register(spawn::register(Schema::new()))
}

fn start(seed: u64) -> (World, Game) {
    let (mut paths, mut builder, mut registry) = (
        PathSet::new(),
        GraphBuilder::new(),
        Registry::new().with_seed(seed),
    );
    let [west, south, exit] = [
        [[-90.0, 0.0], [0.0, 0.0]],
        [[0.0, -70.0], [0.0, 0.0]],
        [[0.0, 0.0], [80.0, 0.0]],
    ]
    .map(|points| builder.add(paths.add(points).unwrap()));
    let traffic = Traffic::new(&builder.build(&paths).unwrap(), Rules::new(3.0, 1.0)).unwrap();
    for (name, edge, speed) in [("west", west, 30.0), ("south", south, 17.0)] {
        let profile = Profile::new((Drive::new([edge, exit], speed, 3.0), Heading::default()));
        registry
            .add(name, profile.with_waves(Wave::endless(0.35)))
            .unwrap();
    }
    let trail = paths.add([[0.0, 9.0], [50.0, 9.0], [50.0, 60.0]]).unwrap();
    let waves = Waves::from(Wave::new(5).with_interval(0.23).with_cap(4).after_clear())
        .repeating()
        .with_growth(1, 1.0);
    let orcs = Profile::new(())
        .with_initializer(FollowPath::new(trail, 40.0).then(VarySpeed::new(0.5, 2.0)));
    registry.add("orcs", orcs.with_waves(waves)).unwrap();
    let shots = Profile::new((Direction::default(), Move2D::new(), Lifetime::new(2.0)))
        .with_initializer(MoveInitializer::Random);
    registry
        .add("shots", shots.with_placer(Placer::disc([0.0, 0.0], 9.0)))
        .unwrap();
    let trail = paths.add([[0.0, 0.0], [1.0, 1.0]]).unwrap();
    (
        World::new(),
        Game {
            paths,
            registry,
            traffic,
            trail,
            exit,
        },
    )
}

/// One frame, with the player's doings drawn from `input`. Returns its events and hash.
fn frame(world: &mut World, game: &mut Game, motion: &mut Motion, input: u64) -> (String, u64) {
    let Game {
        paths,
        registry,
        traffic,
        trail,
        exit,
    } = game;
    let mut dice = Dice::new(input);
    let mut living: Vec<Entity> = world.iter().map(|row| row.entity()).collect();
    living.sort();
    match dice.below(12) {
        0 | 1 if !living.is_empty() => world.despawn(living[dice.below(living.len())]).unwrap(),
        2 | 3 => assert_eq!(
            registry
                .spawn(world, paths, Request::new("shots", 3))
                .unwrap()
                .len(),
            3
        ),
        4 => traffic.close_gate(Gate::End(*exit)),
        5 | 6 => traffic.open_gate(Gate::End(*exit)),
        7 => {
            paths.remove(*trail);
            *trail = paths.add(dice.walk(5, 9.0, 400.0)).unwrap();
            world.spawn((
                Position::default(),
                Follow::new(paths.path(*trail), 9.0).with_mode(Mode::Loop),
            ));
        }
        _ => {}
    }
    motion.step(world, paths, DT).unwrap();
    traffic.step(world, DT).unwrap();
    registry
        .step_with(world, paths, motion, traffic, DT)
        .unwrap();
    let (moved, driven): (Vec<_>, Vec<_>) = (motion.events().collect(), traffic.events().collect());
    let ended = moved.iter().filter(|event| {
        matches!(
            event.kind,
            EventKind::Finished | EventKind::Expired | EventKind::PathLost
        )
    });
    let arrived = driven
        .iter()
        .filter(|event| event.kind == TrafficEventKind::Arrived);
    for entity in ended
        .map(|event| event.entity)
        .chain(arrived.map(|event| event.entity))
    {
        world.despawn(entity).unwrap();
    }
    let events = format!(
        "{moved:?} {driven:?} {:?}",
        registry.events().collect::<Vec<_>>()
    );
    (events, schema().hash(world, game).unwrap())
}

#[test]
fn rolling_back_at_random_ticks_matches_a_straight_run() {
    for seed in 0..8 {
        let ((mut world, mut game), mut motion) = (start(seed), Motion::new());
        let straight: Vec<_> = (0..400)
            .map(|tick| frame(&mut world, &mut game, &mut motion, seed * 1000 + tick))
            .collect();
        assert!(
            ["Finished", "Arrived", "Cleared", "PathLost", "Blocked"]
                .iter()
                .all(|word| straight.iter().any(|(events, _)| events.contains(word)))
        );

        let ((mut world, mut game), mut dice) = (start(seed), Dice::new(seed));
        let mut snapshot = schema().snapshot(&mut world, &game).unwrap();
        let (mut tick, mut saved) = (0, 0);
        while tick < 400 {
            if dice.chance(0.3) {
                schema()
                    .snapshot_into(&mut snapshot, &mut world, &game)
                    .unwrap();
                saved = tick;
            }
            if dice.chance(0.15) {
                for _ in 0..dice.below(9) {
                    frame(
                        &mut world,
                        &mut game,
                        &mut motion,
                        dice.below(1 << 30) as u64,
                    );
                }
                snapshot.restore(&mut world, &mut game);
                tick = saved;
            }
            assert_eq!(
                frame(&mut world, &mut game, &mut motion, seed * 1000 + tick),
                straight[tick as usize]
            );
            tick += 1;
        }
    }
}

#[test]
fn the_generator_does_not_restart_on_a_restore() {
    let (mut world, mut game) = start(1);
    let three = |world: &mut World, game: &mut Game| {
        let entities: Vec<_> = game
            .registry
            .spawn(world, &game.paths, Request::new("shots", 3))
            .unwrap()
            .collect();
        let seen = |e| {
            (
                world.get::<&Spawned>(e).unwrap().number(),
                *world.get::<&Direction>(e).unwrap(),
            )
        };
        entities.into_iter().map(seen).collect::<Vec<_>>()
    };
    three(&mut world, &mut game);
    let snapshot = schema().snapshot(&mut world, &game).unwrap();
    let second = three(&mut world, &mut game);
    snapshot.restore(&mut world, &mut game);
    assert_eq!((three(&mut world, &mut game), second[0].0), (second, 3));
}

#[test]
fn a_spawners_clock_is_in_the_hash() {
    let (mut world, mut game) = start(1);
    game.registry
        .step(&mut world, &game.paths, &mut Motion::new(), 0.0)
        .unwrap();
    let (before, count) = (schema().hash(&world, &game), world.len());
    game.registry
        .step(&mut world, &game.paths, &mut Motion::new(), 0.01)
        .unwrap();
    assert!(world.len() == count && schema().hash(&world, &game) != before);
}
