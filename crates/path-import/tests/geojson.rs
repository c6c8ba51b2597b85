//! GeoJSON, and its projection to metres.
#![cfg(feature = "geojson")]

mod common;

use common::{assert_refused, length, points, properties, read};
use path_import::Format::{GeoJson, Json};
use test_support::{Dice, assert_at, assert_near};

/// The metres in a degree of longitude and of latitude, from the series for WGS84.
fn degree(latitude: f64) -> [f64; 2] {
    let cos = |times: f64| (times * latitude.to_radians()).cos();
    [
        111_412.84 * cos(1.0) - 93.5 * cos(3.0) + 0.118 * cos(5.0),
        111_132.92 - 559.82 * cos(2.0) + 1.175 * cos(4.0),
    ]
}

fn geometry(kind: &str, coordinates: &str) -> String {
    format!(r#"{{"type": "{kind}", "coordinates": {coordinates}}}"#)
}

#[test]
fn lines_lie_east_and_north_of_the_centre_and_keep_their_tags() {
    let level = read(include_str!("fixtures/town.geojson"), Json);
    let [street, south, north] = level.paths() else {
        panic!("{level:?}")
    };
    assert_eq!(level.origin(), Some([0.0, 0.0]));
    assert_at(points(street)[2], [111.3195, 0.0], 1e-3);
    assert_at(points(north)[1], [0.0, 110.5743], 1e-3);
    assert_eq!(
        [
            Some(street.name()),
            street.id(),
            street.layer(),
            street.class()
        ],
        ["High Street", "7", "town", "primary"].map(Some)
    );
    assert_eq!(street.property("maxspeed").unwrap().as_number(), Some(36.0));
    assert_eq!(street.property("oneway"), None);
    assert_eq!(south.name(), "way/8");
    assert_eq!(
        properties(south),
        ["@id=way/8", "highway=service", "oneway=yes"]
    );
}

#[test]
fn lengths_are_true_anywhere_on_earth_up_to_200_km_from_the_centre() {
    let mut dice = Dice::new(5);
    for round in 0..300 {
        let longitude = if round % 3 == 0 {
            180.0
        } else {
            dice.range(-180.0, 180.0).into()
        };
        let latitude = f64::from(dice.range(-75.0, 75.0));
        let reach = [130e3 / degree(latitude)[0], 1.2];
        let step = [dice.range(0.002, 0.01), dice.range(-0.01, 0.01)].map(f64::from);
        let [x, y] = [longitude + reach[0], latitude + reach[1]];
        let wrap = |x| (x + 540.0) % 360.0 - 180.0;
        let far = [wrap(longitude - reach[0]), latitude - reach[1]];
        let lines = [[[wrap(x), y], [wrap(x + step[0]), y + step[1]]], [far, far]];
        let level = read(&geometry("MultiLineString", &format!("{lines:?}")), GeoJson);
        let [east, north] = degree(y + step[1] / 2.0);
        let expected = (step[0] * east).hypot(step[1] * north);
        assert_near(length(&level.paths()[0]), expected, expected * 2e-4 + 0.02);
        assert!(level.warnings().is_empty());
    }
    let wide = read(&geometry("LineString", "[[0, 0], [90, 0]]"), GeoJson);
    assert_near(length(&wide.paths()[0]), 90.0 * degree(0.0)[0], 10.0);
    assert!(wide.warnings()[0].contains("200 km"));
}

#[test]
fn polygons_count_only_in_a_file_without_lines() {
    let ring = "[[0, 0], [0.1, 0], [0.1, 0.1], [0, 0]]";
    let (line, polygon) = (
        geometry("LineString", ring),
        geometry("Polygon", &format!("[{ring}]")),
    );
    let both = format!(r#"{{"type": "GeometryCollection", "geometries": [{polygon}, {line}]}}"#);
    for (text, warnings) in [(line, 0), (polygon, 0), (both, 1)] {
        let level = read(&text, GeoJson);
        let [path] = level.paths() else {
            panic!("{level:?}")
        };
        assert_eq!(
            (
                path.is_closed(),
                path.points().len(),
                level.warnings().len()
            ),
            (true, 3, warnings)
        );
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let projected =
        r#"[[500000, 4e6], [500100, 4e6]], "crs": {"properties": {"name": "EPSG:32633"}}"#;
    for (text, message) in [
        (
            geometry("LineString", projected),
            "the file is in \"EPSG:32633\"",
        ),
        (
            geometry("LineString", "[[36, -115], [36, -114]]"),
            "not a longitude and then a latitude",
        ),
        (
            geometry("LineString", "\n[[1, 2], [1, \"a\"]]"),
            "line 2: bad GeoJSON",
        ),
        (geometry("LineString", "[[1, 2]]"), "at least 2 points"),
        (geometry("Point", "[1, 2]"), "no paths found"),
        (
            r#"{"type":"GeometryCollection","geometries":["#.repeat(100_000),
            "levels of nesting",
        ),
    ] {
        assert_refused(&text, GeoJson, message);
    }
}

#[test]
fn another_coordinate_system_is_a_warning_if_its_numbers_could_be_degrees() {
    for (system, warnings) in [
        ("urn:ogc:def:crs:OGC:1.3:CRS84", 0),
        ("EPSG:4326", 0),
        ("EPSG:3857", 1),
    ] {
        let rest = format!(r#"[[0, 0], [1, 1]], "crs": {{"properties": {{"name": "{system}"}}}}"#);
        assert_eq!(
            read(&geometry("LineString", &rest), GeoJson)
                .warnings()
                .len(),
            warnings
        );
    }
}
