//! Hives that test the edges of the wrapping grid.

use hivetune_core::hive::{Board, Bug, Color, GameType, Hex, Move};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{game, plain};

/// For each direction, the way to write one step forward and one step back.
const AXES: [(&str, &str); 6] = [
    ("x-", "-x"),
    ("x\\", "\\x"),
    ("/x", "x/"),
    ("-x", "x-"),
    ("\\x", "x\\"),
    ("x/", "/x"),
];

#[test]
fn a_line_of_28_works_in_each_direction() {
    for (forward, back) in AXES {
        for last in [Bug::SoldierAnt, Bug::Grasshopper, Bug::Ladybug, Bug::Spider] {
            let order = |color| {
                let mut pieces: Vec<_> = GameType::MLP
                    .pieces()
                    .filter(|piece| piece.color() == color)
                    .collect();
                pieces.sort_by_key(|piece| piece.bug() == last);
                pieces.swap(0, 1);
                pieces
            };
            let (white, black) = (order(Color::White), order(Color::Black));
            let mut board = Board::new(GameType::MLP);
            board.play_str(&white[0].to_string()).unwrap();
            let mut ends = [white[0]; 2];
            for ply in 1..28 {
                let (piece, form) = if ply % 2 == 0 {
                    (white[ply / 2], back)
                } else {
                    (black[ply / 2], forward)
                };
                board
                    .play_str(&format!(
                        "{piece} {}",
                        form.replace('x', &ends[ply % 2].to_string())
                    ))
                    .unwrap();
                ends[ply % 2] = piece;
                plain::assert_agrees(&board);
            }
            let plain = plain::Plain::of(&board);
            assert_eq!(
                plain
                    .find(ends[0])
                    .unwrap()
                    .0
                    .distance(plain.find(ends[1]).unwrap().0),
                27
            );
        }
    }
}

#[test]
fn a_hive_can_drift_further_than_the_grid_is_wide() {
    for (direction, (forward, back)) in AXES.into_iter().enumerate() {
        let step =
            |form: &str, piece: &str, from: &str| format!(";{piece} {}", form.replace('x', from));
        let rest = [
            step(forward, "bG1", "wG1"),
            step(back, "wQ", "wG1"),
            step(forward, "bQ", "bG1"),
        ];
        let mut board = game("Base", &format!("wG1{}", rest.concat()));
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let unit = Hex { q: 0, r: 0 }.neighbors()[direction];
        // Four times the distance travelled in the chosen direction.
        let along = |hex: Hex| (2 * hex.q + hex.r) * (2 * unit.q + unit.r) + 3 * hex.r * unit.r;
        let mut travelled = 0;
        // The four pieces shuffle along, with some noise to get out of dead ends,
        // until each has gone 70 cells: twice around the grid.
        while travelled < 70 * 4 * 4 {
            let plain = plain::Plain::of(&board);
            let moves = board
                .legal_moves()
                .into_iter()
                .zip(plain::destinations(&board));
            let gains = moves.filter_map(|(mv, (piece, to))| {
                Some((along(to) - along(plain.find(piece)?.0), mv))
            });
            let mut gains: Vec<_> = gains.into_iter().collect();
            // Neither player may be left with nothing but placements.
            gains.retain(|&(_, mv)| keeps_moving(&mut board, mv, 4));
            let (gain, mv) = gains
                .into_iter()
                .max_by_key(|(gain, _)| gain + rng.random_range(0..12))
                .unwrap();
            board.play(mv).unwrap();
            plain::assert_agrees(&board);
            travelled += gain;
        }
    }
}

fn keeps_moving(board: &mut Board, mv: Move, plies: u32) -> bool {
    if !mv.piece().is_some_and(|piece| board.in_play(piece)) {
        return false;
    }
    board.play_unchecked(mv);
    let goes_on = plies == 0
        || board
            .legal_moves()
            .into_iter()
            .any(|next| keeps_moving(board, next, plies - 1));
    board.undo();
    goes_on
}
