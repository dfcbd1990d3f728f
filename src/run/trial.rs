//! One player against another on fresh openings: a challenge, a proof or an ad-hoc match.

use std::{collections::BTreeMap, sync::Arc};

use super::{
    entry::Entry,
    session::{Halt, Session},
};
use crate::{
    arena::{Pair, PairResult},
    openings::{Opening, Series},
    stats::{Pentanomial, Sprt},
    store::{Contest, ContestKind, Individual, LogKind, PlayedPair},
    worker::Order,
};

/// Later forfeits of a trial are stored and counted, but would drown the event log.
const FORFEITS_LOGGED: u64 = 5;

pub struct Trial {
    pub kind: ContestKind,
    /// What every pair has in common: all but its opening and seed.
    pub pair: Pair,
    pub pairs: u32,
    /// Ends the trial as soon as it has a verdict.
    pub sprt: Option<Sprt>,
}

/// A trial whose pairs are with the workers.
pub struct Underway {
    trial: Trial,
    openings: Arc<[Opening]>,
}

pub struct Score {
    /// From A's side.
    pub pairs: Pentanomial,
    pub forfeits: u64,
}

impl Trial {
    /// `earlier` is the trial's row, if it was begun before.
    pub fn submit(
        self,
        session: &Session,
        openings: Series,
        earlier: Option<&Contest>,
    ) -> Result<Underway, Halt> {
        let openings: Arc<[Opening]> = openings.take(self.pairs as usize).collect();
        let (pair, theirs) = (self.pair.clone(), openings.clone());
        let done = earlier.map_or(0, |contest| contest.pairs().pairs() as u32);
        let order = Order {
            indexes: (done..self.pairs).collect(),
            portable: pair.is_pure(),
            sequential: self.sprt.is_some(),
            pair: Arc::new(move |index| Pair {
                opening: theirs[index as usize].moves.clone(),
                seed: pair.seed.wrapping_add(index.into()),
                ..pair.clone()
            }),
        };
        session.submit(self.kind, order)?;
        Ok(Underway {
            trial: self,
            openings,
        })
    }
}

impl Underway {
    /// Counts pairs in the order of their indexes, whatever order they come in, so the
    /// stored pairs are always the first ones. Those after a verdict are thrown away.
    pub async fn finish(
        self,
        session: &mut Session<'_>,
        contest: &Contest,
        sides: [&Individual; 2],
    ) -> Result<Score, Halt> {
        let mut score = Score {
            pairs: contest.pairs(),
            forfeits: contest.forfeits,
        };
        let mut early = BTreeMap::new();
        while !self.is_over(&score.pairs) {
            let index = score.pairs.pairs() as u32;
            let Some(result) = early.remove(&index) else {
                early.extend(session.results().await?);
                continue;
            };
            score.pairs.add(result.total());
            for line in forfeits(&result, sides) {
                score.forfeits += 1;
                if score.forfeits <= FORFEITS_LOGGED {
                    session.note(Entry::Log(LogKind::Fault, line));
                }
            }
            let opening = &self.openings[index as usize];
            let pair = PlayedPair::new(index, sides.map(|side| side.id), opening, result);
            session.note(Entry::Pairs(contest.clone(), vec![pair]));
        }
        session.withdraw();
        Ok(score)
    }

    fn is_over(&self, pairs: &Pentanomial) -> bool {
        pairs.pairs() >= self.trial.pairs.into()
            || (self.trial.sprt).is_some_and(|sprt| sprt.verdict(pairs).is_some())
    }
}

fn forfeits(result: &PairResult, [a, b]: [&Individual; 2]) -> Vec<String> {
    let games = result.games.iter().zip(result.half_points());
    let lines = games.filter_map(|(game, half_points)| {
        let fault = game.ending.fault()?;
        let (loser, ply) = (if half_points == 0 { a } else { b }, game.moves.len() + 1);
        Some(format!("{} forfeited at ply {ply}: {fault}", loser.name))
    });
    lines.collect()
}
