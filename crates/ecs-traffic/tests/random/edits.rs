//! Random edits of a running network, and new routes for its movers.

use crate::checker::{Checker, ensure};
use crate::layout::{Layout, NODES};
use crate::meddling::Post;
use crate::run::Run;
use crate::twin::{Twin, add_link};

/// Turns a twin's network from one layout into another.
fn apply(twin: &mut Twin, old: &Layout, new: &Layout) {
    let mut edit = twin.traffic.edit();
    for link in old.live() {
        edit.set_speed_limit(twin.edges[link], new.links[link].limit);
        edit.set_priority(twin.edges[link], new.links[link].priority);
        if new.links[link].removed {
            edit.remove(twin.edges[link]);
        }
    }
    for link in &new.links[old.links.len()..] {
        twin.edges
            .push(add_link(link, &mut twin.paths, &mut edit, &mut twin.nodes));
    }
    twin.traffic
        .apply(&mut twin.world, &twin.paths, &edit)
        .unwrap();
    for node in &mut twin.nodes {
        node.take_if(|node| twin.traffic.graph().get_node(*node).is_none());
    }
}

impl Run<'_> {
    fn edited_layout(&mut self) -> Layout {
        let (dice, old) = (&mut self.dice, &self.checker.layout);
        let mut new = old.clone();
        for _ in 0..1 + dice.below(3) {
            let [link, other] = [(); 2].map(|()| old.any_link(dice));
            let (from, to) = (old.links[link].to, old.links[other].from);
            match dice.below(10) {
                0..3 => new.links[link].removed |= new.live().len() > 1,
                3..6 => new.links.push(old.link((from, to), dice)),
                6 => new.links.push(old.link((from, dice.below(NODES)), dice)),
                7 => new.links.push(old.link((dice.below(NODES), to), dice)),
                8 => new.links[link].limit = dice.chance(0.6).then(|| old.speed(dice)),
                _ => new.links[link].priority = old.priority(dice),
            }
        }
        new
    }

    pub(crate) fn edit(&mut self) -> Result<(), String> {
        let layout = self.edited_layout();
        self.twins
            .iter_mut()
            .for_each(|twin| apply(twin, &self.checker.layout, &layout));
        let is_gone = |link: usize| layout.links[link].removed;
        self.closed.retain(|&post| match post {
            Post::Start(link) | Post::End(link) => !is_gone(link),
            Post::Turn(from, to) => !is_gone(from) && !is_gone(to),
        });
        let holders = self.twins[0].holders();
        for (index, mover) in self.movers.iter_mut().enumerate() {
            mover.stranded |= is_gone(mover.link);
            let ahead = mover.ahead.as_deref().unwrap_or_default();
            if !(mover.stranded || mover.lost) && ahead.iter().any(|&link| is_gone(link)) {
                mover.lost = true;
                mover.losses.push(ahead[0]);
            }
            mover.lost &= !mover.stranded;
            mover.put |= holders.contains(&index);
            // One that is lost gets out of a junction by any way.
            mover
                .ahead
                .take_if(|_| mover.lost && holders.contains(&index));
            let leads_on = !layout.leaving(layout.links[mover.link].to).is_empty();
            mover.arrived &= !(mover.ahead.is_none() && leads_on);
        }
        (self.has_trap, self.disturbed) = (!layout.has_no_trap(), true);
        self.checker = Checker::new(layout);
        self.checker.note_put(&mut self.movers);
        // A new branch of a weighted fork would get nobody, which may be the only way out.
        self.reset_forks();
        self.totals.edits += 1;
        let lost = self.twins[0].traffic.lost().count();
        ensure(
            lost == self.movers.iter().filter(|mover| mover.lost).count(),
            || format!("{lost} are lost"),
        )?;
        self.check_queries()
    }

    /// Gives some mover a new route: most often one that holds a ticket.
    pub(crate) fn reroute_any(&mut self) -> Result<(), String> {
        let holders = self.twins[0].holders();
        let holder = holders.get(self.dice.below(2 * holders.len())).copied();
        let index = holder.unwrap_or(self.dice.below(self.movers.len()));
        let roams = self.roaming && self.dice.chance(0.3);
        match self.movers.get(index) {
            Some(mover) if !mover.stranded => self.reroute(index, roams),
            _ => Ok(()),
        }
    }

    pub(crate) fn reroute(&mut self, index: usize, roams: bool) -> Result<(), String> {
        let (layout, mover) = (&self.checker.layout, &mut self.movers[index]);
        let route = layout.walk(mover.link, &mut self.dice);
        let first = usize::from(route.len() > 1 && route[1] != route[0] && self.dice.chance(0.5));
        for Twin {
            world,
            traffic,
            edges,
            entities,
            ..
        } in &mut self.twins
        {
            let answer = match roams {
                true => traffic.let_roam(world, entities[index]),
                false => traffic.reroute(
                    world,
                    entities[index],
                    route[first..].iter().map(|&link| edges[link]),
                ),
            };
            answer.map_err(|error| error.to_string())?;
        }
        mover.ahead = (!roams).then(|| route[1..].iter().rev().copied().collect());
        mover.arrived &= if roams {
            layout.leaving(layout.links[mover.link].to).is_empty()
        } else {
            route.len() == 1
        };
        mover.lost = false;
        // Only at a shared junction can a new route bring two that are near into conflict.
        let holders = self.twins[0].holders();
        if layout.side.is_some() && holders.contains(&index) {
            holders
                .iter()
                .for_each(|&holder| self.movers[holder].put = true);
        }
        self.disturbed = true;
        self.totals.rerouted += 1;
        Ok(())
    }
}
