//! Reads a table of nodes and one of the links between them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use path_core::Vec2;

use super::header::words;
use super::layout::{self, OPENING_ROWS};
use super::number::Mark;
use super::rows::{Row, SEPARATORS, rows};
use crate::draft::Draft;
use crate::error::quote;
use crate::file_text::{decode, load};
use crate::level::Labels;
use crate::{ImportError, Level, Property, limits};

/// What the columns of a link's two ends are called, once words such as `node` and `id` are left out.
const ENDS: [[&str; 2]; 9] = [
    ["start", "end"],
    ["from", "to"],
    ["source", "target"],
    ["source", "destination"],
    ["origin", "destination"],
    ["src", "dst"],
    ["u", "v"],
    ["a", "b"],
    ["1", "2"],
];
const NAME_WORDS: [&str; 7] = ["name", "id", "osmid", "node", "label", "key", "index"];

/// Reads a CSV table of nodes, with a name or id, x and y, and one of links, with a start and an end.
/// Each link is a straight path, whose properties are its other columns. [`Level::road_network`] joins them.
///
/// # Errors
/// If a file cannot be read, a table lacks a column, or a link names no node.
pub fn read_link_files(
    nodes: impl AsRef<Path>,
    links: impl AsRef<Path>,
) -> Result<Level, ImportError> {
    let (nodes, links, mut draft) = (nodes.as_ref(), links.as_ref(), Draft::default());
    let read = load(nodes).and_then(|bytes| Nodes::read(&bytes, &mut draft));
    let read = read.map_err(|error| error.in_file(nodes))?;
    draft.linked_files.push(links.to_owned());
    (load(links).and_then(|bytes| read.link(&bytes, draft))).map_err(|error| error.in_file(links))
}

/// The same from memory.
///
/// ```
/// let level = path_import::read_link_bytes("name,x,y\nmine,0,0\nmill,3,4", "start,end\nmine,mill")?;
/// assert_eq!(level.paths()[0].name(), "mine to mill");
/// # Ok::<(), path_import::ImportError>(())
/// ```
///
/// # Errors
/// As for [`read_link_files`].
pub fn read_link_bytes(
    nodes: impl AsRef<[u8]>,
    links: impl AsRef<[u8]>,
) -> Result<Level, ImportError> {
    let mut draft = Draft::default();
    Nodes::read(nodes.as_ref(), &mut draft)?.link(links.as_ref(), draft)
}

fn text_of(bytes: &[u8]) -> Result<String, ImportError> {
    limits::BYTES.check(bytes.len())?;
    super::lines(&decode(bytes))
}

/// A cell, with any `#` that it had.
fn cell(row: &Row, column: usize) -> &str {
    row.label
        .as_deref()
        .filter(|_| column == 0)
        .unwrap_or(row.cell(column))
}

/// The nodes by the cells of one column. `None` is for a text that several have.
#[derive(Default)]
struct Names {
    /// The column's.
    title: String,
    exact: BTreeMap<String, Option<usize>>,
    /// In any letter case, and with `7.0` for `7`.
    loose: BTreeMap<String, Option<usize>>,
}

impl Names {
    fn loosen(name: &str) -> String {
        name.strip_suffix(".0").unwrap_or(name).to_lowercase()
    }

    /// Lower for a column that links are more likely to go by. `end` is the title of one of theirs.
    fn doubt(&self, end: &str) -> u8 {
        let has = |word: &str| words(&self.title).iter().any(|own| own == word);
        match end.to_lowercase().contains("name") {
            true if has("name") => 0,
            _ if has("id") || has("osmid") => 1,
            _ => 2 + u8::from(has("index")),
        }
    }

    fn add(&mut self, name: &str, node: usize) {
        for (map, key) in [
            (&mut self.exact, name.to_owned()),
            (&mut self.loose, Self::loosen(name)),
        ] {
            map.entry(key)
                .and_modify(|only| *only = None)
                .or_insert(Some(node));
        }
    }

    fn get(&self, name: &str) -> Result<usize, String> {
        match self
            .exact
            .get(name)
            .or_else(|| self.loose.get(&Self::loosen(name)))
        {
            _ if name.is_empty() => Err("the link lacks an end".to_owned()),
            Some(&Some(node)) => Ok(node),
            Some(None) => Err(format!("several nodes are called {}", quote(name))),
            None => Err(format!("no node is called {}", quote(name))),
        }
    }
}

struct Nodes {
    points: Vec<Vec2>,
    /// For each column that may name them.
    names: Vec<Names>,
}

impl Nodes {
    fn read(bytes: &[u8], draft: &mut Draft) -> Result<Self, ImportError> {
        let text = text_of(bytes)?;
        let unnamed =
            || ImportError::malformed("the nodes need a header with x, y and a name or id");
        let layout = layout::find(&text, draft)?.ok_or_else(unnamed)?;
        let others = (0..layout.names.len()).filter(|column| !layout.columns.contains(column));
        let is_name = |&column: &usize| {
            (words(&layout.names[column]).iter()).any(|word| NAME_WORDS.contains(&&**word))
        };
        let mut columns = Vec::from_iter(others.clone().filter(is_name).take(4));
        columns.extend(others.take(1).filter(|column| !is_name(column)));
        if columns.is_empty() {
            return Err(unnamed());
        }
        let (mut names, mut count): (Vec<Names>, usize) = (
            columns
                .iter()
                .map(|&column| Names {
                    title: layout.names[column].clone(),
                    ..Names::default()
                })
                .collect(),
            0,
        );
        let points = super::waypoints(&text, &layout, draft, |row| {
            (names.iter_mut().zip(&columns))
                .for_each(|(names, &column)| names.add(cell(row, column), count));
            count += 1;
        })?;
        Ok(Self { points, names })
    }

    fn link(&self, bytes: &[u8], mut draft: Draft) -> Result<Level, ImportError> {
        let text = text_of(bytes)?;
        let found = SEPARATORS.into_iter().find_map(|separator| {
            let mut opening = rows(&text, separator).take(OPENING_ROWS);
            opening.find_map(|row| Some((separator, ends(&row)?, row)))
        });
        let (separator, ends, header) = found.ok_or_else(|| {
            ImportError::malformed(
                "the links need a header with start and end, from and to, or source and target",
            )
        })?;
        let is_node = |name: &String| {
            self.names
                .iter()
                .any(|names| names.exact.contains_key(name))
        };
        let body = || {
            let below = rows(&text, separator)
                .filter(|row| row.line > header.line && row.cells != header.cells);
            below.filter(|row| {
                !row.is_comment
                    || row
                        .label
                        .as_ref()
                        .is_some_and(|label| row.is_quoted || is_node(label))
            })
        };
        // A table may have both ids and names.
        let misses = |names: &&Names| {
            let is_missed = |row: &Row| ends.iter().any(|&end| names.get(cell(row, end)).is_err());
            body().take(OPENING_ROWS).filter(is_missed).count()
        };
        let names = self
            .names
            .iter()
            .min_by_key(|names| (misses(names), names.doubt(header.cell(ends[0]))))
            .expect("the nodes have names");
        let differs = |other: &Names| {
            let mut cells = body()
                .take(OPENING_ROWS)
                .map(|row| cell(&row, ends[0]).to_owned());
            misses(&other) == 0 && cells.any(|name| other.get(&name) != names.get(&name))
        };
        if let Some(other) = self.names.iter().find(|other| differs(other)) {
            let (own, other) = (quote(&names.title), quote(&other.title));
            draft.warn(format!(
                "the links go by the nodes' {own}, though {other} would fit too"
            ));
        }
        if header
            .cells
            .iter()
            .any(|title| ["geometry", "wkt"].contains(&&*title.to_lowercase()))
        {
            draft.warn("each link is straight, and x and y are not projected; for a map's geometry, export GeoJSON".to_owned());
        }
        let mut is_linked: Vec<bool> = vec![false; self.points.len()];
        for row in body() {
            let [start, end] = ends.map(|end| names.get(cell(&row, end)));
            let is_note = row.cells.iter().filter(|cell| !cell.is_empty()).count() == 1;
            if start.is_err()
                && end.is_err()
                && (is_note || row.cells.iter().any(|cell| super::is_summary(cell)))
            {
                draft.warn(format!(
                    "line {} of the links is left out: it names no nodes",
                    row.line
                ));
                continue;
            }
            let nodes = (start.and_then(|start| Ok([start, end?])))
                .map_err(|fault| ImportError::malformed(fault).at(row.line))?;
            let labels: Arc<Labels> = draft.label(labels(&row, &header, ends, separator))?;
            draft.add(&labels, nodes.map(|node| self.points[node]).to_vec(), false)?;
            nodes.into_iter().for_each(|node| is_linked[node] = true);
        }
        (is_linked.iter().filter(|is_linked| !**is_linked))
            .for_each(|_| draft.leave_out("unlinked node"));
        draft.finish("a row with a start and an end")
    }
}

/// The columns of the start and the end, if this row is the header.
fn ends(row: &Row) -> Option<[usize; 2]> {
    let plain = |cell: &String| {
        let cell = cell
            .to_lowercase()
            .replace(|letter: char| !letter.is_alphanumeric(), "");
        let word = ["node", "name", "id"]
            .iter()
            .fold(cell.clone(), |rest, word| rest.replace(word, ""));
        // `1,2` is a link, and `node1,node2` a header.
        Some(word).filter(|_| cell.contains(char::is_alphabetic))
    };
    let names = Vec::from_iter(row.cells.iter().map(plain));
    let column = |word: &str| names.iter().position(|name| name.as_deref() == Some(word));
    ENDS.iter()
        .find_map(|&[start, end]| Some([column(start)?, column(end)?]))
}

fn labels(row: &Row, header: &Row, ends: [usize; 2], separator: u8) -> Labels {
    let mut labels = Labels::default();
    for (column, name) in header.cells.iter().enumerate() {
        let value = cell(row, column).to_owned();
        match name.to_lowercase().as_str() {
            _ if value.is_empty() || ends.contains(&column) => {}
            "name" => labels.name = value,
            "id" | "link_id" | "edge_id" => labels.id = value,
            "class" | "type" => labels.classes.push(value),
            _ => {
                let decimal = Mark::Comma
                    .parse(&value)
                    .filter(|_| separator == b';' && value.contains(','));
                (labels.properties).insert(
                    name.clone(),
                    decimal.map_or(Property::Text(value), Property::Number),
                );
            }
        }
    }
    if labels.name.is_empty() {
        labels.name = format!("{} to {}", cell(row, ends[0]), cell(row, ends[1]));
    }
    labels
}
