use super::*;

const SGF: &str = include_str!("../../../tests/files/samples/game.sgf");
const PGN: &str = include_str!("../../../tests/files/samples/game.pgn");
const GAME: &str = r"Base+LP;InProgress;Black[4];wL;bG1 wL-;wQ \wL;bQ bG1-;wB1 -wL;bP bQ\;wB1 wL";

fn games(text: &str) -> Vec<Result<Parsed, String>> {
    let mut games = Vec::new();
    read_from("f", text.as_bytes(), |game| {
        games.push(game.map_err(|error| error.to_string()))
    });
    games
}

/// Each game's string, or its error.
fn strings(text: &str) -> Vec<String> {
    let string =
        |game: Result<Parsed, String>| game.map_or_else(|error| error, |game| game.as_written);
    games(text).into_iter().map(string).collect()
}

fn record(text: &str) -> Record {
    games(text).remove(0).unwrap().record
}

fn sgf_ending_with(entries: &str) -> String {
    SGF.replace("\n;\n", &format!("\n{entries}\n"))
}

#[test]
fn only_what_stands_at_the_end_of_a_turn_is_played() {
    assert_eq!(strings(SGF), [GAME]);
    assert_eq!(strings(&SGF.replace('\n', "")), [GAME]);
    let put_back = "; P1[pickb P 12 bP1] ; P1[dropb bP1 P 12 .] ; P1[done]";
    assert_eq!(strings(&sgf_ending_with(put_back)), [GAME]);
    let taken_back = "; P1[move B bA1 Q 13 bQ-] ; P1[done] ; P1[undo]";
    assert_eq!(strings(&sgf_ending_with(taken_back)), [GAME]);
}

#[test]
fn a_dot_is_resolved_from_the_grid() {
    let dots = SGF.replace("wL-]", ".]").replace(r"bQ\\]", ".]");
    assert!(record(&dots).board.moves().eq(record(SGF).board.moves()));
}

#[test]
fn the_first_variation_is_the_game() {
    let fork = "(; P1[movedone B bA1 Q 13 bQ-]) (; P1[movedone B bS1 Q 13 bQ-])";
    assert!(strings(&sgf_ending_with(fork))[0].ends_with(";wB1 wL;bA1 bQ-"));
}

#[test]
fn whoever_moves_first_is_white() {
    let text = r#"(;SU[hive] RE[Game won by b] P0[id "a"] P1[id "b"]
        ; P1[1 movedone B bS1 N 13 .] ; P0[2 movedone W wA1 O 13 bS1-])"#;
    assert_eq!(strings(text), ["Base;InProgress;White[2];wS1;bA1 wS1-"]);
    assert_eq!(record(text).result, Some(Outcome::WhiteWins));
}

#[test]
fn results_come_from_actions_or_from_a_sentence_in_any_language() {
    for (sentence, result) in [
        ("Partie gagnée par ann", Some(Outcome::BlackWins)),
        ("anna vann spelet", Some(Outcome::WhiteWins)),
        ("Das Spiel endet unentschieden", Some(Outcome::Draw)),
        ("Game won by guest", None),
    ] {
        let text = SGF.replace("Partie gagnée par ann", sentence);
        assert_eq!(record(&text).result, result, "{sentence}");
    }
    let ended_by = |entry| record(&sgf_ending_with(entry)).result;
    assert_eq!(ended_by("; P1[resign]; P1[done]"), Some(Outcome::WhiteWins));
    assert_eq!(ended_by("; P1[acceptdraw]"), Some(Outcome::Draw));
}

#[test]
fn a_game_saved_twice_into_an_sgf_file_is_one_game() {
    assert_eq!(strings(&SGF.repeat(2)), [GAME]);
    let next_day = SGF.replace("4 mars", "5 mars");
    assert_eq!(strings(&format!("{SGF}{next_day}")), [GAME, GAME]);
}

#[test]
fn pgn_reads_with_comments_and_in_any_layout() {
    assert_eq!(strings(PGN), [GAME]);
    let (tags, _) = PGN.split_once("1. ").unwrap();
    let moves = r"1.wl 2. BG1 wL- {x} 3. wQ \wL! 4. bQ  bG1- 5. wB1 -wL 6. bP bQ\ 7. wB1 wL 0-1";
    assert_eq!(strings(&format!("My games\n{tags}{moves}")), [GAME]);
}

#[test]
fn a_climb_written_as_a_move_beside_a_piece_is_respelt() {
    assert_eq!(strings(&PGN.replace("7. wB1 wL", "7. wB1 -bG1")), [GAME]);
}

#[test]
fn written_pgn_reads_back_with_its_tags_and_result() {
    let mut game = record(SGF);
    game.tags.push(("Event".into(), r#"a "b" \" ] {c"#.into()));
    let empty = Record::new(Board::new(crate::hive::GameType::BASE));
    let written = [&game, &empty, &game].map(Record::to_pgn);
    let again = games(&written.concat()).into_iter();
    let again: Vec<Record> = again.map(|game| game.unwrap().record).collect();
    assert_eq!(
        again.iter().map(Record::to_pgn).collect::<Vec<_>>(),
        written
    );
    assert_eq!((&again[2].tags, again[2].result), (&game.tags, game.result));
}

#[test]
fn game_strings_are_found_in_any_column_below_any_title() {
    for table in [
        format!("# mine\n\n{GAME}\n"),
        format!("id,game_type,game\n1,Base+LP,\"{GAME}\"\n,,\n"),
        format!("game_type;game;plies\nBase+LP;\"{GAME}\";7\n"),
        format!("a.sgf\t{GAME};\tnote\n"),
    ] {
        assert_eq!(strings(&table), [GAME], "{table}");
    }
}

#[test]
fn a_bad_game_names_its_move_and_the_next_is_read() {
    for good in [SGF, PGN, GAME] {
        let bad = good.replace("bG1-", "wQ/");
        let results = strings(&format!("{bad}\n{good}"));
        assert!(results[0].contains("move 4 (bQ wQ/): "), "{results:?}");
        assert_eq!(results[1..], [GAME]);
    }
}

#[test]
fn what_is_not_a_whole_game_of_hive_says_why() {
    for (text, cause) in [
        (&SGF[..SGF.find("[12 ").unwrap()], "move 4: the file is cut"),
        (&SGF.replace("GM[27]", "GM[1]"), "GM[1] is not Hive"),
        (&SGF.replace("-LP", "-Ultimate"), "variant Hive-Ultimate"),
        (&PGN.replace('}', ""), "line 8: the comment is never closed"),
        (&SGF.replace("4 mars", &"x\n".repeat(9 << 20)), "16 MB"),
        (&"x".repeat(2 << 20), "line 1: the line is longer"),
        (&GAME.replace("Base", "Bse"), "line 1: \"Bse+LP\""),
        ("", "no game found"),
    ] {
        let results = strings(text);
        assert!(
            results.len() == 1 && results[0].contains(cause),
            "{results:?}"
        );
    }
}
