//! `hivetune.Model`

use std::ffi::CString;
use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use hivetune_core::eval::FeatureSet;
use hivetune_core::hive::{self, GameType};
use hivetune_core::model_file::{LoadError, ModelFile};
use hivetune_core::search::{MAX_QUIESCENCE, SearchKind};
use hivetune_core::{Budget, Choice, Player};
use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use crate::board::Board;
use crate::errors::{in_range, value_error};
use crate::games::Games;
use crate::layers::{self, Floats, Layers};
use crate::moves::Move;

/// How often a search lets Python handle signals such as Ctrl-C.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(100);

/// Linear weights and perhaps a network, with hivetune's search.
///
/// It never changes, so threads can share it. Scores are from White's side, and a network's are
/// in Elo.
#[pyclass(module = "hivetune", frozen)]
pub struct Model(Box<Player>);

// Python aligns an object to two pointers, and PyO3 does not check. A `Player` needs more.
const _: () = {
    let most = 2 * size_of::<usize>();
    assert!(align_of::<Model>() <= most && align_of::<SearchResult>() <= most);
    assert!(align_of::<Board>() <= most && align_of::<Games>() <= most);
};

/// What `Model.search` found.
#[pyclass(module = "hivetune", frozen)]
pub struct SearchResult(Choice);

#[pymethods]
impl Model {
    /// Loads `"champion"`, `"hand"`, or the JSON weights file or feature file at a path.
    ///
    /// `"champion"` is the strongest built-in model for each board that it is given, or for
    /// `game_type` alone.
    #[staticmethod]
    #[pyo3(signature = (source, game_type = None))]
    fn load(py: Python<'_>, source: PathBuf, game_type: Option<&str>) -> PyResult<Self> {
        let player = py.detach(|| Player::load(source)).map_err(load_error)?;
        let Some(game_type) = game_type else {
            return Ok(Self(Box::new(player)));
        };
        let game_type = game_type.parse().map_err(value_error)?;
        let mut file = file_of(&player, game_type);
        file.game_type.get_or_insert(game_type);
        Ok(Self(Box::new(file.into())))
    }

    /// A model from the text of a weights file.
    #[staticmethod]
    fn from_json(text: &str) -> PyResult<Self> {
        let player = Player::from_json(text).map_err(value_error)?;
        Ok(Self(Box::new(player)))
    }

    /// A network from arrays of floats, for 16, 32, 64 or 128 units.
    ///
    /// - `hidden` (INPUTS, 2, units): each input's weights where it describes the player who looks
    ///   and the other player. They are rounded to 512ths, and must be within ±511/512.
    /// - `biases` (units): a unit's activation is `clip(sum, 0, 1) ** 2`.
    /// - `outputs` (2, units, 2): for the mover's view and the opponent's, each unit's start and
    ///   end weight, in Elo for the mover.
    /// - `linear` (features, 2): the start and end weight of each of `feature_names()`, or 0.
    ///
    /// `games` is how many it has learnt from, which tells a run how gently to tune it further.
    #[staticmethod]
    #[pyo3(signature = (hidden, biases, outputs, linear = None, *, game_type = "Base+MLP", games = 0))]
    fn from_layers<'py>(
        hidden: Floats<'py>,
        biases: Floats<'py>,
        outputs: Floats<'py>,
        linear: Option<Floats<'py>>,
        game_type: &str,
        games: u64,
    ) -> PyResult<Self> {
        let game_type = game_type.parse().map_err(value_error)?;
        let layers = Layers {
            hidden,
            biases,
            outputs,
            linear,
        };
        let model = layers.to_model(FeatureSet::Rich, game_type, None, games)?;
        Ok(Self::made_for(game_type, model))
    }

    /// The game type that `weights`, `layers()` and `save()` are for.
    #[getter]
    fn game_type(&self) -> String {
        self.own_game_type().to_string()
    }

    /// The name of its feature set, such as `"rich"` or `"network"`.
    #[getter]
    fn features(&self) -> String {
        self.own_model().set().to_string()
    }

    /// The `(start, end)` of each linear weight, by its feature's name.
    #[getter]
    fn weights<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let weights = self.own_model().weights.applying_to(self.own_game_type());
        let entries = weights.map(|(feature, weight)| (&feature.name, (weight.start, weight.end)));
        entries.into_py_dict(py)
    }

    /// Copies of a network's arrays, by the names that `from_layers` takes.
    fn layers<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        layers::to_arrays(py, self.own_model(), self.own_game_type())
    }

    /// As `from_layers`, with this network's game type, features, search margins and games.
    /// Without `linear`, it keeps its linear weights too.
    #[pyo3(signature = (hidden, biases, outputs, linear = None))]
    fn with_layers<'py>(
        &self,
        hidden: Floats<'py>,
        biases: Floats<'py>,
        outputs: Floats<'py>,
        linear: Option<Floats<'py>>,
    ) -> PyResult<Self> {
        let (own, game_type) = (self.own_model(), self.own_game_type());
        let network = layers::network_of(own)?;
        let (policy, games) = (network.policy().cloned(), network.games());
        let layers = Layers {
            hidden,
            biases,
            outputs,
            linear,
        };
        let mut model = layers.to_model(own.weights.set(), game_type, policy, games)?;
        model.margins = own.margins;
        if layers.linear.is_none() {
            model.weights = own.weights.clone();
        }
        Ok(Self::made_for(game_type, model))
    }

    /// The text of its weights file.
    fn to_json(&self) -> String {
        file_of(&self.0, self.own_game_type()).to_json()
    }

    /// Writes its weights file in JSON, which every hivetune command takes as a player.
    fn save(&self, path: &Bound<'_, PyAny>) -> PyResult<()> {
        let files = path.py().import("hivetune._files")?;
        files.call_method1("save_json", (path, self.to_json()))?;
        Ok(())
    }

    /// The score of `hivetune eval`: from White's side, and infinite for a won game.
    fn evaluate(&self, board: &Bound<'_, Board>) -> PyResult<f64> {
        let position = self.position_on(board)?;
        Ok(board.py().detach(|| self.0.score(&position)))
    }

    /// Finds the best move within `depth` plies, `nodes` or `seconds`, whichever comes first.
    ///
    /// `quiescence` is how many plies of noisy moves follow. As in `hivetune uhp`, the search is
    /// `selective` by default only if it has a time limit. Other threads run meanwhile.
    #[pyo3(signature = (board, *, depth = None, nodes = None, seconds = None, quiescence = 2, selective = None))]
    fn search(
        &self,
        board: &Bound<'_, Board>,
        depth: Option<i128>,
        nodes: Option<i128>,
        seconds: Option<f64>,
        quiescence: i64,
        selective: Option<bool>,
    ) -> PyResult<SearchResult> {
        let began = Instant::now();
        let budget = Budget::new(depth, nodes, seconds).map_err(value_error)?;
        let mut limits = match selective {
            Some(true) => budget.limits.selective(),
            Some(false) => budget.limits.of_kind(SearchKind::Exact),
            None => budget.limits,
        };
        limits.quiescence = in_range("quiescence", quiescence, 0..=MAX_QUIESCENCE)?;
        let position = self.position_on(board)?;

        let (mut signals, mut next_check) = (Ok(()), SIGNAL_INTERVAL);
        let mut stop = || {
            let elapsed = began.elapsed();
            if elapsed >= next_check && signals.is_ok() {
                next_check = elapsed + SIGNAL_INTERVAL;
                signals = Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()));
            }
            signals.is_err() || budget.is_up(elapsed.as_secs_f64())
        };
        let choice = board
            .py()
            .detach(|| self.0.search_until(&position, limits, &mut stop));
        signals?;
        let choice = choice.ok_or_else(|| value_error("the game is over"))?;
        Ok(SearchResult(choice))
    }

    fn __repr__(&self) -> String {
        match self.0.file() {
            Some(_) => format!("<Model: {} for {}>", self.features(), self.game_type()),
            None => "<Model: champion>".to_owned(),
        }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        let (constructor, argument) = match self.0.file() {
            Some(file) => ("from_json", file.to_json()),
            None => ("load", "champion".to_owned()),
        };
        Ok((py.get_type::<Self>().getattr(constructor)?, (argument,)))
    }
}

impl Model {
    fn made_for(game_type: GameType, model: hivetune_core::Model) -> Self {
        Self(Box::new(file_for(game_type, model).into()))
    }

    fn named_game_type(&self) -> Option<GameType> {
        self.0.file()?.game_type
    }

    fn own_game_type(&self) -> GameType {
        self.named_game_type().unwrap_or(GameType::MLP)
    }

    fn own_model(&self) -> &hivetune_core::Model {
        self.0.model(self.own_game_type())
    }

    /// A copy, so that another thread may use the board. It warns as the command line does.
    fn position_on(&self, board: &Bound<'_, Board>) -> PyResult<hive::Board> {
        let position = board.try_borrow()?.0.clone();
        let played = position.game_type();
        if let Some(own) = self.named_game_type().filter(|&own| own != played) {
            let message = CString::new(format!("this model was made for {own}, not {played}"))?;
            let py = board.py();
            PyErr::warn(py, &py.get_type::<PyUserWarning>(), &message, 1)?;
        }
        Ok(position)
    }
}

/// The player's own file, or else the champion's for `game_type`.
fn file_of(player: &Player, game_type: GameType) -> ModelFile {
    let own = player.file().cloned();
    own.unwrap_or_else(|| file_for(game_type, player.model(game_type).clone()))
}

fn file_for(game_type: GameType, model: hivetune_core::Model) -> ModelFile {
    ModelFile {
        game_type: Some(game_type),
        ..ModelFile::new(model)
    }
}

/// The system's refusals keep their class, such as `FileNotFoundError`.
fn load_error(error: LoadError) -> PyErr {
    match &error {
        LoadError::Read { cause, .. } => io::Error::new(cause.kind(), error.to_string()).into(),
        _ => value_error(error),
    }
}

#[pymethods]
impl SearchResult {
    /// The best move.
    #[getter]
    fn best(&self) -> Move {
        Move(self.0.best)
    }

    /// From White's side, and infinite for a forced result.
    #[getter]
    fn score(&self) -> f64 {
        self.0.score
    }

    /// The moves that the search expects of both players, beginning with the best.
    #[getter]
    fn line(&self) -> Vec<Move> {
        self.0.line.iter().copied().map(Move).collect()
    }

    /// The deepest iteration that was finished. An only move is not searched, and has 0.
    #[getter]
    fn depth(&self) -> u8 {
        self.0.depth
    }

    /// How many positions it visited.
    #[getter]
    fn nodes(&self) -> u64 {
        self.0.nodes
    }

    fn __repr__(&self) -> String {
        let Choice {
            best, score, depth, ..
        } = self.0;
        format!("<SearchResult: {best}, score {score:.1}, depth {depth}>")
    }
}
