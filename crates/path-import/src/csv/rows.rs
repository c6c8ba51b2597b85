//! Splits text into rows of cells.

use csv::ReaderBuilder;

use super::number::is_number;

/// Cells further to the right are not looked at.
const COLUMNS: usize = 1024;

/// What stands between cells. A space stands for any run of white space.
pub(super) type Separator = u8;

/// Commas and spaces come last, since they also occur inside numbers.
pub(super) const SEPARATORS: [Separator; 5] = *b"\t;|, ";

/// A row that is not empty.
pub(super) struct Row {
    pub(super) line: usize,
    /// Trimmed, with no comment mark and no empty cells at the end.
    pub(super) cells: Vec<String>,
    pub(super) is_comment: bool,
    /// The first cell as it was, if its `#` may be a label's, as in `#2` or `#00ff00`.
    pub(super) label: Option<String>,
    /// Whether the first cell stood in quotes.
    pub(super) is_quoted: bool,
}

impl Row {
    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    fn new(line: usize, mut cells: Vec<String>, text: &str) -> Option<Self> {
        while cells.last()?.is_empty() {
            cells.pop();
        }
        let is_comment = is_comment(&cells[0]);
        let is_label = |rest: &str| rest.starts_with(char::is_alphanumeric);
        let label = (cells[0].strip_prefix('#').is_some_and(is_label) && is_comment)
            .then(|| cells[0].clone());
        if is_comment {
            cells[0] = clean(cells[0].trim_start_matches(['#', '%', '/']));
        }
        Some(Self {
            line,
            cells,
            is_comment,
            label,
            is_quoted: text.trim_start().starts_with('"'),
        })
    }
}

/// A spreadsheet's error values, such as `#N/A` and `#REF!`, are bad cells and not comments.
fn is_comment(cell: &str) -> bool {
    let is_error = cell == "#N/A"
        || (cell.ends_with(['!', '?']) && !cell.contains(|c: char| c.is_lowercase() || c == ' '));
    (cell.starts_with(['#', '%']) || cell.starts_with("//")) && !is_error
}

fn clean(cell: &str) -> String {
    let cell = match cell.split_once('#') {
        Some((number, _remark)) if is_number(number.trim()) => number,
        _ => cell,
    };
    cell.trim().trim_matches(['"', '\'']).trim().to_owned()
}

/// The rows of `text`, whose lines end in `\n`.
pub(super) fn rows(text: &str, separator: Separator) -> Box<dyn Iterator<Item = Row> + '_> {
    if separator == b' ' {
        let lines = text.lines().zip(1..);
        return Box::new(lines.filter_map(|(text, line)| Row::new(line, split_words(text), text)));
    }
    let reader = ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    // A flexible reader of valid text in memory has no way to fail.
    let records = reader.into_records().flatten();
    Box::new(records.filter_map(|record| {
        // A record's position lies before the empty lines above it.
        let position = record.position()?;
        let rest = text.get(position.byte() as usize..)?;
        let empty = rest.len() - rest.trim_start_matches('\n').len();
        let line = position.line() as usize + empty;
        Row::new(line, record.iter().take(COLUMNS).map(clean).collect(), rest)
    }))
}

/// Splits at white space. A unit in brackets stays with the word before it, as in `x (m)`, and
/// so does what is inside quotes.
fn split_words(line: &str) -> Vec<String> {
    let mut cells: Vec<String> = Vec::new();
    let mut quoted: bool = false;
    for word in line.split_whitespace().take(COLUMNS) {
        match cells.last_mut() {
            Some(last) if quoted || word.starts_with(['(', '[']) => last.extend([" ", word]),
            _ => cells.push(word.to_owned()),
        }
        quoted ^= word.matches('"').count() % 2 == 1;
    }
    cells.iter().map(|cell| clean(cell)).collect()
}
