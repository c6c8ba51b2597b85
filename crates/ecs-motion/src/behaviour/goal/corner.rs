//! How a seeker keeps from circling its target.

use std::f32::consts::PI;

use glam::Vec2;

use crate::Move2D;

/// A body that goes where it faces keeps this share of the speed at which it could just make its turn.
const CAUTION: f32 = 0.7;

/// Works the throttle, and returns the way to aim. A `nose` has its turn rate. `None` says that the
/// body would miss, and is too near to mend that at speed: it must then steer as if to arrive.
pub(super) fn corner(
    offset: Vec2,
    reach: f32,
    mover: &mut Move2D,
    nose: Option<(Vec2, f32)>,
    grips: bool,
    dt: f32,
) -> Option<Vec2> {
    let distance = offset.length();
    // How far a line along a unit vector passes from the target.
    let miss = |way: Vec2| {
        if way.dot(offset) > 0.0 {
            way.perp_dot(offset).abs()
        } else {
            distance
        }
    };
    // The speed at which it could keep to the circle that leaves along its nose and leads to the target.
    let turnable = nose.map_or(f32::INFINITY, |(nose, rate)| {
        0.5 * distance * (distance / miss(nose)) * rate
    });
    if mover.acceleration().is_infinite() {
        let share = turnable * CAUTION / mover.max_speed;
        mover.throttle = if share < 1.0 { share } else { 1.0 };
        return Some(offset);
    }
    let (velocity, speed) = (mover.velocity, mover.velocity.length());
    // The throttle that adds this much speed.
    let gain = mover.acceleration * dt;
    let adding = |speed: f32| {
        if speed > 0.0 {
            (speed / gain).min(1.0)
        } else {
            0.0
        }
    };
    if grips {
        // It cannot brake, so it goes straight on until it has room to turn.
        mover.throttle = adding(turnable * CAUTION - speed);
        return Some(
            nose.filter(|_| speed > turnable)
                .map_or(offset, |(nose, _)| nose),
        );
    }
    let seconds = nose.map_or(0.0, |(_, rate)| PI / rate) + speed / mover.acceleration;
    let aside = miss(velocity / speed);
    if speed * seconds > distance && 4.0 * aside * aside > reach.max(1e-4 * distance * distance) {
        return None;
    }
    // It thrusts against its drift too, or it would swing past.
    let toward = offset / distance;
    let drift = velocity - toward * velocity.dot(toward);
    let aim = toward * (drift.length() + 0.1 * mover.max_speed) - drift;
    let faces = nose.is_none_or(|(nose, _)| nose.dot(aim) >= 0.9 * aim.length());
    mover.throttle = if faces { adding(aim.length()) } else { 0.0 };
    Some(aim)
}
