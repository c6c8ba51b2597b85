//! Tile layers as grids.
#![cfg(feature = "tiled")]

mod common;

use common::{grid_fault, grids, utf16};
use path_import::Format::Tiled;
use path_import::{ErrorKind, read_bytes, read_grid_bytes};

/// Three by two tiles, of which three are flipped or turned.
const LIST: &str = "0,1,2147483650,1610612739,0,4026532140";
const IDS: [u32; 6] = [0, 1, 2, 3, 0, 300];
/// The same, packed by Python.
const PACKED: [(&str, &str); 4] = [
    ("", "AAAAAAEAAAACAACAAwAAYAAAAAAsAQDw"),
    (
        "gzip",
        "H4sIAAAAAAACA2NgYGBgBGImBoYGZgaGBCCTQYeR4QMA6yoKnBgAAAA=",
    ),
    ("zlib", "eJxjYGBgYARiJgaGBmYGhgQgk0GHkeEDAAvzAgQ="),
    ("zstd", "KLUv/SAYwQAAAAAAAAEAAAACAACAAwAAYAAAAAAsAQDw"),
];

fn tmx(attributes: &str, layers: &str) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<map tilewidth=\"16\" tileheight=\"16\" {attributes}>\n{layers}\n</map>\n"
    )
}

fn layer(attributes: &str, data: &str) -> String {
    format!(
        "<layer id='7' name='Walls' width='3' height='2'>\n<data {attributes}>\n{data}\n</data></layer>"
    )
}

fn json(members: &str) -> String {
    let layer =
        r#""type": "tilelayer", "id": 7, "name": "Walls", "width": 3, "height": 2, "x": 0, "y": 0"#;
    format!("{{\"tilewidth\": 16, \"tileheight\": 16,\n\"layers\": [{{{layer}, {members}}}]}}")
}

#[test]
fn every_encoding_gives_the_same_grid_however_the_file_is_saved() {
    let elements: String = LIST
        .split(',')
        .map(|id| format!("<tile gid='{id}'/>"))
        .collect();
    let mut texts = vec![
        tmx(
            "",
            &layer("encoding='csv'", &LIST.replace(",1610", ",\n1610")),
        ),
        tmx("", &layer("", &elements.replace(" gid='0'", ""))),
        json(&format!("\"data\": [{LIST}]")),
        json(&format!(
            "\"encoding\": \"csv\", \"data\": [\n  {} ]",
            LIST.replace(',', ",\n  ")
        )),
    ];
    for (compression, data) in PACKED {
        texts.push(tmx(
            "",
            &layer(
                &format!("encoding='base64' compression='{compression}'"),
                data,
            ),
        ));
        let escaped = data.replace('/', "\\/");
        texts.push(json(&format!(
            r#""encoding": "base64", "compression": "{compression}", "data": "{escaped}""#
        )));
    }
    let clean = grids(&texts[0], Tiled);
    let grid = &clean.grids()[0];
    assert_eq!(
        (grid.name(), grid.id(), grid.values()),
        ("Walls", Some("7"), &IDS[..])
    );
    assert_eq!((grid.size().to_array(), grid.cell_side()), ([3, 2], 16.0));
    for text in texts {
        let endings = ["\n", "\r\n", "\r"].map(|ending| text.replace('\n', ending).into_bytes());
        for bytes in endings
            .into_iter()
            .chain([format!("\u{feff}{text}").into(), utf16(&text)])
        {
            assert_eq!(grids(bytes, Tiled), clean, "{text}");
        }
    }
}

#[test]
fn a_grid_lies_where_its_layer_does_and_has_the_ground_that_is_asked_for() {
    let inner = layer("encoding='csv'", LIST).replace("id=", "offsetx='4' class='Solid' id=");
    let level = grids(
        tmx(
            "",
            &format!("<group name='Cave' offsetx='100' offsety='-32'>{inner}</group>"),
        ),
        Tiled,
    );
    for text in ["Walls", "7", "Solid", "Cave", "Cave/Walls"] {
        assert_eq!(level.select(text).count(), 1, "{text}");
    }
    assert_eq!(level.select("Hall/Walls").count(), 0);
    let walls = level.grids()[0].to_grid().unwrap();
    assert!(walls.is_solid_at([121.0, -31.0]) && !walls.is_solid_at([119.0, -31.0]));
    let costs = level.grids()[0].to_grid_with(|id| path_grid::Ground::costing(id as u8 + 1));
    assert_eq!(costs.unwrap().get([0, 1]).unwrap().cost(), Some(4));
}

#[test]
fn the_layers_of_an_infinite_map_cover_all_its_chunks() {
    let chunk = |x, y| {
        format!(
            "<chunk x='{x}' y='{y}' width='3' height='2'>{}</chunk>",
            PACKED[2].1
        )
    };
    let packed = |chunks: &str| layer("encoding='base64' compression='zlib'", chunks);
    let xml = tmx(
        "infinite='1'",
        &(packed(&(chunk(-3, -2) + &chunk(0, 0))) + &packed("")),
    );
    let chunk =
        |x, y| format!(r#"{{"x": {x}, "y": {y}, "width": 3, "height": 2, "data": [{LIST}]}}"#);
    let json = json(&format!(
        r#""startx": -3, "starty": -2, "chunks": [{}, {}]"#,
        chunk(0, 0),
        chunk(-3, -2)
    ));

    let level = grids(xml, Tiled);
    let [full, empty] = level.grids() else {
        panic!("{level:?}")
    };
    assert_eq!(
        (full.origin().to_array(), full.size().to_array()),
        ([-48.0, -32.0], [6, 4])
    );
    let rows = [
        [0, 1, 2, 0, 0, 0],
        [3, 0, 300, 0, 0, 0],
        [0, 0, 0, 0, 1, 2],
        [0, 0, 0, 3, 0, 300],
    ];
    assert_eq!(
        (full.values(), empty.values()),
        (rows.as_flattened(), &[0; 24][..])
    );
    assert_eq!(&grids(json, Tiled).grids()[0], full);
}

#[test]
fn oblong_tiles_are_split_but_isometric_ones_are_square() {
    let oblong = |shape: &str| {
        let text = tmx(
            &format!("orientation='{shape}'"),
            &layer("encoding='csv'", LIST),
        );
        grids(text.replace("tilewidth=\"16", "tilewidth=\"32"), Tiled)
    };
    let level = oblong("orthogonal");
    assert_eq!(
        level.grids()[0].values(),
        [0, 0, 1, 1, 2, 2, 3, 3, 0, 0, 300, 300]
    );
    assert_eq!(
        level.warnings(),
        ["tiles of 32 x 16 are not square, so each becomes 2 x 1 cells"]
    );
    assert_eq!(oblong("isometric").grids()[0].values(), IDS);
}

#[test]
fn other_shapes_are_refused_by_name() {
    for shape in ["hexagonal", "staggered"] {
        let text = tmx(
            &format!("orientation='{shape}'"),
            &layer("encoding='csv'", LIST),
        );
        let error = read_grid_bytes(text, Tiled).unwrap_err();
        assert!(
            matches!(error.kind(), ErrorKind::NotSquare { .. })
                && error.to_string().contains(shape)
        );
    }
}

#[test]
fn bad_data_is_named_and_keeps_no_path_from_a_game() {
    let road =
        "<objectgroup><object x='0' y='0'><polyline points='0,0 9,0'/></object></objectgroup>";
    for (attributes, data, cause) in [
        ("encoding='csv'", "1,2,3", "ends after 3 of its 6 cells"),
        ("encoding='csv'", "1,2,3,4,5,6,7", "more than its 6 cells"),
        ("encoding='csv'", "1,2,x,4,5,6", "\"x\" is not a tile's id"),
        ("encoding='hex'", "00", "\"hex\", not csv or base64"),
        ("encoding='base64'", "?", "bad base64"),
        (
            "encoding='base64' compression='lzma'",
            "AAAA",
            "\"lzma\", not gzip, zlib or zstd",
        ),
        (
            "encoding='base64' compression='gzip'",
            PACKED[2].1,
            "bad gzip data",
        ),
        (
            "encoding='base64' compression='zstd'",
            PACKED[2].1,
            "bad zstd data",
        ),
    ] {
        let text = tmx("", &(layer(attributes, data) + road));
        let fault = grid_fault(&text, Tiled);
        assert!(fault.contains("Walls") && fault.contains(cause), "{fault}");
        assert_eq!(read_bytes(text, Tiled).unwrap().paths().len(), 1);
    }
    assert!(matches!(
        read_grid_bytes(tmx("", road), Tiled).unwrap_err().kind(),
        ErrorKind::NoGrids
    ));
}

#[global_allocator]
static ALLOCATOR: test_support::CountingAllocator = test_support::CountingAllocator;

#[test]
fn a_grid_past_the_limit_is_neither_allocated_nor_inflated() {
    let far = "<chunk x='0' y='0' width='1' height='1'>1</chunk><chunk x='9000' y='9000' width='1' height='1'>1</chunk>";
    let zeros = {
        let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::best());
        std::io::Write::write_all(&mut packer, &vec![0; 1 << 22]).unwrap();
        base64::Engine::encode(
            &base64::engine::general_purpose::STANDARD,
            packer.finish().unwrap(),
        )
    };
    for (text, cause) in [
        (
            tmx(
                "",
                &layer("encoding='csv'", "1")
                    .replace("'3'", "'5000'")
                    .replace("'2'", "'5000'"),
            ),
            "5000 x 5000",
        ),
        (
            tmx("infinite='1'", &layer("encoding='csv'", far)),
            "9001 x 9001",
        ),
        (
            tmx("", &layer("encoding='base64' compression='zlib'", &zeros)),
            "more than its 6 cells",
        ),
    ] {
        let bytes = test_support::bytes_allocated_in(|| {
            let fault = grid_fault(&text, Tiled);
            assert!(fault.contains(cause), "{fault}");
        });
        assert!(bytes < 500_000, "{bytes}");
    }
}
