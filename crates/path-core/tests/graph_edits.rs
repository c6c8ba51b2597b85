//! Editing a graph, and routes by a game's own costs.

use path_core::{Cost, EdgeId, GraphBuilder, GraphError, PathGraph, PathId, PathSet, Road};

fn line(paths: &mut PathSet, from: [f32; 2], to: [f32; 2]) -> PathId {
    paths.add([from, to]).unwrap()
}

/// Three one-way roads of 10 in a row, whose ends join within 0.5.
fn row(paths: &mut PathSet) -> (PathGraph, [EdgeId; 3]) {
    let mut builder = GraphBuilder::new().with_tolerance(0.5);
    let edges = [0.0, 10.0, 20.0].map(|x| builder.add(line(paths, [x, 0.0], [x + 10.0, 0.0])));
    (builder.build(paths).unwrap(), edges)
}

#[test]
fn survivors_keep_their_ids_and_a_removed_id_is_not_given_again() {
    let mut paths = PathSet::new();
    let (old, [a, b, c]) = row(&mut paths);
    let mut edit = old.edit();
    edit.remove(b);
    let broken = edit.build(&PathSet::new()).unwrap();
    assert_eq!(Vec::from_iter(broken.edges().map(|edge| edge.id())), [a, c]);
    assert_eq!(broken.route_between_edges(a, c, Cost::Length), None);

    let mut edit = broken.edit();
    let bridge = edit.add(line(&mut paths, [10.0, 0.4], [20.0, -0.4]));
    let mended = edit.build(&paths).unwrap();
    assert_ne!(bridge, b);
    assert_eq!(
        mended.route_between_edges(a, c, Cost::Length),
        Some(vec![a, bridge, c])
    );
    for edge in [a, c] {
        let ends = |graph: &PathGraph| [graph.edge(edge).from(), graph.edge(edge).to()];
        assert_eq!(ends(&mended), ends(&old));
    }
    assert_eq!(old.edges().len(), 3);
}

#[test]
fn limits_and_priorities_change() {
    let (graph, [a, b, _]) = row(&mut PathSet::new());
    let mut edit = graph.edit();
    edit.set_speed_limit(a, Some(3.0));
    edit.set_priority(b, -2);
    let graph = edit.build(&PathSet::new()).unwrap();
    let settings = [a, b].map(|id| (graph.edge(id).speed_limit(), graph.edge(id).priority()));
    assert_eq!(settings, [(Some(3.0), 0), (None, -2)]);
}

#[test]
fn a_side_road_makes_a_junction_of_a_two_way_road_until_it_goes() {
    let (mut paths, mut builder) = (PathSet::new(), GraphBuilder::new());
    let [east, west] = builder.add_two_way(line(&mut paths, [-9.0, 0.0], [0.0, 0.0]));
    builder.add_two_way(line(&mut paths, [0.0, 0.0], [9.0, 0.0]));
    let can_turn = |graph: &PathGraph| graph.edge(east).to() == graph.edge(west).from();
    let road = builder.build(&paths).unwrap();

    let mut edit = road.edit();
    let side = edit.add(Road::new(line(&mut paths, [0.0, 0.0], [0.0, 9.0])).with_priority(1));
    let junction = edit.build(&paths).unwrap();
    assert_eq!(junction.node(junction.edge(east).to()).outgoing().len(), 3);

    let mut edit = junction.edit();
    edit.remove(side);
    let again = edit.build(&paths).unwrap();
    assert_eq!(
        [&road, &junction, &again].map(can_turn),
        [false, true, false]
    );
}

#[test]
fn half_a_two_way_road_is_one_way() {
    let (mut paths, mut builder) = (PathSet::new(), GraphBuilder::new());
    let [forth, back] = builder.add_two_way(line(&mut paths, [0.0, 0.0], [9.0, 0.0]));
    let mut edit = builder.build(&paths).unwrap().edit();
    edit.remove(back);
    let graph = edit.build(&paths).unwrap();
    assert_eq!(graph.edge(forth).opposite(), None);

    let mut edit = graph.edit();
    edit.set_priority(back, 1);
    assert!(
        matches!(edit.build(&paths), Err(GraphError::UnknownEdge { edge, .. }) if edge == back)
    );
}

#[test]
fn a_route_goes_by_the_games_cost_and_round_what_is_barred() {
    let mut paths = PathSet::new();
    let (graph, [a, b, c]) = row(&mut paths);
    let mut edit = graph.edit();
    let detour = edit.add(paths.add([[10.0, 0.0], [15.0, 12.0], [20.0, 0.0]]).unwrap());
    let graph = edit.build(&paths).unwrap();
    let (from, to) = (graph.edge(a).from(), graph.edge(c).to());
    // The detour is 26 long.
    for (toll, middle) in [(15.0, b), (17.0, detour), (f32::INFINITY, detour)] {
        let route = graph.route_by(from, to, |edge| {
            edge.length() + if edge.id() == b { toll } else { 0.0 }
        });
        assert_eq!(route, Some(vec![a, middle, c]));
    }
    assert_eq!(graph.route_between_edges_by(a, c, |_| f32::INFINITY), None);
    assert_eq!(
        graph.route_between_edges_by(a, b, |_| f32::INFINITY),
        Some(vec![a, b])
    );
}

#[test]
#[should_panic = "must be at least 0, not -1"]
fn a_negative_cost_is_named() {
    let (graph, [a, _, c]) = row(&mut PathSet::new());
    graph.route_between_edges_by(a, c, |_| -1.0);
}
