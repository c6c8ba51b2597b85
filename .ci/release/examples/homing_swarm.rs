//! Missiles home in on a ship that flies a loop, until they hit it or burn out.

use std::error::Error;

use ecs_motion::{
    Curve, Direction, EventKind, Follow, Goal, Heading, Lifetime, Mode, Motion, Move2D, PathSet,
    Position, Steering, ThrustAlongHeading, World,
};

fn main() -> Result<(), Box<dyn Error>> {
    let (mut world, mut paths, mut motion) = (World::new(), PathSet::new(), Motion::new());
    let course = Curve::catmull_rom_closed(
        [[300.0, 0.0], [0.0, 200.0], [-300.0, 0.0], [0.0, -200.0]],
        0.1,
    );
    let id = paths.add_closed(course.points()?)?;
    let ship = world.spawn((
        Position(paths.path(id).start()),
        Follow::new(paths.path(id), 110.0).with_mode(Mode::Loop),
    ));

    for index in 0..10_000 {
        let share = index as f32 / 10_000.0;
        world.spawn((
            Position::default(),
            Heading::from_angle(index as f32),
            Steering::new().with_turn_rate(1.0 + 3.0 * share),
            ThrustAlongHeading,
            Direction::default(),
            Move2D::new().with_max_speed(160.0).with_acceleration(400.0),
            Goal::seek_entity(ship).with_radius(8.0),
            Lifetime::new(6.0),
        ));
    }

    let (mut hits, mut misses): (u32, u32) = (0, 0);
    while world.len() > 1 {
        motion.step(&mut world, &paths, 1.0 / 60.0)?;
        for event in motion.events() {
            let tally = match event.kind {
                EventKind::Arrived => &mut hits,
                EventKind::Expired => &mut misses,
                _ => continue,
            };
            // A missile can hit and burn out in one step.
            *tally += u32::from(world.despawn(event.entity).is_ok());
        }
    }
    println!("{hits} missiles hit, and {misses} burnt out");
    Ok(())
}
