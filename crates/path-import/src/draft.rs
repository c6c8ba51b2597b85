//! A level while it is being read: where every reader's paths are checked and counted.

use std::path::PathBuf;
use std::sync::Arc;

use path_core::internal::check_point;
use path_core::{PathError, Vec2};

use crate::error::quote;
use crate::level::{Labels, Linked};
use crate::passed_over::PassedOver;
use crate::warnings::Warnings;
use crate::{ErrorKind, ImportError, Level, LevelPath, ReadOptions, limits};

#[derive(Default)]
pub(crate) struct Draft {
    paths: Vec<LevelPath>,
    waypoints: usize,
    /// The paths and waypoints that a reader has announced, whether or not it has added them yet.
    announced_paths: usize,
    announced_waypoints: usize,
    label_bytes: usize,
    warnings: Warnings,
    all_shapes: bool,
    unasked: PassedOver,
    unreadable: PassedOver,
    pub(crate) linked_files: Vec<PathBuf>,
}

impl Draft {
    pub(crate) fn new(options: ReadOptions) -> Self {
        Self {
            all_shapes: options.all_shapes,
            ..Self::default()
        }
    }

    /// Whether to read a shape that is a path only on request. If not, it is counted.
    pub(crate) fn wants(&mut self, what: &'static str, label: &str) -> bool {
        if !self.all_shapes {
            self.unasked.add(what, label);
        }
        self.all_shapes
    }

    /// Counts something that cannot be a path.
    pub(crate) fn leave_out(&mut self, what: &'static str) {
        self.unreadable.add(what, "");
    }

    pub(crate) fn warn(&mut self, warning: String) {
        self.warnings.add(warning);
    }

    /// Completes the labels of the next shape, for all of its paths.
    pub(crate) fn label(&mut self, mut labels: Labels) -> Result<Arc<Labels>, ImportError> {
        labels.drop_empty();
        if labels.name.is_empty() {
            labels.name.clone_from(&labels.id);
        }
        if labels.name.is_empty() {
            let before = self.paths.len().max(self.announced_paths);
            labels.name = format!("path {}", before + 1);
        }
        self.count(&labels)?;
        Ok(Arc::new(labels))
    }

    /// Counts labels that a reader keeps.
    pub(crate) fn count(&mut self, labels: &Labels) -> Result<(), ImportError> {
        self.label_bytes += labels.size();
        limits::LABEL_BYTES.check(self.label_bytes)
    }

    /// The paths so far.
    pub(crate) fn len(&self) -> usize {
        self.paths.len()
    }

    /// Counts a path of at least so many waypoints before they are made. A reader that does so
    /// announces every path, and then adds them in the same order.
    pub(crate) fn announce(&mut self, waypoints: usize) -> Result<(), ImportError> {
        self.announced_paths += 1;
        self.announced_waypoints += waypoints;
        limits::WAYPOINTS.check(self.announced_waypoints)?;
        limits::PATHS.check(self.announced_paths)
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
            let name = quote(&labels.name);
            self.warn(format!(
                "{name} is left out: a path needs at least 2 points"
            ));
            return Ok(());
        }
        self.waypoints += points.len();
        limits::WAYPOINTS.check(self.waypoints)?;
        limits::PATHS.check(self.paths.len() + 1)?;
        for (index, &point) in points.iter().enumerate() {
            check_point(point, index).map_err(|error| bad_path(labels, error))?;
        }
        self.paths.push(LevelPath {
            labels: Arc::clone(labels),
            points,
            closed,
        });
        Ok(())
    }

    /// `wanted` tells what counts as a path in this format.
    pub(crate) fn finish(self, wanted: &str) -> Result<Level, ImportError> {
        let is_taken = |label: &str| self.paths.iter().any(|path| path.labels.matches(label));
        let left_out = self
            .unreadable
            .list()
            .map(|list| format!("left out {list}"));
        let passed_over = Vec::from_iter(self.unasked.offer(is_taken).into_iter().chain(left_out));
        if self.paths.is_empty() {
            return Err(self.warnings.no_paths(wanted, &passed_over));
        }
        Ok(Level {
            paths: self.paths,
            warnings: [self.warnings.into_list(), passed_over].concat(),
            linked_files: Linked(self.linked_files),
            origin: None,
        })
    }
}

pub(crate) fn bad_path(labels: &Labels, error: PathError) -> ImportError {
    let name = labels.name.clone();
    ImportError::new(ErrorKind::BadPath { name, error })
}
