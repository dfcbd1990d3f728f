//! Holds the inputs against their definitions, written the slow and obvious way.

use rand::RngExt;

use super::*;
use crate::hive::{GameType, Hex, InputGroup, Placed};
use crate::seed;

fn positions() -> Vec<Board> {
    let random = &mut seed::stream(1, "test", [0, 0]);
    let mut positions = Vec::new();
    for game_type in GameType::ALL.repeat(3) {
        let mut board = Board::new(game_type);
        while board.ply() < 90 && board.outcome().is_none() {
            positions.extend((board.ply() > 0).then(|| board.clone()));
            let moves = board.legal_moves();
            board.play_unchecked(moves[random.random_range(0..moves.len())]);
        }
    }
    positions
}

fn way(ring: [usize; 6]) -> usize {
    let least = |ring: [usize; 6]| {
        let number = |start: usize, step: usize| {
            (0..6).fold(0, |sum, at| 3 * sum + ring[(start + step * at) % 6])
        };
        (0..6)
            .flat_map(|start| [number(start, 1), number(start, 5)])
            .min()
            .unwrap()
    };
    static WAYS: std::sync::OnceLock<Vec<usize>> = std::sync::OnceLock::new();
    let digits = |number: usize| [0, 1, 2, 3, 4, 5].map(|at| number / 3_usize.pow(at) % 3);
    let ways = WAYS.get_or_init(|| (0..729).filter(|&way| least(digits(way)) == way).collect());
    ways.binary_search(&least(ring)).unwrap()
}

fn place(hex: Hex, queen: Option<&Placed>) -> usize {
    let Some(queen) = queen else { return 9 };
    let (q, r) = (hex.q - queen.hex.q, hex.r - queen.hex.r);
    let is_in_line = q == 0 || r == 0 || q == -r;
    match (hex.distance(queen.hex), is_in_line) {
        (near @ (0 | 1), _) => near as usize,
        (2, true) => 2,
        (2, false) => 3,
        (3, true) => 4,
        (3, false) => 5,
        (4, true) => 6,
        (4, false) => 7,
        _ => 8,
    }
}

fn holds_the_hive_together(layout: &[Placed], gone: Hex) -> bool {
    let mut left: Vec<_> = layout
        .iter()
        .map(|placed| placed.hex)
        .filter(|&hex| hex != gone)
        .collect();
    let mut reached: Vec<_> = left.pop().into_iter().collect();
    while let Some(hex) = reached.pop() {
        reached.extend(left.extract_if(.., |other| hex.distance(*other) <= 1));
    }
    !left.is_empty()
}

fn plain_inputs_of_piece(board: &Board, layout: &[Placed], placed: &Placed) -> Vec<Input> {
    let (color, bug) = (placed.piece.color(), placed.piece.bug().index());
    let at = |hex: Hex, level: u8| {
        layout
            .iter()
            .find(|placed| placed.hex == hex && placed.level == level)
    };
    let top = |hex: Hex| {
        layout
            .iter()
            .filter(|placed| placed.hex == hex)
            .max_by_key(|placed| placed.level)
    };
    let queen = |color| {
        layout
            .iter()
            .find(|placed| placed.piece == Piece::queen(color))
    };
    let is_enemy = |other: &Placed| usize::from(other.piece.color() != color);
    let [_, _, covered, noisy, quiet, ..] = board.metrics().of(placed.piece);
    let state = match () {
        _ if covered > 0 => 5,
        _ if placed.level > 0 => 4,
        _ if noisy > 0 => 3,
        _ if quiet > 0 => 2,
        _ if holds_the_hive_together(layout, placed.hex) => 0,
        _ => 1,
    };
    let ring = placed
        .hex
        .neighbors()
        .map(|hex| at(hex, 0).map_or(0, |other| 1 + is_enemy(other)));
    let mut inputs = vec![
        InputGroup::OwnQueen.input([bug, state, place(placed.hex, queen(color))]),
        InputGroup::EnemyQueen.input([bug, state, place(placed.hex, queen(color.other()))]),
        InputGroup::Ring.input([bug, usize::from(placed.level > 0), way(ring)]),
    ];
    let neighbors = |queen: &Placed| queen.hex.neighbors().into_iter().filter_map(top).count();
    for (color, of_pillbug) in [
        (color, InputGroup::OwnPillbug),
        (color.other(), InputGroup::EnemyPillbug),
    ] {
        let pillbug = layout.iter().find(|other| {
            other.piece == Piece::first(color, Bug::Pillbug) && top(other.hex) == Some(other)
        });
        if let near @ 1..=3 = place(placed.hex, pillbug) {
            inputs.push(of_pillbug.input([bug, state, near - 1]));
        }
    }
    if let Some(queen) = queen(color).filter(|queen| placed.hex.distance(queen.hex) <= 1) {
        inputs.push(InputGroup::Defence.input([bug, state, neighbors(queen)]));
    }
    if let Some(queen) = queen(color.other()).filter(|queen| placed.hex.distance(queen.hex) <= 2) {
        let further = 6 * usize::from(placed.hex.distance(queen.hex) == 2);
        inputs.push(InputGroup::Attack.input([bug, further + state, neighbors(queen)]));
    }
    let tops: Vec<_> = placed.hex.neighbors().into_iter().filter_map(top).collect();
    if covered == 0 && matches!(placed.piece.bug(), Bug::Mosquito | Bug::Pillbug) {
        let touching = |other: &&Placed| [bug, is_enemy(other), other.piece.bug().index()];
        inputs.extend(
            tops.iter()
                .map(|other| InputGroup::Touching.input(touching(other))),
        );
    }
    if placed.level > 0 {
        let below = at(placed.hex, placed.level - 1).unwrap();
        inputs.push(InputGroup::Holding.input([
            bug,
            1 + is_enemy(below),
            below.piece.bug().index(),
        ]));
    } else if covered == 0 && tops.len() == 1 && ring.contains(&2) {
        inputs.push(InputGroup::Holding.input([bug, 0, tops[0].piece.bug().index()]));
    }
    inputs
}

fn mirrored(board: &Board) -> Board {
    let text = board.to_string().replace('/', "|");
    let text = text.replace('\\', "/").replace('|', "\\");
    text.parse().unwrap()
}

fn sorted(inputs: impl IntoIterator<Item = Input>) -> Vec<usize> {
    let mut indexes: Vec<_> = inputs.into_iter().map(Input::index).collect();
    indexes.sort_unstable();
    indexes
}

#[test]
fn each_piece_has_the_inputs_of_its_definition() {
    for board in positions() {
        let (layout, found) = (board.layout(), board.inputs_by_piece());
        for placed in &layout {
            let all = found[placed.piece.color().index()].iter();
            let own = all.filter(|(piece, _)| *piece == Some(placed.piece));
            let expected = plain_inputs_of_piece(&board, &layout, placed);
            assert_eq!(
                sorted(own.map(|input| input.1)),
                sorted(expected),
                "{} in {board}",
                placed.piece
            );
        }
    }
}

#[test]
fn the_search_sees_the_same_inputs_in_a_position_and_in_its_mirror_image() {
    for board in positions() {
        assert_eq!(
            mirrored(&board).sparse_inputs(),
            board.sparse_inputs(),
            "{board}"
        );
    }
}

#[test]
fn a_policy_sees_the_same_moves_in_a_position_and_in_its_mirror_image() {
    let facts = |board: &Board| {
        let facts = crate::hive::MoveFacts::new(board);
        let of_move = |mv: crate::hive::Move| {
            let mut all = Vec::new();
            if let Some(piece) = mv.piece() {
                facts.of_start(piece, |fact| all.push(fact));
            }
            facts.of_end(mv, |fact| all.push(fact));
            all.sort_unstable();
            assert!(all.iter().all(|&fact| fact < crate::hive::MOVE_FACTS));
            all
        };
        let mut all: Vec<_> = board.legal_moves().into_iter().map(of_move).collect();
        all.sort_unstable();
        all
    };
    for board in positions() {
        assert_eq!(facts(&mirrored(&board)), facts(&board), "{board}");
    }
}
