//! The rules of Hive ([`hive`]), the models that hivetune tunes ([`eval`]), their files
//! ([`model_file`]) and the search that plays them ([`search`]).
//!
//! ```
//! use hivetune_core::search::{Limits, Searcher};
//! use hivetune_core::{Model, hive::Board};
//!
//! let mut board: Board = "Base+MLP;InProgress;White[2];wL;bP wL-".parse()?;
//! let model = Model::load("champion", board.game_type())?; // or a path
//! println!("White leads by {:.0}", model.score(&board));
//! let evaluator = model.evaluator(board.game_type());
//! let limits = Limits::nodes(10_000, 2).selective();
//! let found = Searcher::new().search(&mut board, &evaluator, limits, &mut || false).unwrap();
//! println!("{}", board.move_string(found.best));
//! # assert!(board.is_legal(found.best));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Player`] does all of that in one call, for boards of any game type.
//!
//! Only the functions named `load` and `open` read a file, and nothing reads a
//! clock, so the crate also works as WebAssembly.

pub mod eval;
pub mod hive;
pub mod model_file;
mod player;
pub mod search;
#[doc(hidden)]
pub mod seed;

pub use eval::Model;
pub use player::{Budget, BudgetError, Choice, Player};
