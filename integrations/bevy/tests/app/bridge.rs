use bevy_wayfare::motion as m;
use bevy_wayfare::spawn::{Profile, SpawnEventKind, Wave};
use bevy_wayfare::traffic::{Drive, GraphBuilder, Rules, Traffic, TrafficEventKind};
use bevy_wayfare::*;

use crate::{app, at, run};

#[test]
fn a_spawner_fills_a_road_with_twins_that_go_with_their_entities() {
    let mut app = app(1.0);
    let (mut paths, mut builder) = (m::PathSet::new(), GraphBuilder::new());
    let edge = builder.add(paths.add([[0.0, 0.0], [0.0, 20.0]]).unwrap());
    let traffic = Traffic::new(&builder.build(&paths).unwrap(), Rules::new(1.0, 0.5)).unwrap();
    let mut bridge = app
        .insert_resource(Paths(paths))
        .world_mut()
        .resource_mut::<Bridge>();
    let carts = Profile::new((Drive::new([edge], 64.0, 1.0), m::Heading::default()));
    bridge
        .registry
        .add("carts", carts.with_waves(Wave::new(2).with_interval(0.125)))
        .unwrap();
    bridge.traffic = Some(traffic);

    let spawned = Vec::from_iter(
        run::<SpawnMessage>(&mut app, 12)
            .iter()
            .map(|one| one.entity.unwrap()),
    );
    let [first, second] = spawned[..] else {
        panic!("{spawned:?}")
    };
    test_support::assert_near(at(&app, first)[1] - at(&app, second)[1], 8.0, 1e-4);
    assert_eq!(
        app.world().get::<Heading>(first).unwrap().vector(),
        m::Vec2::Y
    );
    let arrivals = run::<TrafficMessage>(&mut app, 10);
    assert_eq!(
        Vec::from_iter(arrivals.iter().map(|one| (one.entity, one.kind))),
        [(first, TrafficEventKind::Arrived)]
    );

    app.world_mut().despawn(first);
    let inner = app.world().get::<Twin>(second).unwrap().entity();
    app.world_mut()
        .resource_mut::<Bridge>()
        .world
        .despawn(inner)
        .unwrap();
    let last = run::<SpawnMessage>(&mut app, 2);
    assert_eq!(
        (last[0].kind, last[0].entity),
        (SpawnEventKind::Cleared, None)
    );
    assert!(
        app.world().resource::<Bridge>().world.is_empty()
            && app.world().get_entity(second).is_err()
    );
}
