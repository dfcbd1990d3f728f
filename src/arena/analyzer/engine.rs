//! The opinions of an outside engine, as far as it reports them.

use std::sync::Arc;

use super::{Analyzer, ScoredLine};
use crate::arena::engines::Engine;
use crate::arena::{EngineSpec, GameRules, Limit, PlayError};
use crate::hive::{Board, Move};

const REPORT_OPTION: &str = "ReportIntermediateBestMoves";

pub struct EngineAnalyzer<'a> {
    command: String,
    engine: Engine,
    rules: GameRules,
    limit: Limit,
    abandon: &'a dyn Fn() -> bool,
}

impl EngineSpec {
    /// The same engine with its reports of scores on, if it has Mzinga's option for them. It is
    /// started once to see.
    pub fn with_reports(
        &self,
        rules: &GameRules,
        abandon: &dyn Fn() -> bool,
    ) -> Result<Self, PlayError> {
        let (mut spec, listed) = (self.clone(), self.introduce(rules, abandon)?.options);
        let is_for_reports = |name: &str| name.eq_ignore_ascii_case(REPORT_OPTION);
        if listed.iter().any(|option| is_for_reports(&option.name))
            && !spec.options.iter().any(|(name, _)| is_for_reports(name))
        {
            spec.options
                .push((REPORT_OPTION.to_owned(), "True".to_owned()));
        }
        Ok(spec)
    }
}

impl<'a> EngineAnalyzer<'a> {
    pub fn new(
        spec: &EngineSpec,
        rules: GameRules,
        limit: Limit,
        abandon: &'a dyn Fn() -> bool,
    ) -> Result<Self, PlayError> {
        let spec = spec.with_reports(&rules, abandon)?;
        Ok(Self {
            command: spec.in_brief(),
            engine: Engine::new(Arc::new(spec)),
            rules,
            limit,
            abandon,
        })
    }

    fn ask(&mut self, board: &Board, limit: Limit) -> Result<ScoredLine, PlayError> {
        self.engine.prepare(&self.rules, self.abandon)?;
        let answer = self.engine.choose(board, limit, None, self.abandon)?;
        let answer = answer.map_err(|fault| PlayError::Engine {
            command: self.command.clone(),
            cause: format!("at ply {}: {fault}", board.ply() + 1),
        })?;
        // A line counts as far as it can be played, and only if it is that of the chosen move.
        let mut after = board.clone();
        let moves = answer.line.split(';');
        let mut line: Vec<_> = moves.map_while(|text| after.play_str(text).ok()).collect();
        if line.first() != Some(&answer.chosen) {
            line = vec![answer.chosen];
        }
        Ok(ScoredLine {
            line,
            score: answer.score,
            depth: answer.depth,
        })
    }
}

impl Analyzer for EngineAnalyzer<'_> {
    fn best(&mut self, board: &Board) -> Result<ScoredLine, PlayError> {
        self.ask(board, self.limit)
    }

    /// UHP cannot ask for one move's score, so the engine is asked for the reply to it.
    fn of_move(
        &mut self,
        board: &Board,
        mv: Move,
        depth: Option<u8>,
    ) -> Result<ScoredLine, PlayError> {
        let mut after = board.clone();
        after.play_unchecked(mv);
        let reply = if let Some(outcome) = after.outcome() {
            let score = match outcome.winner() {
                None => 0.0,
                Some(winner) if winner == after.turn() => f64::INFINITY,
                Some(_) => f64::NEG_INFINITY,
            };
            ScoredLine {
                line: Vec::new(),
                score: Some(score),
                depth: Some(0),
            }
        } else if after.is_legal(Move::PASS) {
            // Engines differ in how they answer when they have no move.
            self.of_move(&after, Move::PASS, depth.map(one_less))?
        } else {
            let limit = match (self.limit, depth) {
                (Limit::Depth(own), _) => Limit::Depth(one_less(depth.unwrap_or(own))),
                (timed, _) => timed,
            };
            self.ask(&after, limit)?
        };
        Ok(ScoredLine {
            line: [mv].into_iter().chain(reply.line).collect(),
            score: reply.score.map(|score| -score),
            depth: reply.depth.map(|depth| depth.saturating_add(1)),
        })
    }

    fn clear_lead(&self) -> Option<f64> {
        None
    }
}

/// No engine searches to depth 0.
fn one_less(depth: u8) -> u8 {
    depth.max(2) - 1
}
