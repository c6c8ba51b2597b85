//! One seeded run: a busy spell of spawns, meddling and edits, and then a drain.

use ecs_traffic::{Drive, End};
use test_support::Dice;

use crate::checker::{Checker, Report, Seen, ensure};
use crate::layout::{Layout, PATIENCE, shuffled};
use crate::meddling::{Filter, Post};
use crate::twin::Twin;

#[derive(Debug, Default)]
pub(crate) struct Totals {
    pub(crate) mover_steps: u64,
    pub(crate) spawned: u64,
    pub(crate) refused: u64,
    pub(crate) arrived: u64,
    pub(crate) despawned: u64,
    pub(crate) holders_despawned: u64,
    pub(crate) blocked: u64,
    pub(crate) on_a_node: u64,
    pub(crate) transferred: u64,
    pub(crate) rerouted: u64,
    pub(crate) edits: u64,
    pub(crate) stranded: u64,
    pub(crate) lost: u64,
    pub(crate) squeezed: u64,
    pub(crate) crossed_together: u64,
}

pub(crate) struct Run<'a> {
    pub(crate) dice: Dice,
    pub(crate) checker: Checker,
    pub(crate) twins: [Twin; 2],
    pub(crate) movers: Vec<Seen>,
    pub(crate) closed: Vec<Post>,
    pub(crate) filters: Vec<Filter>,
    pub(crate) dt: f32,
    pub(crate) roaming: bool,
    /// Whether an edit or a new route may have put movers where driving never does.
    pub(crate) disturbed: bool,
    pub(crate) has_trap: bool,
    pub(crate) totals: &'a mut Totals,
    /// The share of movers that accelerate and brake.
    motors: f32,
    least_radius: f32,
    /// For how many steps nobody has moved, although all were free to.
    standstill: u32,
}

pub(crate) fn run(seed: u64, totals: &mut Totals) -> Result<(), String> {
    let mut dice = Dice::new(seed);
    let layout = Layout::new(&mut dice);
    let (roaming, editing) = (dice.chance(0.4) && layout.has_no_trap(), dice.chance(0.6));
    // Forks deal in the order of the edges, so a run that may use them renumbers only the rest.
    let in_order: Vec<usize> = (0..layout.links.len()).collect();
    let other = if roaming || editing {
        in_order.clone()
    } else {
        shuffled(in_order.len(), &mut dice)
    };
    let mut twins = [in_order, other].map(|order| Twin::new(&layout, &order, &mut dice));
    twins[1].churn(&mut dice);
    let mut run = Run {
        dt: [0.1, 0.1, 0.37, 1.0, 12.5][dice.below(5)],
        least_radius: [1.0, layout.max_radius][dice.below(2)],
        motors: [0.0, 0.0, 0.5, 1.0][dice.below(4)],
        checker: Checker::new(layout),
        dice,
        twins,
        movers: Vec::new(),
        closed: Vec::new(),
        filters: Vec::new(),
        roaming,
        disturbed: false,
        has_trap: false,
        totals,
        standstill: 0,
    };
    run.set_forks();
    let (meddling, rerouting) = (run.dice.chance(0.6), run.dice.chance(0.6));
    let steps = (20.0 + 30.0 / run.dt) as usize;
    for _ in 0..steps {
        for _ in 0..(2.0 + 2.0 * run.dt) as usize {
            run.enter(None, meddling)?;
        }
        if meddling {
            run.meddle()?;
        }
        while editing && run.dice.chance(8.0 / steps as f32) {
            run.edit()?;
        }
        while rerouting && run.dice.chance(0.25) {
            run.reroute_any()?;
        }
        run.step()?;
    }
    run.drain()
}

impl Run<'_> {
    /// Tries to let a new mover in, or to transfer one.
    pub(crate) fn enter(&mut self, old: Option<usize>, may_hold: bool) -> Result<(), String> {
        let (dice, layout) = (&mut self.dice, &self.checker.layout);
        let route = layout.walk(layout.any_link(dice), dice);
        let roams = self.roaming && dice.chance(0.5);
        let mut seen = Seen {
            speed: layout.speed(dice),
            radius: dice.range(self.least_radius, layout.max_radius).round(),
            motor: dice
                .chance(self.motors)
                .then(|| [(); 2].map(|()| 2.0 * layout.speed(dice))),
            kind: dice.below(3) as u16,
            holds: may_hold && dice.chance(0.02),
            ..Seen::default()
        };
        let (length, zone) = (
            layout.links[route[0]].length,
            self.twins[0].traffic.zone_length(),
        );
        let anywhere = dice.range(0.0, length);
        // The hold line and the release line are where a newcomer meets ticket holders.
        let starts = [
            (length - zone).max(0.0),
            zone,
            if layout.round {
                anywhere.floor()
            } else {
                anywhere
            },
        ];
        let start = starts.get(dice.below(4)).copied();
        let seconds = if start.is_some() && dice.chance(0.5) {
            self.dt
        } else {
            0.0
        };

        let answers = self.twins.each_mut().map(|twin| {
            let drive = match roams {
                true => Drive::roam(twin.edges[route[0]], seen.speed, seen.radius),
                false => Drive::new(
                    route.iter().map(|&link| twin.edges[link]),
                    seen.speed,
                    seen.radius,
                ),
            };
            let drive = start
                .into_iter()
                .fold(drive, Drive::with_distance)
                .with_kind(seen.kind);
            let drive = (seen.motor.into_iter()).fold(drive, |drive, [up, down]| {
                drive.with_acceleration(up).with_braking(down)
            });
            let drive = drive.with_end(if seen.holds { End::Hold } else { End::Leave });
            let had_room = twin.traffic.has_room(&twin.world, &drive);
            let entity = match old.map(|index| twin.entities[index]) {
                Some(entity) => twin
                    .traffic
                    .transfer(&mut twin.world, entity, &drive)
                    .map(|()| entity),
                None => (twin
                    .traffic
                    .spawn_after(&mut twin.world, &drive, seconds, ()))
                .inspect(|&new| twin.entities.push(new)),
            };
            assert!(seconds > 0.0 || had_room == entity.is_ok());
            entity
                .map(|entity| twin.place_of(entity))
                .map_err(|error| std::mem::discriminant(&error))
        });
        ensure(answers[0] == answers[1], || {
            format!("the twins answer {answers:?}")
        })?;
        let Ok(place) = answers[0] else {
            self.totals.refused += 1;
            return Ok(());
        };
        (seen.link, seen.distance) = place;
        seen.ahead = (!roams).then(|| {
            let leg = route.iter().position(|&on| on == seen.link).unwrap();
            route[leg + 1..].iter().rev().copied().collect()
        });
        if let Some(index) = old {
            self.movers[index] = seen;
            self.totals.transferred += 1;
        } else {
            self.movers.push(seen);
            self.totals.spawned += 1;
        }
        self.checker.spacing(&self.movers).map(drop)
    }

    pub(crate) fn despawn(&mut self, index: usize) {
        self.totals.despawned += 1;
        self.forget(index);
    }

    fn forget(&mut self, index: usize) {
        self.movers.remove(index);
        for twin in &mut self.twins {
            twin.world.despawn(twin.entities.remove(index)).unwrap();
        }
    }

    /// Whether the game stops nobody.
    fn all_are_free(&self) -> bool {
        let may_stick = self.has_trap || !self.filters.is_empty();
        let is_free = |m: &Seen| {
            m.speed > 0.0
                && !(m.paused
                    || m.arrived
                    || m.lost
                    || m.stranded
                    || (may_stick && m.ahead.is_none()))
        };
        self.closed.is_empty() && self.movers.iter().all(is_free)
    }

    fn step(&mut self) -> Result<(), String> {
        let free = self.all_are_free();
        // Without the dice, so that the runs are the same with and without the feature.
        #[cfg(feature = "serde")]
        if self.totals.mover_steps.is_multiple_of(7) {
            self.twins[1].save_and_load()?;
        }
        let [reports, twin_reports] = self.twins.each_mut().map(|twin| twin.step(self.dt));
        // I6: numbering changes nothing.
        ensure(reports == twin_reports, || {
            format!("the twins differ: {reports:?} {twin_reports:?}")
        })?;
        self.check_sorting(&reports)?;
        let progress = self.checker.step(&mut self.movers, &reports, self.dt)?;
        // I5: unless the game stops somebody, somebody moves. Under strain, patience may have to end first.
        self.standstill = if progress || !free || reports.is_empty() {
            0
        } else {
            self.standstill + 1
        };
        let most = if self.disturbed {
            3 + (PATIENCE / self.dt) as u32
        } else {
            0
        };
        ensure(self.standstill <= most, || {
            format!("all stand: {:?} {:?}", self.movers, self.checker.layout)
        })?;
        self.count(&reports);
        for index in (0..self.movers.len()).rev() {
            let Seen {
                arrived,
                holds,
                stranded,
                ..
            } = self.movers[index];
            if stranded || (arrived && !holds) {
                *(if stranded {
                    &mut self.totals.stranded
                } else {
                    &mut self.totals.arrived
                }) += 1;
                self.forget(index);
            }
        }
        // I4: whoever has not arrived, been stranded or been despawned is in the network.
        let Totals {
            spawned,
            arrived,
            despawned,
            stranded,
            ..
        } = *self.totals;
        let (alive, counted) = (
            spawned - arrived - despawned - stranded,
            self.twins[0].traffic.len(),
        );
        ensure(counted as u64 == alive, || {
            format!("{counted} movers, not {alive}")
        })?;
        self.totals.crossed_together += self.checker.spacing(&self.movers)?;
        self.check_queries()
    }

    fn count(&mut self, reports: &[Report]) {
        for report in reports {
            self.totals.mover_steps += 1;
            self.totals.blocked += u64::from(report.blocked);
            self.totals.squeezed += u64::from(report.squeezed);
            self.totals.lost += report.lost.len() as u64;
            self.totals.on_a_node +=
                u64::from(!report.entered.is_empty() && report.distance == 0.0);
        }
    }

    /// The network lists the same movers on an edge as they report themselves, front first.
    pub(crate) fn check_queries(&mut self) -> Result<(), String> {
        let (link, twin) = (self.checker.layout.any_link(&mut self.dice), &self.twins[0]);
        let listed = twin.traffic.movers_on(&twin.world, twin.edges[link]);
        let mut listed = Vec::from_iter(
            listed.map(|(entity, distance)| (twin.index_of(entity).unwrap(), distance)),
        );
        ensure(listed.is_sorted_by(|a, b| a.1 >= b.1), || {
            format!("out of order: {listed:?}")
        })?;
        listed.sort_by_key(|found| found.0);
        let movers = self
            .movers
            .iter()
            .enumerate()
            .filter(|(_, mover)| mover.link == link);
        let expected = Vec::from_iter(movers.map(|(index, mover)| (index, mover.distance)));
        ensure(listed == expected, || {
            format!("it lists {listed:?}, not {expected:?}")
        })
    }

    /// I5: the network empties. Every step makes progress, and the routes are finite.
    fn drain(&mut self) -> Result<(), String> {
        self.free_all();
        let mut seconds = 0.0;
        while !self.movers.is_empty() {
            while let Some(index) = self.movers.iter().position(|mover| mover.lost) {
                self.reroute(index, false)?;
            }
            // One that holds never leaves, and one without a route may circle for ever.
            let ends_roaming = seconds > 60.0 || self.has_trap;
            let stays = |mover: &Seen| mover.arrived || (mover.ahead.is_none() && ends_roaming);
            while let Some(index) = self.movers.iter().position(stays) {
                self.despawn(index);
            }
            self.step()?;
            seconds += self.dt;
        }
        Ok(())
    }
}
