//! A feature's name, id, class and properties.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::model::Feature;
use crate::draft::Draft;
use crate::level::{Labels, Properties};
use crate::{ImportError, Property, json};

/// Where GDAL's OSM driver puts the tags that have no column.
const PACKED_TAGS: [&str; 2] = ["other_tags", "all_tags"];

pub(super) fn labels(
    feature: &Feature,
    layer: &Arc<str>,
    draft: &mut Draft,
) -> Result<Labels, ImportError> {
    let mut properties = Properties::new();
    let own = || feature.properties.as_object().into_iter().flatten();
    for (name, packed) in own() {
        if !PACKED_TAGS
            .iter()
            .any(|known| known.eq_ignore_ascii_case(name))
        {
            continue;
        }
        let tags = match packed {
            Value::String(text) if text != "None" => {
                hstore(text).or_else(|| serde_json::from_str(text).ok())
            }
            other => Some(other.as_object().cloned().unwrap_or_default()),
        };
        if tags.is_none() {
            draft.warn(format!(
                "some {name} are cut short or not understood, and are ignored"
            ));
        }
        for (name, value) in tags.iter().flatten() {
            json::set_property(&mut properties, name, value)?;
        }
    }
    // Exports from Python write a missing value as "None".
    for (name, value) in own().filter(|(_, value)| *value != "None") {
        json::set_property(&mut properties, name, value)?;
    }
    let first_of = |names: &[&str]| -> String {
        let found = names.iter().find_map(|name| properties.get(*name));
        found.map(Property::to_string).unwrap_or_default()
    };
    Ok(Labels {
        name: first_of(&["name", "Name", "NAME", "tags.name"]),
        id: match &feature.id {
            Value::String(id) => id.clone(),
            Value::Number(id) => id.to_string(),
            _ => first_of(&["id", "@id", "osm_id"]),
        },
        layers: vec![Arc::clone(layer)],
        classes: vec![first_of(&[
            "highway",
            "tags.highway",
            "class",
            "fclass",
            "HIGHWAY",
        ])],
        properties,
        is_geographic: true,
    })
}

/// Reads `"oneway"=>"yes","maxspeed"=>"50"`, whose texts are quoted as JSON's are.
fn hstore(mut rest: &str) -> Option<Map<String, Value>> {
    let text = |rest: &mut &str, before: &str| -> Option<String> {
        *rest = rest.trim_start().trim_start_matches(before);
        let mut texts = serde_json::Deserializer::from_str(rest).into_iter();
        let text: String = texts.next()?.ok()?;
        *rest = &rest[texts.byte_offset()..];
        Some(text)
    };
    let mut tags = Map::new();
    while !rest.trim().is_empty() {
        tags.insert(text(&mut rest, ",")?, text(&mut rest, "=>")?.into());
    }
    Some(tags)
}
