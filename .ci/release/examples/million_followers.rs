//! A million followers in two plain `Vec`s, with no world.

use std::error::Error;
use std::time::Instant;

use ecs_motion::{EventKind, Follow, Followers, Mode, PathSet, Position, Stepper};

const COUNT: usize = 1_000_000;
const TICKS: u32 = 60;

fn main() -> Result<(), Box<dyn Error>> {
    let (mut paths, mut stepper) = (PathSet::new(), Stepper::new());
    let id = paths.add([[0.0, 0.0], [900.0, 0.0], [900.0, 400.0], [0.0, 0.0]])?;
    let track = paths.path(id);

    let racer = |row| {
        let mut follow = Follow::new(track, 30.0 + (row % 90) as f32).with_mode(Mode::Loop);
        follow.seek(&paths, track.length() * row as f32 / COUNT as f32);
        follow
    };
    let mut follows: Vec<Follow> = (0..COUNT).map(racer).collect();
    let mut positions = vec![Position::default(); COUNT];

    let (start, mut laps) = (Instant::now(), 0);
    for _ in 0..TICKS {
        let followers = Followers::new(&mut follows, &mut positions);
        for event in stepper.follow(followers, &paths, 1.0 / 60.0)? {
            if let EventKind::Lap { count } = event.kind {
                laps += count;
                follows[event.row].set_speed(120.0);
            }
        }
    }
    println!("{:.2?} a tick", start.elapsed() / TICKS);
    println!(
        "{laps} laps, and the first racer is at {:.1}",
        positions[0].0
    );
    Ok(())
}
