//! Measures an attribute of all pieces, or of some cells, at once.

use super::attribute::{ABSENT, Anchor, Attribute, MOST_DISTANCE, OfCell, OfPiece, OfPlayer};
use super::lanes::{HALF, LANES, Lanes, all_if};
use crate::hive::cell::{CELLS, Cell, table};
use crate::hive::metrics::Activity;
use crate::hive::piece::Pieces;
use crate::hive::{Board, Bug, Color, Piece};

pub const BUGS: Lanes = Lanes(
    table![0; LANES, |lane| match Piece::from_index(lane as u8) {
        Some(piece) => piece.bug().index() as u8,
        None => 0,
    }],
);

const NOWHERE: Lanes = Lanes([ABSENT; LANES]);

pub struct Facts<'a> {
    pub board: &'a Board,
    activity: &'a Activity,
    /// Around each piece on the ground. They are looked up when they are first needed.
    footings: Option<Surroundings>,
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
    pub present: Lanes,
    places: [u16; LANES],
    around: Surroundings,
}

impl Surroundings {
    /// Each number is the occupied neighbours, plus 64 times the white ones.
    #[inline(always)]
    fn of(neighbors: [u16; LANES]) -> Surroundings {
        let occupied = Lanes::from_fn(|lane| neighbors[lane] as u8 & 63);
        let white = Lanes::from_fn(|lane| (neighbors[lane] >> 6) as u8 & 63);
        let if_black = Lanes::from_fn(|lane| occupied.0[lane] & all_if(lane >= HALF));
        Surroundings {
            occupied,
            friends: white.zip(if_black, |white, occupied| white ^ occupied),
        }
    }

    #[inline(always)]
    fn enemies(self) -> Lanes {
        self.occupied
            .zip(self.friends, |all, friends| all ^ friends)
    }

    #[inline(always)]
    fn groups(self) -> Lanes {
        sizes(self.occupied.map(|dirs| dirs & !clockwise(dirs)))
    }
}

#[inline(always)]
fn sizes(sets: Lanes) -> Lanes {
    sets.map(|set| set.count_ones() as u8)
}

#[inline(always)]
fn clockwise(dirs: u8) -> u8 {
    (dirs << 1 | dirs >> 5) & 63
}

#[inline(always)]
fn flags(pieces: Pieces) -> Lanes {
    Lanes::of(pieces).map(|member| member & 1)
}

impl SomeCells {
    /// Only the first `COUNT` lanes of each colour may be present.
    #[inline(always)]
    pub fn of_first<const COUNT: usize>(
        board: &Board,
        places: [u16; LANES],
        present: Lanes,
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
            around: Surroundings::of(neighbors),
        }
    }
}

impl<'a> Facts<'a> {
    #[inline(always)]
    pub fn new(board: &'a Board, activity: &'a Activity) -> Facts<'a> {
        Facts {
            board,
            activity,
            footings: None,
        }
    }

    /// Of any attribute but a cell's.
    #[inline(always)]
    pub fn column(&mut self, attribute: Attribute) -> Lanes {
        let lanes = match attribute {
            Attribute::Cell(_) => return Lanes::NONE,
            Attribute::Piece(it)
            | Attribute::Player(OfPlayer::Queen(it))
            | Attribute::Enemy(OfPlayer::Queen(it)) => self.of_pieces(it),
            Attribute::Player(it) | Attribute::Enemy(it) => Lanes::by_color(
                #[inline(always)]
                |color| self.of_player(it, color) as u8,
            ),
        };
        // The queen has each colour's first lane.
        match attribute {
            Attribute::Player(_) => Lanes::by_color(|color| lanes.0[HALF * color.index()]),
            Attribute::Enemy(_) => Lanes::by_color(|color| lanes.0[HALF * color.other().index()]),
            _ => lanes,
        }
    }

    #[inline(always)]
    fn of_pieces(&mut self, attribute: OfPiece) -> Lanes {
        let (board, grid, activity) = (self.board, &self.board.grid, self.activity);
        let on_top = grid.in_play - grid.covered;
        match attribute {
            OfPiece::Bug => BUGS,
            OfPiece::State => {
                let odd = flags((activity.liftable - grid.climbers) | grid.covered);
                let stacked = flags(grid.climbers | grid.covered);
                let states = odd.zip(stacked, |odd, stacked| odd + 2 * stacked);
                states.within(Lanes::of(grid.in_play), NOWHERE)
            }
            OfPiece::InPlay => flags(grid.in_play),
            OfPiece::Locked => flags(on_top - activity.liftable),
            OfPiece::Covered => flags(grid.covered),
            OfPiece::Climbing => flags(grid.climbers),
            OfPiece::MovedLast => flags(board.frozen),
            OfPiece::Pinning => flags((activity.pinning & on_top) - grid.climbers),
            OfPiece::Throwable => flags(activity.beside_thrower),
            OfPiece::Moves => self.moves(),
            OfPiece::NoisyMoves => self.noisy_moves(),
            OfPiece::QuietMoves => self.moves().zip(self.noisy_moves(), u8::wrapping_sub),
            OfPiece::Neighbors | OfPiece::FriendlyNeighbors | OfPiece::EnemyNeighbors => self
                .neighbors(
                    attribute != OfPiece::EnemyNeighbors,
                    attribute != OfPiece::FriendlyNeighbors,
                ),
            OfPiece::NeighborGroups => self.footings().groups(),
            OfPiece::BugBelow => self.of_climbers(NOWHERE, |_, below| below.bug().index() as u8),
            OfPiece::OnEnemy => self.of_climbers(Lanes::NONE, |piece, below| {
                u8::from(piece.color() != below.color())
            }),
            OfPiece::Distance(anchor) => {
                let distances = self.distances(grid.places(), anchor);
                distances.within(Lanes::of(grid.in_play), NOWHERE)
            }
        }
    }

    /// The ply at which `color` moves next.
    #[inline(always)]
    fn ply_of(&self, color: Color) -> u32 {
        self.board.ply() + u32::from(self.board.turn() != color)
    }

    #[inline(always)]
    fn moves(&self) -> Lanes {
        let spots = Lanes::by_color(|color| self.board.count_spots(self.ply_of(color)) as u8);
        spots.within(self.placeable(), Lanes(self.activity.moves))
    }

    #[inline(always)]
    fn noisy_moves(&self) -> Lanes {
        let spots = Lanes::by_color(
            #[inline(always)]
            |color| match self.board.queen(color.other()) {
                Some(queen) => self.board.spots_around(self.ply_of(color), queen).len() as u8,
                None => 0,
            },
        );
        spots.within(self.placeable(), Lanes(self.activity.noisy_moves))
    }

    #[inline(always)]
    fn placeable(&self) -> Lanes {
        let (board, ply) = (self.board, self.board.ply());
        Lanes::of(board.placeable(ply) | board.placeable(ply + 1))
    }

    #[inline(always)]
    fn footings(&mut self) -> Surroundings {
        if let Some(footings) = self.footings {
            return footings;
        }
        let mut neighbors = [0; LANES];
        for (lane, around) in neighbors.iter_mut().enumerate() {
            if let Some(piece) = Piece::from_index(lane as u8) {
                *around = self.board.grid.footing(piece) as u16;
            }
        }
        *self.footings.insert(Surroundings::of(neighbors))
    }

    /// At each piece's own height.
    #[inline(always)]
    fn neighbors(&mut self, friends: bool, enemies: bool) -> Lanes {
        let (grid, around) = (&self.board.grid, self.footings());
        let counted = around.friends.zip(around.enemies(), |friendly, hostile| {
            friendly & all_if(friends) | hostile & all_if(enemies)
        });
        let mut counts = Lanes::NONE.within(Lanes::of(grid.climbers), sizes(counted));
        if grid.climbers.has_several() {
            for piece in grid.climbers {
                let counts_as_one = |&other: &Piece| {
                    grid.level(other) == grid.level(piece)
                        && !grid.cell(piece).towards(grid.cell(other)).is_empty()
                        && [enemies, friends][usize::from(other.color() == piece.color())]
                };
                counts.0[piece.index()] = grid.climbers.filter(counts_as_one).count() as u8;
            }
        }
        counts
    }

    #[inline(always)]
    fn of_climbers(&self, mut lanes: Lanes, value: impl Fn(Piece, Piece) -> u8) -> Lanes {
        for piece in self.board.grid.climbers {
            if let Some(below) = self.board.grid.below(piece) {
                lanes.0[piece.index()] = value(piece, below);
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
        let anchors = [Color::White, Color::Black].map(|color| Facts::anchor(anchor, color));
        let shift = |piece| grid.cell(piece).offset_to(Cell::ORIGIN) as u16;
        let (white, black) = (shift(anchors[0]), shift(anchors[1]));
        let mut steps = [0; LANES];
        for lane in 0..LANES {
            // The cell that it would be on if the anchor were at the origin.
            let cell = places[lane].wrapping_add(if lane < HALF { white } else { black });
            let (q, r) = (cell % 32, cell % CELLS as u16 / 32);
            let (q, r) = (q as i16 - 16, r as i16 - 16);
            steps[lane] = q.abs().max(r.abs()).max((q + r).abs());
        }
        let in_hand = Lanes::by_color(|color| all_if(!grid.in_play.has(anchors[color.index()])));
        Lanes::from_fn(|lane| steps[lane].min(MOST_DISTANCE.into()) as u8 | in_hand.0[lane])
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

    #[inline(always)]
    pub fn of_cells(&self, attribute: OfCell, cells: &SomeCells) -> Lanes {
        let around = cells.around;
        // Black's first piece goes beside White's.
        let is_first = |color| color == Color::Black && self.board.ply() == 1;
        let can_place = |hostile: Lanes, exempt: Lanes| {
            hostile.zip(exempt, |hostile, exempt| u8::from(hostile == 0) | exempt)
        };
        match attribute {
            OfCell::Neighbors => sizes(around.occupied),
            OfCell::FriendlyNeighbors => sizes(around.friends),
            OfCell::EnemyNeighbors => sizes(around.enemies()),
            OfCell::NeighborGroups => around.groups(),
            OfCell::CanPlace => {
                let exempt = Lanes::by_color(|color| is_first(color).into());
                can_place(around.enemies(), exempt)
            }
            OfCell::EnemyCanPlace => {
                let exempt = Lanes::by_color(|color| is_first(color.other()).into());
                can_place(around.friends, exempt)
            }
            // A piece slides along a neighbour into an arc of two or more empty cells.
            OfCell::Open => around
                .occupied
                .map(|dirs| u8::from(dirs | clockwise(dirs) != 63)),
            OfCell::Distance(anchor) => self.distances(&cells.places, anchor),
        }
    }
}
