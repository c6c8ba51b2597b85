//! Tables of waypoints.
#![cfg(feature = "csv")]

mod common;

use common::{assert_refused, points, read, utf16};
use path_import::{ErrorKind, Format::Csv, read_bytes, read_file};

const TRACK: [[f32; 2]; 3] = [[0.0, 0.5], [1200.25, -3.0], [7.0, 8.0]];

#[test]
fn every_way_of_saving_a_table_gives_the_same_path() {
    for text in [
        "x,y\n0,0.5\n1200.25,-3\n7,8\n",
        "0,0.5\n1200.25,-3\n7,8",
        "\u{feff}X,Y\r\n0,0.5\r\n1200.25,-3\r\n7,8\r\n",
        "x,y\r0,0.5\r1200.25,-3\r7,8\r",
        "x;y\n0;0,5\n1200,25;-3\n7;8\n",
        "0;0,5\n1200,25;-3\n7;8\n",
        "sep=;\nx;y\n0;0,5\n1.200,25;−3\n7;8\n",
        "x\ty\n0\t0,5\n1\u{a0}200,25\t-3\n7\t8\n",
        "x;y\n0;0,5\n1.20025E+03;-3\n7;8\n",
        "Lap 3 of 5\nx, y\n0, 0.5\n1200.25, -3 # far end\n7, 8\n",
        "x|y\n0|.5\n1.20025E+03|-3\n+7|8\n",
        "\"x\",\"y\"\n\"0\",\"0,5\"\n\"1200,25\",\"-3\"\n\"7\",\"8\"\n",
        "x,y\n0,0.5\n\"1,200.25\",-3\n7,8\n",
        "      x (m)   y (m)\n    0   0.5\n 1200.25 -3\n7 8\n",
        "Pos X     Pos Y\n0         0.5\n1200.25   -3\n7         8\n",
        "0 0,5\n1200,25 -3\n7 8\n",
        "0, 0.5\n1200.25, -3\n7, 8\n",
        "# s x y\n0 0 0.5\n1 1200.25 -3\n2 7 8\n",
        "# x and y in metres\n0 0.5\n1200.25 -3\n7 8\n",
        "# lap 1\n# s_m; x_m; y_m\n0; 0; 0.5\n1; 1200.25; -3\n# bend\n2; 7; 8\n",
        "#,x,y\n1,0,0.5\n2,1200.25,-3\n3,7,8\n",
        "Track in x, y\n\nY [m],X [m],x_quat\n0.5,0,1\n,,\n-3,1200.25,1\n\n8,7,1\n",
        "Saved,2024,12\nname,PosX,PosY\n,m,m\n\"a, b\",0,0.5\n\"c\nd\",1200.25,-3\n,7,8\n",
        ",x,y,\n,0,0.5,\n,x,y\n,1200.25,-3,\n,7,8,\n",
    ] {
        let level = read(text, Csv);
        assert_eq!(points(&level.paths()[0]), TRACK, "{text}");
        assert!(!level.paths()[0].is_closed());
        assert_eq!(level.warnings(), [""; 0], "{text}");
        assert_eq!(
            read_bytes(utf16(text.trim_start_matches('\u{feff}')), Csv).unwrap(),
            level
        );
    }
}

#[test]
fn what_is_assumed_or_left_out_is_a_warning() {
    for (text, warning) in [
        ("0,0.5,9\n1200.25,-3,9\n7,8,9\n", "3 columns and no header"),
        (
            "n,x,y\na,0,0.5\nb,1200.25,-3\nc,7,8\nTotal,1207.25,5.5\n",
            "line 5 is left out",
        ),
        ("Track 1\n0 0.5\n1200.25 -3\n7 8\n", "line 1: \"Track, 1\""),
        (
            "x;y\n0;0.5;1\n1200.25;-3;1\n7;8;1\n",
            "more numbers than the header",
        ),
        ("My track\n0,0.5\n1200.25,-3\n7,8\n", "line 1: \"My track\""),
        (
            "x,y\n0,0.5\n1200.25,-3\n7,8\nEnd\n",
            "line 5: the table ends",
        ),
        ("x,y,n\n0,0.5\n,,4\n1200.25,-3\n7,8\n", "line 3 is left out"),
    ] {
        let level = read(text, Csv);
        assert_eq!(points(&level.paths()[0]), TRACK, "{text}");
        assert!(level.warnings()[0].contains(warning), "{level:?}");
    }
}

#[test]
fn three_decimals_are_told_from_thousands() {
    for (text, x, warnings) in [
        ("x,y\n1.234,2\n3,4\n", 1.234, 0),
        ("x;y\n1,234;2,000\n3,000;4,000\n", 1.234, 1),
        ("x;y\n1.234;2\n3,5;4\n", 1234.0, 0),
        ("x\ty\tv\n1,234\t2\t0.5\n3\t4\t1\n", 1234.0, 0),
    ] {
        let level = read(text, Csv);
        assert_eq!(level.paths()[0].points()[0].x, x, "{text}");
        assert_eq!(level.warnings().len(), warnings, "{text}");
    }
}

#[test]
fn a_bad_or_ambiguous_table_is_refused_with_its_line_and_cause() {
    for (text, message) in [
        ("", "no paths found"),
        ("x,y\n1,2\n", "at least 2 points"),
        ("x,y\n1,2\n\n\n3,oops\n", "line 5: y is \"oops\""),
        ("x,y\r\n1,2\r\n\r\nNaN,4\r\n", "line 4: x is \"NaN\""),
        ("x,y\n1,2\n#N/A,4\n5,6\n", "line 3: x is \"#N/A\""),
        ("x,y\n1,2\nlap,two\n5,6\n", "line 3: x is \"lap\""),
        ("1,oops\n3,4\n5,6\n", "line 1: y is \"oops\""),
        ("x,y\n1,2\n3\n", "line 3: y is missing"),
        ("x,y\n1,2\n3,1e30\n", "past the limit"),
        ("x;y\n1.5;2\n3,5;4\n", "another decimal mark"),
        (
            "x,y,n\n1,2,a\n3,4,\"b\n5,6,c\n",
            "line 3: a quote is not closed",
        ),
        (
            "x,y\n1,5,2,5\n3,5,4,5\n",
            "line 2: ambiguous: this row has 4",
        ),
        ("x\ty\n1,234\t2\n3\t4\n", "line 2: ambiguous: \"1,234\""),
        ("t,a,b\n0,1,2\n1,3,4\n", "no columns are named x and y"),
        ("x1,y1,x2,y2\n0,1,2,3\n1,3,4,5\n", "both \"x1\" and \"x2\""),
        ("x;y\n0;0\n1.200;300\n", "line 3: ambiguous: \"1.200\""),
        ("x,y\n1 m,2 m\n3 m,4 m\n", "line 2: x is \"1 m\""),
        ("x,y\nNaN,NaN\n1,2\n3,4\n", "line 2: x is \"NaN\""),
        ("x,y\n1,2\n3,4\nNaN,NaN\n", "line 4: x is \"NaN\""),
        ("NaN,2\n3,4\n5,6\n", "line 1: x is \"NaN\""),
        (",2\n3,4\n5,6\n", "line 1: x is missing"),
        ("x\0,\0y\0", "not text"),
    ] {
        assert_refused(text, Csv, message);
    }
}

#[test]
fn a_file_names_its_path_and_its_errors() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("Lap.CSV");
    assert!(matches!(
        read_file(&file).unwrap_err().kind(),
        ErrorKind::Io { .. }
    ));

    std::fs::write(&file, "0,0\n3,4\n").unwrap();
    assert_eq!(read_file(&file).unwrap().select("Lap").count(), 1);

    std::fs::write(&file, "0,0\n3,?\n").unwrap();
    let error = read_file(&file).unwrap_err();
    assert_eq!((error.file(), error.line()), (Some(&*file), Some(2)));

    std::fs::File::create(&file)
        .unwrap()
        .set_len((128 << 20) + 1)
        .unwrap();
    assert!(matches!(
        read_file(&file).unwrap_err().kind(),
        ErrorKind::PastLimit { .. }
    ));
    assert!(matches!(
        read_file("a.png").unwrap_err().kind(),
        ErrorKind::UnknownFormat { .. }
    ));
}

#[test]
fn a_label_that_starts_with_a_hash_is_no_comment() {
    for (text, xs, warnings) in [
        (
            "id,x,y\n1,1,0\n\"#2\",2,0\n3,3,0\n",
            &[1.0, 2.0, 3.0][..],
            &[][..],
        ),
        ("ink,x,y\nred,1,0\n#00ff00,2,0\n", &[1.0, 2.0], &[]),
        ("ink;x;y\n#f00;1;0\n#0f0;2;0\n", &[1.0, 2.0], &[]),
        (
            "name,x,y\ngate,1,0\n#2,2,0\n# old,9,0\n",
            &[1.0, 2.0],
            &["line 3 starts with #"],
        ),
        (
            "id,x,y\n1,1,0\n#2,2,0\n3,3,0\n",
            &[1.0, 3.0],
            &["line 3 is left out"],
        ),
        ("x,y,t\n1,0,0\n#2,0,0\n3,0,0\n", &[1.0, 3.0], &[]),
    ] {
        let level = read(text, Csv);
        let found = Vec::from_iter(points(&level.paths()[0]).iter().map(|[x, _]| *x));
        assert_eq!(found, xs, "{text}");
        common::assert_warns(level.warnings(), warnings);
    }
}

#[test]
fn the_header_that_pandas_writes_is_named_or_known() {
    let level = read("0,1\n10.5,20.5\n11.5,21.5\n", Csv);
    common::assert_warns(level.warnings(), &["line 1: \"0,1\" is read as a waypoint"]);
    let level = read(",0,1\n0,10.5,20.5\n1,11.5,21.5\n", Csv);
    assert_eq!(points(&level.paths()[0]), [[10.5, 20.5], [11.5, 21.5]]);
    common::assert_warns(read("x,y,z\n0,0,1\n1,0,2\n", Csv).warnings(), &["z varies"]);
}
