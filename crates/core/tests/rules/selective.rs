//! The selective search, against the exact one.

use hivetune_core::eval::{Evaluator, FeatureSet, Weights};
use hivetune_core::hive::{Board, Color, GameType};
use hivetune_core::search::{Found, Limits, Searcher};

use crate::evaluation::random_weights;
use crate::random_game;

fn search(
    searcher: &mut Searcher,
    board: &mut Board,
    evaluator: &Evaluator,
    limits: Limits,
) -> Found {
    searcher
        .search(board, evaluator, limits, &mut || false)
        .unwrap()
}

/// Visits each position of a game that the selective search plays, with what it found there.
fn self_play(seed: u64, mut visit: impl FnMut(&mut Board, &Evaluator, Found)) {
    let game_type = GameType::ALL[seed as usize % 8];
    let evaluator = Evaluator::new(&Weights::hand(FeatureSet::Mzinga), game_type);
    let (mut searcher, limits) = (Searcher::new(), Limits::nodes(1500, 2).selective());
    let mut board = random_game(game_type, seed, 14, |_| {});
    while board.outcome().is_none() && board.ply() < 70 {
        let found = search(&mut searcher, &mut board, &evaluator, limits);
        visit(&mut board, &evaluator, found);
        board.play(found.best).unwrap();
    }
}

#[test]
fn every_forced_result_is_confirmed_by_the_exact_search() {
    let (mut exact, mut confirmed) = (Searcher::new(), [0; 6]);
    for seed in 0..16 {
        self_play(seed, |board, evaluator, mut found| {
            let is_tense = Color::ALL.map(|color| board.queen_neighbors(color) >= 4) != [false; 2];
            if is_tense && found.score.plies_to_end().is_none() {
                found = search(
                    &mut exact,
                    board,
                    evaluator,
                    Limits::depth(6, 2).selective(),
                );
            }
            let Some(plies) = found.score.plies_to_end().filter(|plies| plies.abs() <= 5) else {
                return;
            };
            let depth = plies.unsigned_abs() as u8;
            let truth = search(&mut exact, board, evaluator, Limits::depth(depth, 0));
            let true_plies = truth.score.plies_to_end();
            assert_eq!(true_plies.map(i32::signum), Some(plies.signum()), "{board}");
            confirmed[usize::from(depth)] += 1;
        });
    }
    assert!(
        confirmed[1..].iter().all(|&count| count > 0),
        "{confirmed:?}"
    );
}

#[test]
fn every_win_in_three_plies_is_found_at_depth_three() {
    let (mut searcher, mut wins) = (Searcher::new(), 0);
    for seed in 0..24 {
        self_play(seed, |board, evaluator, _| {
            if board.queen_neighbors(board.turn().other()) < 3 {
                return;
            }
            let [exact, selective] = [Limits::depth(3, 0), Limits::depth(3, 0).selective()]
                .map(|limits| search(&mut searcher, board, evaluator, limits).score);
            if let Some(plies @ 1..) = exact.plies_to_end() {
                assert_eq!(selective.plies_to_end(), Some(plies), "{board}");
                wins += usize::from(plies == 3);
            }
        });
    }
    assert!(wins >= 10, "{wins}");
}

#[test]
fn helper_threads_find_legal_lines_and_only_true_wins() {
    let (mut team, mut exact, mut wins) = (Searcher::new(), Searcher::new(), 0);
    team.set_helper_threads(3);
    for seed in 0..3 {
        self_play(seed, |board, evaluator, _| {
            let before = board.to_string();
            let found = search(&mut team, board, evaluator, Limits::depth(5, 2).selective());
            assert_eq!(board.to_string(), before);
            let mut end = board.clone();
            found.line().iter().for_each(|&mv| end.play(mv).unwrap());
            if let Some(plies @ 1..=3) = found.score.plies_to_end() {
                let truth = search(&mut exact, board, evaluator, Limits::depth(plies as u8, 0));
                assert!(truth.score.plies_to_end() > Some(0), "{board}");
                wins += 1;
            }
        });
    }
    assert!(wins > 0);
}

#[test]
fn a_line_begins_with_the_best_move_and_can_be_played() {
    let (mut exact, mut longest) = (Searcher::new(), [0, 0]);
    for seed in 0..3 {
        self_play(seed, |board, evaluator, selective| {
            let exact = search(&mut exact, board, evaluator, Limits::depth(2, 2));
            for (found, longest) in [selective, exact].iter().zip(&mut longest) {
                assert_eq!(found.line()[0], found.best);
                let mut after = board.clone();
                for &mv in found.line() {
                    after.play(mv).unwrap();
                }
                *longest = found.line().len().max(*longest);
            }
        });
    }
    assert!(longest[0] > 4 && longest[1] == 4, "{longest:?}");
}

#[test]
fn an_exact_line_ends_where_its_score_is_the_static_one() {
    self_play(3, |board, evaluator, _| {
        let found = search(&mut Searcher::new(), board, evaluator, Limits::depth(2, 2));
        let mut end = board.clone();
        found.line().iter().for_each(|&mv| end.play(mv).unwrap());
        if found.depth > 0 && end.outcome().is_none() {
            let score = evaluator.evaluate(&end);
            let score = if end.turn() == board.turn() {
                score
            } else {
                -score
            };
            assert_eq!(found.score, score, "{board}");
        }
    });
}

#[test]
fn at_a_node_limit_it_repeats_itself_and_gets_deeper_than_the_exact_search() {
    let (mut plies, mut depths) = (0, [0, 0]);
    self_play(7, |board, evaluator, found| {
        let (fresh, limits) = (&mut Searcher::new(), Limits::nodes(1500, 2));
        assert_eq!(search(fresh, board, evaluator, limits.selective()), found);
        assert!(found.nodes <= 1500);
        depths[0] += u32::from(found.depth);
        depths[1] += u32::from(search(fresh, board, evaluator, limits).depth);
        plies += 1;
    });
    assert!(
        depths[0] > depths[1] + plies / 2,
        "{depths:?} in {plies} plies"
    );
}

#[test]
fn weights_of_any_size_are_searched_without_overflow() {
    let mut board = random_game(GameType::MLP, 5, 30, |_| {});
    for size in [0.0, 1e-300, 1.0, 1e90] {
        let evaluator = Evaluator::new(&random_weights(FeatureSet::Rich, 1, size), GameType::MLP);
        let limits = Limits::nodes(3000, 12).selective();
        let found = search(&mut Searcher::new(), &mut board, &evaluator, limits);
        assert!(board.is_legal(found.best) && found.depth > 0, "{size}");
    }
}
