//! One seeded run: a busy spell of spawns, despawns, stops and gates, and then a drain.

use ecs_motion::{Entity, World};
use ecs_traffic::{Drive, EdgeId, End, Gate, Mover, Traffic, TrafficEventKind};
use test_support::Dice;

use crate::checker::{Checker, Report, Seen, ensure};
use crate::layout::{Layout, shuffled};

#[derive(Debug, Default)]
pub(crate) struct Totals {
    pub(crate) mover_steps: u64,
    pub(crate) spawned: u64,
    pub(crate) refused: u64,
    pub(crate) arrived: u64,
    pub(crate) despawned: u64,
    pub(crate) holders_despawned: u64,
    pub(crate) blocked: u64,
}

/// One numbering of the network, with its world.
struct Twin {
    world: World,
    traffic: Traffic,
    edges: Vec<EdgeId>,
    entities: Vec<Entity>,
}

impl Twin {
    fn new((traffic, edges): (Traffic, Vec<EdgeId>)) -> Self {
        Self {
            world: World::new(),
            traffic,
            edges,
            entities: Vec::new(),
        }
    }

    /// Lets some movers come and go, so that later ones get other slots, ids and rows.
    fn churn(&mut self, dice: &mut Dice) {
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

    fn link_of(&self, edge: EdgeId) -> usize {
        self.edges.iter().position(|&id| id == edge).unwrap()
    }

    fn place_of(&self, entity: Entity) -> (usize, f32) {
        let mover = self.world.get::<&Mover>(entity).unwrap();
        (self.link_of(mover.edge()), mover.distance())
    }

    fn step(&mut self, dt: f32) -> Vec<Report> {
        self.traffic.step(&mut self.world, dt).unwrap();
        let mut reports = vec![Report::default(); self.entities.len()];
        for (report, &entity) in reports.iter_mut().zip(&self.entities) {
            (report.link, report.distance) = self.place_of(entity);
        }
        for event in self.traffic.events() {
            let report = &mut reports[self
                .entities
                .iter()
                .position(|&e| e == event.entity)
                .unwrap()];
            match event.kind {
                TrafficEventKind::Entered { edge, .. } => report.entered.push(self.link_of(edge)),
                kind => report.arrived |= kind == TrafficEventKind::Arrived,
            }
        }
        reports
    }
}

struct Run<'a> {
    dice: Dice,
    layout: &'a Layout,
    checker: Checker<'a>,
    twins: [Twin; 2],
    movers: Vec<Seen>,
    closed: Vec<(usize, bool)>,
    dt: f32,
    roaming: bool,
    least_radius: f32,
    totals: &'a mut Totals,
}

pub(crate) fn run(seed: u64, totals: &mut Totals) -> Result<(), String> {
    let mut dice = Dice::new(seed);
    let layout = Layout::new(&mut dice);
    // Forks deal in the order of the edges, so a run that uses them renumbers only the rest.
    let roaming = dice.chance(0.3) && layout.has_no_trap();
    let count = layout.links.len();
    let in_order: Vec<usize> = (0..count).collect();
    let other = if roaming {
        in_order.clone()
    } else {
        shuffled(count, &mut dice)
    };
    let mut twins = [in_order, other].map(|order| Twin::new(layout.build(&order, &mut dice)));
    twins[1].churn(&mut dice);
    let mut run = Run {
        dt: [0.1, 0.1, 0.37, 1.0, 12.5][dice.below(5)],
        least_radius: [1.0, layout.max_radius][dice.below(2)],
        checker: Checker::new(&layout),
        layout: &layout,
        dice,
        twins,
        movers: Vec::new(),
        closed: Vec::new(),
        roaming,
        totals,
    };
    let meddling = run.dice.chance(0.6);
    for _ in 0..(20.0 + 30.0 / run.dt) as usize {
        for _ in 0..(2.0 + 2.0 * run.dt) as usize {
            run.spawn(meddling)?;
        }
        if meddling {
            run.meddle();
        }
        run.step()?;
    }
    run.drain()
}

impl Run<'_> {
    fn spawn(&mut self, may_hold: bool) -> Result<(), String> {
        let (dice, links) = (&mut self.dice, &self.layout.links);
        let mut route = vec![dice.below(links.len())];
        let roams = self.roaming && dice.chance(0.5);
        for _ in 0..if roams { 0 } else { dice.below(9) } {
            let onward = self.layout.leaving(links[route[route.len() - 1]].to);
            route.extend(onward.get(dice.below(onward.len())));
        }
        let (speed, radius) = (
            dice.range(4.0, 40.0),
            dice.range(self.least_radius, self.layout.max_radius)
                .round(),
        );
        let (length, zone) = (links[route[0]].length, self.twins[0].traffic.zone_length());
        // The hold line and the release line are where a newcomer meets ticket holders.
        let start = [
            None,
            Some((length - zone).max(0.0)),
            Some(zone),
            Some(dice.range(0.0, length)),
        ][dice.below(4)];
        let seconds = if start.is_some() && dice.chance(0.5) {
            self.dt
        } else {
            0.0
        };
        let holds = may_hold && dice.chance(0.02);

        let answers = self.twins.each_mut().map(|twin| {
            let drive = match roams {
                true => Drive::roam(twin.edges[route[0]], speed, radius),
                false => Drive::new(route.iter().map(|&link| twin.edges[link]), speed, radius),
            };
            let drive = start.into_iter().fold(drive, Drive::with_distance);
            let drive = drive.with_end(if holds { End::Hold } else { End::Leave });
            let entity = twin
                .traffic
                .spawn_after(&mut twin.world, &drive, seconds, ());
            twin.entities.extend(entity);
            entity
                .map(|entity| twin.place_of(entity))
                .map_err(|error| std::mem::discriminant(&error))
        });
        ensure(answers[0] == answers[1], || {
            format!("the twins answer {answers:?}")
        })?;
        let Ok((link, distance)) = answers[0] else {
            self.totals.refused += 1;
            return Ok(());
        };
        let ahead = (!roams).then(|| {
            let leg = route.iter().position(|&on| on == link).unwrap();
            route[leg + 1..].iter().rev().copied().collect()
        });
        self.movers.push(Seen {
            ahead,
            link,
            distance,
            radius,
            speed,
            holds,
            arrived: false,
        });
        self.totals.spawned += 1;
        self.checker.spacing(&self.movers)
    }

    fn meddle(&mut self) {
        let link = self.dice.below(self.layout.links.len());
        let index = self.dice.below(self.movers.len());
        match self.dice.below(40) {
            0 => {
                let gate = (link, self.dice.chance(0.5));
                self.set_gate(gate, true);
                self.closed.push(gate);
            }
            1 | 2 => {
                _ = self
                    .closed
                    .pop()
                    .inspect(|&gate| self.set_gate(gate, false))
            }
            _ if self.movers.is_empty() => {}
            3 => self.despawn(index),
            4 => self.set_speed(index, 0.0),
            5..15 => self.set_speed(index, 4.0 + link as f32),
            15..19 => {
                let Twin {
                    traffic,
                    edges,
                    entities,
                    ..
                } = &self.twins[0];
                let holder = traffic
                    .holders(traffic.graph().edge(edges[link]).to())
                    .next();
                if let Some(index) = entities.iter().position(|&entity| Some(entity) == holder) {
                    self.totals.holders_despawned += 1;
                    self.despawn(index);
                }
            }
            _ => {}
        }
    }

    fn set_gate(&mut self, (link, at_start): (usize, bool), closed: bool) {
        for twin in &mut self.twins {
            let gate = if at_start { Gate::Start } else { Gate::End }(twin.edges[link]);
            (if closed {
                Traffic::close_gate
            } else {
                Traffic::open_gate
            })(&mut twin.traffic, gate);
        }
    }

    fn set_speed(&mut self, index: usize, speed: f32) {
        self.movers[index].speed = speed;
        for twin in &mut self.twins {
            twin.world
                .get::<&mut Mover>(twin.entities[index])
                .unwrap()
                .set_speed(speed);
        }
    }

    fn despawn(&mut self, index: usize) {
        self.totals.despawned += 1;
        self.forget(index);
    }

    fn forget(&mut self, index: usize) {
        self.movers.remove(index);
        for twin in &mut self.twins {
            twin.world.despawn(twin.entities.remove(index)).unwrap();
        }
    }

    fn step(&mut self) -> Result<(), String> {
        let free =
            self.closed.is_empty() && self.movers.iter().all(|m| m.speed > 0.0 && !m.arrived);
        let [reports, twin_reports] = self.twins.each_mut().map(|twin| twin.step(self.dt));
        // I6: numbering changes nothing.
        ensure(reports == twin_reports, || {
            format!("the twins differ: {reports:?} {twin_reports:?}")
        })?;
        let progress = self.checker.step(&mut self.movers, &reports, self.dt)?;
        // I5: unless the game stops somebody, somebody moves.
        ensure(progress || !free || reports.is_empty(), || {
            format!("all stand: {:?} {:?}", self.movers, self.layout)
        })?;
        for index in (0..self.movers.len()).rev() {
            if self.movers[index].arrived && !self.movers[index].holds {
                self.totals.arrived += 1;
                self.forget(index);
            }
        }
        let traffic = &self.twins[0].traffic;
        self.totals.mover_steps += reports.len() as u64;
        self.totals.blocked += traffic
            .events()
            .filter(|e| e.kind == TrafficEventKind::Blocked)
            .count() as u64;
        // I4: whoever has neither arrived nor been despawned is in the network.
        let alive = self.totals.spawned - self.totals.arrived - self.totals.despawned;
        ensure(traffic.len() as u64 == alive, || {
            format!("{} movers, not {alive}", traffic.len())
        })?;
        self.checker.spacing(&self.movers)
    }

    /// I5: the network empties. Every step makes progress, and the routes are finite.
    fn drain(&mut self) -> Result<(), String> {
        while let Some(gate) = self.closed.pop() {
            self.set_gate(gate, false);
        }
        for index in 0..self.movers.len() {
            self.set_speed(index, self.movers[index].speed.max(15.0));
        }
        let mut seconds = 0.0;
        while !self.movers.is_empty() {
            // One that holds never leaves, and one without a route may circle for ever.
            let stays = |mover: &Seen| mover.arrived || (mover.ahead.is_none() && seconds > 60.0);
            while let Some(index) = self.movers.iter().position(stays) {
                self.despawn(index);
            }
            self.step()?;
            seconds += self.dt;
        }
        Ok(())
    }
}
