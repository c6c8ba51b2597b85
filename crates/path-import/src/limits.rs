//! The limits on what a level may hold.

use crate::{ErrorKind, ImportError};

/// The most of something that a level may have.
#[derive(Clone, Copy)]
pub(crate) struct Limit {
    what: &'static str,
    pub(crate) most: usize,
}

/// The size of a level file, with its templates and level files.
pub(crate) const BYTES: Limit = Limit::new("bytes", 128 << 20);
/// The waypoints of all paths together.
pub(crate) const WAYPOINTS: Limit = Limit::new("waypoints", path_core::MAX_WAYPOINTS);
/// The paths of a level.
pub(crate) const PATHS: Limit = Limit::new("paths", 1_000_000);
/// The cells of all grids together.
pub(crate) const CELLS: Limit = Limit::new("cells in all grids", 1 << 26);
/// The grids of a level.
pub(crate) const GRIDS: Limit = Limit::new("grids", 100_000);
/// Names and properties, which templates and `use` can repeat.
pub(crate) const LABEL_BYTES: Limit = Limit::new("bytes of names and properties", 512 << 20);
/// The length of a property's name, with the names of the properties around it.
pub(crate) const NAME_BYTES: Limit = Limit::new("bytes in a property's name", 1024);
/// Nested XML elements, or JSON arrays and objects. It is as deep as serde_json goes.
pub(crate) const DEPTH: Limit = Limit::new("levels of nesting", 127);
/// XML elements, with the copies that `use` makes.
pub(crate) const ELEMENTS: Limit = Limit::new("elements", 2_000_000);
/// The attributes of one XML element.
pub(crate) const ATTRIBUTES: Limit = Limit::new("attributes on an element", 256);
/// The entities that an XML document declares.
pub(crate) const ENTITIES: Limit = Limit::new("XML entities", 1024);
/// The work of applying an SVG's style sheets.
pub(crate) const STYLE_STEPS: Limit = Limit::new("steps to apply style sheets", 50_000_000);

impl Limit {
    const fn new(what: &'static str, most: usize) -> Self {
        Self { what, most }
    }

    pub(crate) fn check(self, count: usize) -> Result<(), ImportError> {
        if count <= self.most {
            Ok(())
        } else {
            Err(self.error())
        }
    }

    pub(crate) fn error(self) -> ImportError {
        ImportError::new(ErrorKind::PastLimit {
            what: self.what,
            limit: self.most,
        })
    }
}
