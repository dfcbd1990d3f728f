//! The genes of a run that tunes the selective search: its margins, for one model.

use wildmatch::WildMatch;

use super::OptionTable;
use crate::{
    eval::{Margins, Model},
    formats::text::excerpt,
    run::config::{ConfigError, OptionConfig, RunConfig, WeightsConfig},
    search::SearchKind,
};

const MOST_PATTERNS: usize = 100;

/// The margins that the run's patterns name. There are none if it tunes something else.
pub fn table(config: &RunConfig) -> Result<Option<OptionTable>, ConfigError> {
    if config.margins.is_empty() {
        return Ok(None);
    }
    check(config)?;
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
    OptionTable::new(&options, |_| "margins".to_owned()).map(Some)
}

fn check(config: &RunConfig) -> Result<(), ConfigError> {
    if config.margins.len() > MOST_PATTERNS {
        return Err(ConfigError::new(
            "margins",
            format!("more than {MOST_PATTERNS} patterns"),
        ));
    }
    if config.engine.command.is_some() || config.weights != WeightsConfig::default() {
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

pub fn read(table: &OptionTable, margins: &Margins) -> Vec<f64> {
    let all = Margins::TABLE.iter().zip(margins.values());
    let tuned = all.filter(|(row, _)| table.options().iter().any(|it| it.name == row.name));
    Vec::from_iter(tuned.map(|(_, value)| f64::from(value)))
}

/// `model`, with the margins that `genes` stand for.
pub fn applied(table: &OptionTable, genes: &[f64], model: &Model) -> Model {
    let mut model = model.clone();
    for (option, value) in table.options().iter().zip(table.values(genes)) {
        let set = model.margins.set(&option.name, value);
        set.expect("the table keeps each value whole and in its range");
    }
    model
}
