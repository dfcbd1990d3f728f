//! A position with its history: making moves, undoing them, and how the game stands.

use std::fmt;

use super::cell::Cell;
use super::grid::{Grid, Totals};
use super::piece::Pieces;
use super::{Color, GameType, Move, Outcome, Piece, zobrist};

/// The longest history that [`Board::play`] and game strings accept.
pub const MAX_PLIES: u32 = 10_000;

const SEEN_SLOTS: usize = 1024;

/// A game of Hive. It parses from a UHP game string, and displays as one.
#[derive(Clone)]
pub struct Board {
    game_type: GameType,
    /// Every piece of the game type.
    pub(super) pieces: Pieces,
    pub(super) grid: Grid,
    /// The piece moved last, which cannot move, throw or be thrown.
    pub(super) frozen: Pieces,
    /// Of the pieces and whose turn it is.
    hash: u64,
    history: Vec<Played>,
    /// How many earlier positions have each value of the hash's low bits.
    /// It rules out nearly every repetition without a look at the history.
    seen: [u16; SEEN_SLOTS],
}

/// A move with what it takes to undo it.
#[derive(Clone, Copy)]
struct Played {
    mv: Move,
    from: Option<Cell>,
    frozen: Pieces,
    totals: Totals,
    hash: u64,
}

impl Board {
    /// The empty board.
    pub fn new(game_type: GameType) -> Board {
        Board {
            game_type,
            pieces: game_type.piece_set(),
            grid: Grid::new(game_type.piece_set()),
            frozen: Pieces::NONE,
            hash: 0,
            history: Vec::new(),
            seen: [0; SEEN_SLOTS],
        }
    }

    #[inline]
    pub fn game_type(&self) -> GameType {
        self.game_type
    }

    /// The number of moves played, passes included.
    #[inline]
    pub fn ply(&self) -> u32 {
        self.history.len() as u32
    }

    /// Who moves next.
    #[inline]
    pub fn turn(&self) -> Color {
        Color::at(self.ply())
    }

    /// The moves played so far.
    pub fn moves(&self) -> impl ExactSizeIterator<Item = Move> + DoubleEndedIterator + Clone {
        self.history.iter().map(|played| played.mv)
    }

    /// The piece that was placed, moved or thrown by the last move.
    pub fn last_moved(&self) -> Option<Piece> {
        self.history.last()?.mv.piece()
    }

    #[inline]
    pub fn in_play(&self, piece: Piece) -> bool {
        self.grid.in_play.has(piece)
    }

    /// The number of pieces that both players have yet to place.
    #[inline]
    pub fn pieces_in_hand(&self) -> u32 {
        (self.pieces - self.grid.in_play).len()
    }

    /// The share of both players' pieces that are in hand, by which weights are blended.
    pub fn start_share(&self) -> f64 {
        f64::from(self.pieces_in_hand()) / f64::from(self.pieces.len())
    }

    /// A hash of the pieces, whose turn it is and which piece moved last.
    #[inline]
    pub fn hash(&self) -> u64 {
        self.hash ^ self.frozen_cell().map_or(0, zobrist::frozen)
    }

    /// As [`Board::hash`], but the piece moved last counts only if that takes a legal move
    /// away. Boards that share it have the same future, though not the same metrics: those
    /// always know the piece moved last.
    #[inline]
    pub(crate) fn position_hash(&self) -> u64 {
        let binding = self.if_binding(self.frozen_cell());
        self.hash ^ binding.map_or(0, zobrist::frozen)
    }

    #[inline]
    fn frozen_cell(&self) -> Option<Cell> {
        let mut frozen = self.frozen;
        frozen.next().map(|piece| self.grid.cell(piece))
    }

    /// The cell on which a move ended, if freezing its top piece takes a legal move away.
    #[inline]
    fn if_binding(&self, cell: Option<Cell>) -> Option<Cell> {
        cell.filter(|&cell| self.freezing_matters(self.grid.top(cell)))
    }

    /// Makes room for `plies` more moves, so that playing them does not allocate.
    pub fn reserve(&mut self, plies: usize) {
        self.history.reserve(plies);
    }

    /// Plays a move that is known to be legal. Any other may corrupt the board or panic.
    #[inline]
    pub fn play_unchecked(&mut self, mv: Move) {
        let mut played = Played {
            mv,
            from: None,
            frozen: self.frozen,
            totals: self.grid.totals,
            hash: self.hash,
        };
        self.seen[self.hash as usize % SEEN_SLOTS] += 1;
        let mut hash = self.hash ^ zobrist::BLACK_TO_MOVE;
        self.frozen = Pieces::NONE;
        if let Some(piece) = mv.piece() {
            if self.in_play(piece) {
                let from = self.grid.cell(piece);
                played.from = Some(from);
                hash ^= zobrist::piece(piece, from, self.grid.level(piece));
                self.grid.lift::<true>(piece);
            }
            self.grid.put::<true>(piece, mv.to());
            self.frozen = Pieces::one(piece);
            hash ^= zobrist::piece(piece, mv.to(), self.grid.level(piece));
        }
        self.hash = hash;
        self.history.push(played);
    }

    /// Takes back the last move and returns it.
    #[inline]
    pub fn undo(&mut self) -> Option<Move> {
        let played = self.history.pop()?;
        if let Some(piece) = played.mv.piece() {
            self.grid.lift::<false>(piece);
            if let Some(from) = played.from {
                self.grid.put::<false>(piece, from);
            }
        }
        self.grid.totals = played.totals;
        self.frozen = played.frozen;
        self.hash = played.hash;
        self.seen[self.hash as usize % SEEN_SLOTS] -= 1;
        Some(played.mv)
    }

    /// The result, if a queen is surrounded or the position stands for the third time.
    ///
    /// Play may go on after a repetition, as it does in real records.
    #[inline]
    pub fn outcome(&self) -> Option<Outcome> {
        self.surrounded()
            .or_else(|| self.is_repetition().then_some(Outcome::Draw))
    }

    /// The result, if a queen is surrounded.
    #[inline]
    pub fn surrounded(&self) -> Option<Outcome> {
        let lost = |color| self.grid.is_surrounded(Piece::queen(color));
        match (lost(Color::White), lost(Color::Black)) {
            (false, false) => None,
            (false, true) => Some(Outcome::WhiteWins),
            (true, false) => Some(Outcome::BlackWins),
            (true, true) => Some(Outcome::Draw),
        }
    }

    /// Whether this position, with the same player to move, has stood at least twice before.
    /// The piece moved last is part of a position only if that takes a legal move away.
    #[inline]
    pub fn is_repetition(&self) -> bool {
        self.seen[self.hash as usize % SEEN_SLOTS] >= 2 && self.stood_twice_before()
    }

    fn stood_twice_before(&self) -> bool {
        let binding = self.if_binding(self.frozen_cell());
        // Where the pieces stood as they do now, this board can tell what the last move froze.
        let is_same = |plies: &&[Played]| {
            let (arrival, departure) = (plies[0].mv, plies[1]);
            let frozen = arrival.piece().map(|_| arrival.to());
            departure.hash == self.hash && self.if_binding(frozen) == binding
        };
        let earlier = self.history.windows(2).rev().skip(1).step_by(2);
        earlier.filter(is_same).nth(1).is_some()
    }

    /// The cell of `color`'s queen, once she is in play.
    #[inline]
    pub(super) fn queen(&self, color: Color) -> Option<Cell> {
        let queen = Piece::queen(color);
        self.in_play(queen).then(|| self.grid.cell(queen))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn move_order_changes_the_position_hash_only_if_it_changes_the_legal_moves() {
        for (first, is_same) in [("wG1", true), ("wP", false)] {
            let start = r"wX;bS1 wX-;wQ -wX;bQ bS1-;wA1 -wQ;bA1 bQ-;wA1 \wQ";
            let [one, other] =
                [r"bA1 wX\;wA1 -wQ;bG1 bQ/", r"bG1 bQ/;wA1 -wQ;bA1 wX\"].map(|end| {
                    let game = format!("Base+P;InProgress;White[6];{start};{end}");
                    game.replace("wX", first).parse::<Board>().unwrap()
                });
            assert_eq!(one.layout(), other.layout());
            assert_ne!(one.hash(), other.hash());
            assert_eq!(one.legal_moves() == other.legal_moves(), is_same);
            assert_eq!(one.position_hash() == other.position_hash(), is_same);
        }
    }
}
