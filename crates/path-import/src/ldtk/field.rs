//! An entity's field. Its value stays text until its type is known, which may come after it:
//! as a tree of JSON values, a point would take some 700 bytes.

use std::fmt;

use path_core::Vec2;
use path_core::glam::DVec2;
use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::error::quote;
use crate::{ImportError, json, limits};

#[derive(Deserialize)]
pub(super) struct Field<'a> {
    #[serde(rename = "__identifier")]
    pub(super) name: String,
    #[serde(rename = "__type")]
    kind: String,
    #[serde(rename = "__value", default, borrow)]
    value: Option<&'a RawValue>,
}

impl Field<'_> {
    pub(super) fn is_route(&self) -> bool {
        self.kind == "Array<Point>"
    }

    /// Whether it is one point that is set.
    pub(super) fn is_point(&self) -> bool {
        self.kind == "Point" && self.value.is_some()
    }

    /// The value of a field that is a property. `class` is its entity's.
    pub(super) fn value(&self, class: &str) -> Result<Value, ImportError> {
        serde_json::from_str(self.value.map_or("null", RawValue::get))
            .map_err(|error| self.error(class, "cannot be read", &error))
    }

    /// The centres of the entity's own cell, and then of the route's.
    pub(super) fn route(
        &self,
        class: &str,
        start: DVec2,
        centre: impl Fn(DVec2) -> Vec2,
    ) -> Result<Vec<Vec2>, ImportError> {
        let mut points = vec![centre(start)];
        let Some(value) = self.value else {
            return Ok(points);
        };
        if self.is_point() {
            let cell = Cell::deserialize(value)
                .map_err(|error| self.error(class, "is not a point", &error))?;
            return Ok(vec![points[0], centre(DVec2::new(cell.cx, cell.cy))]);
        }
        let read = value.deserialize_seq(Cells(|cell| {
            points.push(centre(cell));
            points.len() <= limits::WAYPOINTS.most
        }));
        limits::WAYPOINTS.check(points.len())?;
        read.map_err(|error| self.error(class, "is not a list of points", &error))?;
        Ok(points)
    }

    fn error(&self, class: &str, fault: &str, error: &serde_json::Error) -> ImportError {
        if json::is_too_deep(error) {
            return limits::DEPTH.error();
        }
        // The parser's place counts from the start of the value, not of the file.
        let cause = error.to_string().replace(&json::place_of(error), "");
        let (field, class) = (quote(&self.name), quote(class));
        ImportError::malformed(format!("field {field} of entity {class} {fault}: {cause}"))
    }
}

#[derive(Deserialize)]
struct Cell {
    cx: f64,
    cy: f64,
}

/// Hands each cell of a list to a function, while that returns true.
struct Cells<F>(F);

impl<'de, F: FnMut(DVec2) -> bool> Visitor<'de> for Cells<F> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a sequence")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut slots: A) -> Result<(), A::Error> {
        // A slot that the designer left unset is null.
        while let Some(slot) = slots.next_element::<Option<Cell>>()? {
            if slot.is_some_and(|cell| !self.0(DVec2::new(cell.cx, cell.cy))) {
                break;
            }
        }
        Ok(())
    }
}
