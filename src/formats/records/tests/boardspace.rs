//! Boardspace's logs, as its clients and other people's converters write them.

use super::*;
use crate::hive::{Color, Placed};

const CLIMB: &str = include_str!("../../../../tests/files/samples/climb-with-dot.sgf");
const PASS: &str = include_str!("../../../../tests/files/samples/unwritten-pass.sgf");

/// How a log is written.
#[derive(Clone, Copy)]
struct Style {
    /// From the reference as UHP has it.
    place: fn(&str) -> String,
    /// The column of the first piece, from 0 for A.
    first_column: i32,
    /// Whether the seats take turns even where a pass is left out.
    alternates: bool,
}

const PLAIN: Style = Style {
    place: str::to_owned,
    first_column: 13,
    alternates: false,
};

/// A log with no passes in it, and without its closing bracket.
fn log(game: &Board, style: Style) -> String {
    let variant = game.game_type().to_string().replace("Base", "hive");
    let mut text = format!("(;SU[{} 2 0 101]\n", variant.replace('+', "-"));
    let (mut board, mut written) = (Board::new(game.game_type()), 0);
    for (played, spelling) in game.moves().zip(game.move_strings()) {
        let seat = if style.alternates {
            written
        } else {
            board.ply()
        } % 2;
        board.play_unchecked(played);
        let is_moved = |placed: &Placed| Some(placed.piece) == played.piece();
        let Some(Placed { piece, hex, .. }) = board.layout().into_iter().find(is_moved) else {
            continue;
        };
        let column = match style.first_column + hex.q {
            column @ ..0 => format!("{}A", -column),
            column @ 26.. => format!("{}Z", column - 25),
            column => char::from(b'A' + column as u8).to_string(),
        };
        let place = (style.place)(spelling.split_once(' ').map_or(".", |(_, place)| place));
        let (row, place) = (13 - hex.r, place.replace('\\', r"\\"));
        text += &format!("; P{seat}[Dropb {piece} {column} {row} {place}]; P{seat}[Done ]\n");
        written += 1;
    }
    text
}

#[test]
fn a_climb_may_end_with_a_dot() {
    let game = r"Base;InProgress;Black[4];wG1;bS1 wG1-;wQ -wG1;bQ bS1-;wB1 \wG1;bA1 bQ-;wB1 wG1";
    assert_eq!(strings(CLIMB), [game]);
    let converted = PGN.replace("1. wL", "1. wL .").replace("wB1 wL", "wB1 wL.");
    assert_eq!(strings(&converted), [GAME]);
    assert_eq!(strings(&format!("{GAME}.")), [GAME]);
}

#[test]
fn the_cell_decides_where_the_reference_is_missing_or_odd() {
    let places: [fn(&str) -> String; 6] = [
        |place| {
            if place.contains(['-', '/', '\\', '.']) {
                place.to_owned()
            } else {
                format!("{place}.")
            }
        },
        |_| String::new(),
        |_| "null".to_owned(),
        |_| "-wQ".to_owned(),
        |place| place.replace(['w', 'b'], ""),
        |place| place.replace('-', "/"),
    ];
    for board in random_games().take(8) {
        for place in places {
            assert_reads_as(&(log(&board, Style { place, ..PLAIN }) + ")"), &board);
        }
    }
}

#[test]
fn the_reference_decides_where_the_cell_is_missing_or_odd() {
    for cell in ["", "?? 13", "C 2", "N 13"] {
        assert_eq!(strings(&SGF.replace("P 12", cell)), [GAME], "{cell}");
    }
    let error = strings(&SGF.replace(r"P 12 bQ\\", "C 2 .")).remove(0);
    assert!(
        error.contains("move 6 (bP .): the cell does not"),
        "{error}"
    );
}

#[test]
fn columns_go_on_past_both_ends_of_the_alphabet() {
    for board in random_games().take(4) {
        for first_column in [0, 25] {
            let style = Style {
                place: |_| ".".to_owned(),
                first_column,
                ..PLAIN
            };
            assert_reads_as(&(log(&board, style) + ")"), &board);
        }
    }
}

#[test]
fn an_unwritten_pass_is_implied_whether_or_not_the_seats_alternate() {
    let game = r"Base;InProgress;Black[5];wB1;bB1 \wB1;wS1 wB1-;bQ bB1/;wQ wS1/;bQ -wQ;wB1 bB1;pass;wQ bQ/";
    assert_eq!(strings(PASS), [game]);
    for board in games_with_a_pass() {
        for alternates in [false, true] {
            let text = log(
                &board,
                Style {
                    alternates,
                    ..PLAIN
                },
            );
            assert_reads_as(&(text + ")"), &board);
        }
    }
}

#[test]
fn the_seat_to_move_resigns_for_the_side_to_move_after_an_unwritten_pass() {
    let (moves, _) = PASS.rsplit_once(')').unwrap();
    let crossed = moves.replace("P0[15", "P1[15").replace("P0[16", "P1[16");
    for text in [
        format!("{moves};P1[resign])"),
        format!("{crossed};P0[resign])"),
    ] {
        let record = record(&text);
        assert_eq!(record.board.turn(), Color::Black);
        assert_eq!(record.result, Some(Outcome::WhiteWins), "{text}");
        assert_eq!(record.termination.as_deref(), Some("resignation"));
    }
}

#[test]
fn a_take_back_takes_the_implied_pass_with_it() {
    let (moves, _) = PASS.rsplit_once(')').unwrap();
    let after = |entries: &str| record(&format!("{moves}{entries})")).board.ply();
    assert_eq!((after(";P0[undo]"), after(";P0[undo];P0[undo]")), (7, 6));
}
