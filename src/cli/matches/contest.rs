//! Plays a match: every two players meet once on each opening.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::time::Duration;

use anyhow::bail;
use indicatif::{ProgressBar, ProgressStyle};
use rand::RngExt;

use super::saved::SavedGames;
use super::tally::Tally;
use crate::arena::{Pair, PairResult, PlayError, Player, Search, play_in_order};
use crate::cli::logs::BARS;
use crate::hive::GameType;
use crate::openings::Series;
use crate::seed;
use crate::stats::Sprt;

/// How often progress is logged when there is no terminal to draw a bar on.
const LOG_EVERY: Duration = Duration::from_secs(10);

pub struct Contest {
    pub names: Vec<String>,
    pub players: Vec<Player>,
    pub game_type: GameType,
    pub search: Search,
    pub max_plies: u32,
    pub seed: u64,
    /// How many pairs each two players are to play.
    pub pairs: u64,
    pub sprt: Option<Sprt>,
    /// One for each two players.
    pub tallies: Vec<Tally>,
}

impl Contest {
    pub fn play(
        &mut self,
        openings: Series,
        workers: NonZeroUsize,
        interrupted: &(dyn Fn() -> bool + Sync),
        mut saved: Option<&mut SavedGames>,
    ) -> anyhow::Result<()> {
        let count = self.players.len();
        self.tallies = (0..count)
            .flat_map(|a| (a + 1..count).map(move |b| Tally::new(a, b)))
            .collect();
        let total = self.pairs * self.tallies.len() as u64;
        let style =
            ProgressStyle::with_template("{bar:24} {pos}/{len} pairs, {eta} left  {wide_msg}")?;
        let bar = BARS.add(ProgressBar::new(total).with_style(style));
        bar.tick();
        let mut next_log = LOG_EVERY;

        let mut played = 0;
        let ended = play_in_order(self.schedule(openings), workers, interrupted, |result| {
            if let Err(error) = self.record(played, &result, saved.as_deref_mut()) {
                return ControlFlow::Break(Err(error));
            }
            played += 1;
            bar.set_position(played as u64);
            bar.set_message(self.progress());
            if bar.is_hidden() && bar.elapsed() >= next_log {
                next_log = bar.elapsed() + LOG_EVERY;
                tracing::info!("{played}/{total} pairs  {}", self.progress());
            }
            match self
                .sprt
                .and_then(|test| test.verdict(&self.tallies[0].pairs))
            {
                Some(_) => ControlFlow::Break(Ok(())),
                None => ControlFlow::Continue(()),
            }
        });
        bar.finish_and_clear();
        match ended {
            Err(PlayError::Abandoned) => bail!("interrupted after {played} of {total} pairs"),
            other => other?.break_value().unwrap_or(Ok(())),
        }
    }

    /// The pairs, opening by opening, each in the order of the tallies.
    fn schedule(&self, openings: Series) -> impl Iterator<Item = Pair> + Send + use<> {
        let Self {
            game_type,
            search,
            max_plies,
            ..
        } = *self;
        let player = |index: usize| self.players[index].clone();
        let sides: Vec<_> = self
            .tallies
            .iter()
            .map(|tally| (player(tally.a), player(tally.b)))
            .collect();
        let mut seeds = seed::stream(self.seed, "match", [0, 0]);
        let rounds = openings.take(self.pairs as usize);
        rounds
            .flat_map(move |opening| std::iter::repeat(opening.moves).zip(sides.clone()))
            .map(move |(opening, (a, b))| Pair {
                game_type,
                opening,
                a,
                b,
                search,
                max_plies,
                seed: seeds.random(),
            })
    }

    fn record(
        &mut self,
        index: usize,
        result: &PairResult,
        mut saved: Option<&mut SavedGames>,
    ) -> anyhow::Result<()> {
        let (round, slot) = (index / self.tallies.len() + 1, index % self.tallies.len());
        let tally = &mut self.tallies[slot];
        tally.add(result);
        let (a, b) = (self.names[tally.a].as_str(), self.names[tally.b].as_str());
        for (game, sides) in result.games.iter().zip([[a, b], [b, a]]) {
            if let (Some(fault), Some(winner)) = (game.ending.fault(), game.outcome.winner()) {
                let color = winner.other();
                let (loser, ply) = (sides[color.index()], game.moves.len() + 1);
                tracing::warn!("{loser} forfeits pair {round} as {color} at ply {ply}: {fault}");
            }
            if let Some(saved) = &mut saved {
                saved.add(game, self.game_type, self.search, sides, round)?;
            }
        }
        Ok(())
    }

    fn progress(&self) -> String {
        let [tally] = self.tallies.as_slice() else {
            return String::new();
        };
        let llr = self
            .sprt
            .map(|test| format!("  LLR {:.2}", test.llr(&tally.pairs)));
        format!(
            "{}  Elo {}{}",
            tally.overall(),
            tally.pairs.elo(),
            llr.unwrap_or_default()
        )
    }
}
