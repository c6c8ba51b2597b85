//! A placer in a save. Its test is code, and goes by a name.

use ecs_motion::{LoadError, PathId, SaveError};
use path_core::internal::{Amount, Finite, Point, Size, ensure};
use serde::{Deserialize, Serialize};

use super::Rules;
use crate::placer::Shape;
use crate::{Placer, Profile, Spawner};

#[derive(Serialize, Deserialize)]
pub(super) struct PlacerRecord {
    center: Point,
    shape: ShapeRecord,
    scattered: bool,
    test: Test,
}

#[derive(Serialize, Deserialize)]
enum ShapeRecord {
    Emitter,
    Points(Vec<Point>),
    Line(Point, Point),
    Ring(Amount),
    Arc {
        radius: Amount,
        start: Finite,
        sweep: Finite,
    },
    Rectangle(Size),
    Disc(Amount),
    Path(PathId),
}

#[derive(Serialize, Deserialize)]
enum Test {
    None,
    /// Whichever its profile has, if any.
    OfProfile,
    Named(String),
}

impl PlacerRecord {
    pub(super) fn of(placer: &Placer, spawner: &Spawner, rules: &Rules) -> Result<Self, SaveError> {
        let has_test = |other: &Placer| other.test == placer.test;
        let test = match rules.placers.iter().find(|(_, other)| has_test(other)) {
            _ if spawner.profile.placer.as_ref().is_some_and(has_test) => Test::OfProfile,
            _ if placer.test.is_none() => Test::None,
            Some((&name, _)) => Test::Named(name.to_owned()),
            None => {
                let what = format!("the placer's test of {:?}", spawner.name());
                return Err(SaveError::not_saved(what, "Registry::with_saved_test"));
            }
        };
        let shape = match placer.shape {
            Shape::Emitter => ShapeRecord::Emitter,
            Shape::Points(ref points) => {
                ShapeRecord::Points(points.iter().copied().map(Point).collect())
            }
            Shape::Line(from, to) => ShapeRecord::Line(Point(from), Point(to)),
            Shape::Ring(radius) => ShapeRecord::Ring(Amount(radius)),
            Shape::Arc {
                radius,
                start,
                sweep,
            } => ShapeRecord::Arc {
                radius: Amount(radius),
                start: Finite(start),
                sweep: Finite(sweep),
            },
            Shape::Rectangle(size) => ShapeRecord::Rectangle(Size(size)),
            Shape::Disc(radius) => ShapeRecord::Disc(Amount(radius)),
            Shape::Path(path) => ShapeRecord::Path(path),
        };
        Ok(Self {
            center: Point(placer.center),
            shape,
            scattered: placer.scattered,
            test,
        })
    }

    pub(super) fn restore(self, profile: &Profile, rules: &Rules) -> Result<Placer, LoadError> {
        let shape = match self.shape {
            ShapeRecord::Emitter => Shape::Emitter,
            ShapeRecord::Points(points) => {
                ensure(!points.is_empty(), "its placer has no points")?;
                Shape::Points(points.iter().map(|point| point.0).collect())
            }
            ShapeRecord::Line(from, to) => Shape::Line(from.0, to.0),
            ShapeRecord::Ring(radius) => Shape::Ring(radius.0),
            ShapeRecord::Arc {
                radius,
                start,
                sweep,
            } => Placer::arc(self.center, radius.0, start.0, sweep.0).shape,
            ShapeRecord::Rectangle(size) => Shape::Rectangle(size.0),
            ShapeRecord::Disc(radius) => Shape::Disc(radius.0),
            ShapeRecord::Path(path) => Shape::Path(path),
        };
        let owner = match &self.test {
            Test::None => None,
            Test::OfProfile => profile.placer.as_ref(),
            Test::Named(name) => Some(
                (rules.placers.get(name.as_str()))
                    .ok_or_else(|| LoadError::unknown("placer's test", name))?,
            ),
        };
        Ok(Placer {
            center: self.center.0,
            shape,
            scattered: self.scattered,
            test: owner.and_then(|owner| owner.test.clone()),
        })
    }
}
