//! What the colours and marks of a picture mean.

use super::capture::Shape;
use super::colors::{self, Rgb};
use super::floor::BUILT;
use super::recording::Recording;

/// The player's style has a class of each name.
#[derive(Clone, Copy, Debug)]
pub(super) enum Mark {
    Disc,
    Ring,
    Square,
    Frame,
    Bar,
    Diamond,
}

#[derive(Debug)]
pub(super) struct Entry<'a> {
    pub(super) name: &'a str,
    pub(super) color: Rgb,
    pub(super) mark: Mark,
}

/// The spawners, and then the other things that the run shows.
pub(super) fn entries(recording: &Recording) -> Vec<Entry<'_>> {
    let entry = |name, color, mark| Entry { name, color, mark };
    let mut all = Vec::from_iter(recording.groups.iter().enumerate().map(|(index, group)| {
        let mark = if matches!(group.shape, Shape::Box(_)) {
            Mark::Square
        } else {
            Mark::Disc
        };
        entry(&group.name, colors::of_group(index), mark)
    }));
    all.sort_by_cached_key(|entry| in_natural_order(entry.name));

    let (scenery, floor) = (&recording.scenery, recording.scenery.floor.as_ref());
    let any_waits = (recording.frames.iter()).any(|at| at.samples.iter().any(|one| one.waiting));
    let any_built = floor.is_some_and(|floor| floor.changes.iter().any(|change| change.2 == BUILT));
    let others = [
        (any_waits, "waiting", colors::WAITING, Mark::Ring),
        (
            !recording.sparks.all.is_empty(),
            "hit",
            colors::HIT,
            Mark::Ring,
        ),
        (
            !scenery.layout.gates.is_empty(),
            "closed gate",
            colors::WAITING,
            Mark::Bar,
        ),
        (
            !scenery.layout.merges.is_empty(),
            "merge",
            colors::OUTLINE,
            Mark::Diamond,
        ),
        (
            floor.is_some_and(|floor| !floor.goals.is_empty()),
            "goal",
            colors::OUTLINE,
            Mark::Diamond,
        ),
        (
            any_built,
            "new wall",
            colors::CELLS[usize::from(BUILT)],
            Mark::Square,
        ),
        (
            !scenery.blocks.is_empty(),
            "block",
            colors::LINE,
            Mark::Square,
        ),
        (
            scenery.arenas().next().is_some(),
            "arena",
            colors::OUTLINE,
            Mark::Frame,
        ),
    ];
    let shown = others.into_iter().filter(|other| other.0);
    all.extend(shown.map(|(_, name, color, mark)| entry(name, color, mark)));
    all
}

/// A key that puts "wave 2" before "Wave 10".
fn in_natural_order(name: &str) -> Vec<(usize, Vec<u8>)> {
    let name = name.to_lowercase();
    let runs = (name.as_bytes()).chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let key = |run: &[u8]| match run[0].is_ascii_digit() {
        true => {
            let digits = Vec::from_iter(run.iter().copied().skip_while(|&digit| digit == b'0'));
            (digits.len(), digits)
        }
        false => (usize::MAX, run.to_vec()),
    };
    runs.map(key).collect()
}
