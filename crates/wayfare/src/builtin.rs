//! The scenes that are built into the command, and `wayfare scenes`.

use anyhow::{Context, Result};

use crate::cli::ScenesArgs;
use crate::output;

/// Each scene's name and text. The text starts with a comment that says what it shows.
pub(crate) const SCENES: [(&str, &str); 10] = [
    (
        "tower-defense",
        include_str!("../scenes/tower-defense.toml"),
    ),
    ("bullets", include_str!("../scenes/bullets.toml")),
    ("swarm", include_str!("../scenes/swarm.toml")),
    ("platformer", include_str!("../scenes/platformer.toml")),
    ("merge", include_str!("../scenes/merge.toml")),
    ("city", include_str!("../scenes/city.toml")),
    ("factory", include_str!("../scenes/factory.toml")),
    ("horde", include_str!("../scenes/horde.toml")),
    ("flock", include_str!("../scenes/flock.toml")),
    ("maze", include_str!("../scenes/maze.toml")),
];

pub(crate) fn find(name: &str) -> Result<&'static str> {
    let scene = SCENES.into_iter().find(|&(known, _)| known == name);
    scene.map(|(_, text)| text).with_context(|| {
        let names = SCENES.map(|(name, _)| name).join(", ");
        format!("no built-in scene has this name; they are {names}")
    })
}

pub(crate) fn show(args: &ScenesArgs) -> Result<()> {
    if let Some(name) = &args.name {
        return output::print(find(name).context(name.clone())?);
    }
    let lines = SCENES.map(|(name, text)| {
        let summary = text.lines().next().unwrap_or("").trim_start_matches("# ");
        format!("{name:15}{summary}\n")
    });
    output::print(&lines.concat())
}
