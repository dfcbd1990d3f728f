//! The declared features' part of an [`crate::eval::Evaluator`].

use crate::eval::feature::Source;
use crate::eval::{Weight, Weights};
use crate::hive::query::Queries;
use crate::hive::{Activity, Board, Color, GameType};

/// Only the queries that have a weight, so that a player pays for nothing else.
#[derive(Clone)]
pub struct WeightedQueries {
    queries: Queries,
    slots: usize,
    /// For each number of pieces in hand, each colour to move and each slot: the weights of
    /// White's count and of Black's, in the score of the player to move.
    weights: Vec<[i32; 2]>,
}

impl WeightedQueries {
    /// None if no declared feature has a weight. `quantised` turns a weight into score.
    pub fn new(
        weights: &Weights,
        game_type: GameType,
        quantised: impl Fn(f64) -> i32,
    ) -> Option<WeightedQueries> {
        let table = weights.set().file()?.table.clone();
        let mut is_used = vec![false; table.queries.len()];
        let mut by_side = vec![[Weight::default(); 2]; table.slots];
        for (feature, weight) in weights.applying_to(game_type) {
            if let Source::Query { query, slot, .. } = feature.source {
                is_used[query] |= weight.size() > 0.0;
                for (sum, sign) in by_side[slot].iter_mut().zip(feature.signs(Color::White)) {
                    sum.start += f64::from(sign) * weight.start;
                    sum.end += f64::from(sign) * weight.end;
                }
            }
        }
        let used = table
            .queries
            .iter()
            .zip(is_used)
            .filter(|(_, is_used)| *is_used);
        let used: Vec<_> = used.map(|(query, _)| query).collect();
        if used.is_empty() {
            return None;
        }
        let pieces = game_type.pieces().count();
        let mut rows = Vec::with_capacity((pieces + 1) * 2 * table.slots);
        for in_hand in 0..=pieces {
            let (start_share, first) = (in_hand as f64 / pieces as f64, rows.len());
            let blended =
                |sides: &[Weight; 2]| sides.map(|side| quantised(side.blend(start_share)));
            rows.extend(by_side.iter().map(blended));
            rows.extend_from_within(first..);
            for with_black_to_move in &mut rows[first + table.slots..] {
                with_black_to_move.reverse();
            }
        }
        Some(WeightedQueries {
            queries: Queries::new(&used),
            slots: table.slots,
            weights: rows,
        })
    }

    /// For the player to move.
    #[inline(always)]
    pub fn sum(&self, board: &Board, activity: &Activity) -> i32 {
        let row = 2 * board.pieces_in_hand() as usize + board.turn().index();
        let row = &self.weights[row * self.slots..][..self.slots];
        let mut sum = 0_i32;
        self.queries.run(
            board,
            activity,
            #[inline(always)]
            |color, slot, amount| {
                sum = sum.wrapping_add(row[slot][color.index()].wrapping_mul(amount as i32));
            },
        );
        sum
    }
}
