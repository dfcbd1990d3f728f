use rand::RngExt;

use super::*;
use crate::eval::{FeatureSet, Weight, Weights};
use crate::hive::{Board, Bug, GameType, Move, Outcome};
use crate::search::SearchScore;
use crate::stats::score_of;

const SET: FeatureSet = FeatureSet::Mzinga;

fn random_game(stream: &mut seed::Stream, plies: u32) -> Board {
    let mut board = Board::new(GameType::BASE);
    while board.ply() < plies && board.outcome().is_none() {
        let moves = board.legal_moves();
        board.play_unchecked(moves[stream.random_range(0..moves.len() as u32) as usize]);
    }
    board
}

const KNOWN: [(&str, f64); 3] = [
    ("QueenBee.EnemyNeighborWeight", -80.0),
    ("Spider.InPlayWeight", 60.0),
    ("SoldierAnt.QuietMoveWeight", 3.0),
];

/// Games of which one position counts, and decides the result by chance. With a `unit`,
/// they have that position's true score, in units of so many Elo.
fn judged_games(count: u32, unit: Option<f64>) -> Vec<TrainingGame> {
    let mut truth = Weights::zero(SET);
    for (name, end) in KNOWN {
        truth.put(SET.find(name).unwrap(), Weight { start: end, end });
    }
    let stream = &mut seed::stream(1, "test", [0, 0]);
    let game = |number| {
        let board = random_game(stream, 12 + number % 20);
        let mut judged = board.clone();
        judged.undo();
        let score = truth.score(&judged);
        let outcome = if stream.random_bool(score_of(score)) {
            Outcome::WhiteWins
        } else {
            Outcome::BlackWins
        };
        let for_mover = if judged.ply().is_multiple_of(2) {
            score
        } else {
            -score
        };
        let scores =
            unit.map(|unit| vec![SearchScore::new(for_mover / unit); board.ply() as usize]);
        TrainingGame {
            opening_plies: judged.ply(),
            scores: scores.unwrap_or_default(),
            ..TrainingGame::of_record(&board, outcome)
        }
    };
    (0..count).map(game).collect()
}

fn task<'a>(games: &'a [TrainingGame], start: &'a Model, units: usize, lambda: f64) -> Task<'a> {
    Task {
        games,
        game_type: GameType::BASE,
        start,
        units,
        lambda,
        new_games: games.len() as u64,
        seed: 1,
    }
}

fn fit_from_zero(games: &[TrainingGame], set: FeatureSet, lambda: f64) -> Result<Model, FitError> {
    fit(&task(games, &Weights::zero(set).into(), 0, lambda), &|| {
        false
    })
}

fn assert_finds_the_known_weights(found: &Model) {
    for (name, expected) in KNOWN {
        let Weight { start, end } = found.weights.get(SET.find(name).unwrap());
        let ratio = (start + 2.0 * end) / 3.0 / expected;
        assert!((0.7..1.2).contains(&ratio), "{name}: {start}, {end}");
    }
}

#[test]
fn the_weights_behind_noisy_results_are_found_again() {
    let games = judged_games(20_000, None);
    let found = fit_from_zero(&games, SET, 1.0).unwrap();
    assert_finds_the_known_weights(&found);
    let explained = explained(&found, &games, GameType::BASE);
    assert!((0.05..0.4).contains(&explained), "{explained}");
}

#[test]
fn the_weights_behind_search_scores_in_any_units_are_found_again_in_elo() {
    let games = judged_games(20_000, Some(0.001));
    assert_finds_the_known_weights(&fit_from_zero(&games, SET, 0.0).unwrap());
}

#[test]
fn draws_alone_give_no_fit_and_one_win_gives_finite_weights() {
    let stream = &mut seed::stream(1, "test", [0, 0]);
    for set in FeatureSet::ALL {
        let mut games = vec![
            TrainingGame::of_record(&random_game(stream, 30), Outcome::Draw),
            TrainingGame {
                opening_plies: 6,
                ..TrainingGame::of_record(&random_game(stream, 4), Outcome::WhiteWins)
            },
        ];
        assert_eq!(
            fit_from_zero(&games, set.clone(), DEFAULT_LAMBDA),
            Err(FitError::NoGameWon)
        );
        games.push(TrainingGame::of_record(
            &random_game(stream, 30),
            Outcome::BlackWins,
        ));
        let found = fit_from_zero(&games, set.clone(), DEFAULT_LAMBDA).unwrap();
        assert!(
            explained(&found, &games, GameType::BASE) > 0.0 && found.weights != Weights::zero(set)
        );
    }
}

#[test]
fn a_network_is_the_same_on_any_number_of_threads_and_keeps_its_scores_when_it_grows() {
    let (games, hand) = (
        judged_games(600, Some(1.0)),
        Weights::hand(FeatureSet::Rich).into(),
    );
    let [one, three] = [1, 3].map(|threads| {
        let threads = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        threads
            .unwrap()
            .install(|| fit(&task(&games, &hand, 16, 0.5), &|| false).unwrap())
    });
    assert!(one == three && one.experience() == 600);

    let stream = &mut seed::stream(1, "test", [0, 0]);
    let grown = conversion::parameters_of(&one, GameType::BASE, 1.0, 32, stream);
    let grown = conversion::model_of(&grown, FeatureSet::Rich, GameType::BASE, None, 0);
    let board = random_game(stream, 25);
    let [before, after] = [&one, &grown].map(|model| model.explain(&board).unwrap().output());
    assert!(
        before.abs() > 0.1 && (before - after).abs() < 1e-3,
        "{before}, {after}"
    );
}

#[test]
fn a_policy_learns_what_the_searches_choose() {
    let stream = &mut seed::stream(1, "test", [0, 0]);
    let is_liked = |mv: &Move| mv.piece().is_some_and(|piece| piece.bug() == Bug::Spider);
    let mut game = || {
        let mut board = random_game(stream, 2);
        for _ in 0..4 {
            let moves = board.legal_moves();
            board.play_unchecked(moves.iter().copied().find(is_liked).unwrap_or(moves[0]));
        }
        TrainingGame {
            opening_plies: 2,
            scores: vec![SearchScore::new(0.0); 6],
            ..TrainingGame::of_record(&board, Outcome::WhiteWins)
        }
    };
    let games: Vec<_> = (0..2000).map(|_| game()).collect();
    let hand = Weights::hand(FeatureSet::Rich).into();
    let model = fit(&task(&games, &hand, 16, 0.5), &|| false).unwrap();

    let board = random_game(stream, 2);
    let share_liked = |policy: &Policy| {
        let (mut opinion, mut sums) = (policy.opinion(&board), [0.0; 2]);
        for &mv in &board.legal_moves() {
            let chance = libm::exp(-f64::from(opinion.doubt(mv)) / f64::from(Policy::ONE));
            sums[usize::from(is_liked(&mv))] += chance;
        }
        sums[1] / (sums[0] + sums[1])
    };
    let before = share_liked(Policy::built_in());
    let after = share_liked(model.network.unwrap().policy().unwrap());
    assert!(before < 0.3 && after > 0.7, "{before}, {after}");
}

#[test]
fn a_fit_ends_when_it_is_told_to_and_refuses_an_illegal_game() {
    let (mut games, zero) = (judged_games(50, None), Weights::zero(SET).into());
    let asked = std::sync::atomic::AtomicU32::new(0);
    let stop = || asked.fetch_add(1, std::sync::atomic::Ordering::Relaxed) >= 55;
    assert_eq!(
        fit(&task(&games, &zero, 0, 1.0), &stop),
        Err(FitError::Stopped)
    );
    assert_eq!(asked.into_inner(), 56);
    games[7].moves.swap(0, 1);
    assert_eq!(fit_from_zero(&games, SET, 1.0), Err(FitError::IllegalMove));
}

#[test]
fn a_few_games_hardly_move_a_network_that_has_learnt_from_many() {
    let games = judged_games(300, Some(1.0));
    let start = Model::champion(GameType::MLP);
    let fitted = fit(&task(&games, &start, 64, 0.5), &|| false).unwrap();
    let stream = &mut seed::stream(2, "test", [0, 0]);
    for plies in 10..30 {
        let board = random_game(stream, plies);
        let [before, after] =
            [&start, &fitted].map(|model| model.explain(&board).unwrap().output());
        assert!((before - after).abs() < 0.5, "{before}, {after}");
    }
    assert_eq!(most_pace(1000, 500), 1.0);
    assert_eq!(most_pace(4_000_000, 500_000), 0.5);
}

#[test]
fn only_a_network_of_many_games_keeps_less_than_all_of_a_fits_change() {
    let shares = [0, 500_000, 800_000, 1_000_000, 50_000_000].map(share_kept);
    assert_eq!(shares, [1.0, 1.0, 0.625, 0.5, 0.5]);

    let games = judged_games(300, Some(1.0));
    let (hand, stream) = (
        Weights::hand(FeatureSet::Rich).into(),
        &mut seed::stream(3, "test", [0, 0]),
    );
    let parameters = conversion::parameters_of(&hand, GameType::BASE, 1.0, 16, stream);
    let [younger, older] = [500_000, 1_000_000].map(|experience| {
        let (set, base) = (FeatureSet::Rich, GameType::BASE);
        let start = conversion::model_of(&parameters, set, base, None, experience);
        let fitted = fit(&task(&games, &start, 16, 0.5), &|| false).unwrap();
        let [before, after] = [start, fitted].map(|model| model.weights.genes(base));
        let changes = before
            .iter()
            .zip(&after)
            .map(|(old, new)| (new - old).abs());
        changes.sum::<f64>() / f64::from(most_pace(experience, games.len()))
    });
    assert!((older / younger - 0.5).abs() < 0.1, "{younger}, {older}");
}
