//! Scenes with a network.

mod common;

use common::{Folder, Run};

const NETWORK: &str = "tick_rate = 10
seconds = 30
network.clearance = 2
network.edges = [
  { name = 'in', points = [[-100, 0], [0, 0]] },
  { name = 'east', points = [[0, 0], [100, 0]], speed_limit = 5 },
  { name = 'north', points = [[0, 0], [0, 500]] },
  { name = 'apart', points = [[0, -50], [100, -50]], two_way = true },
]";

fn run(more: &str, count: u32, drive: &str) -> Run {
    Run::of(&format!(
        "{NETWORK}\n{more}
        spawners = [{{ name = 'a', count = {count}, drive = {{ speed = 10, radius = 4, {drive} }} }}]"
    ))
}

#[test]
fn movers_wait_for_room_keep_to_limits_and_leave() {
    let one = run("", 1, "route = ['in', 'east'], distance = 50");
    assert!((one.poses(150, "a")[0][0] - 50.).abs() <= 0.5);
    assert_eq!(one.counts(), [1, 1, 0, 0]);

    // One enters each second, and takes ten.
    let many = run("", 100, "route = ['in']");
    many.assert(15, "a", &[[-85., 0., 0.], [-95., 0., 0.]]);
    let [spawned, finished, alive, pending] = many.counts();
    assert_eq!([spawned, finished + alive, pending], [31, 31, 69]);
}

#[test]
fn movers_that_hold_queue_at_the_end_of_the_way_back() {
    let run = run("", 2, "route = ['-apart'], end = 'hold', offset = 1");
    let poses = run.poses(300, "a");
    assert_eq!([&poses[0][..2], &poses[1][..2]], [[0., -51.], [10., -51.]]);
    assert_eq!(run.counts(), [2, 0, 2, 0]);
}

#[test]
fn a_route_is_found_between_two_edges() {
    run("", 1, "from = 'in', to = 'north'").assert(300, "a", &[[0., 200., 90.]]);
}

#[test]
fn a_fork_deals_by_weight_or_else_in_turn() {
    let north = |run: Run| {
        run.poses(300, "a")
            .iter()
            .filter(|pose| pose[1] > 0.)
            .count()
    };
    assert_eq!(north(run("", 6, "roam = 'in'")), 3);
    let fork = "network.forks = [{ weights = { north = 1, east = 0 } }]";
    assert_eq!(north(run(fork, 6, "roam = 'in'")), 6);
}

#[test]
fn a_gate_closes_on_its_schedule() {
    // Closed from 0 to 5 and from 8 to 13, and the mover comes at 10.
    let gate = "network.gates = [{ edge = 'apart', closed_for = 5, every = 8 }]";
    let run = run(gate, 1, "route = ['apart']");
    run.assert(130, "a", &[[100., -50., 0.]]);
    run.assert(131, "a", &[]);
}

#[test]
fn seeded_trips_differ_and_all_arrive() {
    let scene = format!(
        "{NETWORK}\nspawners = [{{ name = 'a', count = 20, drive = {{ speed = 90, radius = 1, trips = 20 }} }}]"
    );
    let folder = Folder::scene(&scene);
    let run = folder.run("scene.toml --seconds 60");
    assert_eq!(run.counts(), [20, 20, 0, 0]);
    assert!(run.rows.iter().any(|row| row.4 > 400.) && run.rows.iter().any(|row| row.4 < 0.));
    assert_ne!(
        run.rows,
        folder.run("scene.toml --seconds 60 --seed 1").rows
    );
}

#[test]
fn a_road_from_a_level_is_driven_whole_by_its_name() {
    let level = r#"<svg xmlns="http://www.w3.org/2000/svg">
        <polyline id="main" points="0,0 100,0 200,0" data-oneway="false"/>
        <polyline id="side" points="100,0 100,90"/></svg>"#;
    let folder = Folder::scene(
        "seconds = 15\nnetwork.file = 'town.svg'\nspawners = [
        { name = 'out', count = 1, drive = { route = ['main'], speed = 10, radius = 1, distance = 10 } },
        { name = 'back', count = 1, drive = { route = ['-main'], speed = 5, radius = 1, distance = 30 } }]",
    );
    let run = folder.with("town.svg", level).run("scene.toml");
    run.assert(900, "out", &[[160., 0., 0.]]);
    assert!((run.poses(900, "back")[0][0] - 95.).abs() < 0.02);
}

#[test]
fn warnings_of_one_kind_take_one_line() {
    let edges = (0..30).map(|y| format!("{{ points = [[0, {y}00], [50, {y}00], [0, {y}10]] }}"));
    let edges = Vec::from_iter(edges.skip(1)).join(",");
    let output = Folder::scene(&format!("network.edges = [{edges}]")).output("run scene.toml");
    let warnings = String::from_utf8(output.stderr).unwrap();
    assert_eq!(warnings.lines().count(), 1, "{warnings}");
    assert!(warnings.contains("28 other places"), "{warnings}");
}
