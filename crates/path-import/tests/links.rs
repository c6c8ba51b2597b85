//! Tables of nodes and links.
#![cfg(feature = "csv")]

mod common;

use common::{all_points, assert_warns};
use path_core::PathSet;
use path_import::read_link_bytes;

const NODES: &str = "name,x,y\nA,0,0\nB,3,4\nC,9,4\n";
const LINKS: &str = "start,end\nA,B\nB,C\n";

#[test]
fn the_usual_spellings_give_the_same_links() {
    for (nodes, links) in [
        (NODES, LINKS),
        (
            NODES,
            "My links\r\n\r\nTO;From;note\r\nb;a;x\r\n;;\r\n# C;A\r\n#C;A\r\nc;b\r\n",
        ),
        (NODES, "source target\nA B\nB C\n"),
        ("X;Y;Stop\n0;0;A\n3,0;4,0;B\n9;4;C\n", LINKS),
        ("id,name,x,y\n1,A,0,0\n2,B,3,4\n3,C,9,4\n", LINKS),
        (
            "node_id,name,x,y\n1,,0,0\n2,,3,4\n3,,9,4\n",
            "from_node_id,to_node_id\n1,2.0\n2,3\n",
        ),
        (
            "name,x,y\n#1,0,0\n#2,3,4\n#3,9,4\n",
            "node1,node2\n#1,#2\n#2,#3\n",
        ),
    ] {
        let level =
            read_link_bytes(nodes, links).unwrap_or_else(|error| panic!("{links}: {error}"));
        let expected = [[[0.0, 0.0], [3.0, 4.0]], [[3.0, 4.0], [9.0, 4.0]]];
        assert_eq!(all_points(&level), expected, "{links}");
        assert_warns(level.warnings(), &[]);
    }
}

#[test]
fn other_columns_name_a_road_and_give_its_rules() {
    let links = "name;from;to;Two way;Speed limit\nramp;A;B;yes;2,5\nthe end\n";
    let level = read_link_bytes(NODES, links).unwrap();
    assert_warns(level.warnings(), &["line 3", "1 unlinked node"]);
    let network = level.road_network(&mut PathSet::new()).unwrap();
    let edges = network.graph().edges();
    let found =
        Vec::from_iter(edges.map(|edge| (network.source(edge.id()).name(), edge.speed_limit())));
    assert_eq!(found, [("ramp", Some(2.5)); 2]);
}

#[test]
fn a_fault_names_its_line_and_cause() {
    for (nodes, links, message) in [
        (
            NODES,
            "start,end\nA,B\nB,D\n",
            "line 3: no node is called \"D\"",
        ),
        (NODES, "start,end\nA,\n", "line 2: the link lacks an end"),
        (NODES, "A,C\n", "the links need a header"),
        (
            "name,x,y\nA,0,0\nA,1,1\nB,2,2\n",
            LINKS,
            "several nodes are called \"A\"",
        ),
        ("x,y\n0,0\n1,1\n", LINKS, "the nodes need a header"),
    ] {
        let error = read_link_bytes(nodes, links).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn of_two_columns_that_fit_the_ids_count_and_it_says_so() {
    let nodes = "index,id,x,y\n0,1,0,0\n1,2,9,0\n2,0,9,9\n";
    let level = read_link_bytes(nodes, "from,to,directed\n1,2,false\n2,0,1.0\n").unwrap();
    assert_eq!(all_points(&level)[0], [[0.0, 0.0], [9.0, 0.0]]);
    assert_warns(level.warnings(), &["\"id\", though \"index\" would fit"]);
    let network = level.road_network(&mut PathSet::new()).unwrap();
    assert_eq!(network.graph().edges().count(), 3);
}
