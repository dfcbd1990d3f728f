//! The generation loop: ask the strategy, play a tournament, rate it, tell the strategy,
//! and now and then let a fit to those games, or the strategy's best guess, challenge the champion.
//!
//! A run's checkpoint is saved as a generation begins. To resume is to go through that
//! generation again, skipping the pairs and steps that the store has already.

mod championship;
mod checkpoint;
mod hall;
mod learning;
mod pairings;
mod proofs;
mod review;
#[cfg(test)]
mod simulation;
mod standings;
mod tournament;
mod trials;

use std::{collections::BTreeMap, sync::Arc};

use super::{
    builds::Builds,
    config::Plan,
    entry::Entry,
    fitting::Fitting,
    preparation,
    schedule::Schedule,
    session::{Halt, Session},
};
use crate::{
    arena::{AllowedEngines, GameRules},
    eval::Model,
    evolve::{Offspring, Origin},
    formats::book,
    openings::{OpeningRecords, Source},
    search,
    store::{
        ContestKind, ContestRow, Individual, IndividualId, LogKind, NewIndividual, Reader, Role,
        RunState, StoreError, query::RunRow,
    },
};
use checkpoint::Checkpoint;

/// The last part of the name of the challenger that is a fit, and of the strategy's.
const FIT: &str = "fit";
const BEST: &str = "best";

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
    /// The row of the checkpoint's open challenge, as it was when it began or the session did.
    challenge: Option<ContestRow>,
    /// The champions that the checkpoint's hall names.
    hall: BTreeMap<IndividualId, Individual>,
    checkpoint: Checkpoint,
    /// The latest fit, or before there is one the first start.
    fitted: Option<Arc<Model>>,
    fitting: Option<Fitting>,
    generation: u32,
    /// This generation's members, in the strategy's order, then the challengers that it had
    /// when the session began.
    individuals: Vec<Individual>,
    /// The contests that this generation had when the session began, and its proofs since.
    earlier: Vec<ContestRow>,
    /// The run's games and seconds when the session began.
    totals_before: (u64, f64),
}

/// Goes on with a run until it is finished.
pub async fn evolve(session: &mut Session<'_>) -> Result<(), Halt> {
    let run = session.reader().run_row(session.run).await?;
    let Some(run) = run.filter(|run| run.state == RunState::Running) else {
        return Ok(());
    };
    note_engine(session, &run).await?;
    session.context.write_champion_file(run.id).await;
    let mut evolution = Evolution::load(session, &run).await?;
    evolution.resume_trials().await?;
    let mut ending = match evolution.generation {
        // The first champion is measured too, so that there is a figure to improve on.
        0 => evolution
            .begin_proofs(ContestKind::Proof)
            .await
            .map(|()| None)?,
        _ => evolution.resume_generation().await?,
    };
    while ending.is_none() {
        ending = evolution.next_generation().await?;
    }
    session.note(Entry::Finished(ending.unwrap_or_default()));
    Ok(())
}

/// Gives the champion of a run that is not running its final proof.
pub async fn measure(session: &mut Session<'_>) -> Result<(), Halt> {
    let Some(run) = session.reader().run_row(session.run).await? else {
        return Ok(());
    };
    let mut evolution = Evolution::load(session, &run).await?;
    evolution.prove_finally().await
}

async fn load_individual(reader: &Reader, id: IndividualId) -> Result<Individual, StoreError> {
    let found = reader.load_individual(id).await?;
    Ok(found.ok_or(StoreError::Unreadable("a champion"))?.0)
}

async fn note_engine(session: &mut Session<'_>, run: &RunRow) -> Result<(), StoreError> {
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
    (session.save_with(async |write| write.set_run_engine(run.id, signature).await)).await
}

impl<'s, 'a> Evolution<'s, 'a> {
    async fn load(session: &'s mut Session<'a>, run: &RunRow) -> Result<Self, Halt> {
        let reader = session.reader();
        let plan = Plan::new(run.settings()?).map_err(|error| Halt::Failed(error.to_string()))?;
        let rules = GameRules {
            max_plies: plan.max_plies,
            engines: match run.from_tune {
                true => AllowedEngines::Any,
                false => session.context.access.engines(),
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
        let extreme = plan
            .genome
            .engine
            .as_ref()
            .map(|it| it.extremes()[2].clone());
        let brains = lineup.iter().map(|it| &it.brain).chain(&extreme);
        let engines = Vec::from_iter(brains.filter_map(|it| it.engine().cloned()));
        session.builds = Builds::load(session, run.id, &engines, &rules).await?;
        let (generation, mut checkpoint): (_, Checkpoint) = match reader.checkpoint(run.id).await? {
            Some((generation, json)) => {
                let unreadable = |_| StoreError::Unreadable("a checkpoint");
                (generation, serde_json::from_str(&json).map_err(unreadable)?)
            }
            None => (0, Checkpoint::first(&plan, &lineup)),
        };
        if generation > 1 && checkpoint.progress.games == 0 {
            // The checkpoint is from before runs counted their progress.
            let games = (generation - 1) * plan.evolution.population;
            let games = u64::from(games) * u64::from(plan.tournament.pairs);
            checkpoint.progress.add(games, plan.selection_search);
        }
        let mut hall = BTreeMap::new();
        for id in checkpoint.hall.champions() {
            hall.insert(id, load_individual(reader, id).await?);
        }
        let challenge = match checkpoint.challenge {
            Some(id) => reader.contest_row(id).await?,
            None => None,
        };
        let mut evolution = Self {
            fitted: None,
            fitting: None,
            openings: Source::new(plan.game_type, plan.seed, book.as_ref()),
            tallies: reader.tallies(run.id).await?,
            champion: load_individual(reader, run.champion_id).await?,
            challenge,
            rules,
            hall,
            individuals: reader.load_generation(run.id, generation).await?,
            earlier: reader.contests_of_generation(run.id, generation).await?,
            totals_before: (run.games, run.elapsed_seconds),
            session,
            plan,
            lineup,
            checkpoint,
            generation,
        };
        evolution.fitted = evolution.load_fitted().await?;
        Ok(evolution)
    }

    /// Returns why the run is finished, if it is.
    async fn next_generation(&mut self) -> Result<Option<String>, Halt> {
        let progress = self.checkpoint.progress;
        self.checkpoint
            .reigns
            .update(self.champion.id, progress.work);
        let begins_step = progress.is_step_over();
        if begins_step {
            self.review_progress().await?;
            let search = self.schedule().search();
            self.checkpoint.progress.begin_step(search);
        }
        self.generation += 1;
        self.earlier.clear();
        self.plan_fit(begins_step);
        self.drop_old_moves();
        self.admit_champion();
        let offspring = self.checkpoint.strategy.ask(&mut self.stream("offspring"));
        let members = (offspring.iter().zip(1..))
            .map(|(child, number)| self.new_individual(child, Role::Member, &number.to_string()))
            .collect();
        let tournament = self.begin_tournament(members).await?;
        self.start_fit().await?;
        self.finish_tournament(tournament, false).await?;
        self.end_generation(self.totals()).await
    }

    async fn resume_generation(&mut self) -> Result<Option<String>, Halt> {
        let reader = self.session.reader();
        let rated_at = reader.totals_at(self.session.run, self.generation).await?;
        let tournament = self.resume_tournament().await?;
        self.start_fit().await?;
        self.finish_tournament(tournament, rated_at.is_some())
            .await?;
        self.end_generation(rated_at.unwrap_or(self.totals())).await
    }

    /// `totals` are those of the moment when the generation was rated. Later ones would
    /// depend on whether the run has been interrupted since.
    async fn end_generation(&mut self, totals: (u64, f64)) -> Result<Option<String>, Halt> {
        let ending = self.limit_reached(totals);
        let is_last = ending.is_some();
        // The last fit reads the games of every challenge.
        let mut is_crowned =
            (is_last || self.is_challenge_due()) && self.settle_challenge().await?;
        self.finish_fit(is_last).await?;

        let (has_fit, has_guess) = self.challengers(is_last);
        if has_fit || has_guess {
            is_crowned |= self.settle_challenge().await?;
        }
        // A run that has been extended goes on with the final proof that it had begun.
        let has_final_proof = is_last || self.has_earlier(ContestKind::Final);
        if is_crowned && !has_final_proof {
            self.begin_proofs(ContestKind::Proof).await?;
        }
        let is_crowned_at_once = self.hold_challenges(has_fit, has_guess, is_last).await?;

        let reign = self.generation - self.champion.generation;
        let plateau = self.plan.stop.plateau.filter(|_| has_fit || has_guess);
        let plateau = plateau.filter(|&most| reign >= most);
        let ending = ending.or(plateau.map(|_| format!("no new champion in {reign} generations")));
        if ending.is_some() || has_final_proof {
            self.prove_finally().await?;
        } else if is_crowned_at_once {
            self.begin_proofs(ContestKind::Proof).await?;
        }
        self.settle_proofs(self.last_due()).await?;
        Ok(ending)
    }

    fn schedule(&self) -> Schedule<'_> {
        Schedule {
            plan: &self.plan,
            progress: self.checkpoint.progress,
        }
    }

    fn limit_reached(&self, (games, seconds): (u64, f64)) -> Option<String> {
        let (generation, stop) = (self.generation, self.plan.stop);
        let generations = self.plan.generations.filter(|&most| generation >= most);
        let minutes = stop.minutes.filter(|&most| seconds >= 60.0 * most);
        let games = stop.games.filter(|&most| games >= most);
        (generations.map(|_| format!("reached generation {generation}")))
            .or(games.map(|most| format!("reached {most} games")))
            .or(minutes.map(|most| format!("reached {most} minutes")))
    }

    /// Open trials are left out, since how far they have come is a matter of timing.
    fn totals(&self) -> (u64, f64) {
        let (games, seconds) = self.session.totals();
        let games = self.totals_before.0 + games - self.session.games_in_background();
        (games, self.totals_before.1 + seconds)
    }

    /// A start that is `hand` itself would only double that anchor.
    fn admit_champion(&mut self) {
        if !self.is_the_same_player(&self.champion, self.hand()) {
            let hall = &mut self.checkpoint.hall;
            hall.admit(self.champion.id);
            self.hall.insert(self.champion.id, self.champion.clone());
            self.hall
                .retain(|&id, _| hall.champions().any(|it| it == id));
        }
    }

    /// A start that is `hand` has been put in the run's feature set, so its weights may differ.
    fn is_the_same_player(&self, champion: &Individual, other: &Individual) -> bool {
        let began_as_hand = champion.generation == 0 && self.plan.start[0].is_hand();
        let plays_alike = champion.brain == other.brain && champion.own_search == other.own_search;
        plays_alike || (began_as_hand && other.role == Role::Hand)
    }

    /// A few generations at a time, in case the setting has just been made.
    fn drop_old_moves(&mut self) {
        let Some(kept) = self.plan.keep_moves else {
            return;
        };
        let mut too_old = (self.generation - 1).saturating_sub(kept);
        if self.plan.learns() {
            too_old = too_old.min(self.checkpoint.learning.forgotten());
        }
        if let Some(open) = &self.challenge {
            too_old = too_old.min(open.generation - 1);
        }
        let dropped = &mut self.checkpoint.moves_dropped;
        for generation in (*dropped + 1..=too_old).take(10) {
            self.session.note(Entry::DropMoves(generation));
            *dropped = generation;
        }
    }

    /// Makes an individual of the strategy's offspring, whose parents are among `individuals`.
    fn new_individual(&self, offspring: &Offspring, role: Role, label: &str) -> NewIndividual {
        let mut genes = offspring.genes.clone();
        let mut parents: Vec<_> = offspring
            .parents
            .iter()
            .map(|&index| self.individuals[index].id)
            .collect();
        if let Origin::Start(index) = offspring.origin {
            parents.extend(self.in_cast(Role::Start).nth(index).map(|start| start.id));
        } else {
            self.plan.genome.shorten(&mut genes);
        }
        NewIndividual {
            role,
            origin: Some(match offspring.origin {
                Origin::Start(_) => "start",
                Origin::Elite => "elite",
                Origin::Child => "child",
                Origin::Immigrant => "immigrant",
                Origin::Average => "average",
            }),
            name: self.name(label),
            parents,
            brain: self.plan.genome.brain(&genes, self.fitted.as_deref()),
            own_search: self.plan.genome.own_search(),
        }
    }

    fn name(&self, label: &str) -> String {
        format!("g{}.{label}", self.generation)
    }

    fn in_cast(&self, role: Role) -> impl Iterator<Item = &Individual> {
        self.lineup.iter().filter(move |it| it.role == role)
    }

    fn hand(&self) -> &Individual {
        &self.lineup[0]
    }

    fn has_earlier(&self, kind: ContestKind) -> bool {
        self.earlier.iter().any(|contest| contest.kind == kind)
    }

    fn stream(&self, purpose: &str) -> crate::seed::Stream {
        crate::seed::stream(self.plan.seed, purpose, [self.generation.into(), 0])
    }

    fn seed_of_games(&self, generation: u32) -> u64 {
        let mut stream = crate::seed::stream(self.plan.seed, "games", [generation.into(), 0]);
        rand::RngExt::random(&mut stream)
    }
}
