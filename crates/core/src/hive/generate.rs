//! Lists and counts the moves of a position.

use super::bug::for_each_bug;
use super::cell::Cell;
use super::piece::Pieces;
use super::reach::Reach;
use super::target::Target;
use super::throws::Throws;
use super::{Attackers, Board, Bug, Move, MoveList, Piece, cpu};

impl Board {
    /// Every distinct legal move: a pass alone if there is no other, and none once
    /// a queen is surrounded.
    pub fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::default();
        if self.surrounded().is_none() {
            self.list_moves(&mut moves);
        }
        moves
    }

    /// Fills the empty list `moves`, given that no queen is surrounded.
    pub(crate) fn list_moves(&self, moves: &mut MoveList) {
        cpu::fastest(
            #[inline(always)]
            || {
                self.each_reach_of_turn(
                    self.frozen,
                    self.pieces,
                    #[inline(always)]
                    |piece, reach| reach.each(&self.grid, |to| moves.push(Move::new(piece, to))),
                );
                let placeable = self.placeable(self.ply());
                if !placeable.is_empty() {
                    self.each_spot(self.ply(), |to| {
                        placeable.for_each(|piece| moves.push(Move::new(piece, to)));
                    });
                }
                if moves.is_empty() {
                    moves.push(Move::PASS);
                }
            },
        );
    }

    /// As [`Board::list_moves`], for the noisy moves only.
    pub(crate) fn list_noisy_moves(&self, Attackers(attackers): Attackers, moves: &mut MoveList) {
        let Some(queen) = self.queen(self.turn().other()) else {
            return;
        };
        cpu::fastest(
            #[inline(always)]
            || {
                for dir in self.spots_around(self.ply(), queen) {
                    for piece in self.placeable(self.ply()) {
                        moves.push(Move::new(piece, queen.step(dir)));
                    }
                }
                if attackers.is_empty() {
                    return;
                }
                let target = Target::new(&self.grid, queen);
                self.each_reach_of_turn(
                    self.frozen,
                    attackers,
                    #[inline(always)]
                    |piece, reach| {
                        if !self.stands_beside(piece, queen) {
                            for dir in reach.around(&self.grid, target) {
                                moves.push(Move::new(piece, queen.step(dir)));
                            }
                        }
                    },
                );
            },
        );
    }

    /// The length of [`Board::list_moves`], without the list.
    #[inline(always)]
    pub(super) fn count_moves(&self) -> u32 {
        let placements = self.placeable(self.ply()).len() * self.count_spots(self.ply());
        (placements + self.count_movements(self.frozen)).max(1)
    }

    /// The moves and throws of pieces in play, if `frozen` were the piece moved last.
    #[inline(always)]
    fn count_movements(&self, frozen: Pieces) -> u32 {
        let (mut count, mut shore) = (0, None);
        self.each_reach_of_turn(
            frozen,
            self.pieces,
            #[inline(always)]
            |_, reach| count += reach.count(&self.grid, None, &mut shore).0,
        );
        count
    }

    /// Whether the player to move would have more moves if `moved`, which can be lifted,
    /// had not been moved last. Only a pillbug's ability can bring that about.
    pub(super) fn freezing_matters(&self, moved: Piece) -> bool {
        let color = self.turn();
        if moved.color() == color {
            self.count_movements(Pieces::one(moved)) < self.count_movements(Pieces::NONE)
        } else {
            self.queen(color).is_some()
                && Throws::with_frozen(self, color, Pieces::NONE)
                    .victims()
                    .has(moved)
        }
    }

    /// Whether a legal move ends on a ground cell beside the enemy queen and did
    /// not start on one.
    #[inline]
    pub fn is_noisy(&self, mv: Move) -> bool {
        self.is_noisy_at(self.enemy_queen(), mv)
    }

    #[inline(always)]
    pub(crate) fn enemy_queen(&self) -> Option<Cell> {
        self.queen(self.turn().other())
    }

    /// [`Board::is_noisy`], for loops that look the enemy queen up once.
    #[inline(always)]
    pub(crate) fn is_noisy_at(&self, queen: Option<Cell>, mv: Move) -> bool {
        let (Some(piece), Some(queen)) = (mv.piece(), queen) else {
            return false;
        };
        !mv.to().towards(queen).is_empty()
            && self.grid.site(mv.to()).is_empty()
            && !(self.in_play(piece) && self.stands_beside(piece, queen))
    }

    /// Whether a piece in play is on a ground cell beside `cell`.
    #[inline(always)]
    pub(super) fn stands_beside(&self, piece: Piece, cell: Cell) -> bool {
        !self.grid.cell(piece).towards(cell).is_empty() & !self.grid.climbers.has(piece)
    }

    #[inline(always)]
    fn each_reach_of_turn(&self, frozen: Pieces, among: Pieces, visit: impl FnMut(Piece, Reach)) {
        let color = self.turn();
        if self.queen(color).is_some() {
            let own = Pieces::of_color(color);
            let throws = Throws::with_frozen(self, color, frozen);
            let liftable = self
                .grid
                .liftable(((own | throws.victims()) & among) - frozen);
            self.each_reach(
                liftable & own,
                liftable & throws.victims(),
                |_| &throws,
                visit,
            );
        }
    }

    /// Visits each of the `movers` and `victims` once. A victim is thrown by the
    /// `throws` that go with it.
    #[inline(always)]
    pub(super) fn each_reach<'a>(
        &self,
        movers: Pieces,
        victims: Pieces,
        throws: impl Fn(Piece) -> &'a Throws,
        mut visit: impl FnMut(Piece, Reach),
    ) {
        for_each_bug!(
            |bug| for piece in (movers - victims) & Pieces::of_bug(bug) {
                visit(piece, self.grid.reach(bug, self.grid.cell(piece)));
            }
        );
        for piece in victims {
            visit(
                piece,
                throws(piece).reach(&self.grid, piece, movers.has(piece)),
            );
        }
    }
}
