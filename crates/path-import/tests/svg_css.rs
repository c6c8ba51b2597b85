//! SVG as browsers draw it. Each expected point is where Chromium puts it.
#![cfg(feature = "svg")]

mod common;

use std::f64::consts::PI;
use std::io::Write;

use common::{assert_refused, assert_warns, length, points, read, read_all};
use path_import::{Format::Svg, read_bytes};
use test_support::{assert_at, assert_near};

fn drawing(root: &str, sheet: &str) -> String {
    format!("<svg {root}><style>{sheet}</style><path class='a' d='M10 10H50'/></svg>")
}

#[test]
fn css_places_a_path() {
    for (sheet, start) in [
        (
            ".a{font:12px/14px Arial;transform:translate(100px,0)}",
            [110, 10],
        ),
        (".a{--c:red;transform:translate(100px,0)}", [110, 10]),
        (".a{fill:var(--c);transform:translate(100px,0)}", [110, 10]),
        (
            ".a{content:';}';/* } */ TRANSFORM : translateX(1in) ! important}",
            [106, 10],
        ),
        (
            "@charset 'utf-8';b,.a{transform:rotate(.25turn) scaleY(2)}",
            [-20, 10],
        ),
        (
            ".a{transform:translate3d(50%,1em,0) skew(45deg)}",
            [120, 26],
        ),
        (
            ".a{scale:2 3;rotate:90deg;translate:5px;transform:translate(1px)}",
            [-25, 22],
        ),
        (".a{d:path('M1 2H9')}", [1, 2]),
        ("@media screen{.a{translate:0 5px}}", [10, 15]),
        ("@media print{.a{translate:0 5px}}", [10, 10]),
        (
            ".a{scale:2;transform-origin:50% 0} .a{transform-origin:initial}",
            [-80, -80],
        ),
        (".a{transform:scale(2)} path.a{transform:unset}", [10, 10]),
    ] {
        let level = read(&drawing("width='200' height='200'", sheet), Svg);
        assert_at(points(&level.paths()[0])[0], start.map(|x| x as f32), 1e-4);
        assert_warns(level.warnings(), &[]);
    }
    assert_refused(
        &drawing("", ".a{font:1px/2px a;display:none}"),
        Svg,
        "is hidden",
    );
}

#[test]
fn the_root_is_sized_and_turned_as_a_box() {
    for (root, start) in [
        (
            "width='200' height='200' transform='scale(1,-1)'",
            [10, 190],
        ),
        (
            "width='200' height='200' viewBox='0 0 100 100' style='rotate:180deg'",
            [180, 180],
        ),
        (
            "width='200' height='200' transform='scale(2)' transform-origin='0 0'",
            [20, 20],
        ),
        (
            "viewBox='0 0 100 100' style='width:300px;height:300px'",
            [30, 30],
        ),
        (
            "viewBox='0 0 100 100' height='50' style='width:300px;height:auto'",
            [30, 30],
        ),
        (
            "viewBox='0 0 100 100' width='20rem' height='20rem'",
            [32, 32],
        ),
        ("width='100vw' height='100vh'", [10, 10]),
    ] {
        let level = read(&drawing(root, ""), Svg);
        assert_at(points(&level.paths()[0])[0], start.map(|x| x as f32), 1e-4);
        assert_warns(level.warnings(), &[]);
    }
}

#[test]
fn what_is_not_honoured_gets_a_warning() {
    for (root, sheet, part) in [
        ("", "path:not(.b){display:none}", ":not(.b)"),
        ("", "path:nth-child(2){translate:1px}", ":nth-child(2)"),
        (
            "",
            "@media (min-width:9px){.a{scale:2}}",
            "@media (min-width:9px)",
        ),
        ("", "@import 'more.css';", "@import"),
        ("", "svg{.a{scale:2}}", "the CSS rule \"svg\""),
        ("", "@keyframes k{to{rotate:9deg}}", "@keyframes k"),
        ("", ".a{transform:var(--t)}", "transform: var(--t)"),
        ("", ".a{transform:rotateX(9deg)}", "rotateX"),
        ("", ".a{offset-path:circle()}", "offset-path"),
        ("viewBox='0 0 0 0' width='200'", "", "viewBox=0 0 0 0"),
    ] {
        let level = read(&drawing(root, sheet), Svg);
        assert_eq!(points(&level.paths()[0])[0], [10.0, 10.0]);
        assert_warns(level.warnings(), &[part]);
    }
    assert_warns(
        read(&drawing("", "a:not(b){fill:red}"), Svg).warnings(),
        &[],
    );
}

#[test]
fn the_last_of_an_odd_count_of_points_is_dropped() {
    let level = read("<svg><polyline points='0,0 1,1 2'/></svg>", Svg);
    assert_eq!(points(&level.paths()[0]), [[0.0, 0.0], [1.0, 1.0]]);
    assert_warns(level.warnings(), &["odd count"]);
}

#[test]
fn a_compressed_drawing_is_the_plain_one() {
    let (text, folder) = (drawing("", ""), tempfile::tempdir().unwrap());
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packer.write_all(text.as_bytes()).unwrap();
    let (bytes, file) = (packer.finish().unwrap(), folder.path().join("a.SVGZ"));
    std::fs::write(&file, &bytes).unwrap();
    assert_eq!(path_import::read_file(file).unwrap(), read(&text, Svg));
    let error = read_bytes(&bytes[..30], Svg).unwrap_err();
    assert!(error.to_string().contains("bad gzip"));
}

#[test]
fn round_and_square_tracks_are_closed_paths_on_request() {
    let text = "<svg><circle id='ring' cx='5' cy='6' r='10'/><ellipse rx='20' ry='10'/><text/>
        <rect x='1' y='2' width='30' height='20'/><rect width='30' height='20' rx='5'/></svg>";
    let offer = "passed over 1 circle, 1 ellipse, 2 rectangles; to read such shapes, turn on \
                 all-shapes, or select \"ring\"";
    assert_refused(text, Svg, offer);
    let level = read_all(text, Svg);
    assert_warns(level.warnings(), &["left out 1 text"]);
    // The ellipse's length is by Ramanujan's formula.
    let lengths = [
        20.0 * PI,
        PI * (90.0 - 3500_f64.sqrt()),
        100.0,
        60.0 + 10.0 * PI,
    ];
    let starts = [[15.0, 6.0], [20.0, 0.0], [1.0, 2.0], [5.0, 0.0]];
    assert_eq!(level.paths().len(), 4);
    for ((path, expected), start) in level.paths().iter().zip(lengths).zip(starts) {
        assert_near(length(path), expected, 0.02);
        assert!(path.is_closed() && points(path)[0] == start && points(path)[1][1] >= start[1]);
    }
}
