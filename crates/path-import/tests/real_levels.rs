//! Level files from other projects, which are kept outside this one.
#![cfg(all(
    feature = "csv",
    feature = "geojson",
    feature = "ldtk",
    feature = "svg",
    feature = "tiled"
))]

mod common;

use std::collections::{BTreeMap, BTreeSet};

use common::{length, levels, points, read, utf16};
use path_core::{PathSet, Vec2};
use path_import::{Format, read_bytes, read_file};
use serde_json::{Map, Value};
use test_support::assert_near;

fn text(name: &str) -> String {
    std::fs::read_to_string(levels().join(name))
        .unwrap()
        .replace("\r\n", "\n")
}

fn expected() -> Map<String, Value> {
    serde_json::from_str(&text("expected.json")).unwrap()
}

#[test]
#[ignore = "needs the real levels"]
fn every_level_gives_its_expected_values() {
    for (name, expected) in expected() {
        let level = read_file(levels().join(&name)).unwrap();
        assert_eq!(level.paths().len(), expected["paths"], "{name}");
        let total: f64 = level.paths().iter().map(length).sum();
        let error = total / expected["total_length"].as_f64().unwrap() - 1.0;
        assert!(error.abs() < 2e-4, "{name}: {total}");
        let all = || {
            level
                .paths()
                .iter()
                .flat_map(|path| path.points().iter().copied())
        };
        let (low, high) = (
            all().reduce(Vec2::min).unwrap(),
            all().reduce(Vec2::max).unwrap(),
        );
        for (side, found) in expected["bbox"]
            .as_array()
            .into_iter()
            .flatten()
            .zip([low.x, low.y, high.x, high.y])
        {
            assert!(
                (side.as_f64().unwrap() - f64::from(found)).abs() < 0.05,
                "{name}: {low} {high}"
            );
        }
    }
}

#[test]
#[ignore = "needs the real levels"]
fn line_ends_and_byte_order_marks_change_nothing() {
    let saves: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        utf16,
    ];
    for name in expected().keys() {
        let original = read_file(levels().join(name)).unwrap();
        let format = Format::of_file(name).unwrap();
        for save in saves {
            let level = if name.contains("template") {
                // The template has to lie beside the map, and is saved in the same way.
                let folder = tempfile::tempdir().unwrap();
                let template = if name.ends_with("tmx") {
                    "tmx/poly.tx"
                } else {
                    "tmj/poly.tj"
                };
                for file in [name, template] {
                    std::fs::write(folder.path().join(&file[4..]), save(&text(file))).unwrap();
                }
                read_file(folder.path().join(&name[4..]))
            } else {
                read_bytes(save(&text(name)), format)
            };
            let level = level.unwrap();
            assert!(
                level
                    .paths()
                    .iter()
                    .map(points)
                    .eq(original.paths().iter().map(points)),
                "{name}"
            );
        }
    }
}

#[test]
#[ignore = "needs the real levels"]
fn tables_saved_again_give_the_same_path() {
    for name in [
        "csv/awsim_raceline.csv",
        "csv/f1tenth_example_waypoints.csv",
    ] {
        let original = points(&read_file(levels().join(name)).unwrap().paths()[0]);
        let clean = text(name).replace("; ", ",");
        let each_line = |change: fn(&str) -> String| {
            String::from_iter(clean.lines().map(|line| change(line) + "\n"))
        };
        let quoted = each_line(|line| format!("\"{}\"", line.replace(',', "\",\"")));
        for (form, saved) in [
            ("commas", clean.clone()),
            ("tabs", clean.replace(',', "\t")),
            ("bars", clean.replace(',', "|")),
            ("spaces", clean.replace(',', " ")),
            (
                "aligned",
                each_line(|line| line.split(',').map(|cell| format!("{cell:>26}")).collect()),
            ),
            ("decimal commas", clean.replace(',', ";").replace('.', ",")),
            ("quoted decimal commas", quoted.replace('.', ",")),
            ("capitals", clean.to_uppercase()),
            ("bare header", clean.replace("# ", "")),
            (
                "header in a comment",
                format!("# {}", clean.trim_start_matches("# ")),
            ),
            (
                "units",
                clean
                    .replace("x,y,", "x (m),y [m],")
                    .replace("_m,", " (m),"),
            ),
            ("title", format!("Race line, day 2\n\n{clean}")),
            ("empty rows", clean.replace('\n', "\n\n,,,\n")),
            ("extra column", each_line(|line| format!("{line},note"))),
        ] {
            assert!(
                points(&read(&saved, Format::Csv).paths()[0]) == original,
                "{name}: {form}"
            );
        }
    }
}

#[test]
#[ignore = "needs the real levels"]
fn real_roads_are_split_at_every_shared_vertex() {
    for name in ["geojson/nairobi_roads.geojson", "geojson/vegas_osm.geojson"] {
        let (expected, level) = (&expected()[name], read_file(levels().join(name)).unwrap());
        let mut paths = PathSet::new();
        let network = level.road_network(&mut paths).unwrap();
        let count = |key| expected[key].as_u64().unwrap() as usize;
        let file: Value = serde_json::from_str(&text(name)).unwrap();
        let features = file["features"].as_array().unwrap();
        let lines = || {
            features
                .iter()
                .map(|feature| feature["geometry"]["coordinates"].as_array().unwrap())
        };
        let mut visits = BTreeMap::<String, usize>::new();
        lines()
            .flatten()
            .for_each(|vertex| *visits.entry(vertex.to_string()).or_default() += 1);
        let inner = lines()
            .flat_map(|line| &line[1..line.len() - 1])
            .map(Value::to_string);
        let cuts = Vec::from_iter(inner.filter(|vertex| visits[vertex] > 1));
        assert_eq!(
            BTreeSet::from_iter(&cuts).len(),
            count("shared_interior_vertices")
        );
        assert_eq!(paths.len(), count("paths") + cuts.len(), "{name}");
        assert_eq!(network.warnings(), [""; 0]);

        // Each way's length, once or twice as its raw tags say.
        let mut lanes = 0.0;
        for (feature, path) in features.iter().zip(level.paths()) {
            let tags = &feature["properties"];
            let one_way = tags["oneway"] == "yes"
                || (tags["junction"] == "roundabout" && tags["oneway"] != "no");
            lanes += length(path) * if one_way { 1.0 } else { 2.0 };
        }
        let edges = || network.graph().edges();
        assert_near(
            edges().map(|edge| f64::from(edge.length())).sum::<f64>(),
            lanes,
            0.1,
        );
        let limited = edges().filter(|edge| edge.speed_limit().is_some());
        let ways = BTreeSet::from_iter(limited.map(|edge| network.source(edge.id()).id()));
        assert_eq!(ways.len(), count("with_maxspeed"));
    }
}
