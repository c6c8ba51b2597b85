//! A grid drawn as text.

use crate::frame::Frame;
use crate::{Grid, GridError};

impl Grid {
    /// From a string for each row, from the lowest y. `.` is free, `#` solid, and `1` to `9` free
    /// at that cost.
    ///
    /// ```
    /// let grid = path_grid::Grid::from_rows(&["..#", ".5."])?;
    /// assert_eq!(grid.get([1, 1]).unwrap().cost(), Some(5));
    /// # Ok::<(), path_grid::GridError>(())
    /// ```
    ///
    /// # Errors
    /// On any other character, on rows that differ in length, and as for [`new`](Self::new).
    pub fn from_rows(rows: &[impl AsRef<str>]) -> Result<Self, GridError> {
        let expected = rows.first().map_or(0, |row| row.as_ref().chars().count());
        let frame = Frame::new(expected as u64, rows.len() as u64)?;
        let mut costs = Vec::with_capacity(frame.len());
        for (row, text) in rows.iter().map(AsRef::as_ref).enumerate() {
            let cells = text.chars().count();
            if cells != expected {
                return Err(GridError::UnequalRows {
                    row,
                    cells,
                    expected,
                });
            }
            for (column, symbol) in text.chars().enumerate() {
                costs.push(match symbol {
                    '#' => 0,
                    '.' => 1,
                    '1'..='9' => symbol as u8 - b'0',
                    _ => {
                        return Err(GridError::BadSymbol {
                            symbol,
                            column,
                            row,
                        });
                    }
                });
            }
        }
        Ok(Self::of(frame, costs))
    }
}
