//! The model that judges a visitor's positions, or plays against the visitor.

use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    eval::Model,
    formats,
    hive::GameType,
    http::{
        App,
        error::{ApiError, Result},
    },
    store::IndividualId,
};

#[derive(Clone, Serialize, ToSchema)]
pub struct Judge {
    /// The player that judged the moves.
    pub by: String,
    /// Whether the scores are in Elo, as a network's are.
    in_elo: bool,
    /// Such as that it was made for another game type.
    warnings: Vec<String>,
    #[serde(skip)]
    pub model: Arc<Model>,
}

impl Judge {
    /// An individual, or else the built-in `champion`.
    pub async fn load(app: &App, by: Option<IndividualId>, game_type: GameType) -> Result<Self> {
        let Some(id) = by else {
            let load = move || formats::load("champion", game_type);
            let loaded = tokio::task::spawn_blocking(load).await?;
            let loaded = loaded.map_err(ApiError::internal)?;
            let model = Arc::new(loaded.model);
            return Ok(Self::new("champion".to_owned(), model, loaded.warnings));
        };
        let refusal = |cause| ApiError::setting("by", cause);
        let found = app.reader().load_individual(id).await?;
        let (individual, made_for) =
            found.ok_or_else(|| refusal(format!("there is no individual {id}")))?;
        let model = individual.agent.model().cloned();
        let model = model.ok_or_else(|| refusal(format!("individual {id} has no weights")))?;
        let name = format!("{} of run {}", individual.name, individual.run);
        let mut warnings = Vec::new();
        if made_for != game_type {
            warnings.push(format!("{name} was made for {made_for}, not {game_type}"));
        }
        Ok(Self::new(name, model, warnings))
    }

    fn new(by: String, model: Arc<Model>, warnings: Vec<String>) -> Self {
        Self {
            by,
            in_elo: model.network.is_some(),
            warnings,
            model,
        }
    }
}
