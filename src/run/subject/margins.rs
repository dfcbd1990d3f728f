//! The selective search's margins as a subject, for one model whose weights stay as they are.

use wildmatch::WildMatch;

use super::{ChampionNames, Genome, OptionTable, Pacing, Subject, SubjectKind, linear};
use crate::{
    arena::{Agent, Search},
    eval::{FeatureSet, Margins, Model, Weights},
    formats::{Format, text::excerpt},
    run::config::{ConfigError, EngineConfig, OptionConfig, RunConfig, WeightsConfig},
    search::SearchKind,
};

const MOST_PATTERNS: usize = 100;
const DEFAULT_NODES: u64 = 3000;

/// Margins are chosen and proved with the search that has them.
pub fn apply_defaults(settings: &mut RunConfig) {
    settings.search = settings.search.or(Search::selective(DEFAULT_NODES).into());
    settings.proof.search = settings.proof.search.or(settings.search);
}

pub struct SearchMargins {
    set: FeatureSet,
    table: OptionTable,
    genome: Genome,
}

impl SearchMargins {
    pub fn new(settings: &RunConfig) -> Result<Self, ConfigError> {
        check(settings)?;
        let table = table(settings)?;
        Ok(Self {
            set: settings.features.clone(),
            genome: table.genome(),
            table,
        })
    }
}

impl Subject for SearchMargins {
    fn kind(&self) -> SubjectKind {
        SubjectKind::Margins
    }

    fn genome(&self) -> &Genome {
        &self.genome
    }

    fn values_of(&self, agent: &Agent) -> Option<Vec<f64>> {
        let is_tuned = |name| {
            self.table
                .options()
                .iter()
                .any(|option| option.name == name)
        };
        let all = Margins::TABLE.iter().zip(agent.model()?.margins.values());
        let tuned = all.filter(|(row, _)| is_tuned(row.name));
        Some(tuned.map(|(_, value)| f64::from(value)).collect())
    }

    fn player(&self, genes: &[f64], base: Option<&Model>) -> Agent {
        let mut model = base
            .cloned()
            .unwrap_or_else(|| Weights::hand(self.set.clone()).into());
        for (option, value) in self.table.options().iter().zip(self.table.values(genes)) {
            let set = model.margins.set(&option.name, value);
            set.expect("the table keeps each value whole and in its range");
        }
        model.into()
    }

    fn parameters(&self) -> Option<&OptionTable> {
        Some(&self.table)
    }

    fn features(&self) -> Option<&FeatureSet> {
        Some(&self.set)
    }

    fn pacing(&self) -> Pacing {
        linear::PACING
    }

    fn formats(&self) -> Vec<&'static str> {
        vec![Format::json().name]
    }

    fn in_words(&self) -> String {
        "search margins".to_owned()
    }

    fn use_of_champion(&self, files: &ChampionNames) -> String {
        format!(
            "It is for hivetune's selective search, with the weights that the run began with:\n  \
             hivetune uhp --weights {}",
            files.json
        )
    }

    fn advice(&self, _run: i64, _search: Search) -> String {
        "these margins have nothing more to give; try more nodes or other margins".to_owned()
    }
}

/// The margins that the run's patterns name.
fn table(config: &RunConfig) -> Result<OptionTable, ConfigError> {
    let mut patterns = Vec::new();
    for text in &config.margins {
        let pattern = WildMatch::new_case_insensitive(text.trim());
        if !Margins::TABLE.iter().any(|row| pattern.matches(row.name)) {
            let (text, names) = (excerpt(text), Margins::names().join(", "));
            let message = format!("`{text}` matches none of {names}");
            return Err(ConfigError::new("margins", message));
        }
        patterns.push(pattern);
    }
    let mut options = Vec::new();
    for row in Margins::TABLE {
        if patterns.iter().any(|pattern| pattern.matches(row.name)) {
            options.push(OptionConfig {
                name: row.name.to_owned(),
                start: Some(row.default.into()),
                low: Some((*row.range.start()).into()),
                high: Some((*row.range.end()).into()),
                step: Some(1.0),
                fixed: false,
            });
        }
    }
    OptionTable::new(&options, |_| "margins".to_owned())
}

fn check(config: &RunConfig) -> Result<(), ConfigError> {
    if config.margins.len() > MOST_PATTERNS {
        return Err(ConfigError::new(
            "margins",
            format!("more than {MOST_PATTERNS} patterns"),
        ));
    }
    if config.engine != EngineConfig::default() || config.weights != WeightsConfig::default() {
        let message = "a run tunes only one of weights, an engine's parameters and margins";
        return Err(ConfigError::new("margins", message));
    }
    for (table, search) in [
        ("search", config.search),
        ("challenge.search", config.challenge.search),
    ] {
        if search.kind == Some(SearchKind::Exact) {
            let message = "the exact search has no margins to tune";
            return Err(ConfigError::new(format!("{table}.kind"), message));
        }
    }
    Ok(())
}
