//! Gathers what a run begins with: its starts, yardsticks and book.
//!
//! This is the only place where a run's settings make us read a file.
//! Everything is then copied into the database, so the run needs the files no more.

use super::{
    Access, ConfigError, ServiceError,
    config::{MAX_YARDSTICKS, Plan, PlayerSource},
    players::{FoundPlayer, LoadedPlayer},
    preparation::{Preparation, Unprepared},
};
use crate::{
    arena::{Agent, GameRules, OwnSearch, Player, PlayerSpec, Source},
    formats,
    store::{NewIndividual, Reader, Role, StoredBook, query::RunRow},
};

/// Enough for the largest population and its champion.
const MAX_STARTS: usize = 1001;

#[derive(Default)]
pub struct Lineup {
    /// The run's generation 0: `hand`, then the starts, then the other yardsticks.
    pub individuals: Vec<NewIndividual>,
    /// Which of them were uploaded, in the order in which the settings name them.
    pub uploads: Vec<usize>,
    /// Which of them are the built-in `champion`.
    pub built_in: Vec<usize>,
    pub book: Option<StoredBook>,
    /// Whether a step of its [`Preparation`] was stopped.
    pub is_unprepared: bool,
    pub warnings: Vec<String>,
}

impl Lineup {
    /// Blocks while it reads files, tries engines and builds the book. Those last two are
    /// left to the run once `stop` says so.
    pub async fn gather(
        plan: &Plan,
        access: &Access,
        reader: &Reader,
        stop: &dyn Fn() -> bool,
    ) -> Result<Self, ServiceError> {
        Self::gather_for(Use::Play, plan, access, reader, stop).await
    }

    /// What a run of the user's would begin with now. It starts no engine and builds no book.
    pub async fn to_compare(plan: &Plan, reader: &Reader) -> Result<Self, ServiceError> {
        Self::gather_for(Use::Comparison, plan, &Access::Any, reader, &|| true).await
    }

    async fn gather_for(
        purpose: Use,
        plan: &Plan,
        access: &Access,
        reader: &Reader,
        stop: &dyn Fn() -> bool,
    ) -> Result<Self, ServiceError> {
        let rules = GameRules {
            engines: access.engines(),
            ..GameRules::new(plan.game_type)
        };
        let mut gatherer = Gatherer {
            purpose,
            preparation: Preparation { plan, rules, stop },
            plan,
            access,
            reader,
            field: String::new(),
            lineup: Self::default(),
        };
        let (name, hand) = plan.subject.hand();
        gatherer.add(Role::Hand, name, hand, plan.subject.own_search());
        if purpose == Use::Play {
            gatherer.attempt(gatherer.preparation.try_subject())?;
        }
        for (index, source) in plan.start.iter().enumerate() {
            gatherer.field = format!("start[{index}]");
            gatherer.add_starts(source).await?;
            if gatherer.lineup.individuals.len() - 1 > MAX_STARTS {
                return Err(gatherer.invalid(format!("that makes more than {MAX_STARTS} starts")));
            }
        }
        gatherer.check_first_start()?;
        for (index, source) in plan.proof.yardsticks.iter().enumerate() {
            gatherer.field = format!("proof.yardsticks[{index}]");
            if !source.is_hand() {
                gatherer.add_yardsticks(source).await?;
            }
        }
        gatherer.tell_yardsticks_from_starts();
        gatherer.book()?;
        gatherer.warn_about_engines();
        Ok(gatherer.lineup)
    }

    /// The lineup of an existing run.
    pub async fn copy(run: &RunRow, reader: &Reader) -> Result<Self, ServiceError> {
        let individuals = reader.load_generation(run.id, 0).await?.into_iter();
        Ok(Self {
            individuals: individuals
                .map(|old| without_parents(old.role, old.name, old.agent, old.own_search))
                .collect(),
            book: reader.stored_book(run.id).await?,
            is_unprepared: run.is_unprepared,
            warnings: reader.first_warnings(run.id).await?,
            ..Self::default()
        })
    }
}

fn without_parents(role: Role, name: String, agent: Agent, own_search: OwnSearch) -> NewIndividual {
    NewIndividual {
        role,
        origin: None,
        name,
        parents: Vec::new(),
        agent,
        own_search,
    }
}

/// A run calls a file by the name inside it, since the run outlasts the path.
fn name_in_run(found: &FoundPlayer, loaded: &LoadedPlayer) -> String {
    match (&found.spec.source, &loaded.own_name) {
        (Source::Path(_) | Source::Individual(_) | Source::Run(_), Some(name)) => {
            found.spec.name_or(name)
        }
        _ => found.spec.name(),
    }
}

/// What a lineup is wanted for.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Play,
    Comparison,
}

struct Gatherer<'a> {
    purpose: Use,
    preparation: Preparation<'a>,
    plan: &'a Plan,
    access: &'a Access,
    reader: &'a Reader,
    /// The setting that is being followed, for errors.
    field: String,
    lineup: Lineup,
}

impl Gatherer<'_> {
    fn invalid(&self, cause: impl ToString) -> ServiceError {
        ConfigError::new(&self.field, cause).into()
    }

    fn add(&mut self, role: Role, name: &str, agent: Agent, own_search: OwnSearch) {
        let individual = without_parents(role, name.to_owned(), agent, own_search);
        self.lineup.individuals.push(individual);
    }

    /// There is no result if the step was stopped.
    fn attempt<T>(&mut self, step: Result<T, Unprepared>) -> Result<Option<T>, ServiceError> {
        match step {
            Ok(result) => Ok(Some(result)),
            Err(Unprepared::Invalid(error)) => Err(error.into()),
            Err(Unprepared::Stopped) => {
                self.lineup.is_unprepared = true;
                Ok(None)
            }
        }
    }

    /// Starts have the engine of `hand`.
    fn warn_about_engines(&mut self) {
        let allowed = &self.preparation.rules.engines;
        let others = self
            .lineup
            .individuals
            .iter()
            .filter(|individual| individual.role != Role::Start);
        for engine in others.filter_map(|individual| individual.agent.engine()) {
            if allowed.check(engine).is_ok() {
                self.lineup.warnings.extend(engine.warnings());
            }
        }
    }

    fn check_first_start(&mut self) -> Result<(), ServiceError> {
        self.field = "start[0]".to_owned();
        if !self.plan.subject.breeds_from_starts() && self.plan.start.len() > 1 {
            let warning = "a network goes on from the first start alone";
            self.lineup.warnings.push(warning.to_owned());
        }
        let checked = self
            .plan
            .subject
            .check_first_start(&self.lineup.individuals[1].agent);
        checked.map_err(|error| self.invalid(error))
    }

    async fn find(&mut self, source: &PlayerSource) -> Result<Vec<FoundPlayer>, ServiceError> {
        if matches!(source, PlayerSource::Upload { .. }) {
            self.lineup.uploads.push(self.lineup.individuals.len());
        } else if source
            .spec()
            .is_ok_and(|spec| spec.source == Source::BuiltIn)
        {
            self.lineup.built_in.push(self.lineup.individuals.len());
        }
        FoundPlayer::find(&self.field, source, self.access, Some(self.reader)).await
    }

    async fn add_starts(&mut self, source: &PlayerSource) -> Result<(), ServiceError> {
        let spec = source.spec().map_err(|error| self.invalid(error))?;
        if spec.own_search != OwnSearch::default() {
            return Err(self.invalid("a start plays with the run's search, not its own"));
        }
        if source.is_hand() {
            let (name, start) = self.plan.subject.default_start();
            self.add(Role::Start, name, start, self.plan.subject.own_search());
            return Ok(());
        }
        let found = self.find(source).await?;
        let is_upload = matches!(source, PlayerSource::Upload { .. });
        // A folder is read as a whole, since it may be the Trainer's and have an order of its own.
        if !is_upload && matches!(&spec.source, Source::Path(path) if path.is_dir()) {
            return self.add_starts_in_files(&spec);
        }
        for found in found.iter().take(MAX_STARTS + 1) {
            if !is_upload && found.stored().is_none() {
                self.add_starts_in_files(&found.spec)?;
                continue;
            }
            let loaded = found.read(self.plan.game_type)?;
            self.add_start(&spec, &name_in_run(found, &loaded), &loaded.agent)?;
            self.lineup.warnings.extend(loaded.warnings);
            // A run gives its last rated population after its champion.
            if let (Source::Run(_), Some((_, run))) = (&spec.source, found.stored()) {
                for member in self.reader.ranked_members(run.id, run.generation).await? {
                    let name = format!("{} of run {}", member.name, run.id);
                    self.add_start(&spec, &name, &member.agent)?;
                }
            }
        }
        Ok(())
    }

    /// A file may hold many starts, and `champion` is the one of the run's own feature set.
    fn add_starts_in_files(&mut self, spec: &PlayerSpec) -> Result<(), ServiceError> {
        if let Some(loaded) = spec
            .load_engine_file()
            .map_err(|error| self.invalid(error))?
        {
            return self.add_start(spec, &spec.name(), &loaded.agent);
        }
        let starts =
            formats::load_starts(spec.head(), self.plan.game_type, self.plan.features.clone());
        for start in starts.map_err(|error| self.invalid(error))? {
            self.add_start(spec, &start.name, &start.model.into())?;
            self.lineup.warnings.extend(start.warnings);
        }
        Ok(())
    }

    /// A start is put in the run's own terms. Of an engine only the values carry over, since this
    /// run's command is the one that was allowed.
    fn add_start(
        &mut self,
        spec: &PlayerSpec,
        name: &str,
        agent: &Agent,
    ) -> Result<(), ServiceError> {
        let subject = &self.plan.subject;
        let start = match agent.model() {
            Some(model) => {
                let model = subject.start_from(model);
                model
                    .map_err(|error| self.invalid(format!("{name}: {error}")))?
                    .into()
            }
            None => self.with_values_of(agent).ok_or_else(|| {
                self.invalid(format!(
                    "{name} has no weights, nor the options that this run tunes"
                ))
            })?,
        };
        let name = spec.given_name.as_deref().unwrap_or(name);
        self.add(
            Role::Start,
            name,
            spec.margins.applied_to(start),
            subject.own_search(),
        );
        Ok(())
    }

    /// The run's own engine with the values that another has for its parameters.
    fn with_values_of(&self, agent: &Agent) -> Option<Agent> {
        let subject = &self.plan.subject;
        agent.engine()?;
        Some(subject.player(&subject.values_of(agent)?, None))
    }

    /// A yardstick plays as it would in a match, unless it has values for the run's own engine.
    async fn add_yardsticks(&mut self, source: &PlayerSource) -> Result<(), ServiceError> {
        let found = self.find(source).await?;
        if found.len() > MAX_YARDSTICKS {
            return Err(self.invalid(format!("that makes more than {MAX_YARDSTICKS} yardsticks")));
        }
        for found in &found {
            let mut loaded = match self.purpose {
                Use::Play => found.load(self.plan.game_type)?,
                Use::Comparison => found.load_to_compare(self.plan.game_type)?,
            };
            if found.stored().is_some()
                && let Some(agent) = self.with_values_of(&loaded.agent)
            {
                loaded.agent = agent;
                loaded.own_search = found.spec.own_search.over(self.plan.subject.own_search());
            }
            let name = name_in_run(found, &loaded);
            let player = Player {
                name: name.as_str().into(),
                agent: loaded.agent.clone(),
                search: loaded.own_search.or(self.plan.proof_search),
            };
            if self.purpose == Use::Play {
                self.attempt(self.preparation.try_player(&player, &self.field, ""))?;
            }
            self.lineup.warnings.extend(loaded.warnings);
            self.add(Role::Yardstick, &name, loaded.agent, loaded.own_search);
        }
        Ok(())
    }

    /// One name can stand for two players: `champion` as a start is of the run's own set, and
    /// as a yardstick it is the strongest of any set.
    fn tell_yardsticks_from_starts(&mut self) {
        let individuals = &mut self.lineup.individuals;
        let first_yardstick =
            individuals.partition_point(|individual| individual.role != Role::Yardstick);
        let (starts, yardsticks) = individuals[1..].split_at_mut(first_yardstick - 1);
        for yardstick in yardsticks {
            let is_namesake = |start: &&mut NewIndividual| {
                start.name == yardstick.name && !start.agent.is_copy_of(&yardstick.agent)
            };
            let Some(start) = starts.iter_mut().find(is_namesake) else {
                continue;
            };
            let name = start.name.clone();
            for (player, role) in [(&mut *start, "start"), (&mut *yardstick, "yardstick")] {
                player.name = match player.agent.model() {
                    Some(model) => format!("{name} ({} {role})", model.set()),
                    None => format!("{name} ({role})"),
                };
            }
            self.lineup.warnings.push(format!(
                "the start and the yardstick called {name} are different players, so they are \
                 shown as {} and {}",
                start.name, yardstick.name
            ));
        }
    }

    fn book(&mut self) -> Result<(), ServiceError> {
        if let Some(book) = &self.plan.openings.book {
            self.access.check_book("openings.book", book)?;
        }
        let book = self.preparation.book(&mut self.lineup.warnings);
        self.lineup.book = self.attempt(book)?.flatten();
        Ok(())
    }
}
