//! What a policy knows of a move: some facts about each of its two ends.
//!
//! Network files hold a weight for each fact in this order, so a released one never moves or
//! changes its meaning. `docs/networks.md` defines them.

use super::cell::Cell;
use super::piece::Pieces;
use super::places::{PLACES, nearness, place};
use super::{Board, Bug, Color, Move, Piece, rings};

/// A queen has up to two neighbours, three, or more.
const DANGERS: usize = 3;
/// Another piece is of a side and a bug, and is locked, liftable or climbing.
const OTHERS: usize = 2 * 8 * 3;

// The first number of each group of facts about an end.
const OWN_QUEEN: usize = 0;
const ENEMY_QUEEN: usize = OWN_QUEEN + DANGERS * PLACES;
const MOVED_LAST: usize = ENEMY_QUEEN + DANGERS * PLACES;
const PILLBUGS: usize = MOVED_LAST + PLACES;
const RING: usize = PILLBUGS + 3 * 3;
const BESIDE: usize = RING + rings::WAYS as usize;
const ONLY_BESIDE: usize = BESIDE + OTHERS;
const UNDER: usize = ONLY_BESIDE + OTHERS;
const OF_AN_END: usize = UNDER + OTHERS;

/// A bug is placed, moved, or thrown by its enemy.
const KINDS: usize = 3 * 8;
/// For each kind of move, the facts of where it starts and then of where it ends.
pub const MOVE_FACTS: usize = KINDS * 2 * OF_AN_END;

/// Describes the moves of one position.
pub struct MoveFacts<'a> {
    board: &'a Board,
    turn: Color,
    /// The mover's first.
    queens: [Option<Cell>; 2],
    pillbugs: [Option<Cell>; 2],
    /// What the place from each queen is added to.
    queen_facts: [usize; 2],
    moved_last: Option<Cell>,
    liftable: Pieces,
}

impl<'a> MoveFacts<'a> {
    #[inline(always)]
    pub fn new(board: &'a Board) -> Self {
        let (turn, enemy) = (board.turn(), board.turn().other());
        let danger = |color| (board.queen_neighbors(color).clamp(2, 4) as usize - 2) * PLACES;
        let pillbug = |color| board.uncovered(Piece::first(color, Bug::Pillbug));
        MoveFacts {
            board,
            turn,
            queens: [board.queen(turn), board.queen(enemy)],
            pillbugs: [pillbug(turn), pillbug(enemy)],
            queen_facts: [OWN_QUEEN + danger(turn), ENEMY_QUEEN + danger(enemy)],
            moved_last: { board.frozen }.next().map(|piece| board.grid.cell(piece)),
            liftable: board.grid.liftable(board.pieces),
        }
    }

    /// Visits the facts of where a piece starts from. One in hand has a single fact, which is
    /// how many pieces its player has in hand.
    #[inline(always)]
    pub fn of_start(&self, piece: Piece, mut visit: impl FnMut(usize)) {
        let (board, first) = (self.board, self.first_of(piece));
        if board.in_play(piece) {
            let (cell, under) = (board.grid.cell(piece), board.grid.below(piece));
            self.of_cell(piece, cell, under, |fact| visit(first + fact));
        } else {
            let hand = (board.pieces - board.grid.in_play) & Pieces::of_color(self.turn);
            visit(first + hand.len() as usize);
        }
    }

    /// Visits the facts of where a move ends. A pass has none.
    #[inline(always)]
    pub fn of_end(&self, mv: Move, mut visit: impl FnMut(usize)) {
        if let Some(piece) = mv.piece() {
            let (grid, first) = (&self.board.grid, self.first_of(piece) + OF_AN_END);
            let under = (!grid.site(mv.to()).is_empty()).then(|| grid.top(mv.to()));
            self.of_cell(piece, mv.to(), under, |fact| visit(first + fact));
        }
    }

    #[inline(always)]
    fn first_of(&self, piece: Piece) -> usize {
        let how = usize::from(self.board.in_play(piece)) + usize::from(piece.color() != self.turn);
        (how * 8 + piece.bug().index()) * 2 * OF_AN_END
    }

    /// The cell that `piece` leaves counts as empty.
    #[inline(always)]
    fn of_cell(
        &self,
        piece: Piece,
        cell: Cell,
        under: Option<Piece>,
        mut visit: impl FnMut(usize),
    ) {
        let grid = &self.board.grid;
        visit(self.queen_facts[0] + place(self.queens[0], cell));
        visit(self.queen_facts[1] + place(self.queens[1], cell));
        visit(MOVED_LAST + place(self.moved_last, cell));
        visit(PILLBUGS + 3 * nearness(self.pillbugs[0], cell) + nearness(self.pillbugs[1], cell));
        let tops = grid.tops_around(cell);
        let left = cell.towards(grid.cell(piece)).index() * usize::from(tops.has(piece));
        visit(RING + rings::way(self.turn, grid.site(cell).tops() & !(left | left << 6)));
        let others = tops - Pieces::one(piece);
        let beside = if others.has_several() {
            BESIDE
        } else {
            ONLY_BESIDE
        };
        for other in others {
            visit(beside + self.other(other));
        }
        if let Some(other) = under {
            visit(UNDER + self.other(other));
        }
    }

    #[inline(always)]
    fn other(&self, piece: Piece) -> usize {
        let is_enemy = usize::from(piece.color() != self.turn);
        let state = usize::from(self.liftable.has(piece) | self.board.grid.climbers.has(piece))
            + usize::from(self.board.grid.climbers.has(piece));
        (is_enemy * 8 + piece.bug().index()) * 3 + state
    }
}
