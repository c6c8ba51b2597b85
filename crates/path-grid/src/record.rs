//! A grid in a save: its cells and its fields' goals. The fields are built again.

use std::sync::Arc;

use path_core::LoadError;
use path_core::internal::{Amount, Ballast, Point, ensure, saved_as, saved_fields};
use serde::{Deserialize, Serialize};

use crate::frame::Frame;
use crate::{FieldId, Grid, Ground};

saved_fields!(FieldId(u32));
saved_fields!(Ground(u8));
saved_as!(Grid: v1 = Record);

#[derive(Serialize, Deserialize)]
struct Record {
    columns: u32,
    rows: u32,
    origin: Point,
    cell_side: Amount,
    open_edge: bool,
    /// Row by row. 0 is solid.
    costs: Vec<u8>,
    /// By their ids, with those that were removed.
    fields: Vec<Option<Field>>,
    ballast: Ballast,
}

#[derive(Serialize, Deserialize)]
struct Field {
    goals: Vec<Point>,
    radius: Amount,
}

fn bytes_of(fields: &[Option<Field>], frame: &Frame) -> u64 {
    6 * fields.iter().flatten().count() as u64 * frame.len() as u64
}

impl Record {
    fn of(grid: &Grid) -> Self {
        let fields = Vec::from_iter(grid.plans.iter().map(|plan| {
            plan.as_ref().map(|plan| Field {
                goals: plan.goals().iter().copied().map(Point).collect(),
                radius: Amount(plan.radius()),
            })
        }));
        Self {
            columns: grid.size().x,
            rows: grid.size().y,
            origin: Point(grid.frame.origin),
            cell_side: Amount(grid.frame.side),
            open_edge: grid.has_open_edge,
            costs: grid.cells.costs.clone(),
            ballast: Ballast::of(bytes_of(&fields, &grid.frame)),
            fields,
        }
    }

    fn restore(self) -> Result<Grid, LoadError> {
        let frame = Frame::new(self.columns.into(), self.rows.into())
            .and_then(|frame| frame.placed(self.origin.0, self.cell_side.0))
            .map_err(LoadError::invalid)?;
        ensure(
            self.costs.len() == frame.len(),
            "a grid's cells do not match its size",
        )?;
        (self.ballast).allow(bytes_of(&self.fields, &frame), "the fields")?;
        let mut grid = Grid::of(frame, self.costs);
        grid.has_open_edge = self.open_edge;
        for field in self.fields {
            match field {
                Some(Field { goals, radius }) => {
                    grid.add_field(goals, radius.0)
                        .map_err(LoadError::invalid)?;
                }
                None => Arc::make_mut(&mut grid.plans).push(None),
            }
        }
        Ok(grid)
    }
}
