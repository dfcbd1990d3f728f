//! Finds the inputs of a network that are on in a position.
//!
//! Each input is a fact about one player, and none depends on how the hive is turned or
//! mirrored. [`super::input_table`] numbers them, and [`super::slots`] holds them.

use wide::bytemuck::cast;

use super::cell::Cell;
use super::dirs::Dir;
use super::lanes::{HALF, LANES, Lanes, by_color, each, set_of};
use super::metrics::Activity;
use super::piece::Pieces;
use super::places::{PLACES, nearness};
use super::slots::{OFF, SOCIABLE, lane, row};
use super::{Board, Bug, Color, INPUTS, Input, Inputs, Metric, Piece, Tallies, rings};

/// By number of cells, up to 9 or more.
const SPOTS: [usize; 10] = [0, 1, 2, 3, 3, 4, 4, 4, 4, 5];
const STATES: u8 = 6;
/// A queen has from none to six neighbours.
const NEIGHBOR_COUNTS: u8 = 7;
/// The places up to this one are within two steps.
const LAST_NEAR_PLACE: u8 = 3;

/// The three bits of each piece's state: locked, stuck, mobile, attacking, climbing or covered.
#[derive(Clone, Copy)]
struct States([Lanes; 3]);

impl States {
    #[inline(always)]
    fn times(self, factor: u8) -> Lanes {
        let [ones, twos, fours] = self.0;
        (ones & each(factor)) + (twos & each(2 * factor)) + (fours & each(4 * factor))
    }
}

/// [`OFF`] in the lanes that are above `most`, and 0 in the others.
#[inline(always)]
fn off_above(lanes: Lanes, most: u8) -> Lanes {
    lanes.max(each(most + 1)).simd_eq(lanes)
}

impl Board {
    /// Fills `inputs`, given the `rich` tallies. Without `ALL`, it leaves off those that a network
    /// of the first version lacks.
    #[inline(always)]
    pub fn inputs<const ALL: bool>(
        &self,
        tallies: &Tallies,
        activity: &Activity,
        inputs: &mut Inputs,
    ) {
        let grid = &self.grid;
        let rows = &mut inputs.0;
        // Bytes that are written one by one come first, so that they have arrived when they are read.
        let (rings, holdings) = (self.rings(), self.holdings(activity));
        let (mut players, mut gaps) = ([[OFF; HALF]; 2], [[OFF; HALF]; 2]);
        for color in Color::ALL {
            let (player, gaps) = (&mut players[color.index()], &mut gaps[color.index()]);
            self.describe_player(color, tallies, activity, player);
            if let Some(queen) = self.queen(color) {
                self.describe_queen::<ALL>(color, queen, tallies, activity, player, gaps);
            }
        }
        if ALL && let Some(piece) = { self.frozen }.next() {
            let near = |color| nearness(self.queen(color), grid.cell(piece));
            let (own, enemy) = (near(piece.color()), near(piece.color().other()));
            players[piece.color().index()][lane::MOVED_LAST] =
                ((piece.bug().index() * 3 + own) * 3 + enemy) as u8;
        }

        let stacked = grid.climbers | grid.covered;
        let stuck = activity.liftable - activity.mobile;
        let odd = ((stuck | activity.attackers) - stacked) | grid.covered;
        let states = States([
            set_of(odd),
            set_of(activity.mobile - stacked),
            set_of(stacked),
        ]);
        let absent = !set_of(grid.in_play);
        let [white, black] = [self.queen(Color::White), self.queen(Color::Black)];
        let own = grid.places_from([white, black]);
        let enemy = grid.places_from([black, white]);
        rows[row::OWN_QUEEN] = (states.times(PLACES as u8) + own) | absent;
        rows[row::ENEMY_QUEEN] = (states.times(PLACES as u8) + enemy) | absent;
        for (place, piece) in SOCIABLE.into_iter().enumerate() {
            let touched = self.uncovered(piece).map(|cell| grid.tops_around(cell));
            rows[row::TOUCHING + place] = !set_of(touched.unwrap_or(Pieces::NONE));
        }
        if ALL {
            let pillbug = |color| self.uncovered(Piece::first(color, Bug::Pillbug));
            let [white, black] = [pillbug(Color::White), pillbug(Color::Black)];
            for (row, from) in [
                (row::OWN_PILLBUG, [white, black]),
                (row::ENEMY_PILLBUG, [black, white]),
            ] {
                let place = grid.places_from(from) - each(1);
                let off = off_above(place, LAST_NEAR_PLACE - 1) | absent;
                rows[row] = (states.times(LAST_NEAR_PLACE) + place) | off;
            }
            let states = states.times(NEIGHBOR_COUNTS);
            let neighbors = by_color(|color| self.queen_neighbors(color) as u8);
            rows[row::DEFENCE] = (states + neighbors) | off_above(own, 1) | absent;
            let neighbors = by_color(|color| self.queen_neighbors(color.other()) as u8);
            let further = off_above(enemy, 1) & each(STATES * NEIGHBOR_COUNTS);
            rows[row::ATTACK] =
                (further + states + neighbors) | off_above(enemy, LAST_NEAR_PLACE) | absent;
        }
        let climbed = set_of(grid.climbers) & each(rings::WAYS);
        rows[row::RING] = (Lanes::from_array(rings) + climbed) | absent;
        rows[row::HOLDING] = Lanes::from_array(holdings);
        rows[row::PLAYER] = cast(players);
        rows[row::GAP] = cast(gaps);
    }

    /// The indexes of the inputs that are on, in ascending order: White's, and then Black's
    /// with [`INPUTS`] added. There are none before the first move, or once a queen is surrounded.
    pub fn sparse_inputs(&self) -> Vec<u16> {
        if self.ply() == 0 || self.surrounded().is_some() {
            return Vec::new();
        }
        let mut indexes = Vec::new();
        self.all_inputs()
            .each(|slot, input| indexes.push((slot.color.index() * INPUTS + input.index()) as u16));
        indexes.sort_unstable();
        indexes
    }

    /// Each colour's inputs, each with the piece in play that it describes, if there is one.
    pub(crate) fn inputs_by_piece(&self) -> [Vec<(Option<Piece>, Input)>; 2] {
        let mut both = [Vec::new(), Vec::new()];
        self.all_inputs()
            .each(|slot, input| both[slot.color.index()].push((slot.piece, input)));
        both
    }

    fn all_inputs(&self) -> Inputs {
        let mut tallies = Tallies::pinned(self.game_type());
        let activity = tallies.measure::<true>(self);
        let mut inputs = Inputs::NONE;
        self.inputs::<true>(&tallies, &activity, &mut inputs);
        inputs
    }

    /// The cell of a piece that is in play and on top.
    #[inline(always)]
    pub(super) fn uncovered(&self, piece: Piece) -> Option<Cell> {
        let on_top = self.grid.in_play - self.grid.covered;
        on_top.has(piece).then(|| self.grid.cell(piece))
    }

    #[inline(always)]
    fn rings(&self) -> [u8; LANES] {
        let mut ways = [0; LANES];
        for (index, way) in (0..).zip(&mut ways) {
            if let Some(piece) = Piece::from_index(index) {
                *way = rings::way(piece.color(), self.grid.footing(piece)) as u8;
            }
        }
        ways
    }

    /// For a piece that pins another or sits on one: how, and that one's bug.
    #[inline(always)]
    fn holdings(&self, activity: &Activity) -> [u8; LANES] {
        let (grid, mut holdings) = (&self.grid, [OFF; LANES]);
        for piece in (activity.pinning & grid.in_play) - grid.covered - grid.climbers {
            let cell = grid.cell(piece);
            let other = grid.top(cell.step_first(grid.site(cell).occupied()).0);
            holdings[piece.index()] = other.bug() as u8;
        }
        for piece in grid.climbers {
            if let Some(other) = grid.below(piece) {
                let how = 1 + u8::from(other.color() != piece.color());
                holdings[piece.index()] = how * 8 + other.bug() as u8;
            }
        }
        holdings
    }

    #[inline(always)]
    fn describe_player(
        &self,
        color: Color,
        tallies: &Tallies,
        activity: &Activity,
        player: &mut [u8; HALF],
    ) {
        for bug in Bug::ALL {
            let count = |metric: Metric| tallies.word(color, metric.word(bug))[metric.byte()];
            player[bug.index()] = count(Metric::InHand) * 4 + count(Metric::NoisyMoves).min(3);
        }
        let in_hand = count_of(self.pieces - self.grid.in_play, color);
        let spots = SPOTS[usize::from(of_player(tallies, color, Metric::Spots)).min(9)];
        player[lane::SPOTS] = in_hand.min(4) * 6 + spots as u8;
        let freedom = (of_player(tallies, color, Metric::Freedom) / 4).min(7);
        player[lane::FREEDOM] = count_of(activity.mobile, color).min(7) * 8 + freedom;
    }

    #[inline(always)]
    fn describe_queen<const ALL: bool>(
        &self,
        color: Color,
        queen: Cell,
        tallies: &Tallies,
        activity: &Activity,
        player: &mut [u8; HALF],
        gaps: &mut [u8; HALF],
    ) {
        let (grid, count) = (&self.grid, |metric| of_player(tallies, color, metric));
        let occupied = grid.site(queen).occupied();
        let neighbors = occupied.len() as u8;
        let guards = count(Metric::FreeGuards).min(3);
        player[lane::GUARDS] = (neighbors * 4 + guards) * 2 + count(Metric::Rescuable);
        let attackers = count_of(activity.attackers, color.other()).min(4);
        player[lane::THREATS] = (neighbors * 5 + attackers) * 4 + count(Metric::OpenCells).min(3);
        let mut has_spot = false;
        for dir in Dir::ALL {
            let (site, is_filled) = (grid.site(queen.step(dir)), occupied.has(dir));
            has_spot |= !is_filled & (site.topped_by(color) == site.occupied());
            gaps[dir.index()] = rings::way(color, site.tops()) as u8 | (OFF * u8::from(is_filled));
        }
        let pillbug = Piece::first(color, Bug::Pillbug);
        let has_pillbug = (self.pieces - grid.in_play).has(pillbug);
        player[lane::RESCUE] = (neighbors * 2 + u8::from(has_spot)) * 2 + u8::from(has_pillbug);
        if ALL {
            let way = rings::way(color, grid.site(queen).tops()) as u8;
            player[lane::SHELTER] =
                u8::from(grid.tops_around(queen).has(pillbug)) * rings::WAYS + way;
        }
    }
}

#[inline(always)]
fn of_player(tallies: &Tallies, color: Color, metric: Metric) -> u8 {
    tallies.word(color, metric.word(Bug::QueenBee))[metric.byte()]
}

#[inline(always)]
fn count_of(pieces: Pieces, color: Color) -> u8 {
    (pieces & Pieces::of_color(color)).len() as u8
}

#[cfg(test)]
mod tests;
