//! The parts of a GeoJSON file that bear on paths. The `geojson` crate refuses a whole file for one
//! empty point, which RFC 7946 allows.

use std::fmt;

use path_core::glam::DVec3;
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

#[derive(Clone, Copy, Deserialize, PartialEq)]
pub(super) enum Kind {
    FeatureCollection,
    Feature,
    GeometryCollection,
    Point,
    MultiPoint,
    LineString,
    MultiLineString,
    Polygon,
    MultiPolygon,
}

/// The outermost object, which may be of any kind.
#[derive(Deserialize)]
pub(super) struct Root {
    r#type: Kind,
    #[serde(default)]
    pub(super) name: Value,
    #[serde(default)]
    pub(super) crs: Value,
    features: Option<Vec<Feature>>,
    #[serde(default)]
    id: Value,
    #[serde(default)]
    properties: Value,
    geometry: Option<Geometry>,
    geometries: Option<Vec<Geometry>>,
    coordinates: Option<Coordinates>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Feature {
    pub(super) id: Value,
    pub(super) properties: Value,
    pub(super) geometry: Option<Geometry>,
}

#[derive(Deserialize)]
pub(super) struct Geometry {
    pub(super) r#type: Kind,
    pub(super) geometries: Option<Vec<Geometry>>,
    pub(super) coordinates: Option<Coordinates>,
}

pub(super) enum Coordinates {
    /// Null is NaN.
    Number(f64),
    /// Longitude, latitude and height, with NaN for what is missing.
    Position(DVec3),
    List(Vec<Self>),
}

impl Root {
    pub(super) fn take_features(&mut self) -> Vec<Feature> {
        vec![match self.r#type {
            Kind::FeatureCollection => return self.features.take().unwrap_or_default(),
            Kind::Feature => Feature {
                id: self.id.take(),
                properties: self.properties.take(),
                geometry: self.geometry.take(),
            },
            r#type => Feature {
                geometry: Some(Geometry {
                    r#type,
                    geometries: self.geometries.take(),
                    coordinates: self.coordinates.take(),
                }),
                ..Feature::default()
            },
        }]
    }
}

impl Coordinates {
    /// The lists of positions that lie so many levels down, unless it has another shape.
    pub(super) fn lines(&self, depth: u8) -> Option<Vec<Vec<DVec3>>> {
        let Self::List(items) = self else { return None };
        if depth > 0 {
            let inner: Option<Vec<_>> = items.iter().map(|item| item.lines(depth - 1)).collect();
            return Some(inner?.into_iter().flatten().collect());
        }
        let position = |item: &Self| match item {
            Self::Position(position) => Some(*position),
            _ => None,
        };
        Some(vec![items.iter().map(position).collect::<Option<_>>()?])
    }
}

impl<'de> Deserialize<'de> for Coordinates {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Nest)
    }
}

struct Nest;

impl<'de> Visitor<'de> for Nest {
    type Value = Coordinates;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a number, or a list of coordinates")
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Coordinates, E> {
        Ok(Coordinates::Number(number))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Coordinates, E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Coordinates, E> {
        self.visit_f64(number as f64)
    }

    fn visit_unit<E: de::Error>(self) -> Result<Coordinates, E> {
        self.visit_f64(f64::NAN)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Coordinates, A::Error> {
        let (mut numbers, mut count, mut items) = ([f64::NAN; 3], 0_usize, Vec::new());
        while let Some(item) = list.next_element()? {
            match item {
                Coordinates::Number(number) if items.is_empty() => {
                    numbers
                        .get_mut(count)
                        .into_iter()
                        .for_each(|place| *place = number);
                    count += 1;
                }
                other if count == 0 => items.push(other),
                _ => return Err(de::Error::custom("a position holds a list")),
            }
        }
        Ok(match count {
            0 => Coordinates::List(items),
            _ => Coordinates::Position(numbers.into()),
        })
    }
}
