//! Reads the games of an `.npz` file back, so that they serve again.
//!
//! The rows are the data, however a user has filtered, shuffled or edited them. The strings in
//! `games` give only the moves.

mod array;
mod rows;

use std::fs::File;
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Context, ensure};

use crate::fit::TrainingGame;
use crate::formats::lines::Lines;
use crate::formats::table::{self, Reader};
use crate::hive::{Board, GameType, Outcome};
use crate::search::SearchScore;
use rows::{Ending, Handle, Row, Rows};

/// Rows that are not in the order of their games are sorted in memory, at 24 bytes each. So are
/// those of one game.
const MOST_ROWS_IN_MEMORY: u64 = 50_000_000;
/// A game string has its type, its state and its turn before the moves.
const HEADER_FIELDS: usize = 3;

pub fn is_npz(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("npz"))
}

/// Whether it is CSV with a row for each position, which must not be taken for a list of games.
pub fn is_csv_of_positions(path: &Path) -> bool {
    let is_header = |row: &table::Row| {
        let has = |name| row.cells().any(|cell| table::column_name(cell) == name);
        has("game") && has("ply") && has("position")
    };
    let has_header = |file| matches!(Reader::find(Lines::new(file), is_header), Ok(Some(_)));
    path.is_file() && File::open(path).is_ok_and(has_header)
}

/// Hands over one game at a time, until `take` has had enough. A game without rows is left out.
pub fn read_games(
    path: &Path,
    mut take: impl FnMut(GameType, TrainingGame) -> ControlFlow<()>,
) -> anyhow::Result<()> {
    let (mut handle, mut handles) = (Handle::open(path)?, rows::open_handles(path)?);
    let rows = Rows::open(&mut handles)?;
    let mut rows: Box<dyn Iterator<Item = anyhow::Result<Row>>> = if is_in_order(&mut handle)? {
        Box::new(rows)
    } else {
        Box::new(sorted(rows)?.into_iter().map(Ok))
    };
    let mut strings = handle.texts("games")?.required()?;

    let mut next = rows.next().transpose()?;
    for number in 0..=u32::MAX {
        let Some(first) = next else { break };
        let string = strings.next()?.with_context(|| {
            format!(
                "a row is of game {}, but the array games has {number}",
                first.game
            )
        })?;
        let mut own = Vec::new();
        while let Some(row) = next.take_if(|row| row.game == number) {
            own.push(row);
            ensure!(
                own.len() as u64 <= MOST_ROWS_IN_MEMORY,
                "game {number} has more than {MOST_ROWS_IN_MEMORY} rows"
            );
            next = rows.next().transpose()?;
        }
        if own.is_empty() {
            continue;
        }
        let game = SavedGame::parse(&string, &own).with_context(|| format!("game {number}"))?;
        let flow = each_copy(own, |rows| {
            take(game.board.game_type(), game.with_rows(rows))
        });
        if flow.is_break() {
            break;
        }
    }
    Ok(())
}

fn is_in_order(handle: &mut Handle) -> anyhow::Result<bool> {
    let (mut games, mut previous) = (handle.numbers("game")?, 0_u32);
    while let Some(game) = games.next_whole()? {
        if game < previous {
            return Ok(false);
        }
        previous = game;
    }
    Ok(true)
}

fn sorted(rows: Rows) -> anyhow::Result<Vec<Row>> {
    ensure!(
        rows.count <= MOST_ROWS_IN_MEMORY,
        "more than {MOST_ROWS_IN_MEMORY} rows must be sorted by game"
    );
    let mut rows = rows.collect::<anyhow::Result<Vec<Row>>>()?;
    rows.sort_unstable_by_key(|row| row.game);
    Ok(rows)
}

/// A game has one result, and each of its positions once. So rows that repeat a position, or give
/// another result, make further copies of it. The rows of a copy are in the order of their plies.
fn each_copy(
    mut rows: Vec<Row>,
    mut take: impl FnMut(&[Row]) -> ControlFlow<()>,
) -> ControlFlow<()> {
    rows.sort_by_key(|row| row.ply);
    while let Some(ending) = rows.first().map(|row| row.ending) {
        let alike: Vec<Row> = rows.extract_if(.., |row| row.ending == ending).collect();
        let mut repeats: Vec<&[Row]> = alike.chunk_by(|a, b| a.ply == b.ply).collect();
        while !repeats.is_empty() {
            let copy: Vec<Row> = repeats
                .iter_mut()
                .filter_map(|rows| rows.split_off_first().copied())
                .collect();
            take(&copy)?;
            repeats.retain(|rows| !rows.is_empty());
        }
    }
    ControlFlow::Continue(())
}

struct SavedGame {
    board: Board,
    /// The state of its string, which may be a result that is not on the board.
    stated: Option<Outcome>,
}

impl SavedGame {
    /// Checks that the rows are of this game.
    fn parse(string: &str, rows: &[Row]) -> anyhow::Result<Self> {
        let board: Board = string.parse()?;
        let fields: Vec<&str> = string.split(';').collect();
        for row in rows {
            let played = fields.get(HEADER_FIELDS + usize::from(row.ply));
            let ply = u32::from(row.ply);
            ensure!(ply < board.ply(), "it has no ply {ply}");
            ensure!(
                played.is_some_and(|played| row.may_have_played(played)),
                "`played` has another move at ply {ply}; `game` must be each row's place in `games`"
            );
        }
        let outcomes = [Outcome::WhiteWins, Outcome::BlackWins, Outcome::Draw];
        let stated = outcomes
            .into_iter()
            .find(|outcome| fields.get(1) == Some(&outcome.to_string().as_str()));
        Ok(Self { board, stated })
    }

    /// `rows` are one copy, and so not empty.
    fn with_rows(&self, rows: &[Row]) -> TrainingGame {
        let (first, plies) = (u32::from(rows[0].ply), self.board.ply());
        let has_row = |ply: &u32| rows.binary_search_by_key(ply, |row| row.ply.into()).is_ok();
        let mut game = TrainingGame {
            moves: self.board.moves().collect(),
            opening_plies: first,
            left_out: (first..plies).filter(|ply| !has_row(ply)).collect(),
            scores: vec![SearchScore::NONE; plies as usize],
            // A side that has no row left is taken to have the other's unit.
            in_elo: [rows[0].in_elo; 2],
            outcome: match rows[0].ending {
                Ending::Unstated => self.stated,
                Ending::Cut => None,
                Ending::Finished(outcome) => Some(outcome),
            },
        };
        for row in rows {
            let (ply, for_white) = (usize::from(row.ply), f64::from(row.score));
            if !for_white.is_nan() {
                game.scores[ply] = SearchScore::new([for_white, -for_white][ply % 2]);
            }
            game.in_elo[ply % 2] = row.in_elo;
        }
        if game.scores.iter().all(|&score| score == SearchScore::NONE) {
            game.scores.clear();
        }
        game
    }
}
