//! `--trace`: every entity at every tick, as CSV.

use std::borrow::Cow;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use ecs_motion::{Follow, Heading, PathSet, Position, Vec2};
use spawn::{Spawned, Spawner};

use crate::simulation::Simulation;

pub(crate) struct Trace<'a> {
    file: &'a Path,
    writer: csv::Writer<&'a mut dyn Write>,
}

/// A spawner's name, an index, a position and a heading.
type Row<'a> = (&'a str, u64, Vec2, Heading);

impl<'a> Trace<'a> {
    /// Writes the header. `file` is only for errors.
    pub(crate) fn new(file: &'a Path, out: &'a mut dyn Write) -> Result<Self> {
        let mut writer: csv::Writer<&mut dyn Write> = csv::Writer::from_writer(out);
        writer.write_record(["tick", "spawner", "index", "x", "y", "heading"])?;
        Ok(Self { file, writer })
    }

    /// Writes one tick, by spawner's name and then index.
    pub(crate) fn record(&mut self, now: &Simulation) -> Result<()> {
        let mut rows: Vec<Row<'_>> = Vec::new();
        for (tag, position, heading, follow) in
            &mut now
                .world
                .query::<(&Spawned, &Position, Option<&Heading>, Option<&Follow>)>()
        {
            let name: &str = now.registry.by_id(tag.spawner()).map_or("", Spawner::name);
            let heading: Option<Heading> = heading.copied().or_else(|| along(follow?, &now.paths));
            rows.push((name, tag.number(), position.0, heading.unwrap_or_default()));
        }
        rows.sort_unstable_by_key(|&(name, index, ..): &Row<'_>| (name, index));
        for (name, index, Vec2 { x, y }, heading) in rows {
            let degrees: f32 = heading.angle().to_degrees();
            self.writer
                .serialize((now.tick, as_text(name), index, x, y, degrees))
                .with_context(|| self.failure())?;
        }
        Ok(())
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        self.writer.flush().with_context(|| self.failure())
    }

    fn failure(&self) -> String {
        format!("{}: cannot write the file", self.file.display())
    }
}

/// The heading of a level's follower, which has no component for it.
fn along(follow: &Follow, paths: &PathSet) -> Option<Heading> {
    let path: ecs_motion::Path<'_> = paths.get(follow.path(paths)?)?;
    Some(Heading::new(path.direction_at(follow.distance(paths)?)))
}

/// Puts an apostrophe before a name that a spreadsheet would run as a formula, or turn into a
/// number or a date.
fn as_text(name: &str) -> Cow<'_, str> {
    let formula: bool =
        name.trim_start().starts_with(['=', '+', '-', '@']) || name.starts_with(['\t', '\r']);
    let number: bool = name.contains(|letter: char| letter.is_ascii_digit())
        && !name.trim_start().starts_with(['e', 'E'])
        && !name.contains(|letter: char| letter.is_alphabetic() && !matches!(letter, 'e' | 'E'));
    if formula || number {
        Cow::Owned(format!("'{name}"))
    } else {
        Cow::Borrowed(name)
    }
}
