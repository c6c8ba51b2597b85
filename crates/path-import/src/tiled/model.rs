//! The parts of a Tiled map that bear on paths, as the JSON form spells them.

use serde::Deserialize;
use serde_json::Value;

use crate::ImportError;
use crate::json::set_property;
use crate::level::Properties;

#[derive(Deserialize)]
pub(super) struct Map {
    pub(super) layers: Vec<Layer>,
}

#[derive(Deserialize)]
pub(super) struct Template {
    pub(super) object: Object,
}

/// An object layer or a group. Other layers come out empty.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Layer {
    pub(super) name: Option<String>,
    pub(super) offsetx: f64,
    pub(super) offsety: f64,
    pub(super) objects: Vec<Object>,
    pub(super) layers: Vec<Layer>,
}

/// An object. What it leaves out comes from its template.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Object {
    pub(super) id: Option<f64>,
    pub(super) name: Option<String>,
    /// Tiled 1.9 wrote `class`. All other versions write `type`.
    pub(super) class: Option<String>,
    pub(super) r#type: Option<String>,
    pub(super) template: Option<String>,
    pub(super) x: f64,
    pub(super) y: f64,
    /// Clockwise, in degrees.
    pub(super) rotation: Option<f64>,
    pub(super) polyline: Option<Vec<Point>>,
    pub(super) polygon: Option<Vec<Point>>,
    /// A list of names and values, or before Tiled 1.2 a map from one to the other.
    pub(super) properties: Value,
}

#[derive(Deserialize)]
pub(super) struct Point {
    pub(super) x: f64,
    pub(super) y: f64,
}

impl Object {
    /// The points of a polyline or polygon, and whether they close.
    pub(super) fn shape(&self) -> Option<(&[Point], bool)> {
        match (&self.polygon, &self.polyline) {
            (Some(points), _) => Some((points, true)),
            (_, Some(points)) => Some((points, false)),
            _ => None,
        }
    }

    pub(super) fn class(&self) -> Option<&String> {
        [&self.class, &self.r#type]
            .into_iter()
            .flatten()
            .find(|class| !class.is_empty())
    }

    pub(super) fn set_properties(&self, properties: &mut Properties) -> Result<(), ImportError> {
        for entry in self.properties.as_array().into_iter().flatten() {
            let name = entry["name"]
                .as_str()
                .ok_or_else(|| ImportError::malformed("a property has no name"))?;
            set_property(properties, name, &entry["value"])?;
        }
        for (name, value) in self.properties.as_object().into_iter().flatten() {
            set_property(properties, name, value)?;
        }
        Ok(())
    }
}
