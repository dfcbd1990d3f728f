//! How `match --data` finds the match that the same command began earlier.

use std::time::{Duration, SystemTime};

use sha2::{Digest, Sha256};

use crate::{
    arena::{EngineSpec, Fingerprint, Player, hide_secrets},
    contest::{Match, MatchSettings},
    formats::book,
    store::{MatchRow, Reader, StoreError},
};

/// Covers all that decides a match's games, but not their number. So changed weights, an engine
/// that has been built again, or a change to a file that it reads, get a match of their own.
pub struct Identity {
    /// Of all but the files that its engines read. This is a stored format.
    conditions: String,
    /// Of those too. It is the same if there are none.
    whole: String,
    engines: Vec<EngineSpec>,
}

impl Identity {
    /// The engines must have been tried. `written` are the players of the command.
    pub fn new(contents: &Match, name: Option<&str>, written: &[String]) -> Self {
        let settings = MatchSettings {
            pairs: 0,
            warnings: Vec::new(),
            ..contents.settings.clone()
        };
        let as_written = |player: &Player| {
            let name = written
                .iter()
                .find(|name| hide_secrets(name) == *player.name);
            Player {
                name: name.map_or(player.name.clone(), |name| name.as_str().into()),
                ..player.map(|model| model.to_ref())
            }
        };
        let players: Vec<_> = contents.players.iter().map(as_written).collect();
        let book = contents.book.as_ref().map(book::write);
        let engines = players.iter().filter_map(|player| player.agent.engine());
        let engines: Vec<_> = engines.cloned().collect();

        let mut hash = Sha256::new();
        hash.update(serde_json::json!([name, settings, players, book]).to_string());
        let mut files = Vec::new();
        for build in engines.iter().flat_map(EngineSpec::build_on_disk) {
            hash.update(build.hash);
            files.push(build.files.unwrap_or_default());
        }
        let conditions = hex::encode(hash.finalize());
        let whole = if files.iter().all(|files| files.is_empty()) {
            conditions.clone()
        } else {
            Fingerprint::of(&(&conditions, files)).to_string()
        };
        Self {
            conditions,
            whole,
            engines,
        }
    }

    /// What a new match is stored under.
    pub fn key(self) -> String {
        self.whole
    }

    /// Version 0.3.0 stored a match under its conditions alone. Such a one is the same match only
    /// if its engines' files have not been touched since it began.
    pub async fn find(&self, reader: &Reader) -> Result<Option<MatchRow>, StoreError> {
        if let Some(row) = reader.match_of_command(&self.whole).await? {
            return Ok(Some(row));
        }
        let is_untouched = |row: &MatchRow| {
            let began = SystemTime::UNIX_EPOCH + Duration::from_millis(row.created_at.0 as u64);
            !self
                .engines
                .iter()
                .any(|engine| engine.has_inputs_newer_than(began))
        };
        let row = reader.match_of_command(&self.conditions).await?;
        Ok(row.filter(is_untouched))
    }
}
