//! The grid of a world, and what involves both it and the entities.

use ecs_motion::hecs::Ref;
use ecs_motion::{Entity, Position, Vec2, World};
use path_grid::{FieldId, Grid, UVec2};

use crate::{Beacon, CrowdError, Navigate};

/// The least entity that holds a grid.
fn holder(world: &World) -> Option<Entity> {
    world.query::<Entity>().with::<&Grid>().iter().min()
}

/// The grid of a world, whichever entity holds it.
///
/// # Panics
/// As in hecs, while it is being written.
pub fn grid(world: &World) -> Option<Ref<'_, Grid>> {
    world.get::<&Grid>(holder(world)?).ok()
}

/// The same, to change it.
pub fn grid_mut(world: &mut World) -> Option<&mut Grid> {
    world.query_one_mut::<&mut Grid>(holder(world)?).ok()
}

/// A clone of the world's grid, which copies nothing.
pub(super) fn grid_of(world: &World) -> Option<Grid> {
    grid(world).as_deref().cloned()
}

/// Checks that there is a grid if one is needed, and no second one.
pub(super) fn check(world: &mut World) -> Result<(), CrowdError> {
    match world.query_mut::<&Grid>().into_iter().len() {
        0 if world.query_mut::<&Navigate>().into_iter().len() > 0 => Err(CrowdError::NoGrid),
        0 | 1 => Ok(()),
        count => Err(CrowdError::ManyGrids { count }),
    }
}

/// Whether walls on these cells would cut any navigator of a world off from its goals. One that
/// stands on such a cell counts as moved off it. Nothing changes.
///
/// To protect gates that are yet to let anyone in too, ask [`would_block_for`].
///
/// # Panics
/// As in hecs, while the grid, positions or navigators are being written.
pub fn would_block(world: &World, cells: &[impl Into<UVec2> + Copy]) -> bool {
    blocks(world, cells, |_| std::iter::empty())
}

/// As [`would_block`], where `gates` count as navigators by `field`.
///
/// # Panics
/// As for that.
pub fn would_block_for(
    world: &World,
    cells: &[impl Into<UVec2> + Copy],
    field: FieldId,
    gates: impl IntoIterator<Item = impl Into<Vec2>> + Clone,
) -> bool {
    blocks(world, cells, |own| {
        let gates = (own == field).then(|| gates.clone());
        gates.into_iter().flatten().map(Into::into)
    })
}

fn blocks<Gates: Iterator<Item = Vec2>>(
    world: &World,
    cells: &[impl Into<UVec2> + Copy],
    gates: impl Fn(FieldId) -> Gates,
) -> bool {
    let Some(grid) = grid_of(world) else {
        return false;
    };
    grid.fields().any(|field| {
        let mut navigators = world.query::<(&Navigate, &Position)>();
        let own = (navigators.iter())
            .filter_map(|(navigate, position)| (navigate.field() == field).then_some(position.0));
        let mut own = gates(field).chain(own).peekable();
        own.peek().is_some() && grid.field(field).would_block(cells.iter().copied(), own)
    })
}

#[derive(Clone, Debug, Default)]
pub(super) struct Beacons(Vec<(FieldId, Entity, Vec2)>);

impl Beacons {
    /// Gives each field that has beacons their positions as goals, in the order of the entities.
    pub(super) fn step(&mut self, world: &mut World) -> Result<(), CrowdError> {
        let beacons = world.query_mut::<(Entity, &Beacon, &Position)>();
        self.0.clear();
        for (entity, beacon, position) in beacons {
            self.0.extend(
                beacon
                    .fields()
                    .iter()
                    .map(|&field| (field, entity, position.0)),
            );
        }
        if self.0.is_empty() {
            return Ok(());
        }
        let Some(grid) = grid_mut(world) else {
            return Ok(());
        };
        self.0
            .sort_unstable_by_key(|&(field, entity, _)| (field, entity));
        let mut result = Ok(());
        for own in self.0.chunk_by(|a, b| a.0 == b.0) {
            let points = (own.iter().map(|&(_, _, point)| point)).filter(|point| point.is_finite());
            result = result.and(grid.set_goals(own[0].0, points));
        }
        result.map_err(CrowdError::Beacon)
    }
}
