//! Bringing entities into a network.

use ecs_motion::internal::not_negative;
use ecs_motion::{Heading, Position, PreviousPosition, SideOffset};
use glam::Vec2;
use hecs::{DynamicBundle, Entity, EntityRef, World};

use crate::car::Car;
use crate::mover::Phase;
use crate::placing::{Newcomer, Start};

use crate::{Drive, EnterError, Mover, Traffic};

impl Traffic {
    /// Spawns an entity with the components in `extras`, which may be `()`, and enters it as
    /// [`enter`](Self::enter) does.
    ///
    /// # Errors
    /// If the request is at fault, or there is no room now. Nothing is then spawned.
    pub fn spawn(
        &mut self,
        world: &mut World,
        drive: &Drive,
        extras: impl DynamicBundle,
    ) -> Result<Entity, EnterError> {
        self.spawn_after(world, drive, 0.0, extras)
    }

    /// Spawns a mover that was ready to go `seconds` ago: as far past its start as it would have
    /// got, but behind its leader and not past a hold line or a closed gate.
    ///
    /// To keep a source full at any tick rate, call this with dt after each step until it fails.
    ///
    /// # Errors
    /// As for [`spawn`](Self::spawn).
    ///
    /// # Panics
    /// If `seconds` is negative or not finite.
    #[track_caller]
    pub fn spawn_after(
        &mut self,
        world: &mut World,
        drive: &Drive,
        seconds: f32,
        extras: impl DynamicBundle,
    ) -> Result<Entity, EnterError> {
        let newcomer: Newcomer = self.find_room(world, drive, not_negative(seconds, "a time"))?;
        let entity: Entity = world.spawn(extras);
        self.seat(world, entity, newcomer);
        Ok(entity)
    }

    /// Puts an entity at the start of a drive, and gives it a [`Mover`] and a `Position`. Its
    /// `Heading` and `PreviousPosition` are set if it has them.
    ///
    /// An entity may enter again once it has left the network or lost its `Mover`.
    ///
    /// # Errors
    /// If the request or the entity is at fault, or there is no room now. Nothing has then changed.
    pub fn enter(
        &mut self,
        world: &mut World,
        entity: Entity,
        drive: &Drive,
    ) -> Result<(), EnterError> {
        let row: EntityRef<'_> = world
            .entity(entity)
            .or(Err(EnterError::NoSuchEntity { entity }))?;
        if row
            .get::<&Mover>()
            .is_some_and(|mover| mover.phase != Phase::Left)
        {
            return Err(EnterError::AlreadyEntered { entity });
        }
        self.transfer(world, entity, drive)
    }

    /// Moves a mover to the start of another drive, as a machine passes an item on. Its own body
    /// counts as in the way, so that start must be at least a gap from where it stands.
    ///
    /// # Errors
    /// If the request or the entity is at fault, or there is no room now. It then keeps its place.
    pub fn transfer(
        &mut self,
        world: &mut World,
        entity: Entity,
        drive: &Drive,
    ) -> Result<(), EnterError> {
        if !world.contains(entity) {
            return Err(EnterError::NoSuchEntity { entity });
        }
        let newcomer: Newcomer = self.find_room(world, drive, 0.0)?;
        self.seat(world, entity, newcomer);
        Ok(())
    }

    /// Checks what no wait can mend: the route, the radius and the start.
    ///
    /// # Errors
    /// For the first of them that is at fault.
    pub fn check(&self, drive: &Drive) -> Result<(), EnterError> {
        self.network.start_of(drive).map(drop)
    }

    pub(crate) fn find_room(
        &mut self,
        world: &World,
        drive: &Drive,
        seconds: f32,
    ) -> Result<Newcomer, EnterError> {
        let start: Start = self.network.start_of(drive)?;
        (self.state.find_room(&self.network, drive, start, seconds)).or_else(|_| {
            self.drop_despawned(world, start.lane(&self.network));
            self.state.find_room(&self.network, drive, start, seconds)
        })
    }

    /// Takes out the movers around a lane that the game has removed since the last step.
    fn drop_despawned(&mut self, world: &World, lane: u32) {
        loop {
            let is_gone = |car: &&Car| {
                !world
                    .get::<&Mover>(self.state.entity(car))
                    .is_ok_and(|mover| {
                        (mover.network, mover.slot) == (self.network.tag(), car.slot)
                    })
            };
            let around = self.state.around(&self.network, lane);
            let Some(slot) = around.filter(is_gone).map(|car: &Car| car.slot).min() else {
                return;
            };
            self.scratch.untidy.push(self.state.vacate(slot));
            self.state.tidy(&self.network, &mut self.scratch.untidy);
        }
    }

    fn seat(&mut self, world: &mut World, entity: Entity, newcomer: Newcomer) {
        let (previous, facing, side): (
            Option<&mut PreviousPosition>,
            Option<&mut Heading>,
            Option<&SideOffset>,
        ) = (world.query_one_mut::<(Option<&mut _>, Option<&mut _>, Option<&_>)>(entity))
            .expect("the entity is in the world");
        let mover: Mover = newcomer.mover.clone();
        let (point, heading): (Vec2, Heading) = mover.pose(side.copied());
        if let Some(previous) = previous {
            previous.0 = point;
        }
        if let Some(facing) = facing {
            *facing = heading;
        }
        (world.insert(entity, (mover, Position(point)))).expect("the entity is in the world");
        self.state.board(&self.network, newcomer, entity);
    }
}
