//! The rules of Hive and the notation of the Universal Hive Protocol (UHP).
//!
//! ```
//! use hivetune_core::hive::{Board, GameType};
//!
//! let mut board = Board::new(GameType::BASE);
//! board.play_str("wS1")?;
//! board.play_str("bG1 -wS1")?;
//! assert_eq!(board.to_string(), "Base;InProgress;White[2];wS1;bG1 -wS1");
//! assert_eq!(board.legal_moves().len(), 15);
//! # Ok::<(), hivetune_core::hive::PlayError>(())
//! ```
//!
//! The module does no I/O. Tournament rules apply to the moves that are played: no queen on a
//! player's first turn. A game string is history, and may open with the queen.

mod action;
mod board;
mod bug;
mod cell;
mod color;
#[doc(hidden)]
pub mod cpu;
mod dirs;
mod game_string;
mod game_type;
mod generate;
mod grid;
mod history;
mod input_table;
mod inputs;
mod lanes;
mod layout;
mod legality;
mod metrics;
mod move_facts;
mod movement;
mod moves;
mod nearby;
mod notation;
mod one_hive;
mod outcome;
mod perft;
mod piece;
mod placement;
mod places;
pub(crate) mod query;
mod reach;
mod rich;
mod rings;
mod roaming;
mod shape;
mod slots;
mod spelling;
mod symmetry;
mod tactics;
mod tallies;
mod target;
mod throws;
mod zobrist;

pub use action::{ACTIONS, PIECES};
pub use board::{Board, MAX_PLIES};
pub use bug::{Bug, ParseBugError};
pub use color::Color;
pub use game_string::GameStringError;
#[doc(hidden)]
pub use game_string::is_turn;
pub use game_type::{GameType, ParseGameTypeError};
#[doc(hidden)]
pub use history::opens_with_queen;
pub use input_table::{FIRST_INPUTS, INPUTS, Input, InputGroup};
pub use layout::{Hex, Placed};
pub use legality::IllegalMove;
pub use metrics::Metrics;
#[doc(hidden)]
pub use metrics::{Activity, Attackers};
#[doc(hidden)]
pub use move_facts::{MOVE_FACTS, MoveFacts};
pub use moves::{Move, MoveList};
pub use notation::{ParseMoveError, PlayError};
pub use outcome::Outcome;
pub use piece::{ParsePieceError, Piece};
#[doc(hidden)]
pub use slots::{Inputs, Slot};
pub use spelling::Spelling;
pub use symmetry::Symmetry;
#[doc(hidden)]
pub use tallies::{Metric, Tallies};

/// The start of a user's text, fit to be quoted in a one-line message.
#[doc(hidden)]
pub fn excerpt(text: &str) -> String {
    const LENGTH: usize = 60;
    let mut excerpt = String::new();
    for (index, character) in text.chars().enumerate() {
        if index == LENGTH {
            excerpt.push('…');
            break;
        } else if character.is_control() {
            excerpt.extend(character.escape_default());
        } else {
            excerpt.push(character);
        }
    }
    excerpt
}
