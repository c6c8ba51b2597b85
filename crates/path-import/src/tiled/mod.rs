//! Reads the polylines and polygons of a Tiled map.

mod grids;
mod model;
mod tile_data;
mod tile_model;
mod tmx;

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use path_core::Vec2;
use path_core::glam::DVec2;

use crate::draft::Draft;
use crate::error::quote;
use crate::level::{Labels, Properties};
use crate::linked_files::{LinkedFile, LinkedFiles};
use crate::{ImportError, Level, json};
pub(crate) use grids::read_grids;
use model::{Layer, Object, Point};

struct Reader<'a> {
    draft: Draft,
    files: LinkedFiles<'a>,
    /// Each template by its name. A missing one is an empty object.
    templates: BTreeMap<String, Rc<Object>>,
    /// The names of the layer being read and of its groups.
    layers: Vec<Arc<str>>,
}

pub(crate) fn read(text: &str, file: Option<&Path>) -> Result<Level, ImportError> {
    let map = if is_xml(text) {
        tmx::map(text)?
    } else {
        json::parse(text, "Tiled map")?
    };
    let mut reader: Reader<'_> = Reader {
        draft: Draft::default(),
        files: LinkedFiles::new(file, text),
        templates: BTreeMap::new(),
        layers: Vec::new(),
    };
    reader.layers(&map.layers, DVec2::ZERO)?;
    reader
        .draft
        .finish("a polyline or polygon in an object layer")
}

fn is_xml(text: &str) -> bool {
    text.trim_start().starts_with('<')
}

impl Reader<'_> {
    fn layers(&mut self, layers: &[Layer], offset: DVec2) -> Result<(), ImportError> {
        for layer in layers {
            let offset = offset + DVec2::new(layer.offsetx, layer.offsety);
            self.layers
                .push(layer.name.as_deref().unwrap_or_default().into());
            for object in &layer.objects {
                self.object(object, offset)?;
            }
            self.layers(&layer.layers, offset)?;
            self.layers.pop();
        }
        Ok(())
    }

    fn object(&mut self, object: &Object, offset: DVec2) -> Result<(), ImportError> {
        let template = match &object.template {
            Some(name) => self.template(name)?,
            None => Rc::default(),
        };
        let Some((points, closed)) = object.shape().or(template.shape()) else {
            return Ok(());
        };
        let mut properties = Properties::new();
        template.set_properties(&mut properties)?;
        object.set_properties(&mut properties)?;
        let labels = self.draft.label(Labels {
            name: object
                .name
                .as_ref()
                .or(template.name.as_ref())
                .cloned()
                .unwrap_or_default(),
            id: object.id.map(|id| id.to_string()).unwrap_or_default(),
            layers: self.layers.clone(),
            classes: Vec::from_iter(object.class().or(template.class()).cloned()),
            properties,
            is_geographic: false,
        })?;

        let degrees = object.rotation.or(template.rotation).unwrap_or_default();
        let turn = DVec2::from_angle(degrees.to_radians());
        let origin = offset + DVec2::new(object.x, object.y);
        // Rounding away the error of sine and cosine keeps quarter turns exact.
        let turn = if degrees % 90.0 == 0.0 {
            turn.round()
        } else {
            turn
        };
        let place = |point: &Point| -> Vec2 {
            (origin + turn.rotate(DVec2::new(point.x, point.y))).as_vec2()
        };
        self.draft
            .add(&labels, points.iter().map(place).collect(), closed)
    }

    fn template(&mut self, name: &str) -> Result<Rc<Object>, ImportError> {
        if let Some(known) = self.templates.get(name) {
            return Ok(Rc::clone(known));
        }
        let object = match self.files.open(name, &["tx", "tj", "json", "xml"])? {
            LinkedFile::Found { file, text } => {
                let template = if is_xml(&text) {
                    tmx::template(&text)
                } else {
                    json::parse(&text, "Tiled template")
                };
                Rc::new(template.map_err(|error| error.in_file(&file))?.object)
            }
            LinkedFile::Missing(reason) => {
                let name = quote(name);
                self.draft.warn(format!(
                    "template {name} is missing, so its shape and properties are left out: {reason}"
                ));
                Rc::default()
            }
        };
        self.templates.insert(name.to_owned(), Rc::clone(&object));
        Ok(object)
    }
}
