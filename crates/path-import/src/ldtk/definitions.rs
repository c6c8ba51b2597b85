//! How a project draws each field of points, which tells what route they make.

use std::collections::BTreeMap;

use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Definition {
    defs: Option<Box<Self>>,
    entities: Vec<Self>,
    field_defs: Vec<Self>,
    identifier: String,
    editor_display_mode: Option<String>,
}

/// Each `editorDisplayMode`, by the names of its entity and its field.
#[derive(Default)]
pub(super) struct Modes(BTreeMap<(String, String), String>);

impl Modes {
    /// A level file has none. Nor has a broken project, whose fault the walk through it tells.
    pub(super) fn of(text: &str) -> Option<Self> {
        let definitions = serde_json::from_str::<Definition>(text).ok()?.defs?;
        let mut modes = Self::default();
        for entity in definitions.entities {
            for field in entity.field_defs {
                let key = (entity.identifier.clone(), field.identifier);
                modes
                    .0
                    .extend(field.editor_display_mode.map(|mode| (key, mode)));
            }
        }
        Some(modes)
    }

    pub(super) fn get(&self, entity: &str, field: &str) -> &str {
        let key = (entity.to_owned(), field.to_owned());
        self.0.get(&key).map_or("", String::as_str)
    }
}
