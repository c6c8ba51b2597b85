//! A shuttle in a save.

use path_core::LoadError;
use path_core::internal::{Amount, AnyPoint, Seconds, Wide, ensure, saved_as};
use serde::{Deserialize, Serialize};

use std::sync::Arc;

use super::component::Phase;
use super::timetable::{Leg, Plan};
use crate::internal::{Shared, Sharer};
use crate::{Easing, Mode, PathId, Schema, Shuttle};

saved_as!(Shuttle: v1 = Record);

#[derive(Serialize, Deserialize)]
struct Record {
    plan: Shared<PlanRecord>,
    /// Its leg's index, and where and when it set out on that.
    leg: u32,
    from: Wide,
    leaves: Wide,
    clock: Wide,
    rate: Amount,
    displacement: AnyPoint,
    phase: Phase,
    paused: bool,
    lost: bool,
    fresh: bool,
}

#[derive(Serialize, Deserialize)]
struct PlanRecord {
    path: PathId,
    legs: Vec<LegRecord>,
    slowness: Seconds,
    mode: Mode,
    on_call: bool,
}

/// It sets out when the one before ends.
#[derive(Serialize, Deserialize)]
struct LegRecord {
    from: Wide,
    to: Seconds,
    arrives: Seconds,
    ends: Seconds,
    easing: Easing,
}

/// One of a column, which may have the plan of an earlier one. It has the versions of a shuttle.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Row {
    V1(Record),
}

pub(crate) fn register(schema: Schema) -> Schema {
    schema.with_saved_column::<Shuttle, Row>(
        "wayfare::Shuttle",
        |shuttles, _| {
            let mut sharer = Sharer::default();
            Ok(shuttles
                .iter()
                .map(|shuttle| Row::V1(Record::with(shuttle, &mut sharer)))
                .collect())
        },
        |rows, _| {
            let mut plans: Vec<Arc<Plan>> = Vec::new();
            rows.into_iter()
                .map(|Row::V1(row)| row.restore_among(&mut plans))
                .collect()
        },
    )
}

impl PlanRecord {
    fn of(plan: &Plan) -> Self {
        let leg = |leg: &Leg| LegRecord {
            from: Wide(leg.from),
            to: Seconds(leg.to),
            arrives: Seconds(leg.arrives),
            ends: Seconds(leg.ends),
            easing: leg.easing,
        };
        Self {
            path: plan.path,
            legs: plan.legs.iter().map(leg).collect(),
            slowness: Seconds(plan.slowness),
            mode: plan.mode,
            on_call: plan.on_call,
        }
    }

    fn restore(self) -> Result<Arc<Plan>, LoadError> {
        let (count, turns) = (self.legs.len(), self.mode == Mode::PingPong);
        ensure(count >= 2 && (!turns || count % 2 == 0), "it lacks a leg")?;
        let (mut legs, mut leaves): (Vec<Leg>, f64) = (Vec::new(), 0.0);
        for (
            index,
            LegRecord {
                from,
                to,
                arrives,
                ends,
                easing,
            },
        ) in self.legs.into_iter().enumerate()
        {
            let (from, to, arrives, ends) = (from.0, to.0, arrives.0, ends.0);
            ensure(
                [leaves, arrives, ends].is_sorted(),
                "its times are out of order",
            )?;
            let stop = if turns {
                index.min(count - index)
            } else {
                index
            } as u32;
            legs.push(Leg {
                from,
                to,
                leaves,
                arrives,
                ends,
                stop,
                easing,
            });
            leaves = ends;
        }
        ensure(
            leaves > 0.0 || self.mode == Mode::Once || self.on_call,
            "its round takes no time",
        )?;
        Ok(Arc::new(Plan::new(
            self.path,
            legs,
            self.slowness.0,
            self.mode,
            self.on_call,
        )))
    }
}

impl Record {
    fn with(shuttle: &Shuttle, sharer: &mut Sharer) -> Self {
        Self {
            plan: sharer.share(shuttle.plan.hash, || PlanRecord::of(&shuttle.plan)),
            leg: shuttle.index,
            from: Wide(shuttle.leg.from),
            leaves: Wide(shuttle.leg.leaves),
            clock: Wide(shuttle.clock),
            rate: Amount(shuttle.rate),
            displacement: AnyPoint(shuttle.displacement),
            phase: shuttle.phase,
            paused: shuttle.paused,
            lost: shuttle.lost,
            fresh: shuttle.fresh,
        }
    }

    fn restore_among(self, plans: &mut Vec<Arc<Plan>>) -> Result<Shuttle, LoadError> {
        let plan = self.plan.restore(plans, PlanRecord::restore)?;
        let leg = (plan.legs.get(self.leg as usize))
            .ok_or_else(|| LoadError::invalid("it is past its last leg"))?;
        Ok(Shuttle {
            leg: Leg {
                from: self.from.0,
                leaves: self.leaves.0,
                ..*leg
            },
            plan,
            index: self.leg,
            clock: self.clock.0,
            rate: self.rate.0,
            displacement: self.displacement.0,
            segment: 0,
            phase: self.phase,
            paused: self.paused,
            lost: self.lost,
            fresh: self.fresh,
        })
    }

    fn of(shuttle: &Shuttle) -> Self {
        Self::with(shuttle, &mut Sharer::default())
    }

    fn restore(self) -> Result<Shuttle, LoadError> {
        self.restore_among(&mut Vec::new())
    }
}
