//! A road's direction and speed limit, from its properties.

use crate::error::quote;
use crate::warnings::Warnings;
use crate::{LevelPath, Property};

/// Each unit of OpenStreetMap's `maxspeed`, in metres an hour.
const UNITS: [(&str, f64); 6] = [
    ("km/h", 1000.0),
    ("kmh", 1000.0),
    ("kph", 1000.0),
    ("mph", 1609.344),
    ("knots", 1852.0),
    ("", 1000.0),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    AsDrawn,
    Reversed,
    Both,
}

/// A property in lower case, or empty. Some exports keep the tags in an object called `tags`, and
/// some write `MAXSPEED_FORWARD` for `maxspeed:forward`.
fn tag(road: &LevelPath, name: &str) -> String {
    let plain = |name: &str| {
        name.trim_start_matches("tags.")
            .replace([':', '_', ' ', '-'], "")
    };
    let respelt = || {
        let (mut all, name) = (road.properties(), plain(name));
        let fits = |own: &str| own.len() >= name.len() && plain(own).eq_ignore_ascii_case(&name);
        all.find_map(|(own, value)| fits(own).then_some(value))
    };
    let value = road.property(name).or_else(respelt);
    value
        .map(Property::to_string)
        .unwrap_or_default()
        .trim()
        .to_lowercase()
}

fn not_understood(road: &LevelPath, name: &str, warnings: &mut Warnings) {
    let value = quote(&tag(road, name));
    warnings.add(format!("{name} {value} is not understood, and is ignored"));
}

pub(super) fn direction(road: &LevelPath, warnings: &mut Warnings) -> Direction {
    // F, T and B are how shapefiles spell it: from, to and both.
    match tag(road, "oneway").trim_end_matches(".0") {
        "yes" | "true" | "1" | "f" => return Direction::AsDrawn,
        "-1" | "reverse" | "t" => return Direction::Reversed,
        "no" | "false" | "0" | "b" | "reversible" | "alternating" => return Direction::Both,
        "" => {}
        _ => not_understood(road, "oneway", warnings),
    }
    // pandas writes 1.0 in a column that has gaps, GMNS `directed`, and Gephi a type.
    for (name, if_so, if_not) in [
        ("two_way", Direction::Both, Direction::AsDrawn),
        ("directed", Direction::AsDrawn, Direction::Both),
    ] {
        match tag(road, name).trim_end_matches(".0") {
            "yes" | "y" | "x" | "true" | "1" => return if_so,
            "no" | "n" | "false" | "0" => return if_not,
            "" => {}
            _ => not_understood(road, name, warnings),
        }
    }
    if road
        .class()
        .is_some_and(|class| class.eq_ignore_ascii_case("undirected"))
    {
        return Direction::Both;
    }
    let is_implied = matches!(tag(road, "junction").as_str(), "roundabout" | "circular")
        || road.class() == Some("motorway");
    if is_implied || !road.labels.is_geographic {
        Direction::AsDrawn
    } else {
        Direction::Both
    }
}

/// Along the drawing, and against it.
pub(super) fn speed_limits(road: &LevelPath, warnings: &mut Warnings) -> [Option<f32>; 2] {
    if !road.labels.is_geographic {
        return [speed_limit(road, "speed_limit", warnings); 2];
    }
    ["maxspeed:forward", "maxspeed:backward"].map(|own| {
        let name = if tag(road, own).is_empty() {
            "maxspeed"
        } else {
            own
        };
        speed_limit(road, name, warnings)
    })
}

/// In the level's units a second. Of several values, such as `50;30`, the lowest holds.
fn speed_limit(road: &LevelPath, name: &str, warnings: &mut Warnings) -> Option<f32> {
    let is_geographic = road.labels.is_geographic;
    let text = tag(road, name);
    if matches!(text.as_str(), "" | "0" | "none") {
        return None;
    }
    let speeds: Vec<f64> = if is_geographic {
        // A list from JSON or Python has commas after quotes. Any other comma may be a decimal one.
        (text.replace("\",", ";").replace("',", ";"))
            .split([';', '|'])
            .filter_map(metres_a_second)
            .collect()
    } else {
        Vec::from_iter(text.parse().ok())
    };
    let lowest = speeds
        .into_iter()
        .map(|speed| speed as f32)
        .filter(|speed| speed.is_finite() && *speed > 0.0)
        .reduce(f32::min);
    if lowest.is_none() {
        not_understood(road, name, warnings);
    }
    lowest
}

fn metres_a_second(text: &str) -> Option<f64> {
    let text = text.trim_matches([' ', '[', ']', '"', '\'']);
    UNITS.into_iter().find_map(|(unit, metres)| {
        let number: f64 = text.strip_suffix(unit)?.trim().parse().ok()?;
        Some(number * metres / 3600.0)
    })
}
