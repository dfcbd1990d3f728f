//! Checks one move, and names the rule that it breaks.

use super::piece::Pieces;
use super::throws::Throws;
use super::{Board, Bug, MAX_PLIES, Move, Piece};

/// The rule that a move breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    #[error("the game is over")]
    GameOver,
    #[error("a game may have at most {MAX_PLIES} plies")]
    TooLong,
    #[error("a player who has a move cannot pass")]
    NeedlessPass,
    #[error("{0} is not part of this game type")]
    NotInGameType(Piece),
    #[error("{0} belongs to the player who is not to move")]
    WrongTurn(Piece),
    #[error("the queen cannot be placed on a player's first turn")]
    QueenTooEarly,
    #[error("the queen must be placed by a player's fourth turn")]
    QueenTooLate,
    #[error("{0} cannot be placed before the lower numbers of its bug")]
    OutOfOrder(Piece),
    #[error("{0} must be placed on an empty cell that touches its own colour only")]
    BadPlacement(Piece),
    #[error("no piece can move until its player's queen is placed")]
    QueenInHand,
    #[error("{0} is under another piece")]
    Covered(Piece),
    #[error("{0} was moved by the last move")]
    Frozen(Piece),
    #[error("lifting {0} would split the hive")]
    SplitsHive(Piece),
    #[error("{0} cannot reach that cell")]
    Unreachable(Piece),
}

impl Board {
    /// Plays `mv` if it is legal; if not, the board is unchanged.
    pub fn play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        self.check(mv)?;
        if self.ply() >= MAX_PLIES {
            return Err(IllegalMove::TooLong);
        }
        self.play_unchecked(mv);
        Ok(())
    }

    /// Whether `mv` is one of [`Board::legal_moves`].
    pub fn is_legal(&self, mv: Move) -> bool {
        self.check(mv).is_ok()
    }

    /// The rule that `mv` breaks, if it breaks one.
    pub fn check(&self, mv: Move) -> Result<(), IllegalMove> {
        require(self.surrounded().is_none(), IllegalMove::GameOver)?;
        match mv.piece() {
            None => require(
                *self.legal_moves() == [Move::PASS],
                IllegalMove::NeedlessPass,
            ),
            Some(piece) if self.in_play(piece) => self.check_movement(piece, mv),
            Some(piece) => self.check_placement(piece, mv),
        }
    }

    fn check_placement(&self, piece: Piece, mv: Move) -> Result<(), IllegalMove> {
        require(self.pieces.has(piece), IllegalMove::NotInGameType(piece))?;
        require(piece.color() == self.turn(), IllegalMove::WrongTurn(piece))?;
        if !self.placeable(self.ply()).has(piece) {
            return Err(if piece.bug() == Bug::QueenBee {
                IllegalMove::QueenTooEarly
            } else if (self.pieces - self.grid.in_play)
                .next_of_each_bug()
                .has(piece)
            {
                IllegalMove::QueenTooLate
            } else {
                IllegalMove::OutOfOrder(piece)
            });
        }
        require(
            self.is_spot(self.ply(), mv.to()),
            IllegalMove::BadPlacement(piece),
        )
    }

    fn check_movement(&self, piece: Piece, mv: Move) -> Result<(), IllegalMove> {
        let (grid, color) = (&self.grid, self.turn());
        let throws = Throws::new(self, color);
        let at_hand = piece.color() == color || throws.victims().has(piece);
        require(at_hand, IllegalMove::WrongTurn(piece))?;
        require(self.queen(color).is_some(), IllegalMove::QueenInHand)?;
        require(!grid.covered.has(piece), IllegalMove::Covered(piece))?;
        require(!self.frozen.has(piece), IllegalMove::Frozen(piece))?;
        let liftable = grid.liftable(Pieces::one(piece));
        require(!liftable.is_empty(), IllegalMove::SplitsHive(piece))?;
        let reach = throws.reach(grid, piece, piece.color() == color);
        require(reach.has(grid, mv.to()), IllegalMove::Unreachable(piece))
    }
}

#[inline]
fn require(holds: bool, otherwise: IllegalMove) -> Result<(), IllegalMove> {
    if holds { Ok(()) } else { Err(otherwise) }
}
