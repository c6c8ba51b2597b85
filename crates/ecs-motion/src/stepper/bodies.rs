//! The columns of bodies and of turrets, and the stages that each passes through.

use crate::batch::{Batch, Column, columns};
use crate::behaviour::arena::{self, Confining};
use crate::behaviour::goal::{self, Aiming};
use crate::behaviour::move2d::{self, Travelling};
use crate::behaviour::steering::{self, Turning};
use crate::{
    Arena, Direction, Goal, Grip, Heading, InheritedVelocity, KnockBack, MotionError, Move2D, Pace,
    Position, PreviousPosition, Steering, ThrustAlongHeading, TurnArc,
};

/// The scratch of each stage.
#[derive(Clone, Debug, Default)]
pub(super) struct Stages {
    goals: goal::Scratch,
    steering: steering::Scratch,
    move2d: move2d::Scratch,
    arenas: arena::Scratch,
}

columns! {
    /// The columns of some entities that aim but move by other means or not at all, for
    /// [`Stepper::steer`](crate::Stepper::steer).
    #[must_use]
    pub struct Turrets<'a> {
        steerings: &'a mut [Steering],
        headings: &'a mut [Heading],
        goals: Option<(&'a mut [Goal], &'a [Position])>,
        arcs: Option<&'a [TurnArc]>,
    }
}

impl<'a> Turrets<'a> {
    /// Steerings, and the headings that they turn.
    pub fn new(steerings: &'a mut [Steering], headings: &'a mut [Heading]) -> Self {
        Self {
            steerings,
            headings,
            goals: None,
            arcs: None,
        }
    }

    /// With goals, as for [`Bodies::with_goals`], and the positions that they aim from.
    pub fn with_goals(mut self, goals: &'a mut [Goal], positions: &'a [Position]) -> Self {
        self.goals = Some((goals, positions));
        self
    }

    /// With the arcs that they turn within.
    pub fn with_arcs(mut self, arcs: &'a [TurnArc]) -> Self {
        self.arcs = Some(arcs);
        self
    }

    pub(super) fn step(self, dt: f32, table: usize, batch: &mut Batch, stages: &mut Stages) {
        let (steerings, headings) = (self.steerings, self.headings);
        if let Some((goals, positions)) = self.goals {
            let aiming = Aiming {
                goals,
                positions,
                headings: Some(headings),
                steerings: Some(steerings),
                directions: None,
                movers: None,
                paces: None,
                inherited: None,
                grips: false,
            };
            aiming.step(None, dt, table, batch, &mut stages.goals);
        }
        let turning = Turning {
            steerings,
            headings,
            arcs: self.arcs,
            parents: None,
        };
        turning.step(dt, batch, &mut stages.steering);
    }
}

/// The columns of some [`Move2D`] bodies, for [`Stepper::travel`](crate::Stepper::travel).
#[derive(Debug)]
#[must_use]
pub struct Bodies<'a> {
    pub(super) columns: BodyColumns<'a>,
    thrust_along_heading: bool,
    grip: bool,
}

columns! {
    pub(super) struct BodyColumns<'a> {
        movers: &'a mut [Move2D],
        positions: &'a mut [Position],
        directions: &'a mut [Direction],
        headings: Option<&'a mut [Heading]>,
        steerings: Option<&'a mut [Steering]>,
        goals: Option<&'a mut [Goal]>,
        arenas: Option<&'a mut [Arena]>,
        previous: Option<&'a mut [PreviousPosition]>,
        inherited: Option<&'a mut [InheritedVelocity]>,
        paces: Option<&'a [Pace]>,
        knocks: Option<&'a mut [KnockBack]>,
        arcs: Option<&'a [TurnArc]>,
    }
}

impl<'a> Bodies<'a> {
    /// Bodies, the positions that they move, and the directions of their thrust.
    pub fn new(
        movers: &'a mut [Move2D],
        positions: &'a mut [Position],
        directions: &'a mut [Direction],
    ) -> Self {
        let columns = BodyColumns {
            movers,
            positions,
            directions,
            headings: None,
            steerings: None,
            goals: None,
            arenas: None,
            previous: None,
            inherited: None,
            paces: None,
            knocks: None,
            arcs: None,
        };
        Self {
            columns,
            thrust_along_heading: false,
            grip: false,
        }
    }

    /// With headings, which steering and thrust along the heading need.
    pub fn with_headings(mut self, headings: &'a mut [Heading]) -> Self {
        self.columns.headings = Some(headings);
        self
    }

    /// With steerings that turn the headings.
    pub fn with_steerings(mut self, steerings: &'a mut [Steering]) -> Self {
        self.columns.steerings = Some(steerings);
        self
    }

    /// With the arcs that the steerings turn within.
    pub fn with_arcs(mut self, arcs: &'a [TurnArc]) -> Self {
        self.columns.arcs = Some(arcs);
        self
    }

    /// As if each had a [`ThrustAlongHeading`].
    pub fn with_thrust_along_heading(mut self) -> Self {
        self.thrust_along_heading = true;
        self
    }

    /// With goals. Each aims at its [`point`](Goal::point), so for a target that moves, call
    /// [`move_point`](Goal::move_point) before each step.
    pub fn with_goals(mut self, goals: &'a mut [Goal]) -> Self {
        self.columns.goals = Some(goals);
        self
    }

    /// With arenas that wrap, bounce or report.
    pub fn with_arenas(mut self, arenas: &'a mut [Arena]) -> Self {
        self.columns.arenas = Some(arenas);
        self
    }

    /// With the positions before the step.
    pub fn with_previous(mut self, previous: &'a mut [PreviousPosition]) -> Self {
        self.columns.previous = Some(previous);
        self
    }

    /// With velocities that are added to their motion. A bounce mirrors them.
    pub fn with_inherited(mut self, inherited: &'a mut [InheritedVelocity]) -> Self {
        self.columns.inherited = Some(inherited);
        self
    }

    /// As if each had a [`Grip`].
    pub fn with_grip(mut self) -> Self {
        self.grip = true;
        self
    }

    /// With factors on the distance that they cover.
    pub fn with_paces(mut self, paces: &'a [Pace]) -> Self {
        self.columns.paces = Some(paces);
        self
    }

    /// With pushes that die away.
    pub fn with_knock_backs(mut self, knocks: &'a mut [KnockBack]) -> Self {
        self.columns.knocks = Some(knocks);
        self
    }

    pub(super) fn check(&self) -> Result<(), MotionError> {
        let (all, by_nose) = (&self.columns, self.thrust_along_heading);
        let (steers, has_heading) = (all.steerings.is_some(), all.headings.is_some());
        let (component, needed_by) = if steers && !has_heading {
            ("Heading", "Steering")
        } else if by_nose && !has_heading {
            ("Heading", "ThrustAlongHeading")
        } else if by_nose && !steers && all.goals.is_some() {
            ("Steering", "Goal")
        } else {
            return all.check(all.movers.len());
        };
        Err(MotionError::MissingColumn {
            component,
            needed_by,
        })
    }

    /// Runs the stages in the order of [`System`](crate::System).
    pub(super) fn step(self, dt: f32, table: usize, batch: &mut Batch, stages: &mut Stages) {
        let (mut all, by_nose) = (self.columns, self.thrust_along_heading);
        if let Some(goals) = all.goals {
            let aiming = Aiming {
                goals,
                positions: all.positions,
                headings: all.headings.as_deref(),
                steerings: all.steerings.as_deref_mut(),
                directions: (!by_nose).then_some(all.directions),
                movers: Some(all.movers),
                paces: all.paces,
                inherited: all.inherited.as_deref(),
                grips: self.grip,
            };
            aiming.step(None, dt, table, batch, &mut stages.goals);
        }
        if let Some(headings) = &mut all.headings {
            if let Some(steerings) = &all.steerings {
                let turning = Turning {
                    steerings,
                    headings,
                    arcs: all.arcs,
                    parents: None,
                };
                turning.step(dt, batch, &mut stages.steering);
            }
            if by_nose {
                ThrustAlongHeading::apply(all.directions, headings);
            }
        }
        if self.grip {
            Grip::apply(all.movers, all.directions);
        }
        let travelling = Travelling {
            movers: all.movers,
            positions: all.positions,
            directions: all.directions,
            previous: all.previous.as_deref_mut(),
            inherited: all.inherited.as_deref(),
            paces: all.paces,
        };
        travelling.step(dt, table, batch, &mut stages.move2d);
        if let Some(arenas) = all.arenas.as_deref_mut() {
            let confining = Confining {
                arenas,
                movers: all.movers,
                positions: all.positions,
                directions: all.directions,
                inherited: all.inherited,
                headings: all.headings,
                steerings: all.steerings,
                previous: all.previous,
                paces: all.paces,
            };
            confining.step(dt, batch, &mut stages.arenas);
        }
        if let Some(knocks) = all.knocks {
            KnockBack::displace_all(knocks, all.positions, all.arenas.as_deref(), dt);
        }
    }
}
