//! Plays a tower defense until the lives run out, resets it, and gets the same game again.

mod game;

use ecs_crowd::Crowd;
use ecs_motion::{Motion, Vec2, World};
use game::{Game, Outcome};
use spawn::SpawnEventKind;

fn main() -> Outcome {
    let (mut world, mut game) = (World::new(), Game::new()?);
    let (mut motion, mut crowd) = (Motion::new(), Crowd::new());
    for at in [[160.0, 40.0], [240.0, 80.0], [100.0, 5.0]] {
        if game.build(&mut world, Vec2::from(at)).is_none() {
            println!("No tower at {at:?}: that is on the road.");
        }
    }
    for round in 1..=2 {
        println!("Round {round}");
        while game.lives > 0 {
            game.tick(&mut world, &mut motion, &mut crowd)?;
            for event in game
                .registry
                .events()
                .filter(|event| event.kind == SpawnEventKind::Cleared)
            {
                println!(
                    "  wave {} cleared: {} kills, {} lives",
                    event.wave + 1,
                    game.kills,
                    game.lives
                );
            }
        }
        println!("  lost after {} kills", game.kills);
        game.reset(&mut world);
    }
    Ok(())
}
