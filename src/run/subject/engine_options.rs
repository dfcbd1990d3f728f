//! From the `[engine]` table to an engine and the table of its parameters.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::OptionTable;
use crate::{
    arena::{EngineSpec, OwnSearch, PlayerSpec, SetupError, Template},
    formats::{
        engine_values::{self, Value},
        template::{self, Params},
    },
    run::config::{ConfigError, EngineConfig, OptionConfig},
};

const MOST_OPTIONS: usize = 5000;
/// Of a variable whose name has `{name}`, and so is repeated for each parameter.
const LONGEST_PATTERN: usize = 200;

#[derive(Clone)]
pub struct EngineOptions {
    pub own_search: OwnSearch,
    /// With every parameter at its start.
    pub spec: EngineSpec,
    pub table: OptionTable,
}

impl EngineOptions {
    /// The files that the settings name must have been read.
    pub fn new(config: &EngineConfig) -> Result<Self, ConfigError> {
        let Some(command) = &config.command else {
            let message = "name the engine whose options are tuned";
            return Err(ConfigError::new("engine.command", message));
        };
        let (mut spec, own_search) = PlayerSpec::of_engine(command)
            .map_err(|error| ConfigError::new("engine.command", error))?;
        if let Some(name) = spec.setup.names.first() {
            let message = format!("give {name} in engine.options, where `fixed = true` keeps it");
            return Err(ConfigError::new("engine.command", message));
        }
        let table = table(config)?;
        let fixed: HashSet<_> = spec
            .options
            .iter()
            .map(|option| option.0.to_lowercase())
            .collect();
        let names: Vec<_> = table
            .options()
            .iter()
            .map(|option| option.name.clone())
            .collect();
        if let Some(place) = names
            .iter()
            .position(|name| fixed.contains(&name.to_lowercase()))
        {
            let field = format!("{}.name", field_of(config, &names[place]));
            let message = format!("{} is set twice", names[place]);
            return Err(ConfigError::new(field, message));
        }
        add_setup(&mut spec, config, names)?;
        spec.values = table.starts();
        spec.check_setup().map_err(|error| {
            let key = match error {
                SetupError::EachForm | SetupError::LongJoin => "params",
                SetupError::Variable(_) => "env",
                SetupError::Name(_) | SetupError::Values => "options",
                _ => "template",
            };
            ConfigError::new(format!("engine.{key}"), error)
        })?;
        Ok(Self {
            own_search,
            spec,
            table,
        })
    }

    /// The values that `spec` has for this run's parameters, and the start of any that it lacks.
    /// There are none if it lacks all.
    pub(super) fn read(&self, spec: &EngineSpec) -> Option<Vec<f64>> {
        if spec.setup.names == self.spec.setup.names {
            return Some(spec.values.clone());
        }
        let mut known = HashMap::new();
        // What one run tunes, another may have fixed in its command.
        for (name, value) in spec.options.iter().cloned().chain(spec.parameters()) {
            let value = value.parse().ok().filter(|value: &f64| value.is_finite());
            known.extend(value.map(|value| (name.to_ascii_lowercase(), value)));
        }
        let find = |name: &str| known.get(&name.to_ascii_lowercase()).copied();
        let options = self.table.options();
        let values = options
            .iter()
            .map(|option| find(&option.name).unwrap_or(option.start));
        let has_any = options.iter().any(|option| find(&option.name).is_some());
        has_any.then(|| values.collect())
    }

    pub(super) fn with_genes(&self, genes: &[f64]) -> EngineSpec {
        EngineSpec {
            values: self.table.values(genes),
            ..self.spec.clone()
        }
    }
}

fn add_setup(
    spec: &mut EngineSpec,
    config: &EngineConfig,
    names: Vec<String>,
) -> Result<(), ConfigError> {
    let setup = Arc::make_mut(&mut spec.setup);
    setup.directory = config.directory.clone().or(setup.directory.take());
    if config.params != Params::default() {
        setup.params = config.params.clone();
    }
    if let Some(path) = config.template_path() {
        let text = config.template_text.clone();
        setup.template = Some(Template { path, text });
    } else if config.template_text.is_some() {
        let message = "give engine.template too, which names the file";
        return Err(ConfigError::new("engine.template_text", message));
    }
    let (patterns, plain): (Vec<_>, Vec<_>) = config
        .env
        .iter()
        .partition(|variable| variable.0.contains("{name}"));
    if patterns.len() > 1
        || patterns
            .iter()
            .any(|variable| variable.0.len() + variable.1.len() > LONGEST_PATTERN)
    {
        let message =
            format!("only one name may have {{name}}, in at most {LONGEST_PATTERN} bytes");
        return Err(ConfigError::new("engine.env", message));
    }
    for (key, text) in patterns {
        for name in &names {
            let fill = |text| template::fill_one(text, name, &format!("{{{name}}}"));
            setup.env.insert(fill(key), fill(text));
        }
    }
    setup.env.extend(
        plain
            .into_iter()
            .map(|(key, text)| (key.clone(), text.clone())),
    );
    setup.names = names;
    Ok(())
}

/// Where the settings give the parameter of this name.
fn field_of(config: &EngineConfig, name: &str) -> String {
    match config
        .options
        .iter()
        .rposition(|option| option.name.eq_ignore_ascii_case(name))
    {
        Some(place) => format!("engine.options[{place}]"),
        None => format!("engine.values[{name}]"),
    }
}

fn table(config: &EngineConfig) -> Result<OptionTable, ConfigError> {
    let values = config.values.as_deref();
    let values = values.map(|text| engine_values::read(text, config.template_text.as_deref()));
    let values = values.transpose();
    let values = values.map_err(|error| ConfigError::new("engine.values", error))?;
    let options = merge(values.unwrap_or_default(), &config.options);
    if !(1..=MOST_OPTIONS).contains(&options.len()) {
        let message = format!(
            "must list from 1 to {MOST_OPTIONS} options, with those of engine.values, not {}",
            options.len()
        );
        return Err(ConfigError::new("engine.options", message));
    }
    if options.iter().all(|option| option.fixed) {
        return Err(ConfigError::new(
            "engine.options",
            "no option is left to tune",
        ));
    }
    OptionTable::new(&options, |place| field_of(config, &options[place].name))
}

/// The `values` in their order, each with what `options` says of it, and then the other options.
/// Bare numbers take the names of as many options, or else `p1`, `p2` and so on.
fn merge(values: Vec<Value>, options: &[OptionConfig]) -> Vec<OptionConfig> {
    let places = options
        .iter()
        .map(|option| option.name.to_ascii_lowercase());
    let mut places: HashMap<String, usize> = places.zip(0..).collect();
    let mut unused: Vec<_> = options.iter().cloned().map(Some).collect();
    let (has_all_names, mut merged) = (values.len() == options.len(), Vec::new());
    for (place, value) in values.into_iter().enumerate() {
        let name = value.name.unwrap_or_else(|| {
            if has_all_names {
                options[place].name.clone()
            } else {
                format!("p{}", place + 1)
            }
        });
        let given = places.remove(&name.to_ascii_lowercase());
        let given = given
            .and_then(|place| unused[place].take())
            .unwrap_or_default();
        let is_whole = |bound: Option<f64>| bound.is_none_or(|number| number.fract() == 0.0);
        let stays_whole = value.is_whole && is_whole(given.low) && is_whole(given.start);
        merged.push(OptionConfig {
            name,
            start: given.start.or(Some(value.number)),
            low: given.low.or(value.low),
            high: given.high.or(value.high),
            step: given.step.or(stays_whole.then_some(1.0)),
            ..given
        });
    }
    merged.extend(unused.into_iter().flatten());
    merged
}
