//! When two openings are the same position, and when they are nearly so.
//!
//! Keys are stored in databases and decide which openings may prove a champion,
//! so their values must never change.

use serde::{Deserialize, Serialize};

use crate::hive::{Board, Placed};

/// Names a position whatever its rotation, reflection, translation or move
/// order. Pieces of one bug and colour are interchangeable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key(pub u64);

impl Key {
    pub fn of(board: &Board) -> Key {
        Key(mix(
            shape(&board.layout(), None) ^ board.turn().index() as u64
        ))
    }
}

/// The shape of the hive, and of the hive without each one of its pieces.
///
/// Two positions share one of these exactly when they are near neighbours: one
/// becomes the other by adding, removing, moving or replacing a single piece.
/// A set of them finds neighbours without comparing every two positions.
pub fn outlines(board: &Board) -> Vec<u64> {
    let layout = board.layout();
    let omissions = (0..layout.len()).map(Some).chain([None]);
    omissions.map(|omit| shape(&layout, omit)).collect()
}

/// The least hash of the pieces over the twelve symmetries of the grid.
fn shape(layout: &[Placed], omit: Option<usize>) -> u64 {
    let pieces = || {
        let kept = layout.iter().enumerate();
        kept.filter(move |&(index, _)| Some(index) != omit)
            .map(|(_, placed)| placed)
    };
    // A symmetry picks two of the three cube coordinates, and a sign.
    let cube = |placed: &Placed| [placed.hex.q, placed.hex.r, -placed.hex.q - placed.hex.r];
    let mut least = u64::MAX;
    for sign in [1, -1] {
        let corner = [0, 1, 2].map(|axis| {
            let coordinates = pieces().map(|placed| sign * cube(placed)[axis]);
            coordinates.min().unwrap_or(0)
        });
        for axes in [[0, 1], [1, 0], [1, 2], [2, 1], [2, 0], [0, 2]] {
            let hash = pieces().fold(0_u64, |sum, placed| {
                let [x, y] = axes.map(|axis| (sign * cube(placed)[axis] - corner[axis]) as u8);
                let color = placed.piece.color().index() as u8;
                let bug = placed.piece.bug().letter() as u8;
                let piece = u64::from_le_bytes([x, y, placed.level, color, bug, 0, 0, 0]);
                sum.wrapping_add(mix(piece))
            });
            least = least.min(hash);
        }
    }
    least
}

/// SplitMix64's output function.
fn mix(word: u64) -> u64 {
    let word = word.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ (word >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shape_ignores_where_the_hive_lies_but_not_how_it_is_stacked() {
        let game = "Base;InProgress;White[4];wB1;bB1 wB1-;wQ -wB1;bQ bB1-;wB2 -wQ;bG1 bQ-";
        let mut layout = game.parse::<Board>().unwrap().layout();
        let before = shape(&layout, None);
        for placed in &mut layout {
            (placed.hex.q, placed.hex.r) = (placed.hex.q + 300, placed.hex.r - 7);
        }
        assert_eq!(shape(&layout, None), before);
        layout[0].level = 1;
        assert_ne!(shape(&layout, None), before);
    }
}
