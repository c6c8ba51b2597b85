//! Random networks, and copies of them that are numbered differently.

use ecs_motion::PathSet;
use ecs_traffic::{EdgeId, GraphBuilder, Merge, Road, Rules, Traffic};
use test_support::Dice;

pub(crate) const CLEARANCE: f32 = 2.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) length: f32,
    pub(crate) limit: Option<f32>,
}

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub(crate) links: Vec<Link>,
    pub(crate) max_radius: f32,
    pub(crate) rules: Rules,
    /// No zone is longer.
    max_zone: f32,
}

pub(crate) fn shuffled(count: usize, dice: &mut Dice) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    dice.shuffle(&mut order);
    order
}

impl Layout {
    /// Up to ten nodes with loops and parallel edges, some sources and sinks, and perhaps a ring.
    pub(crate) fn new(dice: &mut Dice) -> Self {
        let inner = 2 + dice.below(9);
        let mut ends: Vec<_> = (0..inner + dice.below(inner + 1))
            .map(|_| (dice.below(inner), dice.below(inner)))
            .collect();
        for tip in inner..inner + 1 + dice.below(6) {
            let node = dice.below(inner);
            ends.push(if dice.chance(0.6) {
                (tip, node)
            } else {
                (node, tip)
            });
        }
        let ring = dice.below(8).saturating_sub(4);
        ends.extend((0..ring).map(|index| (20 + index, 20 + (index + 1) % ring)));

        let max_radius = [1.0, 5.0, 5.0, 9.0][dice.below(4)];
        let gap = 2.0 * max_radius + CLEARANCE;
        let short = dice.range(0.0, 0.6);
        let link = |(from, to)| {
            let length = match (dice.chance(short), dice.below(4)) {
                (true, 0) => dice.range(0.001, 0.01),
                (true, _) => dice.range(0.01, 3.0 * gap),
                (false, 0) => gap * (1 + dice.below(5)) as f32,
                (false, _) => dice.range(3.0 * gap, 150.0),
            };
            let limit = dice.chance(0.2).then(|| dice.range(4.0, 30.0));
            Link {
                from,
                to,
                length: (length * 1000.0).round() / 1000.0,
                limit,
            }
        };
        let links = ends.into_iter().map(link).collect();
        let max_zone = gap * [1.0, 1.0, 1.5][dice.below(3)];
        let rules = Rules::new(max_radius, CLEARANCE)
            .with_merge([Merge::Soonest, Merge::FirstCome][dice.below(2)])
            .with_wide_zones(max_zone);
        Self {
            links,
            max_radius,
            rules,
            max_zone,
        }
    }

    pub(crate) fn leaving(&self, node: usize) -> Vec<usize> {
        (0..self.links.len())
            .filter(|&link| self.links[link].from == node)
            .collect()
    }

    /// Whether a mover without a route can always get out of a junction: every edge leads to a
    /// dead end, or to an edge that is too long to lie inside one.
    pub(crate) fn has_no_trap(&self) -> bool {
        let long = 2.0 * self.max_zone + 2.0 * self.max_radius + CLEARANCE;
        let mut safe: Vec<bool> = self
            .links
            .iter()
            .map(|link| self.leaving(link.to).is_empty())
            .collect();
        for _ in &self.links {
            for (index, link) in self.links.iter().enumerate() {
                let onward = self.leaving(link.to);
                safe[index] |= onward
                    .iter()
                    .any(|&next| safe[next] || self.links[next].length >= long);
            }
        }
        !safe.contains(&false)
    }

    /// The network with its edges added in some order, and the id of each link.
    pub(crate) fn build(&self, order: &[usize], dice: &mut Dice) -> (Traffic, Vec<EdgeId>) {
        let (mut paths, mut builder) = (PathSet::new(), GraphBuilder::new());
        let mut nodes = [None; 24];
        for node in shuffled(nodes.len(), dice) {
            let used = self
                .links
                .iter()
                .any(|link| link.from == node || link.to == node);
            nodes[node] = used.then(|| builder.add_node());
        }
        let mut ids = vec![None; order.len()];
        for &index in order {
            let Link {
                from,
                to,
                length,
                limit,
            } = self.links[index];
            let path = paths
                .add([[0.0, from as f32], [length, from as f32]])
                .unwrap();
            let road = Road::new(path).with_nodes(nodes[from].unwrap(), nodes[to].unwrap());
            ids[index] =
                Some(builder.add(limit.map_or(road, |limit| road.with_speed_limit(limit))));
        }
        let traffic = Traffic::new(&builder.build(&paths).unwrap(), self.rules).unwrap();
        (traffic, ids.into_iter().flatten().collect())
    }
}
