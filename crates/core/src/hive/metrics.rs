//! Measures the plain metrics of each piece.
//!
//! The definitions are Mzinga's. Each player's moves are counted as if it were
//! that player's turn, and throws of enemy pieces count for nobody.

use super::bug::for_each_bug;
use super::cell::table;
use super::dirs::Dirs;
use super::grid::{IN_BOX, IN_HAND};
use super::piece::Pieces;
use super::target::Target;
use super::throws::Throws;
use super::{Board, Bug, Color, Metric, Piece};

/// Marks, in [`ON_GROUND`], a piece whose neighbours form several groups.
const BRIDGE: u32 = 1 << 31;
/// Marks a piece whose one neighbour is an enemy.
const PINNING: u32 = 1 << 30;
const MARKS: u32 = BRIDGE | PINNING;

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
    let pinning = occupied.len() == 1 && by_color[color] == 0;
        metrics as u32 | (BRIDGE * (occupied.groups() > 1) as u32) | (PINNING * pinning as u32)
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
        .map(|metric| self.0[piece.index()].to_le_bytes()[metric.byte()])
    }
}

/// What the `rich` metrics and feature files reuse of the work on the plain ones.
pub struct Activity {
    /// Pieces on top that do not hold the hive together, the frozen one included.
    pub(super) liftable: Pieces,
    /// Pieces whose cell touches only one other, with an enemy at its bottom.
    pub(super) pinning: Pieces,
    /// Pieces in play that have a move, and that have a noisy one.
    pub(super) mobile: Pieces,
    pub(super) attackers: Pieces,
    /// Pieces beside a thrower of their own colour that has room to throw.
    pub(super) beside_thrower: Pieces,
    pub of_mover: Attackers,
    /// The moves of each colour's pieces in play.
    pub(super) movements: [u32; 2],
    pub(super) of_pieces: OfPieces,
    /// The enemy queen of each colour.
    pub(super) targets: [Option<Target>; 2],
}

/// What only feature files read. For other players, the compiler leaves out the work on it.
#[derive(Default)]
pub(super) struct OfPieces {
    pub footings: [u16; Piece::SLOTS],
    /// With its placements, if it is in hand.
    pub moves: [u8; Piece::SLOTS],
    pub noisy_moves: [u8; Piece::SLOTS],
}

impl OfPieces {
    #[inline(always)]
    fn note_moves(&mut self, piece: Piece, all: u32, noisy: u32) {
        self.moves[piece.index()] = all as u8;
        self.noisy_moves[piece.index()] = noisy as u8;
    }
}

/// The bugs in play with which the player to move may have a noisy move: its own that do, and
/// the enemy's that it can throw. Like pieces are all in it or all out, so it holds for every
/// board with the same hash.
#[derive(Clone, Copy)]
pub struct Attackers(pub(super) Pieces);

impl Attackers {
    pub const NONE: Attackers = Attackers(Pieces::NONE);
    pub(crate) const ANY: Attackers = Attackers(Pieces::from_bits(u32::MAX));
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
    pub(super) fn measure(&self, mut add: impl FnMut(Piece, u64)) -> Activity {
        let mut of_pieces = OfPieces::default();
        let [bridges, pinning] = self.measure_places(&mut of_pieces, &mut add);
        self.measure_stacks(&mut add);
        self.measure_placements(self.ply(), &mut of_pieces, &mut add);
        self.measure_placements(self.ply() + 1, &mut of_pieces, &mut add);
        let liftable = self.grid.liftable_given(self.pieces, bridges);
        Activity {
            pinning,
            ..self.measure_movements(liftable, of_pieces, &mut add)
        }
    }

    #[inline(always)]
    fn on_ground(&self, piece: Piece) -> u32 {
        ON_GROUND[piece.color().index()][self.grid.footing(piece).min(IN_BOX)]
    }

    /// Measures every piece as if none had climbed, and returns those marked
    /// [`BRIDGE`] and those marked [`PINNING`], which it sees in passing.
    #[inline(always)]
    fn measure_places(
        &self,
        of_pieces: &mut OfPieces,
        add: &mut impl FnMut(Piece, u64),
    ) -> [Pieces; 2] {
        let [mut bridges, mut pinning] = [Pieces::NONE; 2];
        for_each_bug!(|bug| for color in Color::ALL {
            for earlier in 0..bug.copies() {
                let piece = Piece::nth(color, bug, earlier);
                let metrics = self.on_ground(piece);
                of_pieces.footings[piece.index()] = self.grid.footing(piece) as u16;
                bridges |= Pieces::one_if(metrics & BRIDGE != 0, piece);
                pinning |= Pieces::one_if(metrics & PINNING != 0, piece);
                add(piece, u64::from(metrics & !MARKS));
            }
        });
        [bridges, pinning]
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
                metrics.wrapping_sub(u64::from(self.on_ground(piece) & !MARKS)),
            );
        }
        for piece in grid.covered {
            add(piece, Metric::Covered.times(1));
        }
    }

    /// Counts the placements of the player whose turn `ply` is.
    #[inline(always)]
    fn measure_placements(
        &self,
        ply: u32,
        of_pieces: &mut OfPieces,
        add: &mut impl FnMut(Piece, u64),
    ) {
        let enemy_queen = self.queen(Color::at(ply).other());
        let noisy = enemy_queen.map_or(0, |queen| self.spots_around(ply, queen).len());
        let all = self.count_spots(ply);
        for piece in self.placeable(ply) {
            add(piece, moves(all, noisy));
            of_pieces.note_moves(piece, all, noisy);
        }
    }

    #[inline(always)]
    fn measure_movements(
        &self,
        liftable: Pieces,
        mut of_pieces: OfPieces,
        add: &mut impl FnMut(Piece, u64),
    ) -> Activity {
        let throws = [
            Throws::new(self, Color::White),
            Throws::new(self, Color::Black),
        ];
        let [mut movers, mut beside_thrower, mut mobile, mut attackers] = [Pieces::NONE; 4];
        let (mut targets, mut movements, mut shore) = ([None; 2], [0; 2], None);
        for color in Color::ALL {
            if let Some(queen) = self.queen(color) {
                movers |= (liftable - self.frozen) & Pieces::of_color(color);
                beside_thrower |= Pieces::of_color(color) & throws[color.index()].victims();
                targets[color.other().index()] = Some(Target::new(&self.grid, queen));
            }
        }
        self.each_reach(
            movers,
            movers & beside_thrower,
            |piece| &throws[piece.color().index()],
            #[inline(always)]
            |piece, reach| {
                let target = targets[piece.color().index()];
                let (all, beside) = reach.count(&self.grid, target, &mut shore);
                let arrives = target.is_some_and(|target| !self.stands_beside(piece, target.cell));
                let noisy = beside * u32::from(arrives);
                add(piece, moves(all, noisy));
                mobile |= Pieces::one_if(all > 0, piece);
                attackers |= Pieces::one_if(noisy > 0, piece);
                movements[piece.color().index()] += all;
                of_pieces.note_moves(piece, all, noisy);
            },
        );
        let turn = self.turn();
        let thrown = throws[turn.index()].victims() & liftable & Pieces::of_color(turn.other());
        let of_mover = (attackers & Pieces::of_color(turn)) | thrown;
        Activity {
            of_mover: Attackers(of_mover.with_their_copies()),
            liftable,
            pinning: Pieces::NONE,
            mobile,
            attackers,
            beside_thrower,
            movements,
            of_pieces,
            targets,
        }
    }
}

/// The change to a pinned piece that has `all` moves, of which `noisy` are noisy.
#[inline(always)]
fn moves(all: u32, noisy: u32) -> u64 {
    (Metric::NoisyMoves.times(noisy) + Metric::QuietMoves.times(all - noisy))
        .wrapping_sub(Metric::Pinned.times(u32::from(all > 0)))
}
