//! Measures the metrics that the `rich` set adds, mostly about the two queens.

use super::cell::{CELLS, table};
use super::metrics::Activity;
use super::piece::Pieces;
use super::target::Target;
use super::{Board, Bug, Color, Metric, Piece, Tallies};

/// By offset: 5 less the distance, and 0 from five steps away.
static CLOSENESS: [u8; CELLS] = table![0; CELLS, |offset| {
    let from_corner = (offset + 32 * 4 + 4) % CELLS;
    let (q, r) = ((from_corner % 32) as i32 - 4, (from_corner / 32) as i32 - 4);
    5_u32.saturating_sub((q.abs() + r.abs() + (q + r).abs()) as u32 / 2) as u8
}];

/// By number of moves: the whole part of 4 × log₂(1 + moves).
static FREEDOM: [u8; 256] = table![0; 256, |moves| (moves as u64 + 1).pow(4).ilog2() as u8];

impl Board {
    #[inline(always)]
    pub(super) fn measure_rich(&self, activity: &Activity, tallies: &mut Tallies) {
        let grid = &self.grid;
        let on_top = grid.in_play - grid.covered;
        for (metric, pieces) in [
            (Metric::Locked, on_top - activity.liftable),
            (Metric::MovedLast, self.frozen),
            (Metric::Climbing, grid.climbers),
            (Metric::CanAttack, activity.attackers),
            (Metric::Pinning, (activity.pinning & on_top) - grid.climbers),
        ] {
            for piece in pieces {
                tallies.count(piece, metric, 1);
            }
        }
        for ply in [self.ply(), self.ply() + 1] {
            let color = Color::at(ply);
            self.measure_freedom(ply, activity, tallies);
            if let Some(queen) = activity.targets[color.other().index()] {
                self.measure_queen(color, queen, activity, tallies);
            }
        }
    }

    /// Measures the player whose turn `ply` is.
    #[inline(always)]
    fn measure_freedom(&self, ply: u32, activity: &Activity, tallies: &mut Tallies) {
        let color = Color::at(ply);
        let in_hand = ((self.pieces - self.grid.in_play) & Pieces::of_color(color)).len();
        let spots = if in_hand > 0 {
            self.count_spots(ply)
        } else {
            0
        };
        let moves = (activity.movements[color.index()] + spots).min(255);
        let player = Piece::queen(color);
        tallies.count(player, Metric::Spots, spots);
        tallies.count(
            player,
            Metric::Stranded,
            if spots == 0 { in_hand } else { 0 },
        );
        tallies.count(player, Metric::Freedom, FREEDOM[moves as usize].into());
    }

    /// Measures `color`'s queen, and the pieces by how they stand to her.
    #[inline(always)]
    fn measure_queen(
        &self,
        color: Color,
        target: Target,
        activity: &Activity,
        tallies: &mut Tallies,
    ) {
        let (grid, queen) = (&self.grid, Piece::queen(color));
        let (own, enemy) = (Pieces::of_color(color), Pieces::of_color(color.other()));
        let ring = grid.tops_around(target.cell);
        for piece in ring & own {
            tallies.count(piece, Metric::BesideOwnQueen, 1);
        }
        for piece in ring & enemy {
            tallies.count(piece, Metric::BesideEnemyQueen, 1);
        }
        for piece in
            (Pieces::of_bug(Bug::Beetle) | Pieces::of_bug(Bug::Mosquito)) & enemy & grid.in_play
        {
            let closeness = CLOSENESS[grid.cell(piece).offset_to(target.cell)];
            tallies.count(piece, Metric::Closeness, closeness.into());
        }

        let neighbors = ring.len();
        let free_guards = ((ring & own & activity.mobile) - grid.climbers).len();
        let siege = (neighbors - free_guards + (activity.attackers & enemy).len()).min(6);
        for (metric, count) in [
            (Metric::ThreeNeighbors, u32::from(neighbors == 3)),
            (Metric::FourNeighbors, u32::from(neighbors == 4)),
            (Metric::FiveNeighbors, u32::from(neighbors == 5)),
            (Metric::FreeGuards, free_guards),
            (
                Metric::FreeBesiegers,
                (ring & enemy & activity.liftable).len(),
            ),
            (Metric::OpenCells, target.open().len()),
            (
                Metric::UnderEnemy,
                u32::from(enemy.has(grid.top(target.cell))),
            ),
            (
                Metric::Rescuable,
                u32::from(activity.beside_thrower.has(queen)),
            ),
            (
                Metric::StuckNeighbors,
                neighbors * u32::from(!activity.mobile.has(queen)),
            ),
            (Metric::Siege, siege * siege),
        ] {
            tallies.count(queen, metric, count);
        }
    }
}
