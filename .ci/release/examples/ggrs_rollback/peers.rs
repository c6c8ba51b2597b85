//! A test of the game between two peers, whose packets never leave memory.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use ecs_motion::Snapshot;
use ggrs::{
    GgrsRequest, Message, NonBlockingSocket, P2PSession, PlayerType, SessionBuilder, SessionState,
};

use crate::game::{Outcome, Tower};
use crate::{Match, Replica, input};

const PLAYERS: usize = 3;
/// The last click is in frame 500, so both peers know all inputs by the end.
const FRAMES: i16 = 560;
/// The frames that a peer plays before the other has its turn, and so has to predict.
const TURN: i16 = 4;
/// What each peer calls the other. It is only a label.
const OTHER: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 0);

/// One end of a connection that loses nothing.
struct Wire(Sender<Message>, Receiver<Message>);

impl NonBlockingSocket<SocketAddr> for Wire {
    fn send_to(&mut self, message: &Message, _: &SocketAddr) {
        self.0.send(message.clone()).unwrap();
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        self.1.try_iter().map(|message| (OTHER, message)).collect()
    }
}

struct Peer {
    session: P2PSession<Match>,
    replica: Replica,
    rollbacks: u32,
}

impl Peer {
    fn new(local: &[usize], wire: Wire) -> Outcome<Self> {
        // So that a slow machine does not count as a lost connection.
        let mut builder = SessionBuilder::new()
            .with_num_players(PLAYERS)?
            .with_disconnect_timeout(Duration::from_secs(86_400));
        for player in 0..PLAYERS {
            let kind = if local.contains(&player) {
                PlayerType::Local
            } else {
                PlayerType::Remote(OTHER)
            };
            builder = builder.add_player(kind, player)?;
        }
        Ok(Self {
            session: builder.start_p2p_session(wire)?,
            replica: Replica::new(Snapshot::restore)?,
            rollbacks: 0,
        })
    }

    fn play(&mut self, frame: i16) -> Outcome {
        assert_eq!(
            self.session.current_frame(),
            frame.into(),
            "the game stalls"
        );
        for player in self.session.local_player_handles() {
            self.session.add_local_input(player, input(frame, player))?;
        }
        for request in self.session.advance_frame()? {
            self.rollbacks += u32::from(matches!(request, GgrsRequest::LoadGameState { .. }));
            self.replica.handle(request)?;
        }
        Ok(())
    }
}

#[test]
fn two_players_on_one_peer_and_one_on_another_play_the_same_game() -> Outcome {
    let ((to_a, at_a), (to_b, at_b)) = (channel(), channel());
    let mut peers = [
        Peer::new(&[0, 1], Wire(to_b, at_a))?,
        Peer::new(&[2], Wire(to_a, at_b))?,
    ];
    // The handshake takes five round trips.
    for turn in 0..20 {
        peers[turn % 2].session.poll_remote_clients();
    }
    for start in (0..FRAMES).step_by(TURN as usize) {
        for peer in &mut peers {
            assert_eq!(peer.session.current_state(), SessionState::Running);
            (start..start + TURN).try_for_each(|frame| peer.play(frame))?;
        }
    }

    let mut offline = Replica::new(Snapshot::restore)?;
    for frame in 0..FRAMES {
        offline.advance((0..PLAYERS).map(|player| input(frame, player)))?;
    }
    // Of seven clicks, those in frames 450 and 500 are too near the road.
    assert_eq!(offline.world.query_mut::<&Tower>().into_iter().count(), 5);
    for peer in &peers {
        assert_eq!(peer.replica.hash()?, offline.hash()?);
    }
    assert!(peers[0].rollbacks > 0);
    Ok(())
}
