//! Tiled's points, its other shapes, and isometric maps.
#![cfg(feature = "tiled")]

mod common;

use common::{all_points, assert_refused, assert_warns, grids, length, points, read, read_all};
use path_core::PathSet;
use path_import::{Format::Tiled, ReadOptions};

fn map(objects: &str) -> String {
    format!("<map><objectgroup name='Way'>{objects}</objectgroup></map>")
}

/// Point `id` lies at 10 times its id along x.
fn point(id: u32, name: &str, links: &[(&str, u32)]) -> String {
    let link =
        |(name, to): &(&str, u32)| format!("<property name='{name}' type='object' value='{to}'/>");
    let links = String::from_iter(links.iter().map(link));
    format!(
        "<object id='{id}' name='{name}' x='{id}0' y='0'><properties>{links}</properties><point/></object>"
    )
}

fn along(level: &path_import::Level) -> Vec<Vec<u32>> {
    let ids = |points: Vec<[f32; 2]>| points.iter().map(|[x, _]| *x as u32 / 10).collect();
    all_points(level).into_iter().map(ids).collect()
}

#[test]
fn a_layer_of_points_is_a_route_on_request() {
    let text = map(&[3, 1, 2].map(|id| point(id, "", &[])).concat());
    assert_refused(
        &text,
        Tiled,
        "3 points; to read such shapes, turn on all-shapes, or select \"Way\"",
    );
    let level = read_all(&text, Tiled);
    assert_eq!(
        (along(&level), level.paths()[0].name()),
        (vec![vec![3, 1, 2]], "Way")
    );

    let named = [(1, "p10"), (2, "p2"), (3, "p1")].map(|(id, name)| point(id, name, &[]));
    let level = read_all(&map(&named.concat()), Tiled);
    assert_eq!(along(&level), [[3, 2, 1]]);
    assert_warns(level.warnings(), &["numbers in their names"]);
}

#[test]
fn linked_points_make_paths_and_a_network() {
    let objects = [
        point(6, "keep", &[("next", 0), ("prev", 5)]),
        point(1, "gate", &[("next", 2)]),
        point(2, "fork", &[("next", 3), ("next2", 4)]),
        point(3, "", &[("next", 5)]),
        point(4, "", &[("next", 5), ("next2", 99)]),
        point(5, "join", &[("Next", 6)]),
        point(7, "tower", &[]),
    ];
    let level = read_all(&map(&objects.concat()), Tiled);
    assert_eq!(
        along(&level),
        [&[1, 2][..], &[2, 3, 5], &[2, 4, 5], &[5, 6]]
    );
    assert_warns(
        level.warnings(),
        &["no other point has the id \"99\"", "1 lone point"],
    );
    let branch = &level.paths()[2];
    assert_eq!((branch.name(), branch.id()), ("fork to join", Some("2-4")));
    let network = level.road_network(&mut PathSet::new()).unwrap();
    let graph = network.graph();
    assert_eq!((graph.nodes().count(), graph.edges().count()), (4, 4));
}

#[test]
fn links_by_name_in_json_may_make_a_ring() {
    let point = |id, name, next| {
        format!(
            r#"{{"id":{id},"name":"{name}","x":{id}0,"y":0,"point":true,
            "properties":[{{"name":"next","type":"string","value":"{next}"}}]}}"#
        )
    };
    let objects = [point(1, "a", "c"), point(2, "b", "a"), point(3, "c", "2")].join(",");
    let level = read_all(
        &format!(r#"{{"layers":[{{"objects":[{objects}]}}]}}"#),
        Tiled,
    );
    assert_eq!(along(&level), [[1, 3, 2]]);
    assert!(level.paths()[0].is_closed());
}

#[test]
fn rectangles_and_ellipses_are_read_on_request_and_the_rest_is_counted() {
    let text = map(
        "<object x='1' y='2' width='4' height='3'/><object width='20' height='20'><ellipse/></object>
         <object gid='3' width='9' height='9'/><object><polyline points='0,0 1,0'/></object>",
    )
    .replace("name=", "parallaxx='0.5' name=");
    let level = read(&text, Tiled);
    assert_warns(
        level.warnings(),
        &["parallax", "1 ellipse, 1 rectangle", "1 tile object"],
    );
    assert_eq!(level.paths().len(), 1);
    let level = read_all(&text, Tiled);
    assert_eq!(
        points(&level.paths()[0]),
        [[1.0, 2.0], [5.0, 2.0], [5.0, 5.0], [1.0, 5.0]]
    );
    test_support::assert_near(length(&level.paths()[1]), 62.832, 0.03);
}

#[test]
fn an_isometric_map_turns_and_offsets_on_the_screen() {
    let text = "<map orientation='isometric' tilewidth='64' tileheight='32' width='1' height='3'>
        <objectgroup><object rotation='90'><polyline points='0,0 32,0'/></object></objectgroup>
        <objectgroup offsety='-32'><object x='64' y='64'><polyline points='0,0 32,0'/></object></objectgroup>
        <layer offsety='-32' width='1' height='3'><data encoding='csv'>1,1,1</data></layer></map>";
    let stored = [[[0.0, 0.0], [24.0, 40.0]], [[32.0, 32.0], [64.0, 32.0]]];
    assert_eq!(all_points(&read(text, Tiled)), stored);
    assert_eq!(
        grids(text, Tiled).grids()[0].origin().to_array(),
        [-32.0, -32.0]
    );
    // The top corner is half a tile's width to the right for each row.
    let level = ReadOptions::new()
        .with_on_screen(true)
        .read_bytes(text, Tiled);
    let on_screen = [[[96.0, 0.0], [80.0, 32.0]], [[96.0, 32.0], [128.0, 48.0]]];
    assert_eq!(all_points(&level.unwrap()), on_screen);
}

#[test]
fn a_stretch_ends_at_a_dead_end_and_at_a_new_rule() {
    let both_ways = [
        point(1, "", &[("next", 2)]),
        point(2, "", &[("next", 1), ("next2", 3)]),
        point(3, "", &[("backup", 2)]),
    ];
    assert_eq!(
        along(&read_all(&map(&both_ways.concat()), Tiled)),
        [[1, 2], [2, 1], [2, 3], [3, 2]]
    );

    let chain = [1, 2, 3]
        .map(|id| point(id, "", &[("next", id + 1)]))
        .concat()
        + &point(4, "", &[]);
    let with = |name: &str| {
        let own =
            format!("x='30' y='0'><properties><property name='{name}' type='int' value='1'/>");
        along(&read_all(
            &map(&chain.replace("x='30' y='0'><properties>", &own)),
            Tiled,
        ))
    };
    assert_eq!(with("next_wave_delay"), [[1, 2, 3, 4]]);
    assert_eq!(with("speed_limit"), [&[1, 2, 3][..], &[3, 4]]);
}
