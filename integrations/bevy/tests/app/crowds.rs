use bevy_wayfare::crowd::{self as c, Grid, Layers};
use bevy_wayfare::motion::{self as m, EventKind, hecs};
use bevy_wayfare::*;

use crate::{DT, app, at, drain, placed, run};

fn flying(speed: f32) -> Move2D {
    Move2D(m::Move2D::at_speed(speed))
}

#[test]
fn a_shot_hits_what_a_query_finds_and_stays_there() {
    let mut app = app(1.0);
    let world = app.world_mut();
    let [near, _] = [22.0, 30.0].map(|x| {
        world
            .spawn((placed(x, 0.0), Collider(c::Collider::new(2.0))))
            .id()
    });
    let shot = world
        .spawn((flying(40.0 * 64.0), Shot(c::Shot::single(Layers::ALL))))
        .id();
    let hits = run::<HitMessage>(&mut app, 1);
    let [hit] = hits[..] else { panic!("{hits:?}") };
    assert_eq!(
        (hit.shot, hit.target, hit.time, hit.is_last),
        (shot, near, DT / 2.0, true)
    );
    assert_eq!(drain::<MotionMessage>(&mut app)[0].kind, EventKind::Spent);
    assert!(run::<HitMessage>(&mut app, 3).is_empty());
    assert_eq!(at(&app, shot), [20.0, 0.0]);
    let bodies = app.world().resource::<BodyIndex>();
    assert_eq!(
        bodies.nearest([23.0, 5.0], 9.0, Layers::ALL).unwrap().id,
        BodyEntity(near)
    );
}

#[test]
fn nothing_is_hit_across_a_wrap_after_a_lifetime_or_through_a_wall() {
    let mut app = app(1.0);
    let grid = Grid::from_rows(&["..#.."])
        .unwrap()
        .placed([0.0, 100.0], 4.0)
        .unwrap();
    let (world, shot) = (app.world_mut(), Shot(c::Shot::piercing(Layers::ALL)));
    world.insert_resource(Map(grid));
    for [x, y] in [[0.0, -20.0], [9.0, 50.0], [14.0, 102.0]] {
        world.spawn((placed(x, y), Collider(c::Collider::new(1.0))));
    }
    let arena = Arena(m::Arena::new(
        [-10.0, -30.0],
        [10.0, -10.0],
        m::ArenaEdge::Wrap,
    ));
    let wrapper = world
        .spawn((placed(9.0, -20.0), flying(128.0), shot.clone(), arena))
        .id();
    world.spawn((
        placed(0.0, 50.0),
        flying(640.0),
        shot.clone(),
        Lifetime(m::Lifetime::new(DT / 2.0)),
    ));
    let crasher = world
        .spawn((
            placed(1.0, 102.0),
            flying(1000.0),
            shot,
            Walls(c::Walls::Finish),
        ))
        .id();
    assert_eq!(run::<HitMessage>(&mut app, 1), []);
    let kinds = Vec::from_iter(drain::<MotionMessage>(&mut app).iter().map(|one| one.kind));
    assert_eq!(
        kinds,
        [EventKind::Finished, EventKind::Wrapped, EventKind::Expired]
    );
    assert_eq!(
        [at(&app, wrapper)[0], at(&app, crasher)[0].round()],
        [-9.0, 8.0]
    );
}

#[test]
fn a_crowd_finds_its_way_through_a_door_as_in_hecs() {
    let mut grid = Grid::from_rows(&["....#....", "....#....", ".........", "....#...."]).unwrap();
    let field = grid.add_field([[0.5, 0.5]], 0.3).unwrap();
    let (mut app, mut world) = (app(1.0), hecs::World::new());
    let (keep, beacon) = (placed(8.5, 0.5), c::Beacon::new([field]));
    app.insert_resource(Map(grid.clone()))
        .world_mut()
        .spawn((keep, Beacon(beacon.clone())));
    world.spawn((grid,));
    world.spawn((keep.0, beacon));
    let mut dice = test_support::Dice::new(3);
    let pairs = [0; 12].map(|_| {
        let (start, walk) = (
            placed(dice.range(0.4, 3.6), dice.range(0.4, 3.6)),
            flying(3.0),
        );
        let (navigate, body, apart) = (
            c::Navigate::new(field),
            c::Collider::new(0.3),
            c::Separate::new(),
        );
        let ours = app.world_mut().spawn((
            start,
            walk,
            Navigate(navigate),
            Collider(body),
            Separate(apart),
        ));
        (
            ours.id(),
            world.spawn((
                start.0,
                walk.0,
                m::Direction::default(),
                navigate,
                body,
                apart,
            )),
        )
    });
    let (mut motion, mut crowd) = (m::Motion::new(), c::Crowd::new());
    for step in 0..600 {
        crowd.before_step(&mut world, &mut motion).unwrap();
        motion.step(&mut world, &m::PathSet::new(), DT).unwrap();
        crowd.after_step(&mut world, &mut motion, DT).unwrap();
        app.update();
        // Later on, ids decide who backs off at the door.
        for &(ours, theirs) in pairs.iter().filter(|_| step < 3) {
            test_support::assert_at(
                at(&app, ours),
                world.get::<&m::Position>(theirs).unwrap().0,
                0.02,
            );
        }
    }
    let ends = pairs.map(|(ours, _)| m::Vec2::from(at(&app, ours)));
    for (index, end) in ends.iter().enumerate() {
        assert!(
            end.x > 5.0 && ends[..index].iter().all(|other| other.distance(*end) > 0.5),
            "{ends:?}"
        );
    }
}
