//! A tower's choice of target.

use std::cell::OnceCell;

use ecs_motion::hecs::Component;
use ecs_motion::{Entity, Follow, PathSet, Position, Vec2, World};

use super::map::grid_of;
use crate::{Crowd, Found, Layers, Navigate};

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
    /// The one with the least way left: a follower to the end of its path, and a navigator to its
    /// goal, by [`Field::distance`](crate::Field::distance). It passes over all others.
    pub fn first(self, paths: &PathSet) -> Option<Found<Entity>> {
        self.by_way_left(paths, -1.0)
    }

    /// The one with the most way left.
    pub fn last(self, paths: &PathSet) -> Option<Found<Entity>> {
        self.by_way_left(paths, 1.0)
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
        self.by(|entity| Some(key(&*self.world.get::<&T>(entity).ok()?)))
    }

    fn by_way_left(self, paths: &PathSet, sign: f32) -> Option<Found<Entity>> {
        let grid = OnceCell::new();
        self.by(|entity| {
            let entity = self.world.entity(entity).ok()?;
            let left = match entity.get::<&Follow>() {
                Some(follow) => follow.remaining(paths)?,
                None => {
                    let field = entity.get::<&Navigate>()?.field();
                    let grid = grid.get_or_init(|| grid_of(self.world)).as_ref()?;
                    grid.get_field(field)?
                        .distance(entity.get::<&Position>()?.0)?
                }
            };
            Some(left * sign)
        })
    }

    fn by<Key: PartialOrd>(
        self,
        mut key: impl FnMut(Entity) -> Option<Key>,
    ) -> Option<Found<Entity>> {
        (self.crowd.index()).best(
            self.centre,
            self.range,
            self.layers,
            |body: &Found<Entity>| key(body.id),
        )
    }
}
