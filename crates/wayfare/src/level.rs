//! Level files: reading and selecting their paths and grids, and putting followers on the paths.

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::path::Path;

use anyhow::{Context as _, Result, bail, ensure};
use ecs_motion::{Follow, Mode, PathId, PathSet, StateHasher};
use path_import::{ErrorKind, Level, LevelGrid, LevelGrids, LevelPath, ReadOptions};
use spawn::{Context, Cursor, Draft, FollowPath, InitError, Initializer, Profile, Random, Wave};

use crate::cli::{Input, Reading};
use crate::limits::{MAX_ENTITIES, PieceCount, ticks_in};
use crate::simulation::Simulation;

const TICK_RATE: f64 = 60.0;
const SECONDS: f64 = 10.0;
const COUNT: u64 = 1000;
/// Levels come in pixels, metres or tiles, so the speed is set by a lap of the longest path.
const LAP_SECONDS: f32 = 20.0;
/// How many of a level's labels an error lists.
const LABELS_SHOWN: usize = 12;

/// Reads a level, and adds its warnings under the file's name. If `select` matches none of the
/// usual paths, it asks for all shapes.
pub(crate) fn read(
    file: &Path,
    reading: &Reading,
    select: Option<&str>,
    warnings: &mut Vec<String>,
) -> Result<Level> {
    let options = ReadOptions::new().with_on_screen(reading.on_screen);
    let read = |all_shapes: bool| match &reading.links {
        Some(links) => path_import::read_link_files(file, links),
        None => options.with_all_shapes(all_shapes).read_file(file),
    };
    let mut level = read(reading.all_shapes);
    if let Some(text) = select.filter(|_| !reading.all_shapes) {
        let is_missed = match &level {
            Ok(level) => level.select(text).next().is_none(),
            Err(error) => matches!(error.kind(), ErrorKind::NoPaths { .. }),
        };
        if is_missed && let Ok(all) = read(true) {
            level = Ok(all);
        }
    }
    let level = level?;
    warnings.extend(named(file, level.warnings()));
    Ok(level)
}

/// The same for its grids.
pub(crate) fn read_grids(file: &Path, warnings: &mut Vec<String>) -> Result<LevelGrids> {
    let level = path_import::read_grid_file(file)?;
    warnings.extend(named(file, level.warnings()));
    Ok(level)
}

fn named(file: &Path, warnings: &[String]) -> impl Iterator<Item = String> {
    (warnings.iter()).map(move |warning| format!("{}: {warning}", file.display()))
}

/// The grids that match `text`, or all of them. There is at least one.
pub(crate) fn select_grids<'a>(
    level: &'a LevelGrids,
    text: Option<&str>,
) -> Result<Vec<&'a LevelGrid>> {
    let Some(text) = text else {
        return Ok(level.grids().iter().collect());
    };
    let chosen: Vec<&LevelGrid> = level.select(text).collect();
    ensure!(
        !chosen.is_empty(),
        "no grid has the name, id, group or class {text:?}; the level has {}",
        grid_labels(level.grids())
    );
    Ok(chosen)
}

pub(crate) fn single_grid<'a>(level: &'a LevelGrids, text: Option<&str>) -> Result<&'a LevelGrid> {
    match select_grids(level, text)?[..] {
        [grid] => Ok(grid),
        ref several => bail!(
            "this needs one grid, and there are {}; `select` one of {}",
            several.len(),
            grid_labels(several.iter().copied())
        ),
    }
}

/// A text for each grid that selects it: its id if it has the name of one before it.
fn grid_labels<'a>(grids: impl IntoIterator<Item = &'a LevelGrid>) -> String {
    let mut labels: BTreeSet<String> = BTreeSet::new();
    for grid in grids {
        let name = (grid.group()).map_or(grid.name().to_owned(), |group| {
            format!("{group}/{}", grid.name())
        });
        if !labels.insert(name) {
            labels.extend(grid.id().map(str::to_owned));
        }
    }
    first_few(&labels)
}

/// The paths that match `text`, or all of them. There is at least one.
pub(crate) fn select<'a>(level: &'a Level, text: Option<&str>) -> Result<Vec<&'a LevelPath>> {
    let Some(text) = text else {
        return Ok(level.paths().iter().collect());
    };
    let chosen: Vec<&LevelPath> = level.select(text).collect();
    if chosen.is_empty() {
        bail!(
            "no path has the name, id, layer or class {text:?}; the level has {}",
            labels(level.paths())
        );
    }
    Ok(chosen)
}

/// A set of these paths, in their order.
pub(crate) fn path_set(chosen: &[&LevelPath]) -> Result<PathSet> {
    let mut pieces = PieceCount::default();
    for path in chosen {
        (pieces.add(path.points(), path.is_closed())).with_context(|| path.name().to_owned())?;
    }
    let mut paths = PathSet::new();
    for path in chosen {
        path.add_to(&mut paths)
            .with_context(|| path.name().to_owned())?;
    }
    Ok(paths)
}

/// The first few texts that select some of these paths.
fn labels(paths: &[LevelPath]) -> String {
    let labels: BTreeSet<&str> = paths
        .iter()
        .flat_map(|path| [Some(path.name()), path.layer(), path.class()])
        .flatten()
        .collect();
    first_few(&labels)
}

fn first_few(labels: &BTreeSet<impl Debug>) -> String {
    let mut shown: Vec<String> = labels
        .iter()
        .take(LABELS_SHOWN)
        .map(|label| format!("{label:?}"))
        .collect();
    if labels.len() > LABELS_SHOWN {
        shown.push("more, which `wayfare paths` lists".to_owned());
    }
    shown.join(", ")
}

/// Looping followers on a level's paths.
pub(crate) fn simulation(
    input: &Input,
    seed: Option<u64>,
    warnings: &mut Vec<String>,
) -> Result<Simulation> {
    let count = input.count.unwrap_or(COUNT);
    ensure!(
        count <= u64::from(MAX_ENTITIES),
        "--count {count}: past the limit of {MAX_ENTITIES} entities"
    );
    let seconds = input.seconds.unwrap_or(SECONDS);
    let ticks = ticks_in(seconds, TICK_RATE).context("--seconds")?;
    let level = read(
        &input.file,
        &input.reading,
        input.select.as_deref(),
        warnings,
    )?;
    let title = input.file.display().to_string();

    let mut simulation = Simulation::new(title.clone(), TICK_RATE, ticks, seed);
    simulation.fingerprint = StateHasher::hash(&(
        count,
        &input.select,
        [input.reading.all_shapes, input.reading.on_screen],
    ));
    simulation.levels.push(input.file.clone());
    simulation.levels.extend_from_slice(level.linked_files());
    simulation.has_map = level.origin().is_some();
    simulation.paths = select(&level, input.select.as_deref())
        .and_then(|chosen| path_set(&chosen))
        .context(title)?;
    let first = simulation.paths.iter().next().context("no paths")?;
    let followers = Profile::new((Follow::new(first, 0.0),))
        .with_initializer(Spread::over(&simulation.paths))
        .with_waves(Wave::new(count as u32));
    simulation.registry.add("followers", followers)?;
    simulation.start()?;
    Ok(simulation)
}

/// Starts a batch at even gaps over several paths, as if they lay end to end.
struct Spread {
    /// Each path, with the length of all before it.
    starts: Vec<(PathId, f64)>,
    length: f64,
    speed: f32,
}

impl Spread {
    fn over(paths: &PathSet) -> Self {
        let (mut length, mut longest): (f64, f32) = (0.0, 0.0);
        let mut starts: Vec<(PathId, f64)> = Vec::new();
        for path in paths.iter() {
            starts.push((path.id(), length));
            length += f64::from(path.length());
            longest = longest.max(path.length());
        }
        Self {
            starts,
            length,
            speed: longest / LAP_SECONDS,
        }
    }
}

impl Initializer for Spread {
    fn initialize(
        &self,
        draft: &mut Draft<'_>,
        cursor: Cursor,
        random: &mut Random,
        context: &Context<'_>,
    ) -> Result<(), InitError> {
        let along = self.length * f64::from(cursor.index) / f64::from(cursor.count);
        let after = self.starts.partition_point(|&(_, start)| start <= along);
        let (path, start) = self.starts[after - 1];
        FollowPath::new(path, self.speed)
            .with_mode(Mode::Loop)
            .with_distance((along - start) as f32)
            .initialize(draft, cursor, random, context)
    }
}
