//! Finds the inputs of a network that are on in a position.
//!
//! Each input is a fact about one player, and none depends on how the hive is turned or
//! mirrored. [`super::input_table`] lays them out.

use super::cell::{CELLS, Cell, table};
use super::metrics::Activity;
use super::piece::Pieces;
use super::{Board, Bug, Color, INPUTS, Input, InputGroup, Metric, Piece, Tallies, rings};

/// Each of 14 pieces has at most four inputs, two of them six more, and a player 19.
const MOST_INPUTS: usize = 14 * 4 + 2 * 6 + 19;
/// A power of two, so that an index is kept within it without a branch.
const ROOM: usize = MOST_INPUTS.next_power_of_two();

/// By offset from a queen: her own cell, beside her, then each distance from 2 to 4 on a
/// straight line and off one, then anything further.
static PLACES: [u8; CELLS] = table![0; CELLS, |offset| {
    let from_corner = (offset + 32 * 16 + 16) % CELLS;
    let (q, r) = ((from_corner % 32) as i32 - 16, (from_corner / 32) as i32 - 16);
    let distance = ((q.abs() + r.abs() + (q + r).abs()) / 2) as u8;
    let off_line = (q != 0 && r != 0 && q + r != 0) as u8;
    match distance {
        0 | 1 => distance,
        2..=4 => 2 * distance - 2 + off_line,
        _ => 8,
    }
}];
const NO_QUEEN: usize = 9;

/// By number of cells, up to 9 or more.
const SPOTS: [usize; 10] = [0, 1, 2, 3, 3, 4, 4, 4, 4, 5];

/// The inputs that are on for one player. One that holds for two pieces is there twice.
#[derive(Clone)]
pub struct Inputs {
    list: [Input; ROOM],
    len: usize,
}

impl Inputs {
    pub const NONE: Inputs = Inputs {
        list: [Input::FIRST; ROOM],
        len: 0,
    };

    #[inline(always)]
    pub fn as_slice(&self) -> &[Input] {
        &self.list[..self.len]
    }
}

impl Board {
    /// Fills `both` with each colour's inputs, given the `rich` tallies.
    #[inline(always)]
    pub fn inputs(&self, tallies: &Tallies, activity: &Activity, both: &mut [Inputs; 2]) {
        for (inputs, color) in both.iter_mut().zip(Color::ALL) {
            let mut len = 0;
            self.each_input(
                color,
                tallies,
                activity,
                #[inline(always)]
                |_, input| {
                    inputs.list[len % ROOM] = input;
                    len += 1;
                },
            );
            inputs.len = len;
        }
    }

    /// The indexes of the inputs that are on, in ascending order: White's, and then Black's
    /// with [`INPUTS`] added. There are none before the first move, or once a queen is surrounded.
    pub fn sparse_inputs(&self) -> Vec<u16> {
        if self.ply() == 0 || self.surrounded().is_some() {
            return Vec::new();
        }
        let mut indexes = Vec::with_capacity(2 * MOST_INPUTS);
        for (side, inputs) in self.inputs_by_piece().iter().enumerate() {
            let first = side * INPUTS;
            indexes.extend(
                inputs
                    .iter()
                    .map(|(_, input)| (first + input.index()) as u16),
            );
        }
        indexes.sort_unstable();
        indexes
    }

    /// As [`Board::inputs`], each with the piece in play that it describes, if there is one.
    pub(crate) fn inputs_by_piece(&self) -> [Vec<(Option<Piece>, Input)>; 2] {
        let mut tallies = Tallies::pinned(self.game_type());
        let activity = tallies.measure::<true>(self);
        Color::ALL.map(|color| {
            let mut inputs = Vec::new();
            self.each_input(color, &tallies, &activity, |piece, input| {
                inputs.push((piece, input));
            });
            inputs
        })
    }

    #[inline(always)]
    fn each_input(
        &self,
        color: Color,
        tallies: &Tallies,
        activity: &Activity,
        mut visit: impl FnMut(Option<Piece>, Input),
    ) {
        self.each_input_of_pieces(
            color,
            activity,
            #[inline(always)]
            |piece, input| visit(Some(piece), input),
        );
        self.each_input_of_contacts(
            color,
            activity,
            #[inline(always)]
            |piece, input| visit(Some(piece), input),
        );
        self.each_input_of_player(
            color,
            tallies,
            activity,
            #[inline(always)]
            |input| visit(None, input),
        );
    }

    #[inline(always)]
    fn each_input_of_pieces(
        &self,
        color: Color,
        activity: &Activity,
        mut visit: impl FnMut(Piece, Input),
    ) {
        let grid = &self.grid;
        let queens = [self.queen(color), self.queen(color.other())];
        // The bits of a piece's state: locked, stuck, mobile, attacking, climbing or covered.
        let stacked = grid.climbers | grid.covered;
        let mobile = activity.mobile - stacked;
        let stuck = activity.liftable - activity.mobile;
        let odd = ((stuck | activity.attackers) - stacked) | grid.covered;
        for piece in Pieces::of_color(color) & grid.in_play {
            let (bug, cell) = (piece.bug().index(), grid.cell(piece));
            let state = usize::from(odd.has(piece))
                + 2 * usize::from(mobile.has(piece))
                + 4 * usize::from(stacked.has(piece));
            let place = |queen: Option<Cell>| {
                queen.map_or(NO_QUEEN, |queen| PLACES[queen.offset_to(cell)].into())
            };
            visit(
                piece,
                InputGroup::OwnQueen.input([bug, state, place(queens[0])]),
            );
            visit(
                piece,
                InputGroup::EnemyQueen.input([bug, state, place(queens[1])]),
            );
            let has_climbed = usize::from(grid.climbers.has(piece));
            let ring = rings::way(color, grid.footing(piece));
            visit(piece, InputGroup::Ring.input([bug, has_climbed, ring]));
        }
    }

    #[inline(always)]
    fn each_input_of_contacts(
        &self,
        color: Color,
        activity: &Activity,
        mut visit: impl FnMut(Piece, Input),
    ) {
        let grid = &self.grid;
        let own = Pieces::of_color(color) & grid.in_play;
        let is_enemy = |other: Piece| usize::from(other.color() != color);
        let sociable = Pieces::of_bug(Bug::Mosquito) | Pieces::of_bug(Bug::Pillbug);
        for piece in (own & sociable) - grid.covered {
            for other in grid.tops_around(grid.cell(piece)) {
                let numbers = [piece.bug().index(), is_enemy(other), other.bug().index()];
                visit(piece, InputGroup::Touching.input(numbers));
            }
        }
        for piece in (own & activity.pinning) - grid.covered - grid.climbers {
            let cell = grid.cell(piece);
            let other = grid.top(cell.step_first(grid.site(cell).occupied()).0);
            visit(
                piece,
                InputGroup::Holding.input([piece.bug().index(), 0, other.bug().index()]),
            );
        }
        for piece in own & grid.climbers {
            if let Some(other) = grid.below(piece) {
                let numbers = [
                    piece.bug().index(),
                    1 + is_enemy(other),
                    other.bug().index(),
                ];
                visit(piece, InputGroup::Holding.input(numbers));
            }
        }
    }

    #[inline(always)]
    fn each_input_of_player(
        &self,
        color: Color,
        tallies: &Tallies,
        activity: &Activity,
        mut visit: impl FnMut(Input),
    ) {
        let count =
            |bug, metric: Metric| usize::from(tallies.word(color, metric.word(bug))[metric.byte()]);
        for bug in Bug::ALL {
            let noisy = count(bug, Metric::NoisyMoves).min(3);
            visit(InputGroup::Reserve.input([bug.index(), count(bug, Metric::InHand), noisy]));
        }
        let of_player = |metric| count(Bug::QueenBee, metric);
        let how_many = |pieces: Pieces, color| (pieces & Pieces::of_color(color)).len() as usize;
        let in_hand = self.pieces - self.grid.in_play;
        let spots = SPOTS[of_player(Metric::Spots).min(9)];
        visit(InputGroup::Spots.input([0, how_many(in_hand, color).min(4), spots]));
        let freedom = (of_player(Metric::Freedom) / 4).min(7);
        visit(InputGroup::Freedom.input([0, how_many(activity.mobile, color).min(7), freedom]));

        let Some(queen) = self.queen(color) else {
            return;
        };
        let occupied = self.grid.site(queen).occupied();
        let neighbors = occupied.len() as usize;
        let guards = of_player(Metric::FreeGuards).min(3);
        visit(InputGroup::Guards.input([neighbors, guards, of_player(Metric::Rescuable)]));
        let attackers = how_many(activity.attackers, color.other()).min(4);
        let open = of_player(Metric::OpenCells).min(3);
        visit(InputGroup::Threats.input([neighbors, attackers, open]));
        let mut has_spot = false;
        for dir in !occupied {
            let site = self.grid.site(queen.step(dir));
            has_spot |= site.topped_by(color) == site.occupied();
            visit(InputGroup::Gap.input([0, 0, rings::way(color, site.tops())]));
        }
        let has_pillbug = in_hand.has(Piece::first(color, Bug::Pillbug));
        visit(InputGroup::Rescue.input([neighbors, has_spot.into(), has_pillbug.into()]));
    }
}

#[cfg(test)]
mod tests;
