//! Joining paths into graphs, and routes over them.

use path_core::{Cost, EdgeId, GraphBuilder, GraphError, PathGraph, PathSet, Road, StateHasher};
use test_support::{Dice, assert_at, assert_near};

fn joined(lines: &[[[f32; 2]; 2]], tolerance: f32) -> (PathGraph, Vec<EdgeId>) {
    let (mut paths, mut builder) = (
        PathSet::new(),
        GraphBuilder::new().with_tolerance(tolerance),
    );
    let edges = (lines.iter())
        .map(|&line| builder.add(paths.add(line).unwrap()))
        .collect();
    (builder.build(&paths).unwrap(), edges)
}

#[test]
fn ends_that_coincide_share_a_node() {
    let (graph, edges) = joined(
        &[
            [[-9.0, 0.0], [0.0, 0.0]],
            [[0.0, -9.0], [-0.0, -0.0]],
            [[0.0, 0.0], [9.0, 0.0]],
            [[0.0, 0.001], [0.0, 9.0]],
        ],
        0.0,
    );
    let merge = graph.node(graph.edge(edges[0]).to());
    assert_eq!(merge.incoming().collect::<Vec<_>>(), edges[..2]);
    assert_eq!(merge.outgoing().collect::<Vec<_>>(), edges[2..3]);
    assert_at(merge.position(), [0.0, 0.0], 0.0);
    assert_at(
        graph.node(graph.edge(edges[2]).to()).position(),
        [9.0, 0.0],
        0.0,
    );
    assert_eq!(graph.nodes().len(), 6);
}

#[test]
fn a_tolerance_joins_the_same_ends_as_comparing_all_pairs() {
    let mut dice = Dice::new(1);
    let lines: Vec<_> = (0..150)
        .map(|_| [dice.point(50.0), dice.point(50.0)])
        .collect();
    let (graph, _) = joined(&lines, 3.0);
    let points = lines.concat();
    let mut labels: Vec<usize> = (0..points.len()).collect();
    for (a, p) in points.iter().enumerate() {
        for (b, q) in points.iter().enumerate() {
            if (p[0] - q[0]).hypot(p[1] - q[1]) <= 3.0 {
                let (old, new) = (labels[a], labels[b]);
                labels
                    .iter_mut()
                    .filter(|l| **l == old)
                    .for_each(|l| *l = new);
            }
        }
    }
    let nodes: Vec<_> = graph.edges().flat_map(|e| [e.from(), e.to()]).collect();
    assert!(graph.nodes().len() < 250);
    for a in 0..nodes.len() {
        for b in 0..a {
            assert_eq!(nodes[a] == nodes[b], labels[a] == labels[b]);
        }
    }
}

#[test]
fn a_two_way_road_that_continues_has_a_node_for_each_direction() {
    let (mut paths, mut builder) = (PathSet::new(), GraphBuilder::new());
    let [east_1, west_1] = builder.add_two_way(paths.add([[0.0, 0.0], [10.0, 0.0]]).unwrap());
    let [west_2, east_2] = builder.add_two_way(paths.add([[30.0, 0.0], [10.0, 0.0]]).unwrap());
    let graph = builder.build(&paths).unwrap();
    let (eastward, westward) = (graph.edge(east_1).to(), graph.edge(west_2).to());
    assert_eq!(
        graph.node(eastward).outgoing().collect::<Vec<_>>(),
        [east_2]
    );
    assert_eq!(
        graph.node(westward).outgoing().collect::<Vec<_>>(),
        [west_1]
    );
    assert_eq!(graph.edge(east_2).opposite(), Some(west_2));
    assert_at(graph.edge(east_2).position_at(5.0), [15.0, 0.0], 0.0);
    assert_at(
        graph.edge(east_2).points().next().unwrap(),
        [10.0, 0.0],
        0.0,
    );

    let origin = graph.edge(east_1).from();
    assert_eq!(
        graph.route(eastward, origin, Cost::Length),
        Some(vec![west_1])
    );
    assert_eq!(
        graph.route(origin, westward, Cost::Length),
        Some(vec![east_1])
    );
    let round = graph.route_between_edges(east_1, west_1, Cost::Length);
    assert_eq!(round, Some(vec![east_1, east_2, west_2, west_1]));

    builder.add_two_way(paths.add([[10.0, 0.0], [10.0, 9.0]]).unwrap());
    let graph = builder.build(&paths).unwrap();
    assert_eq!(graph.node(graph.edge(east_1).to()).outgoing().len(), 3);
}

#[test]
fn a_closed_path_is_a_loop_that_outlives_its_removal() {
    let (mut paths, mut builder) = (PathSet::new(), GraphBuilder::new());
    let path = paths
        .add_closed([[0.0, 0.0], [3.0, 0.0], [3.0, 4.0]])
        .unwrap();
    let ring = builder.add(path);
    let graph = builder.build(&paths).unwrap();
    paths.remove(path);
    let edge = graph.edge(ring);
    assert_eq!(
        (edge.from(), edge.length(), edge.points().len()),
        (edge.to(), 12.0, 4)
    );
    assert!(
        matches!(builder.build(&paths), Err(GraphError::MissingPath { edge, .. }) if edge == ring)
    );
}

#[test]
fn routes_cost_what_floyd_and_warshall_say() {
    for seed in 0..40 {
        let mut dice = Dice::new(seed);
        let (mut paths, mut builder) = (PathSet::new(), GraphBuilder::new());
        let nodes: Vec<_> = (0..8).map(|_| builder.add_node()).collect();
        let cost = [Cost::Length, Cost::Time(10.0)][seed as usize % 2];
        let mut least = [[f32::INFINITY; 8]; 8];
        let mut costs = Vec::new();
        for index in 0..16 {
            let (from, to) = (index % 8, dice.below(8));
            let (length, limit) = (dice.range(1.0, 99.0), dice.range(1.0, 20.0));
            let road = Road::new(paths.add([[0.0, 0.0], [length, 0.0]]).unwrap());
            builder.add(
                road.with_nodes(nodes[from], nodes[to])
                    .with_speed_limit(limit),
            );
            costs.push(
                length
                    / if cost == Cost::Length {
                        1.0
                    } else {
                        limit.min(10.0)
                    },
            );
            least[from][to] = least[from][to].min(costs[index]);
            least[from][from] = 0.0;
        }
        let pairs = || (0..64).map(|pair| (pair / 8, pair % 8));
        for via in 0..8 {
            pairs().for_each(|(a, b)| least[a][b] = least[a][b].min(least[a][via] + least[via][b]));
        }
        let graph = builder.build(&paths).unwrap();
        let ids: Vec<_> = graph.edges().map(|edge| edge.id()).collect();
        for (a, b) in pairs() {
            let route = graph.route(nodes[a], nodes[b], cost);
            assert_eq!(route.is_some(), least[a][b].is_finite());
            let Some(route) = route else { continue };
            let (mut at, mut total) = (nodes[a], 0.0);
            for id in route {
                assert_eq!(graph.edge(id).from(), at);
                at = graph.edge(id).to();
                total += costs[ids.binary_search(&id).unwrap()];
            }
            assert_eq!(at, nodes[b]);
            assert_near(total, least[a][b], 1e-3);
        }
    }
}

#[test]
fn bad_roads_are_named() {
    let mut paths = PathSet::new();
    let line = Road::new(paths.add([[0.0, 0.0], [1.0, 0.0]]).unwrap());
    let dot = Road::new(paths.add([[1.0, 0.0], [1.0, 0.0]]).unwrap());
    let stranger = GraphBuilder::new().add_node();
    let fault = |mut builder: GraphBuilder, road| {
        builder.add(line);
        builder.add(road);
        builder.build(&paths).unwrap_err().to_string()
    };
    let new = GraphBuilder::new;
    assert_eq!(fault(new(), dot), "EdgeId(1) has no length");
    for limit in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert!(fault(new(), line.with_speed_limit(limit)).contains("limit of EdgeId(1)"));
    }
    assert!(fault(new(), line.with_nodes(stranger, stranger)).contains("states NodeId(0)"));
    assert!(fault(new().with_tolerance(-1.0), line).contains("tolerance"));
    let mut lonely = new();
    lonely.add_node();
    assert_eq!(fault(lonely, line), "no road meets NodeId(0)");
}

#[test]
fn the_hash_follows_shape_and_joins() {
    let hash = |y, tolerance| {
        let lines = [[[0.0, y], [9.0, 0.0]], [[9.5, 0.0], [20.0, 0.0]]];
        StateHasher::hash(&joined(&lines, tolerance).0)
    };
    assert_eq!(hash(1.0, 0.0), hash(1.0, 0.1));
    assert_ne!(hash(1.0, 0.0), hash(-1.0, 0.0));
    assert_ne!(hash(1.0, 0.0), hash(1.0, 1.0));
}
