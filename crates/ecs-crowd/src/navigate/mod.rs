//! Steering by a flow field.

mod component;
mod slices;
mod step;
mod thrust;

use ecs_motion::{
    Behaviour, Description, Entity, Move2D, Rows, Step, System, Tables, ThrustAlongHeading,
};
use fearless_simd::Level;
use path_grid::Grid;

pub use component::{Beacon, Navigate};
pub use slices::Navigators;

impl Behaviour for Navigate {
    /// The entity that holds the grid.
    type Scratch = Option<Entity>;

    fn describe() -> Description {
        (Description::new("wayfare::Navigate").needs::<Move2D>()).in_stage(System::Goals)
    }

    fn prepare(tables: Tables<'_>, _: f32, holder: &mut Option<Entity>) {
        let holders = |rows: Rows<'_>| {
            (0..rows.read::<Grid>().len())
                .map(|row| rows.entity(row))
                .min()
        };
        *holder = tables.with::<Grid>().filter_map(holders).min();
    }

    fn step(
        navigates: &mut [Self],
        rows: Rows<'_>,
        step: &mut Step<'_>,
        holder: &mut Option<Entity>,
    ) {
        let Some(grid) = holder.and_then(|holder| step.world().get::<&Grid>(holder).ok()) else {
            return;
        };
        let (mut steerings, headings) = (rows.try_write(), rows.try_read());
        let mut directions = (!rows.has::<ThrustAlongHeading>()).then(|| rows.write());
        let paces = rows.try_read();
        let navigators = Navigators {
            navigates,
            positions: &rows.read(),
            movers: &mut rows.write(),
            directions: directions.as_deref_mut(),
            steerings: steerings.as_deref_mut(),
            headings: headings.as_deref(),
            paces: paces.as_deref(),
        };
        navigators.run(Level::new(), &grid, step.dt(), |row, kind| {
            step.report(row, 0.0, kind)
        });
    }
}
