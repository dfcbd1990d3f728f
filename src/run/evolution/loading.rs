//! Takes a run up from the store, which is how every run starts.

use std::collections::VecDeque;

use super::{
    Evolution, checkpoint::Checkpoint, limits::Totals, time_limit::TimeLimit,
    tournament::Tournament,
};
use crate::{
    arena::{AllowedEngines, GameRules},
    formats::book,
    openings::Source,
    run::{
        builds::Builds,
        config::Plan,
        entry::Entry,
        preparation,
        session::{Halt, Session},
    },
    search,
    store::{
        ContestKind, Individual, IndividualId, LogKind, Reader, RunState, StoreError, query::RunRow,
    },
};

pub async fn load_individual(reader: &Reader, id: IndividualId) -> Result<Individual, StoreError> {
    let found = reader.load_individual(id).await?;
    Ok(found.ok_or(StoreError::Unreadable("a champion"))?.0)
}

/// Warns if the run was played so far by a version that plays differently.
pub async fn note_version(session: &mut Session<'_>, run: &RunRow) -> Result<(), StoreError> {
    let (signature, version) = (search::signature(), env!("CARGO_PKG_VERSION"));
    if run.signature as u64 != signature {
        let warning = format!(
            "this run was played so far by an engine that plays differently (hivetune {}, \
             signature {}; now {version}, signature {signature}), so its seed will not \
             reproduce it, and Elo from before and after may not be comparable",
            run.version, run.signature as u64
        );
        session.note(Entry::Log(LogKind::Warning, warning));
    } else if run.version == version {
        return Ok(());
    }
    let saved = session.save_with(async |write| write.set_run_engine(run.id, signature).await);
    saved.await
}

impl<'s, 'a> Evolution<'s, 'a> {
    pub(super) async fn load(session: &'s mut Session<'a>, run: &RunRow) -> Result<Self, Halt> {
        let reader = session.reader();
        let plan = Plan::new(run.settings()?).map_err(|error| Halt::Failed(error.to_string()))?;
        let rules = GameRules {
            max_plies: plan.max_plies,
            engines: if run.from_tune {
                AllowedEngines::Any
            } else {
                session.context.access.engines()
            },
            ..GameRules::new(plan.game_type)
        };
        if run.is_unprepared {
            preparation::finish(session, &plan, rules.clone()).await?;
        }
        let book = (reader.stored_book(run.id).await?)
            .map(|stored| book::restore(&stored.book, plan.tournament_max_plies()))
            .transpose()
            .map_err(|error| Halt::Failed(format!("the run's book: {error:#}")))?;
        let lineup = reader.load_generation(run.id, 0).await?;
        let engines = lineup
            .iter()
            .filter_map(|individual| individual.agent.engine().cloned());
        let engines: Vec<_> = engines.chain(plan.subject.engines()).collect();
        session.builds = Builds::load(session, run.id, &engines, &rules).await?;
        let (generation, checkpoint): (_, Checkpoint) = match reader.checkpoint(run.id).await? {
            Some((generation, json)) => {
                let unreadable = |_| StoreError::Unreadable("a checkpoint");
                (generation, serde_json::from_str(&json).map_err(unreadable)?)
            }
            None => (0, Checkpoint::first(&plan, &lineup)),
        };
        let challenge = match checkpoint.challenge {
            Some(id) => reader.contest_row(id).await?,
            None => None,
        };
        let earlier = reader.contests_of_generation(run.id, generation).await?;
        let has_final_proof = earlier.iter().any(|row| row.kind == ContestKind::Final);
        let was_finished =
            has_final_proof && earlier.iter().all(|row| row.state == RunState::Finished);
        let finished_at = if was_finished {
            run.elapsed_seconds
        } else {
            0.0
        };
        let mut evolution = Self {
            time_limit: plan
                .stop
                .minutes
                .map(|minutes| TimeLimit::new(minutes, finished_at)),
            fitted: None,
            fitting: None,
            openings: Source::new(plan.game_type, plan.seed, book.as_ref()),
            tallies: reader.tallies(run.id).await?,
            champion: load_individual(reader, run.champion_id).await?,
            challenge,
            rules,
            upcoming: VecDeque::new(),
            individuals: reader.load_generation(run.id, generation).await?,
            earlier,
            totals_before: Totals {
                games: run.games,
                seconds: run.elapsed_seconds,
            },
            end_of_run: None,
            has_new_champion: false,
            session,
            plan,
            lineup,
            checkpoint,
            generation,
        };
        let start = evolution.first_start().agent.model();
        evolution.checkpoint.progress.experience = start.map_or(0, |model| model.experience());
        evolution.fitted = evolution.load_fitted().await?;
        Ok(evolution)
    }

    /// Goes on with the open trials and the broods, and gives the tournament of the generation
    /// that had begun.
    pub(super) async fn resume(&mut self) -> Result<Option<Tournament>, Halt> {
        self.resume_trials().await?;
        if self.generation > 0 {
            let tournament = self.resume_tournament().await?;
            self.order_broods(self.generation + 1).await?;
            return Ok(Some(tournament));
        }
        // The first champion is measured too, so that there is a figure to improve on.
        self.begin_proofs(ContestKind::Proof).await?;
        Ok(None)
    }
}
