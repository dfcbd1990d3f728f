//! The generation loop: ask the strategy, play a tournament, rate it, tell the strategy,
//! and now and then let its best guess challenge the champion.
//!
//! A run's checkpoint is saved as a generation begins. To resume is to go through that
//! generation again, skipping the pairs and steps that the store has already.

mod championship;
mod hall;
mod immigration;
mod pairings;
mod standings;
mod tournament;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    config::Plan,
    entry::Entry,
    session::{Halt, Session},
};
use crate::{
    arena::{Pair, Player, Search},
    evolve::{Offspring, Origin, Strategy},
    formats::book,
    openings::{Source, Tallies},
    search,
    store::{
        Contest, ContestKind, Individual, IndividualId, LogKind, NewIndividual, Role, RunState,
        StoreError, query::RunRow,
    },
};
use hall::Hall;

/// What passes from one generation to the next. This is a stored format.
#[derive(Serialize, Deserialize)]
struct Checkpoint {
    /// As it is after this generation's `ask`.
    strategy: Strategy,
    /// As it is before this generation's tournament.
    hall: Hall,
    /// Generations up to this one have had their moves dropped.
    moves_dropped: u32,
}

struct Evolution<'s, 'a> {
    session: &'s mut Session<'a>,
    plan: Plan,
    openings: Source,
    /// Of the generations that have been rated.
    tallies: Tallies,
    /// `hand`, the starts and the other yardsticks.
    cast: Vec<Individual>,
    champion: Individual,
    /// The champions that the checkpoint's hall names.
    hall: BTreeMap<IndividualId, Individual>,
    checkpoint: Checkpoint,
    generation: u32,
    /// This generation's members, in the strategy's order, then its challenger if it has one.
    individuals: Vec<Individual>,
    /// The contests that this generation had when the session began.
    earlier: Vec<Contest>,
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
    let mut ending = match evolution.generation {
        // The first champion is measured too, so that there is a figure to improve on.
        0 => evolution.prove(ContestKind::Proof).await.map(|()| None)?,
        _ => evolution.resume_generation().await?,
    };
    while ending.is_none() {
        ending = evolution.next_generation().await?;
    }
    session.note(Entry::Finished(ending.unwrap_or_default()));
    Ok(())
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
        let book = (reader.stored_book(run.id).await?)
            .map(|stored| book::parse(&stored.book).map_err(|_| StoreError::Unreadable("a book")))
            .transpose()?;
        let cast = reader.load_generation(run.id, 0).await?;
        let (generation, checkpoint): (_, Checkpoint) = match reader.checkpoint(run.id).await? {
            Some((generation, json)) => {
                let unreadable = |_| StoreError::Unreadable("a checkpoint");
                (generation, serde_json::from_str(&json).map_err(unreadable)?)
            }
            None => (0, first_checkpoint(&plan, &cast)),
        };
        let load = async |id| {
            let found = reader.load_individual(id).await?;
            let individual = found.map(|(individual, _)| individual);
            individual.ok_or(StoreError::Unreadable("a champion"))
        };
        let mut hall = BTreeMap::new();
        for id in checkpoint.hall.champions() {
            hall.insert(id, load(id).await?);
        }
        Ok(Self {
            openings: Source::new(plan.game_type, plan.seed, book.as_ref()),
            tallies: reader.tallies(run.id).await?,
            champion: load(run.champion_id).await?,
            hall,
            individuals: reader.load_generation(run.id, generation).await?,
            earlier: reader.contests_of_generation(run.id, generation).await?,
            totals_before: (run.games, run.elapsed_seconds),
            session,
            plan,
            cast,
            checkpoint,
            generation,
        })
    }

    /// Returns why the run is finished, if it is.
    async fn next_generation(&mut self) -> Result<Option<String>, Halt> {
        self.generation += 1;
        self.earlier.clear();
        self.drop_old_moves();
        self.admit_champion();
        let offspring = self.checkpoint.strategy.ask(&mut self.stream("offspring"));
        let members = (offspring.iter().zip(1..))
            .map(|(child, number)| self.bear(child, Role::Member, &number.to_string()))
            .collect();
        let tournament = self.begin_tournament(members).await?;
        let fit = self.begin_fit().await?;
        self.finish_tournament(tournament, false).await?;
        self.finish_fit(fit).await?;
        self.end_generation(self.totals()).await
    }

    async fn resume_generation(&mut self) -> Result<Option<String>, Halt> {
        let reader = self.session.reader();
        let rated_at = reader.totals_at(self.session.run, self.generation).await?;
        let tournament = self.resume_tournament().await?;
        let fit = self.begin_fit().await?;
        self.finish_tournament(tournament, rated_at.is_some())
            .await?;
        self.finish_fit(fit).await?;
        self.end_generation(rated_at.unwrap_or(self.totals())).await
    }

    /// `totals` are those of the moment when the generation was rated. Later ones would
    /// depend on whether the run has been interrupted since.
    async fn end_generation(&mut self, totals: (u64, f64)) -> Result<Option<String>, Halt> {
        let mut ending = self.limit_reached(totals);
        // A contest that was begun is seen through, even if the run has been extended since.
        if ending.is_some()
            || self.generation.is_multiple_of(self.plan.challenge.every)
            || self.has_earlier(ContestKind::Challenge)
        {
            self.challenge().await?;
            let reign = self.generation - self.champion.generation;
            if self.plan.stop.plateau.is_some_and(|most| reign >= most) {
                ending.get_or_insert(format!("no new champion in {reign} generations"));
            }
        }
        if ending.is_some() || self.has_earlier(ContestKind::Final) {
            self.prove(ContestKind::Final).await?;
        } else if self.champion.generation == self.generation {
            self.prove(ContestKind::Proof).await?;
        }
        Ok(ending)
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

    fn totals(&self) -> (u64, f64) {
        let (games, seconds) = self.session.totals();
        (self.totals_before.0 + games, self.totals_before.1 + seconds)
    }

    /// A start that is `hand` itself would only double that anchor.
    fn admit_champion(&mut self) {
        if self.champion.player != self.hand().player {
            let hall = &mut self.checkpoint.hall;
            hall.admit(self.champion.id);
            self.hall.insert(self.champion.id, self.champion.clone());
            self.hall
                .retain(|&id, _| hall.champions().any(|it| it == id));
        }
    }

    /// A few generations at a time, in case the setting has just been made.
    fn drop_old_moves(&mut self) {
        let Some(kept) = self.plan.keep_moves else {
            return;
        };
        let kept = kept.max(self.fit_window());
        let dropped = &mut self.checkpoint.moves_dropped;
        let too_old = (self.generation - 1).saturating_sub(kept);
        for generation in (*dropped + 1..=too_old).take(10) {
            self.session.note(Entry::DropMoves(generation));
            *dropped = generation;
        }
    }

    /// Makes an individual of the strategy's offspring, whose parents are among `individuals`.
    fn bear(&self, offspring: &Offspring, role: Role, label: &str) -> NewIndividual {
        let mut genes = offspring.genes.clone();
        let mut parents: Vec<_> = (offspring.parents.iter())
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
            name: format!("g{}.{label}", self.generation),
            parents,
            player: self.plan.genome.player(&genes),
        }
    }

    fn in_cast(&self, role: Role) -> impl Iterator<Item = &Individual> {
        self.cast.iter().filter(move |it| it.role == role)
    }

    fn hand(&self) -> &Individual {
        &self.cast[0]
    }

    fn has_earlier(&self, kind: ContestKind) -> bool {
        self.earlier.iter().any(|contest| contest.kind == kind)
    }

    fn stream(&self, purpose: &str) -> crate::seed::Stream {
        crate::seed::stream(self.plan.seed, purpose, [self.generation.into(), 0])
    }

    /// A pair of this run, but for its opening.
    fn pair(&self, a: &Player, b: &Player, search: Search) -> Pair {
        Pair {
            game_type: self.plan.game_type,
            opening: Vec::new(),
            a: a.clone(),
            b: b.clone(),
            search,
            max_plies: self.plan.max_plies,
            seed: rand::RngExt::random(&mut self.stream("games")),
        }
    }
}

fn first_checkpoint(plan: &Plan, cast: &[Individual]) -> Checkpoint {
    let genome = &plan.genome;
    let starts: Vec<_> = (cast.iter().filter(|it| it.role == Role::Start))
        .filter_map(|start| genome.read(&start.player))
        .collect();
    let (genes, meaning) = (genome.genes.clone(), genome.meaning());
    Checkpoint {
        strategy: Strategy::new(&plan.evolution, genes, meaning, &starts),
        hall: Hall::default(),
        moves_dropped: 0,
    }
}
