//! Scenes whose network changes, sorts, gives way or brakes.

mod common;

use common::{Folder, Run};

const A: &str = "{ name = 'a', points = [[0, 0], [100, 0]] }";
const B: &str = "{ name = 'b', points = [[100, 0], [200, 0]] }";
const D: &str = "{ name = 'd', points = [[200, 0], [300, 0]] }";
const DETOUR: &str = "{ name = 'c', points = [[100, 0], [100, 30], [200, 30], [200, 0]] }";
const CROSSING: &str = "edges = [
  { name = 'w', points = [[-100, 0], [0, 0]], two_way = true },
  { name = 'e', points = [[0, 0], [100, 0]], two_way = true },
  { name = 's', points = [[0, 0], [0, 100]], two_way = true },
]";

/// Each of `drives` is a spawner's name, count and keys. A speed is 10 and a radius 2.
fn scene(network: &str, drives: &[(&str, u32, &str)]) -> Folder {
    let spawner = |&(name, count, keys): &(&str, u32, &str)| {
        format!(
            "{{ name = '{name}', count = {count}, drive = {{ speed = 10, radius = 2, {keys} }} }},"
        )
    };
    let spawners = String::from_iter(drives.iter().map(spawner));
    Folder::scene(&format!(
        "tick_rate = 10\nseconds = 60\nspawners = [{spawners}]\n[network]\n{network}"
    ))
}

/// The time of each such event, in tenths of a second.
fn times(folder: &Folder, spawner: &str, event: &str) -> Vec<u32> {
    let text = folder.text("run scene.toml --events -");
    let rows = text.lines().map(|line| Vec::from_iter(line.split(',')));
    rows.filter(|row| row[2] == spawner && row[4] == event)
        .map(|row| (10.0 * row[1].parse::<f64>().unwrap()).round() as u32)
        .collect()
}

#[test]
fn a_removed_edge_strands_its_movers_and_leaves_the_others() {
    let folder = scene(
        &format!("edges = [{A}, {B}]\nchanges = [{{ time = 2, remove = ['b'] }}]"),
        &[("on", 1, "route = ['b']"), ("before", 1, "route = ['a']")],
    );
    let run = folder.run("scene.toml --seconds 3");
    run.assert(20, "on", &[[120., 0., 0.]]);
    run.assert(22, "on", &[]);
    run.assert(30, "before", &[[30., 0., 0.]]);
    assert_eq!(run.counts(), [2, 1, 1, 0]);
    assert_eq!(times(&folder, "on", "stranded"), [20]);
}

#[test]
fn a_mover_whose_route_breaks_takes_a_detour_or_waits_for_one() {
    let arrival = |changes: &str| {
        let folder = scene(
            &format!("edges = [{A}, {B}, {D}]\nchanges = [{changes}]"),
            &[("car", 1, "route = ['a', 'b', 'd']")],
        );
        times(&folder, "car", "arrived")
    };
    let swap = format!("{{ time = 3, remove = ['b'], add = [{DETOUR}] }}");
    assert_eq!(arrival(&swap), [360]);
    // It stands at the break from 10 to 20. Changes need not be listed in order.
    let late = format!("{{ time = 20, add = [{DETOUR}] }}, {{ time = 3, remove = ['b'] }}");
    assert_eq!(arrival(&late), [460]);
    assert_eq!(arrival("{ time = 3, remove = ['b'] }"), [0; 0]);
}

#[test]
fn a_spawner_waits_until_its_road_is_built() {
    let network = format!("edges = []\nchanges = [{{ time = 5, add = [{A}, {B}] }}]");
    for keys in ["route = ['a', 'b']", "from = 'a', to = 'b'", "roam = 'a'"] {
        let folder = scene(&network, &[("car", 1, keys)]);
        assert_eq!(folder.run("scene.toml --seconds 4").counts(), [0, 0, 0, 1]);
        let [arrival] = times(&folder, "car", "arrived")[..] else {
            panic!("{keys}");
        };
        assert!((250..=251).contains(&arrival), "{keys}: {arrival}");
    }
}

#[test]
fn a_name_removes_both_directions_and_a_minus_only_the_way_back() {
    let stranded = |name: &str| {
        let folder = scene(
            &format!("{CROSSING}\nchanges = [{{ time = 1, remove = ['{name}'] }}]"),
            &[("out", 1, "route = ['e']"), ("in", 1, "route = ['-e']")],
        );
        ["out", "in"].map(|spawner| times(&folder, spawner, "stranded").len())
    };
    assert_eq!([stranded("e"), stranded("-e")], [[1, 1], [0, 1]]);
}

#[test]
fn a_fork_sorts_by_kind() {
    let folder = scene(
        &format!("edges = [{A}, {B}, {DETOUR}]\nforks = [{{ kinds = {{ c = ['coal'] }} }}]"),
        &[
            ("coal", 5, "roam = 'a', kind = 'coal'"),
            ("ore", 5, "roam = 'a', kind = 'ore'"),
        ],
    );
    let run = folder.run("scene.toml");
    let on_detour = |spawner: &str| {
        let rows = run.rows.iter().filter(|row| row.1 == spawner && row.4 > 1.);
        std::collections::BTreeSet::from_iter(rows.map(|row| row.2)).len()
    };
    assert_eq!([on_detour("coal"), on_detour("ore")], [5, 0]);
    assert_eq!(run.counts(), [10, 10, 0, 0]);
}

#[test]
fn opposite_streams_share_a_junction_only_where_that_is_asked_for() {
    let last = |rules: &str| {
        let folder = scene(
            &format!("{CROSSING}\n{rules}"),
            &[
                ("east", 26, "route = ['w', 'e']"),
                ("west", 26, "route = ['-e', '-w']"),
            ],
        );
        ["east", "west"].map(|spawner| times(&folder, spawner, "arrived")[25])
    };
    // The trip takes 20 s, and a stream passes one mover in 0.4 s.
    assert_eq!(last("junctions = 'shared'"), [300, 300]);
    assert!(last("junctions = 'single-file'").iter().all(|&t| t >= 400));
}

#[test]
fn the_side_is_the_one_in_the_picture() {
    // +y is down, so from the west, 's' is a right turn. It crosses oncoming traffic only on the left.
    let last = |keep: &str| {
        let folder = scene(
            &format!("{CROSSING}\njunctions = 'shared'\n{keep}"),
            &[
                ("turn", 26, "route = ['w', 's']"),
                ("west", 26, "route = ['-e', '-w']"),
            ],
        );
        times(&folder, "west", "arrived")[25]
    };
    assert_eq!([last(""), last("keep = 'right'")], [300, 300]);
    assert!(last("keep = 'left'") >= 400);
}

#[test]
fn a_minor_road_gives_way() {
    let arrivals = |priority: i32| {
        let folder = scene(
            &format!(
                "edges = [{B},
                {{ name = 'main', points = [[80, 0], [100, 0]], priority = {priority} }},
                {{ name = 'minor', points = [[100, 19], [100, 0]] }}]"
            ),
            &[
                ("main", 1, "route = ['main', 'b']"),
                ("minor", 1, "route = ['minor', 'b']"),
            ],
        );
        ["main", "minor"].map(|spawner| times(&folder, spawner, "arrived")[0])
    };
    assert_eq!(arrivals(0), [123, 119]);
    let [main, minor] = arrivals(1);
    assert!(main == 120 && minor >= 124, "{main} {minor}");
}

#[test]
fn a_gate_closes_one_turn() {
    let folder = scene(
        &format!("{CROSSING}\ngates = [{{ edge = 'w', to = 's', closed_for = 30 }}]"),
        &[
            ("straight", 1, "route = ['w', 'e'], distance = 50"),
            ("turn", 1, "route = ['w', 's']"),
        ],
    );
    assert_eq!(times(&folder, "straight", "arrived"), [150]);
    // From the hold line, 4 before the node.
    assert_eq!(times(&folder, "turn", "arrived"), [404]);
}

#[test]
fn a_mover_speeds_up_and_brakes() {
    let run: Run = scene(
        &format!("edges = [{A}]"),
        &[(
            "car",
            1,
            "route = ['a'], end = 'hold', acceleration = 5, braking = 2",
        )],
    )
    .run("scene.toml");
    let x = |tick| run.poses(tick, "car")[0][0];
    // It takes 2 s and 10 units to reach its speed, and 5 s and 25 units to stop.
    for (tick, expected) in [(10, 2.5), (20, 10.), (80, 70.), (110, 93.75)] {
        assert!((x(tick) - expected).abs() < 0.6, "{} at {tick}", x(tick));
    }
    assert_eq!(x(140), 100.);
}

#[test]
fn what_cannot_be_built_is_refused_before_the_run() {
    let change = |keys: &str| format!("changes = [{{ time = 1, {keys} }}]");
    for (more, drive, cause) in [
        (change("remove = ['x']"), "", "no edge has this name"),
        (
            change(&format!("add = [{A}]")),
            "",
            "another edge has this name",
        ),
        (
            "changes = [{ time = 1 }]".into(),
            "",
            "needs `add` or `remove`",
        ),
        (
            "changes = [{ time = 1, remove = ['b'] }, { time = 2, remove = ['b'] }]".into(),
            "",
            "not in the network before this change",
        ),
        (
            change(&format!("remove = ['a'], add = [{DETOUR}]")),
            "route = ['a', 'c']",
            "never in the network together",
        ),
        ("keep = 'left'".into(), "", "needs `junctions = \"shared\"`"),
        (
            "gates = [{ edge = 'b', to = 'a' }]".into(),
            "",
            "does not start where",
        ),
        (
            "forks = [{ kinds = { b = ['coal'] } }]".into(),
            "",
            "no kind has this name",
        ),
        (String::new(), "roam = 'a', braking = 0", "braking = 0"),
    ] {
        let drive = if drive.is_empty() {
            "roam = 'a'"
        } else {
            drive
        };
        scene(&format!("edges = [{A}, {B}]\n{more}"), &[("car", 1, drive)]).refuses(
            "run scene.toml",
            1,
            &[cause],
        );
    }
}

#[test]
fn too_many_changes_are_refused() {
    let edge = |y| format!("{{ time = 1, add = [{{ points = [[0, {y}0], [9, {y}0]] }}] }},");
    let changes = String::from_iter((1..1500).map(edge));
    scene(&format!("edges = [{A}]\nchanges = [{changes}]"), &[]).refuses(
        "run scene.toml",
        1,
        &["past the limit of 1000000"],
    );
}
