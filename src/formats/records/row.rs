//! The game on one line of a list or a book: a game string, or its moves without the header.

use super::notation::{game_type_of, is_first_move, is_later_move};
use super::replay::Replay;
use super::state::{State, Stated};
use super::{Parsed, Problem};
use crate::formats::text::excerpt;
use crate::hive::{Board, GameType, is_turn};

/// What ends a cell of a table, other than the semicolon, which is also between moves.
const CELL_ENDS: [char; 4] = [',', '\t', '"', '|'];

/// The fields of a game: any of the game type, the state and the turn, and then the moves.
pub struct Row<'a>(Vec<&'a str>);

impl<'a> Row<'a> {
    /// Finds the game in one cell of the line, or else spread over its cells, as a spreadsheet
    /// leaves it. A broken game is found too, so that it is reported and not taken for a title.
    pub fn find(line: &'a str) -> Option<Row<'a>> {
        let in_one_cell = line.split(CELL_ENDS).find_map(|cell| {
            let cell = cell.trim_matches(|c: char| c == ';' || c.is_whitespace());
            let fields: Vec<_> = cell.split(';').map(str::trim).collect();
            let start = start_of_game(&fields).filter(|_| fields.len() > 1)?;
            Some(Row::of(&fields[start..]))
        });
        if in_one_cell.is_some() {
            return in_one_cell;
        }
        let cells = line.split(CELL_ENDS).flat_map(|cell| cell.split(';'));
        let fields: Vec<_> = cells
            .map(str::trim)
            .filter(|field| !field.is_empty())
            .collect();
        if let Some(start) = start_of_game(&fields) {
            return Some(Row::of(&fields[start..]));
        }
        // A game of one move, or of none, has nothing else to be known by.
        let row = Row::of(&fields);
        let first = row.0.first()?;
        let is_alone = fields.len() == 1 || !line.contains(CELL_ENDS);
        (is_first_move(first) || (is_game_type(first) && is_alone)).then_some(row)
    }

    /// The fields up to a comment, or to the notes of a book's line.
    fn of(fields: &[&'a str]) -> Row<'a> {
        let mut kept = Vec::new();
        for field in fields {
            if let Some((before, _)) = field.split_once(['#', '{']) {
                kept.extend(Some(before.trim()).filter(|before| !before.is_empty()));
                break;
            }
            kept.push(*field);
        }
        Row(kept)
    }

    /// Whether it is a whole game string, with a game type, a state and a turn.
    pub(super) fn has_header(&self) -> bool {
        self.0.get(2).is_some_and(|field| is_turn(field))
    }

    /// The position after the moves. Without a game type of its own, the pieces give it one.
    pub fn board(&self) -> Result<Board, Problem> {
        Ok(self.replay(None, &mut Stated::default())?.into_board())
    }

    /// `game_type` serves a game that names none, and `stated` is what the rest of its line says.
    pub(super) fn parse(
        &self,
        game_type: Option<GameType>,
        mut stated: Stated,
    ) -> Result<Parsed, Problem> {
        Ok(self.replay(game_type, &mut stated)?.finish(stated))
    }

    fn replay(&self, game_type: Option<GameType>, stated: &mut Stated) -> Result<Replay, Problem> {
        let mut fields = self.0.as_slice();
        let mut own_type = None;
        if let [first, rest @ ..] = fields
            && (self.has_header() || is_game_type(first))
        {
            own_type = Some(first.parse().map_err(|error| format!("{error}"))?);
            fields = rest;
        }
        if let [first, rest @ ..] = fields {
            match State::parse(first) {
                Some(state) => {
                    stated.add(state);
                    fields = rest;
                }
                None if self.has_header() => {
                    let state = excerpt(first);
                    return Err(format!("\"{state}\" is not a state such as InProgress"));
                }
                None => {}
            }
        }
        if let [first, rest @ ..] = fields
            && is_turn(first)
        {
            fields = rest;
        }
        if let [rest @ .., last] = fields
            && let Some(state) = State::parse(last)
        {
            stated.add(state);
            fields = rest;
        }

        let game_type = own_type.or(game_type);
        let game_type = game_type.unwrap_or_else(|| game_type_of(fields.iter().copied()));
        let mut replay = Replay::new(game_type);
        for text in fields {
            replay.play(text)?;
        }
        Ok(replay)
    }
}

/// Where the game begins, if a turn or a move shows that there is one. What comes before it
/// is other columns, such as a number.
fn start_of_game(fields: &[&str]) -> Option<usize> {
    let sign = fields
        .iter()
        .position(|cell| is_turn(cell) || is_later_move(cell))?;
    if is_turn(fields[sign]) {
        return Some(sign.saturating_sub(2));
    }
    let begins =
        |cell: &&str| is_game_type(cell) || State::parse(cell).is_some() || is_first_move(cell);
    Some(fields[..sign].iter().position(begins).unwrap_or(0))
}

fn is_game_type(field: &str) -> bool {
    field.parse::<GameType>().is_ok()
}
