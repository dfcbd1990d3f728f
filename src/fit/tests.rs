use rand::RngExt;

use super::*;
use crate::eval::{FeatureSet, Weight};
use crate::hive::{Board, GameType, Outcome};
use crate::seed;

const SET: FeatureSet = FeatureSet::Mzinga;

fn random_game(stream: &mut seed::Stream, plies: u32) -> Board {
    let mut board = Board::new(GameType::BASE);
    while board.ply() < plies && board.outcome().is_none() {
        let moves = board.legal_moves();
        board.play_unchecked(moves[stream.random_range(0..moves.len() as u32) as usize]);
    }
    board
}

#[test]
fn the_weights_behind_noisy_results_are_found_again() {
    let known = [
        ("QueenBee.EnemyNeighborWeight", -80.0),
        ("Spider.InPlayWeight", 60.0),
        ("SoldierAnt.QuietMoveWeight", 3.0),
    ];
    let mut truth = Weights::zero(SET);
    for (name, end) in known {
        truth.put(SET.find(name).unwrap(), Weight { start: end, end });
    }
    let stream = &mut seed::stream(1, "test", [0, 0]);
    let mut sample = Sample::new(SET, GameType::BASE);
    for game in 0..20_000 {
        let board = random_game(stream, 12 + game % 20);
        let mut judged = board.clone();
        judged.undo();
        let outcome = match stream.random_bool(score_of(truth.score(&judged))) {
            true => Outcome::WhiteWins,
            false => Outcome::BlackWins,
        };
        sample.add(board, judged.ply(), outcome);
    }
    let found = fit(&sample, 1.0).unwrap();
    for (name, expected) in known {
        let Weight { start, end } = found.weights.get(SET.find(name).unwrap());
        let ratio = (start + 2.0 * end) / 3.0 / expected;
        assert!((0.7..1.2).contains(&ratio), "{name}: {start}, {end}");
    }
    assert!(
        (0.05..0.4).contains(&found.explained),
        "{}",
        found.explained
    );
}

#[test]
fn draws_alone_give_no_fit_and_one_win_gives_finite_weights() {
    let stream = &mut seed::stream(1, "test", [0, 0]);
    for set in FeatureSet::ALL {
        let mut sample = Sample::new(set, GameType::BASE);
        sample.add(random_game(stream, 30), 0, Outcome::Draw);
        sample.add(random_game(stream, 4), 6, Outcome::WhiteWins);
        assert!(fit(&sample, DEFAULT_LAMBDA).is_none());
        sample.add(random_game(stream, 30), 0, Outcome::BlackWins);
        let found = fit(&sample, DEFAULT_LAMBDA).unwrap();
        assert!(found.explained > 0.0 && found.weights != Weights::zero(set));
    }
}
