//! Trajectories that rgame 0.1.0's `Path` and `PathFollow` computed for our inputs.

use ecs_motion::{EventKind, Mode};
use serde_json::{Value, from_value};
use test_support::{assert_at, assert_near};

use crate::rig::Rig;

#[test]
fn followers_match_the_recorded_trajectories() {
    let file: Value = serde_json::from_str(include_str!("fixtures/follow.json")).unwrap();
    let cases = file["cases"].as_array().unwrap();
    assert_eq!(cases.len(), 12);
    for case in cases {
        println!("{}", case["name"]);
        let points: Vec<[f32; 2]> = from_value(case["points"].clone()).unwrap();
        let positions: Vec<[f32; 2]> = from_value(case["positions"].clone()).unwrap();
        let dts: Vec<f32> = from_value(case["dts"].clone()).unwrap();
        let queries: Vec<[f32; 3]> = from_value(case["distance_queries"].clone()).unwrap();
        let length = case["length"].as_f64().unwrap();
        let largest = points
            .as_flattened()
            .iter()
            .fold(0.0_f32, |most, x| most.max(x.abs()));
        let tolerance = 1e-5 * length + 2.0 * f64::from(largest.next_up() - largest);

        let mut rig = Rig::default();
        let entity = rig.follower(&points, case["speed"].as_f64().unwrap() as f32, Mode::Once);
        let mut finishes = Vec::new();
        for (step, (&dt, &expected)) in dts.iter().zip(&positions).enumerate() {
            assert_eq!(
                rig.motion.step(&mut rig.world, &rig.paths, dt).is_err(),
                dt < 0.0
            );
            assert_at(rig.at(entity), expected, tolerance as f32);
            finishes.extend(rig.motion.events().map(|event| (step as u64, event.kind)));
        }
        let finish = case["finished_step"]
            .as_u64()
            .map(|step| (step, EventKind::Finished));
        assert_eq!(finishes, finish.as_slice());

        let path = rig.paths.iter().next().unwrap();
        assert_near(path.length(), length, tolerance);
        for [x, y, distance] in queries {
            assert_near(path.distance_to([x, y]), distance, tolerance);
        }
    }
}
