//! A C interface to `hivetune-core`. `include/hivetune.h` is generated from it, so its doc
//! comments are written for C.
//!
//! # Safety
//! Each pointer that is passed in is null or valid: a string ends in a zero, a board or a model
//! came from this library and has not been freed, and no two threads use one board at once.

#![allow(
    clippy::missing_safety_doc,
    reason = "one rule holds for every function"
)]

mod board;
mod boundary;
mod model;

pub use board::*;
pub use boundary::{HIVETUNE_ERROR, HIVETUNE_OK, hivetune_last_error, hivetune_version};
pub use model::*;
