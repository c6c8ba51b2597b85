//! An entity that waits for room is not set up again, and enters just when it would if it were.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use ecs_motion::{Entity, Motion, PathSet, StateHasher, World};
use ecs_traffic::{Drive, EdgeId, Gate, GraphBuilder, Mover, Road, Rules, Traffic};
use spawn::{Admission, Context, Draft, InitError, Profile, Random, Registry, Request, Wave};
use test_support::Dice;

/// An admission that tells a spawner nothing, so that every entity is offered in every step.
struct Plain<'a>(&'a mut Traffic);

impl Admission for Plain<'_> {
    fn admit(&mut self, draft: &mut Draft, world: &World, seconds: f32) -> Result<bool, InitError> {
        self.0.admit(draft, world, seconds)
    }

    fn entered(&mut self, entity: Entity) {
        self.0.entered(entity);
    }
}

/// A cycle with two ways in and one out. Its spawners draw each entity's start, speed and radius.
struct Town {
    world: World,
    traffic: Traffic,
    registry: Registry,
    edges: Vec<EdgeId>,
    set_ups: Arc<AtomicUsize>,
}

impl Town {
    fn new(spawners: usize) -> Self {
        let (mut paths, mut builder) = (PathSet::new(), GraphBuilder::new());
        let nodes = [(); 5].map(|()| builder.add_node());
        let path = paths.add([[0.0, 0.0], [100.0, 0.0]]).unwrap();
        let edges = [(0, 1), (1, 0), (2, 0), (3, 1), (1, 4)]
            .map(|(from, to)| builder.add(Road::new(path).with_nodes(nodes[from], nodes[to])));
        let set_ups = Arc::new(AtomicUsize::new(0));
        let count = Arc::clone(&set_ups);
        let profile = Profile::new(())
            .with_waves(Wave::endless(0.3))
            .with_initializer(
                move |draft: &mut Draft, _, random: &mut Random, _: &Context| {
                    count.fetch_add(1, Ordering::Relaxed);
                    let [edge, speed, radius, start] = [5, 30, 5, 70].map(|end| random.below(end));
                    let drive = Drive::roam(
                        edges[edge as usize],
                        speed as f32 + 5.0,
                        radius as f32 + 1.0,
                    );
                    draft.insert(drive.with_distance(start as f32 + 12.0));
                    Ok(())
                },
            );
        let mut registry = Registry::new();
        for name in 0..spawners {
            registry.add(&name.to_string(), profile.clone()).unwrap();
        }
        Self {
            world: World::new(),
            traffic: Traffic::new(&builder.build(&paths).unwrap(), Rules::new(5.0, 2.0)).unwrap(),
            registry,
            edges: edges.into(),
            set_ups,
        }
    }

    /// A step, with the game's `meddling` between the traffic's part and the spawners'.
    fn step(&mut self, dt: f32, plain: bool, meddling: impl FnOnce(&mut Self)) {
        self.traffic.step(&mut self.world, dt).unwrap();
        meddling(self);
        let admission: &mut dyn Admission = match plain {
            true => &mut Plain(&mut self.traffic),
            false => &mut self.traffic,
        };
        let (paths, mut motion) = (PathSet::new(), Motion::new());
        (self
            .registry
            .step_with(&mut self.world, &paths, &mut motion, admission, dt))
        .unwrap();
    }

    fn meddle(&mut self, dice: &mut Dice) {
        let movers = self.world.query_mut::<(Entity, &Mover)>().into_iter();
        let recent = movers.map(|found| found.0).last();
        let gate = Gate::End(self.edges[dice.below(5)]);
        let name = dice.below(self.registry.iter().len()).to_string();
        match (dice.below(20), recent) {
            (0, Some(mover)) => self.world.despawn(mover).unwrap(),
            (1, Some(mover)) => _ = self.world.remove_one::<Mover>(mover).unwrap(),
            (2, _) => self.traffic.close_gate(gate),
            (3..6, _) => self.traffic.open_gate(gate),
            (6, _) => {
                let (paths, request) = (PathSet::new(), Request::new(&name, 1));
                (self.registry.spawn(&mut self.world, &paths, request)).unwrap();
            }
            _ => {}
        }
    }
}

#[test]
fn spawners_that_wait_set_nothing_up() {
    let mut town = Town::new(500);
    for &edge in &town.edges {
        town.traffic.close_gate(Gate::End(edge));
    }
    (0..1000).for_each(|_| town.step(0.1, false, |_| {}));
    town.set_ups.store(0, Ordering::Relaxed);
    (0..100).for_each(|_| town.step(0.1, false, |_| {}));
    assert!(town.registry.iter().all(|spawner| spawner.pending() > 0));
    assert_eq!(town.set_ups.load(Ordering::Relaxed), 0);
}

#[test]
fn entities_enter_as_if_they_were_offered_in_every_step() {
    let [quick, plain] = [false, true].map(|plain| {
        let (mut town, mut dice) = (Town::new(12), Dice::new(1));
        let step = |_| {
            town.step(dice.range(0.0, 0.4), plain, |town| town.meddle(&mut dice));
            StateHasher::hash(&(&town.traffic, &town.registry))
        };
        (
            Vec::from_iter((0..5000).map(step)),
            town.set_ups.load(Ordering::Relaxed),
        )
    });
    assert!(quick.0 == plain.0);
    assert!(2 * quick.1 < plain.1, "{} and {}", quick.1, plain.1);
}
