//! The tower defense under ggrs. Its sync test rolls back in every frame, plays the frames again
//! and compares hashes. A peer-to-peer session makes the same three requests.

#[path = "tower_defense/game.rs"]
mod game;

use ecs_motion::{Motion, Schema, Snapshot, Vec2, World};
use game::{Game, Health, Outcome, Shot, Tower};
use ggrs::{Config, GgrsRequest, PredictRepeatLast, SessionBuilder, SyncTestSession};

/// Where a player builds a tower in this frame, if anywhere.
type Input = Option<(i16, i16)>;

struct Match;

impl Config for Match {
    type Input = Input;
    type InputPredictor = PredictRepeatLast;
    type State = Snapshot<Game>;
    type Address = std::net::SocketAddr;
}

/// Stands in for two players' clicks.
fn input(frame: i16, player: i16) -> Input {
    (frame % 250 == 100 * player).then_some((40 + frame / 3, 40 + 40 * player))
}

/// Plays 1,000 frames, and returns the game. `restore` puts a snapshot back.
fn play(restore: fn(&Snapshot<Game>, &mut World, &mut Game)) -> Outcome<Game> {
    let schema: Schema = spawn::register(Schema::new())
        .with::<Health>("Health")
        .with::<Shot>("Shot")
        .with::<Tower>("Tower");
    let (mut world, mut motion, mut game): (World, Motion, Game) =
        (World::new(), Motion::new(), Game::new()?);
    // The sync test checks nothing with a distance under 2, or without checksums.
    let mut session: SyncTestSession<Match> = SessionBuilder::new()
        .with_num_players(2)?
        .with_check_distance(7)
        .start_synctest_session()?;

    for frame in 0..1000 {
        for player in 0..2 {
            session.add_local_input(player as usize, input(frame, player))?;
        }
        for request in session.advance_frame()? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let checksum: u128 = schema.hash(&world, &game)?.into();
                    cell.save(
                        frame,
                        Some(schema.snapshot(&mut world, &game)?),
                        Some(checksum),
                    );
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    restore(
                        &*cell.data().ok_or("no state was saved")?,
                        &mut world,
                        &mut game,
                    );
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    for (x, y) in inputs.into_iter().filter_map(|(input, _)| input) {
                        game.build(&mut world, Vec2::new(x.into(), y.into()));
                    }
                    game.tick(&mut world, &mut motion)?;
                    if game.lives == 0 {
                        game.reset(&mut world);
                    }
                }
            }
        }
    }
    Ok(game)
}

fn main() -> Outcome {
    let game: Game = play(Snapshot::restore)?;
    println!(
        "1,000 frames in sync: {} kills, {} lives",
        game.kills, game.lives
    );
    Ok(())
}

#[test]
fn a_thousand_frames_stay_in_sync() {
    assert!(play(Snapshot::restore).unwrap().kills > 5);
}

#[test]
fn state_that_is_left_out_fails_the_sync_test() {
    let without_spawners = |snapshot: &Snapshot<Game>, world: &mut World, game: &mut Game| {
        let registry = game.registry.clone();
        snapshot.restore(world, game);
        game.registry = registry;
    };
    let error = play(without_spawners).err().unwrap();
    assert!(matches!(
        error.downcast_ref(),
        Some(ggrs::GgrsError::MismatchedChecksum { .. })
    ));
}
