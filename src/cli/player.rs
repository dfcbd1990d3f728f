//! The one player that an argument names, written as for `match`.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail};

use super::{open_reader, usage};
use crate::arena::{Player, PlayerSpec, Search, Source};
use crate::eval::Model;
use crate::formats::WeightsFile;
use crate::hive::GameType;
use crate::run::{Access, ConfigError, FoundPlayer, config::PlayerSource};

/// `--data`, for a command that needs a data folder only for its players.
#[derive(clap::Args)]
pub struct DataFolder {
    /// The folder with the database, for a player that is written run:ID or individual:ID
    #[arg(long, env = "HIVETUNE_DATA", value_name = "DIR", default_value = super::serve::DEFAULT_DATA)]
    pub data: PathBuf,
}

pub struct NamedPlayer(FoundPlayer);

/// The models of a player that has weights. A file is read once, whatever game types follow.
pub enum Models {
    File(Box<(WeightsFile, PlayerSpec)>),
    Stored(Box<NamedPlayer>),
}

impl NamedPlayer {
    /// The folder `data` is opened only for a player that is stored there.
    pub fn find(written: &str, data: &Path) -> anyhow::Result<Self> {
        let spec: PlayerSpec = written.parse().map_err(usage)?;
        let finding = async {
            let reader = match spec.source {
                Source::Individual(_) | Source::Run(_) => Some(open_reader(data).await?),
                _ => None,
            };
            let source = PlayerSource::Name(written.to_owned());
            let found = FoundPlayer::find("", &source, &Access::Any, reader.as_ref()).await;
            if let Some(reader) = reader {
                reader.close().await;
            }
            anyhow::Ok(found?)
        };
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        let found = runtime.enable_all().build()?.block_on(finding)?;
        let many = |found: Vec<_>| {
            let (head, count) = (spec.head(), found.len());
            anyhow!("{head} names {count} players; name one weights file")
        };
        let [found] = <[FoundPlayer; 1]>::try_from(found).map_err(many)?;
        Ok(Self(found))
    }

    pub fn spec(&self) -> &PlayerSpec {
        &self.0.spec
    }

    /// That of its run, if it is stored.
    pub fn game_type(&self) -> Option<GameType> {
        self.0.stored().map(|(_, run)| run.game_type)
    }

    /// Loads it and logs its warnings. Its own settings take the place of `search`.
    pub fn load(&self, game_type: GameType, search: Search) -> Result<Player, ConfigError> {
        let loaded = self.0.load(game_type)?;
        log(&loaded.warnings);
        Ok(Player {
            name: self.spec().name().into(),
            agent: loaded.agent,
            search: loaded.own_search.or(search),
        })
    }

    pub fn into_models(self) -> anyhow::Result<Models> {
        let spec = self.spec();
        let stored = self.0.stored().map(|(individual, _)| &individual.agent);
        let is_engine = matches!(spec.source, Source::Engine(_))
            || stored.is_some_and(|agent| agent.model().is_none())
            || spec.load_engine_file()?.is_some();
        if is_engine {
            let head = spec.head();
            bail!("{head}: this player has no weights; name hand, champion or a weights file");
        }
        if stored.is_some() {
            return Ok(Models::Stored(self.into()));
        }
        let file = WeightsFile::open(spec.head())?;
        Ok(Models::File((file, spec.clone()).into()))
    }
}

impl Models {
    /// With the player's `@margin` settings. It logs any warnings.
    pub fn for_game(&self, game_type: GameType) -> anyhow::Result<Model> {
        match self {
            Self::File(named) => {
                let (file, spec) = &**named;
                let loaded = file.for_game(game_type)?;
                log(&loaded.warnings);
                Ok(spec.margins.applied_to_model(loaded.model))
            }
            Self::Stored(player) => {
                let agent = player.load(game_type, Search::STANDARD)?.agent;
                Ok(Model::clone(agent.model().expect("the player has weights")))
            }
        }
    }
}

fn log(warnings: &[String]) {
    for warning in warnings {
        tracing::warn!("{warning}");
    }
}
