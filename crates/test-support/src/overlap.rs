//! How deep circles overlap.

/// The mean and the worst of each circle's deepest overlap, as a share of the smaller diameter.
/// A circle is its centre and its radius.
pub fn overlaps(circles: &[([f32; 2], f32)]) -> (f32, f32) {
    let mut circles = circles.to_vec();
    circles.sort_by(|a, b| a.0[0].total_cmp(&b.0[0]));
    let largest = circles.iter().map(|circle| circle.1).fold(0.0, f32::max);
    let mut deepest = vec![0.0_f32; circles.len()];
    for (one, &([x, y], radius)) in circles.iter().enumerate() {
        let ahead = circles.iter().enumerate().skip(one + 1);
        for (other, &(at, size)) in ahead.take_while(|(_, next)| next.0[0] - x < radius + largest) {
            let depth = (radius + size - (at[0] - x).hypot(at[1] - y)) / (2.0 * radius.min(size));
            (deepest[one], deepest[other]) = (deepest[one].max(depth), deepest[other].max(depth));
        }
    }
    let mean = deepest.iter().sum::<f32>() / circles.len().max(1) as f32;
    (mean, deepest.into_iter().fold(0.0, f32::max))
}
