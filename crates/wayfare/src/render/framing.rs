//! Chooses the part of the world that a picture shows.

use std::collections::BTreeMap;

use ecs_motion::Vec2;
use ecs_motion::glam::DVec2;

use super::capture::Id;
use super::recording::Recording;
use super::scenery::Scenery;

/// An entity is left out of the framing if it ranges this many times as far as the rest spans.
const OUTLIER: f64 = 3.0;
/// The side of the view when all is at one point.
const POINT_VIEW: f64 = 10.0;

/// A box in f64, where no difference of two positions overflows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Area {
    pub(super) min: DVec2,
    pub(super) max: DVec2,
}

impl Area {
    fn around(center: DVec2, size: DVec2) -> Self {
        Self {
            min: center - size / 2.0,
            max: center + size / 2.0,
        }
    }

    fn at(point: Vec2) -> Self {
        Self::around(point.as_dvec2(), DVec2::ZERO)
    }

    fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    pub(super) fn size(self) -> DVec2 {
        self.max - self.min
    }

    pub(super) fn center(self) -> DVec2 {
        self.min.midpoint(self.max)
    }

    /// Its longer side.
    pub(super) fn span(self) -> f64 {
        self.size().max_element()
    }
}

/// Where one entity has been.
struct Range {
    area: Area,
    /// The longer side of the area, or more if the entity was too fast to be seen crossing it.
    span: f64,
}

/// The scenery and all entities but outliers. Both sides are longer than zero.
pub(super) fn view(recording: &Recording) -> Area {
    let stage = stage(&recording.scenery);
    let ranges = ranges(recording);
    let within = |limit| -> Option<Area> {
        (ranges.iter())
            .filter(|(_, range)| range.span <= limit)
            .map(|(id, range)| {
                let body = recording.groups[id.group()].shape.size().as_dvec2();
                Area::around(range.area.center(), range.area.size() + body)
            })
            .chain(stage)
            .reduce(Area::union)
    };

    let mut spans: Vec<f64> = ranges.values().map(|range| range.span).collect();
    spans.sort_unstable_by(f64::total_cmp);
    let mut usual = *spans.get(spans.len().saturating_sub(1) / 2).unwrap_or(&0.0);
    // Paths, arenas and a grid say where the action is, even if most entities fly away from it.
    let scenery = &recording.scenery;
    if !scenery.layout.paths.is_empty()
        || scenery.arenas().next().is_some()
        || scenery.floor.is_some()
    {
        usual = usual.min(OUTLIER * stage.map_or(0.0, Area::span));
    }
    let core = within(usual).map_or(0.0, Area::span);
    let limit = if core > 0.0 {
        usual.max(OUTLIER * core)
    } else {
        f64::INFINITY
    };
    with_room(within(limit).unwrap_or(Area::at(Vec2::ZERO)))
}

fn stage(scenery: &Scenery) -> Option<Area> {
    let boxes = scenery
        .blocks
        .iter()
        .copied()
        .chain(scenery.arenas())
        .chain(scenery.floor.as_ref().map(|floor| floor.bounds));
    (boxes.flat_map(|bounds| [bounds.min, bounds.max]))
        .chain(
            scenery
                .layout
                .paths
                .iter()
                .flat_map(|path| &path.shape)
                .copied(),
        )
        .chain(scenery.routes().flatten())
        .filter(|point| point.is_finite())
        .map(Area::at)
        .reduce(Area::union)
}

fn ranges(recording: &Recording) -> BTreeMap<Id, Range> {
    let seconds = recording.stride as f64 / recording.tick_rate;
    let mut ranges: BTreeMap<Id, Range> = BTreeMap::new();
    for sample in recording.frames.iter().flat_map(|frame| &frame.samples) {
        let here = Area::at(sample.position);
        (ranges.entry(sample.id))
            .and_modify(|range| {
                range.area = range.area.union(here);
                range.span = range.area.span();
            })
            .or_insert(Range {
                area: here,
                span: f64::from(sample.speed) * seconds,
            });
    }
    ranges
}

/// Gives a point or a line some width, and more than the gap between f32 values at that place.
fn with_room(area: Area) -> Area {
    let least = if area.span() > 0.0 {
        area.span() / 100.0
    } else {
        POINT_VIEW
    };
    let least = least.max(area.center().abs().max_element() * 1e-6);
    Area::around(area.center(), area.size().max(DVec2::splat(least)))
}
