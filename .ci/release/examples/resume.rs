//! Plays five seconds, saves and exits. Run it again, and it goes on from there.
//!
//! `cargo run --example resume --features serde -- game.save`

use std::error::Error;
use std::io::Write;
use std::path::PathBuf;
use std::{env, fs};

use ecs_motion::{
    EventKind, Follow, Motion, PathSet, Schema, World, impl_save_state, impl_state_hash,
};
use serde::{Deserialize, Serialize};
use spawn::{Profile, Registry, Wave};

const DT: f32 = 1.0 / 60.0;

/// A component of the game's own.
#[derive(Clone, Serialize, Deserialize)]
struct Loot(u32);
impl_state_hash!(Loot(gold));

#[derive(Default)]
struct Game {
    paths: PathSet,
    registry: Registry,
    gold: u32,
    tick: u32,
}
impl_save_state!(Game {
    paths,
    registry,
    gold,
    tick
});

fn main() -> Result<(), Box<dyn Error>> {
    let file: PathBuf = env::args_os().nth(1).unwrap_or("game.save".into()).into();
    let schema = spawn::register(Schema::new()).with_saved::<Loot>("Loot");

    // Code is not saved, so a game always sets itself up first.
    let (mut world, mut motion, mut game) = (World::new(), Motion::new(), Game::default());
    let road = game.paths.add([[0.0, 0.0], [100.0, 0.0], [100.0, 50.0]])?;
    let carts = Profile::new((Follow::new(game.paths.path(road), 37.1), Loot(3)));
    game.registry
        .add("carts", carts.with_waves(Wave::endless(0.7)))?;

    if file.exists() {
        let bytes = fs::read(&file)?;
        schema.load(
            &mut postcard::Deserializer::from_bytes(&bytes),
            &mut world,
            &mut game,
        )?;
        println!(
            "resumed at tick {}, with {} carts on the road",
            game.tick,
            world.len()
        );
    }

    for _ in 0..300 {
        motion.step(&mut world, &game.paths, DT)?;
        game.registry
            .step(&mut world, &game.paths, &mut motion, DT)?;
        for event in motion
            .events()
            .filter(|event| event.kind == EventKind::Finished)
        {
            game.gold += world.get::<&Loot>(event.entity)?.0;
            world.despawn(event.entity)?;
        }
        game.tick += 1;
    }

    // The old save stays whole until the new one is on the disk.
    let draft = file.with_added_extension("new");
    let mut out = fs::File::create(&draft)?;
    out.write_all(&postcard::to_stdvec(&schema.save(&mut world, &game)?)?)?;
    out.sync_all()?;
    fs::rename(draft, &file)?;
    println!(
        "saved {} at tick {}, with {} gold",
        file.display(),
        game.tick,
        game.gold
    );
    Ok(())
}
