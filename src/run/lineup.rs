//! Gathers what a run begins with: its starts, yardsticks and book.
//!
//! This is the only place where a run's settings make us read a file.
//! Everything is then copied into the database, so the run needs the files no more.

use super::{
    Access, ConfigError, ServiceError,
    config::{MAX_YARDSTICKS, Plan, PlayerSource},
    preparation::{Preparation, Unprepared},
};
use crate::{
    arena::{Brain, GameRules, LoadedBrain, MarginChanges, OwnSearch, Player, PlayerSpec, Source},
    eval::Model,
    formats::{self, Loaded, WeightsFile},
    store::{
        Individual, IndividualId, NewIndividual, Reader, Role, RunId, StoredBook, query::RunRow,
    },
};

/// Enough for the largest population and its champion.
const MAX_STARTS: usize = 1001;

#[derive(Default)]
pub struct Lineup {
    /// The run's generation 0: `hand`, then the starts, then the other yardsticks.
    pub individuals: Vec<NewIndividual>,
    /// Which of them were uploaded, in the order in which the settings name them.
    pub uploads: Vec<usize>,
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
        let rules = GameRules {
            engines: access.engines(),
            ..GameRules::new(plan.game_type)
        };
        let mut gatherer = Gatherer {
            preparation: Preparation { plan, rules, stop },
            plan,
            access,
            reader,
            field: String::new(),
            own_search: plan.subject.own_search(),
            given_name: None,
            margins: MarginChanges::default(),
            lineup: Self::default(),
        };
        let (name, hand) = plan.subject.hand();
        gatherer.add(Role::Hand, name, hand);
        gatherer.attempt(gatherer.preparation.try_subject())?;
        for (index, source) in plan.start.iter().enumerate() {
            gatherer.field = format!("start[{index}]");
            gatherer.source(Role::Start, source).await?;
            if gatherer.lineup.individuals.len() - 1 > MAX_STARTS {
                return Err(gatherer.invalid(format!("that makes more than {MAX_STARTS} starts")));
            }
        }
        gatherer.check_first_start()?;
        for (index, source) in plan.proof.yardsticks.iter().enumerate() {
            gatherer.field = format!("proof.yardsticks[{index}]");
            if !source.is_hand() {
                gatherer.source(Role::Yardstick, source).await?;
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
                .map(|it| without_parents(it.role, it.name, it.brain, it.own_search))
                .collect(),
            book: reader.stored_book(run.id).await?,
            is_unprepared: run.is_unprepared,
            warnings: reader.first_warnings(run.id).await?,
            ..Self::default()
        })
    }
}

fn without_parents(role: Role, name: String, brain: Brain, own_search: OwnSearch) -> NewIndividual {
    NewIndividual {
        role,
        origin: None,
        name,
        parents: Vec::new(),
        brain,
        own_search,
    }
}

/// A start has been converted to its run's set, and a yardstick has not.
pub fn plays_alike(start: &Brain, yardstick: &Brain) -> bool {
    let Some((start, yardstick)) = start.model().zip(yardstick.model()) else {
        return start == yardstick;
    };
    formats::convert_model(yardstick, start.set()).is_ok_and(|it| it == **start)
}

struct Gatherer<'a> {
    preparation: Preparation<'a>,
    plan: &'a Plan,
    access: &'a Access,
    reader: &'a Reader,
    /// The setting that is being followed, for errors.
    field: String,
    /// What that setting gives its players after `@`.
    own_search: OwnSearch,
    given_name: Option<String>,
    margins: MarginChanges,
    lineup: Lineup,
}

impl Gatherer<'_> {
    fn invalid(&self, cause: impl ToString) -> ServiceError {
        ConfigError::new(&self.field, cause).into()
    }

    fn add(&mut self, role: Role, name: &str, brain: Brain) {
        let name = self.given_name.as_deref().unwrap_or(name).to_owned();
        let individual =
            without_parents(role, name, self.margins.applied_to(brain), self.own_search);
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
            .filter(|it| it.role != Role::Start);
        for engine in others.filter_map(|it| it.brain.engine()) {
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
            .check_first_start(&self.lineup.individuals[1].brain);
        checked.map_err(|error| self.invalid(error))
    }

    /// A start has to be in the run's feature set; a yardstick plays as it is.
    fn add_weights(&mut self, role: Role, loaded: Loaded) -> Result<(), ServiceError> {
        let model = match role {
            Role::Start => self
                .plan
                .subject
                .start_from(&loaded.model)
                .map_err(|error| self.invalid(format!("{}: {error}", loaded.name)))?,
            _ => loaded.model,
        };
        self.lineup.warnings.extend(loaded.warnings);
        self.add(role, &loaded.name, model.into());
        Ok(())
    }

    async fn source(&mut self, role: Role, source: &PlayerSource) -> Result<(), ServiceError> {
        let spec = source.spec().map_err(|error| self.invalid(error))?;
        self.given_name = spec.given_name.clone();
        self.margins = spec.margins.clone();
        self.own_search = match role {
            Role::Start if spec.own_search != OwnSearch::default() => {
                return Err(self.invalid("a start plays with the run's search, not its own"));
            }
            Role::Start => self.plan.subject.own_search(),
            _ => spec.own_search,
        };
        if role == Role::Start && source.is_hand() {
            let (name, start) = self.plan.subject.default_start();
            self.add(role, &name, start);
            return Ok(());
        }
        match (source, &spec.source) {
            (PlayerSource::Upload { content, .. }, _) => {
                self.lineup.uploads.push(self.lineup.individuals.len());
                if let Some(loaded) = LoadedBrain::of_engine_file(spec.head(), content) {
                    let loaded = loaded.map_err(|error| self.invalid(error))?;
                    return match role {
                        Role::Start => self.add_values(role, &spec.name(), &loaded.brain),
                        _ => self.add_yardstick(&spec, loaded),
                    };
                }
                let file = WeightsFile::parse(spec.head(), content);
                let loaded = file.and_then(|file| file.for_game(self.plan.game_type));
                let loaded = loaded.map_err(|error| self.invalid(error))?;
                let name = spec.name_or(&loaded.name);
                self.add_weights(role, Loaded { name, ..loaded })
            }
            (_, &Source::Individual(id)) => self.stored(role, IndividualId(id)).await,
            (_, &Source::Run(run)) => self.earlier_run(role, RunId(run)).await,
            _ if role == Role::Start => self.add_starts(spec),
            _ => self.add_yardsticks(spec),
        }
    }

    /// A folder is read as a whole, since it may be the Trainer's and have an order of its own.
    fn add_starts(&mut self, spec: PlayerSpec) -> Result<(), ServiceError> {
        let specs = self.access.expand(spec.clone());
        let mut specs = specs.map_err(|error| self.invalid(error))?;
        if matches!(&spec.source, Source::Path(path) if path.is_dir()) {
            specs = vec![spec];
        }
        for spec in specs.iter().take(MAX_STARTS + 1) {
            if let Some(loaded) = spec.load_engine_file().map_err(|it| self.invalid(it))? {
                self.add_values(Role::Start, &spec.name(), &loaded.brain)?;
                continue;
            }
            let starts =
                formats::load_starts(spec.head(), self.plan.game_type, self.plan.features.clone());
            for start in starts.map_err(|error| self.invalid(error))? {
                self.add_weights(Role::Start, start)?;
            }
        }
        Ok(())
    }

    fn add_yardsticks(&mut self, spec: PlayerSpec) -> Result<(), ServiceError> {
        let specs = self
            .access
            .expand(spec)
            .map_err(|error| self.invalid(error))?;
        if specs.len() > MAX_YARDSTICKS {
            return Err(self.invalid(format!("that makes more than {MAX_YARDSTICKS} yardsticks")));
        }
        for spec in specs {
            let loaded = spec.load(self.plan.game_type);
            let loaded = loaded.map_err(|error| self.invalid(error))?;
            self.add_yardstick(&spec, loaded)?;
        }
        Ok(())
    }

    fn add_yardstick(
        &mut self,
        spec: &PlayerSpec,
        mut loaded: LoadedBrain,
    ) -> Result<(), ServiceError> {
        let revealed = self.access.engines().reveal(&mut loaded.brain);
        revealed.map_err(|why| self.invalid(why))?;
        self.own_search = spec.own_search.over(loaded.own_search);
        let player = Player {
            name: spec.name().into(),
            brain: loaded.brain.clone(),
            search: self.own_search.or(self.plan.proof_search),
        };
        self.attempt(self.preparation.try_player(&player, &self.field, ""))?;
        let name = match (&spec.source, &loaded.name_in_file) {
            (Source::Path(_), Some(name)) => spec.name_or(name),
            _ => spec.name(),
        };
        self.lineup.warnings.extend(loaded.warnings);
        self.add(Role::Yardstick, &name, loaded.brain);
        Ok(())
    }

    /// Only an engine's values carry over: this run's command is the one that was allowed.
    fn add_values(&mut self, role: Role, name: &str, brain: &Brain) -> Result<(), ServiceError> {
        let subject = &self.plan.subject;
        let genes = subject.values_of(brain).ok_or_else(|| {
            self.invalid(format!(
                "{name} has no weights, nor the options that this run tunes"
            ))
        })?;
        self.own_search = self.own_search.over(subject.own_search());
        self.add(role, name, subject.player(&genes, None));
        Ok(())
    }

    /// Its champion; and, among starts, its last rated population after that.
    async fn earlier_run(&mut self, role: Role, id: RunId) -> Result<(), ServiceError> {
        let run = self.reader.run_row(id).await?;
        let run = run.ok_or_else(|| self.invalid(format!("there is no run {id}")))?;
        self.stored(role, run.champion_id).await?;
        if role == Role::Start {
            for member in self.reader.ranked_members(id, run.generation).await? {
                self.add_stored(role, &member)?;
            }
        }
        Ok(())
    }

    async fn stored(&mut self, role: Role, id: IndividualId) -> Result<(), ServiceError> {
        let found = self.reader.load_individual(id).await?;
        let (individual, game_type) =
            found.ok_or_else(|| self.invalid(format!("there is no individual {id}")))?;
        if game_type != self.plan.game_type {
            self.lineup.warnings.push(format!(
                "run {} played {game_type}, not {}; bugs that it did not have weigh 0",
                individual.run, self.plan.game_type
            ));
        }
        self.add_stored(role, &individual)
    }

    fn add_stored(&mut self, role: Role, individual: &Individual) -> Result<(), ServiceError> {
        let name = format!("{} of run {}", individual.name, individual.run);
        let Some(model) = individual.brain.model() else {
            return self.add_values(role, &name, &individual.brain);
        };
        let loaded = Loaded {
            name,
            model: Model::clone(model),
            origin: None,
            warnings: Vec::new(),
        };
        self.add_weights(role, loaded)
    }

    /// One name can stand for two players: `champion` as a start is of the run's own set, and
    /// as a yardstick it is the strongest of any set.
    fn tell_yardsticks_from_starts(&mut self) {
        let individuals = &mut self.lineup.individuals;
        let first_yardstick = individuals.partition_point(|it| it.role != Role::Yardstick);
        let (starts, yardsticks) = individuals[1..].split_at_mut(first_yardstick - 1);
        for yardstick in yardsticks {
            let is_namesake = |start: &&mut NewIndividual| {
                start.name == yardstick.name && !plays_alike(&start.brain, &yardstick.brain)
            };
            let Some(start) = starts.iter_mut().find(is_namesake) else {
                continue;
            };
            let name = start.name.clone();
            for (player, role) in [(&mut *start, "start"), (&mut *yardstick, "yardstick")] {
                player.name = match player.brain.model() {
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
