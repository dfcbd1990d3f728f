//! What a query can ask of a piece, of an empty cell and of a player. Each answer is one byte.
//! `docs/features.md` defines them.

/// The value of what does not exist, such as the distance to a queen in hand.
pub const ABSENT: u8 = u8::MAX;
/// Longer distances count as this. The grid wraps, so that this is exact in any hive that is
/// at most 20 steps across.
pub const MOST_DISTANCE: u8 = 12;
/// The values of [`OfPiece::State`], in order.
pub const STATES: [&str; 4] = ["locked", "free", "climbing", "covered"];

/// A piece that distances are taken from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    OwnQueen,
    EnemyQueen,
    OwnPillbug,
    EnemyPillbug,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OfPiece {
    Bug,
    State,
    InPlay,
    Locked,
    Covered,
    Climbing,
    MovedLast,
    Pinning,
    Throwable,
    Moves,
    NoisyMoves,
    QuietMoves,
    Neighbors,
    FriendlyNeighbors,
    EnemyNeighbors,
    NeighborGroups,
    BugBelow,
    OnEnemy,
    Distance(Anchor),
}

/// The attributes that are yes or no, and that are known as sets of pieces already.
pub const FLAGS: [OfPiece; 7] = [
    OfPiece::InPlay,
    OfPiece::Locked,
    OfPiece::Covered,
    OfPiece::Climbing,
    OfPiece::MovedLast,
    OfPiece::Pinning,
    OfPiece::Throwable,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OfCell {
    Neighbors,
    FriendlyNeighbors,
    EnemyNeighbors,
    NeighborGroups,
    CanPlace,
    EnemyCanPlace,
    Open,
    Distance(Anchor),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OfPlayer {
    ToMove,
    /// One bit for each bug.
    InHand,
    PiecesInHand,
    Spots,
    MobilePieces,
    Attackers,
    Holes,
    Queen(OfPiece),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attribute {
    Piece(OfPiece),
    Cell(OfCell),
    /// Of the player whose piece or cell it is.
    Player(OfPlayer),
    /// Of that player's opponent.
    Enemy(OfPlayer),
}

impl Attribute {
    pub fn can_be_absent(self) -> bool {
        match self {
            Attribute::Piece(it)
            | Attribute::Player(OfPlayer::Queen(it))
            | Attribute::Enemy(OfPlayer::Queen(it)) => {
                matches!(
                    it,
                    OfPiece::State | OfPiece::BugBelow | OfPiece::Distance(_)
                )
            }
            Attribute::Cell(it) => matches!(it, OfCell::Distance(_)),
            Attribute::Player(_) | Attribute::Enemy(_) => false,
        }
    }
}
