//! A level while it is being read: where every reader's paths are checked and counted.

use std::sync::Arc;

use path_core::{Curve, PathError, Vec2};

use crate::level::Labels;
use crate::{ErrorKind, ImportError, Level, LevelPath, limits};

const MOST_WARNINGS: usize = 100;

#[derive(Default)]
pub(crate) struct Draft {
    paths: Vec<LevelPath>,
    waypoints: usize,
    label_bytes: usize,
    warnings: Vec<String>,
    unlisted_warnings: usize,
}

impl Draft {
    pub(crate) fn warn(&mut self, warning: String) {
        if self.warnings.len() == MOST_WARNINGS {
            self.unlisted_warnings += 1;
        } else if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Completes the labels of the next shape, for all of its paths.
    pub(crate) fn label(&mut self, mut labels: Labels) -> Result<Arc<Labels>, ImportError> {
        labels.layers.retain(|layer: &Arc<str>| !layer.is_empty());
        labels.classes.retain(|class: &String| !class.is_empty());
        if labels.name.is_empty() {
            labels.name.clone_from(&labels.id);
        }
        if labels.name.is_empty() {
            labels.name = format!("path {}", self.paths.len() + 1);
        }
        self.label_bytes += labels.size();
        limits::LABEL_BYTES.check(self.label_bytes)?;
        Ok(Arc::new(labels))
    }

    /// Adds a path. One with fewer than two points is passed over with a warning.
    pub(crate) fn add(
        &mut self,
        labels: &Arc<Labels>,
        mut points: Vec<Vec2>,
        closed: bool,
    ) -> Result<(), ImportError> {
        if closed && points.len() > 2 && points.first() == points.last() {
            points.pop();
        }
        if points.len() < 2 {
            let name: String = crate::error::quote(&labels.name);
            self.warn(format!(
                "{name} is left out: a path needs at least 2 points"
            ));
            return Ok(());
        }
        self.waypoints += points.len();
        limits::WAYPOINTS.check(self.waypoints)?;
        limits::PATHS.check(self.paths.len() + 1)?;
        // A curve of straight lines applies path-core's own checks to each point.
        let points: Vec<Vec2> = points[1..]
            .iter()
            .copied()
            .fold(Curve::new(points[0], 1.0), Curve::line_to)
            .points()
            .map_err(|error: PathError| bad_path(labels, error))?;
        self.paths.push(LevelPath {
            labels: Arc::clone(labels),
            points,
            closed,
        });
        Ok(())
    }

    /// `wanted` tells what counts as a path in this format.
    pub(crate) fn finish(mut self, wanted: &str) -> Result<Level, ImportError> {
        if self.paths.is_empty() {
            let detail: String = match self.warnings.first() {
                Some(warning) => format!("expected {wanted} ({warning})"),
                None => format!("expected {wanted}"),
            };
            return Err(ImportError::new(ErrorKind::NoPaths { detail }));
        }
        if self.unlisted_warnings > 0 {
            let count: usize = self.unlisted_warnings;
            self.warnings.push(format!("and {count} more warnings"));
        }
        Ok(Level {
            paths: self.paths,
            warnings: self.warnings,
            origin: None,
        })
    }
}

pub(crate) fn bad_path(labels: &Labels, error: PathError) -> ImportError {
    let name: String = labels.name.clone();
    ImportError::new(ErrorKind::BadPath { name, error })
}
