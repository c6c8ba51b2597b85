//! Reads the point arrays of an LDtk project's entities.

mod field;

use std::path::Path;
use std::sync::Arc;

use path_core::Vec2;
use path_core::glam::DVec2;
use serde::Deserialize;

use crate::draft::Draft;
use crate::error::quote;
use crate::level::{Labels, Properties};
use crate::linked_files::{LinkedFile, LinkedFiles};
use crate::{ImportError, Level, json};
use field::Field;

/// A project, a world or a level. They nest in that order, and a file may hold a project or a level.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Area<'a> {
    identifier: String,
    world_layout: Option<String>,
    worlds: Vec<Area<'a>>,
    levels: Vec<Area<'a>>,
    world_x: f64,
    world_y: f64,
    external_rel_path: Option<String>,
    #[serde(borrow)]
    layer_instances: Option<Vec<Layer<'a>>>,
}

#[derive(Deserialize)]
struct Layer<'a> {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__gridSize")]
    cell_size: f64,
    #[serde(rename = "__pxTotalOffsetX")]
    total_offset_x: Option<f64>,
    #[serde(rename = "__pxTotalOffsetY")]
    total_offset_y: Option<f64>,
    /// The whole offset, in files too old to have a total.
    #[serde(rename = "pxOffsetX", default)]
    offset_x: f64,
    #[serde(rename = "pxOffsetY", default)]
    offset_y: f64,
    #[serde(rename = "entityInstances", default, borrow)]
    entities: Vec<Entity<'a>>,
}

#[derive(Deserialize)]
struct Entity<'a> {
    #[serde(rename = "__identifier")]
    class: String,
    #[serde(rename = "__grid")]
    cell: [f64; 2],
    #[serde(rename = "__tags", default)]
    tags: Vec<String>,
    #[serde(default)]
    iid: String,
    #[serde(rename = "fieldInstances", default, borrow)]
    fields: Vec<Field<'a>>,
}

struct Reader<'a> {
    draft: Draft,
    files: LinkedFiles<'a>,
    /// The names of the world, level and layer being read.
    layers: Vec<Arc<str>>,
}

pub(crate) fn read(text: &str, file: Option<&Path>) -> Result<Level, ImportError> {
    let root = json::parse(text, "LDtk project")?;
    let mut reader: Reader<'_> = Reader {
        draft: Draft::default(),
        files: LinkedFiles::new(file, text),
        layers: Vec::new(),
    };
    // A level file does not say what its world's layout is, but a linear one puts it at -1, -1.
    reader.area(&root, (root.world_x, root.world_y) != (-1.0, -1.0))?;
    reader
        .draft
        .finish("an entity with a field of type Array<Point> that holds a point")
}

impl Reader<'_> {
    /// `placed` tells whether the world's layout gives this area a position.
    fn area(&mut self, area: &Area<'_>, placed: bool) -> Result<(), ImportError> {
        self.layers.push(area.identifier.as_str().into());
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
        self.layers.pop();
        Ok(())
    }

    fn level_file(&mut self, name: &str, origin: DVec2) -> Result<(), ImportError> {
        match self.files.open(name, &["ldtkl", "json"])? {
            LinkedFile::Found { file, text } => json::parse(&text, "LDtk level")
                .and_then(|level: Area<'_>| {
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

    fn level(&mut self, layers: &[Layer<'_>], origin: DVec2) -> Result<(), ImportError> {
        for layer in layers {
            let offset = DVec2::new(
                layer.total_offset_x.unwrap_or(layer.offset_x),
                layer.total_offset_y.unwrap_or(layer.offset_y),
            );
            let centre = |cell: DVec2| -> Vec2 {
                (origin + offset + (cell + 0.5) * layer.cell_size).as_vec2()
            };
            self.layers.push(layer.name.as_str().into());
            for entity in &layer.entities {
                self.entity(entity, centre)?;
            }
            self.layers.pop();
        }
        Ok(())
    }

    fn entity(
        &mut self,
        entity: &Entity<'_>,
        centre: impl Fn(DVec2) -> Vec2,
    ) -> Result<(), ImportError> {
        let mut routes = Vec::new();
        for field in entity.fields.iter().filter(|field| field.is_route()) {
            let points = field.route(&entity.class, entity.cell.into(), &centre)?;
            if points.len() > 1 {
                routes.push((field, points));
            }
        }
        if routes.is_empty() {
            return Ok(());
        }
        let mut properties = Properties::new();
        for field in entity.fields.iter().filter(|field| !field.is_route()) {
            json::set_property(&mut properties, &field.name, &field.value(&entity.class)?)?;
        }
        for (route, points) in routes {
            let labels: Arc<Labels> = self.draft.label(Labels {
                name: route.name.clone(),
                id: entity.iid.clone(),
                layers: self.layers.clone(),
                classes: [&entity.class]
                    .into_iter()
                    .chain(&entity.tags)
                    .cloned()
                    .collect(),
                properties: properties.clone(),
                is_geographic: false,
            })?;
            self.draft.add(&labels, points, false)?;
        }
        Ok(())
    }
}
