//! Reads the lines of a GeoJSON file, in metres.

mod projection;

use std::sync::Arc;

use geojson::feature::Id;
use geojson::{Feature, GeoJson, Geometry, GeometryValue, JsonObject, Position};
use path_core::Vec2;
use path_core::glam::DVec2;
use serde_json::Value;

use crate::draft::Draft;
use crate::error::quote;
use crate::level::{Labels, Properties};
use crate::{ImportError, Level, Property, json};
use projection::Projection;

/// How far from the centre, in metres, lengths stay right to 0.02%.
const TRUE_REACH: f32 = 200e3;

/// A line or a polygon's ring, and the index of its feature.
type Line<'a> = (usize, &'a [Position]);

#[derive(Default)]
struct Shapes<'a> {
    lines: Vec<Line<'a>>,
    rings: Vec<Line<'a>>,
}

pub(crate) fn read(text: &str) -> Result<Level, ImportError> {
    let (features, members): (Vec<Feature>, Option<JsonObject>) =
        match json::parse(text, "GeoJSON")? {
            GeoJson::FeatureCollection(all) => (all.features, all.foreign_members),
            GeoJson::Feature(mut feature) => {
                let members = feature.foreign_members.take();
                (vec![feature], members)
            }
            GeoJson::Geometry(mut geometry) => {
                let members = geometry.foreign_members.take();
                (vec![geometry.into()], members)
            }
        };
    let members: Value = members.unwrap_or_default().into();
    let mut draft = Draft::default();
    let lines = lines(&features, &mut draft);
    // Files from before RFC 7946, and from GIS programs, may name another coordinate system.
    let foreign = members["crs"]["properties"]["name"]
        .as_str()
        .filter(|system| !system.ends_with("CRS84") && !system.ends_with(":4326"))
        .map(quote);
    for (index, positions) in &lines {
        check_degrees(*index, positions, foreign.as_deref())?;
    }
    if let Some(system) = foreign {
        draft.warn(format!(
            "the file is in {system}, and is read as longitude and latitude on WGS84"
        ));
    }
    let projection = Projection::around(lines.iter().flat_map(|line| line.1).map(place));

    let layer: Arc<str> = members["name"].as_str().unwrap_or_default().into();
    for parts in lines.chunk_by(|a, b| a.0 == b.0) {
        let labels = draft.label(labels(&features[parts[0].0], &layer)?)?;
        for (_, positions) in parts {
            let project = |position| projection.project(place(position)).as_vec2();
            let points: Vec<Vec2> = positions.iter().map(project).collect();
            if points.iter().any(|point| point.length() > TRUE_REACH) {
                draft.warn(
                    "the map reaches over 200 km from its centre, where lengths are stretched"
                        .to_owned(),
                );
            }
            let closed = points.len() > 2 && points.first() == points.last();
            draft.add(&labels, points, closed)?;
        }
    }
    let mut level = draft.finish("a LineString, MultiLineString or Polygon")?;
    level.origin = Some(projection.centre.into());
    Ok(level)
}

/// Beside lines, polygons are buildings and parks. On their own, they are what was drawn.
fn lines<'a>(features: &'a [Feature], draft: &mut Draft) -> Vec<Line<'a>> {
    let mut shapes = Shapes::default();
    for (index, feature) in features.iter().enumerate() {
        if let Some(geometry) = &feature.geometry {
            shapes.gather(index, geometry);
        }
    }
    if shapes.lines.is_empty() {
        return shapes.rings;
    }
    if !shapes.rings.is_empty() {
        draft.warn("polygons are left out, since the file has lines".to_owned());
    }
    shapes.lines
}

impl<'a> Shapes<'a> {
    fn gather(&mut self, index: usize, geometry: &'a Geometry) {
        let line = |positions: &'a Vec<Position>| -> Line<'a> { (index, positions) };
        match &geometry.value {
            GeometryValue::LineString { coordinates } => self.lines.push(line(coordinates)),
            GeometryValue::MultiLineString { coordinates } => {
                self.lines.extend(coordinates.iter().map(line))
            }
            GeometryValue::Polygon { coordinates } => {
                self.rings.extend(coordinates.iter().map(line))
            }
            GeometryValue::MultiPolygon { coordinates } => {
                self.rings.extend(coordinates.iter().flatten().map(line))
            }
            GeometryValue::GeometryCollection { geometries } => {
                for inner in geometries {
                    self.gather(index, inner);
                }
            }
            GeometryValue::Point { .. } | GeometryValue::MultiPoint { .. } => {}
        }
    }
}

fn check_degrees(
    index: usize,
    positions: &[Position],
    system: Option<&str>,
) -> Result<(), ImportError> {
    let is_bad = |position: &&Position| -> bool {
        !matches!(position.as_slice(), [x, y, ..] if x.abs() <= 360.0 && y.abs() <= 90.0)
    };
    let Some(bad) = positions.iter().find(is_bad) else {
        return Ok(());
    };
    let advice = match system {
        Some(system) => format!("; the file is in {system}, so export it in WGS84 (EPSG:4326)"),
        None => String::new(),
    };
    Err(ImportError::malformed(format!(
        "feature {} has the position {:?}, which is not a longitude and then a latitude in degrees{advice}",
        index + 1,
        &bad.as_slice()[..bad.len().min(3)],
    )))
}

fn place(position: &Position) -> DVec2 {
    DVec2::new(position[0], position[1])
}

fn labels(feature: &Feature, layer: &Arc<str>) -> Result<Labels, ImportError> {
    let mut properties = Properties::new();
    for (name, value) in feature.properties.iter().flatten() {
        // Exports from Python write a missing value as "None".
        if value != "None" {
            json::set_property(&mut properties, name, value)?;
        }
    }
    let first_of = |names: &[&str]| -> String {
        let found = names.iter().find_map(|name| properties.get(*name));
        found.map(Property::to_string).unwrap_or_default()
    };
    Ok(Labels {
        name: first_of(&["name", "Name", "NAME", "tags.name"]),
        id: match &feature.id {
            Some(Id::String(id)) => id.clone(),
            Some(Id::Number(id)) => id.to_string(),
            None => first_of(&["id", "@id", "osm_id"]),
        },
        layers: vec![Arc::clone(layer)],
        classes: vec![first_of(&["highway", "tags.highway", "class", "fclass"])],
        properties,
        is_geographic: true,
    })
}
