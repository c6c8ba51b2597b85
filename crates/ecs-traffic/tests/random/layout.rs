//! Random networks, as plain lists of links.

use ecs_traffic::{Merge, Rules, Side};
use test_support::Dice;

pub(crate) const CLEARANCE: f32 = 2.0;
pub(crate) const PATIENCE: f32 = 5.0;
/// Nodes have numbers below this.
pub(crate) const NODES: usize = 24;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) length: f32,
    /// A unit vector. It matters only to shared junctions.
    pub(crate) direction: [f32; 2],
    pub(crate) limit: Option<f32>,
    pub(crate) priority: i32,
    pub(crate) removed: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub(crate) links: Vec<Link>,
    pub(crate) max_radius: f32,
    pub(crate) rules: Rules,
    pub(crate) side: Option<Side>,
    /// Whether lengths and speeds are round, so that movers tie and land exactly on nodes.
    pub(crate) round: bool,
    ranked: bool,
    /// The share of links that are too short to wait on.
    short: f32,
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
        let max_zone = (2.0 * max_radius + CLEARANCE) * [1.0, 1.0, 1.5][dice.below(3)];
        let side = [None, None, Some(Side::Right), Some(Side::Left)][dice.below(4)];
        let rules = Rules::new(max_radius, CLEARANCE)
            .with_merge([Merge::Soonest, Merge::FirstCome][dice.below(2)])
            .with_patience(PATIENCE)
            .with_wide_zones(max_zone);
        let mut layout = Self {
            links: Vec::new(),
            max_radius,
            rules: side.into_iter().fold(rules, Rules::with_shared_junctions),
            side,
            round: dice.chance(0.3),
            ranked: dice.chance(0.5),
            short: dice.range(-0.2, 0.6),
            max_zone,
        };
        layout.links = ends
            .into_iter()
            .map(|ends| layout.link(ends, dice))
            .collect();
        layout
    }

    pub(crate) fn link(&self, (from, to): (usize, usize), dice: &mut Dice) -> Link {
        let gap = 2.0 * self.max_radius + CLEARANCE;
        let length = match (dice.chance(self.short), dice.below(4)) {
            (true, 0) => dice.range(0.001, 0.01),
            (true, _) => dice.range(0.01, 3.0 * gap),
            (false, 0) => gap * (1 + dice.below(5)) as f32,
            (false, _) => dice.range(3.0 * gap, 150.0),
        };
        let [x, y] = [[1.0, 0.0], [0.8, 0.6], [0.6, 0.8]][dice.below(3)];
        Link {
            from,
            to,
            length: if self.round {
                length.ceil()
            } else {
                (length * 1000.0).round() / 1000.0
            },
            direction: [[x, y], [-y, x], [-x, -y], [y, -x]][dice.below(4)],
            limit: dice.chance(0.2).then(|| self.speed(dice)),
            priority: self.priority(dice),
            removed: false,
        }
    }

    pub(crate) fn speed(&self, dice: &mut Dice) -> f32 {
        if self.round {
            10.0 * (1 + dice.below(4)) as f32
        } else {
            dice.range(4.0, 40.0)
        }
    }

    pub(crate) fn priority(&self, dice: &mut Dice) -> i32 {
        if self.ranked {
            dice.below(3) as i32 - 1
        } else {
            0
        }
    }

    pub(crate) fn live(&self) -> Vec<usize> {
        (0..self.links.len())
            .filter(|&link| !self.links[link].removed)
            .collect()
    }

    pub(crate) fn any_link(&self, dice: &mut Dice) -> usize {
        let live = self.live();
        live[dice.below(live.len())]
    }

    pub(crate) fn leaving(&self, node: usize) -> Vec<usize> {
        self.live()
            .into_iter()
            .filter(|&link| self.links[link].from == node)
            .collect()
    }

    /// A link, and up to eight that follow on from it.
    pub(crate) fn walk(&self, first: usize, dice: &mut Dice) -> Vec<usize> {
        let mut route = vec![first];
        for _ in 0..dice.below(9) {
            let onward = self.leaving(self.links[route[route.len() - 1]].to);
            route.extend(onward.get(dice.below(onward.len())));
        }
        route
    }

    /// Whether a mover without a route can always get out of a junction: every edge leads to a
    /// dead end, or to an edge that is too long to lie inside one.
    pub(crate) fn has_no_trap(&self) -> bool {
        let long = 2.0 * self.max_zone + 2.0 * self.max_radius + CLEARANCE;
        let onward = Vec::from_iter(self.links.iter().map(|link| self.leaving(link.to)));
        let mut safe = Vec::from_iter(
            (self.links.iter().zip(&onward))
                .map(|(link, onward)| link.removed || onward.is_empty()),
        );
        for _ in &self.links {
            for (index, onward) in onward.iter().enumerate() {
                safe[index] |= onward
                    .iter()
                    .any(|&next| safe[next] || self.links[next].length >= long);
            }
        }
        !safe.contains(&false)
    }
}
