//! Telling a spawner that its entity must wait on, without that being set up again.

use hecs::World;

use crate::ids::{Id, LaneId};
use crate::network::Network;
use crate::placing::{Bid, Refusal, Start, first_speed};
use crate::units::{Milli, to_milli};
use crate::{Drive, Mover, Traffic};

/// What a spawner keeps of a refused drive: the network's digest, the lane and the radius, the
/// start, and the speed.
pub(crate) type Wait = [u64; 4];

pub(crate) fn wait_of(network: &Network, drive: &Drive, start: Start) -> Wait {
    let speed = first_speed(network, drive, start.edge);
    [
        network.digest,
        (start.lane(network).index() as u64) << 32 | to_milli(drive.radius) as u64,
        start.at as u64,
        speed.to_bits().into(),
    ]
}

impl Traffic {
    /// Whether a drive that was refused is certain to be again, with up to `seconds` to drive.
    pub(crate) fn must_wait(&mut self, world: &mut World, wait: Wait, seconds: f32) -> bool {
        let [digest, lane_and_radius, start, speed] = wait;
        if digest != self.network.digest {
            return false;
        }
        let speed = f64::from(f32::from_bits(speed as u32));
        // Getting less far than this brings it only nearer to those behind.
        let bid = Bid {
            lane: LaneId::new((lane_and_radius >> 32) as usize),
            radius: Milli::from(lane_and_radius as u32),
            from: start as Milli,
            to: start as Milli + to_milli(speed * f64::from(seconds)),
        };
        // This lookup takes half the instructions of one through a shared world.
        let mut stands = |seat| {
            let mover = world.query_one_mut::<&Mover>(self.state.entity_in(seat));
            self.fills(seat, mover.ok())
        };
        match self.state.fit_between(&self.network, bid, |_| true) {
            Ok(_) => false,
            Err(Refusal::Occupied { by, behind }) => stands(by) && behind.is_none_or(stands),
            Err(full) => !self.drop_obstacles(world, bid.lane, full),
        }
    }
}
