//! What the command line cannot show: keys, series and the adaptive choice.

use std::collections::HashSet;

use super::canonical::outlines;
use super::*;
use crate::hive::{Board, GameType, Outcome};

fn board(moves: &str) -> Board {
    let mut board = Board::new(GameType::MLP);
    for played in moves.split(';') {
        board.play_str(played).unwrap();
    }
    board
}

fn built(size: u32) -> Book {
    let recipe = Recipe {
        game_type: GameType::BASE,
        size,
        seed: 7,
        candidates: Candidates::Random,
        rules: Rules::default(),
        max_balance: DEFAULT_MAX_BALANCE,
    };
    recipe.build(&|_| (), &|| false).unwrap()
}

fn keys(series: Series, count: usize) -> HashSet<Key> {
    let openings = series.take(count).inspect(|opening| {
        let board = Board::from_moves(GameType::BASE, opening.moves.iter().copied()).unwrap();
        assert_eq!((Key::of(&board), board.outcome()), (opening.key, None));
    });
    openings.map(|opening| opening.key).collect()
}

#[test]
fn keys_keep_their_stored_values() {
    assert_eq!(
        Key::of(&board("wS1;bG1 wS1-;wQ \\wS1;bA1 bG1\\")),
        Key(11_424_672_013_677_241_790)
    );
}

#[test]
fn two_plies_give_one_position_for_each_two_bugs() {
    let mut board = Board::new(GameType::MLP);
    let mut positions = HashSet::new();
    for first in board.legal_moves() {
        board.play_unchecked(first);
        for second in board.legal_moves() {
            board.play_unchecked(second);
            positions.insert(Key::of(&board));
            board.undo();
        }
        board.undo();
    }
    assert_eq!(positions.len(), 7 * 7);
}

#[test]
fn neighbours_differ_by_one_piece_in_any_orientation() {
    let near = |other: &str| {
        let own = outlines(&board("wS1;bG1 wS1-;wQ -wS1;bQ bG1-"));
        outlines(&board(other))
            .iter()
            .any(|outline| own.contains(outline))
    };
    assert!(near("wS1;bG1 wS1-;wQ -wS1;bQ bG1/"), "moved");
    assert!(near("wS1;bG1 wS1-;wA1 -wS1;bQ bG1-"), "replaced");
    assert!(near("wS1;bG1 wS1-;wQ -wS1;bQ bG1-;wA1 -wQ"), "added");
    assert!(near("wS1;bG1 wS1/;wQ /wS1"), "removed and turned");
    assert!(!near("wS1;bG1 wS1-;wA1 -wS1;bQ bG1/"), "two changes");
}

#[test]
fn a_built_book_holds_no_near_neighbours() {
    let mut seen = HashSet::new();
    for line in built(300).lines {
        let own: HashSet<u64> = outlines(&line.board()).into_iter().collect();
        assert!(own.is_disjoint(&seen), "{line}");
        seen.extend(own);
    }
}

#[test]
fn purposes_share_no_position_and_a_series_repeats_none() {
    let (large, single) = (built(60), built(1));
    let mut owners = std::collections::HashMap::new();
    for (seed, book) in [(1, None), (2, None), (3, Some(&large)), (4, Some(&single))] {
        for purpose in [Purpose::Tuning, Purpose::Challenge, Purpose::Proof] {
            let dealt = keys(
                Source::new(GameType::BASE, seed, book).series(purpose, 0),
                1000,
            );
            assert_eq!(dealt.len(), 1000);
            for key in dealt {
                assert_eq!(*owners.entry(key).or_insert(purpose), purpose);
            }
        }
    }
}

#[test]
fn a_series_depends_on_the_seed_and_the_round_alone() {
    let book = built(60);
    for book in [None, Some(&book)] {
        let deal = |seed, round| {
            let series = Source::new(GameType::BASE, seed, book).series(Purpose::Tuning, round);
            series.take(50).collect::<Vec<_>>()
        };
        assert_eq!(deal(1, 5), deal(1, 5));
        assert_ne!(deal(1, 5), deal(1, 6));
        assert_ne!(deal(1, 5), deal(2, 5));
    }
}

#[test]
fn a_match_plays_the_proof_lines_then_the_rest_then_variations() {
    let book = built(40);
    let source = Source::new(GameType::BASE, 1, Some(&book));
    let proofs = source.book_lines(Purpose::Proof).unwrap();
    let deal = |purpose, count| keys(source.series(purpose, 0), count);
    assert_eq!(deal(Purpose::Match, proofs), deal(Purpose::Proof, proofs));
    assert_eq!(
        deal(Purpose::Match, 40),
        book.lines.iter().map(Line::key).collect()
    );
    for opening in source.series(Purpose::Match, 0).skip(40).take(40) {
        assert!(!opening.in_book);
        assert!(
            book.lines
                .iter()
                .any(|line| opening.moves.starts_with(line.moves()))
        );
    }
}

#[test]
fn a_varied_line_stays_under_the_ply_limit_even_when_its_variations_run_out() {
    let line = board("wS1;bS1 wS1-;wG1 -wS1;bG1 bS1-;wG2 -wG1;bG2 bG1-");
    let book = || Book::new(vec![Line::new(&line)], Report::default());
    let error = book().within_ply_limit(8).unwrap_err().to_string();
    assert!(error.contains("the ply limit of 8"), "{error}");

    // Only the queens can come next, so two more plies give few positions.
    let book = book().within_ply_limit(9).unwrap();
    let series = Source::new(GameType::MLP, 1, Some(&book)).series(Purpose::Match, 0);
    let lengths: Vec<_> = series.take(30).map(|opening| opening.moves.len()).collect();
    assert_eq!((lengths[1], lengths[29]), (8, 6));
    assert!(lengths.iter().all(|&plies| plies < 9), "{lengths:?}");
}

#[test]
fn openings_that_tell_nothing_are_chosen_less_and_untried_ones_get_a_turn() {
    use Outcome::{BlackWins, Draw, WhiteWins};
    let source = Source::new(GameType::BASE, 1, Some(&built(100)));
    let some: Vec<Key> = source
        .series(Purpose::Tuning, 0)
        .take(4)
        .map(|opening| opening.key)
        .collect();
    let mut tallies = OpeningRecords::new();
    let results = [[WhiteWins; 2], [Draw; 2], [WhiteWins, BlackWins]];
    for (&key, pair) in some.iter().zip(results) {
        (0..20).for_each(|_| tallies.entry(key).or_default().add(pair));
    }
    let mut times = [0; 4];
    for generation in 0..2000 {
        let chosen = source.tuning_series(generation, &tallies).take(10);
        for place in chosen.filter_map(|opening| some.iter().position(|&key| key == opening.key)) {
            times[place] += 1;
        }
    }
    let [one_sided, drawn, telling, untried] = times;
    assert!(one_sided > 0 && drawn > 0, "{times:?}");
    assert!(
        10 * one_sided.max(drawn) < telling.min(untried),
        "{times:?}"
    );
}

#[test]
fn games_needed_follows_from_the_mean_and_spread_of_pairs() {
    use Outcome::{BlackWins, WhiteWins};
    // Half the pairs are won twice and half are split: a lead of one deviation.
    let trial = |index: u64| Trial {
        opening: Key(index),
        outcomes: [WhiteWins, [BlackWins, WhiteWins][index as usize % 2]],
        plies: 100,
    };
    let method = Method::uniform(&[(0..400).map(trial).collect()]);
    assert!((method.games_needed() - 2.0 * 2.802 * 2.802).abs() < 1e-9);
    assert_eq!((method.white_score(), method.draw_rate()), (0.75, 0.0));
    // The log of each side's figure has a standard error of 0.1.
    let [low, high] = method.share_interval(&method, 1);
    assert!(
        (0.72..0.80).contains(&low) && (1.25..1.39).contains(&high),
        "{low} {high}"
    );
}

#[test]
fn settings_survive_json_and_refuse_contradictions() {
    let settings = |text: &str| toml::from_str::<Settings>(text).unwrap();
    let ruled = settings("adaptive = true\nrequire = { plies = ['>= 4', 2], tags = 'a' }");
    let json = serde_json::to_string(&ruled).unwrap();
    assert_eq!(serde_json::from_str::<Settings>(&json).unwrap(), ruled);
    assert!(ruled.validate().is_ok());
    for text in ["book = 'b'\nbuild = 5", "build = 0\nadaptive = true"] {
        assert_eq!(settings(text).validate().unwrap_err().field, "build");
    }
}
