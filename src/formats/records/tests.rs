mod analyses;
mod archives;
mod boardspace;
mod forfeits;
mod lists;
mod results;

use rand::RngExt;

use super::*;
use crate::hive::{GameType, Move};
use crate::seed;

const SGF: &str = include_str!("../../../tests/files/samples/game.sgf");
const PGN: &str = include_str!("../../../tests/files/samples/game.pgn");
const GAME: &str = r"Base+LP;BlackWins;Black[4];wL;bG1 wL-;wQ \wL;bQ bG1-;wB1 -wL;bP bQ\;wB1 wL";

fn games(text: &str) -> Vec<Result<Parsed, String>> {
    games_of(text.as_bytes(), None)
}

fn games_of(bytes: &[u8], game_type: Option<GameType>) -> Vec<Result<Parsed, String>> {
    let mut games = Vec::new();
    read_from("f", bytes, game_type, |game| {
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

/// Seeded games that do not end on a pass. A piece is drawn first and then one of its moves,
/// so that climbs and throws are common.
fn random_games() -> impl Iterator<Item = Board> {
    (0..).map(|index| {
        let mut random = seed::stream(1, "recorded games", [index, 0]);
        let mut board = Board::new(GameType::ALL[index as usize % 8]);
        while board.ply() < 80 && board.outcome().is_none() {
            let mut moves = board.legal_moves();
            moves.sort();
            let by_piece: Vec<_> = moves.chunk_by(|a, b| a.piece() == b.piece()).collect();
            let moves = by_piece[random.random_range(0..by_piece.len())];
            board.play_unchecked(moves[random.random_range(0..moves.len())]);
        }
        while board.moves().next_back() == Some(Move::PASS) {
            board.undo();
        }
        board
    })
}

/// Games in which one side, after a few random moves, hems the other in until it has to pass.
fn games_with_a_pass() -> Vec<Board> {
    let hem_in = |(index, game): (usize, Board)| {
        let start = game.moves().take(5 + index % 2);
        let mut board = Board::from_moves(game.game_type(), start).unwrap();
        let mut passes = 0;
        while board.ply() < 60 {
            let reply = *board.legal_moves().iter().min()?;
            board.play_unchecked(reply);
            let tightest = board.legal_moves().into_iter().min_by_key(|&played| {
                board.play_unchecked(played);
                let replies = board.legal_moves().len();
                board.undo();
                (replies, played)
            })?;
            board.play_unchecked(tightest);
            passes += u32::from(reply == Move::PASS);
            if passes >= 2 && tightest != Move::PASS {
                return Some(board);
            }
        }
        None
    };
    let games: Vec<_> = random_games()
        .take(12)
        .enumerate()
        .filter_map(hem_in)
        .collect();
    assert!(games.len() >= 4, "{}", games.len());
    games
}

/// Checks that `text` holds one game, with the moves of `board`.
#[track_caller]
fn assert_reads_as(text: &str, board: &Board) {
    let mut read = games(text);
    assert_eq!(read.len(), 1, "{text}");
    let game = read
        .remove(0)
        .unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert!(game.record.board.moves().eq(board.moves()), "{text}");
    let again: Board = game.as_written.parse().unwrap();
    assert!(again.moves().eq(board.moves()), "{}", game.as_written);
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
    assert_eq!(strings(text), ["Base;WhiteWins;White[2];wS1;bA1 wS1-"]);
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
    game.termination = Some("forfeit: out of time".into());
    let empty = record("Base");
    let written = [&game, &empty, &game].map(Record::to_pgn);
    let again = games(&written.concat()).into_iter();
    let again: Vec<Record> = again.map(|game| game.unwrap().record).collect();
    assert_eq!(
        again.iter().map(Record::to_pgn).collect::<Vec<_>>(),
        written
    );
    assert_eq!((&again[2].tags, again[2].result), (&game.tags, game.result));
    assert_eq!(again[2].termination, game.termination);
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
        let bad = good.replace("P 13 bG1-", "O 15 wQ/").replace("bG1-", "wQ/");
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
        (&GAME.replace("BlackWins", "Won"), "\"Won\" is not a state"),
        ("[GameType Base]\n1. pass", "cannot pass"),
        ("B\0a\0s\0e\0", "no game found"),
        ("", "no game found"),
    ] {
        let results = strings(text);
        assert!(
            results.len() == 1 && results[0].contains(cause),
            "{results:?}"
        );
    }
}

#[test]
fn unwritten_passes_are_implied_in_pgn_and_in_lists() {
    for board in games_with_a_pass() {
        let written: Vec<_> = board.move_strings().filter(|text| text != "pass").collect();
        let numbered = (1..)
            .zip(&written)
            .map(|(n, text)| format!("{n}. {text}\n"));
        let tag = format!("[GameType \"{}\"]\n", board.game_type());
        assert_reads_as(&(tag + &String::from_iter(numbered)), &board);
        assert_reads_as(&board.to_string().replace(";pass", ""), &board);
        assert_reads_as(&written.join(";"), &board);
    }
}

#[test]
fn every_format_may_open_with_the_queen() {
    for text in [
        r"Base;InProgress;Black[2];wQ;bQ wQ-;wA1 -wQ",
        r"wQ;bQ wQ-;wA1 -wQ",
        "[GameType \"Base\"]\n1. wQ\n2. bQ wQ-\n3. wA1 -wQ",
        "(;SU[hive];P0[movedone W wQ N 13 .];P1[movedone B bQ O 13 .];P0[movedone W wA1 M 13 .])",
    ] {
        let game = "Base;InProgress;Black[2];wQ;bQ wQ-;wA1 -wQ";
        assert_eq!(strings(text), [game], "{text}");
    }
}

#[test]
fn every_format_reads_alike_however_an_editor_saved_it() {
    let table = format!("Mes parties préférées\nid;game\n1;\"{GAME}\"\n");
    let moves = "wL;bG1 wL-;wQ \\wL\n# déjà vu\nwS1;bS1 wS1-\n";
    for text in [SGF, PGN, &table, moves, "wL\nbG1 wL-\n"] {
        let read = |bytes: &[u8]| {
            let games = games_of(bytes, None).into_iter();
            games
                .map(|game| game.unwrap().as_written)
                .collect::<Vec<_>>()
        };
        let windows = text.replace('\n', "\r\n");
        let marked = format!("\u{feff}{windows}");
        for saved in [
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            encoding_rs::WINDOWS_1252.encode(&windows).0.into_owned(),
            marked.into_bytes(),
            text.replace('\n', " \r\r").into_bytes(),
            text.to_uppercase().into_bytes(),
        ] {
            assert_eq!(read(&saved), read(text.as_bytes()), "{text}");
        }
    }
}

#[test]
fn random_games_read_back_from_pgn_and_from_game_strings() {
    for board in random_games().take(60).chain(games_with_a_pass()) {
        let record = Record {
            result: board.outcome(),
            board,
            termination: None,
            tags: Vec::new(),
        };
        assert_reads_as(&record.to_pgn(), &record.board);
        assert_reads_as(&record.to_game_string(), &record.board);
    }
}
