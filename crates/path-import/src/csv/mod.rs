//! Reads a table of waypoints as one open path, or as the nodes of a network.

mod header;
mod layout;
pub(crate) mod links;
mod number;
mod rows;

use std::path::Path;

use path_core::{MAX_COORDINATE, Vec2};

use crate::draft::Draft;
use crate::error::quote;
use crate::level::Labels;
use crate::{ImportError, Level, limits};
use layout::Layout;
use number::{Mark, is_number, is_value};
use rows::{Row, rows};

/// The labels of the rows that spreadsheets add below a table.
const SUMMARIES: [&str; 6] = [
    "total",
    "totals",
    "subtotal",
    "grand total",
    "sum",
    "average",
];

/// The text with one kind of line end.
fn lines(text: &str) -> Result<String, ImportError> {
    if text.contains('\0') {
        return Err(ImportError::malformed(
            "this is not text in UTF-8, or in UTF-16 with a byte order mark; save it as CSV UTF-8",
        ));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

pub(crate) fn read(text: &str, file: Option<&Path>) -> Result<Level, ImportError> {
    let (text, mut draft) = (lines(text)?, Draft::default());
    if let Some(layout) = layout::find(&text, &mut draft)? {
        let points = waypoints(&text, &layout, &mut draft, |_| {})?;
        let stem = file.and_then(Path::file_stem).unwrap_or_default();
        let labels = draft.label(Labels {
            name: stem.to_string_lossy().into_owned(),
            ..Labels::default()
        })?;
        draft.add(&labels, points, false)?;
    }
    draft.finish("at least two rows, each with a number for x and one for y")
}

fn body<'a>(text: &'a str, layout: &'a Layout) -> impl Iterator<Item = Row> + 'a {
    let is_waypoint = |row: &Row| {
        let mut columns = layout.columns.iter();
        row.label.is_some() && columns.all(|&column| column > 0 && is_number(row.cell(column)))
    };
    rows(text, layout.separator)
        .filter(move |row| row.line >= layout.first_line && (!row.is_comment || is_waypoint(row)))
}

/// Whether a row with a label such as `#2` is a waypoint, and not one that was commented out.
/// `plain` is the first cell of a row without the mark.
fn is_meant(row: &Row, plain: Option<&str>, draft: &mut Draft) -> bool {
    let is_colour =
        matches!(row.cell(0).len(), 6 | 8) && u32::from_str_radix(row.cell(0), 16).is_ok();
    let Some(plain) = plain.filter(|_| !row.is_quoted && !is_colour) else {
        return true;
    };
    let is_meant = !(is_number(plain) && is_number(row.cell(0)));
    draft.warn(match is_meant {
        true => format!(
            "line {} starts with #, and is read; a comment needs a space after that",
            row.line
        ),
        false => format!(
            "line {} is left out as a comment; put its first cell in quotes to have it read",
            row.line
        ),
    });
    is_meant
}

/// The first coordinate that can be read only one way decides. Failing that, another column does.
fn decimal_mark(text: &str, layout: &Layout, draft: &mut Draft) -> Result<Mark, ImportError> {
    let mut elsewhere: Option<Mark> = None;
    let mut unclear: Option<(usize, String)> = None;
    let mut has_whole_numbers: bool = false;
    for row in body(text, layout).take(limits::WAYPOINTS.most) {
        for cell in layout.columns.map(|column| row.cell(column)) {
            if let Some(mark) = Mark::shown_by(cell) {
                return Ok(mark);
            }
            has_whole_numbers |= cell.parse::<i64>().is_ok();
            if unclear.is_none() && Mark::Point.parse(cell) != Mark::Comma.parse(cell) {
                unclear = Some((row.line, cell.to_owned()));
            }
        }
        elsewhere = elsewhere.or_else(|| row.cells.iter().find_map(|cell| Mark::shown_by(cell)));
    }
    let (Some((line, cell)), None) = (unclear, elsewhere) else {
        return Ok(elsewhere.unwrap_or(Mark::Point));
    };
    let mark = if cell.contains(',') {
        Mark::Comma
    } else {
        Mark::Point
    };
    let doubt = format!(
        "{} may have three decimals or grouped thousands",
        quote(&cell)
    );
    // Semicolons come from regions with decimal commas, where either reading is usual.
    match (layout.separator, mark) {
        (b';', _) if !has_whole_numbers => {
            draft.warn(format!("line {line}: {doubt}, and is read as decimals"))
        }
        (b';', _) | (_, Mark::Comma) => {
            let detail = format!("{doubt}; write no grouping, or a fourth decimal");
            return Err(ImportError::ambiguous(detail).at(line));
        }
        (_, Mark::Point) => {}
    }
    Ok(mark)
}

/// `watch` sees the row of each.
fn waypoints(
    text: &str,
    layout: &Layout,
    draft: &mut Draft,
    mut watch: impl FnMut(&Row),
) -> Result<Vec<Vec2>, ImportError> {
    let mark = decimal_mark(text, layout, draft)?;
    let plain = body(text, layout).find(|row| !row.is_comment);
    let height = layout.names.iter().position(|name| header::is_height(name));
    let mut first_height: Option<String> = None;
    let mut points: Vec<Vec2> = Vec::new();
    // A row with no number is a note if it stands below the table, and a fault inside it.
    let mut note: Option<Row> = None;
    for row in body(text, layout) {
        if row.cells == layout.names
            || row.is_comment && !is_meant(&row, plain.as_ref().map(|row| row.cell(0)), draft)
        {
            continue;
        }
        check_quotes(&row, layout)?;
        let cells = layout.columns.map(|column| row.cell(column));
        if cells == ["", ""] {
            draft.warn(format!("line {} is left out: it has no x and y", row.line));
        } else if row.cells.iter().any(|cell| is_summary(cell)) {
            draft.warn(format!("line {} is left out: it is a summary", row.line));
        } else if !row.cells.iter().any(|cell| is_number(cell)) && !cells.into_iter().all(is_value)
        {
            note.get_or_insert(row);
        } else {
            if !layout.names.is_empty()
                && row
                    .cells
                    .iter()
                    .skip(layout.names.len())
                    .any(|cell| is_number(cell))
            {
                draft.warn("some rows have more numbers than the header has names".to_owned());
            }
            if let Some(z) = height.map(|column| row.cell(column))
                && first_height.get_or_insert_with(|| z.to_owned()) != z
            {
                draft.warn("z varies, and is left out".to_owned());
            }
            let row = note.as_ref().unwrap_or(&row);
            watch(row);
            points.push(point(row, layout, mark).map_err(|e| e.at(row.line))?);
            limits::WAYPOINTS.check(points.len())?;
        }
    }
    if let Some(Row { line, cells, .. }) = note {
        let found = quote(&cells.join(" "));
        draft.warn(format!("line {line}: the table ends at {found}"));
    }
    Ok(points)
}

fn is_summary(cell: &str) -> bool {
    let label = cell.trim_end_matches(':');
    SUMMARIES
        .iter()
        .any(|summary| summary.eq_ignore_ascii_case(label))
}

/// A quote that is never closed would swallow the rows below it.
fn check_quotes(row: &Row, layout: &Layout) -> Result<(), ImportError> {
    let is_waypoint = |line: &str| -> bool {
        let cells: Vec<&str> = line.split(char::from(layout.separator)).collect();
        let number = |column: &usize| cells.get(*column).is_some_and(|c| is_number(c.trim()));
        layout.columns.iter().all(number)
    };
    let swallows = |cell: &String| -> bool { cell.lines().skip(1).any(is_waypoint) };
    if row.cells.iter().any(swallows) {
        return Err(ImportError::malformed("a quote is not closed").at(row.line));
    }
    Ok(())
}

fn point(row: &Row, layout: &Layout, mark: Mark) -> Result<Vec2, ImportError> {
    let (found, named) = (row.cells.len(), layout.names.len());
    let is_digits = |cell: &String| !cell.is_empty() && cell.bytes().all(|b| b.is_ascii_digit());
    // `1,5,2,5` under `x,y` may be two numbers with decimal commas.
    let split_decimals = layout.separator == b','
        && found > named
        && row.cells[1..].iter().any(is_digits)
        && is_number(&row.cells[found - 1]);
    let shifted = layout.separator == b' ' && found != named && {
        let last = layout.columns[0].max(layout.columns[1]);
        found < named && last > 1 || found > named && row.cells.iter().all(|c| is_number(c))
    };
    if named > 0 && (split_decimals || shifted) {
        return Err(ImportError::ambiguous(format!(
            "this row has {found} cells and the header {named}; name every column, and \
             separate cells with semicolons if numbers hold commas or spaces"
        )));
    }
    Ok(Vec2::new(
        coordinate("x", row.cell(layout.columns[0]), mark)?,
        coordinate("y", row.cell(layout.columns[1]), mark)?,
    ))
}

fn coordinate(axis: &str, cell: &str, mark: Mark) -> Result<f32, ImportError> {
    let fault = match mark.parse(cell) {
        Some(number) if number.abs() <= f64::from(MAX_COORDINATE) => return Ok(number as f32),
        Some(_) => format!("is past the limit of ±{MAX_COORDINATE:e}"),
        None if cell.is_empty() => {
            return Err(ImportError::malformed(format!("{axis} is missing")));
        }
        None if is_number(cell) => "has another decimal mark than the numbers before it".to_owned(),
        None => "is not a finite number".to_owned(),
    };
    let detail = format!("{axis} is {}, which {fault}", quote(cell));
    Err(ImportError::malformed(detail))
}
