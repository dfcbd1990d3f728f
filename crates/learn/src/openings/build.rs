//! The pipeline that builds a book: candidates, filters, a score, suppression.

use std::collections::HashSet;

use super::filters::{Filters, Scored};
use super::report::{EmptyBook, Report, Stage};
use super::{Book, Candidates, Line, Rules};
use crate::hive::GameType;

pub const MAX_SIZE: u32 = 200_000;
pub const DEFAULT_MAX_BALANCE: u32 = 150;

/// Candidates that should pass the filters for each place in the book, so that
/// the score has a choice.
const CHOICE: usize = 3;
/// Candidates that are examined between two chances to stop.
const BATCH: usize = 512;
/// Enough candidates to believe that rules which none has met cannot be met.
const PATIENCE: usize = 10_000;

#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    #[error(transparent)]
    Empty(#[from] EmptyBook),
    #[error("the building of the book was stopped")]
    Stopped,
}

/// Everything that decides a built book.
pub struct Recipe {
    pub game_type: GameType,
    pub size: u32,
    pub seed: u64,
    pub candidates: Candidates,
    pub rules: Rules,
    pub max_balance: u32,
}

impl Recipe {
    /// Builds the book, best opening first. It is smaller than `size` if the
    /// candidates run out. `progress` is told how many have been examined.
    pub fn build(
        &self,
        progress: &dyn Fn(usize),
        stop: &dyn Fn() -> bool,
    ) -> Result<Book, BuildError> {
        let size = self.size as usize;
        let available = self.candidates.count();
        let most = available.unwrap_or((100 * size).clamp(PATIENCE, 4_000_000));
        let mut filters = Filters::new(self);
        let (mut examined, mut found_before) = (0, 0);
        let mut goal = available.unwrap_or((CHOICE + 1) * size);
        loop {
            while examined < goal {
                if stop() {
                    return Err(BuildError::Stopped);
                }
                let batch = examined..goal.min(examined + BATCH);
                examined = batch.end;
                filters.examine(batch);
                progress(examined);
            }
            let (lines, last_stages) = take_the_best(&mut filters.passed, size);
            let full = lines.len() == size && filters.passed.len() >= CHOICE * size;
            let drying_up = examined >= PATIENCE && lines.len() <= found_before + found_before / 20;
            if full || drying_up || examined == most {
                let mut report = Report::default();
                report.extend(filters.stages.into_iter().chain(last_stages))?;
                return Ok(Book::new(lines, report));
            }
            // Doubling keeps the repeated selections linear in all.
            found_before = lines.len();
            goal = most.min(2 * goal);
        }
    }
}

/// Takes openings from the best down. Each suppresses its near neighbours.
fn take_the_best(passed: &mut [Scored], size: usize) -> (Vec<Line>, [Stage; 2]) {
    let mut spread = Stage::new(
        "spread",
        "the best-scoring opening of each cluster",
        &["one piece away from a better opening"],
    );
    let mut best = Stage::new(
        "best",
        &format!("the {size} best scores"),
        &["the book was full"],
    );
    passed.sort_by_key(|scored| (-scored.score, scored.line.key()));
    let mut taken = HashSet::<u64>::new();
    let mut lines = Vec::new();
    for Scored { line, outlines, .. } in passed.iter() {
        let near = outlines.iter().any(|outline| taken.contains(outline));
        if spread.admit(near.then_some(0), line) {
            taken.extend(outlines);
            if best.admit((lines.len() == size).then_some(0), line) {
                lines.push(line.clone());
            }
        }
    }
    (lines, [spread, best])
}
