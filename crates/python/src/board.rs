//! `hivetune.Board`

use std::slice;

use hivetune_core::eval::{FeatureSet, Meter};
use hivetune_core::hive::{self, Color, GameType, Hex, Symmetry};
use numpy::PyArray1;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyType};

use crate::encoding;
use crate::errors::{IllegalMoveError, in_range, value_error};
use crate::moves::{self, Move};
use crate::outcome::{Outcome, color_name};

/// A game of Hive, from a game type such as `"Base+MLP"` or from a UHP game string.
///
/// As a string it is its game string. Boards are equal if they have the same position, however it
/// came about. Their hash follows the position, so keep a `copy()` as the key of a dictionary.
#[pyclass(module = "hivetune")]
pub struct Board(pub hive::Board);

#[pymethods]
impl Board {
    #[new]
    #[pyo3(signature = (game = "Base+MLP"))]
    fn new(game: &str) -> PyResult<Self> {
        game.parse().map(Self).map_err(value_error)
    }

    /// Such as `"Base+MLP"`.
    #[getter]
    fn game_type(&self) -> String {
        self.0.game_type().to_string()
    }

    /// Who moves next: `"white"` or `"black"`.
    #[getter]
    fn turn(&self) -> &'static str {
        color_name(self.0.turn())
    }

    /// The number of moves played, passes included.
    #[getter]
    fn ply(&self) -> u32 {
        self.0.ply()
    }

    /// The share of the pieces that are in hand, by which start and end weights blend.
    #[getter]
    fn phase(&self) -> f64 {
        self.0.start_share()
    }

    /// The moves played so far.
    #[getter]
    fn move_stack(&self) -> Vec<Move> {
        let line = hive::Board::new(self.0.game_type()).spell_line(self.0.moves());
        line.into_iter().map(Move).collect()
    }

    /// Every legal move: a pass alone if there is no other, and none once a queen is surrounded.
    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let legal = self.0.legal_moves();
        let mut shared = Vec::with_capacity(legal.len());
        for &mv in &legal {
            shared.push(Move::shared(py, self.0.spell(mv))?);
        }
        PyList::new(py, shared)
    }

    /// Whether a move, or its text, can be played.
    fn is_legal(&self, r#move: &Bound<'_, PyAny>) -> PyResult<bool> {
        match moves::read(&self.0, r#move) {
            Ok(mv) => Ok(self.0.is_legal(mv)),
            Err(error) if error.is_instance_of::<IllegalMoveError>(r#move.py()) => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// The one of `legal_moves()` that this text names, in any spelling.
    fn parse_move(&self, text: &Bound<'_, PyString>) -> PyResult<&'static Py<Move>> {
        Move::shared(text.py(), self.0.spell(moves::read_legal(&self.0, text)?))
    }

    /// Plays a move, or its text. If it raises `IllegalMoveError`, the board is unchanged.
    fn push(&mut self, r#move: &Bound<'_, PyAny>) -> PyResult<()> {
        let mv = moves::read(&self.0, r#move)?;
        self.0.play(mv).map_err(|rule| moves::refusal(r#move, rule))
    }

    /// Takes back the last move and returns it. Raises `IndexError` if there is none.
    fn pop(&mut self, py: Python<'_>) -> PyResult<&'static Py<Move>> {
        let undone = self.0.undo();
        let mv = undone.ok_or_else(|| PyIndexError::new_err("no move has been played"))?;
        Move::shared(py, self.0.spell(mv))
    }

    /// The last move. Raises `IndexError` if there is none.
    fn peek(&self, py: Python<'_>) -> PyResult<&'static Py<Move>> {
        self.copy().pop(py)
    }

    /// The result if a queen is surrounded or the position stands for the third time, or None.
    fn outcome(&self) -> Option<Outcome> {
        self.0.outcome().map(Outcome)
    }

    /// Whether there is an `outcome()`.
    fn is_game_over(&self) -> bool {
        self.0.outcome().is_some()
    }

    /// The `(q, r, level)` of each piece in play, by its name.
    ///
    /// `q` grows to the east and `r` to the south-east, and the ground is level 0.
    fn pieces<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let pieces = PyDict::new(py);
        for placed in self.0.layout() {
            let cell = (placed.hex.q, placed.hex.r, placed.level);
            pieces.set_item(placed.piece.to_string(), cell)?;
        }
        Ok(pieces)
    }

    /// The pieces on a cell, from the ground up.
    fn stack_at(&self, q: i32, r: i32) -> Vec<String> {
        let mut stack = self.0.layout();
        stack.retain(|placed| placed.hex == Hex { q, r });
        stack.sort_by_key(|placed| placed.level);
        stack
            .iter()
            .map(|placed| placed.piece.to_string())
            .collect()
    }

    /// The pieces that `"white"` or `"black"` has yet to place.
    fn hand(&self, color: &str) -> PyResult<Vec<String>> {
        let is_named = |&known: &Color| color_name(known).eq_ignore_ascii_case(color);
        let Some(color) = Color::ALL.into_iter().find(is_named) else {
            return Err(value_error(format!("{color:?} is neither white nor black")));
        };
        let pieces = self.0.game_type().pieces();
        let hand = pieces.filter(|&piece| piece.color() == color && !self.0.in_play(piece));
        Ok(hand.map(|piece| piece.to_string()).collect())
    }

    /// An independent board with the same moves.
    fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    /// The same game under a symmetry from 0 to 11.
    ///
    /// From 6 on, north and south are swapped first. Then the hive is turned clockwise by
    /// `symmetry % 6` sixths.
    fn transform(&self, symmetry: i64) -> PyResult<Self> {
        let number = in_range("symmetry", symmetry, 0..=Symmetry::COUNT - 1)?;
        let symmetry = Symmetry::new(number).expect("it is in range");
        Ok(Self(self.0.transformed(symmetry)))
    }

    /// 64 bits of the pieces, the turn and the piece moved last. Like bugs count alike.
    fn zobrist_hash(&self) -> u64 {
        self.0.hash()
    }

    /// The number of a legal move, below `ACTIONS`.
    fn action(&self, r#move: &Bound<'_, PyAny>) -> PyResult<usize> {
        Ok(self.0.action(moves::read_legal(&self.0, r#move)?))
    }

    /// The legal move that has this number.
    fn move_of(&self, py: Python<'_>, action: i64) -> PyResult<&'static Py<Move>> {
        let mv = move_of_action(&self.0, action)
            .ok_or_else(|| IllegalMoveError::new_err(format!("action {action} is not legal")))?;
        Move::shared(py, self.0.spell(mv))
    }

    /// The position as one row of `Games.observations()`.
    fn observation<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        encoding::observations(py, slice::from_ref(&self.0))?.get_item(0)
    }

    /// For each action, whether it is legal.
    fn legal_mask<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        encoding::legal_masks(py, slice::from_ref(&self.0))?.get_item(0)
    }

    /// The inputs of a network that are on, as in a row of `selfplay --features network`.
    ///
    /// Black's are numbered from `INPUTS`. One that holds for two pieces is there twice.
    fn inputs<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<u16>> {
        PyArray1::from_vec(py, self.0.sparse_inputs())
    }

    /// The value of each of `feature_names(features, game_type)`, from White's side.
    ///
    /// `features` is the name of a set, or the text of a feature file.
    #[pyo3(signature = (features = "rich"))]
    fn features<'py>(
        &self,
        py: Python<'py>,
        features: &str,
    ) -> PyResult<Bound<'py, PyArray1<i32>>> {
        let set: FeatureSet = features.parse().map_err(value_error)?;
        let meter = Meter::new(set, self.0.game_type());
        let mut values = vec![0; meter.features()];
        if self.0.ply() > 0 && self.0.surrounded().is_none() {
            meter.values_and_inputs(&self.0, &mut values);
        }
        Ok(PyArray1::from_vec(py, values))
    }

    /// A drawing of the position.
    fn svg<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        let drawing = this.py().import("hivetune._drawing")?;
        drawing.call_method1("svg", (this,))
    }

    fn _repr_svg_<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        Self::svg(this)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Board({:?})", self.0.to_string())
    }

    fn __eq__(&self, other: &Self) -> bool {
        let (one, other) = (&self.0, &other.0);
        one.hash() == other.hash()
            && one.game_type() == other.game_type()
            && one.last_moved() == other.last_moved()
            && one.layout() == other.layout()
    }

    fn __hash__(&self) -> u64 {
        self.0.hash()
    }

    fn __copy__(&self) -> Self {
        self.copy()
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        self.copy()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Self>(), (self.0.to_string(),))
    }
}

pub fn move_of_action(board: &hive::Board, action: i64) -> Option<hive::Move> {
    board.move_of_action(action.try_into().ok()?)
}

/// The features of a set that apply to a game type, in the order of every array of them.
///
/// `features` is the name of a set, or the text of a feature file.
#[pyfunction]
#[pyo3(signature = (features = "rich", game_type = "Base+MLP"))]
pub fn feature_names(features: &str, game_type: &str) -> PyResult<Vec<String>> {
    let set: FeatureSet = features.parse().map_err(value_error)?;
    let game_type: GameType = game_type.parse().map_err(value_error)?;
    let applying = set.features_of(game_type);
    Ok(applying.map(|feature| feature.name.clone()).collect())
}
