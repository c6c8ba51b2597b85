//! What `--events` reports.

mod common;

use common::Folder;

const LINE: &str = "paths.line.points = [[0, 0], [10, 0]]";

/// The rows after the header, at 10 ticks a second, with each time cut to three decimals.
#[track_caller]
fn events(seconds: f32, scene: &str) -> Vec<String> {
    let folder = Folder::scene(&format!("tick_rate = 10\nseconds = {seconds}\n{scene}"));
    let text = folder.text("run scene.toml --events -");
    let mut lines = text.lines();
    assert_eq!(
        lines.next(),
        Some("tick,time,spawner,index,event,other_spawner,other_index,value")
    );
    let round = |line: &str| {
        let (tick, rest) = line.split_once(',').unwrap();
        let (time, rest) = rest.split_once(',').unwrap();
        format!("{tick},{:.3},{rest}", time.parse::<f64>().unwrap())
    };
    lines.map(round).collect()
}

#[test]
fn a_follower_spawns_at_tick_0_and_keeps_its_name_as_it_is_despawned() {
    let scene = format!(
        "{LINE}\nspawners = [{{ name = 'a', count = 1, follow = {{ path = 'line', speed = 8 }} }}]"
    );
    assert_eq!(
        events(2.0, &scene),
        [
            "0,0.000,a,0,spawned,,,0",
            "13,1.250,a,0,finished,,,",
            "14,1.400,a,,cleared,,,0"
        ]
    );
}

#[test]
fn lives_within_one_tick_are_sorted_together() {
    let scene = "spawners = [{ name = 'a', lifetime = 0.03, waves = [{ count = 2, start = 0.01, every = 0.02 }, { count = 1, start = 0.02 }] }]";
    assert_eq!(
        events(0.1, scene),
        [
            "1,0.010,a,0,spawned,,,0",
            "1,0.030,a,1,spawned,,,0",
            "1,0.040,a,0,expired,,,",
            "1,0.050,a,2,spawned,,,1",
            "1,0.060,a,1,expired,,,",
            "1,0.080,a,2,expired,,,",
        ]
    );
}

#[test]
fn every_link_of_a_chain_of_emitters_reports_its_spawn() {
    let chain = |start| {
        format!(
            "spawners = [{{ name = 'a', count = 1, start = {start} }},
            {{ name = 'b', count = 1, emitter.spawner = 'a' }},
            {{ name = 'c', count = 1, emitter.spawner = 'b' }}]"
        )
    };
    assert_eq!(
        events(1.0, &chain(0.0)),
        [
            "0,0.000,a,0,spawned,,,0",
            "0,0.000,b,0,spawned,,,0",
            "0,0.000,c,0,spawned,,,0"
        ]
    );
    assert_eq!(
        events(1.0, &chain(0.25)),
        [
            "3,0.250,a,0,spawned,,,0",
            "3,0.300,b,0,spawned,,,0",
            "3,0.300,c,0,spawned,,,0"
        ]
    );
}

#[test]
fn laps_and_turns_come_with_their_count() {
    let follower = |mode, speed| {
        format!(
            "{LINE}\nspawners = [{{ name = 'a', count = 1, follow = {{ path = 'line', speed = {speed}, mode = '{mode}' }} }}]"
        )
    };
    assert_eq!(
        events(0.1, &follower("loop", 250))[1..],
        ["1,0.080,a,0,lap,,,2"]
    );
    assert_eq!(
        events(0.9, &follower("ping-pong", 24))[1..],
        ["5,0.417,a,0,turned,,,1", "9,0.833,a,0,turned,,,1"]
    );
}

#[test]
fn a_patrol_names_the_block_or_the_platform_that_it_hits() {
    let bat = "{ name = 'bat', count = 1, patrol = { from = [0, 0], to = [99, 0], speed = 20 } }";
    let fixed = format!(
        "blocks = [{{ center = [0, 50], size = [2, 2] }}, {{ center = [6, 0], size = [2, 2] }}]
        spawners = [{bat}]"
    );
    assert_eq!(
        events(0.3, &fixed)[1..],
        ["3,0.250,bat,0,blocked,,,1", "3,0.250,bat,0,turned,,,1"]
    );
    let lift = format!(
        "spawners = [{bat}, {{ name = '=lift', count = 1, at = [6, 0], patrol = {{ from = [0, 0], to = [0, 9], speed = 1, size = [2, 8], platform = true }} }}]"
    );
    assert_eq!(events(0.3, &lift)[2], "3,0.250,bat,0,blocked,'=lift,0,");
}

#[test]
fn a_mover_enters_edges_by_number_and_arrives_among_the_events_of_motion() {
    let scene = "network.edges = [
          { points = [[0, 50], [9, 50]], two_way = true },
          { name = 'in', points = [[0, 0], [21, 0]] },
          { name = 'out', points = [[21, 0], [45, 0]] }]
        spawners = [{ name = 'cart', count = 1, drive = { route = ['in', 'out'], speed = 20, radius = 1 } },
          { name = 'spark', count = 1, lifetime = 1.08 }]";
    assert_eq!(
        events(2.3, scene)[2..],
        [
            "11,1.050,cart,0,entered,,,3",
            "11,1.080,spark,0,expired,,,",
            "12,1.200,spark,,cleared,,,0",
            "23,2.250,cart,0,arrived,,,",
        ]
    );
}

#[test]
fn a_gate_blocks_a_mover_and_releases_it() {
    let scene = "network.edges = [{ name = 'in', points = [[0, 0], [9, 0]] }, { name = 'out', points = [[9, 0], [99, 0]] }]
        network.gates = [{ edge = 'in', closed_for = 1 }]
        spawners = [{ name = 'cart', count = 1, drive = { route = ['in', 'out'], speed = 20, radius = 1 } }]";
    // It reaches the gate in tick 5, so tick 6 is the first in which it cannot move.
    let rows = events(1.1, scene);
    assert_eq!(rows[1], "6,0.500,cart,0,blocked,,,");
    assert!(
        rows.contains(&"11,1.000,cart,0,released,,,".to_owned()),
        "{rows:?}"
    );
}

#[test]
fn each_edge_of_an_arena_has_its_event() {
    for (edge, event) in [
        ("wrap", "wrapped"),
        ("bounce", "bounced"),
        ("leave", "left-arena"),
    ] {
        let scene = format!(
            "spawners = [{{ name = 'a', count = 1, move = {{ max_speed = 20, acceleration = 'instant', arena = {{ size = [10, 10], edge = '{edge}' }} }} }}]"
        );
        let rows = events(0.3, &scene);
        assert_eq!(rows[1..], [format!("3,0.250,a,0,{event},,,")]);
    }
}

#[test]
fn a_follower_switches_and_its_hunter_loses_it() {
    let scene = format!(
        "{LINE}\npaths.on.points = [[10, 0], [14, 0]]
        spawners = [{{ name = 'a', count = 1, follow = {{ path = 'line', next = 'on', speed = 40 }} }},
          {{ name = 'b', count = 1, at = [0, 99], move = {{}}, goal.spawner = 'a' }}]"
    );
    assert_eq!(
        events(0.5, &scene)[2..5],
        [
            "3,0.250,a,0,switched,,,",
            "4,0.350,a,0,finished,,,",
            "5,0.400,b,0,target-lost,,,"
        ]
    );
}

#[test]
fn nothing_happens_to_an_entity_before_it_spawns() {
    let goal = "move = {}, goal = { point = [0, 0], radius = 50 }";
    let scene = format!(
        "spawners = [{{ name = 'a', count = 50, start = 0.013, every = 0.017, {goal} }},
          {{ name = 'b', count = 1, emitter.spawner = 'a', {goal} }}]"
    );
    let (mut born, mut arrivals) = (Vec::new(), 0);
    let rows = events(1.0, &scene);
    for row in &rows {
        let cells: Vec<_> = row.split(',').collect();
        let who = (cells[2], cells[3]);
        if cells[4] == "spawned" {
            born.push(who);
        }
        assert!(born.contains(&who), "{row}");
        arrivals += usize::from(cells[4] == "arrived");
    }
    assert_eq!(arrivals, 51);
}

#[test]
fn names_stay_text() {
    let scene = |name| format!("spawners = [{{ name = '{name}', count = 1 }}]");
    assert_eq!(events(0.0, &scene("007")), ["0,0.000,'007,0,spawned,,,0"]);
    assert_eq!(
        events(0.0, &scene("a,b")),
        ["0,0.000,\"a,b\",0,spawned,,,0"]
    );
}

#[test]
fn the_events_of_every_built_in_scene_are_in_order_and_add_up_to_its_summary() {
    let folder = Folder::new();
    for line in folder.text("scenes").lines() {
        let name = line.split(' ').next().unwrap();
        let summary = folder.json(&format!("run {name} --seconds 8 --events events.csv"));
        let text = folder.read("events.csv");
        let (mut last, mut spawned) = (0.0, 0);
        for row in csv::Reader::from_reader(text.as_bytes()).records() {
            let row = row.unwrap();
            let time: f64 = row[1].parse().unwrap();
            assert!((last..=8.0).contains(&time), "{name}: {row:?} after {last}");
            assert!(!row[2].is_empty(), "{name}: {row:?}");
            assert_eq!(row[3].is_empty(), &row[4] == "cleared", "{name}: {row:?}");
            last = time;
            spawned += u64::from(&row[4] == "spawned");
        }
        assert_eq!(summary["spawned"], spawned, "{name}");
    }
}
