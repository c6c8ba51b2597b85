//! What a game does to a running network: gates, forks, speeds, pauses, transfers and despawns.

use ecs_traffic::{Fork, Gate, Traffic};

use crate::checker::{Report, ensure};
use crate::layout::NODES;
use crate::run::Run;

/// A gate, by its links.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Post {
    Start(usize),
    End(usize),
    Turn(usize, usize),
}

/// A link that takes only one kind, which takes no other from that node.
pub(crate) type Filter = (usize, u16);

impl Run<'_> {
    /// Gives some forks weights, and in some runs filters.
    pub(crate) fn set_forks(&mut self) {
        let sorts = self.dice.chance(0.3);
        for node in 0..NODES {
            let branches = self.checker.layout.leaving(node);
            if !self.roaming || branches.len() < 2 || self.dice.chance(0.5) {
                continue;
            }
            let weights = Vec::from_iter(
                branches
                    .iter()
                    .map(|&link| (link, (1 + self.dice.below(3)) as f32)),
            );
            let filter = sorts.then(|| (branches[self.dice.below(branches.len())], 1));
            self.filters.extend(filter);
            for twin in &mut self.twins {
                let fork = Fork::weighted(
                    node as u64,
                    weights
                        .iter()
                        .map(|&(link, weight)| (twin.edges[link], weight)),
                );
                let fork = (filter.into_iter()).fold(fork, |fork, (link, kind)| {
                    fork.with_filter(twin.edges[link], [kind])
                });
                twin.traffic
                    .set_fork(twin.nodes[node].unwrap(), &fork)
                    .unwrap();
            }
        }
    }

    /// Lets every fork deal in turn, and to all its branches.
    pub(crate) fn reset_forks(&mut self) {
        self.filters.clear();
        for twin in &mut self.twins {
            for node in twin.nodes.into_iter().flatten() {
                twin.traffic.set_fork(node, &Fork::in_turn()).unwrap();
            }
        }
    }

    /// No roamer takes a branch that a filter keeps it from, unless it was in the junction already.
    pub(crate) fn check_sorting(&self, reports: &[Report]) -> Result<(), String> {
        let links = &self.checker.layout.links;
        for (mover, report) in self
            .movers
            .iter()
            .zip(reports)
            .filter(|(mover, _)| mover.ahead.is_none())
        {
            let is_wrong = |&taken: &usize| {
                let mut filters = self
                    .filters
                    .iter()
                    .filter(|filter| links[filter.0].from == links[taken].from);
                filters.any(|&(link, kind)| (link == taken) != (kind == mover.kind))
            };
            ensure(
                self.disturbed || !report.entered.iter().any(is_wrong),
                || format!("sorted wrongly: {mover:?}"),
            )?;
        }
        Ok(())
    }

    pub(crate) fn meddle(&mut self) -> Result<(), String> {
        let (dice, layout) = (&mut self.dice, &self.checker.layout);
        let (link, index, speed) = (
            layout.any_link(dice),
            dice.below(self.movers.len()),
            layout.speed(dice),
        );
        match dice.below(50) {
            0 => {
                let next = layout
                    .walk(link, dice)
                    .get(1 + dice.below(2))
                    .copied()
                    .unwrap_or(link);
                let post =
                    [Post::Start(link), Post::End(link), Post::Turn(link, next)][dice.below(3)];
                self.set_gate(post, true);
                self.closed.push(post);
            }
            1 | 2 => {
                _ = self
                    .closed
                    .pop()
                    .inspect(|&post| self.set_gate(post, false))
            }
            _ if self.movers.is_empty() => {}
            3 => self.despawn(index),
            4 => self.set_speed(index, 0.0, false),
            5 => self.set_speed(index, speed, true),
            6..18 => self.set_speed(index, speed, false),
            18..22 => {
                let twin = &self.twins[0];
                let holder = twin
                    .traffic
                    .holders(twin.traffic.graph().edge(twin.edges[link]).to())
                    .next();
                if let Some(index) = holder.and_then(|holder| twin.index_of(holder)) {
                    self.totals.holders_despawned += 1;
                    self.despawn(index);
                }
            }
            22..32 => self.enter(Some(index), true)?,
            _ => {}
        }
        Ok(())
    }

    /// Opens every gate and fork, and has everybody drive.
    pub(crate) fn free_all(&mut self) {
        while let Some(post) = self.closed.pop() {
            self.set_gate(post, false);
        }
        self.reset_forks();
        for index in 0..self.movers.len() {
            self.set_speed(index, self.movers[index].speed.max(20.0), false);
        }
    }

    fn set_gate(&mut self, post: Post, closed: bool) {
        for twin in &mut self.twins {
            let gate = match post {
                Post::Start(link) => Gate::Start(twin.edges[link]),
                Post::End(link) => Gate::End(twin.edges[link]),
                Post::Turn(from, to) => Gate::Turn(twin.edges[from], twin.edges[to]),
            };
            (if closed {
                Traffic::close_gate
            } else {
                Traffic::open_gate
            })(&mut twin.traffic, gate);
        }
    }

    fn set_speed(&mut self, index: usize, speed: f32, paused: bool) {
        (self.movers[index].speed, self.movers[index].paused) = (speed, paused);
        for twin in &self.twins {
            let mut mover = twin.mover(index);
            mover.set_speed(speed);
            mover.set_paused(paused);
        }
    }
}
