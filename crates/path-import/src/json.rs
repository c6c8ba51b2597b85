//! What the JSON formats share.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::level::Properties;
use crate::{ErrorKind, Format, ImportError, Property, limits};

pub(crate) fn parse<'a, T: Deserialize<'a>>(
    text: &'a str,
    language: &str,
) -> Result<T, ImportError> {
    serde_json::from_str(text).map_err(|error| {
        if is_too_deep(&error) {
            return limits::DEPTH.error().at(error.line());
        }
        let marker = place_of(&error);
        let message = error
            .to_string()
            .replace(&marker, &format!(" (column {})", error.column()));
        ImportError::syntax(language, &message, &marker, error.line())
    })
}

pub(crate) fn is_too_deep(error: &serde_json::Error) -> bool {
    error.to_string().starts_with("recursion limit exceeded")
}

/// The words in which an error's message gives its place.
pub(crate) fn place_of(error: &serde_json::Error) -> String {
    format!(" at line {} column {}", error.line(), error.column())
}

/// The members of the outermost object that tell the formats apart.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Signs {
    r#type: Value,
    layers: Option<IgnoredAny>,
    tilewidth: Option<IgnoredAny>,
    json_version: Option<IgnoredAny>,
    layer_instances: Option<IgnoredAny>,
}

pub(crate) fn format_of(text: &str) -> Result<Format, ImportError> {
    let signs = if text.trim_start().starts_with('{') {
        parse(text, "JSON")?
    } else {
        parse::<IgnoredAny>(text, "JSON").map(|_| Signs::default())?
    };
    match signs.r#type.as_str().unwrap_or_default() {
        "FeatureCollection" | "Feature" | "GeometryCollection" | "LineString"
        | "MultiLineString" | "Polygon" | "MultiPolygon" | "Point" | "MultiPoint" => {
            Ok(Format::GeoJson)
        }
        "map" => Ok(Format::Tiled),
        _ if signs.layers.and(signs.tilewidth).is_some() => Ok(Format::Tiled),
        _ if signs.json_version.or(signs.layer_instances).is_some() => Ok(Format::Ldtk),
        _ => Err(ImportError::new(ErrorKind::UnknownFormat {
            detail: "this JSON is not a Tiled map, an LDtk project or GeoJSON".to_owned(),
        })),
    }
}

/// Sets a property. The members of an object become `name.member`, and null sets nothing.
pub(crate) fn set_property(
    properties: &mut Properties,
    name: &str,
    value: &Value,
) -> Result<(), ImportError> {
    limits::NAME_BYTES.check(name.len())?;
    let property = match value {
        Value::Null => None,
        Value::Bool(value) => Some(Property::Bool(*value)),
        Value::Number(number) => number.as_f64().map(Property::Number),
        Value::String(text) => Some(Property::Text(text.clone())),
        Value::Array(_) => Some(Property::Text(value.to_string())),
        Value::Object(members) => {
            for (member, value) in members {
                set_property(properties, &format!("{name}.{member}"), value)?;
            }
            None
        }
    };
    properties.extend(property.map(|property| (name.to_owned(), property)));
    Ok(())
}
