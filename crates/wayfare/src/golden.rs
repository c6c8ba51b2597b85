//! One hash for each built-in scene, which must hold on every target and instruction set.
//!
//! These tests also run on wasm32, so they use no file, clock or thread.

use std::path::Path;

use ecs_crowd::internal::crowd_for_each_instruction_set;
use ecs_motion::internal::motion_for_each_instruction_set;

use crate::builtin::SCENES;
use crate::scene::{self, Overrides};

/// Each scene's name and final hash, and then how many entities spawned and finished. If only the
/// hash moves, suspect the last bits of some arithmetic, or a change in what is hashed.
const GOLDEN: [(&str, u64, [u64; 2]); 10] = [
    ("tower-defense", 0x2cdb_705b_116c_1423, [663, 300]),
    ("bullets", 0x7af6_0380_92b0_30c1, [1910, 1361]),
    ("swarm", 0x5bcd_748b_7fc6_6ea3, [1122, 0]),
    ("platformer", 0xd9aa_514f_42e3_63b2, [682, 504]),
    ("merge", 0x1e0c_bd24_8d65_2a44, [161, 98]),
    ("city", 0x9cfc_9587_36bf_f45b, [263, 108]),
    ("factory", 0xa29f_e95b_3bce_2935, [169, 129]),
    ("horde", 0x2b44_397d_7f2d_de47, [1723, 643]),
    ("flock", 0x2b75_95bf_d17d_ac0e, [541, 0]),
    ("maze", 0xb490_91f7_3cd3_6061, [752, 569]),
];

#[test]
fn each_built_in_scene_ends_in_its_golden_state() {
    assert_eq!(GOLDEN.map(|golden| golden.0), SCENES.map(|scene| scene.0));
    for ((name, text), golden) in SCENES.into_iter().zip(GOLDEN) {
        let crowds = crowd_for_each_instruction_set();
        for (motion, crowd) in motion_for_each_instruction_set().into_iter().zip(crowds) {
            let mut warnings = Vec::new();
            let mut run =
                scene::simulation(Path::new(name), text, Overrides::default(), &mut warnings)
                    .unwrap();
            assert_eq!(warnings, [""; 0]);
            (run.motion, run.crowd) = (motion, run.crowd.map(|_| crowd));
            while run.tick < run.ticks {
                run.step().unwrap();
            }
            let (hash, counts) = (run.hash().unwrap(), [run.spawned(), run.finished]);
            assert_eq!((name, hash, counts), golden, "the hash is {hash:#018x}");
        }
    }
}
