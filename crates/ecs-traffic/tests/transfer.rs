//! Passing a mover on to another drive.

use ecs_motion::{PathSet, Position, World};
use ecs_traffic::{Drive, End, GraphBuilder, Rules, Traffic};

#[test]
fn a_mover_keeps_its_place_until_there_is_room_for_it() {
    let (mut paths, mut builder, mut world) = (PathSet::new(), GraphBuilder::new(), World::new());
    let input = builder.add(paths.add([[0.0, 0.0], [50.0, 0.0]]).unwrap());
    let output = builder.add(paths.add([[70.0, 0.0], [170.0, 0.0]]).unwrap());
    let mut traffic = Traffic::new(&builder.build(&paths).unwrap(), Rules::new(5.0, 2.0)).unwrap();
    let held = Drive::new([input], 10.0, 5.0).with_end(End::Hold);
    let items = [20.0, 0.0].map(|at| {
        traffic
            .spawn(&mut world, &held.clone().with_distance(at), ())
            .unwrap()
    });
    let stopped = traffic
        .spawn(&mut world, &Drive::new([output], 0.0, 5.0), ())
        .unwrap();

    let onward = Drive::new([output], 10.0, 5.0);
    let run = |traffic: &mut Traffic, world: &mut World| {
        traffic.step(world, 5.0).unwrap();
        items.map(|item| world.get::<&Position>(item).unwrap().0.x)
    };
    assert!(
        traffic
            .transfer(&mut world, items[0], &onward)
            .unwrap_err()
            .is_temporary()
    );
    assert_eq!(run(&mut traffic, &mut world), [50.0, 38.0]);
    world.despawn(stopped).unwrap();
    traffic.transfer(&mut world, items[0], &onward).unwrap();
    assert_eq!(
        (run(&mut traffic, &mut world), traffic.len()),
        ([120.0, 50.0], 2)
    );
}
