//! Positions as CSV. No cell needs escaping, and none that is text can pass for a formula.

use std::fmt::{self, Write};

use super::LabelledGame;
use super::positions::{Choice, Columns, Position};

/// Every file begins with these, by which it is known.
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

/// The names of all columns but the features, which come after them.
pub fn own_names(columns: &Columns) -> Vec<&'static str> {
    let mut names = COLUMNS.to_vec();
    names.push("forced");
    if columns.has_inputs {
        names.push("inputs");
    }
    if columns.has_policy {
        names.extend(["policy", "move_scores"]);
    }
    names
}

pub fn header(columns: &Columns) -> String {
    let mut header = own_names(columns).join(",");
    for name in &columns.features {
        if columns.has_sides {
            header.extend([",white.", name, ",black.", name]);
        } else {
            header.extend([",", name]);
        }
    }
    header + "\n"
}

pub fn rows(columns: &Columns, number: u32, game: &LabelledGame, count: usize) -> String {
    let mut text = String::new();
    columns.each_position(game, count, |position| {
        write_row(&mut text, columns, number, game, &position).expect("a string takes any text");
    });
    text
}

fn write_row(
    text: &mut String,
    columns: &Columns,
    number: u32,
    game: &LabelledGame,
    position: &Position,
) -> fmt::Result {
    let Position { board, history, .. } = position;
    let (ply, turn) = (board.ply(), ["white", "black"][board.turn().index()]);
    write!(
        text,
        "{number},{ply},{turn},\"{}{history}\",",
        board.header(None)
    )?;
    if let Some(score) = position.verdict.score {
        write!(text, "{score}")?;
    }
    let (best, played) = (position.best_string(), board.spell(position.played));
    let ending = game.game.outcome.map_or("cut", |_| "finished");
    let (result, phase) = (game.game.result(), board.start_share() as f32);
    write!(text, ",{best},{played},{result},{ending},{phase}")?;
    write_list(text, &board.layout(), |text, placed| {
        let (piece, hex, level) = (placed.piece, placed.hex, placed.level);
        write!(text, "{piece}:{}:{}:{level}", hex.q, hex.r)
    })?;
    write!(text, ",{}", position.verdict.forced)?;
    if columns.has_inputs {
        write_list(text, &position.inputs, |text, input| {
            write!(text, "{input}")
        })?;
    }
    if columns.has_policy {
        write_list(text, &position.policy, write_probability)?;
        write_list(text, &position.policy, write_move_score)?;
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

/// One more cell, with spaces between its items.
fn write_list<T>(
    text: &mut String,
    items: &[T],
    write_item: impl Fn(&mut String, &T) -> fmt::Result,
) -> fmt::Result {
    text.push(',');
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            text.push(' ');
        }
        write_item(text, item)?;
    }
    Ok(())
}

/// Debug formatting gives a tiny number an exponent in place of its zeros.
fn write_probability(text: &mut String, choice: &Choice) -> fmt::Result {
    write!(text, "{}:{:?}", choice.action, choice.probability)
}

fn write_move_score(text: &mut String, choice: &Choice) -> fmt::Result {
    let forced = f32::from(choice.verdict.forced) * f32::INFINITY;
    let score = choice.verdict.score.unwrap_or(forced);
    write!(text, "{}:{score}", choice.action)
}
