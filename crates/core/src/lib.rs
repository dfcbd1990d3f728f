//! The rules of Hive ([`hive`]), the models that hivetune tunes ([`eval`]) and the search that
//! plays them ([`search`]).

pub mod eval;
pub mod hive;
pub mod search;
#[doc(hidden)]
pub mod seed;
