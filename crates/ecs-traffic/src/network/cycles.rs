//! Finding the cycles of a directed graph, by Tarjan's algorithm without recursion.

/// A list for each index, all in one array.
pub(super) struct Lists<T> {
    /// Where each list starts, and where the last ends.
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Lists<T> {
    /// Takes each item with the index of its list, and keeps their order.
    pub(super) fn new(count: usize, pairs: &[(usize, T)]) -> Self {
        let mut starts: Vec<u32> = vec![0; count + 1];
        pairs.iter().for_each(|pair| starts[pair.0] += 1);
        (1..=count).for_each(|list| starts[list] += starts[list - 1]);
        let mut items = Vec::from_iter(pairs.iter().map(|pair| pair.1));
        for &(list, item) in pairs.iter().rev() {
            starts[list] -= 1;
            items[starts[list] as usize] = item;
        }
        Self { starts, items }
    }

    #[inline]
    pub(super) fn of(&self, list: usize) -> &[T] {
        &self.items[self.starts[list] as usize..self.starts[list + 1] as usize]
    }
}

/// A label below `count` for each of so many vertices. Two have the same if each can reach the other.
pub(crate) fn strong_components(count: usize, links: &[(usize, u32)]) -> Vec<u32> {
    const UNSEEN: u32 = 0;
    const LABELLED: u32 = u32::MAX;
    let onward = Lists::new(count, links);
    // For each vertex: the earliest visit that it is known to lead back to.
    let (mut earliest, mut visits): (Vec<u32>, u32) = (vec![UNSEEN; count], 0);
    let (mut labels, mut unlabelled): (Vec<u32>, Vec<usize>) = (vec![0; count], Vec::new());
    // The way from the root: each vertex, its visit, and the links that it has yet to follow.
    let mut way: Vec<(usize, u32, &[u32])> = Vec::new();
    for root in 0..count {
        let mut found = Some(root).filter(|_| earliest[root] == UNSEEN);
        loop {
            if let Some(vertex) = found.take() {
                visits += 1;
                earliest[vertex] = visits;
                unlabelled.push(vertex);
                way.push((vertex, visits, onward.of(vertex)));
            }
            let Some((vertex, visit, rest)) = way.last_mut() else {
                break;
            };
            match rest.first().map(|&next| next as usize) {
                Some(next) if earliest[next] == UNSEEN => found = Some(next),
                Some(next) => {
                    (earliest[*vertex], *rest) = (earliest[*vertex].min(earliest[next]), &rest[1..])
                }
                None => {
                    while earliest[*vertex] == *visit
                        && let Some(member) = unlabelled.pop()
                    {
                        (labels[member], earliest[member]) = (*vertex as u32, LABELLED);
                    }
                    way.pop();
                }
            }
        }
    }
    labels
}
