//! A behaviour with its type erased, so that a list can hold it.

use std::any::{Any, TypeId};

use glam::Vec2;
use hecs::{Entity, EntityBuilder, EntityRef, World};
use path_core::PathSet;

use super::runner::{Runner, Running};
use super::{Behaviour, Description, Placement, System};
use crate::MotionError;
use crate::world::Kind;

/// One behaviour of a list.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its component's type.
    pub id: TypeId,
    /// Its component, if a builder has one.
    pub in_builder: fn(&mut EntityBuilder) -> Option<&mut dyn Any>,
    /// [`Behaviour::scale_speed`], for its component.
    pub scale_speed: fn(&mut dyn Any, f32) -> bool,
    /// [`Behaviour::place`], for its component.
    pub place: fn(&dyn Any, &mut Placement<'_>) -> Result<(), MotionError>,
    pub(super) description: Description,
    pub(super) velocity: fn(EntityRef<'_>, &PathSet) -> Option<Vec2>,
    pub(crate) remove: fn(&mut World, Entity),
    runner: fn(&Description) -> Box<dyn Runner>,
}

const OWN: &str = "an entry is given its own component";

impl Entry {
    /// The entry of a behaviour.
    pub fn of<B: Behaviour>() -> Self {
        let mut description = B::describe();
        description.state.push(Kind::of::<B>(description.name));
        Self {
            id: TypeId::of::<B>(),
            in_builder: |builder| Some(builder.get_mut::<&mut B>()?),
            scale_speed: |own, factor| own.downcast_mut::<B>().expect(OWN).scale_speed(factor),
            place: |own, placement| own.downcast_ref::<B>().expect(OWN).place(placement),
            description,
            velocity: |entity, paths| entity.get::<&B>()?.velocity(entity, paths),
            remove: |world, entity| drop(world.remove_one::<B>(entity)),
            runner: |description| Box::new(Running::<B>::new(description)),
        }
    }

    /// Its name in errors.
    pub fn name(&self) -> &'static str {
        let name = self.description.name;
        name.rsplit_once("::").map_or(name, |(_, last)| last)
    }

    /// Whether it owns the position.
    pub fn moves(&self) -> bool {
        self.description.moves
    }

    /// Whether its [`place`](Self::place) may do anything.
    #[inline]
    pub fn places(&self) -> bool {
        self.description.places
    }

    /// The first component that it needs and an entity lacks.
    pub(crate) fn missing(&self, has: &impl Fn(TypeId) -> bool) -> Option<&'static str> {
        let unmet = self.description.needs.iter().find(|need| !need.is_met(has));
        unmet.map(|need| need.name)
    }

    /// Its stage and fresh scratch, if `Motion` steps it.
    pub(crate) fn start(&self) -> Option<(System, Box<dyn Runner>)> {
        let stage = self.description.stage?;
        Some((stage, (self.runner)(&self.description)))
    }
}
