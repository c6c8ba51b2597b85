//! Passing an entity from one behaviour to another.

use std::any::TypeId;

use hecs::{DynamicBundle, Entity, EntityBuilder, World};

use crate::behaviour::Entry;
use crate::{Behaviours, MotionError, Parent};

pub(super) fn hand_over(
    list: &Behaviours,
    world: &mut World,
    entity: Entity,
    components: impl DynamicBundle,
) -> Result<(), MotionError> {
    let mut builder = EntityBuilder::new();
    let new: Vec<TypeId> = builder.add_bundle(components).component_types().collect();
    let (dropped, kept) = part_with_movers(list, world, entity, &new)?;
    list.check(entity, |id| kept.contains(&id))?;
    for entry in dropped {
        (entry.remove)(world, entity);
    }
    (world.insert(entity, builder.build())).or(Err(MotionError::NoSuchEntity { entity }))
}

pub(super) fn attach(
    list: &Behaviours,
    world: &mut World,
    entity: Entity,
    parent: Parent,
) -> Result<(), MotionError> {
    let above = |&child: &Entity| Some(world.get::<&Parent>(child).ok()?.entity());
    let ancestors = std::iter::successors(Some(parent.entity()), above);
    if ancestors
        .take(world.len() as usize)
        .any(|ancestor| ancestor == entity)
    {
        return Err(MotionError::ParentCycle { entity });
    }
    let child = (world.entity(entity)).or(Err(MotionError::NoSuchEntity { entity }))?;
    let parent = parent.keeping(child, world)?;
    hand_over(list, world, entity, (parent,))
}

/// Takes from an entity whatever moves it and whatever needs that, but for the types in `new`.
///
/// # Errors
/// If there is no such entity.
pub fn release_from_movers(
    list: &Behaviours,
    world: &mut World,
    entity: Entity,
    new: &[TypeId],
) -> Result<(), MotionError> {
    for entry in part_with_movers(list, world, entity, new)?.0 {
        (entry.remove)(world, entity);
    }
    Ok(())
}

/// The behaviours that an entity must lose as it gains `new`, and the types that it then has.
fn part_with_movers<'a>(
    list: &'a Behaviours,
    world: &World,
    entity: Entity,
    new: &[TypeId],
) -> Result<(Vec<&'a Entry>, Vec<TypeId>), MotionError> {
    let found = (world.entity(entity)).or(Err(MotionError::NoSuchEntity { entity }))?;
    let mut kept: Vec<TypeId> = found.component_types().chain(new.iter().copied()).collect();
    let mut dropped = Vec::new();
    let must_go = |entry: &Entry, kept: &[TypeId]| {
        let has = |id| kept.contains(&id);
        let is_old = has(entry.id) && !new.contains(&entry.id);
        is_old
            && (entry.moves()
                || entry.id == TypeId::of::<Parent>()
                || entry.missing(&has).is_some())
    };
    while let Some(entry) = list.entries().find(|entry| must_go(entry, &kept)) {
        kept.retain(|&id| id != entry.id);
        dropped.push(entry);
    }
    Ok((dropped, kept))
}
