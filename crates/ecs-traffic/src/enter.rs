//! Bringing entities into a network.

use std::any::TypeId;

use ecs_motion::internal::{not_negative, release_from_movers};
use ecs_motion::{Heading, Position, PreviousPosition, Rounding, SideOffset, Steering};
use hecs::{DynamicBundle, Entity, Without, World};

use crate::ids::{Id, LaneId, SeatId};
use crate::placing::{Newcomer, Refusal};
use crate::state::work;
use crate::waiting::wait_of;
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
        let newcomer = self.find_room(world, drive, not_negative(seconds, "a time"))?;
        let entity = world.spawn(extras);
        self.seat(world, entity, newcomer);
        Ok(entity)
    }

    /// Puts an entity at the start of a drive, and gives it a [`Mover`] and a `Position`. Its
    /// `Heading` and `PreviousPosition` are set if it has them.
    ///
    /// An entity may enter again once it has left the network, been stranded or lost its `Mover`.
    ///
    /// # Errors
    /// If the request or the entity is at fault, or there is no room now. Nothing has then changed.
    pub fn enter(
        &mut self,
        world: &mut World,
        entity: Entity,
        drive: &Drive,
    ) -> Result<(), EnterError> {
        let row = world
            .entity(entity)
            .or(Err(EnterError::NoSuchEntity { entity }))?;
        if row
            .get::<&Mover>()
            .is_some_and(|mover| mover.phase.is_in_network())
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
        let mut newcomer = self.find_room(world, drive, 0.0)?;
        if let Ok(mover) = world.get::<&Mover>(entity) {
            newcomer.mover.kind = drive.kind.unwrap_or(mover.kind);
        }
        self.seat(world, entity, newcomer);
        Ok(())
    }

    /// Hands an entity over to traffic, as [`Motion::hand_over`](ecs_motion::Motion::hand_over)
    /// does to any other behaviour: it loses whatever moved it, and is then [transferred](Self::transfer).
    ///
    /// # Errors
    /// As for [`transfer`](Self::transfer). Nothing has then changed.
    pub fn take_over(
        &mut self,
        world: &mut World,
        entity: Entity,
        drive: &Drive,
    ) -> Result<(), EnterError> {
        self.transfer(world, entity, drive)?;
        let kept = [TypeId::of::<Mover>()];
        (release_from_movers(&self.behaviours, world, entity, &kept))
            .or(Err(EnterError::NoSuchEntity { entity }))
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
        let start = self.network.start_of(drive)?;
        let lane = start.lane(&self.network);
        let mut found = self
            .state
            .find_room(&self.network, drive, start, seconds, |_| true);
        if let Err(refusal) = found
            && self.drop_obstacles(world, lane, refusal)
        {
            found = self
                .state
                .find_room(&self.network, drive, start, seconds, |_| true);
        }
        found.map_err(|refusal| {
            self.refused = Some(wait_of(&self.network, drive, start));
            refusal.error(&self.state, start)
        })
    }

    /// Clears a lane of the movers that the game has removed, if a refusal may rest on one.
    /// Returns whether there were any.
    pub(crate) fn drop_obstacles(&mut self, world: &World, lane: LaneId, refusal: Refusal) -> bool {
        let in_doubt = match refusal {
            Refusal::Occupied { by, behind } => {
                self.is_gone(world, by) || behind.is_some_and(|seat| self.is_gone(world, seat))
            }
            Refusal::LaneFull => self.state.losses.are_news(world, self.state.entered, lane),
        };
        in_doubt && self.drop_despawned(world, lane)
    }

    pub(crate) fn is_gone(&self, world: &World, seat: SeatId) -> bool {
        let mover = world.get::<&Mover>(self.state.entity_in(seat));
        !self.fills(seat, mover.ok().as_deref())
    }

    /// Whether what was found on a seat's entity is still the mover of that seat.
    pub(crate) fn fills(&self, seat: SeatId, found: Option<&Mover>) -> bool {
        work::note(1);
        found.is_some_and(|mover| {
            (mover.network, mover.seat) == (self.network.tag, seat) && mover.phase.is_in_network()
        })
    }

    /// Whether an entity's `Mover` is in this network.
    pub(crate) fn knows(&self, entity: Entity, mover: &Mover) -> bool {
        let seat = self.state.seats.get(mover.seat.index());
        let is_running = mover.network == self.network.tag && mover.phase.is_in_network();
        is_running && seat.is_some_and(|seat| seat.entity == Some(entity))
    }

    /// Takes out the movers around a lane that the game has removed since the last step. Returns
    /// whether there were any.
    fn drop_despawned(&mut self, world: &World, lane: LaneId) -> bool {
        let mut gone = std::mem::take(&mut self.scratch.departed);
        let around = self.state.around(&self.network, lane).map(|car| car.seat);
        gone.extend(around.filter(|&seat| self.is_gone(world, seat)));
        // The order in which seats are freed decides their reuse.
        gone.sort_unstable();
        gone.dedup();
        let any = !gone.is_empty();
        for seat in gone.drain(..) {
            self.scratch
                .untidy
                .push(self.state.home(&self.network, seat));
            self.state.vacate(seat);
        }
        self.scratch.departed = gone;
        self.state.tidy(&self.network, &mut self.scratch.untidy);
        any
    }

    fn seat(&mut self, world: &mut World, entity: Entity, newcomer: Newcomer) {
        type Pose<'a> = (
            Option<&'a mut PreviousPosition>,
            Option<Without<&'a mut Heading, &'a Steering>>,
            Option<&'a SideOffset>,
            Option<&'a Rounding>,
        );
        let (previous, facing, side, rounding) =
            (world.query_one_mut::<Pose<'_>>(entity)).expect("the entity is in the world");
        let mover = newcomer.mover.clone();
        let (point, heading) = newcomer.pose(&self.network, side.copied(), rounding.copied());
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
