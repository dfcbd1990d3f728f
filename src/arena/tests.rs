use std::cell::Cell;
use std::time::Duration;

use super::check::CheckError;
use super::*;
use crate::eval::{FeatureSet, Weights};
use crate::hive::{Board, GameType, Move, Outcome};

fn hand() -> Agent {
    Weights::hand(FeatureSet::Mzinga).into()
}

fn pair(a: Agent, b: Agent, seed: u64) -> Pair {
    let opening: Board = "Base+MLP;InProgress;White[3];wS1;bS1 wS1-;wQ -wS1;bQ bS1-"
        .parse()
        .unwrap();
    Pair {
        rules: GameRules::new(GameType::MLP),
        opening: opening.moves().collect(),
        players: [a, b].map(|agent| Player {
            name: "".into(),
            agent,
            search: Search::depth(1, 1),
        }),
        seed,
        training: None,
    }
}

fn play(pair: &Pair) -> PairResult {
    Arena::new().play(pair, &|| false).unwrap()
}

#[test]
fn a_pair_depends_on_nothing_but_its_serialised_inputs() {
    let mut used = Arena::new();
    for (seed, limit) in [
        (1, Limit::Depth(1)),
        (2, Limit::Nodes(300)),
        (3, Limit::Depth(2)),
    ] {
        let search = Search {
            limit,
            quiescence: 1,
            kind: None,
        };
        let mut pair = pair(hand(), Agent::Random, seed);
        pair.players[0].search = search;
        let sent = serde_json::to_string(&pair.to_ref()).unwrap();
        let sent: Pair<crate::eval::ModelRef> = serde_json::from_str(&sent).unwrap();
        let players = sent
            .players
            .each_ref()
            .map(|player| player.map(|model| std::sync::Arc::new(model.weights.clone().into())));
        let sent = sent.with_players(players);
        assert_eq!(
            used.play(&sent, &|| false).unwrap().games,
            play(&pair).games
        );
    }
}

#[test]
fn the_better_player_scores_with_either_colour() {
    let (mut as_a, mut as_b) = ([0; 2], 0);
    for seed in 0..10 {
        let [white, black] = play(&pair(hand(), Agent::Random, seed)).half_points();
        as_a = [as_a[0] + white, as_a[1] + black];
        as_b += play(&pair(Agent::Random, hand(), seed)).total();
    }
    assert!(as_a[0] > 15 && as_a[1] > 15 && as_b < 10, "{as_a:?} {as_b}");
}

#[test]
fn a_player_splits_every_pair_with_itself() {
    let result = play(&pair(hand(), hand(), 0));
    assert_eq!(result.games[0], result.games[1]);
    assert_eq!(result.total(), 2);
    assert!(result.cpu > Duration::ZERO);
}

#[test]
fn the_ply_limit_draws_a_game() {
    let mut pair = pair(hand(), Agent::Random, 0);
    pair.rules.max_plies = 9;
    for game in play(&pair).games {
        assert_eq!(
            (game.moves.len(), game.outcome, game.ending),
            (9, Outcome::Draw, Ending::PlyLimit)
        );
    }
    pair.rules.max_plies = 4;
    assert!(matches!(
        Arena::new().play(&pair, &|| false),
        Err(PlayError::Opening(_))
    ));
}

#[test]
fn an_endless_search_can_be_abandoned() {
    let mut pair = pair(hand(), hand(), 0);
    pair.players[0].search = Search::depth(30, 2);
    let polls = Cell::new(0);
    let abandon = || polls.replace(polls.get() + 1) > 20;
    assert!(matches!(
        Arena::new().play(&pair, &abandon),
        Err(PlayError::Abandoned)
    ));
}

#[test]
fn the_check_passes_true_games_and_names_what_is_wrong_with_others() {
    let mut pair = pair(Agent::Random, Agent::Random, 5);
    pair.rules.max_plies = 12;
    let honest = play(&pair);
    let verdict = |tamper: fn(&mut Game)| {
        let mut result = honest.clone();
        tamper(&mut result.games[1]);
        pair.check(&result)
    };
    assert_eq!(verdict(|_| {}), Ok(()));
    assert_eq!(
        verdict(|game| game.moves.swap(0, 2)),
        Err(CheckError::Opening)
    );
    assert_eq!(
        verdict(|game| game.moves[5] = Move::PASS),
        Err(CheckError::IllegalMove(6))
    );
    assert_eq!(
        verdict(|game| game.moves.push(Move::PASS)),
        Err(CheckError::PlayedOn(12))
    );
    assert_eq!(
        verdict(|game| game.moves.truncate(8)),
        Err(CheckError::Result)
    );
    assert_eq!(
        verdict(|game| game.outcome = Outcome::WhiteWins),
        Err(CheckError::Result)
    );
    let false_forfeit = |game: &mut Game| {
        game.moves.truncate(8);
        game.outcome = Outcome::BlackWins;
        game.ending = Ending::Forfeit(Fault {
            kind: FaultKind::Crash,
            detail: String::new(),
        });
    };
    assert_eq!(verdict(false_forfeit), Err(CheckError::Result));
}

#[test]
fn an_adjudicated_game_is_the_start_of_the_whole_game_and_passes_the_check() {
    let mut pair = pair(hand(), hand(), 0);
    pair.players[0].search = Search::depth(2, 1);
    let whole = play(&pair);
    pair.rules.adjudication = Some("1,2".parse().unwrap());
    let cut = play(&pair);
    for (cut, whole) in cut.games.iter().zip(&whole.games) {
        assert_eq!(cut.ending, Ending::Adjudicated);
        assert!(cut.moves.len() < whole.moves.len() && whole.moves.starts_with(&cut.moves));
    }
    assert_eq!(pair.check(&cut), Ok(()));
    assert!(matches!(pair.check(&whole), Err(CheckError::PlayedOn(_))));
}

#[test]
fn a_training_pair_follows_its_scripts_and_the_check_holds_its_labels_to_them() {
    let mut pair = pair(hand(), hand(), 0);
    pair.rules.max_plies = 20;
    let [own, _] = play(&pair).games;
    let [foreign, _] = play(&Pair {
        players: self::pair(Agent::Random, Agent::Random, 0).players,
        ..pair.clone()
    })
    .games;
    let opening = std::mem::take(&mut pair.opening);
    let record = foreign.moves[opening.len()..15].to_vec();
    let script = |record| Script {
        opening: opening.clone(),
        record,
        seed: 0,
    };
    pair.training = Some(Training {
        scripts: [script(None), script(Some(record.clone()))],
        has_policy: true,
        spread: 0.0,
    });
    let honest = play(&pair);
    assert_eq!(honest.games[0].moves, own.moves);
    assert_eq!(honest.games[1].moves, foreign.moves[..15]);
    assert_ne!(honest.games[1].labels.as_ref().unwrap().best, record);
    assert!(serde_json::to_vec(&honest).unwrap().len() < pair.most_result_bytes());

    let verdict = |tamper: fn(&mut Labels)| {
        let mut result = honest.clone();
        tamper(result.games[1].labels.as_mut().unwrap());
        pair.check(&result)
    };
    assert_eq!(verdict(|_| {}), Ok(()));
    for tamper in [
        |labels: &mut Labels| labels.best[3] = Move::PASS,
        |labels: &mut Labels| labels.best.truncate(3),
        |labels: &mut Labels| labels.move_scores[3].truncate(1),
        |labels: &mut Labels| labels.move_scores.clear(),
    ] {
        assert_eq!(verdict(tamper), Err(CheckError::Labels));
    }
    let mut other_game = honest.clone();
    other_game.games[1].moves = own.moves[..15].to_vec();
    assert!(matches!(
        pair.check(&other_game),
        Err(CheckError::IllegalMove(_))
    ));
}
