//! What a file with one model holds, and what is said when it plays another game type.

use hivetune_core::model_file::ModelFile;
use serde::Deserialize;

use crate::eval::{Model, Weights};
use crate::formats::text::excerpt;
use crate::hive::{Bug, GameType};

/// One model, and the game type it was made for if it names one.
pub(super) struct Single {
    pub model: Model,
    pub game_type: Option<GameType>,
    pub origin: Option<String>,
}

/// The part of a provenance that says which run the model is from.
#[derive(Deserialize)]
struct Origin {
    run: String,
    run_id: i64,
    generation: u32,
}

impl From<ModelFile> for Single {
    fn from(file: ModelFile) -> Self {
        let in_words = |origin: Origin| {
            let (generation, id, name) = (origin.generation, origin.run_id, excerpt(&origin.run));
            format!("generation {generation} of run {id} \"{name}\"")
        };
        Self {
            model: file.model,
            game_type: file.game_type,
            origin: Origin::deserialize(file.provenance).ok().map(in_words),
        }
    }
}

impl Single {
    pub(super) fn for_game(&self, game_type: GameType, warnings: &mut Vec<String>) -> Model {
        if let Some(made_for) = self.game_type.filter(|&made_for| made_for != game_type) {
            warnings.push(borrowed(&self.model.weights, made_for, game_type));
        }
        self.model.clone()
    }
}

/// The warning for weights that were made for one game type and play another.
pub(super) fn borrowed(weights: &Weights, made_for: GameType, game_type: GameType) -> String {
    let is_named = |bug: Bug| {
        let mut of_bug = weights
            .iter()
            .filter(|(feature, _)| feature.bug == Some(bug));
        of_bug.any(|(_, weight)| weight.start != 0.0 || weight.end != 0.0)
    };
    let unnamed: Vec<&str> = game_type
        .bugs()
        .filter(|&bug| !made_for.has(bug) && !is_named(bug))
        .map(|bug| bug.name())
        .collect();
    let warning = format!("no weights for {game_type}, so those for {made_for} are used");
    if unnamed.is_empty() {
        warning
    } else {
        format!("{warning}, with 0 for {}", unnamed.join(", "))
    }
}
