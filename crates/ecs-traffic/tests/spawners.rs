//! Spawners feed a network, and wait for room.

use ecs_motion::{Motion, PathSet, Position, World};
use ecs_traffic::{Drive, EdgeId, Gate, GraphBuilder, Rules, Traffic, TrafficEventKind};
use spawn::{Profile, Registry, SpawnError, Wave};
use test_support::{CountingAllocator, allocations_in, assert_near};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

struct Belt {
    world: World,
    paths: PathSet,
    motion: Motion,
    traffic: Traffic,
    registry: Registry,
    edge: EdgeId,
    arrived: u32,
}

impl Belt {
    fn new(length: f32, radius: f32, count: u32) -> Self {
        let (mut paths, mut builder, mut registry) =
            (PathSet::new(), GraphBuilder::new(), Registry::new());
        let edge = builder.add(paths.add([[0.0, 0.0], [length, 0.0]]).unwrap());
        let traffic = Traffic::new(&builder.build(&paths).unwrap(), Rules::new(5.0, 2.0)).unwrap();
        registry
            .add(
                "carts",
                Profile::new((Drive::new([edge], 10.0, radius),)).with_waves(Wave::new(count)),
            )
            .unwrap();
        Self {
            world: World::new(),
            paths,
            motion: Motion::new(),
            traffic,
            registry,
            edge,
            arrived: 0,
        }
    }

    fn run(&mut self, seconds: u32, rate: u32) -> Result<(), SpawnError> {
        let dt = 1.0 / rate as f32;
        for _ in 0..seconds * rate {
            self.traffic.step(&mut self.world, dt).unwrap();
            for event in self
                .traffic
                .events()
                .filter(|event| event.kind == TrafficEventKind::Arrived)
            {
                self.world.despawn(event.entity).unwrap();
                self.arrived += 1;
            }
            self.registry.step_with(
                &mut self.world,
                &self.paths,
                &mut self.motion,
                &mut self.traffic,
                dt,
            )?;
        }
        Ok(())
    }
}

#[test]
fn an_overfull_lane_keeps_the_rest_pending() {
    let mut belt = Belt::new(30.0, 5.0, 5);
    belt.traffic.close_gate(Gate::End(belt.edge));
    belt.run(10, 60).unwrap();
    let xs: Vec<f32> = belt
        .world
        .query_mut::<&Position>()
        .into_iter()
        .map(|at| at.0.x)
        .collect();
    assert_eq!(
        (xs, belt.registry.get("carts").unwrap().pending()),
        (vec![30.0, 18.0, 6.0], 2)
    );
    belt.traffic.open_gate(Gate::End(belt.edge));
    belt.run(10, 60).unwrap();
    assert_eq!(belt.arrived, 5);
}

#[test]
fn a_full_stream_flows_alike_at_any_tick_rate_and_allocates_nothing() {
    for rate in [60, 7] {
        let mut belt = Belt::new(100.0, 5.0, 9999);
        belt.run(120, rate).unwrap();
        let before = belt.arrived;
        assert_eq!(allocations_in(|| belt.run(600, rate).unwrap()), 0);
        assert_near(belt.arrived - before, 500, 1.0);
    }
}

#[test]
fn a_drive_that_can_never_enter_is_an_error() {
    let mut belt = Belt::new(100.0, 9.0, 1);
    assert!(belt.run(1, 1).unwrap_err().to_string().contains("radius"));
    assert!(belt.world.is_empty() && belt.traffic.is_empty());
}
