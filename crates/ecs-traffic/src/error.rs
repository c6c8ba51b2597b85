//! Why a network, an edit, an entry, a route or a step is refused.

use hecs::Entity;
use path_core::{EdgeId, GraphError, NodeId};

/// The most sub-steps that one step is split into.
pub const MAX_SUB_STEPS: u32 = 1024;

/// Why a network cannot be built, or a fork cannot be set.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum NetworkError {
    /// One of the [`Rules`](crate::Rules) is out of its range, or NaN.
    #[error("the {rule} must be from {least} to {most}, not {value}")]
    #[non_exhaustive]
    BadRule {
        /// Which one, in words.
        rule: &'static str,
        /// The value given.
        value: f32,
        /// The least value allowed.
        least: f32,
        /// The greatest value allowed.
        most: f32,
    },
    /// The graph has no edges.
    #[error("a network needs at least one edge")]
    NoEdges,
    /// The graph has no such node.
    #[error("{node:?} is not in this network")]
    #[non_exhaustive]
    UnknownNode {
        /// The node given.
        node: NodeId,
    },
    /// A fork gives a weight or a filter to an edge that does not leave its node.
    #[error("{edge:?} does not leave {node:?}")]
    #[non_exhaustive]
    NotABranch {
        /// The fork's node.
        node: NodeId,
        /// The edge given.
        edge: EdgeId,
    },
    /// A fork gives no branch a weight above zero.
    #[error("no branch of {node:?} has a weight above 0")]
    #[non_exhaustive]
    NoWeight {
        /// The fork's node.
        node: NodeId,
    },
}

/// Why a mover cannot enter the network. Nothing has changed.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum EnterError {
    /// The place is within a gap of another mover, or ahead of one that may already pass it.
    #[error("{by:?} is in the way on {edge:?}")]
    #[non_exhaustive]
    Occupied {
        /// The edge of the place.
        edge: EdgeId,
        /// The mover in the way.
        by: Entity,
    },
    /// The lane holds as many movers as it can without a risk of gridlock.
    #[error("the lane of {edge:?} is full")]
    #[non_exhaustive]
    LaneFull {
        /// The edge of the place.
        edge: EdgeId,
    },
    /// The route has no edges.
    #[error("the route is empty")]
    EmptyRoute,
    /// The route has an edge that the graph has not.
    #[error("edge {index} of the route, {edge:?}, is not in this network")]
    #[non_exhaustive]
    UnknownEdge {
        /// Its place in the route, counted from 0.
        index: usize,
        /// The edge given.
        edge: EdgeId,
    },
    /// An edge of the route does not start where the one before it ends.
    #[error("edge {index} of the route, {edge:?}, does not start where {previous:?} ends")]
    #[non_exhaustive]
    BrokenRoute {
        /// Its place in the route, counted from 0.
        index: usize,
        /// The edge.
        edge: EdgeId,
        /// The edge before it.
        previous: EdgeId,
    },
    /// The radius is below 0.001, or above the network's largest.
    #[error("a radius must be from 0.001 to this network's largest, {max_radius}, not {radius}")]
    #[non_exhaustive]
    BadRadius {
        /// The radius given, in units.
        radius: f32,
        /// The network's largest, in units.
        max_radius: f32,
    },
    /// The start lies past the end of the route's first edge.
    #[error("a start at {distance} lies past the end of {edge:?}")]
    #[non_exhaustive]
    StartPastEnd {
        /// The first edge.
        edge: EdgeId,
        /// The start given, in units.
        distance: f32,
    },
    /// The start lies in a junction or its zones. If no start was given, the whole route does.
    #[error("the start on {edge:?} lies in a junction, where nothing can enter")]
    #[non_exhaustive]
    InJunction {
        /// The first edge.
        edge: EdgeId,
    },
    /// The entity is not in the world.
    #[error("{entity:?} is not in the world")]
    #[non_exhaustive]
    NoSuchEntity {
        /// The entity given.
        entity: Entity,
    },
    /// The entity is in a network already.
    #[error("{entity:?} is in a network already")]
    #[non_exhaustive]
    AlreadyEntered {
        /// The entity given.
        entity: Entity,
    },
}

impl EnterError {
    /// Whether only other movers are the cause, so that the same request can succeed later.
    pub fn is_temporary(&self) -> bool {
        matches!(self, Self::Occupied { .. } | Self::LaneFull { .. })
    }
}

/// Why an edit is refused. Nothing has changed.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    /// One of its changes is at fault.
    #[error(transparent)]
    Graph(#[from] GraphError),
    /// It was not started by this network's [`edit`](crate::Traffic::edit), or another edit has
    /// been applied since.
    #[error("the edit does not start from the network's present graph")]
    OtherGraph,
}

/// Why a mover cannot be given a new route. Nothing has changed.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RouteError {
    /// The entity is not in the world, has no `Mover` of this network, or is out of it again.
    #[error("{entity:?} is not in this network")]
    #[non_exhaustive]
    NotInNetwork {
        /// The entity given.
        entity: Entity,
    },
    /// The route is empty or broken, or has an edge that the graph has not.
    #[error(transparent)]
    BadRoute(EnterError),
    /// The route does not lead on from where the mover is.
    #[error(
        "the route starts with {first:?}, which is not the mover's {own:?} and does not follow it"
    )]
    #[non_exhaustive]
    Detached {
        /// The route's first edge.
        first: EdgeId,
        /// The edge that the mover is on.
        own: EdgeId,
    },
    /// No route leads to the edge, or the graph has no such edge.
    #[error("no route leads from {own:?} to {destination:?}")]
    #[non_exhaustive]
    NoRoute {
        /// The edge that the mover is on.
        own: EdgeId,
        /// The edge given.
        destination: EdgeId,
    },
}

/// Why a step was refused, or which entity it left alone.
///
/// If several entities are at fault, it names the lowest. All the others have moved.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TrafficError {
    /// The time step is negative or not finite. Nothing has changed.
    #[error("dt must be a finite number of at least 0, not {dt}")]
    #[non_exhaustive]
    BadDt {
        /// The seconds given.
        dt: f32,
    },
    /// In a connected part of the network, the fastest mover would cover more than
    /// [`MAX_SUB_STEPS`] of the smallest gap. Nothing has changed.
    #[error("a dt of {dt} at a speed of {speed} needs more than {MAX_SUB_STEPS} sub-steps")]
    #[non_exhaustive]
    StepTooLong {
        /// The seconds given.
        dt: f32,
        /// The fastest mover's speed, in units a second.
        speed: f32,
    },
    /// A mover has no `Position`. It stands still, in the way of others.
    #[error("entity {entity:?} has {needed_by} but no {component}")]
    #[non_exhaustive]
    MissingComponent {
        /// The entity.
        entity: Entity,
        /// The component that it lacks.
        component: &'static str,
        /// The component that needs it.
        needed_by: &'static str,
    },
    /// A mover has a second behaviour. It stands still, in the way of others.
    #[error("entity {entity:?} has both {first} and {second}, and only one may move it")]
    #[non_exhaustive]
    ConflictingComponents {
        /// The entity.
        entity: Entity,
        /// One of the components.
        first: &'static str,
        /// The other.
        second: &'static str,
    },
    /// An entity has a copy of another's `Mover`, or one whose place the network has given up.
    #[error("{entity:?} has a Mover that the network does not know as its own")]
    #[non_exhaustive]
    StrayMover {
        /// The entity.
        entity: Entity,
    },
}
