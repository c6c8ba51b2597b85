//! SVG drawings.
#![cfg(feature = "svg")]

mod common;

use std::f64::consts::PI;

use common::{assert_refused, length, points, read};
use path_import::{Format::Svg, Level};
use test_support::{assert_at, assert_near};

fn svg(body: &str) -> String {
    format!("<svg xmlns='http://www.w3.org/2000/svg' xmlns:o='other'>\n{body}</svg>")
}

fn data(data: &str) -> Level {
    read(&svg(&format!("<path d='{data}'/>")), Svg)
}

#[test]
fn drawn_shapes_become_labelled_paths() {
    let level = read(include_str!("fixtures/park.svg"), Svg);
    let [lap, lane, gate, _] = level.paths() else {
        panic!("{level:?}")
    };
    assert_eq!(points(lap), [[20.0, 10.0], [80.0, 10.0], [80.0, 90.0]]);
    assert_eq!(points(lane), [[20.0, 10.0], [30.0, 10.0], [30.0, 20.0]]);
    assert_eq!(points(gate), [[100.0, 0.0], [120.0, 20.0]]);
    assert!(lap.is_closed() && !lane.is_closed());
    assert_eq!(
        [Some(lap.name()), lap.id(), lap.layer(), lap.class()],
        ["lap", "p1", "Routes", "road"].map(Some)
    );
    assert_eq!(lap.property("speed").unwrap().as_number(), Some(30.0));
    assert_eq!(
        ["layer1", "fast", "gate"].map(|text| level.select(text).count()),
        [2, 1, 1]
    );
    common::assert_warns(
        level.warnings(),
        &["a <polygon> is hidden, so it is left out", "1 rectangle"],
    );
}

#[test]
fn each_subpath_with_a_length_is_a_path() {
    let level = data("m1 1 2 0 0 2z l0 5 M9 9 M8 8z M0 0H4V3");
    let found: Vec<_> = level.paths().iter().map(points).collect();
    let expected = [
        vec![[1.0, 1.0], [3.0, 1.0], [3.0, 3.0]],
        vec![[1.0, 1.0], [1.0, 6.0]],
        vec![[0.0, 0.0], [4.0, 0.0], [4.0, 3.0]],
    ];
    assert_eq!(found, expected);
}

#[test]
fn smooth_commands_mirror_only_their_own_kind() {
    for (short, long) in [
        (
            "M0 0c5 0 5 5 10 5s5 5 10 5",
            "M0 0C5 0 5 5 10 5C15 5 15 10 20 10",
        ),
        (
            "M0 0q5 5 10 0t10 0t10 0",
            "M0 0Q5 5 10 0Q15-5 20 0Q25 5 30 0",
        ),
        ("M0 0Q5 5 10 0S15 5 20 0", "M0 0Q5 5 10 0C10 0 15 5 20 0"),
        ("M0 0A0 5 0 0 0 9 9", "M0 0L9 9"),
    ] {
        assert_eq!(data(short), data(long), "{short}");
    }
}

#[test]
fn arcs_stay_within_the_tolerance_however_they_are_scaled() {
    let text = "<svg width='1000' viewBox='0 0 1 1'><path d='M.5 0A.1.1 0 0 1-.5 0a.5.5 0 1 1 1 0z'/></svg>";
    let level = read(text, Svg);
    let circle = &level.paths()[0];
    assert_near(length(circle), 1000.0 * PI, 0.05);
    assert!(circle.points()[1].y > 0.0);
    for pair in circle.points().windows(2) {
        assert_near(pair[0].length(), 500.0, 0.001);
        assert_near(pair[0].midpoint(pair[1]).length(), 500.0, 0.0101);
    }
}

#[test]
fn viewports_and_transforms_place_a_point() {
    let view = "viewBox='0 0 10 10' width='40' height='20'";
    for (root, shape, end) in [
        ("viewBox='2 2 10 10'", "", [8.0, 8.0]),
        (
            "viewBox='0 0 10 10' width='1in' height='25.4mm'",
            "",
            [96.0, 96.0],
        ),
        (
            "viewBox='0 0 10 20' width='100%' height='100%'",
            "",
            [10.0, 10.0],
        ),
        ("viewBox='0 0 10 20' height='60'", "", [30.0, 30.0]),
        (view, "", [30.0, 20.0]),
        (
            &format!("{view} preserveAspectRatio='none'"),
            "",
            [40.0, 20.0],
        ),
        (
            &format!("{view} preserveAspectRatio='xMinYMax slice'"),
            "",
            [40.0, 20.0],
        ),
        ("", "transform='translate(1,2) scale(2)'", [21.0, 22.0]),
        ("", "transform='rotate(90 10 0)'", [0.0, 0.0]),
        (
            "",
            "transform='scale(9)' style='-x-y:1;transform:translate(1px, 2px)'",
            [11.0, 12.0],
        ),
        (
            "viewBox='0 0 30 30'",
            "transform='scale(2)' transform-origin='center'",
            [5.0, 5.0],
        ),
        (
            "xmlns:o='other'",
            "o:transform='scale(2)' o:display='none'",
            [10.0, 10.0],
        ),
    ] {
        let level = read(
            &format!("<svg {root}><line x2='10' y2='10' {shape}/></svg>"),
            Svg,
        );
        assert_at(points(&level.paths()[0])[1], end, 1e-4);
    }
    let nested = read(
        &svg("<svg x='5' width='20' height='20' viewBox='0 0 2 2'><line x2='50%'/></svg>"),
        Svg,
    );
    assert_eq!(points(&nested.paths()[0]), [[5.0, 0.0], [15.0, 0.0]]);
}

#[test]
fn only_what_is_displayed_counts() {
    let body = "<style>/* line{display:none} */ @media print { g{fill:red} line{display:none} }
        .a{display:none} #b{display:inline} .c{display:none!important}</style>
        <line class='a' x2='1'/> <line class='a' id='b' x2='2'/> <o:line x2='3'/>
        <line class='c' style='display:inline' x2='4'/> <g display='none'><line id='e' x2='5'/></g>
        <switch><foreignObject/><line x2='6'/><line x2='7'/></switch> <symbol><line x2='8'/></symbol>
        <use xmlns:l='http://www.w3.org/1999/xlink' l:href='#e'/> <use href='other.svg#e'/>";
    let level = read(&svg(body), Svg);
    assert_eq!(
        Vec::from_iter(level.paths().iter().map(length)),
        [2.0, 6.0, 5.0]
    );
    assert!(level.warnings().last().unwrap().contains("other.svg#e"));
}

#[test]
fn bad_data_is_refused_and_never_cut_short() {
    for (body, message) in [
        (
            "<path d='M0 0L5 5L9'/>",
            "line 2: bad path data in segment 3",
        ),
        ("<path d='M0 0L5 5 X 1'/>", "bad path data"),
        ("<path d='L5 5'/>", "bad path data"),
        ("<path d='M0 0A1e300 1 0 0 0 5 5'/>", "too large"),
        ("<path id='far' d='M0 0L1e20 0'/>", "line 2: path \"far\""),
        (
            "<polygon points='0,0 1,1 a,b'/>",
            "not a list of x, y pairs",
        ),
        ("<line x2='far'/>", "x2 of <line> is \"far\""),
        ("<g transform='spin(3)'/>", "transform of <g>"),
        ("<g id='a'><use href='#a'/></g>", "uses itself"),
        ("<circle r='5'/>", "no paths found"),
    ] {
        assert_refused(&svg(body), Svg, message);
    }
}

#[test]
fn nothing_expands_without_bound() {
    let uses = |count, copies| {
        let group = |n| {
            format!(
                "<g id='g{n}'>{}</g>",
                format!("<use href='#g{}'/>", n + 1).repeat(copies)
            )
        };
        svg(&format!(
            "{}<g id='g{count}'/>",
            String::from_iter((0..count).map(group))
        ))
    };
    let entities =
        |declared, used| format!("<!DOCTYPE svg [{declared}]>{}", svg(&"&a;".repeat(used)));
    let nested = |depth| {
        format!(
            "{}<line x2='1'/>{}",
            "<g>".repeat(depth),
            "</g>".repeat(depth)
        )
    };
    let selector = format!("<style>x {}{{display:none}}</style>", "g ".repeat(30));
    let attributes = String::from_iter((0..300).map(|n| format!(" a{n}=''")));
    for (text, message) in [
        (uses(30, 10), "2000000 elements"),
        (uses(1000, 1), "127 levels of nesting"),
        (svg(&nested(126)), "127 levels of nesting"),
        (
            entities("<!ENTITY b 'x'><!ENTITY a '&b;&b;'>", 1),
            "only text",
        ),
        (
            entities(&format!("<!ENTITY a '{}'>", "x".repeat(50_000)), 50_000),
            "bytes",
        ),
        (
            svg(&format!(
                "<style>{}b{{{}}}</style>",
                "a,".repeat(999_999),
                "display:none;".repeat(9999)
            )),
            "style sheets",
        ),
        (svg(&(selector + &nested(100))), "style sheets"),
        (svg(&format!("<g{attributes}/>")), "256 attributes"),
    ] {
        assert_refused(&text, Svg, message);
    }
    assert_eq!(read(&svg(&nested(125)), Svg).paths().len(), 1);
}

#[test]
fn a_loop_is_a_path_and_a_dot_takes_no_number() {
    let level = read(
        &svg("<path d='M1 1L1 1'/><path d='M0 0C9 0 0 9 0 0'/><line x2='1'/>"),
        Svg,
    );
    let names = Vec::from_iter(level.paths().iter().map(|path| path.name()));
    assert_eq!(names, ["path 1", "path 2"]);
    assert_refused(
        "<svg>\n<path d='M0 0Q3e8 0 0 0'/>\n<line x2='1'/></svg>",
        Svg,
        "line 2: path \"path 1\": waypoint",
    );
}
