//! One entity through every system, by the scalar twins, for the part of a step that it has had.

use glam::Vec2;
use hecs::{Entity, EntityRef, RefMut, World};
use path_core::PathSet;

use crate::follow::Outputs;
use crate::free::Dampings;
use crate::patrol::{Grid, Patroller};
use crate::survey::{Known, Part, Parts};
use crate::{
    Arena, Block, Body, Direction, EventKind, Follow, Goal, Heading, InheritedVelocity, Lifetime,
    Move2D, NextPath, Patrol, Position, PreviousPosition, SideOffset, Steering,
};

/// An entity whose components fit together.
#[derive(Clone, Copy)]
pub(crate) struct Single<'a> {
    pub(crate) entity: EntityRef<'a>,
    pub(crate) parts: Parts,
    pub(crate) dt: f32,
}

impl<'a> Single<'a> {
    /// In the order of [`Motion::step`](crate::Motion::step).
    pub(crate) fn step(
        self,
        world: &World,
        paths: &PathSet,
        grid: &Grid,
        dampings: &mut Dampings,
        mut report: impl FnMut(EventKind, f32),
    ) {
        self.pursue(world, dampings, &mut report);
        self.turn();
        self.travel(dampings, &mut report);
        self.patrol(grid, &mut report);
        self.follow(paths, &mut report);
        if let Some(mut lifetime) = self.get::<Lifetime>() {
            lifetime.age(self.dt, report);
        }
    }

    fn get<T: Known>(self) -> Option<RefMut<'a, T>> {
        self.parts
            .has(T::PART)
            .then(|| self.entity.get::<&mut T>())?
    }

    fn copy<T: Known + Copy>(self) -> Option<T> {
        self.get::<T>().map(|component| *component)
    }

    fn travel_heading(self) -> Option<RefMut<'a, Heading>> {
        self.get::<Heading>()
            .filter(|_| !self.parts.has(Part::Steering))
    }

    fn pursue(
        self,
        world: &World,
        dampings: &mut Dampings,
        report: &mut impl FnMut(EventKind, f32),
    ) -> Option<()> {
        let mut goal: RefMut<'_, Goal> = self.get()?;
        let position_of =
            |target: Entity| -> Option<Vec2> { Some(world.get::<&Position>(target).ok()?.0) };
        let lost: Option<EventKind> = goal.locate(position_of);
        let arrived: Option<EventKind> = goal.pursue(
            self.copy()?,
            self.get::<Steering>().as_deref_mut().zip(self.copy()),
            self.get::<Direction>()
                .as_deref_mut()
                .filter(|_| !self.parts.has(Part::ThrustAlongHeading)),
            self.get::<Move2D>().as_deref_mut(),
            self.dt,
            |damping: f32, dt: f32| dampings.pow(damping, dt),
        );
        lost.or(arrived).map(|kind: EventKind| report(kind, 0.0))
    }

    fn turn(self) -> Option<()> {
        if let Some(steering) = self.get::<Steering>() {
            steering.turn(&mut *self.get()?, self.dt);
        }
        if self.parts.has(Part::ThrustAlongHeading) {
            *self.get::<Direction>()? = self.copy::<Heading>()?.into();
        }
        Some(())
    }

    fn travel(
        self,
        dampings: &mut Dampings,
        report: &mut impl FnMut(EventKind, f32),
    ) -> Option<()> {
        let mut mover: RefMut<'_, Move2D> = self.get()?;
        let (mut position, mut direction): (RefMut<'_, Position>, RefMut<'_, Direction>) =
            (self.get()?, self.get()?);
        let mut previous: Option<RefMut<'_, PreviousPosition>> = self.get();
        previous
            .iter_mut()
            .for_each(|previous| previous.0 = position.0);
        let pow = |damping: f32, dt: f32| dampings.pow(damping, dt);
        mover.travel(&mut position, *direction, self.copy(), self.dt, pow);

        let mut arena: RefMut<'_, Arena> = self.get()?;
        let (mut inherited, mut heading) = (self.get::<InheritedVelocity>(), self.get::<Heading>());
        let mut steering: Option<RefMut<'_, Steering>> = self.get();
        let body: Body<'_> = Body {
            inherited: inherited.as_deref_mut(),
            heading: heading.as_deref_mut(),
            steering: steering.as_deref_mut(),
            previous: previous.as_deref_mut(),
            ..Body::new(&mut position, &mut mover, &mut direction)
        };
        arena
            .is_outside(*body.position)
            .then(|| arena.confine(body, self.dt, report))
    }

    fn patrol(self, grid: &Grid, report: &mut impl FnMut(EventKind, f32)) -> Option<()> {
        let mut patrol: RefMut<'_, Patrol> = self.get()?;
        let (mut previous, mut heading) = (self.get::<PreviousPosition>(), self.travel_heading());
        let patroller: Patroller<'_> = Patroller {
            patrol: &mut patrol,
            position: &mut *self.get()?,
            previous: previous.as_deref_mut(),
            heading: heading.as_deref_mut(),
            block: self.copy::<Block>(),
        };
        patroller.step(grid, false, self.dt, || self.entity.entity(), report);
        Some(())
    }

    fn follow(self, paths: &PathSet, report: &mut impl FnMut(EventKind, f32)) -> Option<()> {
        let mut follow: RefMut<'_, Follow> = self.get()?;
        let mut position: RefMut<'_, Position> = self.get()?;
        let (mut previous, mut heading) = (self.get::<PreviousPosition>(), self.travel_heading());
        previous
            .iter_mut()
            .for_each(|previous| previous.0 = position.0);
        let outputs: Outputs<'_> = Outputs {
            position: &mut position,
            previous: previous.as_deref_mut(),
            heading: heading.as_deref_mut(),
            offset: self.copy::<SideOffset>(),
        };
        outputs.write(follow.walk(
            paths,
            self.dt,
            self.get::<NextPath>().as_deref_mut(),
            report,
        )?);
        Some(())
    }
}
