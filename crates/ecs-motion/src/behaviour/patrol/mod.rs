//! Patrols, and the blocks that stop them.

mod block;
mod component;
mod corridor;
mod grid;
mod meetings;
mod obstacles;
#[cfg(feature = "serde")]
mod record;
mod slices;
mod step;
mod usual;

use glam::Vec2;
use hecs::{Entity, EntityRef};
use path_core::PathSet;

pub use block::Block;
pub(crate) use block::Solid;
pub use component::Patrol;
use meetings::Platform;
pub use slices::Patrols;
pub(crate) use slices::{Scratch, reaches};

use super::scaled;
use crate::{
    Behaviour, Description, MotionError, Pace, Placement, Position, Rows, Step, System, Tables,
};

impl Behaviour for Patrol {
    type Scratch = Scratch;

    fn describe() -> Description {
        let description = Description::new("wayfare::Patrol").moves().keeps_previous();
        description
            .keeps_pace()
            .only_in_world()
            .in_stage(System::Patrols)
    }

    fn prepare(
        tables: Tables<'_>,
        dt: f32,
        Scratch {
            obstacles,
            meetings,
            ..
        }: &mut Scratch,
    ) {
        obstacles.clear();
        let mut blocks = tables.world().query::<(&Block, &Position, Entity)>();
        let solids = blocks
            .iter()
            .filter_map(|(&block, &at, entity)| Solid::new(block, at, entity));
        solids.for_each(|solid| obstacles.add(solid));
        obstacles.index((tables.with::<Self>()).flat_map(|rows| reaches(rows.read(), dt)));
        let moving = tables
            .with::<Self>()
            .filter(|rows| tables.starts_step && rows.has::<Block>());
        meetings.find(moving.flat_map(platforms), dt, obstacles);
    }

    fn step(patrols: &mut [Self], rows: Rows<'_>, step: &mut Step<'_>, scratch: &mut Scratch) {
        let (mut previous, mut headings) = (rows.try_write(), rows.travel_headings());
        let (blocks, paces, knocks) = (rows.try_read(), rows.try_read(), rows.try_read());
        let patrols = Patrols {
            patrols,
            positions: &mut rows.write(),
            previous: previous.as_deref_mut(),
            headings: headings.as_deref_mut(),
            blocks: blocks.as_deref(),
            paces: paces.as_deref(),
            knocks: knocks.as_deref(),
            first_block: None,
        };
        let entity = |row| rows.entity(row);
        patrols.step(&entity, step.dt, rows.index, step.batch, scratch);
    }

    fn velocity(&self, _: EntityRef<'_>, _: &PathSet) -> Option<Vec2> {
        Some(Self::velocity(self))
    }

    fn scale_speed(&mut self, factor: f32) -> bool {
        self.set_speed(scaled(self.speed, factor));
        true
    }

    fn place(&self, placement: &mut Placement<'_>) -> Result<(), MotionError> {
        let mut position = Position(placement.position);
        placement.heading = Some({ *self }.advance(&mut position, 0.0, |_, _| {})?);
        placement.position = position.0;
        Ok(())
    }
}

fn platforms(rows: Rows<'_>) -> impl Iterator<Item = Platform> {
    let (patrols, positions, blocks) = (
        rows.read::<Patrol>(),
        rows.read::<Position>(),
        rows.read::<Block>(),
    );
    let paces = rows.try_read();
    (0..patrols.len()).map(move |row| Platform {
        entity: rows.entity(row),
        patrol: patrols[row],
        position: positions[row],
        block: blocks[row],
        pace: Pace::of(paces.as_deref(), row),
    })
}

/// A block does nothing in a step but stand in the way.
impl Behaviour for Block {
    type Scratch = ();

    fn describe() -> Description {
        let description = Description::new("wayfare::Block").needs::<Position>();
        description.not_stepped(false)
    }

    fn step(_: &mut [Self], _: Rows<'_>, _: &mut Step<'_>, _: &mut ()) {}
}
