//! A tower's choice of target.

use ecs_motion::hecs::Component;
use ecs_motion::{Entity, Follow, PathSet, Vec2, World};

use crate::{Crowd, Found, Layers};

/// Picks one of the bodies that touch a circle, and of equals the least entity. It passes over those
/// that have been despawned since the index was built.
///
/// It comes from [`Crowd::pick`].
#[derive(Clone, Copy)]
#[expect(missing_debug_implementations, reason = "hecs's world has none")]
pub struct Pick<'a> {
    crowd: &'a Crowd,
    world: &'a World,
    centre: Vec2,
    range: f32,
    layers: Layers,
}

impl Crowd {
    /// Starts a choice among the bodies in range, as in `crowd.pick(..).first(&paths)`.
    ///
    /// # Panics
    /// On a centre that is not finite, and on a range that is negative or not finite.
    #[track_caller]
    pub fn pick<'a>(
        &'a self,
        world: &'a World,
        centre: impl Into<Vec2>,
        range: f32,
        layers: Layers,
    ) -> Pick<'a> {
        let centre = crate::check::place(centre, "a query's centre");
        let range = crate::check::size(range, "a query's range");
        Pick {
            crowd: self,
            world,
            centre,
            range,
            layers,
        }
    }
}

impl Pick<'_> {
    /// The follower with the least way left to the end of its path.
    pub fn first(self, paths: &PathSet) -> Option<Found<Entity>> {
        self.by_some(|follow: &Follow| Some(-follow.remaining(paths)?))
    }

    /// The follower with the most way left.
    pub fn last(self, paths: &PathSet) -> Option<Found<Entity>> {
        self.by_some(|follow: &Follow| follow.remaining(paths))
    }

    /// The one whose edge is nearest.
    pub fn nearest(self) -> Option<Found<Entity>> {
        let lives = |body: &Found<Entity>| self.world.contains(body.id);
        (self.crowd.index()).nearest_where(self.centre, self.range, self.layers, lives)
    }

    /// Of those that have a component, the one for which it gives the greatest key. The strongest
    /// is `most(|health: &Health| health.0)`.
    ///
    /// # Panics
    /// As in hecs, if that component is being written.
    pub fn most<T: Component, Key: PartialOrd>(
        self,
        mut key: impl FnMut(&T) -> Key,
    ) -> Option<Found<Entity>> {
        self.by_some(|component| Some(key(component)))
    }

    fn by_some<T: Component, Key: PartialOrd>(
        self,
        mut key: impl FnMut(&T) -> Option<Key>,
    ) -> Option<Found<Entity>> {
        let key = |body: &Found<Entity>| key(&*self.world.get::<&T>(body.id).ok()?);
        (self.crowd.index()).best(self.centre, self.range, self.layers, key)
    }
}
