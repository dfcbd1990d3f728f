//! What can be measured of each piece: the raw material of the evaluator.
//!
//! The definitions are Mzinga's. Each player's moves are counted as if it were
//! that player's turn, and throws of enemy pieces count for nobody.

use super::piece::Pieces;
use super::throws::Throws;
use super::{Board, Color, GameType, Piece, cpu};

/// One measurement of a piece. Its value is a byte of a word, so that adding
/// words adds all measurements at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    InPlay,
    /// It has no move. That includes a piece in hand that is not the next of its bug.
    Pinned,
    Covered,
    NoisyMoves,
    QuietMoves,
    /// Neighbours are counted at the piece's own level.
    FriendlyNeighbors,
    EnemyNeighbors,
    InHand,
}

impl Metric {
    #[inline(always)]
    const fn times(self, count: u32) -> u64 {
        (count as u64) << (8 * self as u32)
    }
}

/// What every piece starts as.
const WAITING: u64 = Metric::Pinned.times(1) + Metric::InHand.times(1);

/// The metrics of every piece of a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Metrics([u64; Piece::SLOTS]);

impl Metrics {
    /// In play, pinned, covered, noisy moves, quiet moves, friendly neighbours and
    /// enemy neighbours.
    pub fn of(&self, piece: Piece) -> [u8; 7] {
        let [metrics @ .., _in_hand] = self.0[piece.index()].to_le_bytes();
        metrics
    }
}

/// The metrics summed over the pieces of each [`Piece::kind`]. Three ants have
/// fewer than 256 moves, so no sum outgrows its byte.
#[derive(Clone, Copy)]
pub struct Tallies([u64; 16]);

impl Tallies {
    /// The tallies with every piece waiting in hand, which [`Tallies::measure`] starts from.
    pub fn waiting(game_type: GameType) -> Tallies {
        let mut tallies = [0; 16];
        for piece in game_type.pieces() {
            tallies[piece.kind()] += WAITING;
        }
        Tallies(tallies)
    }

    /// The tallies of `board`, given the waiting ones of its game type.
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
                .for_each(|piece| metrics[piece.index()] = WAITING);
            cpu::fastest(
                #[inline(always)]
                || {
                    self.measure(|piece, change| {
                        metrics[piece.index()] = metrics[piece.index()].wrapping_add(change);
                    });
                },
            );
        }
        Metrics(metrics)
    }

    /// Reports how each piece differs from [`WAITING`], in several wrapping steps.
    #[inline(always)]
    fn measure(&self, mut add: impl FnMut(Piece, u64)) {
        let bridges = self.measure_places(&mut add);
        let liftable = self.grid.liftable_given(self.pieces - self.frozen, bridges);
        for ply in self.ply()..self.ply() + 2 {
            self.measure_moves(ply, liftable, &mut add);
        }
    }

    /// Returns the pieces whose neighbours form several groups, which it sees in passing.
    #[inline(always)]
    fn measure_places(&self, add: &mut impl FnMut(Piece, u64)) -> Pieces {
        const PLACED: u64 = Metric::InPlay
            .times(1)
            .wrapping_sub(Metric::InHand.times(1));
        let grid = &self.grid;
        let mut bridges = Pieces::NONE;
        for color in Color::ALL {
            for piece in (grid.in_play & Pieces::of_color(color)) - grid.climbers {
                let site = grid.site(grid.cell(piece));
                bridges |= Pieces::one_if(site.occupied().groups() > 1, piece);
                let white = site.white_on_ground().len();
                let black = site.occupied().len() - white;
                let (friends, enemies) = if color == Color::White {
                    (white, black)
                } else {
                    (black, white)
                };
                add(
                    piece,
                    PLACED
                        + Metric::FriendlyNeighbors.times(friends)
                        + Metric::EnemyNeighbors.times(enemies),
                );
            }
        }
        for piece in grid.climbers {
            let mut change = PLACED;
            for other in grid.climbers - Pieces::one(piece) {
                if grid.level(other) == grid.level(piece)
                    && !grid.cell(piece).towards(grid.cell(other)).is_empty()
                {
                    let friendly = other.color() == piece.color();
                    change += if friendly {
                        Metric::FriendlyNeighbors
                    } else {
                        Metric::EnemyNeighbors
                    }
                    .times(1);
                }
            }
            add(piece, change);
        }
        for piece in grid.covered {
            add(piece, Metric::Covered.times(1));
        }
        bridges
    }

    /// Counts the moves of the player whose turn `ply` is.
    #[inline(always)]
    fn measure_moves(&self, ply: u32, liftable: Pieces, add: &mut impl FnMut(Piece, u64)) {
        let moves = |all: u32, noisy: u32| {
            (Metric::NoisyMoves.times(noisy) + Metric::QuietMoves.times(all - noisy))
                .wrapping_sub(Metric::Pinned.times(u32::from(all > 0)))
        };
        let color = Color::at(ply);
        let enemy_queen = self.queen(color.other());
        let noisy_spots = enemy_queen.map_or(0, |queen| self.spots_around(ply, queen).len());
        let placements = moves(self.count_spots(ply), noisy_spots);
        for piece in self.placeable(ply) {
            add(piece, placements);
        }
        if self.queen(color).is_some() {
            self.each_reach(
                color,
                liftable & Pieces::of_color(color),
                &Throws::new(self, color),
                #[inline(always)]
                |piece, reach| {
                    let target = enemy_queen.filter(|&queen| !self.stands_beside(piece, queen));
                    let (all, noisy) = reach.count(&self.grid, target);
                    add(piece, moves(all, noisy));
                },
            );
        }
    }
}
