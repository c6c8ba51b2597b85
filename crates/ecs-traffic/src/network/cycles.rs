//! Finding the cycles of a directed graph, by Kosaraju's algorithm without recursion.

use crate::units::NONE;

/// A label for each of `count` vertices. Two have the same if each can reach the other.
pub(super) fn strong_components(count: usize, links: &[(u32, u32)]) -> Vec<u32> {
    let mut onward: Vec<Vec<u32>> = vec![Vec::new(); count];
    let mut backward: Vec<Vec<u32>> = vec![Vec::new(); count];
    for &(from, to) in links {
        onward[from as usize].push(to);
        backward[to as usize].push(from);
    }

    let mut seen = vec![false; count];
    let mut finished: Vec<u32> = Vec::with_capacity(count);
    let mut open: Vec<u32> = Vec::new();
    for root in 0..count as u32 {
        if !seen[root as usize] {
            open.push(root);
        }
        while let Some(&vertex) = open.last() {
            seen[vertex as usize] = true;
            match onward[vertex as usize].pop() {
                Some(next) if seen[next as usize] => {}
                Some(next) => open.push(next),
                None => finished.extend(open.pop()),
            }
        }
    }

    let mut labels = vec![NONE; count];
    for &root in finished.iter().rev() {
        open.push(root);
        while let Some(vertex) = open.pop() {
            if labels[vertex as usize] == NONE {
                labels[vertex as usize] = root;
                open.extend(&backward[vertex as usize]);
            }
        }
    }
    labels
}
