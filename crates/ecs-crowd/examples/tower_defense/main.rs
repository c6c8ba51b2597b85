//! Plays a tower defense until the lives run out, resets it, and gets the same game again.

mod game;

use ecs_motion::{Motion, Vec2, World};
use game::{Game, Outcome};
use spawn::SpawnEventKind;

fn main() -> Outcome {
    let (mut world, mut motion, mut game) = (World::new(), Motion::new(), Game::new()?);
    for at in [[160.0, 40.0], [240.0, 80.0], [100.0, 5.0]] {
        if game.build(&mut world, Vec2::from(at)).is_none() {
            println!("No tower at {at:?}: that is on the road.");
        }
    }
    for round in 1..=2 {
        println!("Round {round}");
        while game.lives > 0 {
            game.tick(&mut world, &mut motion)?;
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
