//! A game as bytes.

use std::error::Error;

use ecs_motion::{Schema, impl_save_state};

use crate::{Creep, Game, Kind, State, Tower};

impl_save_state!(State {
    registry,
    gold,
    lives,
    wave,
    kills
});

fn schema() -> Schema {
    ecs_crowd::register(spawn::register(Schema::new()))
        .with_saved::<Creep>("Creep")
        .with_saved::<Tower>("Tower")
        .with_saved::<Kind>("Kind")
}

impl Game {
    pub fn save(&mut self) -> Result<Vec<u8>, Box<dyn Error>> {
        let save = schema().save(&mut self.world, &self.state)?;
        Ok(postcard::to_stdvec(&save)?)
    }

    /// Nothing changes if it fails.
    pub fn load(&mut self, bytes: &[u8]) -> Result<(), Box<dyn Error>> {
        let from = &mut postcard::Deserializer::from_bytes(bytes);
        schema().load(from, &mut self.world, &mut self.state)?;
        Ok(self.crowd.reindex(&mut self.world)?)
    }
}
