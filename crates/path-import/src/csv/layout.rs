//! Works out a table's separator, columns and first row from its opening rows.

use super::header::Header;
use super::number::{is_number, is_value};
use super::rows::{Row, SEPARATORS, Separator, rows};
use crate::ImportError;
use crate::draft::Draft;
use crate::error::quote;

/// How many rows are searched for the header and the first waypoint.
pub(super) const OPENING_ROWS: usize = 1000;

pub(super) struct Layout {
    pub(super) separator: Separator,
    /// The columns of x and y.
    pub(super) columns: [usize; 2],
    /// The cells of the header, if there is one.
    pub(super) names: Vec<String>,
    pub(super) first_line: usize,
}

/// The opening rows as one separator splits them.
struct Opening {
    separator: Separator,
    rows: Vec<Row>,
}

/// The layout, unless the text has neither a header nor a row with two numbers.
pub(super) fn find(text: &str, draft: &mut Draft) -> Result<Option<Layout>, ImportError> {
    let openings: [Opening; 5] = SEPARATORS.map(|separator| Opening {
        separator,
        rows: rows(text, separator).take(OPENING_ROWS).collect(),
    });
    let numeric = || {
        openings
            .iter()
            .filter(|opening| opening.rows.iter().any(is_numeric))
    };
    // With no row of numbers at all, a header still tells which cell to complain about.
    let is_waypoint: fn(&Row) -> bool = if numeric().next().is_some() {
        |row| is_numeric(row) || is_labelled(row)
    } else {
        |row| has_digit(row) || is_labelled(row)
    };
    for opening in &openings {
        if let Some(layout) = opening.with_header(text, is_waypoint)? {
            return Ok(Some(layout));
        }
    }
    // A comma splits `1,5;2,5;3` into numbers too, but leaves `5;2` in the second column.
    let leading = |opening: &&Opening| -> usize {
        let leads = |row: &&Row| is_number(row.cell(0)) && is_number(row.cell(1));
        opening.rows.iter().filter(leads).count()
    };
    let best = numeric().rev().max_by_key(leading);
    best.map(|opening| opening.without_header(draft))
        .transpose()
}

fn is_numeric(row: &Row) -> bool {
    let mut numbers = row.cells.iter().filter(|cell| is_number(cell));
    !row.is_comment && numbers.nth(1).is_some()
}

/// Whether a row that looks like a comment may be a waypoint with a label.
fn is_labelled(row: &Row) -> bool {
    row.label.is_some() && row.cells[1..].iter().filter(|cell| is_number(cell)).count() > 1
}

fn has_digit(row: &Row) -> bool {
    !row.is_comment && row.cells.iter().any(|cell| cell.contains(char::is_numeric))
}

impl Opening {
    /// The layout given by the plainest header above the first waypoint that has one.
    fn with_header(
        &self,
        text: &str,
        is_waypoint: fn(&Row) -> bool,
    ) -> Result<Option<Layout>, ImportError> {
        let mut from: usize = 0;
        for (index, first) in self.rows.iter().enumerate() {
            if !is_waypoint(first) {
                continue;
            }
            let best = self.rows[from..index]
                .iter()
                .rev()
                .filter_map(|row| {
                    let names = self.names(text, row, first)?;
                    let header = Header::of(&names)?;
                    Some((row, names, header))
                })
                .min_by_key(|(row, _, header)| (header.doubt, row.is_comment));
            if let Some((row, names, header)) = best {
                return self.under(row, names, &header).map(Some);
            }
            from = index + 1;
        }
        Ok(None)
    }

    /// The row's cells as names for the columns of `first`, unless it is plainly prose.
    fn names(&self, text: &str, row: &Row, first: &Row) -> Option<Vec<String>> {
        let width = first.cells.len();
        let mut names = row.cells.clone();
        if self.separator != b' ' {
            return Some(names);
        }
        // The mark of `# x y` or `# columns: x y` names no column.
        while names.len() > width && (names[0].is_empty() || names[0].ends_with(':')) {
            names.remove(0);
        }
        if names.len() > width && Header::of(&names).is_some() {
            // In an aligned table, names of several words are two or more spaces apart.
            let line = text.lines().nth(row.line - 1)?.trim_start_matches('#');
            let wide: Vec<String> = line
                .split("  ")
                .map(|name| name.trim().to_owned())
                .filter(|name| !name.is_empty())
                .collect();
            if wide.len() > 1 || row.is_comment {
                names = wide;
            }
        }
        let is_prose = names.len() != width && (row.is_comment || names.len() > width + 1);
        (!is_prose).then_some(names)
    }

    fn under(&self, row: &Row, names: Vec<String>, header: &Header) -> Result<Layout, ImportError> {
        for (axis, columns) in ["x", "y"].into_iter().zip(&header.columns) {
            if let [first, second, ..] = columns[..] {
                let detail = format!(
                    "both {} and {} could be {axis}; name just one column {axis}",
                    quote(&names[first]),
                    quote(&names[second]),
                );
                return Err(ImportError::ambiguous(detail).at(row.line));
            }
        }
        // Rows of units or dashes may stand between the header and the numbers.
        let columns = [header.columns[0][0], header.columns[1][0]];
        let first = self.rows.iter().find(|below| {
            below.line > row.line && columns.iter().any(|column| is_value(below.cell(*column)))
        });
        Ok(Layout {
            separator: self.separator,
            columns,
            names,
            first_line: first.map_or(row.line + 1, |first| first.line),
        })
    }

    fn without_header(&self, draft: &mut Draft) -> Result<Layout, ImportError> {
        let table: Vec<&Row> = self.rows.iter().filter(|row| !row.is_comment).collect();
        // A damaged first waypoint must not pass for a title, nor `Track 1` for a waypoint.
        let is_damaged = |row: &Row| -> bool {
            let has_value = |column| row.cell(column).is_empty() || is_value(row.cell(column));
            (is_number(row.cell(0)) && row.cells.len() > 1 && self.separator != b' ')
                || (is_number(row.cell(1)) && has_value(0))
        };
        let start = table
            .iter()
            .position(|row| is_numeric(row) || is_damaged(row))
            .unwrap_or_default();
        let first = table[start];
        let width = first.cells.len();
        // pandas numbers columns that have no names, and leaves the corner above its index empty.
        let is_numbered = |cells: &[String]| {
            cells.len() > 1 && cells.iter().zip(0..).all(|(cell, n)| cell.parse() == Ok(n))
        };
        if let Some(second) = table.get(start + 1) {
            if first.cell(0).is_empty()
                && is_numbered(&first.cells[1..])
                && !second.cell(0).is_empty()
            {
                let (separator, names) = (self.separator, first.cells.clone());
                if width > 3 {
                    draft.warn(
                        "the columns have no names, so 0 and 1 are used as x and y".to_owned(),
                    );
                }
                return Ok(Layout {
                    separator,
                    columns: [1, 2],
                    names,
                    first_line: second.line,
                });
            } else if is_numbered(&first.cells) {
                draft.warn(format!(
                    "line {}: {} is read as a waypoint, but may be the header that pandas writes; name the columns x and y",
                    first.line,
                    quote(&first.cells.join(","))
                ));
            }
        }
        if let Some(above) = table[..start].last() {
            let found = quote(&above.cells.join(", "));
            if above.cells.len() == width && width > 2 {
                let detail = format!("no columns are named x and y among {found}");
                return Err(ImportError::ambiguous(detail).at(above.line));
            }
            draft.warn(format!(
                "line {}: {found} names no x and y, so the first two columns are used",
                above.line
            ));
        } else if width > 2 {
            draft.warn(format!(
                "there are {width} columns and no header, so the first two are used as x and y"
            ));
        }
        // Spreadsheets keep an empty margin on the left.
        let margin = table[start..]
            .iter()
            .map(|row| row.cells.iter().take_while(|cell| cell.is_empty()).count())
            .min()
            .unwrap_or_default();
        Ok(Layout {
            separator: self.separator,
            columns: [margin, margin + 1],
            names: Vec::new(),
            first_line: first.line,
        })
    }
}
