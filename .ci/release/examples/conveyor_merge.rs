//! Two conveyor belts merge on their way to a packing machine, which stops the line for two
//! seconds after every fifth item.

use std::error::Error;

use ecs_motion::{PathSet, World};
use ecs_traffic::{
    Drive, Gate, GraphBuilder, Mover, Road, Rules, Traffic, TrafficEvent, TrafficEventKind,
};

const DT: f32 = 1.0 / 60.0;

/// The game's own component.
struct Item(&'static str);

fn main() -> Result<(), Box<dyn Error>> {
    let (mut paths, mut builder): (PathSet, GraphBuilder) = Default::default();
    let left = builder.add(paths.add([[-100.0, 0.0], [0.0, 0.0]])?);
    let top = builder.add(paths.add([[0.0, -100.0], [0.0, 0.0]])?);
    let belt = paths.add([[0.0, 0.0], [80.0, 0.0]])?;
    let out = builder.add(Road::new(belt).with_speed_limit(25.0));
    let mut traffic = Traffic::new(&builder.build(&paths)?, Rules::new(5.0, 5.0))?;

    let feeds = [
        ("gear", Drive::new([left, out], 30.0, 5.0)),
        ("bolt", Drive::new([top, out], 30.0, 3.0)),
    ];
    let mut world = World::new();
    let (mut packed, mut busy_until): (u32, u32) = (0, 0);
    for tick in 0..1200 {
        if tick == busy_until {
            traffic.open_gate(Gate::End(out));
        }
        traffic.step(&mut world, DT)?;

        // Each belt takes an item whenever one fits.
        for (name, drive) in &feeds {
            match traffic.spawn_after(&mut world, drive, DT, (Item(name),)) {
                Err(error) if !error.is_temporary() => return Err(error.into()),
                _ => {}
            }
        }

        let arrived = |event: &TrafficEvent| event.kind == TrafficEventKind::Arrived;
        for event in traffic.events().filter(arrived) {
            let name = world.get::<&Item>(event.entity)?.0;
            world.despawn(event.entity)?;
            let movers = world.query_mut::<&Mover>().into_iter();
            let waiting = movers.filter(|mover| mover.is_blocked()).count();
            let time = tick as f32 * DT + event.time;
            println!("{time:5.2} s: packed a {name}, {waiting} items wait");
            packed += 1;
        }
        if packed >= 5 {
            (packed, busy_until) = (0, tick + 120);
            traffic.close_gate(Gate::End(out));
        }
    }
    Ok(())
}
