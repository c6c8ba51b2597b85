//! Scene files: TOML in, a simulation at tick 0 out.

mod body;
mod controls;
mod document;
mod drive;
mod fingerprint;
mod follow;
mod free;
mod goal;
mod grid;
mod navigate;
mod network;
mod patrol;
mod place;
mod roads;
mod shapes;
mod shuttle;
mod source;
mod spawner;
mod target;
mod values;
mod waves;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use ecs_crowd::Layers;
use ecs_motion::{Block, PathId, Position};
use path_grid::{FieldId, Grid};

use self::document::{Document, Item, Table, line_at};
use self::network::{Network, Plan};
use self::shapes::Shapes;
use crate::landscape::Landscape;
use crate::limits::{MAX_SCENE_BYTES, MAX_TICK_RATE, MIN_TICK_RATE, ticks_in};
use crate::simulation::Simulation;

const KEYS: &[&str] = &[
    "version",
    "title",
    "seed",
    "tick_rate",
    "seconds",
    "grid",
    "fields",
    "paths",
    "blocks",
    "network",
    "spawners",
];

/// What the command line puts in place of a scene's own values.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Overrides {
    pub(crate) seed: Option<u64>,
    pub(crate) seconds: Option<f64>,
}

/// A scene that is being read.
struct Stage<'a> {
    simulation: Simulation,
    /// What file names are relative to.
    folder: &'a Path,
    warnings: &'a mut Vec<String>,
    /// A name stands for several paths if it selects several from a level.
    paths: BTreeMap<String, Vec<PathId>>,
    grid: Option<Grid>,
    fields: BTreeMap<String, FieldId>,
    network: Option<Network>,
    spawners: BTreeMap<String, spawn::SpawnerId>,
    layers: BTreeMap<String, Layers>,
    /// The layers whose bodies some hit knocks back.
    pushed: Layers,
    /// The counts of the waves read so far.
    entities: u64,
    /// The stops of the shuttles read so far.
    stops: usize,
}

impl Stage<'_> {
    /// The level that a `file` key names.
    fn level_file(&mut self, key: &Item<'_>) -> Result<PathBuf> {
        let file = self.folder.join(key.text()?);
        self.simulation.levels.push(file.clone());
        Ok(file)
    }
}

/// The text of a scene file.
pub(crate) fn read(file: &Path) -> Result<String> {
    let name = file.display();
    let mut bytes: Vec<u8> = Vec::new();
    File::open(file)
        .and_then(|opened| opened.take(MAX_SCENE_BYTES + 1).read_to_end(&mut bytes))
        .with_context(|| format!("{name}: cannot read the file"))?;
    ensure!(
        bytes.len() as u64 <= MAX_SCENE_BYTES,
        "{name}: past the limit of {} MiB for a scene",
        MAX_SCENE_BYTES >> 20
    );
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed {
        let line = line_at(&text, text.find('\u{fffd}').unwrap_or(0));
        bail!("{name}: line {line}: the text is not UTF-8; save the file in that encoding");
    }
    Ok(text.into_owned())
}

/// Builds the scene in `text`, which came from `file`.
pub(crate) fn simulation(
    file: &Path,
    text: &str,
    overrides: Overrides,
    warnings: &mut Vec<String>,
) -> Result<Simulation> {
    let name = file.display().to_string();
    let document = Document::parse(&name, text)?;
    check_version(&document.root())?;
    let scene = document.root().table(KEYS)?;
    let mut stage: Stage<'_> = Stage {
        simulation: empty(&scene, &name, overrides)?,
        folder: file.parent().unwrap_or(Path::new("")),
        warnings,
        paths: BTreeMap::new(),
        grid: None,
        fields: BTreeMap::new(),
        network: None,
        spawners: BTreeMap::new(),
        layers: BTreeMap::new(),
        entities: 0,
        stops: 0,
        pushed: Layers::NONE,
    };
    let changes;
    (stage.grid, changes) = (scene.read("grid", |item| grid::read(item, &mut stage))?).unzip();
    let (plan, ids) = add_paths(&scene, &mut stage)?;
    for (index, item) in (0..).zip(scene.list("blocks")?) {
        let block = item.table(&["center", "size"])?;
        let entity = stage.simulation.world.spawn((
            Position(block.need("center")?.point()?),
            Block::new(block.need("size")?.size()?),
        ));
        stage.simulation.blocks.insert(entity, index);
    }
    let spawners = spawner::declare(&scene.list("spawners")?, &mut stage)?;
    stage.layers = body::layers(&spawners)?;
    stage.pushed = body::pushed(&spawners, &stage)?;
    source::check_parents(&spawners)?;
    let beacons = navigate::add_fields(&scene, &mut stage)?;
    if let Some(plan) = plan {
        stage.network = Some(network::build(&plan, &ids, &spawners, &mut stage)?);
    }
    for table in &spawners {
        spawner::add(table, &mut stage)?;
    }
    let mut simulation = stage.simulation;
    simulation.fingerprint = fingerprint::of(document.root().value());
    simulation.traffic = (stage.network).and_then(|network| network.states.into_iter().next());
    if let Some((grid, changes)) = stage.grid.zip(changes) {
        let holder = simulation.world.spawn((grid,));
        simulation.landscape = Some(Landscape::new(holder, changes, beacons));
    }
    simulation.start()?;
    Ok(simulation)
}

/// Adds the paths of `[paths]` and of the drawn edges. Returns the network's plan, and the ids of
/// all these paths.
fn add_paths<'a>(
    scene: &Table<'a>,
    stage: &mut Stage<'_>,
) -> Result<(Option<Plan<'a>>, Vec<PathId>)> {
    let mut shapes = Shapes::default();
    let mut named = Vec::new();
    for (name, item) in scene.read("paths", Item::entries)?.unwrap_or_default() {
        named.push((name, shapes.named(&item, stage)?));
    }
    let plan = scene.read("network", |item| network::plan(item, &mut shapes, stage))?;
    let ids = shapes.add_to(&mut stage.simulation.paths)?;
    for (name, indices) in named {
        stage.paths.insert(name.to_owned(), ids[indices].to_vec());
    }
    Ok((plan, ids))
}

/// Comes first, since a scene of another version may well have other keys.
fn check_version(root: &Item<'_>) -> Result<()> {
    match root.entries()?.iter().find(|(key, _)| *key == "version") {
        Some((_, version)) => version.ensure(
            version.whole(1, 1).is_ok(),
            "this wayfare reads only scenes with `version = 1`",
        ),
        None => {
            root.table(KEYS)?;
            Err(root.error("the key `version` is missing; start the scene with `version = 1`"))
        }
    }
}

/// A simulation with the scene's clock, seed and title.
fn empty(scene: &Table<'_>, file: &str, overrides: Overrides) -> Result<Simulation> {
    let seed = scene.read("seed", |item| item.whole(0, u64::MAX))?;
    let tick_rate = scene
        .read("tick_rate", |item| {
            item.within(MIN_TICK_RATE, MAX_TICK_RATE)
        })?
        .unwrap_or(60.0);
    let seconds = scene.read("seconds", Item::seconds)?.unwrap_or(10.0);
    let ticks = match overrides.seconds {
        Some(seconds) => ticks_in(seconds, tick_rate).context("--seconds")?,
        None => {
            (scene.get("seconds").unwrap_or(&scene.item)).blame(ticks_in(seconds, tick_rate))?
        }
    };
    let mut simulation =
        Simulation::new(file.to_owned(), tick_rate, ticks, overrides.seed.or(seed));
    if let Some(title) = scene.read("title", Item::text)? {
        simulation.title = title.to_owned();
    }
    Ok(simulation)
}
