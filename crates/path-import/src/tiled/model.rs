//! The parts of a Tiled map that bear on paths, as the JSON form spells them.

use path_core::glam::DVec2;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::ImportError;
use crate::json::set_property;
use crate::level::Properties;

#[derive(Deserialize)]
pub(super) struct Map {
    pub(super) orientation: Option<String>,
    pub(super) tilewidth: Option<f64>,
    pub(super) tileheight: Option<f64>,
    /// In tiles.
    pub(super) height: Option<f64>,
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
    pub(super) parallaxx: Option<f64>,
    pub(super) parallaxy: Option<f64>,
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
    pub(super) width: Option<f64>,
    pub(super) height: Option<f64>,
    pub(super) gid: Option<f64>,
    pub(super) text: Option<IgnoredAny>,
    pub(super) point: bool,
    pub(super) ellipse: bool,
    pub(super) capsule: bool,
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

pub(super) enum Shape<'a> {
    /// A polyline or polygon, and whether it closes.
    Line(&'a [Point], bool),
    Point,
    /// With its size.
    Rectangle(DVec2),
    Ellipse(DVec2),
    /// What it is, which can be no path.
    Other(&'static str),
}

/// As `next`, `next2` or `nextWaypointId` are, and `next_wave_delay` is not.
fn is_next(name: &str) -> bool {
    let letters = name.replace(|letter: char| !letter.is_alphabetic(), "");
    let rest = letters
        .strip_prefix("next")
        .map(|rest| rest.trim_end_matches("id"));
    matches!(
        rest,
        Some("" | "node" | "point" | "waypoint" | "wp" | "a" | "b" | "c" | "left" | "right")
    )
}

impl Object {
    pub(super) fn shape<'a>(&'a self, template: &'a Self) -> Shape<'a> {
        let size = [
            self.width.or(template.width),
            self.height.or(template.height),
        ];
        let size = DVec2::from(size.map(Option::unwrap_or_default));
        let stated = |object: &'a Self| match object {
            Self {
                polygon: Some(points),
                ..
            } => Some(Shape::Line(points, true)),
            Self {
                polyline: Some(points),
                ..
            } => Some(Shape::Line(points, false)),
            _ => None,
        };
        let is = |has: fn(&Self) -> bool| has(self) || has(template);
        stated(self).or(stated(template)).unwrap_or(match () {
            () if is(|object| object.gid.is_some()) => Shape::Other("tile object"),
            () if is(|object| object.text.is_some()) => Shape::Other("text"),
            () if is(|object| object.capsule) => Shape::Other("capsule"),
            // Before Tiled 1.1, a point was a rectangle of no size.
            () if is(|object| object.point) || size == DVec2::ZERO => Shape::Point,
            () if is(|object| object.ellipse) => Shape::Ellipse(size),
            () => Shape::Rectangle(size),
        })
    }

    /// The names and values of the properties that lead to other objects: those of that type, and
    /// those called `next` or `next2`, which older maps give an id or a name.
    pub(super) fn links(&self) -> Vec<(String, Value)> {
        let listed = (self.properties.as_array().into_iter().flatten()).map(|entry| {
            (
                entry["name"].as_str().unwrap_or_default(),
                &entry["type"],
                &entry["value"],
            )
        });
        let mapped = self.properties.as_object().into_iter().flatten();
        let mut links: Vec<(String, Value)> = Vec::new();
        for (name, kind, value) in
            listed.chain(mapped.map(|(name, value)| (&**name, &Value::Null, value)))
        {
            let name = name.to_lowercase();
            if let Some(items) = value.as_array() {
                let objects = items.iter().filter(|item| item["type"] == "object");
                links.extend(objects.map(|item| (name.clone(), item["value"].clone())));
            } else if kind == "object" || is_next(&name) && (value.is_string() || value.is_number())
            {
                links.push((name, value.clone()));
            }
        }
        links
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
