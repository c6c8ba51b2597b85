//! Joins a level's paths into a graph.

mod tags;

use std::collections::HashMap;

use path_core::internal::{MAX_PIECES, count_pieces};
use path_core::{EdgeId, GraphBuilder, PathError, PathGraph, PathSet, Vec2};

use crate::draft::bad_path;
use crate::error::quote;
use crate::warnings::Warnings;
use crate::{ErrorKind, ImportError, Level, LevelPath};
use tags::Direction;

/// A level's paths as a [`PathGraph`], split wherever they share a waypoint.
///
/// GeoJSON roads are two-way unless they are tagged one-way, and `maxspeed` becomes a limit in
/// metres a second. Other paths run as they were drawn unless `oneway` is false, and take their
/// limit from `speed_limit`.
///
/// ```
/// # #[cfg(feature = "svg")] {
/// use path_core::PathSet;
/// use path_import::{Format, read_bytes};
///
/// let drawing = r#"<svg><path id="main" d="M0 0H50H100"/><path id="ramp" d="M50 40V0"/></svg>"#;
/// let level = read_bytes(drawing, Format::Svg)?;
/// let network = level.road_network(&mut PathSet::new())?;
///
/// let edges = network.graph().edges();
/// let names: Vec<&str> = edges.map(|edge| network.source(edge.id()).name()).collect();
/// assert_eq!(names, ["main", "main", "ramp"]);
/// # }
/// # Ok::<(), path_import::ImportError>(())
/// ```
#[derive(Clone, Debug)]
pub struct RoadNetwork<'a> {
    graph: PathGraph,
    /// For each edge, the path that it is a part of.
    sources: Vec<&'a LevelPath>,
    warnings: Vec<String>,
}

impl<'a> RoadNetwork<'a> {
    /// Joins some paths of a level, and adds one path to the set for each stretch of road.
    ///
    /// The ends of stretches also join if they are at most `tolerance` apart, in the level's
    /// units. Pass 0 for a map, or for paths that were snapped to a grid.
    ///
    /// # Errors
    /// If no road has a length, one is too long, the set is full, or the tolerance is negative or
    /// not finite. The set is then unchanged.
    pub fn new(
        roads: impl IntoIterator<Item = &'a LevelPath>,
        tolerance: f32,
        paths: &mut PathSet,
    ) -> Result<Self, ImportError> {
        let mut warnings = Warnings::default();
        let mut lines: Vec<Line<'a>> = roads
            .into_iter()
            .filter_map(|road| Line::new(road, &mut warnings))
            .collect();
        if lines.is_empty() {
            return Err(warnings.no_paths("at least one road with a length", &[]));
        }
        check_size(&lines)?;
        fold_ways_back(&mut lines);
        let mut visits: HashMap<Place, usize> = HashMap::new();
        for point in lines.iter().flat_map(|line| &line.points) {
            *visits.entry(place(*point)).or_default() += 1;
        }

        let mut grown = paths.clone();
        let mut builder = GraphBuilder::new().with_tolerance(tolerance);
        let mut sources: Vec<&'a LevelPath> = Vec::new();
        for line in &lines {
            for stretch in line.stretches(&visits) {
                let id = grown
                    .add(stretch.iter().copied())
                    .map_err(|error| bad_path(&line.source.labels, error))?;
                let edges: &[EdgeId] = match line.is_two_way {
                    true => &builder.add_two_way(id),
                    false => &[builder.add(id)],
                };
                for (&edge, limit) in edges.iter().zip(line.speed_limits) {
                    builder.set_speed_limit(edge, limit);
                    sources.push(line.source);
                }
            }
        }
        let graph = builder
            .build(&grown)
            .map_err(|error| ImportError::new(ErrorKind::BadNetwork { error }))?;
        *paths = grown;
        Ok(Self {
            graph,
            sources,
            warnings: warnings.into_list(),
        })
    }

    /// The graph. Cloning it is cheap.
    pub fn graph(&self) -> &PathGraph {
        &self.graph
    }

    /// The path of the level that an edge is a part of, with its name and properties.
    ///
    /// # Panics
    /// If the edge is not in this network's graph.
    #[track_caller]
    pub fn source(&self, edge: EdgeId) -> &'a LevelPath {
        self.sources[edge.index()]
    }

    /// The roads that were left out, and the tags that were not understood.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl Level {
    /// Joins all the paths into a network, and adds its roads to the set.
    /// [`RoadNetwork::new`] does so for a selection.
    ///
    /// # Errors
    /// As for [`RoadNetwork::new`].
    pub fn road_network(&self, paths: &mut PathSet) -> Result<RoadNetwork<'_>, ImportError> {
        RoadNetwork::new(&self.paths, 0.0, paths)
    }
}

/// Refuses roads that no set could hold, before the first is added.
fn check_size(lines: &[Line<'_>]) -> Result<(), ImportError> {
    let mut pieces = 0_usize;
    for line in lines {
        pieces = pieces.saturating_add(count_pieces(&line.points, false));
        if pieces > MAX_PIECES {
            return Err(bad_path(&line.source.labels, PathError::SetFull));
        }
    }
    Ok(())
}

/// OSMnx writes a two-way road once for each direction, and calls both two-way. The second becomes
/// the way back of the first.
fn fold_ways_back(lines: &mut Vec<Line<'_>>) {
    let mut unpaired: HashMap<Vec<Place>, usize> = HashMap::new();
    let mut kept: Vec<Line<'_>> = Vec::new();
    for line in lines.drain(..) {
        if line.is_two_way {
            let mut places = Vec::from_iter(line.points.iter().copied().map(place));
            if let Some(first) = unpaired.remove(&places) {
                kept[first].speed_limits[1] = line.speed_limits[0];
                continue;
            }
            places.reverse();
            unpaired.insert(places, kept.len());
        }
        kept.push(line);
    }
    *lines = kept;
}

/// A point as a key.
type Place = [u32; 2];

fn place(point: Vec2) -> Place {
    // Adding zero makes -0 the same as 0.
    (point + 0.0).to_array().map(f32::to_bits)
}

/// A road from end to end, in the direction of travel and with no point twice in a row.
struct Line<'a> {
    source: &'a LevelPath,
    points: Vec<Vec2>,
    is_two_way: bool,
    /// Along the points, and on the way back.
    speed_limits: [Option<f32>; 2],
}

impl<'a> Line<'a> {
    fn new(source: &'a LevelPath, warnings: &mut Warnings) -> Option<Self> {
        let mut points = source.points().to_vec();
        if source.is_closed() {
            points.push(points[0]);
        }
        points.dedup();
        if points.len() < 2 {
            warnings.add(format!(
                "{} is left out: it has no length",
                quote(source.name())
            ));
            return None;
        }
        let direction = tags::direction(source, warnings);
        let mut speed_limits = tags::speed_limits(source, warnings);
        if direction == Direction::Reversed {
            points.reverse();
            speed_limits.reverse();
        }
        Some(Self {
            source,
            points,
            is_two_way: direction == Direction::Both,
            speed_limits,
        })
    }

    /// The parts between the line's ends and the points that are visited more than once.
    fn stretches(&self, visits: &HashMap<Place, usize>) -> Vec<&[Vec2]> {
        let mut stretches: Vec<&[Vec2]> = Vec::new();
        let mut start: usize = 0;
        for end in 1..self.points.len() {
            if end + 1 == self.points.len() || visits[&place(self.points[end])] > 1 {
                stretches.push(&self.points[start..=end]);
                start = end;
            }
        }
        stretches
    }
}
