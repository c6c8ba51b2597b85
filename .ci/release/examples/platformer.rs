//! A guard walks a floor up to a crate, a coin rides a moving platform without slipping, and a
//! lift takes the player to the floor that was called.

use std::error::Error;

use ecs_motion::{
    Block, Easing, Entity, EventKind, Motion, PathSet, Patrol, Position, Shuttle, Timetable, Vec2,
    World,
};

/// The platform that an entity stands on.
struct Rides(Entity);

fn main() -> Result<(), Box<dyn Error>> {
    let (mut world, mut paths, mut motion) = (World::new(), PathSet::new(), Motion::new());
    world.spawn((Position(Vec2::new(100.0, -5.0)), Block::new([200.0, 10.0])));
    let obstacle = world.spawn((Position(Vec2::new(120.0, 8.0)), Block::new([16.0, 16.0])));

    let beat = Patrol::new([10.0, 8.0], [190.0, 8.0], 60.0)
        .with_mass(1.0)
        .with_size([8.0, 16.0]);
    let guard = world.spawn((Position(Vec2::new(10.0, 8.0)), beat));

    let ride = Patrol::new([0.0, 40.0], [80.0, 90.0], 40.0)
        .with_easing(Easing::Smooth)
        .with_dwell(0.5);
    let platform = world.spawn((
        Position(Vec2::new(0.0, 40.0)),
        ride,
        Block::new([32.0, 4.0]),
    ));
    let coin = world.spawn((Position(Vec2::new(5.0, 44.0)), Rides(platform)));

    let shaft = paths.add([[220.0, 0.0], [220.0, 120.0]])?;
    let floors = Timetable::by_speed(30.0)
        .with_stops([0.0, 45.0, 120.0])
        .with_easing(Easing::Smooth)
        .on_call();
    let cabin = Shuttle::new(paths.path(shaft), &floors)?;
    let lift = world.spawn((Position::default(), cabin, Block::new([24.0, 4.0])));
    let mut player = Vec2::new(220.0, 10.0);

    for tick in 1..=720 {
        motion.step(&mut world, &paths, 1.0 / 60.0)?;
        for (position, rides) in &mut world.query::<(&mut Position, &Rides)>() {
            position.0 += world.get::<&Patrol>(rides.0)?.displacement();
        }
        for event in motion.events().filter(|event| event.entity == guard) {
            if let EventKind::Turned { .. } = event.kind {
                println!(
                    "tick {tick}: the guard turns at x = {:.0}",
                    world.get::<&Position>(guard)?.0.x
                );
            }
        }
        let mut cabin = world.get::<&mut Shuttle>(lift)?;
        player += cabin.displacement();
        if let Some((_, floor)) = [(60, 2), (400, 1)].into_iter().find(|call| call.0 == tick) {
            cabin.call(&paths, floor);
        }
        drop(cabin);
        for event in motion.events() {
            if let EventKind::Stopped { index } = event.kind {
                println!(
                    "tick {tick}: the lift stops at floor {index}, with the player at {player:.2}"
                );
            }
        }
        if tick == 300 {
            println!("tick {tick}: the crate is carried off");
            world.despawn(obstacle)?;
            world.get::<&mut Patrol>(guard)?.restore_ends();
        }
    }
    let seat = world.get::<&Position>(coin)?.0 - world.get::<&Position>(platform)?.0;
    println!("the coin still sits at {seat:.3} on its platform");
    Ok(())
}
