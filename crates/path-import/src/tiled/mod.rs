//! Reads the objects of a Tiled map.

mod grids;
mod model;
mod points;
mod tile_data;
mod tile_model;
mod tmx;
mod view;

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::{PI, TAU};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use path_core::glam::DVec2;

use crate::draft::Draft;
use crate::error::quote;
use crate::level::{Labels, Properties};
use crate::linked_files::{LinkedFile, LinkedFiles};
use crate::{ImportError, Level, ReadOptions, json};
pub(crate) use grids::read_grids;
use model::{Layer, Map, Object, Shape};
use points::Stop;
use view::View;

/// How far, in pixels, a flattened ellipse may stray.
const TOLERANCE: f64 = 0.01;

struct Reader<'a> {
    draft: Draft,
    files: LinkedFiles<'a>,
    /// Each template by its name. A missing one is an empty object.
    templates: BTreeMap<String, Rc<Object>>,
    missing: BTreeSet<String>,
    view: View,
    stops: Vec<Stop>,
    layer_count: usize,
    /// The names of the layer being read and of its groups.
    layers: Vec<Arc<str>>,
}

pub(crate) fn read(
    text: &str,
    file: Option<&Path>,
    options: ReadOptions,
) -> Result<Level, ImportError> {
    let map: Map = if is_xml(text) {
        tmx::map(text)?
    } else {
        json::parse(text, "Tiled map")?
    };
    let [width, height, rows] =
        [map.tilewidth, map.tileheight, map.height].map(Option::unwrap_or_default);
    let view = View::new(map.orientation.as_deref(), [width, height]);
    let mut reader: Reader<'_> = Reader {
        draft: Draft::new(options),
        missing: BTreeSet::new(),
        view: if options.on_screen {
            view.on_screen(rows * width)
        } else {
            view
        },
        stops: Vec::new(),
        layer_count: 0,
        files: LinkedFiles::new(file, text),
        templates: BTreeMap::new(),
        layers: Vec::new(),
    };
    if map.orientation.as_deref() == Some("oblique") {
        reader
            .draft
            .warn("the map is oblique, and its skew is ignored".to_owned());
    }
    reader.layers(&map.layers, DVec2::ZERO)?;
    points::add_routes(&reader.stops, &mut reader.draft)?;
    reader.draft.linked_files = reader.files.opened;
    reader
        .draft
        .finish("a polyline or polygon in an object layer")
}

fn is_xml(text: &str) -> bool {
    text.trim_start().starts_with('<')
}

/// Clockwise from its right end, in a box with a corner at the origin.
fn ellipse(radii: DVec2) -> Vec<DVec2> {
    let sides = PI * (radii.abs().max_element() / (2.0 * TOLERANCE)).sqrt();
    let count = 4 * (sides / 4.0).ceil().clamp(2.0, 1e5) as u32;
    let at = |index| radii + radii * DVec2::from_angle(TAU * f64::from(index) / f64::from(count));
    (0..count).map(at).collect()
}

impl Reader<'_> {
    fn layers(&mut self, layers: &[Layer], offset: DVec2) -> Result<(), ImportError> {
        for layer in layers {
            let offset = offset + DVec2::new(layer.offsetx, layer.offsety);
            self.layers
                .push(layer.name.as_deref().unwrap_or_default().into());
            let before = self.draft.len() + self.stops.len();
            self.layer_count += 1;
            for object in &layer.objects {
                self.object(object, layer, offset)?;
            }
            self.layers(&layer.layers, offset)?;
            let has_parallax = [layer.parallaxx, layer.parallaxy]
                .iter()
                .flatten()
                .any(|factor| *factor != 1.0);
            if has_parallax && self.draft.len() + self.stops.len() > before {
                let name = quote(layer.name.as_deref().unwrap_or_default());
                self.draft
                    .warn(format!("the parallax of layer {name} is ignored"));
            }
            self.layers.pop();
        }
        Ok(())
    }

    fn object(&mut self, object: &Object, layer: &Layer, offset: DVec2) -> Result<(), ImportError> {
        let template = match &object.template {
            Some(name) => self.template(name)?,
            None => Rc::default(),
        };
        let (shape, name) = (
            object.shape(&template),
            layer.name.as_deref().unwrap_or_default(),
        );
        let is_wanted = match shape {
            Shape::Line(..) => true,
            // It has had a warning, and its shape is not known.
            _ if object
                .template
                .as_ref()
                .is_some_and(|name| self.missing.contains(name)) =>
            {
                false
            }
            Shape::Point => self.draft.wants("point", name),
            Shape::Rectangle(_) => self.draft.wants("rectangle", name),
            Shape::Ellipse(_) => self.draft.wants("ellipse", name),
            Shape::Other(what) => {
                self.draft.leave_out(what);
                false
            }
        };
        if !is_wanted {
            return Ok(());
        }
        let labels = self.labels(object, &template)?;
        if !matches!(shape, Shape::Point | Shape::Line(..)) && !object.links().is_empty() {
            self.draft.warn(format!(
                "links of shapes in {} are left out: only points make routes",
                quote(name)
            ));
        }
        let degrees = object.rotation.or(template.rotation).unwrap_or_default();
        let place = (self.view).placing(offset, DVec2::new(object.x, object.y), degrees);
        let (points, closed): (Vec<DVec2>, bool) = match shape {
            Shape::Line(points, closed) => (
                points.iter().map(|at| DVec2::new(at.x, at.y)).collect(),
                closed,
            ),
            Shape::Rectangle(size) => (
                vec![DVec2::ZERO, size * DVec2::X, size, size * DVec2::Y],
                true,
            ),
            Shape::Ellipse(size) => (ellipse(size / 2.0), true),
            Shape::Point | Shape::Other(_) => {
                self.draft.count(&labels)?;
                let (layer, at, links) = (self.layer_count, place(DVec2::ZERO), object.links());
                self.stops.push(Stop {
                    layer,
                    at,
                    labels,
                    links,
                });
                return Ok(());
            }
        };
        let labels = self.draft.label(labels)?;
        self.draft
            .add(&labels, points.into_iter().map(place).collect(), closed)
    }

    fn labels(&self, object: &Object, template: &Object) -> Result<Labels, ImportError> {
        let mut properties = Properties::new();
        template.set_properties(&mut properties)?;
        object.set_properties(&mut properties)?;
        Ok(Labels {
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
        })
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
                self.missing.insert(name.to_owned());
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
