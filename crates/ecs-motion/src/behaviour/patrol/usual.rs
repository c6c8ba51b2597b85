//! The steps in which a patrol neither turns nor hits, with the same bits as its full step.

use super::block::SKIN;
use super::corridor::Stretch;
use crate::Easing;
use crate::time::overdue;
use crate::{Patrol, Position};

impl Patrol {
    /// Whether only the end ahead or a block can keep this from being the usual step.
    #[inline(always)]
    fn is_under_way(&self) -> bool {
        !self.paused && !self.resting && self.reported == 0
    }

    /// The stretch that a walker covers at most, if the step surely ends short of its end.
    #[inline(always)]
    pub(super) fn usual_walk(&self, position: Position, dt: f32) -> Option<Stretch> {
        let (start, most) = (self.walked(position.0), f64::from(1.001 * self.speed * dt));
        let is_usual = self.is_under_way() && most + SKIN < self.way_to_end(position.0);
        is_usual.then_some([start, start + self.sign() * most])
    }

    /// Ends a walker's usual step, at its new pace.
    #[inline(always)]
    pub(super) fn stride(&mut self, position: &mut Position, pace: f32, dt: f32) {
        self.pace = pace;
        let before = position.0;
        let distance = f64::from(self.pace) * f64::from(dt);
        position.0.x += (self.unit.x * self.sign() * distance) as f32;
        (self.at, self.displacement) = (position.0, position.0 - before);
    }

    /// Takes a flyer's usual step, if it surely ends short of its end and the stretch `is_free`.
    /// Returns false, with nothing changed, for any other.
    #[inline(always)]
    pub(super) fn glide(
        &mut self,
        position: &mut Position,
        dt: f32,
        is_free: impl FnOnce(&Self, Stretch) -> bool,
    ) -> bool {
        let progress = self.progress + f64::from(self.speed) * f64::from(dt);
        let leg = (self.ends[self.ahead()] - self.leg_start).abs();
        if !self.is_under_way() || progress * 1.000_001 >= leg || self.is_wedged() {
            return false;
        }
        let stretch = match self.easing {
            Easing::Linear => [self.progress, progress].map(|at| self.leg_start + at * self.sign()),
            _ => [self.eased(self.progress), self.eased(progress)],
        };
        if !is_free(self, stretch) {
            return false;
        }
        position.0 = self.point(stretch[1]).as_vec2();
        (self.progress, self.at, self.displacement) = (progress, position.0, position.0 - self.at);
        true
    }

    /// Takes a step in which it is paused, wedged or resting throughout. Returns false, with
    /// nothing changed, for any other.
    #[inline(always)]
    pub(super) fn stand(&mut self, position: &mut Position, dt: f32) -> bool {
        let waited = self.progress + f64::from(dt);
        let stands = match (self.paused, self.resting) {
            (true, _) => true,
            (_, true) => overdue(waited, f64::from(self.dwell)).is_none(),
            _ => self.is_wedged() && (!self.walks || self.way_to_end(position.0).abs() <= SKIN),
        };
        if !stands || self.reported != 0 {
            return false;
        }
        if self.resting && !self.paused {
            self.progress = waited;
        }
        let before = self.origin(*position);
        if !self.walks {
            position.0 = self.point(self.flown()).as_vec2();
        }
        (self.at, self.displacement) = (position.0, position.0 - before);
        true
    }
}
