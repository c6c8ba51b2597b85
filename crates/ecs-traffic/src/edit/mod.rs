//! Changing a running network, or a running mover's route.
//!
//! An edit derives the network afresh. The queues of the lanes and junctions that it leaves as they
//! were are copied. The movers of the others are taken out, as an edge and a distance along it, and
//! seated again.

mod carry;
mod lost;
mod reroute;
mod reseat;

use std::sync::Arc;

use hecs::{Entity, World};
use path_core::{GraphBuilder, PathSet, StateHasher};

use self::reseat::Cause;
use crate::mover::Phase;
use crate::{EditError, Mover, Traffic};

impl Traffic {
    /// Starts an edit: add and remove roads with the builder, and then [`apply`](Self::apply) it.
    pub fn edit(&self) -> GraphBuilder {
        self.graph().edit()
    }

    /// Makes the changes of an [edit](Self::edit). The paths of its new roads are in `paths`.
    ///
    /// Every mover stays where it is. The next step reports those that are
    /// [stranded](crate::TrafficEventKind::Stranded), and those that have
    /// [lost their routes](crate::TrafficEventKind::RouteLost).
    ///
    /// # Errors
    /// If a change is at fault, or the edit is not of the present graph. Nothing has then changed.
    pub fn apply(
        &mut self,
        world: &mut World,
        paths: &PathSet,
        edit: &GraphBuilder,
    ) -> Result<(), EditError> {
        if edit.base().map(StateHasher::hash) != Some(StateHasher::hash(self.graph())) {
            return Err(EditError::OtherGraph);
        }
        let new = Arc::new(self.network.edited(&edit.build(paths)?));
        self.state.update_stops(&self.network);
        let old = std::mem::replace(&mut self.network, new);
        self.admitted = None;
        let (mut loose, pieces_moved) = self.state.carry_over(&old, &self.network);

        // In the order of the seats, which decides their reuse.
        loose.sort_unstable_by_key(|mover| mover.car.seat);
        loose.retain(|mover| {
            let (seat, entity) = (mover.car.seat, self.state.entity_in(mover.car.seat));
            let found = world.query_one_mut::<&mut Mover>(entity).ok();
            let found = found.filter(|found| self.fills(seat, Some(found)));
            let stays = found.is_some() && self.network.has(mover.edge);
            if !stays {
                self.state.vacate(seat);
            }
            if let Some(found) = found.filter(|_| !stays) {
                found.phase = Phase::Stranded;
                self.state.notices.push((entity, None));
            }
            stays
        });
        self.state
            .reseat(&self.network, &mut self.scratch.search, loose, Cause::Edit);
        if pieces_moved {
            for (entity, mover) in world.query_mut::<(Entity, &mut Mover)>() {
                if self.knows(entity, mover) {
                    mover.piece_id = self.state.places[mover.seat].piece;
                    mover.piece = self.network.pieces[mover.piece_id];
                }
            }
        }
        Ok(())
    }
}
