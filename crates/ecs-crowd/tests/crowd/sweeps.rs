//! Hits on slices against brute force.

use std::collections::BTreeMap;

use ecs_crowd::{Break, Hits, Impact, Layers, Moves, Shot};
use ecs_motion::{Position, PreviousPosition, Vec2};

use crate::cast::{Body, Cast, columns};

#[derive(Clone)]
struct Flyer {
    body: Body,
    to: Vec2,
    born: Option<f32>,
    /// When, from where and to where.
    jump: Option<(f32, Vec2, Vec2)>,
    expires: Option<f32>,
    shot: Option<Shot>,
    limit: u32,
}

impl Flyer {
    /// Each leg's two times and two ends.
    fn legs(&self) -> Vec<([f32; 2], [Vec2; 2])> {
        let (start, at) = (self.born.unwrap_or(0.0), self.body.at);
        match self.jump {
            Some((time, from, to)) => {
                vec![([start, time], [at, from]), ([time, 1.0], [to, self.to])]
            }
            None => vec![([start, 1.0], [at, self.to])],
        }
    }
}

fn flyers(cast: &mut Cast) -> Vec<Flyer> {
    let bodies = cast.bodies(150);
    let flyer = |body: Body| {
        let (from, to) = (cast.near(body.at), cast.point());
        let jump = cast.dice.chance(0.1).then_some((0.5, from, to));
        let (layers, limit) = (cast.layers(), [1, 1, 2, 3, u32::MAX][cast.dice.below(5)]);
        let shot = Shot::limited(layers, limit);
        let shot = if cast.dice.chance(0.3) {
            shot.with_kills()
        } else {
            shot
        };
        Flyer {
            body,
            to: cast.near(jump.map_or(body.at, |_| to)),
            born: cast.dice.chance(0.1).then_some(0.25),
            jump,
            expires: cast.dice.chance(0.1).then_some(0.75),
            shot: cast.dice.chance(0.4).then_some(shot),
            limit,
        }
    };
    bodies.into_iter().map(flyer).collect()
}

/// A step of one second.
fn sweep(flyers: &[Flyer]) -> Vec<Impact> {
    let mut flyers = flyers.to_vec();
    flyers.sort_by_key(|flyer| flyer.shot.is_none());
    let bodies: Vec<_> = flyers.iter().map(|flyer| flyer.body).collect();
    let (ids, starts, colliders) = columns(&bodies);
    let previous: Vec<_> = starts.iter().map(|at| PreviousPosition(at.0)).collect();
    let mut positions: Vec<_> = flyers.iter().map(|flyer| Position(flyer.to)).collect();
    let mut shots: Vec<_> = flyers
        .iter()
        .filter_map(|flyer| flyer.shot.clone())
        .collect();
    let mut breaks = Vec::new();
    for (row, flyer) in flyers.iter().enumerate() {
        breaks.extend(
            flyer
                .born
                .map(|time| Break::birth(row, time, flyer.body.at)),
        );
        breaks.extend(
            flyer
                .jump
                .map(|(time, from, to)| Break::jump(row, time, from, to)),
        );
        breaks.extend(flyer.expires.map(|time| Break::expiry(row, time)));
    }
    let moves = Moves::new(&ids, &colliders, &previous, &mut positions).with_breaks(&breaks);
    Hits::new().sweep(moves, &mut shots, 1.0).unwrap().to_vec()
}

fn piercing(flyers: &[Flyer]) -> Vec<Flyer> {
    let pierce = |flyer: &Flyer| Flyer {
        shot: flyer
            .shot
            .as_ref()
            .map(|shot| Shot::piercing(shot.layers())),
        ..flyer.clone()
    };
    flyers.iter().map(pierce).collect()
}

/// When two first come within their radii and a margin: back from their nearest approach.
fn first_touch(shot: &Flyer, target: &Flyer, margin: f64) -> Option<f64> {
    let reach = f64::from(shot.body.radius) + f64::from(target.body.radius) + margin;
    let place = |(times, ends): ([f32; 2], [Vec2; 2]), time: f64| {
        let ([start, end], [from, to]) = (times.map(f64::from), ends.map(|end| end.as_dvec2()));
        from + (to - from) * ((time - start) / (end - start))
    };
    let pairs =
        (shot.legs().into_iter()).flat_map(|a| target.legs().into_iter().map(move |b| (a, b)));
    let times = pairs.filter_map(|(a, b)| {
        let start = f64::from(a.0[0].max(b.0[0]));
        let end = f64::from(a.0[1].min(b.0[1]).min(shot.expires.unwrap_or(1.0)));
        let gap = place(a, start) - place(b, start);
        let velocity = place(a, start + 1.0) - place(b, start + 1.0) - gap;
        let nearest = -gap.dot(velocity) / velocity.length_squared();
        let miss = (gap + velocity * nearest).length();
        let entry = nearest - (reach * reach - miss * miss).sqrt() / velocity.length();
        let entry = if gap.length() <= reach { 0.0 } else { entry };
        (reach >= 0.0 && entry >= 0.0 && start + entry <= end).then_some(start + entry)
    });
    times.reduce(f64::min)
}

#[test]
fn piercing_shots_hit_what_brute_force_finds() {
    let mut hits = 0;
    for seed in 0..300 {
        let flyers = piercing(&flyers(&mut Cast::new(seed)));
        let impacts = sweep(&flyers);
        assert!(impacts.is_sorted_by_key(|hit| (hit.time, hit.shot, hit.target)));
        let mut times: BTreeMap<_, _> = (impacts.iter())
            .map(|hit| ((hit.shot, hit.target), f64::from(hit.time)))
            .collect();
        assert_eq!(times.len(), impacts.len(), "seed {seed}: hit twice");
        hits += times.len();
        for shot in &flyers {
            let layers = shot.shot.as_ref().map_or(Layers::NONE, Shot::layers);
            let can_hit = |target: &&Flyer| {
                target.body.layers.meets(layers) && target.body.id != shot.body.id
            };
            for target in flyers.iter().filter(can_hit) {
                let time = times.remove(&(shot.body.id, target.body.id));
                let [may, must] = [1e-5, -1e-5].map(|margin| first_touch(shot, target, margin));
                let [time, may, must] = [time, may, must].map(|time| time.unwrap_or(2.0));
                assert!(
                    may - 1e-6 <= time && time <= must + 1e-6,
                    "seed {seed}: {may} {time} {must}"
                );
            }
        }
        assert!(times.is_empty(), "seed {seed}: {times:?}");
    }
    assert!(hits > 20_000, "{hits}");
}

#[test]
fn limits_and_kills_take_the_earliest_of_those_hits_in_any_row_order() {
    for seed in 0..300 {
        let mut cast = Cast::new(seed);
        let mut flyers = flyers(&mut cast);
        let mut left: BTreeMap<_, _> = flyers
            .iter()
            .map(|flyer| (flyer.body.id, flyer.limit))
            .collect();
        let (mut killed, mut spent, mut expected) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
        for mut hit in sweep(&piercing(&flyers)) {
            let is_earlier = |time: Option<&f32>| time.is_some_and(|&time| time < hit.time);
            if left[&hit.shot] == 0
                || killed.contains_key(&hit.target)
                || is_earlier(killed.get(&hit.shot))
                || is_earlier(spent.get(&hit.target))
            {
                continue;
            }
            left.insert(hit.shot, left[&hit.shot] - 1);
            hit.is_last = left[&hit.shot] == 0;
            spent.extend(hit.is_last.then_some((hit.shot, hit.time)));
            let shot = flyers
                .iter()
                .find(|flyer| flyer.body.id == hit.shot)
                .unwrap();
            killed.extend(
                shot.shot
                    .as_ref()
                    .unwrap()
                    .kills()
                    .then_some((hit.target, hit.time)),
            );
            expected.push(hit);
        }
        cast.dice.shuffle(&mut flyers);
        assert_eq!(sweep(&flyers), expected, "seed {seed}");
    }
}
