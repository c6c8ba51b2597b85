//! Into how many ticks a step is split, so that nobody moves more than a gap in one.

use ecs_motion::internal::check_dt;

use crate::car::Car;
use crate::network::{Network, Part};
use crate::rows::Survey;
use crate::state::State;
use crate::units::{Milli, faster, slower, to_milli};
use crate::{MAX_SUB_STEPS, TrafficError};

/// The ticks for a part whose movers have this highest speed and least radius.
fn ticks_for(
    network: &Network,
    part: Part,
    (speed, radius): (f32, Milli),
    dt: f32,
) -> Result<u32, TrafficError> {
    let speed = slower(speed, part.top_speed);
    // An inexact dt must not split a step of exactly one gap.
    let gaps = f64::from(speed) * f64::from(dt) * (1000.0 - 1e-4)
        / (2 * radius + network.clearance) as f64;
    if gaps > f64::from(MAX_SUB_STEPS) {
        return Err(TrafficError::StepTooLong { dt, speed });
    }
    Ok((gaps.ceil() as u32).max(u32::from(dt > 0.0)))
}

/// Lists each connected part with its own number of ticks. Those in a row with the same go as one.
pub(crate) fn split(
    network: &Network,
    state: &State,
    survey: &Survey,
    dt: f32,
    parts: &mut Vec<(Part, u32)>,
) -> Result<(), TrafficError> {
    check_dt(dt).or(Err(TrafficError::BadDt { dt }))?;
    parts.clear();
    parts.reserve(network.parts.len());
    let extremes = (survey.top_speed, to_milli(survey.least_radius));
    let at_most = ticks_for(network, network.whole, extremes, dt);
    if network.parts.len() == 1 || matches!(at_most, Ok(0 | 1)) {
        parts.push((network.whole, at_most?));
        return Ok(());
    }
    for &part in &network.parts {
        let holders = part
            .junctions
            .iter()
            .flat_map(|junction| state.tickets.get(junction));
        let cars = part.lanes.iter().flat_map(|lane| state.cars.get(lane));
        let widen = |(top, least): (f32, Milli), car: &Car| match survey.speed_of(state, car.seat) {
            Some(speed) => (faster(top, speed), least.min(car.radius.into())),
            None => (top, least),
        };
        let extremes = cars
            .chain(holders.map(|ticket| &ticket.car))
            .fold((0.0, network.max_gap), widen);
        let ticks = ticks_for(network, part, extremes, dt)?;
        match parts.last_mut() {
            Some((before, same)) if *same == ticks => *before = before.and(part),
            _ => parts.push((part, ticks)),
        }
    }
    Ok(())
}
