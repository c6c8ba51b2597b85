//! What was read from a level file.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use path_core::{PathError, PathId, PathSet, Vec2};

use crate::Property;

pub(crate) type Properties = BTreeMap<String, Property>;

/// The paths of a level file. There is at least one.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    pub(crate) paths: Vec<LevelPath>,
    pub(crate) warnings: Vec<String>,
    pub(crate) origin: Option<[f64; 2]>,
    pub(crate) linked_files: Linked,
}

/// The other files that a level was read from. Levels are equal by what was read, wherever that lay.
#[derive(Clone, Debug)]
pub(crate) struct Linked(pub(crate) Vec<PathBuf>);

impl PartialEq for Linked {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Level {
    /// Every path, in the file's order.
    pub fn paths(&self) -> &[LevelPath] {
        &self.paths
    }

    /// The paths whose name, id, layer or class is exactly `text`, in the file's order. A group
    /// around a path's layer counts as a layer.
    pub fn select<'a>(&'a self, text: &str) -> impl Iterator<Item = &'a LevelPath> {
        self.paths
            .iter()
            .filter(move |path| path.labels.matches(text))
    }

    /// What was passed over or assumed. Show these to whoever made the file.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The templates and level files that were read with it.
    pub fn linked_files(&self) -> &[PathBuf] {
        &self.linked_files.0
    }

    /// For GeoJSON, the longitude and latitude in degrees that became the point (0, 0).
    pub fn origin(&self) -> Option<[f64; 2]> {
        self.origin
    }
}

/// What a file says about a path. The parts of one shape share it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Labels {
    pub(crate) name: String,
    pub(crate) id: String,
    /// The groups and the layer that hold the path, outermost first.
    pub(crate) layers: Vec<Arc<str>>,
    pub(crate) classes: Vec<String>,
    pub(crate) properties: Properties,
    /// Whether it comes from a map of the world, where OpenStreetMap's conventions hold.
    pub(crate) is_geographic: bool,
}

impl Labels {
    pub(crate) fn drop_empty(&mut self) {
        self.layers.retain(|layer| !layer.is_empty());
        self.classes.retain(|class| !class.is_empty());
    }

    /// Roughly the bytes of memory that these take.
    pub(crate) fn size(&self) -> usize {
        let classes = self.classes.iter().map(|class| 32 + class.len());
        let properties = self
            .properties
            .iter()
            .map(|(name, value)| 64 + name.len() + value.as_text().map_or(0, str::len));
        self.name.len()
            + self.id.len()
            + 16 * self.layers.len()
            + classes.chain(properties).sum::<usize>()
    }

    pub(crate) fn matches(&self, text: &str) -> bool {
        !text.is_empty()
            && (self.name == text
                || self.id == text
                || self.layers.iter().any(|layer| **layer == *text)
                || self.classes.iter().any(|class| class == text))
    }
}

/// One path of a level, in the file's own units and axes.
#[derive(Clone, Debug, PartialEq)]
pub struct LevelPath {
    pub(crate) labels: Arc<Labels>,
    pub(crate) points: Vec<Vec2>,
    pub(crate) closed: bool,
}

impl LevelPath {
    /// The name that the designer gave it, or else its id, or else `path 3` for the third path.
    /// Several paths may have the same name.
    pub fn name(&self) -> &str {
        &self.labels.name
    }

    /// The id of the object that it came from.
    pub fn id(&self) -> Option<&str> {
        Some(self.labels.id.as_str()).filter(|id| !id.is_empty())
    }

    /// The name of the innermost layer or group that holds it.
    pub fn layer(&self) -> Option<&str> {
        self.labels.layers.last().map(Arc::as_ref)
    }

    /// Its class. If it has several, this is the first, and [`Level::select`] matches any.
    pub fn class(&self) -> Option<&str> {
        self.labels.classes.first().map(String::as_str)
    }

    /// The property with this name.
    pub fn property(&self, name: &str) -> Option<&Property> {
        self.labels.properties.get(name)
    }

    /// Every property, sorted by name.
    pub fn properties(&self) -> impl Iterator<Item = (&str, &Property)> {
        let properties = &self.labels.properties;
        properties
            .iter()
            .map(|(name, value)| (name.as_str(), value))
    }

    /// The waypoints: at least two. A closed path does not repeat its first at the end.
    pub fn points(&self) -> &[Vec2] {
        &self.points
    }

    /// Whether a last segment leads back to the first waypoint.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// Adds the path to a set, open or closed as it was drawn.
    ///
    /// # Errors
    /// If the path is too long or the set is full. The set is then unchanged.
    pub fn add_to(&self, paths: &mut PathSet) -> Result<PathId, PathError> {
        if self.closed {
            paths.add_closed(self.points.iter().copied())
        } else {
            paths.add(self.points.iter().copied())
        }
    }
}
