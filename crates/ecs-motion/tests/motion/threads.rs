//! Threads change no bit and no event.

use ecs_motion::*;
use test_support::Dice;

use crate::free_twins::ship;

fn run(mut motion: Motion) -> (u64, Vec<Event>) {
    let (mut dice, mut world, mut paths) = (Dice::new(1), World::new(), PathSet::new());
    let ids: Vec<_> = (0..9)
        .map(|_| paths.add(dice.walk(20, 1.0, 90.0)).unwrap())
        .collect();
    let beacon = world.spawn(ship(&mut dice, 0.0));
    for i in 0..70_001 {
        let follow = Follow::new(paths.path(ids[i % 9]), dice.range(1.0, 900.0));
        world.spawn((
            Position::default(),
            follow
                .with_mode(Mode::PingPong)
                .with_waypoint_events(i % 5 == 0),
        ));
        let mut ship = ship(&mut dice, 0.05);
        if i % 50 == 0 {
            ship.5.set_entity(beacon);
        }
        world.spawn(ship);
    }
    let mut events = Vec::new();
    for _ in 0..12 {
        motion.step(&mut world, &paths, 0.05).unwrap();
        events.extend(motion.events());
    }
    (Schema::new().hash(&world, &paths).unwrap(), events)
}

#[test]
fn any_number_of_threads_gives_the_same_bits_and_events() {
    let expected = run(Motion::new());
    assert!(expected.1.len() > 10_000);
    for threads in [1, 2, 5] {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        assert!(pool.install(|| run(Motion::new().with_parallel(true))) == expected);
    }
}
