//! That the check fails for each kind of break, and for nothing else. It runs the real rustdoc.

use std::fs;
use std::process::{Command, Output};

use tempfile::TempDir;

const BASE: &str = "mod first { pub struct Point; } pub use first::Point;";
const RELEASE: &str = "
    mod inner {
        #[derive(Clone)]
        pub struct Motion { scratch: Vec<u8> }
        impl Motion {
            pub fn step(&self, dt: f32) -> base::Point { base::Point }
            pub const fn size() -> u8 { 0 }
        }
    }
    pub use inner::Motion;
    pub struct Local(std::rc::Rc<u8>);
    pub struct Pose { pub x: f32 }
    pub struct Marker;
    #[repr(C)] pub struct Laid(pub f32);
    pub enum Mode { Once, Lap { count: u32 } }
    #[non_exhaustive] pub enum Kind { Finished }
    pub trait Placer { fn place(&self); fn reset(&self) {} }
    #[doc(hidden)] pub mod internal { pub fn helper() {} }";

/// A folder with the listing of `RELEASE`.
struct Trial(TempDir);

impl Trial {
    fn new() -> Self {
        let trial = Self(TempDir::new().unwrap());
        trial.build_base(BASE);
        trial.document(RELEASE);
        let listing = trial.run(env!("CARGO_BIN_EXE_api"), "game.json");
        fs::write(trial.0.path().join("released.txt"), listing.stdout).unwrap();
        trial
    }

    fn run(&self, program: &str, args: &str) -> Output {
        let mut command = Command::new(program);
        command.current_dir(&self.0).env("RUSTC_BOOTSTRAP", "1");
        command.args(args.split(' ')).output().unwrap()
    }

    fn compile(&self, program: &str, file: &str, source: &str, args: &str) {
        fs::write(self.0.path().join(file), source).unwrap();
        let output = self.run(
            program,
            &format!("{file} --edition 2024 --crate-type lib {args}"),
        );
        assert!(output.status.success(), "{output:?}");
    }

    fn build_base(&self, source: &str) {
        self.compile("rustc", "base.rs", source, "--emit metadata");
    }

    fn document(&self, source: &str) {
        let args = "--extern base=libbase.rmeta -Zunstable-options --output-format json -o .";
        self.compile("rustdoc", "game.rs", source, args);
    }

    /// The check's complaint, if any, once `old` is replaced with `new`.
    fn complaint(&self, old: &str, new: &str) -> Option<String> {
        assert!(RELEASE.contains(old), "{old}");
        self.document(&RELEASE.replace(old, new));
        let output = self.run(env!("CARGO_BIN_EXE_api"), "game.json released.txt");
        (!output.status.success()).then(|| String::from_utf8(output.stderr).unwrap())
    }
}

#[test]
fn a_break_fails_and_is_named() {
    let trial = Trial::new();
    for (old, new, named) in [
        ("pub fn step", "fn step", "Motion::step"),
        ("pub fn step", "#[doc(hidden)] pub fn step", "Motion::step"),
        ("dt: f32", "dt: f64", "Motion::step"),
        ("pub const fn", "pub fn", "Motion::size"),
        ("#[derive(Clone)]", "", "Clone for game::Motion"),
        ("Vec<u8>", "std::cell::Cell<u8>", "Sync for game::Motion"),
        (
            "Vec<u8>",
            "std::sync::Arc<dyn Send + Sync>",
            "UnwindSafe for game::Motion",
        ),
        ("pub x: f32", "pub x: f64", "Pose::x"),
        ("pub x: f32", "pub x: f32, y: f32", "Pose has only"),
        ("Marker;", "Marker { a: u8 }", "Marker is a unit"),
        ("#[repr(C)]", "", "Laid"),
        ("Once,", "Once, Loop,", "Mode has only"),
        ("count: u32", "count: u32, time: f32", "Lap has only"),
        ("pub enum Mode", "#[non_exhaustive] pub enum Mode", "Mode"),
        ("Finished", "Done", "Kind::Finished"),
        (
            "fn reset(&self) {}",
            "fn reset(&self);",
            "Placer requires only",
        ),
        ("trait Placer", "trait Placer: Send", "Placer"),
        ("fn place", "fn new() {} fn place", "Placer can be dyn"),
    ] {
        let complaint = trial.complaint(old, new).unwrap_or_default();
        assert!(complaint.contains(named), "{old} to {new}: {complaint}");
    }
}

#[test]
fn additions_and_private_changes_pass() {
    let trial = Trial::new();
    for (old, new) in [
        ("inner", "moved"),
        ("dt: f32", "seconds: f32"),
        ("pub fn step", "#[deprecated] pub const fn step"),
        ("impl Motion {", "impl Motion { pub fn run() {}"),
        ("scratch: Vec<u8>", "rows: String, more: u8"),
        ("Finished", "Finished, Custom { code: u32 }"),
        ("fn place", "fn count(&self) {} fn place"),
        ("std::rc::Rc<u8>", "u8"),
        ("(std::rc::Rc<u8>);", "{ a: u8, b: u8 }"),
        ("pub struct Pose", "#[repr(transparent)] pub struct Pose"),
        ("pub fn helper() {}", ""),
    ] {
        assert_eq!(trial.complaint(old, new), None, "{old} to {new}");
    }
}

#[test]
fn a_type_may_move_between_the_private_modules_of_another_crate() {
    let trial = Trial::new();
    trial.build_base(&BASE.replace("first", "second"));
    assert_eq!(trial.complaint("inner", "inner"), None);
}
