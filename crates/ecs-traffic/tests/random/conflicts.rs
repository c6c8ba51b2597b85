//! Which movers may cross a shared junction together, by plain geometry.

use ecs_traffic::Side;

use crate::checker::Seen;
use crate::layout::{CLEARANCE, Layout};

/// A node that a mover is near, with the links by which it reaches and leaves it, if known.
type Passage = (usize, [Option<usize>; 2]);

fn passages(layout: &Layout, mover: &Seen) -> Vec<Passage> {
    let (links, reach) = (&layout.links, 2.0 * layout.max_radius + CLEARANCE);
    let mut found = Vec::new();
    let (mut link, mut apart, mut behind) =
        (Some(mover.link), mover.distance, mover.behind.iter().rev());
    while let Some(out) = link.filter(|_| apart < reach) {
        link = behind.next().copied();
        found.push((links[out].from, [link, Some(out)]));
        apart += link.map_or(0.0, |link| links[link].length);
    }
    let (mut link, mut apart) = (Some(mover.link), links[mover.link].length - mover.distance);
    let mut ahead = mover.ahead.iter().flatten().rev();
    while let Some(into) = link.filter(|_| apart < reach && found.len() < 100) {
        let onward = layout.leaving(links[into].to);
        link = ahead
            .next()
            .copied()
            .or((onward.len() == 1).then(|| onward[0]));
        found.push((links[into].to, [Some(into), link]));
        apart += link.map_or(0.0, |link| links[link].length);
    }
    found
}

/// Where a link meets a small circle round its node, on its side of the road.
fn point(layout: &Layout, side: Side, link: usize, arrives: bool) -> [f64; 2] {
    let [x, y] = layout.links[link].direction.map(f64::from);
    let along = if arrives { -1.0 } else { 1.0 };
    let aside = if side == Side::Right { 0.01 } else { -0.01 };
    [along * x + aside * y, along * y - aside * x]
}

/// Whether two lines from a way in to a way out touch.
fn touch([a, b]: [[f64; 2]; 2], [c, d]: [[f64; 2]; 2]) -> bool {
    let turn = |p: [f64; 2], q: [f64; 2], r: [f64; 2]| {
        (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])
    };
    turn(a, b, c) * turn(a, b, d) <= 0.0 && turn(c, d, a) * turn(c, d, b) <= 0.0
}

/// Whether two movers are near one node, on movements that are not known to conflict.
pub(crate) fn may_cross_together(layout: &Layout, a: &Seen, b: &Seen) -> bool {
    let Some(side) = layout.side else {
        return false;
    };
    let line = |[into, out]: [Option<usize>; 2]| {
        Some([
            point(layout, side, into?, true),
            point(layout, side, out?, false),
        ])
    };
    let others = passages(layout, b);
    passages(layout, a).into_iter().any(|(node, own)| {
        others.iter().any(|&(other_node, other)| {
            let shares = (0..2).any(|end| own[end].is_some() && own[end] == other[end]);
            node == other_node
                && !shares
                && !line(own).zip(line(other)).is_some_and(|(a, b)| touch(a, b))
        })
    })
}
