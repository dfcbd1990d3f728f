//! The native part of the Python package `hivetune`. Its doc comments are the docstrings, and
//! `python/hivetune/_hivetune.pyi` has its types.

mod board;
mod encoding;
mod errors;
mod games;
mod layers;
mod model;
mod moves;
mod outcome;

#[pyo3::pymodule]
mod _hivetune {
    use hivetune_core::hive;
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        board::{Board, feature_names},
        errors::IllegalMoveError,
        games::Games,
        model::{Model, SearchResult},
        moves::Move,
        outcome::Outcome,
    };

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("__version__", env!("CARGO_PKG_VERSION"))?;
        module.add("ACTIONS", hive::ACTIONS)?;
        module.add("INPUTS", hive::INPUTS)?;
        module.add("SYMMETRIES", hive::Symmetry::COUNT)
    }
}
