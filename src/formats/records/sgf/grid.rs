//! Boardspace's lettered columns and numbered rows, laid over our board.

use crate::hive::{Board, Piece, Placed};

/// The older board has this many columns and rows, and wraps around. The newer has no edge,
/// but no real hive is wide enough to tell the two apart.
const SIZE: i32 = 26;

/// A column and a row.
pub(super) type GridPlace = (i32, i32);

/// From a reference piece to the cell that each spelling names.
const PLACES: [(GridPlace, &str, &str); 7] = [
    ((0, 0), "", ""),
    ((1, 0), "", "-"),
    ((1, 1), "", "/"),
    ((0, -1), "", "\\"),
    ((-1, 0), "-", ""),
    ((-1, -1), "/", ""),
    ((0, 1), "\\", ""),
];

/// From two words in lower case. The columns before `a` are `1a`, `2a` and so on, and those
/// after `z` are `1z`, `2z`.
pub(super) fn parse_cell(words: &[&str]) -> Option<GridPlace> {
    let [column, row, ..] = words else {
        return None;
    };
    let beyond = |letter| Some(i32::from(column.strip_suffix(letter)?.parse::<u16>().ok()?));
    let column = match column.parse::<char>() {
        Ok(letter) => letter as i32 - 'a' as i32,
        Err(_) if column.ends_with('a') => -beyond('a')?,
        Err(_) => SIZE - 1 + beyond('z')?,
    };
    Some((column, row.parse::<i16>().ok()?.into()))
}

/// Where the pieces are.
#[derive(Default)]
pub(super) struct Grid {
    layout: Vec<Placed>,
    /// The cell that the layout calls (0, 0).
    origin: GridPlace,
}

impl Grid {
    /// Follows the board after a move or a take-back.
    pub fn update(&mut self, board: &Board) {
        self.layout = board.layout();
    }

    /// Lines the grid up so that `piece` is on `cell`. A layout shifts when its hive drifts far.
    pub fn align(&mut self, piece: Piece, (column, row): GridPlace) {
        if let Some(placed) = self.layout.iter().find(|placed| placed.piece == piece) {
            self.origin = (column - placed.hex.q, row + placed.hex.r);
        }
    }

    /// The highest piece on a cell, other than `except`.
    pub fn top(&self, (column, row): GridPlace, except: Option<Piece>) -> Option<Piece> {
        let is_there = |placed: &&Placed| {
            let right = self.origin.0 + placed.hex.q - column;
            let up = self.origin.1 - placed.hex.r - row;
            right % SIZE == 0 && up % SIZE == 0 && Some(placed.piece) != except
        };
        let stack = self.layout.iter().filter(is_there);
        stack.max_by_key(|placed| placed.level).map(|top| top.piece)
    }

    /// The move of `piece` to a cell, if that cell is on the hive or touches it.
    pub fn spell(&self, piece: Piece, (column, row): GridPlace) -> Option<String> {
        PLACES.iter().find_map(|&((right, up), before, after)| {
            let reference = self.top((column - right, row - up), Some(piece))?;
            Some(format!("{piece} {before}{reference}{after}"))
        })
    }
}
