//! The values that a designer attaches to a path.

use std::fmt;

/// The value of one of a path's properties.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Property {
    /// Text. Colours, file names and enum values are text, and so are lists, as JSON.
    Text(String),
    /// A whole or decimal number.
    Number(f64),
    /// True or false.
    Bool(bool),
}

impl Property {
    /// The value as a finite number. Text that spells one, such as `"30"`, counts.
    pub fn as_number(&self) -> Option<f64> {
        let number: f64 = match self {
            Self::Number(number) => *number,
            Self::Text(text) => text.trim().parse().ok()?,
            Self::Bool(_) => return None,
        };
        number.is_finite().then_some(number)
    }

    /// The value as true or false. The texts `"true"` and `"false"` count.
    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Self::Bool(value) => Some(*value),
            Self::Text(text) => text.trim().parse().ok(),
            Self::Number(_) => None,
        }
    }

    /// The value, if it is text. [`Display`](fmt::Display) writes any value.
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }
}

impl fmt::Display for Property {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(formatter),
            Self::Number(number) => number.fmt(formatter),
            Self::Bool(value) => value.fmt(formatter),
        }
    }
}
