//! Counts a contest's results in the order of their numbers.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    ops::Range,
};

use super::Contest;
use crate::{
    arena::PairResult,
    stats::{Pentanomial, Sprt},
};

pub struct Scoreboard {
    total: u32,
    sprt: Option<Sprt>,
    /// The first pair that has not been counted.
    next: u32,
    /// Pairs after that one which were counted before, and are skipped.
    skipped: BTreeSet<u32>,
    /// Results that have come before their turn.
    early: BTreeMap<u32, PairResult>,
    score: Pentanomial,
}

/// The numbers of the pairs that are still to be played, in order.
pub struct Missing {
    first: VecDeque<u32>,
    rest: Range<u32>,
}

impl Scoreboard {
    pub fn new(contest: &Contest) -> Self {
        Self::after(contest, Pentanomial::default())
    }

    /// For a contest whose first pairs have given `score`.
    pub fn after(contest: &Contest, score: Pentanomial) -> Self {
        Self {
            total: contest.pairs(),
            sprt: contest.sprt,
            next: score.pairs() as u32,
            skipped: BTreeSet::new(),
            early: BTreeMap::new(),
            score,
        }
    }

    /// For a contest that has some of its pairs already, which need not be the first ones.
    /// They are no part of the score.
    pub fn without(contest: &Contest, played: BTreeSet<u32>) -> Self {
        let mut scoreboard = Self::new(contest);
        scoreboard.skipped = played;
        scoreboard.skip();
        scoreboard
    }

    /// From the side of each pair's A.
    pub fn score(&self) -> Pentanomial {
        self.score
    }

    pub fn is_settled(&self) -> bool {
        let has_verdict = |sprt: Sprt| sprt.verdict(&self.score).is_some();
        self.next >= self.total || self.sprt.is_some_and(has_verdict)
    }

    /// The first pair after all that were played before.
    pub fn frontier(&self) -> u32 {
        self.skipped.last().map_or(self.next, |last| last + 1)
    }

    pub fn missing(&self) -> Missing {
        let end = if self.is_settled() { 0 } else { self.total };
        let gaps = self.next..self.frontier().min(end);
        Missing {
            first: gaps.filter(|index| !self.skipped.contains(index)).collect(),
            rest: self.frontier()..end,
        }
    }

    /// Takes results in any order, and returns those whose turn has come. A result that
    /// follows the verdict is never returned.
    pub fn count(&mut self, results: Vec<(u32, PairResult)>) -> Vec<(u32, PairResult)> {
        self.early.extend(results);
        let mut counted = Vec::new();
        while !self.is_settled()
            && let Some(result) = self.early.remove(&self.next)
        {
            self.score.add(result.total());
            counted.push((self.next, result));
            self.next += 1;
            self.skip();
        }
        counted
    }

    fn skip(&mut self) {
        while self.skipped.remove(&self.next) {
            self.next += 1;
        }
    }
}

impl Missing {
    pub fn count(&self) -> u64 {
        (self.first.len() + self.rest.len()) as u64
    }

    pub fn take_first(&mut self) -> Option<u32> {
        self.first.pop_front().or_else(|| self.rest.next())
    }

    pub fn put_back(&mut self, index: u32) {
        self.first.push_front(index);
    }

    pub fn clear(&mut self) {
        self.first.clear();
        self.rest = 0..0;
    }
}
