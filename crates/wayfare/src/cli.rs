//! The command line.

use std::fmt;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

/// Try, inspect and profile motion without writing a game.
#[derive(Debug, Parser)]
#[command(version)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Run a scene, or followers on a level's paths, and print a summary
    Run(RunArgs),
    /// List the paths and grids in a level file
    Paths(PathsArgs),
    /// List the built-in scenes, or print one
    Scenes(ScenesArgs),
    /// Draw a run: as a player for the browser, a GIF, or a PNG with trails
    Render(RenderArgs),
}

/// What to simulate.
#[derive(Debug, Args)]
pub(crate) struct Input {
    /// A scene (.toml), a built-in scene's name, or a level: CSV, Tiled, SVG, LDtk or GeoJSON
    pub(crate) file: PathBuf,
    /// The random seed, in place of the scene's
    #[arg(long)]
    pub(crate) seed: Option<u64>,
    /// The seconds to simulate, in place of the scene's [for a level: 10]
    #[arg(long, value_parser = seconds, allow_negative_numbers = true)]
    pub(crate) seconds: Option<f64>,
    /// How many followers to put on a level's paths [default: 1000]
    #[arg(long)]
    pub(crate) count: Option<u64>,
    /// Use only the level's paths with this name, id, layer or class
    #[arg(long, value_name = "TEXT")]
    pub(crate) select: Option<String>,
    #[command(flatten)]
    pub(crate) reading: Reading,
    /// How many threads step followers, free motion and crowds. The result is the same for any number
    #[cfg(feature = "parallel")]
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub(crate) threads: u16,
}

/// How to read a level's paths.
#[derive(Debug, Args)]
pub(crate) struct Reading {
    /// Also read a level's rectangles, circles, ellipses and points
    #[arg(long)]
    pub(crate) all_shapes: bool,
    /// Give an isometric Tiled map's paths in pixels of the screen
    #[arg(long)]
    pub(crate) on_screen: bool,
    /// A table of the links between the nodes that the level, a CSV, lists
    #[arg(long, value_name = "LINKS.csv")]
    pub(crate) links: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub(crate) struct RunArgs {
    #[command(flatten)]
    pub(crate) input: Input,
    /// Print the summary as one JSON object
    #[arg(long)]
    pub(crate) json: bool,
    /// Write each entity's position and heading at each tick; - for standard output
    #[arg(long, value_name = "OUT.csv")]
    pub(crate) trace: Option<PathBuf>,
    /// Write every event, in order of time; - for standard output
    #[arg(long, value_name = "OUT.csv")]
    pub(crate) events: Option<PathBuf>,
    /// Write the state at the end of the run: as JSON if the name ends in .json
    #[arg(long, value_name = "OUT")]
    pub(crate) save: Option<PathBuf>,
    /// Go on from a save of the same scene or level. --seconds still counts from time 0
    #[arg(long, value_name = "FILE")]
    pub(crate) resume: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub(crate) struct PathsArgs {
    /// A level: CSV, Tiled, SVG, LDtk, GeoJSON or a Moving AI map
    pub(crate) file: PathBuf,
    /// List only the paths and grids with this name, id, layer or class
    #[arg(long, value_name = "TEXT")]
    pub(crate) select: Option<String>,
    #[command(flatten)]
    pub(crate) reading: Reading,
    /// Print the list as one JSON object
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Debug, Args)]
pub(crate) struct ScenesArgs {
    /// The scene to print, as a start for your own
    pub(crate) name: Option<String>,
}

#[derive(Debug, Args)]
pub(crate) struct RenderArgs {
    #[command(flatten)]
    pub(crate) input: Input,
    /// The file to write: .html, .gif or .png
    #[arg(short, long, value_name = "OUT")]
    pub(crate) output: PathBuf,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse::<f64>()
        .ok()
        .filter(|seconds| seconds.is_finite() && *seconds >= 0.0)
        .ok_or("expected a number of seconds, 0 or more")
}

/// Wrong usage that shows only once the file is known. It exits with 2, as clap's errors do.
#[derive(Debug)]
pub(crate) struct Misuse(pub(crate) String);

impl fmt::Display for Misuse {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Misuse {}
