//! Positions as numbers. `docs/python.md` defines them.

use hivetune_core::hive::{ACTIONS, Board, PIECES};
use numpy::{Element, PyArray1, PyArrayDyn, PyArrayMethods};
use pyo3::prelude::*;

/// The names are `OBSERVATION_COLUMNS` in Python.
const COLUMNS: usize = 7;
const IN_HAND: [i8; COLUMNS] = [1, 0, 0, 0, 0, 0, 0];

pub type Array<'py, T> = Bound<'py, PyArrayDyn<T>>;

/// Hands the items over to NumPy without a copy.
pub fn array<'py, T: Element>(
    py: Python<'py>,
    items: Vec<T>,
    shape: &[usize],
) -> PyResult<Array<'py, T>> {
    PyArray1::from_vec(py, items).reshape(shape)
}

pub fn observations<'py>(py: Python<'py>, boards: &[Board]) -> PyResult<Array<'py, i8>> {
    let all = py.detach(|| boards.iter().map(observe).collect::<Vec<_>>());
    let shape = [boards.len(), PIECES, COLUMNS];
    array(py, all.into_flattened().into_flattened(), &shape)
}

pub fn legal_masks<'py>(py: Python<'py>, boards: &[Board]) -> PyResult<Array<'py, bool>> {
    let masks = py.detach(|| {
        let mut masks = vec![false; boards.len() * ACTIONS];
        for (board, mask) in boards.iter().zip(masks.chunks_mut(ACTIONS)) {
            for &mv in &board.legal_moves() {
                mask[board.action(mv)] = true;
            }
        }
        masks
    });
    array(py, masks, &[boards.len(), ACTIONS])
}

fn observe(board: &Board) -> [[i8; COLUMNS]; PIECES] {
    let viewer = board.turn();
    let mut rows = [[0; COLUMNS]; PIECES];
    for piece in board.game_type().pieces() {
        rows[piece.number_for(viewer)] = IN_HAND;
    }
    let layout = board.layout();
    let first = layout
        .iter()
        .min_by_key(|placed| placed.piece.number_for(viewer));
    let Some(origin) = first.map(|placed| placed.hex) else {
        return rows;
    };
    let climbers: Vec<_> = layout.iter().filter(|placed| placed.level > 0).collect();
    for placed in &layout {
        let is_covered = climbers
            .iter()
            .any(|above| above.hex == placed.hex && above.level > placed.level);
        rows[placed.piece.number_for(viewer)] = [
            0,
            1,
            (placed.hex.q - origin.q) as i8,
            (placed.hex.r - origin.r) as i8,
            placed.level as i8,
            is_covered.into(),
            (board.last_moved() == Some(placed.piece)).into(),
        ];
    }
    rows
}
