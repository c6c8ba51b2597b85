//! The invariants, from nothing but the links and what each mover reports.

use test_support::{Body, Spacing};

use crate::layout::{CLEARANCE, Layout};

/// Less than the thousandth that traffic counts in, and more than an f32 loses.
const TOLERANCE: f32 = 3e-4;

/// What the checker knows of a mover.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Seen {
    /// The links that it has yet to take, last first. `None` if it has no route.
    pub(crate) ahead: Option<Vec<usize>>,
    pub(crate) link: usize,
    pub(crate) distance: f32,
    pub(crate) radius: f32,
    /// 0 while it is paused.
    pub(crate) speed: f32,
    pub(crate) holds: bool,
    pub(crate) arrived: bool,
}

/// What a mover reports of one step.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Report {
    pub(crate) entered: Vec<usize>,
    pub(crate) arrived: bool,
    pub(crate) link: usize,
    pub(crate) distance: f32,
}

pub(crate) struct Checker<'a> {
    layout: &'a Layout,
    spacing: Spacing<usize>,
}

pub(crate) fn ensure(holds: bool, fault: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault()) }
}

impl<'a> Checker<'a> {
    pub(crate) fn new(layout: &'a Layout) -> Self {
        let edges = layout
            .links
            .iter()
            .enumerate()
            .map(|(index, l)| (index, l.from, l.to, l.length));
        Self {
            layout,
            spacing: Spacing::new(edges, layout.max_radius, CLEARANCE),
        }
    }

    /// I1: any two movers are at least their gap apart.
    pub(crate) fn spacing(&self, movers: &[Seen]) -> Result<(), String> {
        let body = |m: &Seen| Body {
            edge: m.link,
            distance: m.distance,
            radius: m.radius,
        };
        self.spacing
            .check(&movers.iter().map(body).collect::<Vec<_>>(), TOLERANCE)
    }

    /// Checks I2 and I3 for a step, brings the movers up to date, and returns whether any got on.
    pub(crate) fn step(
        &self,
        movers: &mut [Seen],
        reports: &[Report],
        dt: f32,
    ) -> Result<bool, String> {
        let before: Vec<_> = movers
            .iter()
            .map(|mover| (mover.link, mover.distance))
            .collect();
        let moves: Vec<f32> = (movers.iter_mut().zip(reports))
            .map(|(mover, report)| {
                self.motion(mover, report, dt)
                    .map_err(|fault| format!("{fault}: {mover:?} {report:?}"))
            })
            .collect::<Result<_, _>>()?;
        // I3: while the front one of two is on their edge, the other is behind it.
        for (a, &(link, front)) in before.iter().enumerate() {
            let stays = reports[a].entered.is_empty() && !reports[a].arrived;
            for (b, &(other, rear)) in before.iter().enumerate() {
                let swapped =
                    stays && other == link && rear < front && rear + moves[b] >= front + moves[a];
                ensure(!swapped, || {
                    format!("{:?} passed {:?}", movers[b], movers[a])
                })?;
            }
        }
        Ok(moves.iter().any(|&moved| moved > TOLERANCE)
            || reports.iter().any(|report| report.arrived))
    }

    /// I2: a mover follows its route, by no less than nothing and no more than its wish.
    fn motion(&self, mover: &mut Seen, report: &Report, dt: f32) -> Result<f32, String> {
        let links = &self.layout.links;
        let allowed = |link: usize| links[link].limit.unwrap_or(f32::MAX).min(mover.speed);
        let (mut moved, mut speed) = (report.distance - mover.distance, allowed(mover.link));
        for &next in &report.entered {
            let on_route = mover
                .ahead
                .as_mut()
                .is_none_or(|ahead| ahead.pop() == Some(next));
            ensure(on_route && links[next].from == links[mover.link].to, || {
                "left its route".into()
            })?;
            moved += links[mover.link].length;
            speed = speed.max(allowed(next));
            mover.link = next;
        }
        ensure(mover.link == report.link, || {
            "changed its edge in silence".into()
        })?;
        let most = if speed == 0.0 {
            TOLERANCE
        } else {
            speed * dt * 1.00001 + 0.002
        };
        ensure((-TOLERANCE..=most).contains(&moved), || {
            format!("moved {moved}")
        })?;
        if report.arrived {
            let last = mover.ahead.as_ref().map_or(
                self.layout.leaving(links[mover.link].to).is_empty(),
                Vec::is_empty,
            );
            let at_end = (report.distance - links[mover.link].length).abs() < TOLERANCE;
            ensure(last && at_end && !mover.arrived, || {
                "arrived wrongly".into()
            })?;
        }
        mover.distance = report.distance;
        mover.arrived |= report.arrived;
        Ok(moved)
    }
}
