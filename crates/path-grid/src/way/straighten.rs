//! Cutting a way short wherever a straight line is free, and no dearer.

use glam::Vec2;

use crate::walls::Terrain;

/// A point of a way, and the least cost on the stretch that leads to it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stop {
    pub(super) point: Vec2,
    pub(super) cost: u8,
}

/// Keeps of the stops only those that are needed.
pub(super) fn straighten(terrain: Terrain<'_>, radius: f32, stops: &mut Vec<Stop>) {
    // A leap can end just short of where a later one would have been free.
    for _ in 0..2 {
        let (mut at, mut kept) = (0, 1);
        while at + 1 < stops.len() {
            let far = at + furthest_leap(terrain, radius, &stops[at..]);
            stops[kept] = Stop {
                point: stops[far].point,
                cost: cheapest(&stops[at + 1..=far]),
            };
            (at, kept) = (far, kept + 1);
        }
        stops.truncate(kept);
    }
}

/// How many stops ahead the first can go straight to. It doubles the leap, and then halves the doubt.
fn furthest_leap(terrain: Terrain<'_>, radius: f32, stops: &[Stop]) -> usize {
    let is_free = |leap: usize| {
        let terrain = terrain.no_dearer_than(cheapest(&stops[1..=leap]));
        terrain.is_open_wholly(stops[0].point, stops[leap].point, radius)
    };
    let (mut free, mut blocked) = (1, stops.len());
    while free + 1 < blocked {
        let leap = if blocked == stops.len() {
            (free * 2).min(blocked - 1)
        } else {
            free.midpoint(blocked)
        };
        *(if is_free(leap) {
            &mut free
        } else {
            &mut blocked
        }) = leap;
    }
    free
}

fn cheapest(stops: &[Stop]) -> u8 {
    stops
        .iter()
        .fold(u8::MAX, |least, stop| least.min(stop.cost))
}
