//! The one way from a player's name in a run's or a match's settings to the player.
//!
//! Finding comes before loading, because the players that are found may decide the game type.

use super::{
    Access, ConfigError, ServiceError,
    config::{PlayerSource, check_file_name},
};
use crate::{
    arena::{Agent, AllowedEngines, LoadedAgent, OwnSearch, PlayerSpec, Source},
    hive::GameType,
    store::{Individual, IndividualId, Reader, RunId, query::RunRow},
};

/// A player that has been found. No file of it has been read yet.
pub struct FoundPlayer {
    /// The setting that names it, for errors.
    pub field: String,
    pub spec: PlayerSpec,
    origin: Origin,
    /// Knows the secret values that an engine is named without.
    engines: AllowedEngines,
}

enum Origin {
    /// The spec says all.
    Spec,
    /// The text of its file.
    Upload(String),
    Stored(Box<(Individual, RunRow)>),
}

/// A player with the settings that follow its name applied.
pub struct LoadedPlayer {
    /// What its weights file or its run calls it.
    pub own_name: Option<String>,
    /// Its file, its command or its place in a run.
    pub description: String,
    pub agent: Agent,
    pub own_search: OwnSearch,
    pub warnings: Vec<String>,
}

impl FoundPlayer {
    /// One for each file of a folder or a pattern, and otherwise one. Individuals and runs need
    /// a `reader`.
    pub async fn find(
        field: &str,
        source: &PlayerSource,
        access: &Access,
        reader: Option<&Reader>,
    ) -> Result<Vec<Self>, ServiceError> {
        let spec = source
            .spec()
            .map_err(|error| ConfigError::new(field, error))?;
        let found = |spec, origin| Self {
            field: field.to_owned(),
            spec,
            origin,
            engines: access.engines(),
        };
        let origin = match (source, &spec.source, reader) {
            (PlayerSource::Upload { content, .. }, ..) => {
                check_file_name(field, spec.head())?;
                Origin::Upload(content.clone())
            }
            (_, &Source::Individual(id), Some(reader)) => {
                stored(field, IndividualId(id), reader).await?
            }
            (_, &Source::Run(id), Some(reader)) => {
                let run = reader.run_row(RunId(id)).await?;
                let run =
                    run.ok_or_else(|| ConfigError::new(field, format!("there is no run {id}")))?;
                stored(field, run.champion_id, reader).await?
            }
            _ => {
                let specs = access
                    .expand(spec)
                    .map_err(|why| ConfigError::new(field, why))?;
                return Ok(specs
                    .into_iter()
                    .map(|spec| found(spec, Origin::Spec))
                    .collect());
            }
        };
        Ok(vec![found(spec, origin)])
    }

    /// The individual that it is, and that one's run.
    pub fn stored(&self) -> Option<&(Individual, RunRow)> {
        match &self.origin {
            Origin::Stored(stored) => Some(stored),
            Origin::Spec | Origin::Upload(_) => None,
        }
    }

    /// Blocks while it reads files. It starts no engine.
    pub fn load(&self, game_type: GameType) -> Result<LoadedPlayer, ConfigError> {
        let loaded = self.read(game_type)?;
        // A client's file is held to the operator's list instead.
        if self.engines == AllowedEngines::Any {
            let trusted = self.spec.check_trust(&loaded.agent);
            trusted.map_err(|error| ConfigError::new(&self.field, error))?;
        }
        self.revealed(loaded)
    }

    /// The same for a player that is only compared with a stored one, and so needs no trust.
    pub fn load_to_compare(&self, game_type: GameType) -> Result<LoadedPlayer, ConfigError> {
        self.revealed(self.read(game_type)?)
    }

    fn revealed(&self, mut loaded: LoadedPlayer) -> Result<LoadedPlayer, ConfigError> {
        let revealed = self.engines.reveal(&mut loaded.agent);
        revealed.map_err(|why| ConfigError::new(&self.field, why))?;
        Ok(loaded)
    }

    /// The same for a player that is not to play, so an engine's secrets may stay hidden.
    pub fn read(&self, game_type: GameType) -> Result<LoadedPlayer, ConfigError> {
        let head = self.spec.head();
        let of_file = |loaded: LoadedAgent| LoadedPlayer {
            own_name: loaded.name_in_file,
            description: match loaded.origin {
                Some(origin) => format!("{head}, from {origin}"),
                None => head.to_owned(),
            },
            agent: loaded.agent,
            own_search: loaded.own_search,
            warnings: loaded.warnings,
        };
        let loaded = match &self.origin {
            Origin::Spec => self.spec.load(game_type).map(of_file),
            Origin::Upload(content) => LoadedAgent::parse(head, content, game_type).map(of_file),
            Origin::Stored(stored) => Ok(copy_of(&stored.0, &stored.1, game_type)),
        };
        let loaded = loaded.map_err(|error| ConfigError::new(&self.field, error))?;
        Ok(LoadedPlayer {
            agent: self.spec.margins.applied_to(loaded.agent),
            own_search: self.spec.own_search.over(loaded.own_search),
            ..loaded
        })
    }
}

/// A deleted run's individuals linger for a while, and count as gone.
async fn stored(field: &str, id: IndividualId, reader: &Reader) -> Result<Origin, ServiceError> {
    if let Some((individual, _)) = reader.load_individual(id).await?
        && let Some(run) = reader.run_row(individual.run).await?
    {
        return Ok(Origin::Stored(Box::new((individual, run))));
    }
    Err(ConfigError::new(field, format!("there is no individual {id}")).into())
}

fn copy_of(individual: &Individual, run: &RunRow, game_type: GameType) -> LoadedPlayer {
    let name = format!("{} of run {}", individual.name, run.id);
    let mut warnings = Vec::new();
    if run.game_type != game_type && individual.agent.model().is_some() {
        warnings.push(format!(
            "{name} is from a run of {}, not {game_type}; bugs that it did not have weigh 0",
            run.game_type
        ));
    }
    LoadedPlayer {
        description: format!("{name} \"{}\"", run.name),
        own_name: Some(name),
        agent: individual.agent.clone(),
        own_search: individual.own_search,
        warnings,
    }
}
