//! `hivetune.Outcome`

use hivetune_core::hive::{self, Color};
use pyo3::prelude::*;

pub fn color_name(color: Color) -> &'static str {
    ["white", "black"][color.index()]
}

/// How a game ended. As a string it is `WhiteWins`, `BlackWins` or `Draw`.
#[pyclass(module = "hivetune", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Outcome(pub hive::Outcome);

#[pymethods]
impl Outcome {
    /// `"white"`, `"black"`, or None for a draw.
    #[getter]
    fn winner(&self) -> Option<&'static str> {
        self.0.winner().map(color_name)
    }

    /// White's points: 1, 0.5 or 0.
    #[getter]
    fn result(&self) -> f64 {
        let winner = self.0.winner();
        winner.map_or(0.5, |winner| f64::from(winner == Color::White))
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Outcome {}>", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Option<bool>,))> {
        let white_wins = self.0.winner().map(|winner| winner == Color::White);
        Ok((py.get_type::<Self>().getattr("_restore")?, (white_wins,)))
    }

    #[staticmethod]
    fn _restore(white_wins: Option<bool>) -> Self {
        Self(match white_wins {
            Some(true) => hive::Outcome::WhiteWins,
            Some(false) => hive::Outcome::BlackWins,
            None => hive::Outcome::Draw,
        })
    }
}
