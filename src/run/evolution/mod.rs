//! The generation loop. `docs/tuning.md` has the same six steps in words.
//!
//! A run's checkpoint is saved as a generation begins. To resume is to go through that
//! generation again, skipping the pairs and steps that the store has already.

mod breeding;
mod championship;
mod checkpoint;
mod hall;
mod learning;
mod limits;
mod loading;
mod pairings;
mod proofs;
mod review;
#[cfg(test)]
mod simulation;
mod standings;
mod steps;
mod time_limit;
mod tournament;
mod trials;

use std::{collections::VecDeque, sync::Arc};

use super::{
    config::Plan,
    entry::Entry,
    fitting::Fitting,
    schedule::Schedule,
    session::{Halt, Session},
};
use crate::{
    arena::GameRules,
    eval::Model,
    openings::{OpeningRecords, Source},
    seed,
    store::{ContestKind, ContestRow, Individual, Role, RunState},
    worker::Seats,
};
use breeding::Upcoming;
use checkpoint::Checkpoint;
use limits::{Reached, Totals};
use time_limit::TimeLimit;
use tournament::Tournament;

impl Evolution<'_, '_> {
    /// Plays generations until one reaches a limit.
    async fn run(&mut self) -> Result<Reached, Halt> {
        let mut resumed = self.resume().await?;
        loop {
            // 1. The strategy breeds the population, a few generations before it is rated.
            let tournament = match resumed.take() {
                Some(tournament) => tournament,
                None => self.begin_generation().await?,
            };
            if let Some(reached) = self.play_generation(tournament).await? {
                return Ok(reached);
            }
        }
    }

    async fn play_generation(
        &mut self,
        mut tournament: Tournament,
    ) -> Result<Option<Reached>, Halt> {
        // 2. It plays a tournament, while the learner fits a model to the earlier games.
        self.start_fit(Seats::BesideGames).await?;
        if !self.play(&mut tournament).await? {
            return Ok(self.plan.stop.minutes.map(Reached::Minutes));
        }
        // 3. Everyone is rated, and the strategy selects.
        let totals = self.rate(tournament);
        let mut limit = self.limit_reached(totals);
        // 4. A fit that is due joins the next population. The last generation has one of its own.
        if limit.is_none() {
            self.take_fit().await?;
            limit = self.time_is_up();
        }
        if limit.is_some() {
            self.upcoming.clear();
            self.take_last_fit().await?;
        }
        // 5. The fit and the strategy's best guess challenge the champion.
        let outlook = self.outlook(limit);
        for step in outlook.steps() {
            self.carry_out(step, limit).await?;
        }
        let plateau = self.plateau_reached().filter(|_| outlook.has_a_challenge());
        // 6. A new champion is measured, on the ladder and against the yardsticks.
        self.prove(limit.or(plateau)).await
    }
}

struct Evolution<'s, 'a> {
    session: &'s mut Session<'a>,
    plan: Plan,
    rules: GameRules,
    openings: Source,
    /// Of the generations that have been rated.
    tallies: OpeningRecords,
    /// `hand`, the starts and the other yardsticks.
    lineup: Vec<Individual>,
    champion: Individual,
    /// Whether the champion has been crowned since proofs were last begun.
    has_new_champion: bool,
    /// The row of the checkpoint's open challenge, as it was when it began or the session did.
    challenge: Option<ContestRow>,
    checkpoint: Checkpoint,
    /// The checkpoint's broods, as far as the run will come.
    upcoming: VecDeque<Upcoming>,
    /// The latest fit, or before there is one the first start.
    fitted: Option<Arc<Model>>,
    fitting: Option<Fitting>,
    generation: u32,
    /// This generation's members, in the strategy's order, then the challengers that it had
    /// when the session began.
    individuals: Vec<Individual>,
    /// The contests that this generation had when the session began, and its proofs since.
    earlier: Vec<ContestRow>,
    /// The run's totals when the session began.
    totals_before: Totals,
    time_limit: Option<TimeLimit>,
    /// Once a run with a time limit has begun its ending, the second at which that must be over.
    end_of_run: Option<f64>,
}

/// Goes on with a run until it is finished.
pub async fn evolve(session: &mut Session<'_>) -> Result<(), Halt> {
    let run = session.reader().run_row(session.run).await?;
    let Some(run) = run.filter(|run| run.state == RunState::Running) else {
        return Ok(());
    };
    loading::note_version(session, &run).await?;
    session.context.write_champion_file(run.id).await;
    let reached = Evolution::load(session, &run).await?.run().await?;
    session.note(Entry::Finished(reached.to_string()));
    Ok(())
}

/// Gives the champion of a run that is not running its final proof.
pub async fn measure(session: &mut Session<'_>) -> Result<(), Halt> {
    let Some(run) = session.reader().run_row(session.run).await? else {
        return Ok(());
    };
    let mut evolution = Evolution::load(session, &run).await?;
    evolution.measure().await
}

impl Evolution<'_, '_> {
    fn schedule(&self) -> Schedule<'_> {
        Schedule {
            plan: &self.plan,
            progress: self.checkpoint.progress,
        }
    }

    fn with_role(&self, role: Role) -> impl Iterator<Item = &Individual> {
        self.lineup
            .iter()
            .filter(move |individual| individual.role == role)
    }

    fn hand(&self) -> &Individual {
        &self.lineup[0]
    }

    fn first_start(&self) -> &Individual {
        &self.lineup[1]
    }

    fn has_earlier(&self, kind: ContestKind) -> bool {
        self.earlier.iter().any(|contest| contest.kind == kind)
    }

    fn stream(&self, purpose: &str, generation: u32) -> seed::Stream {
        seed::stream(self.plan.seed, purpose, [generation.into(), 0])
    }

    fn seed_of_games(&self, generation: u32) -> u64 {
        rand::RngExt::random(&mut self.stream("games", generation))
    }
}
