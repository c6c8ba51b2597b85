//! Passing an entity from one behaviour to another.

use ecs_motion::*;

use crate::rig::{Rig, line};

#[test]
fn an_entity_loses_what_moved_it_and_what_needed_that() {
    let mut rig = Rig::default();
    let arena = Arena::new([-9.0, -9.0], [9.0, 9.0], ArenaEdge::Bounce);
    let body = (Position::default(), Direction::default(), Move2D::new());
    let e = rig.world.spawn(body);
    rig.world
        .insert(e, (arena, Lifetime::new(2.0), 7_u32))
        .unwrap();
    let road = rig.paths.add(line(100.0)).unwrap();
    let follow = Follow::new(rig.paths.path(road), 10.0);

    rig.motion.hand_over(&mut rig.world, e, (follow,)).unwrap();
    assert_eq!(
        (rig.step(2.0), rig.at(e)),
        (vec![EventKind::Expired], [20.0, 0.0])
    );
    let kept = rig.world.entity(e).unwrap();
    assert!(kept.has::<u32>() && !kept.has::<Move2D>() && !kept.has::<Arena>());

    rig.motion.hand_over(&mut rig.world, e, ()).unwrap();
    rig.step(2.0);
    assert_eq!(rig.at(e), [20.0, 0.0]);
}

#[test]
fn a_hand_over_that_a_step_would_refuse_changes_nothing() {
    let mut rig = Rig::default();
    let e = rig.follower(&line(100.0), 10.0, Mode::Once);
    let patrol = Patrol::new([0.0, 0.0], [9.0, 0.0], 1.0);
    let faults = [
        rig.motion.hand_over(&mut rig.world, e, (Move2D::new(),)),
        rig.motion.hand_over(
            &mut rig.world,
            e,
            (Move2D::new(), Direction::default(), patrol),
        ),
        rig.motion
            .hand_over(&mut rig.world, Entity::DANGLING, (patrol,)),
    ];
    let causes = [
        "Move2D but no Direction",
        "both Move2D and Patrol",
        "not in the world",
    ];
    for (fault, cause) in faults.into_iter().zip(causes) {
        assert!(fault.unwrap_err().to_string().contains(cause), "{fault:?}");
    }
    rig.step(1.0);
    assert_eq!(rig.at(e), [10.0, 0.0]);
}
