//! Saving and loading a world.

use ecs_motion::*;
use serde::{Deserialize, Serialize};
use test_support::bytes_allocated_in;

use crate::rig::{Rig, line};

fn save(schema: &Schema, world: &mut World, state: &impl SaveState) -> Vec<u8> {
    postcard::to_stdvec(&schema.save(world, state).unwrap()).unwrap()
}

fn load(
    schema: &Schema,
    bytes: &[u8],
    world: &mut World,
    state: &mut impl SaveState,
) -> Result<(), LoadError> {
    schema.load(&mut postcard::Deserializer::from_bytes(bytes), world, state)
}

impl Rig {
    fn hash(&self) -> u64 {
        Schema::new().hash(&self.world, &self.paths).unwrap()
    }

    /// A rig that has been used, and has then loaded this one by way of JSON.
    fn reloaded(&mut self) -> Self {
        let (schema, mut other) = (Schema::new(), Self::default());
        (0..9).for_each(|_| _ = other.follower(&line(5.0), 1.0, Mode::Loop));
        other.step(0.1);
        let text = serde_json::to_string(&schema.save(&mut self.world, &self.paths).unwrap());
        let text = text.unwrap();
        let from = &mut serde_json::Deserializer::from_str(&text);
        schema
            .load(from, &mut other.world, &mut other.paths)
            .unwrap();
        assert_eq!(other.hash(), self.hash());
        other
    }
}

#[test]
fn references_and_the_next_id_are_kept() {
    let mut rig = Rig::default();
    let [a, c] = [0; 2].map(|_| rig.body([1.0, 0.0], 1.0));
    let at = |x, y| (Position(Vec2::new(x, y)),);
    let [b, d, spare] = [at(0.0, 50.0), at(50.0, 0.0), at(0.0, 0.0)].map(|at| rig.world.spawn(at));
    rig.with(
        a,
        (
            Goal::seek_entity(b),
            Steering::new(),
            Heading::default(),
            ThrustAlongHeading,
        ),
    );
    rig.with(
        c,
        (
            Goal::seek_entity(d),
            Steering::new(),
            Heading::default(),
            ThrustAlongHeading,
        ),
    );
    rig.world.despawn(d).unwrap();
    assert_eq!(rig.world.spawn(at(0.0, -50.0)).id(), d.id());
    rig.world.despawn(spare).unwrap();

    let mut loaded = rig.reloaded();
    assert_eq!(loaded.world.spawn(()), rig.world.spawn(()));
    assert_eq!(loaded.steps(100, 0.1), rig.steps(100, 0.1));
    assert!(loaded.at(a)[1] > 5.0 && loaded.at(c)[1] == 0.0);
    assert_eq!(loaded.hash(), rig.hash());
}

#[test]
fn odd_numbers_keep_their_bits_in_json() {
    let mut rig = Rig::default();
    let body = rig.body([1.0, 0.0], 1e-45);
    let odd = Position(Vec2::new(-0.0, 1e-45));
    rig.with(body, (odd, Steering::new().with_instant_turn()));
    assert_eq!(rig.reloaded().at(body).map(f32::to_bits), [1 << 31, 1]);
}

#[test]
fn a_follower_that_is_loaded_at_each_tick_has_the_unbroken_bits() {
    let [mut unbroken, mut broken] = [0; 2].map(|_| Rig::default());
    let points = [[0.0, 0.0], [301.3, 17.0], [350.0, 333.3], [71.7, 400.1]];
    let [walker, _] =
        [&mut unbroken, &mut broken].map(|rig| rig.follower(&points, 37.1, Mode::Once));
    for _ in 0..1400 {
        broken = broken.reloaded();
        assert_eq!(broken.step(1.0 / 60.0), unbroken.step(1.0 / 60.0));
        let [got, expected] = [&broken, &unbroken].map(|rig| rig.at(walker).map(f32::to_bits));
        assert_eq!(got, expected);
    }
    test_support::assert_near(broken.distance(walker), 37.1 * 1400.0 / 60.0, 0.05);
}

#[test]
fn a_save_after_the_removal_of_a_path_goes_on_alike() {
    let mut rig = Rig::default();
    let [first, _] = [500.0, 90.0].map(|length| rig.follower(&line(length), 7.0, Mode::Loop));
    let gone = rig.get::<Follow>(first).path(&rig.paths).unwrap();
    rig.paths.remove(gone);
    for _ in 0..3 {
        let mut loaded = rig.reloaded();
        for rig in [&mut rig, &mut loaded] {
            rig.follower(&line(30.0), 3.0, Mode::Loop);
        }
        assert_eq!(loaded.steps(9, 1.0), rig.steps(9, 1.0));
        assert_eq!(loaded.hash(), rig.hash());
    }
}

#[test]
fn a_refused_save_changes_nothing_and_says_why() {
    let (schema, mut rig) = (Schema::new(), Rig::default());
    rig.follower(&line(90.0), 7.0, Mode::Loop);
    let bytes = save(&schema, &mut rig.world, &rig.paths);
    rig.follower(&line(9.0), 1.0, Mode::Once);
    let before = rig.hash();
    let mut refusal =
        |bytes: &[u8]| load(&schema, bytes, &mut rig.world, &mut rig.paths).unwrap_err();
    for length in 8..bytes.len() {
        assert!(refusal(&bytes[..length]).to_string().contains("cut short"));
    }
    let later = [&bytes[..8], &[2], &bytes[9..]].concat();
    assert!(matches!(
        refusal(&later),
        LoadError::Later { version: 2, .. }
    ));
    assert_eq!(refusal(b"version = 1"), LoadError::NotASave);
    assert_eq!(rig.hash(), before);
}

#[test]
fn a_small_save_that_claims_a_billion_entities_takes_little_memory() {
    let (head, billion) = (("wayfare", 1_u32, 0_u8), 1_000_000_000_u32);
    for claim in [
        // Free ids, tables, the rows of a table, and one entity with a high id.
        postcard::to_stdvec(&(head, billion)),
        postcard::to_stdvec(&(head, 0_u8, billion)),
        postcard::to_stdvec(&(head, 0_u8, 1_u8, billion)),
        postcard::to_stdvec(&(head, 0_u8, 1_u8, [(1_u8, billion, 1_u8, 0_u8)])),
    ] {
        let mut bytes = claim.unwrap();
        bytes.resize(100, 1);
        let (schema, mut world) = (Schema::new(), World::new());
        let refuse = || assert!(load(&schema, &bytes, &mut world, &mut ()).is_err());
        assert!(bytes_allocated_in(refuse) < 1_100_000);
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Health(u8);
impl_state_hash!(Health(points));

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Vitals(u8, bool);
impl_state_hash!(Vitals(points, is_poisoned));

impl From<Health> for Vitals {
    fn from(Health(points): Health) -> Self {
        Self(points, false)
    }
}

struct Then {
    gold: u32,
    title: String,
}
impl_save_state!(Then { gold, title });

struct Now {
    lives: u8,
    gold: u32,
}
impl_save_state!(Now { lives, gold });

#[test]
fn a_game_adds_changes_and_drops_its_types_and_fields() {
    let mut world = World::new();
    let orc = world.spawn((Health(7), Position(Vec2::ONE)));
    let (gold, title) = (50, "Orcs".to_owned());
    let then = Schema::new().with_saved::<Health>("Health");
    let bytes = save(&then, &mut world, &Then { gold, title });

    let mut now = Now { lives: 3, gold: 0 };
    let schema = Schema::new().with_saved::<Vitals>("Vitals");
    let mut refusal = |schema: &Schema| {
        load(schema, &bytes, &mut world, &mut now)
            .unwrap_err()
            .to_string()
    };
    assert!(refusal(&schema).contains(r#"the field "title""#));
    let schema = schema.dropping::<String>("title");
    assert!(refusal(&schema).contains(r#"the component "Health""#));

    let changed = schema.clone().with_older::<Health, Vitals>("Health");
    load(&changed, &bytes, &mut world, &mut now).unwrap();
    assert_eq!(*world.get::<&Vitals>(orc).unwrap(), Vitals(7, false));
    assert_eq!((now.lives, now.gold), (3, 50));

    let dropped = schema.dropping::<Health>("Health");
    load(&dropped, &bytes, &mut world, &mut now).unwrap();
    assert_eq!(world.entity(orc).unwrap().len(), 1);
}

#[test]
fn what_cannot_be_saved_is_named() {
    let mut rig = Rig::default();
    let walker = rig.follower(&line(9.0), 1.0, Mode::Once);
    let error = Schema::new().save(&mut rig.world, &()).unwrap_err();
    assert_eq!(error, SaveError::OtherPaths);
    rig.with(walker, (Health(1),));
    let schema = Schema::new().with::<Health>("Health");
    let error = schema.save(&mut rig.world, &rig.paths).unwrap_err();
    assert!(
        error
            .to_string()
            .contains(r#""Health" is not registered for saving"#)
    );
}

#[test]
fn single_components_go_into_a_save_of_the_games_own() {
    let mut rig = Rig::default();
    let walker = rig.follower(&line(90.0), 7.3, Mode::PingPong);
    rig.steps(20, 0.9);
    let record = rig.get::<Follow>(walker).to_record(&rig.paths).unwrap();
    let body = Move2D::new().with_throttle(0.3);
    let bytes = postcard::to_stdvec(&(&rig.paths, record, body)).unwrap();
    let (paths, record, loaded): (PathSet, _, Move2D) = postcard::from_bytes(&bytes).unwrap();
    let follow = Follow::from_record(record, &paths).unwrap();
    assert_eq!(
        StateHasher::hash(&(follow, loaded)),
        StateHasher::hash(&(*rig.get::<Follow>(walker), body))
    );
}
