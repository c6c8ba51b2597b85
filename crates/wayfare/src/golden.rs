//! One hash for each built-in scene, which must hold on every target and instruction set.
//!
//! These tests also run on wasm32, so they use no file, clock or thread.

use std::path::Path;

use ecs_motion::internal::motion_for_each_instruction_set;

use crate::builtin::SCENES;
use crate::scene::{self, Overrides};

/// Each scene's name and final hash, and then how many entities spawned and finished. If only the
/// hash moves, suspect the last bits of some arithmetic, or a change in what is hashed.
const GOLDEN: [(&str, u64, [u64; 2]); 6] = [
    ("tower-defense", 0x1198_f165_2da8_58be, [663, 300]),
    ("bullets", 0x97eb_3efe_8fc1_22ba, [1874, 1333]),
    ("swarm", 0xc684_b429_bb35_f52f, [1122, 0]),
    ("platformer", 0x0b8d_6cdf_bd18_c3b3, [681, 504]),
    ("merge", 0x94b8_1d82_2aea_62ac, [161, 98]),
    ("city", 0x0c1d_650e_6d77_dd63, [245, 151]),
];

#[test]
fn each_built_in_scene_ends_in_its_golden_state() {
    assert_eq!(GOLDEN.map(|golden| golden.0), SCENES.map(|scene| scene.0));
    for ((name, text), golden) in SCENES.into_iter().zip(GOLDEN) {
        for motion in motion_for_each_instruction_set() {
            let mut warnings = Vec::new();
            let mut run =
                scene::simulation(Path::new(name), text, Overrides::default(), &mut warnings)
                    .unwrap();
            assert_eq!(warnings, [""; 0]);
            run.motion = motion;
            while run.tick < run.ticks {
                run.step().unwrap();
            }
            let (hash, counts) = (run.hash().unwrap(), [run.spawned(), run.finished]);
            assert_eq!((name, hash, counts), golden, "the hash is {hash:#018x}");
        }
    }
}
