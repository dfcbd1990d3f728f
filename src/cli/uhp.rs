//! `hivetune uhp`

use std::collections::hash_map::{Entry, HashMap};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal, Write};
use std::process;

use anyhow::Context;

use super::player::{DataFolder, NamedPlayer};
use super::signals;
use crate::arena::{Limit, OwnSearch, Source};
use crate::formats::lines::{LineError, Lines};
use crate::uhp::Level;
use crate::uhp::engine::{Chooser, Engine, OwnLimit, Settings};

/// Be an engine: speak the Universal Hive Protocol on stdin and stdout
#[derive(clap::Args)]
#[command(after_help = "Example:
  printf 'newgame Base+MLP\\nbestmove depth 3\\n' | hivetune uhp --weights champion.json")]
pub struct Args {
    /// A weights file (JSON, Mzinga config or profile, CSV), or champion, hand or random
    ///
    /// It is written as for `match`. A limit of its own, as in 'champion @depth=1', takes the place
    /// of the one in `bestmove`, but it never thinks longer than a time that it is given.
    #[arg(long, value_name = "PLAYER", default_value = "champion")]
    weights: String,
    /// From 1, which a beginner can beat, to 10, which is as strong as its time allows
    #[arg(long, value_name = "1..10", default_value_t = Level::FULL)]
    level: Level,
    /// Seed for the moves of `random` and the mistakes of a level [default: 1 for random, else a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    folder: DataFolder,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let named = NamedPlayer::find(&args.weights, &args.folder.data)?;
    // A bot client starts the engine for every move, so a fixed seed would repeat its games.
    let is_random = named.spec().source == Source::Random;
    let default_seed = if is_random {
        1
    } else {
        RandomState::new().hash_one(process::id())
    };
    let seed = args.seed.unwrap_or(default_seed);
    let settings = settings(named.spec().own_search, args.level);
    let mut engine = Engine::new(chooser(named)?, settings, seed);
    // A viewer's Cancel may come just after the search has ended, so only a user at a
    // terminal ends the engine that way.
    let (canceller, is_typed_at) = (engine.canceller(), io::stdin().is_terminal());
    signals::on_interrupt(move || {
        if !canceller.cancel() && is_typed_at {
            process::exit(130);
        }
    })?;
    let mut out = io::stdout().lock();
    let greeting = Ok("info".to_owned());
    for line in [greeting].into_iter().chain(Lines::new(io::stdin().lock())) {
        let reply = match line {
            // If the client has gone, writing the reply will say so.
            Ok(line) => engine.reply(&line, &mut |progress| _ = writeln!(out, "{progress}")),
            Err(error @ LineError::TooLong) => Some(Engine::error(&error.to_string())),
            Err(LineError::Io(error)) => return Err(error).context("cannot read stdin"),
        };
        let Some(reply) = reply else { break };
        out.write_all(reply.as_bytes())?;
        out.flush()?;
    }
    Ok(())
}

fn settings(search: OwnSearch, level: Level) -> Settings {
    let (limit, level) = match search.limit {
        None => (None, level),
        Some(Limit::Level(level)) => (None, level),
        Some(Limit::Depth(depth)) => (Some(OwnLimit::Depth(depth)), level),
        Some(Limit::Nodes(nodes)) => (Some(OwnLimit::Nodes(nodes)), level),
        Some(timed @ (Limit::Time(_) | Limit::Clock(_))) => {
            (timed.time_for_a_position().map(OwnLimit::Time), level)
        }
    };
    Settings {
        level,
        limit,
        quiescence: search.quiescence,
        kind: search.kind,
    }
}

fn chooser(player: NamedPlayer) -> anyhow::Result<Chooser> {
    if player.spec().source == Source::Random {
        return Ok(Box::new(|_| Ok(None)));
    }
    let (models, mut by_game_type) = (player.into_models()?, HashMap::new());
    Ok(Box::new(move |game_type| {
        let model = match by_game_type.entry(game_type) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(
                models
                    .for_game(game_type)
                    .map_err(|error| error.to_string())?,
            ),
        };
        Ok(Some(model.clone()))
    }))
}
