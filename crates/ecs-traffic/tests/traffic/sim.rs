//! A network of edges with given lengths, named by letters, and a world to run it in.

use std::collections::BTreeMap;

use ecs_motion::{Entity, PathSet, World};
use ecs_traffic::{
    Drive, EdgeId, EnterError, GraphBuilder, Merge, Mover, NodeId, Road, Rules, Traffic,
    TrafficEventKind,
};
use test_support::{Body, Spacing};

/// An edge's start node, end node and length. The first edge is A, the second B, and so on.
pub(crate) type Link = (usize, usize, f32);

pub(crate) const LINE: &[Link] = &[(0, 1, 100.0)];
/// A and B merge into C.
pub(crate) const Y: &[Link] = &[(0, 2, 100.0), (1, 2, 100.0), (2, 3, 100.0)];
/// A forks into B and C.
pub(crate) const FORK: &[Link] = &[(0, 1, 100.0), (1, 2, 100.0), (1, 3, 100.0)];
/// A and B cross to C and D.
pub(crate) const CROSSING: &[Link] = &[(0, 2, 100.0), (1, 2, 100.0), (2, 3, 100.0), (2, 4, 100.0)];

pub(crate) fn soonest() -> Rules {
    Rules::new(5.0, 2.0)
}

pub(crate) fn first_come() -> Rules {
    soonest().with_merge(Merge::FirstCome)
}

pub(crate) fn both_policies() -> [Rules; 2] {
    [first_come(), soonest()]
}

/// `count` edges in a row.
pub(crate) fn chain(count: usize, length: f32) -> Vec<Link> {
    (0..count).map(|node| (node, node + 1, length)).collect()
}

/// Adds each link as a straight road on a row of its own.
fn lay(
    links: &[Link],
    first_row: usize,
    nodes: &mut BTreeMap<usize, NodeId>,
    paths: &mut PathSet,
    builder: &mut GraphBuilder,
) -> Vec<EdgeId> {
    let add = |(&(from, to, length), row): (&Link, usize)| {
        let [from, to] = [from, to].map(|n| *nodes.entry(n).or_insert_with(|| builder.add_node()));
        let path = paths
            .add([[0.0, row as f32], [length, row as f32]])
            .unwrap();
        builder.add(Road::new(path).with_nodes(from, to))
    };
    links.iter().zip(first_row..).map(add).collect()
}

pub(crate) struct Sim {
    pub(crate) world: World,
    pub(crate) traffic: Traffic,
    pub(crate) edges: Vec<EdgeId>,
    pub(crate) dt: f32,
    pub(crate) ticks: u32,
    /// The tick on which each mover arrived.
    pub(crate) arrivals: BTreeMap<Entity, u32>,
    /// `None` where movers may be under their gap.
    pub(crate) spacing: Option<Spacing<EdgeId>>,
    nodes: BTreeMap<usize, NodeId>,
}

fn spacing_of(traffic: &Traffic) -> Spacing<EdgeId> {
    let edges = traffic.graph().edges();
    Spacing::new(
        edges.map(|e| (e.id(), e.from(), e.to(), e.length())),
        9.0,
        2.0,
    )
}

impl Sim {
    pub(crate) fn new(links: &[Link], rules: Rules) -> Self {
        let (mut paths, mut builder) = (PathSet::new(), GraphBuilder::new());
        let mut nodes = BTreeMap::new();
        lay(links, 0, &mut nodes, &mut paths, &mut builder);
        let traffic = Traffic::new(&builder.build(&paths).unwrap(), rules).unwrap();
        Self {
            nodes,
            ..Self::on(traffic)
        }
    }

    pub(crate) fn on(traffic: Traffic) -> Self {
        Self {
            world: World::new(),
            edges: traffic.graph().edges().map(|edge| edge.id()).collect(),
            spacing: Some(spacing_of(&traffic)),
            nodes: BTreeMap::new(),
            traffic,
            dt: 0.1,
            ticks: 0,
            arrivals: BTreeMap::new(),
        }
    }

    /// Removes edges and adds links, which get the next letters.
    pub(crate) fn edit(&mut self, remove: &str, add: &[Link]) {
        let (mut paths, mut builder) = (PathSet::new(), self.traffic.edit());
        remove
            .chars()
            .for_each(|name| builder.remove(self.edge(name)));
        let added = lay(
            add,
            self.edges.len(),
            &mut self.nodes,
            &mut paths,
            &mut builder,
        );
        self.edges.extend(added);
        self.traffic
            .apply(&mut self.world, &paths, &builder)
            .unwrap();
        self.spacing = Some(spacing_of(&self.traffic));
    }

    /// Changes the settings of one edge.
    pub(crate) fn adjust(&mut self, name: char, change: impl FnOnce(&mut GraphBuilder, EdgeId)) {
        let mut builder = self.traffic.edit();
        change(&mut builder, self.edge(name));
        self.traffic
            .apply(&mut self.world, &PathSet::new(), &builder)
            .unwrap();
    }

    /// The edges with these letters.
    pub(crate) fn route(&self, names: &str) -> Vec<EdgeId> {
        names.chars().map(|name| self.edge(name)).collect()
    }

    pub(crate) fn edge(&self, name: char) -> EdgeId {
        self.edges[name as usize - 'A' as usize]
    }

    pub(crate) fn end_of(&self, name: char) -> NodeId {
        self.traffic.graph().edge(self.edge(name)).to()
    }

    pub(crate) fn drive(&self, route: &str, speed: f32, radius: f32) -> Drive {
        Drive::new(self.route(route), speed, radius)
    }

    pub(crate) fn spawn(&mut self, drive: &Drive) -> Result<Entity, EnterError> {
        self.traffic.spawn(&mut self.world, drive, ())
    }

    /// Lets in a mover that has waited at its start throughout the last step, if there is room.
    pub(crate) fn feed(&mut self, drive: &Drive) -> Option<Entity> {
        self.traffic
            .spawn_after(&mut self.world, drive, self.dt, ())
            .ok()
    }

    pub(crate) fn try_put(&mut self, route: &str, at: f32) -> Result<Entity, EnterError> {
        self.spawn(&self.drive(route, 10.0, 5.0).with_distance(at))
    }

    #[track_caller]
    pub(crate) fn put(&mut self, route: &str, at: f32) -> Entity {
        self.try_put(route, at).unwrap()
    }

    #[track_caller]
    pub(crate) fn put_with(&mut self, route: &str, at: f32, speed: f32, radius: f32) -> Entity {
        self.spawn(&self.drive(route, speed, radius).with_distance(at))
            .unwrap()
    }

    pub(crate) fn mover(&self, entity: Entity) -> hecs::RefMut<'_, Mover> {
        self.world.get::<&mut Mover>(entity).unwrap()
    }

    pub(crate) fn at(&self, entity: Entity) -> (char, f32) {
        let mover = self.mover(entity);
        let index = self.edges.binary_search(&mover.edge()).unwrap();
        ((b'A' + index as u8) as char, mover.distance())
    }

    /// One step, with the spacing checked.
    pub(crate) fn tick(&mut self) {
        self.traffic.step(&mut self.world, self.dt).unwrap();
        self.ticks += 1;
        for event in self.traffic.events() {
            if event.kind == TrafficEventKind::Arrived {
                assert_eq!(self.arrivals.insert(event.entity, self.ticks), None);
            }
        }
        let bodies: Vec<_> = (self.world.query_mut::<&Mover>().into_iter())
            .filter(|mover| !mover.has_arrived() && !mover.is_stranded())
            .map(|m| Body {
                edge: m.edge(),
                distance: m.distance(),
                radius: m.radius(),
            })
            .collect();
        if let Some(spacing) = &self.spacing {
            spacing.check(&bodies, 1e-4).unwrap();
        }
    }

    pub(crate) fn run_to(&mut self, tick: u32) {
        while self.ticks < tick {
            self.tick();
        }
    }

    /// Runs until these movers have arrived, and returns the tick on which each did.
    pub(crate) fn finish<const N: usize>(&mut self, movers: [Entity; N]) -> [u32; N] {
        while !movers.iter().all(|mover| self.arrivals.contains_key(mover)) {
            assert!(self.ticks < 5000, "somebody never arrives");
            self.tick();
        }
        movers.map(|mover| self.arrivals[&mover])
    }

    /// The kinds of the last step's events for one mover.
    pub(crate) fn events_of(&self, entity: Entity) -> Vec<TrafficEventKind> {
        let events = self.traffic.events().filter(|event| event.entity == entity);
        events.map(|event| event.kind).collect()
    }
}
