//! Work and memory grow with what a scene holds, and a scene past a limit costs next to none.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use ecs_traffic::Drive;
use spawn::{Context, Draft, Profile, Random, Source, Wave};
use tempfile::TempDir;
use test_support::{CountingAllocator, bytes_allocated_in};

use crate::level;
use crate::scene::{self, Overrides};
use crate::simulation::Simulation;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// 600,000,000 units, in 2,343,750 pieces or a few more.
const ZIGZAG: &str = "points = [[-1e8, 0], [1e8, 0], [-1e8, 1], [1e8, 1]]";
const SVG_ZIGZAG: &str = "<path d='M-1e8 0 1e8 0 -1e8 1 1e8 1'/>";

fn load(folder: &Path, text: &str) -> Result<Simulation> {
    let (file, text) = (folder.join("scene.toml"), format!("version = 1\n{text}"));
    scene::simulation(&file, &text, Overrides::default(), &mut Vec::new())
}

fn named_paths(shape: &str, count: usize) -> String {
    String::from_iter((0..count).map(|n| format!("paths.p{n} = {{ {shape} }}\n")))
}

fn edges(shape: &str, count: usize) -> String {
    format!("[[network.edges]]\n{}\n", shape.replace("; ", "\n")).repeat(count)
}

/// A folder with `level.svg`.
fn folder_with(body: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(
        folder.path().join("level.svg"),
        format!("<svg>{body}</svg>"),
    )
    .unwrap();
    folder
}

#[track_caller]
fn assert_refused_cheaply<T>(cause: &str, work: impl FnOnce() -> Result<T>) {
    let bytes = bytes_allocated_in(|| {
        let message = format!("{:#}", work().err().expect("it was accepted"));
        assert!(message.contains(cause), "{message}");
    });
    assert!(bytes < 2_000_000, "{bytes} bytes");
}

#[test]
fn a_scene_of_too_many_pieces_is_refused_before_any_is_cut() {
    let folder = folder_with(&SVG_ZIGZAG.repeat(15));
    // 28 zigzags fit, so each part of the last three scenes would fit alone.
    for text in [
        named_paths(ZIGZAG, 100),
        edges(ZIGZAG, 100),
        named_paths(ZIGZAG, 15) + &edges(ZIGZAG, 15),
        named_paths("file = 'level.svg'", 2),
        named_paths(ZIGZAG, 15) + "network.file = 'level.svg'",
    ] {
        assert_refused_cheaply("limit of 67108864 pieces", || load(folder.path(), &text));
    }
}

#[test]
fn a_level_of_too_many_pieces_is_refused_before_any_is_cut() {
    let folder = folder_with(&SVG_ZIGZAG.repeat(100));
    assert_refused_cheaply("path 29: the paths together are past the limit", || {
        let level = path_import::read_file(folder.path().join("level.svg"))?;
        level::path_set(&level::select(&level, None)?)
    });
}

#[test]
fn a_scene_of_too_many_waypoints_is_refused_before_any_curve_is_flattened() {
    let folder = folder_with("<path d='M0 0 1e6 0 0 1e6'/>");
    // Each takes from 0.4 to 3 million waypoints.
    for shape in [
        "curve = [[1e6, 0], { center = [0, 0], sweep = 360 }]",
        "curve = [[0, 0], { controls = [[1e6, 1e6]], to = [1e6, 0] }]",
        "curve = [[0, 0], { controls = [[0, 1e6], [1e6, 1e6]], to = [1e6, 0] }]",
        "points = [[0, 0], [1e6, 0], [0, 1e6]]; smooth = true",
        "points = [[0, 0], [1e6, 0], [0, 1e6]]; smooth = true; closed = true",
        "file = 'level.svg'; smooth = true",
    ] {
        let shape = format!("{shape}; tolerance = 1e-6");
        let mut scenes = vec![named_paths(&shape.replace(';', ","), 50)];
        scenes.extend((!shape.starts_with("file")).then(|| edges(&shape, 50)));
        for text in scenes {
            assert_refused_cheaply("limit of 10000000 waypoints", || load(folder.path(), &text));
        }
    }
}

/// For the tick in which a chain of emitters spawns: the turns of a spawner outside the chain, and
/// the bytes allocated.
fn cost_of_a_chain(links: u64) -> (usize, u64) {
    let mut text = edges("points = [[0, 0], [100, 0]]", 1);
    text += "[[spawners]]\nname = 's0'\ncount = 1\nstart = 0.01\n";
    for n in 1..links {
        let before = n - 1;
        text += &format!("[[spawners]]\nname = 's{n}'\ncount = 1\nemitter.spawner = 's{before}'\n");
    }
    let mut run = load(Path::new(""), &text).unwrap();

    // The first mover parks at the entry, so the second is drafted and refused in every turn.
    let edge = run
        .traffic
        .as_ref()
        .unwrap()
        .graph()
        .edges()
        .next()
        .unwrap()
        .id();
    let drafts = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&drafts);
    let count = move |_: &mut Draft<'_>, _, _: &mut Random, _: &Context<'_>| {
        counter.fetch_add(1, Ordering::Relaxed);
        Ok(())
    };
    // An emitter may move, so its spawner drafts anew where another would only wait.
    let blocked = Profile::new((Drive::new([edge], 0.0, 1.0),))
        .with_source(Source::at([0.0, 0.0]))
        .with_initializer(count);
    run.registry
        .add("blocked", blocked.with_waves(Wave::new(2)))
        .unwrap();
    run.start().unwrap();
    assert_eq!((run.spawned(), drafts.swap(0, Ordering::Relaxed)), (1, 2));

    let bytes = bytes_allocated_in(|| run.step().unwrap());
    assert_eq!((run.spawned(), run.pending()), (1 + links, 1));
    (drafts.load(Ordering::Relaxed), bytes)
}

#[test]
fn a_chain_of_emitters_spawns_in_one_tick_with_linear_work() {
    let [(short_turns, short), (long_turns, long)] = [500, 2000].map(cost_of_a_chain);
    assert_eq!([short_turns, long_turns], [1, 1]);
    assert!(long < 5 * short, "{short} and {long} bytes");
}
