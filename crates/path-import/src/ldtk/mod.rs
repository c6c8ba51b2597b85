//! Reads the point arrays of an LDtk project's entities.

mod definitions;
mod field;
mod grids;
mod project;

use std::path::Path;
use std::sync::Arc;

use path_core::Vec2;
use path_core::glam::DVec2;
use serde::Deserialize;

use crate::draft::Draft;
use crate::error::quote;
use crate::level::{Labels, Properties};
use crate::{ImportError, Level, ReadOptions, json};
use definitions::Modes;
use field::Field;
pub(crate) use grids::read_grids;
use project::Visitor;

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

struct Reader {
    draft: Draft,
    modes: Option<Modes>,
    /// The names of the world, level and layer being read.
    layers: Vec<Arc<str>>,
}

pub(crate) fn read(
    text: &str,
    file: Option<&Path>,
    options: ReadOptions,
) -> Result<Level, ImportError> {
    let mut reader = Reader {
        draft: Draft::new(options),
        modes: Modes::of(text),
        layers: Vec::new(),
    };
    reader.draft.linked_files = project::walk(text, file, &mut reader)?;
    reader
        .draft
        .finish("an entity with a field of type Array<Point> that holds a point")
}

impl Visitor for Reader {
    type Layer<'a> = Layer<'a>;

    fn visit(
        &mut self,
        layer: &Layer<'_>,
        areas: &[Arc<str>],
        origin: DVec2,
    ) -> Result<(), ImportError> {
        let offset = project::offset(
            [layer.total_offset_x, layer.total_offset_y],
            [layer.offset_x, layer.offset_y],
        );
        let centre =
            |cell: DVec2| -> Vec2 { (origin + offset + (cell + 0.5) * layer.cell_size).as_vec2() };
        self.layers = [areas, &[layer.name.as_str().into()]].concat();
        (layer.entities.iter()).try_for_each(|entity| self.entity(entity, centre))
    }
}

impl Reader {
    fn entity(
        &mut self,
        entity: &Entity<'_>,
        centre: impl Fn(DVec2) -> Vec2,
    ) -> Result<(), ImportError> {
        let mut routes = Vec::new();
        for field in &entity.fields {
            if field.is_route() || field.is_point() && self.draft.wants("Point field", &field.name)
            {
                let points = field.route(&entity.class, entity.cell.into(), &centre)?;
                match points.len() {
                    1 => self.draft.leave_out("empty route"),
                    _ => routes.push((field, points)),
                }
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
            self.add(&entity.class, route, &labels, points)?;
        }
        Ok(())
    }

    /// `points` start with the entity's own.
    fn add(
        &mut self,
        class: &str,
        route: &Field<'_>,
        labels: &Arc<Labels>,
        points: Vec<Vec2>,
    ) -> Result<(), ImportError> {
        let mode = self
            .modes
            .as_ref()
            .map(|modes| modes.get(class, &route.name));
        let doubt = match mode {
            Some("PointStar") => {
                let mut tips = points[1..].iter();
                return tips
                    .try_for_each(|&tip| self.draft.add(labels, vec![points[0], tip], false));
            }
            _ if !route.is_route() => None,
            Some("Points") => Some("its points are drawn apart"),
            None => Some("only its project tells whether it is a loop or a star"),
            Some(_) => None,
        };
        if let Some(doubt) = doubt {
            let field = quote(&route.name);
            self.draft
                .warn(format!("{field} is read as an open route, though {doubt}"));
        }
        self.draft
            .add(labels, points, mode == Some("PointPathLoop"))
    }
}
