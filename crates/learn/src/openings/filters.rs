//! The builder's filters, and the score of what passes them.

use std::collections::HashSet;
use std::ops::Range;

use rand::RngExt;

use super::book::{EARLY_QUEEN, distinct_stage, rules_stage};
use rayon::prelude::*;

use super::canonical::outlines;
use super::judge::WON;
use super::report::Stage;
use super::{Judge, Key, Line, Measured, Recipe};
use crate::hive::opens_with_queen;
use crate::search::Searcher;
use crate::seed;

/// An opening that passed every filter.
pub struct Scored {
    pub line: Line,
    pub score: i32,
    pub outlines: Vec<u64>,
}

/// Indexes into [`Filters::stages`].
const CANDIDATES: usize = 0;
const LEGAL: usize = 1;
const DISTINCT: usize = 2;
const RULES: usize = 3;
const UNDECIDED: usize = 4;
const BALANCED: usize = 5;

/// The stages that judge each candidate on its own, cheapest first.
pub struct Filters<'a> {
    recipe: &'a Recipe,
    lengths: Vec<u32>,
    pub stages: [Stage; 6],
    seen: HashSet<Key>,
    pub passed: Vec<Scored>,
}

impl Filters<'_> {
    pub fn new(recipe: &Recipe) -> Filters<'_> {
        let lengths = recipe.candidates.lengths(&recipe.rules);
        let (game_type, seed, limit) = (recipe.game_type, recipe.seed, recipe.max_balance);
        let origin = format!("{}, seed {seed}", recipe.candidates.describe(&lengths));
        let stages = [
            Stage::new("candidates", &origin, &[""; 0]),
            Stage::new(
                "legal",
                &format!("a game of {game_type} that is still going"),
                &[
                    "uses a bug of another game type",
                    "the game ended too soon",
                    EARLY_QUEEN,
                ],
            ),
            distinct_stage(),
            rules_stage(&recipe.rules),
            Stage::new(
                "undecided",
                "no forced win within two moves",
                &["one side wins by force"],
            ),
            Stage::new(
                "balanced",
                &format!("within {limit} of even under a depth-2 search"),
                &["White is too far ahead", "Black is too far ahead"],
            ),
        ];
        Filters {
            recipe,
            lengths,
            stages,
            seen: HashSet::new(),
            passed: Vec::new(),
        }
    }

    pub fn examine(&mut self, batch: Range<usize>) {
        let draw = |searcher: &mut Searcher, index| self.draw(index, searcher);
        let drawn: Vec<_> = batch
            .into_par_iter()
            .map_init(Searcher::new, draw)
            .collect();
        let mut fresh = Vec::new();
        for (line, fault) in drawn {
            if self.stages[CANDIDATES].admit(None, &line)
                && self.stages[LEGAL].admit(fault, &line)
                && self.stages[DISTINCT].admit((!self.seen.insert(line.key())).then_some(0), &line)
            {
                fresh.push(line);
            }
        }
        let weigh = |judge: &mut Judge, line: &Line| self.weigh(line, judge);
        let verdicts: Vec<_> = fresh.par_iter().map_init(Judge::default, weigh).collect();
        for (line, verdict) in fresh.iter().zip(verdicts) {
            let (last, fault) = match verdict {
                Ok(_) => (BALANCED, None),
                Err((stage, reason)) => (stage, Some(reason)),
            };
            for stage in RULES..=last {
                self.stages[stage].admit(fault.filter(|_| stage == last), line);
            }
            self.passed.extend(verdict.ok());
        }
    }

    /// A candidate, and its fault at the legal stage.
    fn draw(&self, index: usize, searcher: &mut Searcher) -> (Line, Option<usize>) {
        let Recipe {
            game_type,
            seed,
            candidates,
            ..
        } = self.recipe;
        let mut random = seed::stream(*seed, "book candidate", [index as u64, 0]);
        let plies = self.lengths[random.random_range(0..self.lengths.len() as u32) as usize];
        let board = candidates.get(index, *game_type, plies, &mut random, searcher);
        let faults = [
            board.game_type() != *game_type,
            board.ply() < plies || board.outcome().is_some(),
            opens_with_queen(board.moves()),
        ];
        (Line::new(&board), faults.iter().position(|&fault| fault))
    }

    /// The scored line, or the stage that drops it and that stage's reason.
    fn weigh(&self, line: &Line, judge: &mut Judge) -> Result<Scored, (usize, usize)> {
        let mut board = line.board();
        let measured = judge.measure(&mut board, &[], &self.recipe.rules);
        if let Some(rule) = self.recipe.rules.broken_by(&measured) {
            return Err((RULES, rule));
        }
        let balance = measured
            .balance
            .unwrap_or_else(|| judge.balance(&mut board));
        if balance.abs() == WON || judge.sees_forced_win(&mut board, &measured) {
            return Err((UNDECIDED, 0));
        }
        if balance.unsigned_abs() > self.recipe.max_balance {
            return Err((BALANCED, usize::from(balance < 0)));
        }
        Ok(Scored {
            line: line.clone(),
            score: score(&measured, balance),
            outlines: outlines(&board),
        })
    }
}

/// How much an opening promises to tell players apart. Higher is better.
///
/// In measured games, compact hives with the queens within reach were drawn
/// least. Within the balance limit a lead made no difference, so it counts little.
fn score(measured: &Measured, balance: i32) -> i32 {
    let queens_apart = match measured.queen_distance() {
        // Queens that touch share neighbours, and tend to fall together.
        None | Some(1) => 100,
        Some(distance) => (100 * distance as i32 - 250).max(0),
    };
    let compactness = measured.most_queen_neighbors() as i32 - measured.pinned() as i32;
    100 * compactness - queens_apart - balance.abs() / 4
}
