//! The positions of a game, each with the move that led to it.

use serde::Serialize;
use utoipa::ToSchema;

use super::layout::{self, Coordinates, PlacedPiece};
use crate::hive::{Board, Move};

#[derive(Serialize, ToSchema)]
pub struct Position {
    ply: u32,
    /// The move that led here.
    #[serde(rename = "move")]
    played: Option<String>,
    piece: Option<String>,
    /// Null if the piece came from the hand.
    pub from: Option<Coordinates>,
    pub to: Option<Coordinates>,
    pieces: Vec<PlacedPiece>,
}

/// A position that no move has led to.
pub fn of(board: &Board) -> Position {
    Position {
        ply: board.ply(),
        played: None,
        piece: None,
        from: None,
        to: None,
        pieces: layout::pieces(board),
    }
}

/// Plays a move that is known to be legal.
pub fn after(board: &mut Board, mv: Move) -> Position {
    let piece = mv.piece().map(|piece| piece.to_string());
    let cell_in = |pieces: &[PlacedPiece]| {
        let moved = pieces
            .iter()
            .find(|placed| Some(&placed.piece) == piece.as_ref());
        moved.map(|placed| placed.cell)
    };
    let (played, from) = (board.move_string(mv), cell_in(&layout::pieces(board)));
    board.play_unchecked(mv);
    let position = of(board);
    Position {
        played: Some(played),
        from,
        to: cell_in(&position.pieces),
        piece,
        ..position
    }
}
