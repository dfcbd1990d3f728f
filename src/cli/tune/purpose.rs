//! The words of `tune` that depend on what a run tunes.

use super::files::ChampionFiles;
use crate::{formats::command_line::quote, run::RunConfig};

/// What the run does, and what its player at 0 Elo is.
pub fn introduction(config: &RunConfig) -> (String, &'static str) {
    let hand = "\"hand\" is the built-in player whose weights are a guess, set by hand.";
    if config.engine.command.is_some() {
        let untuned = "\"The untuned engine\" has every parameter at its starting value.";
        ("is an engine run".to_owned(), untuned)
    } else if config.margins.is_empty() {
        (format!("tunes {} weights", config.features), hand)
    } else {
        ("tunes search margins".to_owned(), hand)
    }
}

/// What the champion is for, so that nobody takes it for a stronger player than it is.
pub fn of_champion(config: &RunConfig, files: &ChampionFiles) -> String {
    let json = quote(&files.json().to_string_lossy());
    let game_type = config.game_type;
    let compare = format!("hivetune match {json} champion --game-type {game_type}");
    if config.engine.command.is_some() {
        return format!("It is for your own engine, and {json} is a player for `hivetune match`.");
    }
    if !config.margins.is_empty() {
        return format!(
            "It is for hivetune's selective search, with the weights that the run began with:\n  \
             hivetune uhp --weights {json}"
        );
    }
    if config.features.has_network() {
        return format!(
            "It is for play, with `hivetune uhp --weights {json}`. The built-in player is a network\n\
             too, which a short run does not reach. To see which is the stronger:\n  {compare}"
        );
    }
    let user = match files.xml() {
        Some(xml) => format!("Mzinga, which loads {} as its config", xml.display()),
        None => "an evaluator of your own, into which `hivetune export` writes it".to_owned(),
    };
    format!(
        "It is for {user}.\n\
         For play, the built-in network of `hivetune uhp` is far stronger than linear weights, and\n\
         `hivetune tune --features network` tunes one. To see the difference:\n  {compare}"
    )
}
