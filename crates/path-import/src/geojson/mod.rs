//! Reads the lines of a GeoJSON file, in metres.

mod labels;
mod model;
mod projection;

use std::sync::Arc;

use path_core::Vec2;
use path_core::glam::{DVec2, DVec3};

use crate::draft::Draft;
use crate::error::quote;
use crate::{ImportError, Level, ReadOptions, json};
use model::{Feature, Geometry, Kind, Root};
use projection::Projection;

/// How far from the centre, in metres, lengths stay right to 0.02%.
const TRUE_REACH: f32 = 200e3;

/// A line or a polygon's ring.
struct Line {
    feature: usize,
    is_ring: bool,
    positions: Vec<DVec3>,
}

pub(crate) fn read(text: &str, options: ReadOptions) -> Result<Level, ImportError> {
    let mut root: Root = json::parse(text, "GeoJSON")?;
    let (features, mut draft) = (root.take_features(), Draft::new(options));
    let layer: Arc<str> = root.name.as_str().unwrap_or_default().into();
    let mut lines = lines(&features, &mut draft)?;
    // Beside lines, polygons are buildings and parks. On their own, they are what was drawn.
    let has_lines = lines.iter().any(|line| !line.is_ring);
    let is_extra = |line: &Line| has_lines && line.is_ring;
    lines.retain(|line| !is_extra(line) || draft.wants("polygon ring", ""));

    // Files from before RFC 7946, and from GIS programs, may name another coordinate system.
    let foreign = root.crs["properties"]["name"]
        .as_str()
        .filter(|system| !system.ends_with("CRS84") && !system.ends_with(":4326"))
        .map(quote);
    (lines.iter()).try_for_each(|line| check_degrees(line, foreign.as_deref()))?;
    if let Some(system) = foreign {
        draft.warn(format!(
            "the file is in {system}, and is read as longitude and latitude on WGS84"
        ));
    }
    if (lines.iter().flat_map(|line| &line.positions)).any(|position| position.z.abs() > 0.0) {
        draft.warn("heights are left out".to_owned());
    }
    let usual = lines.iter().filter(|line| !is_extra(line));
    let projection = Projection::around(usual.flat_map(|line| &line.positions).map(place));

    let mut worst: Option<(f64, String)> = None;
    for parts in lines.chunk_by(|a, b| a.feature == b.feature) {
        let labels = labels::labels(&features[parts[0].feature], &layer, &mut draft)?;
        let labels = draft.label(labels)?;
        for Line { positions, .. } in parts {
            let project = |position| projection.project(place(position)).as_vec2();
            let points: Vec<Vec2> = positions.iter().map(project).collect();
            if points.iter().any(|point| point.length() > TRUE_REACH) {
                let error = length_error(positions, &points);
                if worst
                    .as_ref()
                    .is_none_or(|worst| error.abs() > worst.0.abs())
                {
                    worst = Some((error, quote(&labels.name)));
                }
            }
            let closed = points.len() > 2 && points.first() == points.last();
            draft.add(&labels, points, closed)?;
        }
    }
    if let Some((error, name)) = worst {
        draft.warn(format!(
            "the map reaches over 200 km from its centre, where lengths are stretched: at worst, {name} is {:.2}% too {}",
            100.0 * error.abs(),
            if error < 0.0 { "short" } else { "long" }
        ));
    }
    let mut level = draft.finish("a LineString, MultiLineString or Polygon")?;
    level.origin = Some(projection.centre.into());
    Ok(level)
}

/// By what share a path is longer than the shortest ways over the Earth between its positions.
fn length_error(positions: &[DVec3], points: &[Vec2]) -> f64 {
    let over_earth = |pair: &[DVec3]| {
        Projection::at(place(&pair[0]))
            .project(place(&pair[1]))
            .length()
    };
    let drawn = |pair: &[Vec2]| f64::from(pair[0].distance(pair[1]));
    let length: f64 = positions.windows(2).map(over_earth).sum();
    (points.windows(2).map(drawn).sum::<f64>() - length) / length.max(1.0)
}

fn lines(features: &[Feature], draft: &mut Draft) -> Result<Vec<Line>, ImportError> {
    let mut lines: Vec<Line> = Vec::new();
    for (index, feature) in features.iter().enumerate() {
        match &feature.geometry {
            Some(geometry) => gather(index, geometry, &mut lines, draft)?,
            None => draft.leave_out("empty feature"),
        }
    }
    Ok(lines)
}

fn gather(
    feature: usize,
    geometry: &Geometry,
    lines: &mut Vec<Line>,
    draft: &mut Draft,
) -> Result<(), ImportError> {
    let malformed = || {
        ImportError::malformed(format!(
            "the coordinates of feature {} do not fit its type",
            feature + 1
        ))
    };
    let (depth, is_ring): (u8, bool) = match geometry.r#type {
        Kind::LineString => (0, false),
        Kind::MultiLineString => (1, false),
        Kind::Polygon => (1, true),
        Kind::MultiPolygon => (2, true),
        Kind::Point | Kind::MultiPoint => {
            draft.leave_out("point");
            return Ok(());
        }
        Kind::GeometryCollection => {
            let mut inner = geometry.geometries.iter().flatten();
            return inner.try_for_each(|inner| gather(feature, inner, lines, draft));
        }
        Kind::Feature | Kind::FeatureCollection => return Err(malformed()),
    };
    let Some(coordinates) = &geometry.coordinates else {
        draft.leave_out("empty feature");
        return Ok(());
    };
    for positions in coordinates.lines(depth).ok_or_else(malformed)? {
        match lines.last_mut() {
            Some(last) if last.feature == feature && !is_ring && is_cut(last, &positions) => {
                last.positions.extend(&positions[1..]);
            }
            _ => lines.push(Line {
                feature,
                is_ring,
                positions,
            }),
        }
    }
    Ok(())
}

/// RFC 7946 has a line cut in two where it crosses the antimeridian.
fn is_cut(before: &Line, after: &[DVec3]) -> bool {
    let ends = before.positions.last().zip(after.first());
    !before.is_ring
        && ends.is_some_and(|(end, start)| {
            end.x == -start.x && place(end) == place(start) && end.x != 0.0
        })
}

fn check_degrees(line: &Line, system: Option<&str>) -> Result<(), ImportError> {
    let is_degrees = |position: &DVec3| position.x.abs() <= 360.0 && position.y.abs() <= 90.0;
    let Some(bad) = line.positions.iter().find(|position| !is_degrees(position)) else {
        return Ok(());
    };
    let advice = match system {
        Some(system) => format!("; the file is in {system}, so export it in WGS84 (EPSG:4326)"),
        None => String::new(),
    };
    Err(ImportError::malformed(format!(
        "feature {} has the position {:?}, which is not a longitude and then a latitude in degrees{advice}",
        line.feature + 1,
        [bad.x, bad.y],
    )))
}

/// The antimeridian has two longitudes, and roads that meet on it must share a point.
fn place(position: &DVec3) -> DVec2 {
    DVec2::new(
        if position.x == -180.0 {
            180.0
        } else {
            position.x
        },
        position.y,
    )
}
