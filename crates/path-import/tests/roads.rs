//! From paths to a network.
#![cfg(all(feature = "geojson", feature = "svg"))]

mod common;

use common::read;
use path_core::{Cost, EdgeId, PathSet};
use path_import::{ErrorKind, Format, Level, RoadNetwork};
use test_support::assert_near;

fn road(tags: &str) -> Level {
    let line = r#"{"type": "LineString", "coordinates": [[0, 0], [0.001, 0]]}"#;
    read(
        &format!(r#"{{"type": "Feature", "properties": {{{tags}}}, "geometry": {line}}}"#),
        Format::GeoJson,
    )
}

fn drawing(body: &str) -> Level {
    read(&format!("<svg>{body}</svg>"), Format::Svg)
}

fn lengths(network: &RoadNetwork) -> Vec<f32> {
    network.graph().edges().map(|edge| edge.length()).collect()
}

#[test]
fn roads_are_split_and_joined_where_they_share_a_vertex() {
    let level = read(include_str!("fixtures/town.geojson"), Format::GeoJson);
    let mut paths = PathSet::new();
    let network = level.road_network(&mut paths).unwrap();
    let graph = network.graph();
    let names = Vec::from_iter(graph.edges().map(|edge| network.source(edge.id()).name()));
    assert_eq!(
        names,
        [["High Street"; 4].as_slice(), &["way/8"; 2]].concat()
    );
    assert_eq!((paths.len(), graph.nodes().len()), (4, 5));

    let [east, from_south, to_north] = [2, 4, 5].map(EdgeId::from_index);
    assert_eq!(
        graph.route_between_edges(from_south, east, Cost::Length),
        Some(vec![from_south, east])
    );
    assert_eq!(
        graph.route_between_edges(to_north, east, Cost::Length),
        None
    );

    let street = RoadNetwork::new(level.select("primary"), 0.0, &mut paths).unwrap();
    assert_eq!((street.graph().edges().len(), paths.len()), (2, 5));
}

#[test]
fn tags_decide_the_directions() {
    let (east, west, both) = (&[true][..], &[false][..], &[true, false][..]);
    for (tags, expected, warnings) in [
        ("", both, 0),
        (r#""oneway": "None""#, both, 0),
        (r#""oneway": "yes""#, east, 0),
        (r#""oneway": true"#, east, 0),
        (r#""tags": {"oneway": 1}"#, east, 0),
        (r#""oneway": "-1""#, west, 0),
        (r#""oneway": -1"#, west, 0),
        (r#""junction": "roundabout", "oneway": "None""#, east, 0),
        (r#""junction": "roundabout", "oneway": "no""#, both, 0),
        (r#""highway": "motorway""#, east, 0),
        (r#""oneway": "sometimes""#, both, 1),
    ] {
        let level = road(tags);
        let network = level.road_network(&mut PathSet::new()).unwrap();
        let eastward = network
            .graph()
            .edges()
            .map(|edge| edge.position_at(0.0).x < 0.0);
        assert_eq!(Vec::from_iter(eastward), expected, "{tags}");
        assert_eq!(network.warnings().len(), warnings, "{tags}");
    }
}

#[test]
fn speed_limits_are_in_metres_a_second() {
    for (value, expected, warnings) in [
        ("36", Some(10.0), 0),
        (r#""72 km/h""#, Some(20.0), 0),
        (r#""25 mph""#, Some(11.176), 0),
        (r#""9 knots""#, Some(4.63), 0),
        (r#""90;54""#, Some(15.0), 0),
        (r#"["90", "18"]"#, Some(5.0), 0),
        (r#""none""#, None, 0),
        (r#""None""#, None, 0),
        ("0", None, 0),
        (r#""7,5""#, None, 1),
        (r#""DE:urban""#, None, 1),
        ("-5", None, 1),
    ] {
        let level = road(&format!(r#""maxspeed": {value}"#));
        let network = level.road_network(&mut PathSet::new()).unwrap();
        for edge in network.graph().edges() {
            assert_near(
                edge.speed_limit().unwrap_or(-1.0),
                expected.unwrap_or(-1.0),
                1e-5,
            );
        }
        assert_eq!(network.warnings().len(), warnings, "{value}");
    }
}

#[test]
fn drawn_paths_run_one_way_and_cross_only_at_shared_points() {
    let level = drawing(
        "<polygon points='0,0 30,0 30,0 30,40'/> <line x1='30' x2='50' data-speed_limit='8'/>
        <line x1='9' y1='-1' x2='9' y2='1' data-oneway='false'/>",
    );
    let network = level.road_network(&mut PathSet::new()).unwrap();
    assert_eq!(lengths(&network), [30.0, 90.0, 20.0, 2.0, 2.0]);
    assert_eq!(
        network.graph().edge(EdgeId::from_index(2)).speed_limit(),
        Some(8.0)
    );
}

#[test]
fn a_tolerance_joins_ends_that_nearly_meet() {
    let level = drawing("<line x2='10'/><line x1='10.4' x2='20'/>");
    let nodes = |tolerance| {
        let network = RoadNetwork::new(level.paths(), tolerance, &mut PathSet::new()).unwrap();
        network.graph().nodes().len()
    };
    assert_eq!([nodes(0.0), nodes(0.5)], [4, 3]);
}

#[test]
fn an_error_leaves_the_set_unchanged() {
    let level = drawing(&format!(
        "<line x2='1'/><path d='M0 1{}'/>",
        "h9e7v1h-9e7v1".repeat(6)
    ));
    let mut paths = PathSet::new();
    let errors = [(0..2, 0.0), (0..1, -1.0), (0..0, 0.0)].map(|(some, tolerance)| {
        RoadNetwork::new(&level.paths()[some], tolerance, &mut paths).unwrap_err()
    });
    assert!(matches!(
        errors.each_ref().map(|error| error.kind()),
        [
            ErrorKind::BadPath { .. },
            ErrorKind::BadNetwork { .. },
            ErrorKind::NoPaths { .. }
        ]
    ));
    assert!(paths.is_empty());
}
