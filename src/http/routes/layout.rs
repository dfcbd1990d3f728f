//! Boards in a form that a page can draw without knowing the rules.

use serde::Serialize;
use utoipa::ToSchema;

use crate::hive::{Board, Hex};

/// Axial coordinates of a pointy-topped hexagon: east is (1, 0) and south-east (0, 1).
#[derive(Clone, Copy, Serialize, ToSchema)]
#[schema(as = Cell)]
pub struct Coordinates {
    q: i32,
    r: i32,
}

impl From<Hex> for Coordinates {
    fn from(Hex { q, r }: Hex) -> Self {
        Self { q, r }
    }
}

#[derive(Serialize, ToSchema)]
pub struct PlacedPiece {
    pub piece: String,
    #[serde(flatten)]
    pub cell: Coordinates,
    /// 0 on the ground.
    level: u8,
}

/// The pieces in play, lowest first, which is the order to draw them in.
pub fn pieces(board: &Board) -> Vec<PlacedPiece> {
    let mut layout = board.layout();
    layout.sort_by_key(|placed| placed.level);
    layout
        .into_iter()
        .map(|placed| PlacedPiece {
            piece: placed.piece.to_string(),
            cell: placed.hex.into(),
            level: placed.level,
        })
        .collect()
}

#[derive(Serialize, ToSchema)]
pub struct Diagram {
    /// The UHP game string.
    game: String,
    pieces: Vec<PlacedPiece>,
}

impl From<&Board> for Diagram {
    fn from(board: &Board) -> Self {
        Self {
            game: board.to_string(),
            pieces: pieces(board),
        }
    }
}
