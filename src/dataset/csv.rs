//! Positions as CSV. No cell needs escaping, and none that is text can pass for a formula.

use std::fmt::{self, Write};

use super::LabelledGame;
use super::positions::{Columns, Position};

/// The features come after these.
pub const COLUMNS: [&str; 11] = [
    "game",
    "ply",
    "turn",
    "position",
    "score",
    "best",
    "played",
    "result",
    "ending",
    "phase",
    "coordinates",
];

pub fn header(columns: &Columns) -> String {
    let mut names = COLUMNS.map(str::to_owned).to_vec();
    for name in &columns.features {
        match columns.has_sides {
            true => names.extend([format!("white.{name}"), format!("black.{name}")]),
            false => names.push((*name).to_owned()),
        }
    }
    names.join(",") + "\n"
}

pub fn rows(columns: &Columns, number: u32, game: &LabelledGame, count: usize) -> String {
    let mut text = String::new();
    columns.each_position(game, count, |position| {
        write_row(&mut text, number, game, &position).expect("a string takes any text");
    });
    text
}

fn write_row(
    text: &mut String,
    number: u32,
    game: &LabelledGame,
    position: &Position,
) -> fmt::Result {
    let Position {
        board,
        history,
        best,
        played,
        ..
    } = position;
    let (ply, turn) = (board.ply(), ["white", "black"][board.turn().index()]);
    write!(
        text,
        "{number},{ply},{turn},\"{}{history}\",",
        board.header(None)
    )?;
    if let Some(score) = position.score {
        write!(text, "{score}")?;
    }
    let ending = game.game.outcome.map_or("cut", |_| "finished");
    let (result, phase) = (game.game.result(), board.start_share() as f32);
    write!(text, ",{best},{played},{result},{ending},{phase},")?;
    let mut space = "";
    for placed in board.layout() {
        let space = std::mem::replace(&mut space, " ");
        write!(
            text,
            "{space}{}:{}:{}:{}",
            placed.piece, placed.hex.q, placed.hex.r, placed.level
        )?;
    }
    for value in position.values {
        match value {
            // Most are, and this is several times faster.
            0 => text.push_str(",0"),
            _ => write!(text, ",{value}")?,
        }
    }
    text.write_char('\n')
}
