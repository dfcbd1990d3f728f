//! Runs planned queries on a position.

use arrayvec::ArrayVec;

use super::attribute::FLAGS;
use super::facts::{Facts, SomeCells};
use super::plan::{Count, Filter, PairCount, Queries};
use super::{Anchor, MOST_CAPPED};
use crate::hive::dirs::Dir;
use crate::hive::lanes::{HALF, LANES, Lanes, each, members, set_of, total};
use crate::hive::metrics::Activity;
use crate::hive::piece::Pieces;
use crate::hive::{Board, Color};

/// More than there are attributes.
const MOST_COLUMNS: usize = 128;
/// A hive of 28 has no more empty cells beside it.
const MOST_CELLS: usize = 60;

/// Hands counts on, and holds those with a cap to it. The arrays are borrowed so that the rest
/// can stay in registers.
struct Totals<'a, F> {
    add: F,
    flags: &'a [Pieces; FLAGS.len()],
    capped: &'a mut [[u8; 2]; MOST_CAPPED],
}

impl<F: FnMut(Color, usize, u32)> Totals<'_, F> {
    /// `key` is the place in the query's table.
    #[inline(always)]
    fn add(&mut self, count: &Count, color: Color, key: usize, mut amount: u32) {
        if let Some(cap) = count.cap {
            let so_far = &mut self.capped[(cap.first + key) % MOST_CAPPED][color.index()];
            amount = amount.min(u32::from(cap.most - *so_far));
            *so_far += amount as u8;
        }
        (self.add)(color, count.first_slot + key, amount);
    }

    /// Counts those of `present` that match. Only the first `USED` lanes of a colour can.
    #[inline(always)]
    fn add_lanes<const USED: usize>(&mut self, count: &Count, columns: &[Lanes], present: Pieces) {
        let matches = count.filter.matches(self.flags, columns) & present;
        if count.filter.keys.is_empty() && count.sum.is_none() {
            let white = (matches.bits() as u16).count_ones();
            self.add(count, Color::White, 0, white);
            self.add(count, Color::Black, 0, matches.len() - white);
            return;
        }
        let amounts = count.amounts(columns) & set_of(matches);
        if count.filter.keys.is_empty() {
            self.add(count, Color::White, 0, total(amounts, Color::White));
            self.add(count, Color::Black, 0, total(amounts, Color::Black));
            return;
        }
        let keys = count.filter.keys(columns);
        for lane in 0..USED {
            for (color, lane) in [(Color::White, lane), (Color::Black, HALF + lane)] {
                self.add(
                    count,
                    color,
                    keys[lane].into(),
                    amounts.as_array()[lane].into(),
                );
            }
        }
    }

    #[inline(always)]
    fn add_pairs(&mut self, pairs: &PairCount, columns: &[Lanes], board: &Board) {
        let (grid, count) = (&board.grid, &pairs.count);
        let firsts = count.filter.matches(self.flags, columns) & (grid.in_play - grid.covered);
        let others = pairs.other.matches(self.flags, columns);
        let (keys, other_keys) = (count.filter.keys(columns), pairs.other.keys(columns));
        let amounts = count.amounts(columns);
        for piece in firsts {
            let (color, lane) = (piece.color(), piece.index());
            let around = grid.tops_around(grid.cell(piece)) & others;
            for (side, offset) in [color, color.other()].into_iter().zip(pairs.sides) {
                let Some(offset) = offset else { continue };
                let (around, key) = (around & Pieces::of_color(side), keys[lane] + offset);
                let amount = u32::from(amounts.as_array()[lane]);
                if pairs.other.keys.is_empty() {
                    self.add(count, color, key.into(), amount * around.len());
                    continue;
                }
                for other in around {
                    self.add(
                        count,
                        color,
                        (key + other_keys[other.index()]).into(),
                        amount,
                    );
                }
            }
        }
    }
}

impl Count {
    #[inline(always)]
    fn amounts(&self, columns: &[Lanes]) -> Lanes {
        self.sum.map_or(each(1), |column| columns[column])
    }
}

impl Filter {
    #[inline(always)]
    fn matches(&self, flags: &[Pieces], columns: &[Lanes]) -> Pieces {
        let mut excluded = each(0);
        for exclusion in &self.exclusions {
            excluded |= ((columns[exclusion.column] & exclusion.bits) - exclusion.low)
                .simd_le(exclusion.span);
        }
        let mut matches = self.start - members(excluded);
        for &(flag, mut wanted) in &self.flags {
            wanted ^= flags[flag];
            matches = matches & wanted;
        }
        matches
    }

    /// Each lane's place in the table, which is within it even for those that do not match.
    #[inline(always)]
    fn keys(&self, columns: &[Lanes]) -> [u16; LANES] {
        let mut keys = [0_u16; LANES];
        for &(column, key) in &self.keys {
            let values = columns[column].min(each(key.top));
            for (sum, &value) in keys.iter_mut().zip(values.as_array()) {
                *sum = sum.wrapping_add(u16::from(value).wrapping_mul(key.stride));
            }
        }
        keys
    }
}

impl Queries {
    /// Calls `add` with a colour, a slot and an amount, which may be 0. A slot's count is the
    /// sum of its amounts.
    #[inline(always)]
    pub fn run(&self, board: &Board, activity: &Activity, add: impl FnMut(Color, usize, u32)) {
        let facts = Facts::new(board, activity);
        let mut columns = ArrayVec::<Lanes, MOST_COLUMNS>::new();
        for &attribute in &self.columns {
            // Filled in its place, since a copy would wait for the two halves to be stored.
            columns.push(each(0));
            facts.fill(attribute, columns.last_mut().expect("it was pushed"));
        }
        let mut totals = Totals {
            add,
            flags: &facts.flags,
            capped: &mut [[0; 2]; MOST_CAPPED],
        };
        for count in &self.pieces {
            totals.add_lanes::<14>(count, &columns, board.pieces);
        }
        for pairs in &self.pairs {
            totals.add_pairs(pairs, &columns, board);
        }
        for region in &self.regions {
            macro_rules! count_among {
                ($cells:expr, $used:expr) => {{
                    let cells = $cells;
                    columns.truncate(self.columns.len());
                    for &attribute in &region.columns {
                        columns.push(facts.of_cells(attribute, &cells));
                    }
                    for count in &region.counts {
                        totals.add_lanes::<$used>(count, &columns, cells.present);
                    }
                }};
            }
            if let Some(anchor) = region.anchor {
                count_among!(cells_beside(board, anchor), 6);
                continue;
            }
            let (places, found) = shore(board);
            for first in (0..found).step_by(HALF) {
                let mut both = [0; LANES];
                both[..HALF].copy_from_slice(&places[first..first + HALF]);
                both[HALF..].copy_from_slice(&places[first..first + HALF]);
                let of_white = (1 << (found - first).min(HALF)) - 1;
                let present = Pieces::from_bits(of_white << HALF | of_white);
                count_among!(SomeCells::of_first::<HALF>(board, both, present), HALF);
            }
        }
    }
}

/// The empty cells beside each colour's anchor.
#[inline(always)]
fn cells_beside(board: &Board, anchor: Anchor) -> SomeCells {
    let (mut places, mut present) = ([0; LANES], 0);
    for color in Color::ALL {
        let piece = Facts::anchor(anchor, color);
        let (cell, first) = (board.grid.cell(piece), HALF * color.index());
        for dir in Dir::ALL {
            places[first + dir.index()] = cell.step(dir).index() as u16;
        }
        let empty = !board.grid.site(cell).occupied();
        present |= (empty.index() as u32 * u32::from(board.in_play(piece))) << first;
    }
    SomeCells::of_first::<6>(board, places, Pieces::from_bits(present))
}

/// The empty cells beside the hive, and how many they are.
#[inline(always)]
fn shore(board: &Board) -> ([u16; MOST_CELLS.next_power_of_two()], usize) {
    let grid = &board.grid;
    let (mut places, mut found) = ([0; MOST_CELLS.next_power_of_two()], 0);
    for piece in grid.in_play - grid.covered {
        for dir in Dir::ALL {
            let cell = grid.cell(piece).step(dir);
            let site = grid.site(cell);
            // Of the pieces beside a cell, only the first reports it.
            let earlier = site.occupied().index() % (1 << dir.opposite().index());
            places[found % places.len()] = cell.index() as u16;
            found += usize::from(site.is_empty() & (earlier == 0));
        }
    }
    (places, found)
}
