//! A small game with every type that can be saved. The fixtures are saves of it, so its names and
//! its rules are kept for good.

use ecs_crowd::{Beacon, Collider, Crowd, Flock, Grid, Layers, Navigate, Separate, Shot, Walls};
use ecs_motion::*;
use ecs_traffic::{
    Cost, Drive, EdgeId, End, Fork, Gate, GraphBuilder, Road, Rules, Side, Traffic, TrafficEvent,
    TrafficEventKind,
};
use serde::{Deserialize, Serialize};
use spawn::{
    Context, Cursor, Draft, Fan, Placer, Profile, Random, Registry, Source, SpawnEvent, Wave, Waves,
};

use crate::save::file::{Encoded, Format};

const DT: f32 = 0.1;

/// A behaviour of the game's own.
#[derive(Clone, Serialize, Deserialize)]
struct Fall(i8);
impl_state_hash!(Fall(speed));

impl Behaviour for Fall {
    type Scratch = ();

    fn describe() -> Description {
        Description::new("Fall").moves()
    }

    fn step(falls: &mut [Self], rows: Rows<'_>, step: &mut Step<'_>, _: &mut ()) {
        for (fall, position) in falls.iter().zip(rows.write::<Position>().iter_mut()) {
            position.0.y -= f32::from(fall.0) * step.dt();
        }
    }
}

pub(super) struct State {
    paths: PathSet,
    registry: Registry,
    traffic: Traffic,
    random: Random,
    clock: Clock,
    tick: u16,
}
impl_save_state!(State {
    paths,
    registry,
    traffic,
    random,
    clock,
    tick
});
impl_state_hash!(State { paths, registry, traffic, random, clock => clock.fraction(), tick });

pub(super) struct Game {
    pub(super) world: World,
    state: State,
    pub(super) schema: Schema,
    motion: Motion,
    crowd: Crowd,
    /// How many steps have returned one.
    pub(super) errors: u32,
}

fn upper_half() -> Placer {
    Placer::disc([0.0, 0.0], 9.0).with_test(20, |point, _| point.y > 0.0)
}

fn spark(waves: impl Into<Waves>) -> Profile {
    let body = Move2D::new().with_throttle(1.0).with_instant_acceleration();
    Profile::new((body, Direction::default(), Lifetime::new(0.45)))
        .with_initializer(Fan::new(1.0))
        .with_waves(waves)
}

fn registry(upper: &Placer) -> Registry {
    let mut registry = (Registry::new().with_saved_payload::<i8>("speed"))
        .with_saved_test("upper half", upper)
        .with_profiles(|name| (name == "tower").then(|| spark(Wave::endless(0.7))));
    let fall = |draft: &mut Draft<'_>, _: Cursor, _: &mut Random, context: &Context<'_>| {
        draft.insert(Fall(context.payload().copied().unwrap_or(1)));
        Ok(())
    };
    let waves = Waves::new([Wave::new(2).with_interval(0.3), Wave::new(1).after_clear()]);
    let road = [0, 2].map(EdgeId::from_index);
    for (name, profile) in [
        ("intro", spark(Wave::endless(0.3))),
        ("sparks", spark(waves.repeating().with_growth(0, 1.1))),
        (
            "rain",
            Profile::new((Lifetime::new(0.6),))
                .with_initializer(fall)
                .with_waves(Wave::endless(0.5)),
        ),
        (
            "carts",
            Profile::new((Drive::new(road, 25.0, 1.0),)).with_waves(Wave::endless(0.4).with_cap(4)),
        ),
    ] {
        registry.add(name, profile).unwrap();
    }
    for (index, placer) in [
        Placer::emitter(),
        Placer::points([[1.0, 2.0], [3.0, 4.0]]),
        Placer::line([0.0, 0.0], [5.0, 5.0]),
        Placer::ring([0.0, 0.0], 2.0),
        Placer::arc([0.0, 0.0], 2.0, 1.0, 2.0),
        Placer::rectangle([0.0, 0.0], [2.0, 3.0]),
    ]
    .into_iter()
    .enumerate()
    {
        let profile = spark(Wave::new(1).with_start(5.0)).with_source(Source::at([1.0, 1.0]));
        registry
            .add(&index.to_string(), profile.with_placer(placer))
            .unwrap();
    }
    registry
}

impl Game {
    /// With its code, and nothing in it.
    pub(super) fn blank() -> Self {
        Self::with(&upper_half())
    }

    fn with(upper: &Placer) -> Self {
        let list = Behaviours::new()
            .with::<Fall>()
            .with::<Flock>()
            .with::<Navigate>();
        let rules = Rules::new(1.0, 0.5).with_shared_junctions(Side::Right);
        let schema = ecs_crowd::register(ecs_traffic::register(spawn::register(Schema::new())));
        Self {
            world: World::new(),
            state: State {
                paths: PathSet::new(),
                registry: registry(upper),
                traffic: Traffic::empty(rules).unwrap().with_behaviours(&list),
                random: Random::new(5),
                clock: Clock::new(7.0),
                tick: 0,
            },
            schema: schema.with_behaviours(&list).with_saved::<Fall>("Fall"),
            motion: Motion::new().with_behaviours(&list),
            crowd: Crowd::new(),
            errors: 0,
        }
    }

    pub(super) fn new() -> Self {
        let upper = upper_half();
        let mut game = Self::with(&upper);
        game.add_followers();
        game.add_bodies();
        game.add_traffic();
        let registry = &mut game.state.registry;
        registry.remove(&mut game.world, "intro");
        registry.add("tower", spark(Wave::endless(0.7))).unwrap();
        let rain = registry.get_mut("rain").unwrap();
        rain.set_placer(upper);
        rain.set_source(
            Source::at([0.0, 50.0])
                .with_velocity([1.0, 0.0])
                .with_payload(7_i8),
        );
        game
    }

    pub(super) fn at(tick: u16) -> Self {
        let mut game = Self::new();
        (0..tick).for_each(|_| _ = game.step());
        game
    }

    fn add_followers(&mut self) {
        let (world, paths, at) = (&mut self.world, &mut self.state.paths, Position::default());
        let gone = paths.add([[0.0, 0.0], [700.0, 0.0]]).unwrap();
        let road = paths.add([[0.0, 0.0], [300.0, 0.0], [300.0, 9.0]]).unwrap();
        let ring = paths
            .add_closed([[0.0, 0.0], [9.0, 0.0], [4.0, 8.0]])
            .unwrap();
        let on = |id, speed, mode| Follow::new(paths.path(id), speed).with_mode(mode);
        world.spawn((at, on(gone, 9.0, Mode::Once)));
        world.spawn((
            at,
            on(road, 77.7, Mode::Once),
            NextPath(Some(ring)),
            Pace::new(1.5),
        ));
        let looks = (
            Heading::default(),
            PreviousPosition::default(),
            SideOffset(1.0),
            Rounding::new(2.0),
        );
        let follow = on(ring, 11.0, Mode::PingPong).with_waypoint_events(true);
        let leader = world.spawn((at, follow, Laps::new(9), KnockBack::default()));
        world.insert(leader, looks).unwrap();
        for _ in 0..9 {
            world.spawn((
                at,
                on(road, self.state.random.range(50.0, 200.0), Mode::Loop),
            ));
        }
        let floors = Timetable::by_speed(13.0)
            .with_mode(Mode::PingPong)
            .with_dwell(0.25);
        let lift = Shuttle::new(paths.path(ring), &floors.with_easing(Easing::Sine)).unwrap();
        world.extend([(at, lift.clone()), (at, lift)]);
        let turret = (Steering::new().with_spin(1.0), TurnArc::new(0.0, 2.0));
        let child = world.spawn((
            at,
            Heading::default(),
            Parent::new(leader).with_place([1.0, 0.0]),
        ));
        world.insert(child, turret).unwrap();

        let sparks = self.state.registry.get_mut("sparks").unwrap();
        sparks.set_source(Source::entity(child).with_target(leader));
        sparks.set_placer(Placer::along_path(ring));
        let ship = world.spawn((
            at,
            Move2D::new(),
            Direction::default(),
            Heading::default(),
            Steering::new(),
        ));
        let aims = (
            Goal::seek_entity(leader).with_radius(1.0),
            Lead::new(),
            ThrustAlongHeading,
            Grip,
        );
        world.insert(ship, aims).unwrap();
        world
            .insert(
                ship,
                (
                    Arena::new([-9.0; 2], [20.0; 2], ArenaEdge::Bounce),
                    InheritedVelocity(Vec2::Y),
                ),
            )
            .unwrap();
        world.spawn((Position([30.0, 40.0].into()), Block::new([2.0, 9.0])));
        let patrol = Patrol::new([0.0, 40.0], [50.0, 41.0], 12.0).with_dwell(0.2);
        for patrol in [
            patrol.with_easing(Easing::Smooth),
            patrol.with_mass(1.0).with_acceleration(9.0),
        ] {
            world.spawn((Position([0.0, 40.0].into()), patrol));
        }
    }

    fn add_bodies(&mut self) {
        let mut grid = Grid::from_rows(&["......", ".##3#.", "......"])
            .unwrap()
            .placed([100.0, 100.0], 4.0)
            .unwrap();
        let [old, field] =
            [3.0, 1.0].map(|radius| grid.add_field([[101.0, 101.0]], radius).unwrap());
        grid.remove_field(old);
        let (world, at) = (&mut self.world, |x| Position([x, 110.0].into()));
        world.spawn((grid,));
        world.spawn((
            Position([122.0, 102.0].into()),
            Beacon::new([field]),
            Collider::new(1.0),
            Separate::unpushed(),
        ));
        for x in [101.0, 102.0, 104.0] {
            let body = (
                at(x),
                Move2D::new().with_max_speed(3.0),
                Direction::default(),
                Collider::new(0.9),
            );
            let body = world.spawn(body);
            world
                .insert(
                    body,
                    (
                        Navigate::new(field),
                        Separate::new(),
                        Flock::new(5.0),
                        Walls::Slide,
                    ),
                )
                .unwrap();
        }
        world.spawn((at(106.0), Collider::new(0.5), Shot::piercing(Layers::ALL)));
    }

    fn add_traffic(&mut self) {
        let State { paths, traffic, .. } = &mut self.state;
        let mut edit: GraphBuilder = traffic.edit();
        let mut road = |from: [f32; 2], to| Road::new(paths.add([from, to]).unwrap());
        let [west, _] = edit.add_two_way(road([-30.0, 0.0], [0.0, 0.0]).with_priority(1));
        let [east, _] = edit.add_two_way(road([0.0, 0.0], [30.0, 0.0]));
        let link = edit.add(road([0.0, 0.0], [0.0, 30.0]).with_speed_limit(6.0));
        let ends = [[0.0, 30.0], [3.0, 30.0], [30.0, 0.0], [60.0, 0.0]];
        let [short, ramp, out] =
            [0, 1, 2].map(|index| edit.add(road(ends[index], ends[index + 1])));
        let stub = edit.add(road([0.0, 30.0], [-20.0, 30.0]));
        edit.add(road([3.0, 50.0], [3.0, 30.0]));
        traffic.apply(&mut self.world, paths, &edit).unwrap();
        let fork = Fork::weighted(3, [(east, 1.0), (link, 2.0)]).with_filter(link, [0, 2]);
        traffic
            .set_fork(traffic.graph().edge(west).to(), &fork)
            .unwrap();
        traffic.close_gate(Gate::Turn(ramp, out));
        traffic.close_gate(Gate::End(stub));
        for drive in [
            Drive::roam(west, 9.0, 1.0)
                .with_distance(20.0)
                .with_acceleration(9.0)
                .with_braking(12.0),
            Drive::roam(west, 12.0, 0.5)
                .with_distance(10.0)
                .with_kind(2),
            Drive::roam(link, 8.0, 1.0).with_distance(12.0),
            Drive::new([link, short, ramp, out], 8.0, 1.0)
                .with_distance(6.0)
                .with_braking(5.0),
            Drive::new([out], 1.0, 1.0),
            Drive::new([stub], 9.0, 1.0).with_end(End::Hold),
        ] {
            traffic
                .spawn(
                    &mut self.world,
                    &drive,
                    (Heading::default(), Rounding::new(3.0), Pace::new(0.9)),
                )
                .unwrap();
        }
    }

    /// What the player does between ticks.
    fn meddle(&mut self) {
        let push = self.state.random.direction();
        let State {
            paths,
            traffic,
            tick,
            ..
        } = &mut self.state;
        if *tick % 10 == 9 {
            self.world
                .query_mut::<&mut KnockBack>()
                .into_iter()
                .for_each(|knock| knock.push(push, 0.3));
        }
        if *tick % 30 == 29 {
            let first = paths
                .iter()
                .find(|path| path.length() == 700.0)
                .map(Path::id);
            first.map(|id| paths.remove(id));
            let mut edit = traffic.edit();
            edit.remove(EdgeId::from_index(7 + u32::from(*tick / 30)));
            self.errors +=
                u32::from(traffic.apply(&mut self.world, paths, &edit).is_err() && *tick < 60);
            for (entity, last) in Vec::from_iter(traffic.lost())
                .into_iter()
                .filter(|_| *tick > 30)
            {
                traffic
                    .send_to(&self.world, entity, last, Cost::Length)
                    .ok();
                traffic.let_roam(&self.world, entity).ok();
            }
        }
    }

    /// Returns the tick's events.
    pub(super) fn step(&mut self) -> (Vec<Event>, Vec<TrafficEvent>, Vec<SpawnEvent>) {
        let State {
            paths,
            registry,
            traffic,
            clock,
            tick,
            ..
        } = &mut self.state;
        let (world, motion) = (&mut self.world, &mut self.motion);
        let outcomes = [
            clock.advance(DT).is_ok(),
            self.crowd.before_step(world, motion).is_ok(),
            motion.step(world, paths, DT).is_ok(),
            traffic.step(world, DT).is_ok(),
            registry
                .step_with(world, paths, motion, traffic, DT)
                .is_ok(),
            self.crowd.after_step(world, motion, DT).is_ok(),
        ];
        self.errors += u32::from(outcomes.contains(&false));
        *tick = tick.wrapping_add(1);
        let events = (
            Vec::from_iter(motion.events()),
            Vec::from_iter(traffic.events()),
            Vec::from_iter(registry.events()),
        );
        let expired = events
            .0
            .iter()
            .filter(|event| event.kind == EventKind::Expired);
        let arrived = events
            .1
            .iter()
            .filter(|event| event.kind == TrafficEventKind::Arrived);
        for entity in expired
            .map(|event| event.entity)
            .chain(arrived.map(|event| event.entity))
        {
            world.despawn(entity).ok();
        }
        self.meddle();
        events
    }

    pub(super) fn hash(&self) -> u64 {
        self.schema.hash(&self.world, &self.state).unwrap()
    }

    pub(super) fn save(&mut self, format: Format) -> Vec<u8> {
        let save = self.schema.save(&mut self.world, &self.state).unwrap();
        match format {
            Format::Binary => postcard::to_stdvec(&save).unwrap(),
            Format::Json => serde_json::to_vec(&save).unwrap(),
        }
    }

    pub(super) fn load(&mut self, format: Format, bytes: &[u8]) -> Result<(), LoadError> {
        Encoded(format, bytes).load(&self.schema, &mut self.world, &mut self.state)
    }
}
