//! How `match --data` finds the match that the same command began earlier.

use sha2::{Digest, Sha256};

use crate::{
    contest::{Match, MatchSettings},
    formats::book,
};

/// Covers all that decides the games, but not their number. So weights that have changed, or an
/// engine that has been built again, get a match of their own. This is a stored format.
pub fn fingerprint(contents: &Match, name: Option<&str>) -> String {
    let settings = MatchSettings {
        pairs: 0,
        warnings: Vec::new(),
        ..contents.settings.clone()
    };
    let players = contents.players.iter();
    let players: Vec<_> = players
        .map(|player| player.map(|model| model.to_ref()))
        .collect();
    let book = contents.book.as_ref().map(book::write);
    let mut hash = Sha256::new();
    hash.update(serde_json::json!([name, settings, players, book]).to_string());
    for engine in players.iter().filter_map(|player| player.brain.engine()) {
        // A program that can be run but not read is known by its name alone.
        if let Ok(build) = engine.build_on_disk() {
            hash.update(build.hash);
        }
    }
    hex::encode(hash.finalize())
}
