//! The horde on dodgy_2d, which avoids collisions by ORCA.

use std::borrow::Cow;

use benches::crowds::horde::{RADIUS, SPEED, WARM_UP, goal, packed};
use benches::{DT, Workload};
use dodgy_2d::{Agent, AvoidanceOptions, Vec2};
use kiddo::{ImmutableKdTree, SquaredEuclidean};

/// Each heeds those within two diameters, which in the packed crowd are about a dozen.
const RANGE: f32 = 4.0 * RADIUS;
const OPTIONS: AvoidanceOptions = AvoidanceOptions {
    obstacle_margin: 0.0,
    time_horizon: 0.5,
    obstacle_time_horizon: 0.5,
};

/// dodgy_2d leaves the search for neighbours to its user. kiddo is the fastest peer at that.
pub(crate) fn horde(count: usize) -> Workload {
    let agent = |at: ecs_motion::Vec2| Agent {
        position: at.to_array().into(),
        velocity: Vec2::ZERO,
        radius: RADIUS,
        avoidance_responsibility: 1.0,
    };
    let mut agents: Vec<Agent> = packed(count).into_iter().map(agent).collect();
    let (mut points, mut velocities, mut ticks) = (Vec::new(), Vec::new(), 0);
    let workload = Workload::without_world(move || {
        ticks += 1;
        let goal = Vec2::from(goal(ticks).to_array());
        points.clear();
        points.extend(agents.iter().map(|agent| agent.position.to_array()));
        let (tree, mut near) = (
            ImmutableKdTree::new_from_slice(&points).unwrap(),
            Vec::new(),
        );
        velocities.extend(
            agents
                .iter()
                .zip(&points)
                .zip(0..)
                .map(|((agent, point), own)| {
                    near.clear();
                    let query = tree
                        .query(point)
                        .within::<SquaredEuclidean<f32>>(RANGE * RANGE);
                    query.unsorted().visit(|found| {
                        if found.item != own {
                            near.push(Cow::Borrowed(&agents[found.item as usize]));
                        }
                    });
                    let wish = (goal - agent.position).normalize_or_zero() * SPEED;
                    agent.compute_avoiding_velocity(&near, &[], wish, SPEED, DT, &OPTIONS)
                }),
        );
        for (agent, velocity) in agents.iter_mut().zip(velocities.drain(..)) {
            (agent.position, agent.velocity) = (agent.position + velocity * DT, velocity);
        }
    });
    workload.with_warm_up(WARM_UP)
}
