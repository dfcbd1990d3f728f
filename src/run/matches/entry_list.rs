//! The players of a match, and what it calls them.

use crate::{
    arena::{GameRules, Player, Search},
    contest::{self, Entrant},
    hive::GameType,
    run::{
        Access, ConfigError, ServiceError,
        config::PlayerSource,
        players::{FoundPlayer, LoadedPlayer},
    },
    store::{Reader, RunId},
};

const MOST_PLAYERS: usize = 100;

pub struct EntryList(Vec<FoundPlayer>);

impl EntryList {
    /// Each of the `named` players comes with the field that names it.
    pub async fn new(
        named: Vec<(String, PlayerSource)>,
        access: &Access,
        reader: Option<&Reader>,
    ) -> Result<Self, ServiceError> {
        let mut players = Vec::new();
        for (field, source) in &named {
            players.extend(FoundPlayer::find(field, source, access, reader).await?);
            if players.len() > MOST_PLAYERS {
                break;
            }
        }
        if !(2..=MOST_PLAYERS).contains(&players.len()) {
            let message = format!("a match takes from 2 to {MOST_PLAYERS} players");
            return Err(ConfigError::new("players", message).into());
        }
        Ok(Self(players))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// That of the first player's run.
    pub fn game_type(&self) -> Option<GameType> {
        self.0[0].stored().map(|(_, run)| run.game_type)
    }

    /// The run and generation of the first of two individuals, if they play that run's game.
    pub fn home(&self, game_type: GameType) -> Option<(RunId, u32)> {
        let [a, b] = &self.0[..] else { return None };
        let ((first, run), _) = a.stored().zip(b.stored())?;
        (run.game_type == game_type).then_some((run.id, first.generation))
    }

    pub fn load(
        &self,
        game_type: GameType,
        search: Search,
        warnings: &mut Vec<String>,
    ) -> Result<(Vec<Player>, Vec<Entrant>), ConfigError> {
        let loaded = self.0.iter().map(|found| found.load(game_type));
        let loaded = loaded.collect::<Result<Vec<_>, _>>()?;
        let names = self.names(&loaded);
        let (mut players, mut entrants) = (Vec::new(), Vec::new());
        for ((loaded, name), found) in loaded.into_iter().zip(names).zip(&self.0) {
            warnings.extend(loaded.warnings);
            let player = Player {
                name: name.as_str().into(),
                agent: loaded.agent,
                search: loaded.own_search.or(search),
            };
            entrants.push(Entrant {
                name,
                description: loaded.description,
                search: player.search_in_words(),
                individual: found.stored().map(|(individual, _)| individual.id.0),
                run: found.stored().map(|(_, run)| run.id.0),
            });
            players.push(player);
        }
        Ok((players, entrants))
    }

    /// Individuals are called after their runs too, unless all the players are of one.
    fn names(&self, loaded: &[LoadedPlayer]) -> Vec<String> {
        let run_of = |found: &FoundPlayer| found.stored().map(|(_, run)| run.id);
        let is_one_run = self
            .0
            .iter()
            .all(|found| run_of(found) == run_of(&self.0[0]));
        let name = |(found, loaded): (&FoundPlayer, &LoadedPlayer)| match (
            found.stored(),
            &loaded.own_name,
        ) {
            (Some((individual, _)), _) if is_one_run => found.spec.name_or(&individual.name),
            (Some(_), Some(name_in_run)) => found.spec.name_or(name_in_run),
            _ => found.spec.name(),
        };
        let mut names: Vec<String> = self.0.iter().zip(loaded).map(name).collect();
        contest::tell_apart(&mut names);
        names
    }

    /// `players` are those that [`Self::load`] gave.
    pub fn try_engines(&self, players: &[Player], rules: &GameRules) -> Result<(), ConfigError> {
        for (player, found) in players.iter().zip(&self.0) {
            let engine = player.agent.engine();
            let engine = engine.filter(|engine| rules.engines.check(engine).is_ok());
            for warning in engine.into_iter().flat_map(|engine| engine.warnings()) {
                tracing::warn!("{warning}");
            }
            let tried = player.probe(rules, &|| false);
            tried.map_err(|error| ConfigError::new(&found.field, error))?;
        }
        Ok(())
    }
}
