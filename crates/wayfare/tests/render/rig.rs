//! Renders scenes in a folder of their own, and decodes the pictures.

use std::fs;
use std::io::Cursor;
use std::path::PathBuf;
use std::process::{Command, Output};

use tempfile::TempDir;

// As docs/pictures.md gives them.
pub(crate) const FIRST: [u8; 3] = [0x4c, 0xc9, 0xf0];
pub(crate) const SECOND: [u8; 3] = [0xff, 0xc8, 0x57];
pub(crate) const WAITING: [u8; 3] = [0xff, 0x3b, 0x4e];
pub(crate) const HIT: [u8; 3] = [0xff, 0x8a, 0x3d];
pub(crate) const TEXT: [u8; 3] = [0xb4, 0xbe, 0xd4];
pub(crate) const BLOCK: [u8; 3] = [0x2c, 0x37, 0x54];
pub(crate) const BUILT: [u8; 3] = [0x6b, 0x5a, 0x48];

/// Four cells in a row. The first is a wall until tick 31, when one goes up on the last.
pub(crate) const WALLS: &str = "grid = { rows = ['#...'], changes = [\
    { time = 0.5, cell = [0, 0], solid = false }, { time = 0.5, cell = [3, 0], solid = true }] }";

/// Three roads in a row, of which the first gives way to the last at tick 31.
pub(crate) const ROADWORKS: &str = "[network]
    edges = [{ name = 'a', points = [[0, 0], [30, 0]] }, { points = [[30, 0], [60, 0]] }]
    changes = [{ time = 0.5, remove = ['a'], add = [{ points = [[60, 0], [90, 0]] }] }]";

/// An L of 92 by 46, so a unit is 16 pixels in a PNG and 9.6 in a GIF.
pub(crate) const ROAD: &str = "paths.road.points = [[0, 0], [92, 0], [92, 46]]\n";

pub(crate) struct Folder(TempDir);

impl Folder {
    /// With a scene of 60 ticks a second in scene.toml.
    pub(crate) fn with_scene(seconds: f64, rest: &str) -> Self {
        let folder = Self(TempDir::new().unwrap());
        let scene = format!("version = 1\ntick_rate = 60\nseconds = {seconds}\n{rest}");
        fs::write(folder.file("scene.toml"), scene).unwrap();
        folder
    }

    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn try_render(&self, arguments: &[&str]) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wayfare"));
        command.current_dir(&self.0).arg("render").args(arguments);
        command.output().unwrap()
    }

    /// The file's bytes, and standard error.
    pub(crate) fn render(&self, input: &[&str], out: &str) -> (Vec<u8>, String) {
        let output = self.try_render(&[input, &["-o", out]].concat());
        let errors = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{errors}");
        (fs::read(self.file(out)).unwrap(), errors)
    }

    pub(crate) fn png(&self, input: &[&str]) -> Picture {
        let bytes = Cursor::new(self.render(input, "out.png").0);
        let mut reader = png::Decoder::new(bytes).read_info().unwrap();
        let mut rgba = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut rgba).unwrap().width as usize;
        Picture { width, rgba }
    }
}

/// The PNG of a scene.
pub(crate) fn png(seconds: f64, scene: &str) -> Picture {
    Folder::with_scene(seconds, scene).png(&["scene.toml"])
}

#[derive(Clone)]
pub(crate) struct Picture {
    pub(crate) width: usize,
    pub(crate) rgba: Vec<u8>,
}

impl Picture {
    pub(crate) fn size(&self) -> (usize, usize) {
        (self.width, self.rgba.len() / 4 / self.width)
    }

    pub(crate) fn at(&self, column: usize, row: usize) -> [u8; 3] {
        let start = 4 * (row * self.width + column);
        self.rgba[start..start + 3].try_into().unwrap()
    }

    /// Whether a pixel shows the first spawner, however faintly. No scenery is so green.
    pub(crate) fn is_tinted(&self, column: usize, row: usize) -> bool {
        let [red, green, _] = self.at(column, row);
        green.saturating_sub(red) > 24
    }

    /// The picture above its legend's first row, and that row.
    fn parts(&self) -> (&[u8], &[u8]) {
        (self.rgba).split_at(self.rgba.len() - 4 * self.width * (self.width / 48))
    }

    pub(crate) fn count(&self, color: [u8; 3]) -> usize {
        self.parts()
            .0
            .chunks(4)
            .filter(|at| at[..3] == color)
            .count()
    }

    pub(crate) fn legend_has(&self, color: [u8; 3]) -> bool {
        self.parts().1.chunks(4).any(|at| at[..3] == color)
    }
}
