//! Headings and side offsets that come round corners and junctions.

use ecs_motion::{Heading, PathSet, Position, Rounding, SideOffset, Vec2, World};
use ecs_traffic::{Drive, GraphBuilder, Rules, Traffic};
use test_support::assert_at;

#[test]
fn a_mover_turns_as_a_follower_of_the_same_way_would() {
    let way = [
        [0.0, 0.0],
        [40.0, 0.0],
        [40.0, 30.0],
        [70.0, 30.0],
        [70.0, 33.0],
        [120.0, 33.0],
    ];
    for roams in [false, true] {
        let (mut paths, mut builder, mut world) =
            (PathSet::new(), GraphBuilder::new(), World::new());
        // A corner inside an edge, one at a junction, and two at plain nodes.
        let edges = [&way[..3], &way[2..4], &way[3..5], &way[4..]]
            .map(|part| builder.add(paths.add(part.iter().copied()).unwrap()));
        builder.add(paths.add([[40.0, 90.0], [40.0, 30.0]]).unwrap());
        let mut traffic =
            Traffic::new(&builder.build(&paths).unwrap(), Rules::new(3.0, 2.0)).unwrap();
        let drive = if roams {
            Drive::roam(edges[0], 5.0, 1.0)
        } else {
            Drive::new(edges, 5.0, 1.0)
        };
        let extras = (Heading::default(), Rounding::new(10.0), SideOffset(2.0));
        let e = traffic.spawn(&mut world, &drive, extras).unwrap();
        let whole = paths.add(way).unwrap();
        for tick in 1..300 {
            traffic.step(&mut world, 0.1).unwrap();
            let at = |offset: f32| paths.path(whole).position_at(tick as f32 * 0.5 + offset);
            let heading: Vec2 = (at(5.0) - at(-5.0)).normalize();
            assert_at(world.get::<&Heading>(e).unwrap().vector(), heading, 1e-3);
            assert_at(
                world.get::<&Position>(e).unwrap().0,
                at(0.0) + heading.perp() * 2.0,
                5e-3,
            );
        }
    }
}
