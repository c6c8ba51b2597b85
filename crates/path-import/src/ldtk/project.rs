//! The walk through an LDtk project's worlds, levels and layers.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use path_core::glam::DVec2;
use serde::Deserialize;

use crate::error::quote;
use crate::linked_files::{LinkedFile, LinkedFiles};
use crate::{ImportError, json};

/// What reads one kind of thing out of layers.
pub(super) trait Visitor {
    /// The members of a layer that it needs.
    type Layer<'a>: Deserialize<'a>;

    /// `areas` has the names of the world and level around the layer, and `origin` is the level's.
    fn visit(
        &mut self,
        layer: &Self::Layer<'_>,
        areas: &[Arc<str>],
        origin: DVec2,
    ) -> Result<(), ImportError>;
}

/// A project, a world or a level. They nest in that order, and a file may hold a project or a level.
#[derive(Deserialize)]
#[serde(
    default,
    rename_all = "camelCase",
    bound(deserialize = "Layer: Deserialize<'de>")
)]
struct Area<Layer> {
    identifier: String,
    world_layout: Option<String>,
    worlds: Vec<Self>,
    levels: Vec<Self>,
    world_x: f64,
    world_y: f64,
    external_rel_path: Option<String>,
    layer_instances: Option<Vec<Layer>>,
}

impl<Layer> Default for Area<Layer> {
    fn default() -> Self {
        Self {
            identifier: String::new(),
            world_layout: None,
            worlds: Vec::new(),
            levels: Vec::new(),
            world_x: 0.0,
            world_y: 0.0,
            external_rel_path: None,
            layer_instances: None,
        }
    }
}

/// A layer's offset. Files too old to have a `total` have the whole of it as their `own`.
pub(super) fn offset(total: [Option<f64>; 2], own: [f64; 2]) -> DVec2 {
    DVec2::new(total[0].unwrap_or(own[0]), total[1].unwrap_or(own[1]))
}

/// Returns the level files that it has read.
pub(super) fn walk<V: Visitor>(
    text: &str,
    file: Option<&Path>,
    visitor: &mut V,
) -> Result<Vec<PathBuf>, ImportError> {
    let root: Area<V::Layer<'_>> = json::parse(text, "LDtk project")?;
    let mut walk = Walk {
        visitor,
        files: LinkedFiles::new(file, text),
        areas: Vec::new(),
    };
    // A level file does not say what its world's layout is, but a linear one puts it at -1, -1.
    walk.area(&root, (root.world_x, root.world_y) != (-1.0, -1.0))?;
    Ok(walk.files.opened)
}

struct Walk<'a, V> {
    visitor: &'a mut V,
    files: LinkedFiles<'a>,
    areas: Vec<Arc<str>>,
}

impl<V: Visitor> Walk<'_, V> {
    /// `placed` tells whether the world's layout gives this area a position.
    fn area(&mut self, area: &Area<V::Layer<'_>>, placed: bool) -> Result<(), ImportError> {
        self.areas.push(area.identifier.as_str().into());
        let origin = if placed {
            DVec2::new(area.world_x, area.world_y)
        } else {
            DVec2::ZERO
        };
        match (&area.layer_instances, &area.external_rel_path) {
            (Some(layers), _) => self.level(layers, origin)?,
            (None, Some(name)) => self.level_file(name, origin)?,
            (None, None) => {}
        }
        let places = matches!(area.world_layout.as_deref(), Some("Free" | "GridVania"));
        for inner in area.levels.iter().chain(&area.worlds) {
            self.area(inner, places)?;
        }
        self.areas.pop();
        Ok(())
    }

    fn level_file(&mut self, name: &str, origin: DVec2) -> Result<(), ImportError> {
        match self.files.open(name, &["ldtkl", "json"])? {
            LinkedFile::Found { file, text } => json::parse(&text, "LDtk level")
                .and_then(|level: Area<V::Layer<'_>>| {
                    level
                        .layer_instances
                        .ok_or_else(|| ImportError::malformed("the level has no layerInstances"))
                })
                .and_then(|layers| self.level(&layers, origin))
                .map_err(|error| error.in_file(&file)),
            LinkedFile::Missing(reason) => Err(ImportError::malformed(format!(
                "the level file {} is missing: {reason}",
                quote(name)
            ))),
        }
    }

    fn level(&mut self, layers: &[V::Layer<'_>], origin: DVec2) -> Result<(), ImportError> {
        (layers.iter()).try_for_each(|layer| self.visitor.visit(layer, &self.areas, origin))
    }
}
