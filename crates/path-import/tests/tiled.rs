//! Tiled maps, in XML and JSON.
#![cfg(feature = "tiled")]

mod common;

use common::{assert_refused, fixture, points, properties, read};
use path_import::{Format, Property, read_file};

fn map(objects: &str) -> String {
    format!("<map>\n<objectgroup>\n{objects}\n</objectgroup></map>")
}

const LINE: &str = r#"<object><polyline points="0,0 1,1"/></object>"#;

#[test]
fn objects_are_rotated_offset_and_labelled() {
    let level = read_file(fixture("keep.tmx")).unwrap();
    let [north, _] = level.paths() else {
        panic!("{level:?}")
    };
    // A quarter turn takes (x, y) to (-y, x), and the object stands at (111, 218).
    assert_eq!(
        points(north),
        [[111.0, 223.0], [111.0, 248.0], [71.0, 248.0]]
    );
    assert_eq!(
        (north.name(), north.id(), north.layer(), north.class()),
        ("north", Some("1"), Some("Routes"), Some("Road"))
    );
    assert_eq!(
        properties(north),
        [
            "boss=true",
            "note=two\nlines",
            "speed=2.5",
            "stats.armour=3"
        ]
    );
    assert_eq!(north.property("speed"), Some(&Property::Number(2.5)));
    assert_eq!(north.property("boss").unwrap().as_bool(), Some(true));
    assert!(!north.is_closed());
    common::assert_warns(level.warnings(), &["1 rectangle"]);
    let counts = ["Enemies", "Routes", "Road", "3", "ring", "road", ""]
        .map(|text| level.select(text).count());
    assert_eq!(counts, [2, 2, 1, 1, 1, 0, 0]);
}

#[test]
fn a_template_gives_what_its_instance_leaves_out() {
    let level = read_file(fixture("keep.tmx")).unwrap();
    let ring = &level.paths()[1];
    assert_eq!(points(ring), [[100.0, 200.0], [97.0, 200.0], [97.0, 196.0]]);
    assert_eq!((ring.class(), ring.is_closed()), (Some("Patrol"), true));
    assert_eq!(properties(ring), ["speed=9", "team=red"]);
}

#[test]
fn json_gives_the_same_level_as_xml() {
    assert_eq!(
        read_file(fixture("keep.tmj")).unwrap(),
        read_file(fixture("keep.tmx")).unwrap()
    );
    let level = read(include_str!("fixtures/keep.tmj"), Format::Json);
    assert_eq!(level.paths().len(), 1);
    assert!(level.warnings()[0].contains("read from bytes"));
}

#[test]
fn only_templates_named_relative_to_the_map_are_opened() {
    let folder = tempfile::tempdir().unwrap();
    let (file, ring) = (
        folder.path().join("maps/a.tmx"),
        folder.path().join("ring.tx"),
    );
    std::fs::create_dir_all(folder.path().join("maps/folder.tx")).unwrap();
    std::fs::copy(fixture("parts/ring.tx"), &ring).unwrap();
    std::fs::copy(&ring, folder.path().join("ring.txt")).unwrap();
    let with_template = |name| {
        std::fs::write(&file, map(&format!(r#"{LINE}<object template="{name}"/>"#))).unwrap();
        read_file(&file)
    };
    for name in ["../ring.tx", "..\\ring.tx"] {
        assert_eq!(with_template(name).unwrap().paths().len(), 2);
    }
    let (absolute, url) = (
        ring.display().to_string(),
        format!("file://{}", ring.display()),
    );
    for name in ["gone.tx", "folder.tx", "../ring.txt", &absolute, &url] {
        let level = with_template(name).unwrap();
        assert_eq!(level.paths().len(), 1, "{name}");
        assert!(level.warnings()[0].contains("is missing"), "{name}");
    }

    std::fs::write(&ring, "<template>\n<object x='?'/></template>").unwrap();
    let error = with_template("../ring.tx").unwrap_err();
    assert!(
        error.file().unwrap().ends_with("ring.tx") && error.line() == Some(2),
        "{error}"
    );
}

#[test]
fn a_bad_map_is_refused_with_its_line_and_cause() {
    for (text, message) in [
        (map(""), "no paths found"),
        (
            map("<object template='a.tx'/>"),
            "template \"a.tx\" is missing",
        ),
        (map("<object x='1,5'/>"), "line 3: x of <object> is \"1,5\""),
        (
            map(&LINE.replace("1,1", "1;1")),
            "line 3: a point of <polyline> is \"1;1\"",
        ),
        (
            map(&LINE.replace("1,1", "1,1e20")),
            "waypoint 1 has a coordinate past",
        ),
        (map("<object>"), "line 4: bad XML"),
        ("<tileset/>".into(), "not <map>"),
        (
            "{\"layers\": [\n{\"offsetx\": \"far\"}]}".into(),
            "line 2: bad Tiled map",
        ),
        (map(&"<group>".repeat(100_000)), "127 levels of nesting"),
        ("{\"layers\":[".repeat(100_000), "127 levels of nesting"),
    ] {
        assert_refused(&text, Format::Tiled, message);
    }
    for text in ["[1, 2]", "{\"type\": \"tileset\", \"tilewidth\": 8}"] {
        assert_refused(
            text,
            Format::Json,
            "not a Tiled map, an LDtk project or GeoJSON",
        );
    }
}
