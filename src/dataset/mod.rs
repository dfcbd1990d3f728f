//! Training data: positions with search scores and features going out, and a user's own table of
//! features coming in. Either way it is streamed, so memory does not grow with the data.

mod csv;
mod journal;
mod npz;
mod positions;
mod saved_games;
mod spool;
mod table;
mod table_columns;
mod teacher;
mod writer;

pub use journal::Journal;
pub use positions::Columns;
pub use saved_games::{is_csv_of_positions, is_npz, read_games};
pub use table::Table;
pub use teacher::{LabelledGame, Task, Teacher};
pub use writer::{PositionWriter, PositionsError};
