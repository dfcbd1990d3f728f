//! What can be measured of each piece: the raw material of the evaluator.
//!
//! The definitions are Mzinga's. Each player's moves are counted as if it were
//! that player's turn, and throws of enemy pieces count for nobody.

use super::bug::for_each_bug;
use super::cell::table;
use super::dirs::Dirs;
use super::grid::{IN_BOX, IN_HAND};
use super::piece::Pieces;
use super::reach::Target;
use super::throws::Throws;
use super::{Board, Bug, Color, GameType, Piece};

/// One measurement of a piece. Its value is a byte of a word, so that adding
/// words adds all measurements at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    InPlay,
    /// Neighbours are counted at the piece's own level.
    FriendlyNeighbors,
    EnemyNeighbors,
    InHand,
    /// It has no move. That includes a piece in hand that is not the next of its bug.
    Pinned,
    Covered,
    NoisyMoves,
    QuietMoves,
}

impl Metric {
    #[inline(always)]
    const fn times(self, count: u32) -> u64 {
        (count as u64) << (8 * self as u32)
    }
}

/// Marks, in [`ON_GROUND`], a piece whose neighbours form several groups.
const BRIDGE: u32 = 1 << 31;

/// By colour and by footing: the first four metrics of a piece that is not a climber.
static ON_GROUND: [[u32; IN_BOX + 1]; 2] = table![[0; IN_BOX + 1]; 2, |color| table![0; IN_BOX + 1, |footing| {
    let occupied = Dirs::from_bits(footing as u32);
    let white = Dirs::from_bits(footing as u32 >> 6).len();
    let by_color = [white, occupied.len().saturating_sub(white)];
    let metrics = match footing {
        IN_HAND => Metric::InHand.times(1),
        IN_BOX => 0,
        _ => Metric::InPlay.times(1)
            + Metric::FriendlyNeighbors.times(by_color[color])
            + Metric::EnemyNeighbors.times(by_color[1 - color]),
    };
    metrics as u32 | if occupied.groups() > 1 { BRIDGE } else { 0 }
}]];

/// The metrics of every piece of a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Metrics([u64; Piece::SLOTS]);

impl Metrics {
    /// In play, pinned, covered, noisy moves, quiet moves, friendly neighbours and
    /// enemy neighbours.
    pub fn of(&self, piece: Piece) -> [u8; 7] {
        use Metric::*;
        [
            InPlay,
            Pinned,
            Covered,
            NoisyMoves,
            QuietMoves,
            FriendlyNeighbors,
            EnemyNeighbors,
        ]
        .map(|metric| self.0[piece.index()].to_le_bytes()[metric as usize])
    }
}

/// The metrics summed over the pieces of each [`Piece::kind`]. Three ants have
/// fewer than 256 moves, so no sum outgrows its byte.
#[derive(Clone, Copy)]
pub struct Tallies([u64; 16]);

impl Tallies {
    /// The tallies with every piece pinned, which [`Tallies::measure`] starts from.
    pub fn pinned(game_type: GameType) -> Tallies {
        let mut tallies = [0; 16];
        for piece in game_type.pieces() {
            tallies[piece.kind()] += Metric::Pinned.times(1);
        }
        Tallies(tallies)
    }

    /// The tallies of `board`, given the pinned ones of its game type.
    #[inline(always)]
    pub fn measure(mut self, board: &Board) -> Tallies {
        board.measure(
            #[inline(always)]
            |piece, change| self.0[piece.kind()] = self.0[piece.kind()].wrapping_add(change),
        );
        self
    }

    /// The sums for one kind, indexed by [`Metric`].
    #[inline(always)]
    pub fn of_kind(&self, kind: usize) -> [u8; 8] {
        self.0[kind].to_le_bytes()
    }
}

impl Board {
    /// The metrics of every piece. They are all 0 once a queen is surrounded.
    pub fn metrics(&self) -> Metrics {
        let mut metrics = [0; Piece::SLOTS];
        if self.surrounded().is_none() {
            self.pieces
                .for_each(|piece| metrics[piece.index()] = Metric::Pinned.times(1));
            self.measure(|piece, change| {
                metrics[piece.index()] = metrics[piece.index()].wrapping_add(change)
            });
        }
        Metrics(metrics)
    }

    /// Reports how each piece differs from being merely pinned, in several wrapping steps.
    #[inline(always)]
    fn measure(&self, mut add: impl FnMut(Piece, u64)) {
        let bridges = self.measure_places(&mut add);
        self.measure_stacks(&mut add);
        self.measure_placements(self.ply(), &mut add);
        self.measure_placements(self.ply() + 1, &mut add);
        self.measure_movements(
            self.grid.liftable_given(self.pieces - self.frozen, bridges),
            &mut add,
        );
    }

    #[inline(always)]
    fn on_ground(&self, piece: Piece) -> u32 {
        ON_GROUND[piece.color().index()][self.grid.footing(piece).min(IN_BOX)]
    }

    /// Measures every piece as if none had climbed, and returns those whose
    /// neighbours form several groups, which it sees in passing.
    #[inline(always)]
    fn measure_places(&self, add: &mut impl FnMut(Piece, u64)) -> Pieces {
        let mut bridges = Pieces::NONE;
        for_each_bug!(|bug| for color in Color::ALL {
            for earlier in 0..bug.copies() {
                let piece = Piece::nth(color, bug, earlier);
                let metrics = self.on_ground(piece);
                bridges |= Pieces::one_if(metrics & BRIDGE != 0, piece);
                add(piece, u64::from(metrics & !BRIDGE));
            }
        });
        bridges
    }

    #[inline(always)]
    fn measure_stacks(&self, add: &mut impl FnMut(Piece, u64)) {
        let grid = &self.grid;
        for piece in grid.climbers {
            let mut metrics = Metric::InPlay.times(1);
            for other in grid.climbers - Pieces::one(piece) {
                let beside = !grid.cell(piece).towards(grid.cell(other)).is_empty();
                let metric = if other.color() == piece.color() {
                    Metric::FriendlyNeighbors
                } else {
                    Metric::EnemyNeighbors
                };
                metrics +=
                    metric.times(u32::from(beside & (grid.level(other) == grid.level(piece))));
            }
            add(
                piece,
                metrics.wrapping_sub(u64::from(self.on_ground(piece) & !BRIDGE)),
            );
        }
        for piece in grid.covered {
            add(piece, Metric::Covered.times(1));
        }
    }

    /// Counts the placements of the player whose turn `ply` is.
    #[inline(always)]
    fn measure_placements(&self, ply: u32, add: &mut impl FnMut(Piece, u64)) {
        let enemy_queen = self.queen(Color::at(ply).other());
        let noisy = enemy_queen.map_or(0, |queen| self.spots_around(ply, queen).len());
        let placements = moves(self.count_spots(ply), noisy);
        for piece in self.placeable(ply) {
            add(piece, placements);
        }
    }

    #[inline(always)]
    fn measure_movements(&self, liftable: Pieces, add: &mut impl FnMut(Piece, u64)) {
        let throws = [
            Throws::new(self, Color::White),
            Throws::new(self, Color::Black),
        ];
        let (mut movers, mut victims, mut targets) = (Pieces::NONE, Pieces::NONE, [None; 2]);
        for color in Color::ALL {
            if let Some(queen) = self.queen(color) {
                movers |= liftable & Pieces::of_color(color);
                victims |= liftable & Pieces::of_color(color) & throws[color.index()].victims();
                targets[color.other().index()] = Some(Target::new(&self.grid, queen));
            }
        }
        self.each_reach(
            movers,
            victims,
            |piece| &throws[piece.color().index()],
            #[inline(always)]
            |piece, reach| {
                let target = targets[piece.color().index()];
                let (all, beside) = reach.count(&self.grid, target);
                let arrives = target.is_some_and(|target| !self.stands_beside(piece, target.cell));
                add(piece, moves(all, beside * u32::from(arrives)));
            },
        );
    }
}

/// The change to a pinned piece that has `all` moves, of which `noisy` are noisy.
#[inline(always)]
fn moves(all: u32, noisy: u32) -> u64 {
    (Metric::NoisyMoves.times(noisy) + Metric::QuietMoves.times(all - noisy))
        .wrapping_sub(Metric::Pinned.times(u32::from(all > 0)))
}
