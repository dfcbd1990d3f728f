//! A game's history as an engine is told it.

use crate::hive::Board;

/// The text of each move of `board`, from ply `first` on.
pub(super) fn move_strings(board: &Board, first: u32) -> Vec<String> {
    let mut earlier = board.clone();
    let mut texts = Vec::new();
    while earlier.ply() > first
        && let Some(last) = earlier.undo()
    {
        texts.push(earlier.move_string(last));
    }
    texts.reverse();
    texts
}

/// A game that reaches the position of `board` without going round in circles, for an
/// engine that would call a repetition sooner than our board does.
pub(super) fn without_cycles(board: &Board) -> Option<Board> {
    // Each entry is one ply longer than the one before.
    let mut path = vec![Board::new(board.game_type())];
    for text in move_strings(board, 0) {
        let here = path.last()?;
        let layout = here.layout();
        // An earlier visit may have had another piece frozen, so the move is tried there.
        let (visit, next) = path.iter().enumerate().find_map(|(visit, earlier)| {
            if earlier.turn() != here.turn() || earlier.layout() != layout {
                return None;
            }
            let mut next = earlier.clone();
            next.play_str(&text).ok()?;
            Some((visit, next))
        })?;
        path.truncate(visit + 1);
        path.push(next);
    }
    path.pop()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cycles_are_cut_and_the_position_is_kept() {
        let start = "Base;InProgress;White[3];wS1;bS1 wS1-;wQ -wS1;bQ bS1-";
        let mut board: Board = start.parse().unwrap();
        for text in ["wQ \\wS1", "bQ bS1/", "wQ -wS1", "bQ bS1-", "wQ /wS1"] {
            board.play_str(text).unwrap();
        }
        let short = without_cycles(&board).unwrap();
        assert_eq!(short.ply(), 5);
        assert_eq!(short.layout(), board.layout());
        assert_eq!(short.last_moved(), board.last_moved());
    }
}
