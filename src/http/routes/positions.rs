//! The positions of a game, each with the move that led to it.

use serde::Serialize;
use utoipa::ToSchema;

use super::layout::{self, Coordinates, PlacedPiece};
use crate::{
    hive::{Board, GameType, Hex, Move, Outcome, Placed},
    store::query::GameOutcome,
};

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

/// A move with both of its ends.
#[derive(Serialize, ToSchema)]
pub struct MoveOnBoard {
    #[serde(rename = "move")]
    text: String,
    /// Null for a pass.
    pub piece: Option<String>,
    /// Null if the piece comes from the hand.
    pub from: Option<Coordinates>,
    pub to: Option<Coordinates>,
}

impl MoveOnBoard {
    /// The move must be legal. The board is left as it was.
    pub fn new(board: &mut Board, mv: Move) -> Self {
        let (text, before) = (board.move_string(mv), board.layout());
        board.play_unchecked(mv);
        let after = board.layout();
        board.undo();
        let find = |layout: &[Placed], piece| {
            let placed = layout.iter().find(|placed| Some(placed.piece) == piece);
            placed.map(|placed| placed.hex)
        };
        // A hive that has drifted far is shifted as a whole, which a piece that stays reveals.
        let stays = before
            .iter()
            .find(|placed| Some(placed.piece) != mv.piece());
        let shift = stays.and_then(|stays| Some((stays.hex, find(&after, Some(stays.piece))?)));
        let to = find(&after, mv.piece()).map(|to| match shift {
            Some((old, new)) => Hex {
                q: to.q + old.q - new.q,
                r: to.r + old.r - new.r,
            },
            None => to,
        });
        Self {
            text,
            piece: mv.piece().map(|piece| piece.to_string()),
            from: find(&before, mv.piece()).map(Into::into),
            to: to.map(Into::into),
        }
    }
}

/// Every piece of a game type.
pub fn hand(game_type: GameType) -> Vec<String> {
    game_type.pieces().map(|piece| piece.to_string()).collect()
}

pub fn outcome_name(outcome: Outcome) -> &'static str {
    let outcome = match outcome {
        Outcome::WhiteWins => GameOutcome::WhiteWins,
        Outcome::BlackWins => GameOutcome::BlackWins,
        Outcome::Draw => GameOutcome::Draw,
    };
    outcome.name()
}

/// The positions of a game from one ply on. That of ply 0 is the empty board.
pub fn of_game(game: &Board, first_ply: usize) -> Vec<Position> {
    let mut board = Board::new(game.game_type());
    let mut positions = Vec::new();
    if first_ply == 0 {
        positions.push(of(&board));
    }
    for (ply, played) in (1..).zip(game.moves()) {
        if ply >= first_ply {
            positions.push(after(&mut board, played));
        } else {
            board.play_unchecked(played);
        }
    }
    positions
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
