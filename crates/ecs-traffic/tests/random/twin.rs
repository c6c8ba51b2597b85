//! One numbering of a random network, with its world.

use ecs_motion::{Entity, PathSet, World};
use ecs_traffic::{Drive, EdgeId, GraphBuilder, Mover, NodeId, Road, Traffic, TrafficEventKind};
use test_support::Dice;

use crate::checker::Report;
use crate::layout::{Layout, Link, NODES, shuffled};

pub(crate) struct Twin {
    pub(crate) world: World,
    pub(crate) traffic: Traffic,
    pub(crate) paths: PathSet,
    /// For each link, and for each of the checker's movers.
    pub(crate) edges: Vec<EdgeId>,
    pub(crate) entities: Vec<Entity>,
    pub(crate) nodes: [Option<NodeId>; NODES],
}

#[cfg(feature = "serde")]
ecs_motion::impl_save_state!(Twin { traffic });

/// Adds a link's road, and those of its nodes that are not there yet.
pub(crate) fn add_link(
    link: &Link,
    paths: &mut PathSet,
    builder: &mut GraphBuilder,
    nodes: &mut [Option<NodeId>],
) -> EdgeId {
    // A ring is cut by where its nodes are. Near the origin, directions stay exact.
    let (y, [dx, dy]) = (link.from as f32 / 1024.0, link.direction);
    let path = paths
        .add([[0.0, y], [link.length * dx, y + link.length * dy]])
        .unwrap();
    let [from, to] =
        [link.from, link.to].map(|node| *nodes[node].get_or_insert_with(|| builder.add_node()));
    let road = Road::new(path)
        .with_nodes(from, to)
        .with_priority(link.priority);
    builder.add(link.limit.into_iter().fold(road, Road::with_speed_limit))
}

impl Twin {
    /// The network with its edges added in some order.
    pub(crate) fn new(layout: &Layout, order: &[usize], dice: &mut Dice) -> Self {
        let (mut paths, mut builder, mut nodes) =
            (PathSet::new(), GraphBuilder::new(), [None; NODES]);
        for node in shuffled(NODES, dice) {
            let used = layout
                .links
                .iter()
                .any(|link| link.from == node || link.to == node);
            nodes[node] = used.then(|| builder.add_node());
        }
        let mut edges = vec![None; order.len()];
        for &index in order {
            edges[index] = Some(add_link(
                &layout.links[index],
                &mut paths,
                &mut builder,
                &mut nodes,
            ));
        }
        Self {
            world: World::new(),
            traffic: Traffic::new(&builder.build(&paths).unwrap(), layout.rules).unwrap(),
            paths,
            edges: edges.into_iter().flatten().collect(),
            entities: Vec::new(),
            nodes,
        }
    }

    /// Goes on from a save, which must have the same hash.
    #[cfg(feature = "serde")]
    pub(crate) fn save_and_load(&mut self) -> Result<(), String> {
        let schema = ecs_traffic::register(ecs_motion::Schema::new());
        let before = schema.hash(&self.world, &self.traffic);
        let mut world = std::mem::take(&mut self.world);
        let bytes = postcard::to_stdvec(&schema.save(&mut world, self).unwrap()).unwrap();
        (schema.load(
            &mut postcard::Deserializer::from_bytes(&bytes),
            &mut world,
            self,
        ))
        .map_err(|error| error.to_string())?;
        self.world = world;
        crate::checker::ensure(schema.hash(&self.world, &self.traffic) == before, || {
            "a load changed the hash".into()
        })
    }

    /// Lets some movers come and go, so that later ones get other seats, ids and rows.
    pub(crate) fn churn(&mut self, dice: &mut Dice) {
        let mut entities = Vec::new();
        for _ in 0..40 {
            let drive = Drive::new([self.edges[dice.below(self.edges.len())]], 0.0, 1.0);
            entities.extend(self.traffic.spawn(
                &mut self.world,
                &drive.with_distance(dice.range(0.0, 80.0)),
                (),
            ));
        }
        for index in shuffled(entities.len(), dice) {
            self.world.despawn(entities[index]).unwrap();
            self.traffic.step(&mut self.world, 0.0).unwrap();
        }
    }

    pub(crate) fn link_of(&self, edge: EdgeId) -> usize {
        self.edges.iter().position(|&id| id == edge).unwrap()
    }

    pub(crate) fn index_of(&self, entity: Entity) -> Option<usize> {
        self.entities.iter().position(|&other| other == entity)
    }

    pub(crate) fn mover(&self, index: usize) -> hecs::RefMut<'_, Mover> {
        self.world.get::<&mut Mover>(self.entities[index]).unwrap()
    }

    pub(crate) fn place_of(&self, entity: Entity) -> (usize, f32) {
        let mover = self.world.get::<&Mover>(entity).unwrap();
        (self.link_of(mover.edge()), mover.distance())
    }

    /// The movers that hold a ticket anywhere.
    pub(crate) fn holders(&self) -> Vec<usize> {
        let holders = self
            .traffic
            .graph()
            .nodes()
            .flat_map(|node| self.traffic.holders(node.id()));
        holders.filter_map(|entity| self.index_of(entity)).collect()
    }

    pub(crate) fn step(&mut self, dt: f32) -> Vec<Report> {
        self.traffic.step(&mut self.world, dt).unwrap();
        let mut reports = vec![Report::default(); self.entities.len()];
        for (index, report) in reports.iter_mut().enumerate() {
            (report.link, report.distance) = self.place_of(self.entities[index]);
            report.pace = self.mover(index).velocity().length();
        }
        for event in self.traffic.events() {
            let report = &mut reports[self.index_of(event.entity).unwrap()];
            match event.kind {
                TrafficEventKind::Entered { edge, .. } => report.entered.push(self.link_of(edge)),
                TrafficEventKind::Arrived => report.arrived = true,
                TrafficEventKind::Stranded => report.stranded += 1,
                TrafficEventKind::RouteLost { destination, .. } => {
                    report.lost.push(self.link_of(destination))
                }
                TrafficEventKind::Squeezed => report.squeezed = true,
                TrafficEventKind::BrakedHard => report.braked_hard = true,
                kind => report.blocked |= kind == TrafficEventKind::Blocked,
            }
        }
        reports
    }
}
