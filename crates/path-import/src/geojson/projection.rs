//! From longitude and latitude to metres east and north of a map's centre.

use path_core::glam::{DVec2, DVec3};

/// The WGS84 ellipsoid: its radius at the equator in metres, and its flattening.
const RADIUS: f64 = 6_378_137.0;
const FLATTENING: f64 = 1.0 / 298.257_223_563;

/// An azimuthal equidistant projection. Lengths are right to 0.02% within 200 km of its centre.
pub(super) struct Projection {
    /// Longitude and latitude, in degrees.
    pub(super) centre: DVec2,
    origin: DVec3,
    east: DVec3,
    north: DVec3,
    up: DVec3,
}

impl Projection {
    /// Centres on the middle of the places' bounds, which may span the 180th meridian.
    pub(super) fn around(mut places: impl Iterator<Item = DVec2>) -> Self {
        let first = places.next().unwrap_or_default();
        let (mut low, mut high) = (first, first);
        for mut place in places {
            place.x -= ((place.x - first.x) / 360.0).round() * 360.0;
            (low, high) = (low.min(place), high.max(place));
        }
        let mut centre = (low + high) / 2.0;
        centre.x -= (centre.x / 360.0).round() * 360.0;
        Self::at(centre)
    }

    pub(super) fn at(centre: DVec2) -> Self {
        let up = normal(centre);
        let east = DVec2::from_angle(centre.x.to_radians()).perp().extend(0.0);
        Self {
            centre,
            origin: surface(up),
            east,
            north: up.cross(east),
            up,
        }
    }

    pub(super) fn project(&self, place: DVec2) -> DVec2 {
        let normal = normal(place);
        let chord = surface(normal) - self.origin;
        let bearing = DVec2::new(chord.dot(self.east), chord.dot(self.north));
        // The arc over a chord is longer than the chord by half its angle over the sine of that.
        let half = normal.cross(self.up).length().atan2(normal.dot(self.up)) / 2.0;
        let stretch = if half > 0.0 { half / half.sin() } else { 1.0 };
        bearing.normalize_or_zero() * chord.length() * stretch
    }
}

/// Straight up at a place, in axes fixed to the Earth.
fn normal(place: DVec2) -> DVec3 {
    let (sin, cos) = place.y.to_radians().sin_cos();
    (DVec2::from_angle(place.x.to_radians()) * cos).extend(sin)
}

/// The point of the ellipsoid that has this normal.
fn surface(normal: DVec3) -> DVec3 {
    let eccentricity_squared = FLATTENING * (2.0 - FLATTENING);
    let radius = RADIUS / (1.0 - eccentricity_squared * normal.z * normal.z).sqrt();
    normal * DVec3::new(1.0, 1.0, 1.0 - eccentricity_squared) * radius
}
