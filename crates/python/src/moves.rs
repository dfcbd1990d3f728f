//! `hivetune.Move`

use hivetune_core::hive::{self, Spelling};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyString;

use crate::errors::{IllegalMoveError, value_error};

/// A move. As a string it is in UHP notation, and on any board it means what that text does.
///
/// A board spells each of its moves in one way, so moves from one position compare as expected.
#[pyclass(module = "hivetune", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Move(pub Spelling);

/// One object for each spelling, so that listing moves allocates only the list.
static SHARED: [PyOnceLock<Py<Move>>; Spelling::SLOTS] =
    [const { PyOnceLock::new() }; Spelling::SLOTS];

impl Move {
    pub fn shared(py: Python<'_>, spelling: Spelling) -> PyResult<&'static Py<Move>> {
        SHARED[spelling.index()].get_or_try_init(py, || Py::new(py, Move(spelling)))
    }
}

#[pymethods]
impl Move {
    /// The piece that is placed, moved or thrown, such as `"wA1"`; None for a pass.
    #[getter]
    fn piece(&self) -> Option<String> {
        self.0.piece().map(|piece| piece.to_string())
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Move {}>", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (usize,))> {
        Ok((
            py.get_type::<Self>().getattr("_restore")?,
            (self.0.index(),),
        ))
    }

    #[staticmethod]
    fn _restore(index: usize) -> PyResult<Self> {
        let spelling = Spelling::from_index(index);
        spelling.map(Self).ok_or_else(|| value_error("not a move"))
    }
}

/// What a `Move` or its text names on `board`, legal or not.
pub fn read(board: &hive::Board, given: &Bound<'_, PyAny>) -> PyResult<hive::Move> {
    let parsed = if let Ok(mv) = given.cast::<Move>() {
        board.resolve(mv.get().0)
    } else if let Ok(text) = given.cast::<PyString>() {
        board.parse_move(&text.to_cow()?)
    } else {
        let found = given.get_type().name()?;
        let message = format!("expected a Move or its text, not {found}");
        return Err(PyTypeError::new_err(message));
    };
    parsed.map_err(|cause| IllegalMoveError::new_err(cause.to_string()))
}

/// As [`read`], for a legal move only.
pub fn read_legal(board: &hive::Board, given: &Bound<'_, PyAny>) -> PyResult<hive::Move> {
    let mv = read(board, given)?;
    board.check(mv).map_err(|rule| refusal(given, rule))?;
    Ok(mv)
}

pub fn refusal(given: &Bound<'_, PyAny>, rule: hive::IllegalMove) -> PyErr {
    IllegalMoveError::new_err(format!("{given}: {rule}"))
}
