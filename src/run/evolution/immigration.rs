//! Fits weights to the run's recent games, for the strategy to breed from.
//!
//! The fit reads finished generations only, so it is made while the next one plays.

use tokio::task::JoinHandle;

use super::Evolution;
use crate::{
    fit::{self, Sample},
    run::session::Halt,
    store::{StoreError, query::Recent},
};

/// A fit that is being made. It gives genes, unless no game was won.
pub struct Underway(JoinHandle<Result<Option<Vec<f64>>, StoreError>>);

impl Evolution<'_, '_> {
    /// The generations before this one must have been saved.
    pub(super) async fn begin_fit(&self) -> Result<Option<Underway>, Halt> {
        let (played, window) = (self.generation - 1, self.fit_window());
        // A young run changes fast, and has few games to go through.
        let every = self.plan.fit.every.min(1 + played / 8);
        if window == 0 || played == 0 || !played.is_multiple_of(every) {
            return Ok(None);
        }
        let (set, game_type) = (self.plan.features, self.plan.game_type);
        // The older half was played by much weaker players.
        let oldest = self.generation - window.min(played.div_ceil(2));
        let recent = Recent {
            run: Some(self.session.run),
            generations: Some((oldest, played)),
            ..Recent::new(game_type, self.plan.fit.games)
        };
        let games = self.session.reader().recent_games(recent).await?;
        let lambda = self.plan.fit.lambda;
        Ok(Some(Underway(tokio::task::spawn_blocking(move || {
            let mut sample = Sample::new(set, game_type);
            for game in games {
                sample.add(game.board(game_type)?, game.opening_plies, game.outcome);
            }
            Ok(fit::fit(&sample, lambda).map(|fit| fit.weights.genes(game_type)))
        }))))
    }

    pub(super) async fn finish_fit(&mut self, fit: Option<Underway>) -> Result<(), Halt> {
        let Some(Underway(fit)) = fit else {
            return Ok(());
        };
        let failed = |error| Halt::Failed(format!("the fit to the run's games failed: {error}"));
        if let Some(genes) = self.session.wait_for(fit).await?.map_err(failed)?? {
            self.checkpoint.strategy.welcome(&genes);
        }
        Ok(())
    }

    /// How many generations a fit may read; 0 if the run makes none.
    pub(super) fn fit_window(&self) -> u32 {
        let plan = &self.plan;
        if plan.fit.every == 0 || plan.genome.engine.is_some() || !plan.evolution.takes_immigrants()
        {
            return 0;
        }
        // A generation has at least this many games.
        let games = plan.evolution.population * plan.tournament.pairs;
        plan.fit.games.div_ceil(games)
    }
}
