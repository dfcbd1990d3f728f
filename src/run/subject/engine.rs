//! An outside engine's parameters as a subject.

use super::{
    ChampionNames, EngineOptions, Genome, OptionTable, Pacing, Probe, Subject, SubjectKind, linear,
};
use crate::{
    arena::{Agent, EngineSpec, OwnSearch, Player, Search},
    eval::{FeatureSet, Model},
    evolve::Kind,
    formats::{OptionValues, Values},
    run::config::{ConfigError, RunConfig, WeightsConfig},
};

const UNTUNED: &str = "the untuned engine";
/// Its time for a generation grows with the cube of their number.
const MOST_FOR_CMA_ES: usize = 500;
/// A place in a range that no step falls on.
const BETWEEN_STEPS: f64 = std::f64::consts::FRAC_1_PI;

/// An engine that takes the lowest values, the highest and some in between, with their
/// fractions, is unlikely to refuse others. Each is a share of the range, with a hint.
const VALUES_TO_TRY: [(f64, &str); 3] = [
    (0.0, "; it was tried with every option at its `low`"),
    (1.0, "; it was tried with every option at its `high`"),
    (
        BETWEEN_STEPS,
        "; give `step = 1` to an option that takes whole numbers",
    ),
];

pub struct Engine {
    options: EngineOptions,
    genome: Genome,
}

impl Engine {
    pub fn new(settings: &RunConfig) -> Result<Self, ConfigError> {
        let options = EngineOptions::new(&settings.engine)?;
        if settings.weights != WeightsConfig::default() {
            let message = "a run tunes weights or an engine's options, not both";
            return Err(ConfigError::new("weights", message));
        }
        if settings.evolution.strategy == Kind::CmaEs && options.spec.values.len() > MOST_FOR_CMA_ES
        {
            let message = format!("cma_es takes at most {MOST_FOR_CMA_ES} options; use spsa");
            return Err(ConfigError::new("evolution.strategy", message));
        }
        let genome = options.table.genome();
        Ok(Self { options, genome })
    }

    fn untuned(&self) -> EngineSpec {
        self.options.with_genes(&self.options.spec.values)
    }

    /// With every parameter at this share of its range.
    fn at(&self, share: f64) -> EngineSpec {
        let options = self.options.table.options().iter();
        let genes: Vec<_> = options
            .map(|option| option.low + share * (option.high - option.low))
            .collect();
        self.options.with_genes(&genes)
    }
}

fn agent(engine: EngineSpec) -> Agent {
    Agent::Engine(engine.into())
}

impl Subject for Engine {
    fn kind(&self) -> SubjectKind {
        SubjectKind::Engine
    }

    fn genome(&self) -> &Genome {
        &self.genome
    }

    fn values_of(&self, agent: &Agent) -> Option<Vec<f64>> {
        self.options.read(agent.engine()?)
    }

    fn player(&self, genes: &[f64], _base: Option<&Model>) -> Agent {
        agent(self.options.with_genes(genes))
    }

    fn parameters(&self) -> Option<&OptionTable> {
        Some(&self.options.table)
    }

    fn features(&self) -> Option<&FeatureSet> {
        None
    }

    /// An engine's author wants to know the gain over the engine as it was.
    fn hand(&self) -> (&'static str, Agent) {
        (UNTUNED, agent(self.untuned()))
    }

    fn own_search(&self) -> OwnSearch {
        self.options.own_search
    }

    fn engines(&self) -> Vec<EngineSpec> {
        vec![self.untuned(), self.at(BETWEEN_STEPS)]
    }

    fn probes(&self, searches: &[Search]) -> Vec<Probe> {
        let probe = |engine, search, field, hint| Probe {
            player: Player {
                name: "".into(),
                agent: agent(engine),
                search: self.options.own_search.or(search),
            },
            field,
            hint,
        };
        let untuned = searches
            .iter()
            .map(|&search| probe(self.untuned(), search, "engine", ""));
        let varied = VALUES_TO_TRY
            .map(|(share, hint)| probe(self.at(share), Search::STANDARD, "engine.options", hint));
        untuned.chain(varied).collect()
    }

    /// It goes unused, since the defaults of an engine run leave no key to the schedule.
    fn pacing(&self) -> Pacing {
        linear::PACING
    }

    fn formats(&self) -> Vec<&'static str> {
        Values::Options(OptionValues::default()).formats()
    }

    fn in_words(&self) -> String {
        "an engine's parameters".to_owned()
    }

    fn hand_in_words(&self) -> &'static str {
        "\"The untuned engine\" has every parameter at its starting value."
    }

    fn search_in_words(&self, search: Search) -> String {
        self.options.own_search.or(search).limit.to_string()
    }

    fn use_of_champion(&self, files: &ChampionNames) -> String {
        format!(
            "It is for your own engine, and {} is a player for `hivetune match`.",
            files.json
        )
    }

    fn advice(&self, _run: i64, _search: Search) -> String {
        "these options have nothing more to give; try wider ranges or other options".to_owned()
    }
}
