//! The opinions of our own search.

use super::{Analyzer, ScoredLine};
use crate::arena::{PlayError, Search, Stopwatch};
use crate::eval::{Evaluator, Model};
use crate::hive::{Board, GameType, Move};
use crate::search::{Extras, Searcher};

const TABLE_MEGABYTES: usize = 16;
const CLEAR_LEAD_IN_ELO: f64 = 400.0 / std::f64::consts::LN_10;
/// Linear weights have no unit of their own, so they are given that of the shipped network.
const CLEAR_LEAD_IN_SWINGS: f64 = 2.5;

pub struct ModelAnalyzer<'a> {
    evaluator: Evaluator,
    is_in_elo: bool,
    searcher: Searcher,
    search: Search,
    abandon: &'a dyn Fn() -> bool,
}

impl<'a> ModelAnalyzer<'a> {
    pub fn new(
        model: &Model,
        game_type: GameType,
        search: Search,
        abandon: &'a dyn Fn() -> bool,
    ) -> Self {
        Self {
            evaluator: Evaluator::of_model(model, game_type),
            is_in_elo: model.network.is_some(),
            searcher: Searcher::with_table_megabytes(TABLE_MEGABYTES),
            search,
            abandon,
        }
    }

    /// The player's limit holds beside `depth`.
    fn search(
        &mut self,
        board: &Board,
        only: Option<Move>,
        depth: Option<u8>,
    ) -> Result<ScoredLine, PlayError> {
        let mut limits = self.search.limits().ok_or(PlayError::Search(self.search))?;
        limits.depth = depth.unwrap_or(limits.depth);
        let time = self.search.limit.time_for_a_position();
        let (began, abandon) = (Stopwatch::start(), self.abandon);
        let mut stop = || abandon() || time.is_some_and(|time| began.elapsed() >= time);
        let extras = Extras {
            remembers: true,
            only,
            report: None,
        };
        let (board, evaluator) = (&mut board.clone(), &self.evaluator);
        let found = self
            .searcher
            .search_with(board, evaluator, limits, extras, &mut stop);
        let found = found.filter(|_| !abandon()).ok_or(PlayError::Abandoned)?;
        Ok(ScoredLine {
            line: found.line().to_vec(),
            score: Some(evaluator.in_file_units(found.score)),
            depth: Some(found.depth),
        })
    }
}

impl Analyzer for ModelAnalyzer<'_> {
    fn best(&mut self, board: &Board) -> Result<ScoredLine, PlayError> {
        self.search(board, None, None)
    }

    fn of_move(
        &mut self,
        board: &Board,
        mv: Move,
        depth: Option<u8>,
    ) -> Result<ScoredLine, PlayError> {
        self.search(board, Some(mv), depth)
    }

    fn set_helper_threads(&mut self, helpers: usize) {
        self.searcher.set_helper_threads(helpers);
    }

    fn clear_lead(&self) -> Option<f64> {
        let swing = self.evaluator.in_file_units(self.evaluator.swing());
        Some(if self.is_in_elo {
            CLEAR_LEAD_IN_ELO
        } else {
            swing * CLEAR_LEAD_IN_SWINGS
        })
    }
}
