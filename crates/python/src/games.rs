//! `hivetune.Games`

use std::mem;

use hivetune_core::hive::{self, Color, GameType, MAX_PLIES};
use hivetune_core::seed::{self, Stream};
use numpy::{Element, PyArray1, PyArrayMethods};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyIterator, PyList};
use rand::RngExt;

use crate::board::{Board, move_of_action};
use crate::encoding::{self, Array};
use crate::errors::{IllegalMoveError, in_range, value_error};

/// So many boards and their masks take about 2 GB.
const MOST_GAMES: usize = 1 << 17;

type Vector<'py, T> = Bound<'py, PyArray1<T>>;

/// `count` games that are stepped at once, with NumPy arrays in and out.
///
/// A game that ends, or reaches `max_plies`, is replaced by an empty board in the same step.
/// `seed` decides `random_actions()`. `games[i]` is a copy of one board.
#[pyclass(module = "hivetune")]
pub struct Games {
    game_type: GameType,
    max_plies: u32,
    /// None of them is over, so each has a legal move.
    boards: Vec<hive::Board>,
    /// Those that the last step ended, each with its index.
    ended: Vec<(usize, hive::Board)>,
    random: Stream,
}

/// What a step gives besides the new positions, for each game.
#[derive(Default)]
struct Results {
    rewards: Vec<f32>,
    terminated: Vec<bool>,
    truncated: Vec<bool>,
}

#[pymethods]
impl Games {
    #[new]
    #[pyo3(signature = (count, game_type = "Base+MLP", *, max_plies = 200, seed = 0))]
    fn new(count: i64, game_type: &str, max_plies: i64, seed: u64) -> PyResult<Self> {
        let game_type = game_type.parse().map_err(value_error)?;
        let count = in_range("count", count, 1..=MOST_GAMES)?;
        Ok(Self {
            game_type,
            max_plies: in_range("max_plies", max_plies, 1..=MAX_PLIES)?,
            boards: vec![hive::Board::new(game_type); count],
            ended: Vec::new(),
            random: seed::stream(seed, "random actions", [0, 0]),
        })
    }

    fn __len__(&self) -> usize {
        self.boards.len()
    }

    fn __getitem__(&self, index: isize) -> PyResult<Board> {
        Ok(Board(self.boards[self.place(index)?].clone()))
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        PyList::new(py, self.boards.iter().cloned().map(Board))?.try_iter()
    }

    fn __repr__(&self) -> String {
        format!("<Games: {} of {}>", self.boards.len(), self.game_type)
    }

    /// Makes one game go on from a copy of `board`, such as an opening.
    fn set_board(&mut self, index: isize, board: &Board) -> PyResult<()> {
        let (place, board) = (self.place(index)?, &board.0);
        if board.game_type() != self.game_type {
            let (given, expected) = (board.game_type(), self.game_type);
            return Err(value_error(format!(
                "the board is of {given}, not {expected}"
            )));
        }
        if board.outcome().is_some() || board.ply() >= self.max_plies {
            return Err(value_error("that game is over, or has reached max_plies"));
        }
        self.boards[place] = board.clone();
        Ok(())
    }

    /// The final board of each game that the last step ended, by its index.
    #[getter]
    fn ended<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let ended = self.ended.iter();
        let boards = ended.map(|(index, board)| (index, Board(board.clone())));
        boards.into_py_dict(py)
    }

    /// Empties every board, and returns `(observations, masks)`.
    fn reset<'py>(&mut self, py: Python<'py>) -> PyResult<(Array<'py, i8>, Array<'py, bool>)> {
        self.boards.fill(hive::Board::new(self.game_type));
        self.ended.clear();
        Ok((self.observations(py)?, self.legal_masks(py)?))
    }

    /// Plays one action in each game, and returns a `Step`.
    ///
    /// If any action is illegal, it raises `IllegalMoveError` and no game changes.
    fn step<'py>(&mut self, actions: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let py = actions.py();
        let actions = self.read_actions(actions)?;
        let results = py.detach(|| self.play(&actions))?;
        py.import("hivetune.arrays")?.getattr("Step")?.call1((
            self.observations(py)?,
            self.legal_masks(py)?,
            PyArray1::from_vec(py, results.rewards),
            PyArray1::from_vec(py, results.terminated),
            PyArray1::from_vec(py, results.truncated),
        ))
    }

    /// The shape is (games, 28, 7): for each piece, the mover's first, its `OBSERVATION_COLUMNS`.
    fn observations<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, i8>> {
        encoding::observations(py, &self.boards)
    }

    /// The shape is (games, `ACTIONS`): whether each action is legal.
    fn legal_masks<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, bool>> {
        encoding::legal_masks(py, &self.boards)
    }

    /// `(actions, offsets)`: the legal actions of game `i` are `actions[offsets[i]:offsets[i + 1]]`.
    fn legal_actions<'py>(&self, py: Python<'py>) -> (Vector<'py, i64>, Vector<'py, i64>) {
        self.sparse_rows(py, |board, actions| {
            let legal = board.legal_moves();
            actions.extend(legal.iter().map(|&mv| board.action(mv) as i64));
        })
    }

    /// One legal action of each game, each as likely as another.
    fn random_actions<'py>(&mut self, py: Python<'py>) -> Vector<'py, i64> {
        let choose = |board: &hive::Board| {
            let legal = board.legal_moves();
            board.action(legal[self.random.random_range(0..legal.len() as u32) as usize]) as i64
        };
        PyArray1::from_vec(py, py.detach(|| self.boards.iter().map(choose).collect()))
    }

    /// For each game, whether White moves next.
    fn white_to_move<'py>(&self, py: Python<'py>) -> Vector<'py, bool> {
        let boards = self.boards.iter();
        PyArray1::from_iter(py, boards.map(|board| board.turn() == Color::White))
    }

    /// `(inputs, offsets)`: each game's `Board.inputs()`, as a sparse matrix by rows.
    fn inputs<'py>(&self, py: Python<'py>) -> (Vector<'py, u16>, Vector<'py, i64>) {
        self.sparse_rows(py, |board, inputs| inputs.extend(board.sparse_inputs()))
    }
}

impl Games {
    /// A negative index counts from the end.
    fn place(&self, index: isize) -> PyResult<usize> {
        let count = self.boards.len();
        let start = if index < 0 { count } else { 0 };
        let place = start
            .checked_add_signed(index)
            .filter(|&place| place < count);
        place.ok_or_else(|| PyIndexError::new_err(format!("there is no game {index} of {count}")))
    }

    /// Takes integers of any width, in an array or a list.
    fn read_actions(&self, actions: &Bound<'_, PyAny>) -> PyResult<Vec<i64>> {
        let py = actions.py();
        let array = py.import("numpy")?.call_method1("asarray", (actions,))?;
        let (shape, count) = (array.getattr("shape")?, self.boards.len());
        if !shape.eq((count,))? {
            let message = format!("actions must have the shape ({count},), not {shape}");
            return Err(value_error(message));
        }
        let casting = [("casting", "same_kind")].into_py_dict(py)?;
        let integers = array.call_method("astype", ("int64",), Some(&casting))?;
        Ok(integers.cast::<PyArray1<i64>>()?.to_vec()?)
    }

    fn play(&mut self, actions: &[i64]) -> PyResult<Results> {
        let mut moves = Vec::with_capacity(actions.len());
        for (index, (board, &action)) in self.boards.iter().zip(actions).enumerate() {
            moves.push(move_of_action(board, action).ok_or_else(|| {
                IllegalMoveError::new_err(format!("action {action} is not legal in game {index}"))
            })?);
        }
        self.ended.clear();
        let mut results = Results::default();
        for (index, (board, mv)) in self.boards.iter_mut().zip(moves).enumerate() {
            let mover = board.turn();
            board.play_unchecked(mv);
            let outcome = board.outcome();
            let is_cut = outcome.is_none() && board.ply() >= self.max_plies;
            results
                .rewards
                .push(match outcome.and_then(hive::Outcome::winner) {
                    Some(winner) if winner == mover => 1.0,
                    Some(_) => -1.0,
                    None => 0.0,
                });
            results.terminated.push(outcome.is_some());
            results.truncated.push(is_cut);
            if outcome.is_some() || is_cut {
                let last = mem::replace(board, hive::Board::new(self.game_type));
                self.ended.push((index, last));
            }
        }
        Ok(results)
    }

    /// The items that `add_row` appends for each board, and where each row starts.
    fn sparse_rows<'py, T: Element>(
        &self,
        py: Python<'py>,
        add_row: impl Fn(&hive::Board, &mut Vec<T>) + Sync,
    ) -> (Vector<'py, T>, Vector<'py, i64>) {
        let (mut items, mut offsets) = (Vec::new(), vec![0]);
        py.detach(|| {
            for board in &self.boards {
                add_row(board, &mut items);
                offsets.push(items.len() as i64);
            }
        });
        (
            PyArray1::from_vec(py, items),
            PyArray1::from_vec(py, offsets),
        )
    }
}
