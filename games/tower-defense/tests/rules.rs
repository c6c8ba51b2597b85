//! The game, played with no window.

use ecs_motion::{KnockBack, Pace, Position, Vec2};
use spawn::Wave;
use tower_defense::{Creep, Game, Kind, Refusal, Setup};

fn game(count: u32, health: f32) -> Game {
    let waves = Wave::new(count).with_interval(0.5).into();
    Game::new(Setup {
        size: [12, 5],
        waves,
        health,
        gold: 1000,
        lives: 20,
    })
    .unwrap()
}

fn play(game: &mut Game, seconds: u32) {
    (0..60 * seconds).for_each(|_| game.tick().unwrap());
}

fn creeps(game: &Game) -> Vec<Vec2> {
    let mut query = game.world.query::<&Position>().with::<&Creep>();
    query.iter().map(|position| position.0).collect()
}

#[test]
fn each_creep_that_gets_through_costs_a_life() {
    let mut game = game(7, 10.0);
    play(&mut game, 12);
    assert_eq!(
        (game.state.lives, game.state.wave, creeps(&game).len()),
        (13, 1, 0)
    );
}

#[test]
fn a_maze_is_walked_and_can_never_be_closed() {
    let mut game = game(3, 1e6);
    (0..4).for_each(|row| _ = game.build([5, row], Kind::Arrow).unwrap());
    for (cell, refusal) in [
        ([5, 4], Refusal::Blocks),
        ([5, 0], Refusal::Taken),
        ([11, 2], Refusal::Taken),
        ([12, 0], Refusal::Taken),
    ] {
        assert_eq!(game.build(cell, Kind::Arrow), Err(refusal));
    }
    for _ in 0..900 {
        game.tick().unwrap();
        assert!(creeps(&game).iter().all(|&at| !game.grid().is_solid_at(at)));
    }
    assert_eq!((game.state.lives, game.state.gold), (17, 960));
    assert_eq!((game.sell([5, 0]), game.sell([5, 0])), (Some(()), None));
    assert!(game.build([5, 4], Kind::Arrow).is_ok() && game.state.gold == 955);
    game.state.gold = 34;
    assert_eq!(game.build([8, 0], Kind::Cannon), Err(Refusal::TooDear));
}

#[test]
fn shots_lead_their_targets_and_kills_pay() {
    // A shot is so long on its way that one aimed at the creep would pass behind it.
    let mut game = game(5, 4.0);
    game.build([8, 0], Kind::Cannon).unwrap();
    game.build([6, 4], Kind::Arrow).unwrap();
    play(&mut game, 12);
    assert_eq!(
        (game.state.kills, game.state.lives, game.state.gold),
        (5, 20, 965)
    );
}

#[test]
fn frost_slows_and_a_cannon_knocks_back() {
    for (kind, expected) in [(Kind::Frost, (true, false)), (Kind::Cannon, (false, true))] {
        let (mut game, mut seen) = (game(1, 1e6), (false, false));
        game.build([5, 1], kind).unwrap();
        for _ in 0..400 {
            game.tick().unwrap();
            for (pace, knock) in game.world.query_mut::<(&Pace, &KnockBack)>() {
                seen = (seen.0 || pace.factor() == 0.5, seen.1 || knock.is_active());
            }
        }
        assert_eq!(seen, expected);
    }
}

#[test]
fn a_loaded_game_goes_on_as_the_saved_one() {
    let [mut saved, mut loaded] = [0; 2].map(|_| Game::new(Setup::default()).unwrap());
    for (column, kind) in (4..).step_by(4).zip(Kind::ALL) {
        saved.build([column, 5], kind).unwrap();
    }
    play(&mut saved, 9);
    let bytes = saved.save().unwrap();
    assert!(loaded.load(&bytes[..bytes.len() / 2]).is_err());
    loaded.load(&bytes).unwrap();
    [&mut saved, &mut loaded]
        .into_iter()
        .for_each(|game| play(game, 30));
    assert!(saved.state.kills > 5 && saved.state.wave > 1);
    assert_eq!(loaded.save().unwrap(), saved.save().unwrap());
}
