//! The tower defense under ggrs. Its sync test rolls back in every frame, plays the frames again
//! and compares hashes. A peer-to-peer session makes the same three requests.

#[path = "../tower_defense/game.rs"]
mod game;
#[cfg(test)]
mod peers;

use ecs_crowd::Crowd;
use ecs_motion::{Motion, Schema, Snapshot, Vec2, World};
use game::{Game, Health, Outcome, Tower};
use ggrs::{Config, GgrsRequest, PredictRepeatLast, SessionBuilder};

/// Whether a player builds a tower in this frame, and at which x and y.
///
/// Every input must serialize to the same size, because ggrs splits a peer's packet into equal
/// parts for its players. An `Option`, or an enum with data, does not.
type Input = (bool, i16, i16);

/// Puts a snapshot back.
type Restore = fn(&Snapshot<Game>, &mut World, &mut Game);

struct Match;

impl Config for Match {
    type Input = Input;
    type InputPredictor = PredictRepeatLast;
    type State = Snapshot<Game>;
    type Address = std::net::SocketAddr;
}

/// Stands in for the players' clicks.
fn input(frame: i16, player: usize) -> Input {
    let player = player as i16;
    if frame % 250 == 100 * player {
        (true, 40 + frame / 3, 40 + 40 * player)
    } else {
        Input::default()
    }
}

/// One computer's copy of the game.
struct Replica {
    schema: Schema,
    world: World,
    motion: Motion,
    crowd: Crowd,
    game: Game,
    restore: Restore,
}

impl Replica {
    fn new(restore: Restore) -> Outcome<Self> {
        Ok(Self {
            schema: ecs_crowd::register(spawn::register(Schema::new()))
                .with::<Health>("Health")
                .with::<Tower>("Tower"),
            world: World::new(),
            motion: Motion::new(),
            crowd: Crowd::new(),
            game: Game::new()?,
            restore,
        })
    }

    fn handle(&mut self, request: GgrsRequest<Match>) -> Outcome {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                let snapshot = self.schema.snapshot(&mut self.world, &self.game)?;
                cell.save(frame, Some(snapshot), Some(self.hash()?.into()));
            }
            GgrsRequest::LoadGameState { cell, .. } => {
                let snapshot = cell.data().ok_or("no state was saved")?;
                (self.restore)(&snapshot, &mut self.world, &mut self.game);
            }
            GgrsRequest::AdvanceFrame { inputs } => {
                self.advance(inputs.into_iter().map(|(input, _)| input))?;
            }
        }
        Ok(())
    }

    fn advance(&mut self, inputs: impl Iterator<Item = Input>) -> Outcome {
        for (builds, x, y) in inputs {
            if builds {
                self.game
                    .build(&mut self.world, Vec2::new(x.into(), y.into()));
            }
        }
        self.game
            .tick(&mut self.world, &mut self.motion, &mut self.crowd)?;
        if self.game.lives == 0 {
            self.game.reset(&mut self.world);
        }
        Ok(())
    }

    fn hash(&self) -> Outcome<u64> {
        Ok(self.schema.hash(&self.world, &self.game)?)
    }
}

/// Plays 1,000 frames under the sync test, and returns the game.
fn play(restore: Restore) -> Outcome<Game> {
    let mut replica = Replica::new(restore)?;
    // The sync test checks nothing with a distance under 2, or without checksums.
    let mut session = SessionBuilder::<Match>::new()
        .with_num_players(2)?
        .with_check_distance(7)
        .start_synctest_session()?;
    for frame in 0..1000 {
        for player in 0..2 {
            session.add_local_input(player, input(frame, player))?;
        }
        for request in session.advance_frame()? {
            replica.handle(request)?;
        }
    }
    Ok(replica.game)
}

fn main() -> Outcome {
    let game = play(Snapshot::restore)?;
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
