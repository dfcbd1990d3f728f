//! A model that is ready to score and search boards of any game type, from any thread. The
//! interfaces for Python and C are built on it.

use std::cell::Cell;
use std::path::Path;
use std::sync::OnceLock;

use crate::eval::{Evaluator, Model};
use crate::hive::{Board, Color, GameType, Spelling};
use crate::model_file::{LoadError, ModelFile, ModelFileError};
use crate::search::{Limits, MAX_DEPTH, Searcher};

/// These are the defaults of `hivetune uhp`, so that both choose the same moves.
const TABLE_MEGABYTES: usize = 16;
const QUIESCENCE: u8 = 2;

thread_local! {
    static SEARCHER: Cell<Option<Searcher>> = const { Cell::new(None) };
}

/// The built-in champion of each game type, or the model of one file.
pub struct Player {
    /// None for the champion.
    file: Option<ModelFile>,
    /// In the order of [`GameType::ALL`].
    prepared: [OnceLock<(Model, Evaluator)>; GameType::ALL.len()],
}

/// What a [`Player`]'s search found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    pub best: Spelling,
    /// From White's side, in the units of [`Player::score`]. It is infinite for a forced result.
    pub score: f64,
    /// The moves that it expects of both players, beginning with the best.
    pub line: Vec<Spelling>,
    /// The deepest iteration that was finished. An only move is not searched, and has 0.
    pub depth: u8,
    pub nodes: u64,
}

/// A caller's limits, once they are checked. The caller has the clock.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Budget {
    pub limits: Limits,
    pub seconds: Option<f64>,
}

/// Why some limits allow no search.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BudgetError {
    #[error("a search needs a limit: depth, nodes or seconds")]
    Missing,
    #[error("depth must be from 1 to {MAX_DEPTH}, not {0}")]
    Depth(i128),
    #[error("nodes must be at least 1, not {0}")]
    Nodes(i128),
    #[error("seconds must be finite and not negative, not {0}")]
    Seconds(f64),
}

impl Budget {
    /// The search ends at the first limit that it reaches. It is selective if it has a time limit.
    pub fn new(
        depth: Option<i128>,
        nodes: Option<i128>,
        seconds: Option<f64>,
    ) -> Result<Budget, BudgetError> {
        if depth.is_none() && nodes.is_none() && seconds.is_none() {
            return Err(BudgetError::Missing);
        }
        let depth = depth.unwrap_or(MAX_DEPTH.into());
        if !(1..=MAX_DEPTH.into()).contains(&depth) {
            return Err(BudgetError::Depth(depth));
        }
        if let Some(nodes) = nodes.filter(|&nodes| nodes < 1) {
            return Err(BudgetError::Nodes(nodes));
        }
        if let Some(seconds) = seconds.filter(|seconds| !(0.0..f64::INFINITY).contains(seconds)) {
            return Err(BudgetError::Seconds(seconds));
        }
        let mut limits = Limits::depth(depth as u8, QUIESCENCE);
        limits.nodes = nodes.map(|nodes| nodes.try_into().unwrap_or(u64::MAX));
        if seconds.is_some() {
            limits = limits.selective();
        }
        Ok(Budget { limits, seconds })
    }

    pub fn is_up(&self, elapsed_seconds: f64) -> bool {
        self.seconds
            .is_some_and(|seconds| elapsed_seconds >= seconds)
    }
}

impl Player {
    /// Loads `champion`, `hand`, or the weights file or feature file at a path.
    pub fn load(name_or_path: impl AsRef<Path>) -> Result<Player, LoadError> {
        let path = name_or_path.as_ref();
        let file = if path.as_os_str().eq_ignore_ascii_case("champion") {
            None
        } else if path.as_os_str().eq_ignore_ascii_case("hand") {
            Some(ModelFile::new(Model::load(path, GameType::MLP)?))
        } else {
            Some(ModelFile::open(path)?)
        };
        Ok(Player {
            file,
            prepared: Default::default(),
        })
    }

    /// From the text of a weights file.
    pub fn from_json(text: &str) -> Result<Player, ModelFileError> {
        ModelFile::parse(text).map(Player::from)
    }

    /// None for the champion, which has a file for each game type.
    pub fn file(&self) -> Option<&ModelFile> {
        self.file.as_ref()
    }

    pub fn model(&self, game_type: GameType) -> &Model {
        &self.prepared(game_type).0
    }

    /// As `hivetune eval` gives it: from White's side, and infinite for a won game.
    pub fn score(&self, board: &Board) -> f64 {
        self.model(board.game_type()).score(board)
    }

    /// None if a queen is surrounded. The same arguments always give the same result.
    pub fn search(&self, board: &Board, limits: Limits) -> Option<Choice> {
        self.search_until(board, limits, &mut || false)
    }

    /// `stop` is asked about every 0.1 ms. Once it says yes, the best move so far is returned.
    pub fn search_until(
        &self,
        board: &Board,
        limits: Limits,
        stop: &mut dyn FnMut() -> bool,
    ) -> Option<Choice> {
        let (evaluator, mut board) = (&self.prepared(board.game_type()).1, board.clone());
        // It is taken out, since `stop` may begin another search.
        let kept = SEARCHER.take();
        let mut searcher = kept.unwrap_or_else(|| Searcher::with_table_megabytes(TABLE_MEGABYTES));
        let found = searcher.search(&mut board, evaluator, limits, stop);
        SEARCHER.set(Some(searcher));

        let found = found?;
        let for_white = match board.turn() {
            Color::White => found.score,
            Color::Black => -found.score,
        };
        Some(Choice {
            best: board.spell(found.best),
            score: evaluator.in_file_units(for_white),
            line: board.spell_line(found.line().iter().copied()),
            depth: found.depth,
            nodes: found.nodes,
        })
    }

    fn prepared(&self, game_type: GameType) -> &(Model, Evaluator) {
        let place = GameType::ALL.iter().position(|&known| known == game_type);
        self.prepared[place.expect("every game type is listed")].get_or_init(|| {
            let model = match &self.file {
                Some(file) => file.model.clone(),
                None => Model::champion(game_type),
            };
            let evaluator = model.evaluator(game_type);
            (model, evaluator)
        })
    }
}

impl From<ModelFile> for Player {
    fn from(file: ModelFile) -> Player {
        Player {
            file: Some(file),
            prepared: Default::default(),
        }
    }
}
