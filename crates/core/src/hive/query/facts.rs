//! Measures an attribute of all pieces, or of some cells, at once.

use wide::i16x8;

use super::attribute::{
    ABSENT, Anchor, Attribute, FLAGS, MOST_DISTANCE, OfCell, OfPiece, OfPlayer,
};
use crate::hive::cell::{Cell, table};
use crate::hive::lanes::{HALF, LANES, Lanes, all_if, by_color, each, narrowed, set_of, sizes};
use crate::hive::metrics::Activity;
use crate::hive::piece::Pieces;
use crate::hive::{Board, Bug, Color, Piece, cpu};

const BUGS: Lanes = Lanes::from_array(
    table![0; LANES, |lane| match Piece::from_index(lane as u8) {
        Some(piece) => piece.bug().index() as u8,
        None => 0,
    }],
);

const NOWHERE: Lanes = each(ABSENT);

pub struct Facts<'a> {
    pub board: &'a Board,
    activity: &'a Activity,
    /// The pieces that have each of the [`FLAGS`].
    pub flags: [Pieces; FLAGS.len()],
}

/// Sets of directions, as in [`crate::hive::dirs::Dirs`].
#[derive(Clone, Copy)]
struct Surroundings {
    occupied: Lanes,
    friends: Lanes,
}

/// Some empty cells for each colour.
pub struct SomeCells {
    /// The lanes that hold one.
    pub present: Pieces,
    places: [u16; LANES],
    around: Surroundings,
}

impl Surroundings {
    /// Each number is the occupied neighbours, plus 64 times the white ones.
    #[inline(always)]
    fn of(neighbors: &[u16; LANES]) -> Surroundings {
        let dirs = i16x8::splat(63);
        let occupied = narrowed(neighbors, |_, around| around & dirs);
        let white = narrowed(neighbors, |_, around| around >> 6_u32 & dirs);
        let black = by_color(|color| all_if(color == Color::Black));
        Surroundings {
            occupied,
            friends: white ^ (occupied & black),
        }
    }

    #[inline(always)]
    fn enemies(self) -> Lanes {
        self.occupied ^ self.friends
    }

    #[inline(always)]
    fn groups(self) -> Lanes {
        sizes(self.occupied & !clockwise(self.occupied))
    }
}

#[inline(always)]
fn clockwise(dirs: Lanes) -> Lanes {
    (dirs << 1_u32 | dirs >> 5_u32) & each(63)
}

#[inline(always)]
fn flags(pieces: Pieces) -> Lanes {
    set_of(pieces) & each(1)
}

impl SomeCells {
    /// Only the first `COUNT` lanes of each colour may be present.
    #[inline(always)]
    pub fn of_first<const COUNT: usize>(
        board: &Board,
        places: [u16; LANES],
        present: Pieces,
    ) -> SomeCells {
        let mut neighbors = [0; LANES];
        for lane in 0..COUNT {
            for lane in [lane, HALF + lane] {
                let site = board.grid.site(Cell::from_index(places[lane].into()));
                neighbors[lane] = site.tops() as u16;
            }
        }
        SomeCells {
            present,
            places,
            around: Surroundings::of(&neighbors),
        }
    }
}

impl<'a> Facts<'a> {
    #[inline(always)]
    pub fn new(board: &'a Board, activity: &'a Activity) -> Facts<'a> {
        let grid = &board.grid;
        let on_top = grid.in_play - grid.covered;
        Facts {
            board,
            activity,
            flags: [
                grid.in_play,
                on_top - activity.liftable,
                grid.covered,
                grid.climbers,
                board.frozen,
                (activity.pinning & on_top) - grid.climbers,
                activity.beside_thrower,
            ],
        }
    }

    /// Of any attribute but a cell's. If this were inlined into a loop, the compiler would work
    /// out parts of every attribute before the loop.
    #[inline(never)]
    pub fn fill(&self, attribute: Attribute, column: &mut Lanes) {
        cpu::fastest(
            #[inline(always)]
            || *column = self.measure(attribute),
        )
    }

    #[inline(always)]
    fn measure(&self, attribute: Attribute) -> Lanes {
        let lanes = match attribute {
            Attribute::Cell(_) => return each(0),
            Attribute::Piece(it)
            | Attribute::Player(OfPlayer::Queen(it))
            | Attribute::Enemy(OfPlayer::Queen(it)) => self.of_pieces(it),
            Attribute::Player(it) | Attribute::Enemy(it) => by_color(
                #[inline(always)]
                |color| self.of_player(it, color) as u8,
            ),
        };
        // The queen has each colour's first lane.
        match attribute {
            Attribute::Player(_) => by_color(|color| lanes.as_array()[HALF * color.index()]),
            Attribute::Enemy(_) => by_color(|color| lanes.as_array()[HALF * color.other().index()]),
            _ => lanes,
        }
    }

    #[inline(always)]
    fn of_pieces(&self, attribute: OfPiece) -> Lanes {
        let (grid, activity) = (&self.board.grid, self.activity);
        let moves = Lanes::from_array(activity.of_pieces.moves);
        let noisy_moves = Lanes::from_array(activity.of_pieces.noisy_moves);
        match attribute {
            OfPiece::Bug => BUGS,
            OfPiece::State => {
                let odd = flags((activity.liftable - grid.climbers) | grid.covered);
                let stacked = flags(grid.climbers | grid.covered);
                (odd + stacked + stacked) | !set_of(grid.in_play)
            }
            OfPiece::InPlay
            | OfPiece::Locked
            | OfPiece::Covered
            | OfPiece::Climbing
            | OfPiece::MovedLast
            | OfPiece::Pinning
            | OfPiece::Throwable => {
                let place = FLAGS.iter().position(|&flag| flag == attribute);
                flags(self.flags[place.expect("it is a flag")])
            }
            OfPiece::Moves => moves,
            OfPiece::NoisyMoves => noisy_moves,
            OfPiece::QuietMoves => moves - noisy_moves,
            OfPiece::Neighbors | OfPiece::FriendlyNeighbors | OfPiece::EnemyNeighbors => self
                .neighbors(
                    attribute != OfPiece::EnemyNeighbors,
                    attribute != OfPiece::FriendlyNeighbors,
                ),
            OfPiece::NeighborGroups => self.footings().groups(),
            OfPiece::BugBelow => self.of_climbers(NOWHERE, |_, below| below.bug().index() as u8),
            OfPiece::OnEnemy => self.of_climbers(each(0), |piece, below| {
                u8::from(piece.color() != below.color())
            }),
            OfPiece::Distance(anchor) => {
                self.distances(grid.places(), anchor) | !set_of(grid.in_play)
            }
        }
    }

    /// The ply at which `color` moves next.
    #[inline(always)]
    fn ply_of(&self, color: Color) -> u32 {
        self.board.ply() + u32::from(self.board.turn() != color)
    }

    /// Around each piece on the ground.
    #[inline(always)]
    fn footings(&self) -> Surroundings {
        Surroundings::of(&self.activity.of_pieces.footings)
    }

    /// At each piece's own height.
    #[inline(always)]
    fn neighbors(&self, friends: bool, enemies: bool) -> Lanes {
        let (grid, around) = (&self.board.grid, self.footings());
        let counted =
            around.friends & each(all_if(friends)) | around.enemies() & each(all_if(enemies));
        let mut counts = sizes(counted) & !set_of(grid.climbers);
        if grid.climbers.has_several() {
            for piece in grid.climbers {
                let counts_as_one = |&other: &Piece| {
                    (grid.level(other) == grid.level(piece))
                        & !grid.cell(piece).towards(grid.cell(other)).is_empty()
                        & [enemies, friends][usize::from(other.color() == piece.color())]
                };
                counts.as_mut_array()[piece.index()] =
                    grid.climbers.filter(counts_as_one).count() as u8;
            }
        }
        counts
    }

    #[inline(always)]
    fn of_climbers(&self, mut lanes: Lanes, value: impl Fn(Piece, Piece) -> u8) -> Lanes {
        for piece in self.board.grid.climbers {
            if let Some(below) = self.board.grid.below(piece) {
                lanes.as_mut_array()[piece.index()] = value(piece, below);
            }
        }
        lanes
    }

    /// The piece that `color` means by `anchor`.
    #[inline(always)]
    pub fn anchor(anchor: Anchor, color: Color) -> Piece {
        match anchor {
            Anchor::OwnQueen => Piece::queen(color),
            Anchor::EnemyQueen => Piece::queen(color.other()),
            Anchor::OwnPillbug => Piece::first(color, Bug::Pillbug),
            Anchor::EnemyPillbug => Piece::first(color.other(), Bug::Pillbug),
        }
    }

    #[inline(always)]
    fn distances(&self, places: &[u16; LANES], anchor: Anchor) -> Lanes {
        let grid = &self.board.grid;
        let steps = narrowed(
            places,
            #[inline(always)]
            |color, places| {
                let shift = grid
                    .cell(Facts::anchor(anchor, color))
                    .offset_to(Cell::ORIGIN);
                // The cells that they would be on if the anchor were at the origin.
                let cells = places + i16x8::splat(shift as i16);
                let (side, middle) = (i16x8::splat(31), i16x8::splat(16));
                let (q, r) = ((cells & side) - middle, (cells >> 5_u32 & side) - middle);
                q.abs().max(r.abs()).max((q + r).abs())
            },
        );
        let in_hand = by_color(|color| all_if(!grid.in_play.has(Facts::anchor(anchor, color))));
        steps.min(each(MOST_DISTANCE)) | in_hand
    }

    #[inline(always)]
    fn of_player(&self, attribute: OfPlayer, color: Color) -> u32 {
        let (board, own) = (self.board, Pieces::of_color(color));
        let hand = (board.pieces - board.grid.in_play) & own;
        match attribute {
            OfPlayer::ToMove => u32::from(board.turn() == color),
            OfPlayer::InHand => {
                let mut bugs = 0;
                for bug in Bug::ALL {
                    bugs |= u32::from(!(hand & Pieces::of_bug(bug)).is_empty()) << bug.index();
                }
                bugs
            }
            OfPlayer::PiecesInHand => hand.len(),
            OfPlayer::Spots => board.count_spots(self.ply_of(color)) * u32::from(!hand.is_empty()),
            OfPlayer::MobilePieces => (self.activity.mobile & own).len(),
            OfPlayer::Attackers => (self.activity.attackers & own).len(),
            OfPlayer::Holes => board.grid.totals.holes() * u32::from(board.ply() > 0),
            OfPlayer::Queen(_) => unreachable!("a queen is measured with the other pieces"),
        }
    }

    /// It is not inlined, for the reason that [`Facts::fill`] gives.
    #[inline(never)]
    pub fn of_cells(&self, attribute: OfCell, cells: &SomeCells) -> Lanes {
        let around = cells.around;
        // Black's first piece goes beside White's.
        let is_first = |color| color == Color::Black && self.board.ply() == 1;
        let can_place = |hostile: Lanes, exempt: Lanes| hostile.simd_eq(each(0)) & each(1) | exempt;
        match attribute {
            OfCell::Neighbors => sizes(around.occupied),
            OfCell::FriendlyNeighbors => sizes(around.friends),
            OfCell::EnemyNeighbors => sizes(around.enemies()),
            OfCell::NeighborGroups => around.groups(),
            OfCell::CanPlace => {
                let exempt = by_color(|color| is_first(color).into());
                can_place(around.enemies(), exempt)
            }
            OfCell::EnemyCanPlace => {
                let exempt = by_color(|color| is_first(color.other()).into());
                can_place(around.friends, exempt)
            }
            // A piece slides along a neighbour into an arc of two or more empty cells.
            OfCell::Open => {
                (around.occupied | clockwise(around.occupied)).simd_ne(each(63)) & each(1)
            }
            OfCell::Distance(anchor) => self.distances(&cells.places, anchor),
        }
    }
}
