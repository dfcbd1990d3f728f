//! A table of named numbers as genes. Each has a start, a range and perhaps a step.

use std::collections::HashSet;

use super::Genome;
use crate::{
    evolve::{Gene, Meaning},
    formats::text::excerpt,
    run::config::{ConfigError, OptionConfig, within},
};

/// Whole numbers up to this size survive the arithmetic here exactly.
const LARGEST: f64 = 1e12;
/// A bound that is left out lies so many times the size of the start away from it.
const REACH: f64 = 2.0;

#[derive(Clone)]
pub struct OptionTable(Vec<TunedOption>);

/// An option that has been checked, with its bounds filled in.
#[derive(Clone)]
pub struct TunedOption {
    pub name: String,
    pub start: f64,
    pub low: f64,
    pub high: f64,
    pub step: Option<f64>,
    pub is_fixed: bool,
}

impl OptionTable {
    /// `field` names the option at a place in the list, for errors.
    pub fn new(
        options: &[OptionConfig],
        field: impl Fn(usize) -> String,
    ) -> Result<Self, ConfigError> {
        let (typical_size, mut names) = (typical_size(options), HashSet::new());
        let mut table = Vec::new();
        for (place, option) in options.iter().enumerate() {
            let field = field(place);
            table.push(TunedOption::new(option, typical_size, &field)?);
            if !names.insert(option.name.to_ascii_lowercase()) {
                let message = format!("{} is set twice", option.name);
                return Err(ConfigError::new(format!("{field}.name"), message));
            }
        }
        Ok(Self(table))
    }

    pub fn options(&self) -> &[TunedOption] {
        &self.0
    }

    pub fn genome(&self) -> Genome {
        let gene = |option: &TunedOption| Gene {
            scale: if option.is_fixed { 0.0 } else { option.scale() },
            low: Some(option.low),
            high: Some(option.high),
            step: option.step.unwrap_or(0.0),
        };
        Genome {
            genes: self.0.iter().map(gene).collect(),
            meaning: Meaning::Options,
            scales: self.0.iter().map(TunedOption::scale).collect(),
        }
    }

    pub fn starts(&self) -> Vec<f64> {
        self.0.iter().map(|option| option.start).collect()
    }

    /// The values that some genes stand for, each on its steps and within its range.
    pub fn values(&self, genes: &[f64]) -> Vec<f64> {
        let value = |(option, &gene): (&TunedOption, _)| option.nearest_value(gene);
        self.0.iter().zip(genes).map(value).collect()
    }

    /// How far each value is from its start, in halves of its range.
    pub fn offsets(&self, values: &[f64]) -> Vec<f64> {
        let offset = |(option, value): (&TunedOption, _)| (value - option.start) / option.scale();
        self.0.iter().zip(values).map(offset).collect()
    }
}

/// The median size of the starts that are not 0.
fn typical_size(options: &[OptionConfig]) -> f64 {
    let sizes = options
        .iter()
        .filter_map(|option| option.start)
        .map(f64::abs);
    let mut sizes: Vec<_> = sizes.filter(|size| size.is_normal()).collect();
    sizes.sort_by(f64::total_cmp);
    sizes.get(sizes.len() / 2).copied().unwrap_or(1.0)
}

impl TunedOption {
    /// A start of 0 is taken to have the `typical_size`.
    fn new(option: &OptionConfig, typical_size: f64, field: &str) -> Result<Self, ConfigError> {
        let (name, key) = (&option.name, |key| format!("{field}.{key}"));
        let ends_a_word = |c: char| c.is_whitespace() || c.is_control() || c == '=';
        if name.is_empty() || name.len() > 100 || name.contains(ends_a_word) {
            let message = format!("`{}` is not one word", excerpt(name).escape_debug());
            return Err(ConfigError::new(key("name"), message));
        }
        let missing = || ConfigError::new(key("start"), format!("{name} has no start"));
        let start = option.start.ok_or_else(missing)?;
        within(&key("start"), start, -LARGEST..=LARGEST)?;

        let size = if start == 0.0 { typical_size } else { start };
        let mut reach = (REACH * size.abs()).max(1e-9);
        if let Some(step) = option.step {
            within(&key("step"), step, 1e-9..=LARGEST)?;
            reach = (reach / step).ceil() * step;
        }
        let bound = |bound: f64| tidy(bound, option.step.unwrap_or(reach)).clamp(-LARGEST, LARGEST);
        let low = option.low.unwrap_or(bound(start - reach));
        let high = option.high.unwrap_or(bound(start + reach));
        within(&key("low"), low, -LARGEST..=LARGEST)?;
        within(&key("high"), high, -LARGEST..=LARGEST)?;
        if option.low.is_some() && option.high.is_some() && high - low < 1e-9 {
            let message = format!("must be above low, {low}; `fixed = true` keeps a value");
            return Err(ConfigError::new(key("high"), message));
        }
        let checked = Self {
            name: name.clone(),
            start: within(&key("start"), start, low..=high)?,
            low,
            high,
            step: option.step,
            is_fixed: option.fixed,
        };
        if let Some(step) = option.step {
            within(&key("step"), step, 1e-9..=high - low)?;
            if (checked.nearest_step(start) - start).abs() > step / 1000.0 {
                let message = format!("must be {low} plus a multiple of {step}, not {start}");
                return Err(ConfigError::new(key("start"), message));
            }
        }
        Ok(checked)
    }

    /// A mutation is in proportion to half of the range.
    fn scale(&self) -> f64 {
        (self.high - self.low) / 2.0
    }

    /// With no `step`, values have about six digits within their range. A start keeps all of its.
    fn nearest_value(&self, gene: f64) -> f64 {
        if self.is_fixed || gene == self.start {
            return self.start + 0.0;
        }
        let finest = self.step.unwrap_or(self.high - self.low);
        // Adding 0 turns −0 into 0.
        tidy(self.nearest_step(gene), finest).clamp(self.low, self.high) + 0.0
    }

    fn nearest_step(&self, gene: f64) -> f64 {
        let Some(step) = self.step else { return gene };
        let most = ((self.high - self.low) / step + 1e-9).floor();
        self.low + step * ((gene - self.low) / step).round().min(most)
    }
}

/// Keeps six digits below the size of `finest`. That drops the error of a sum, which would make
/// 0.30000000000000004 of 0.3.
fn tidy(value: f64, finest: f64) -> f64 {
    let decimals = (6.0 - libm::log10(finest).floor()).max(1.0) as usize;
    format!("{value:.decimals$}").parse().unwrap_or(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(options: &[&str]) -> OptionTable {
        let read = |(place, keys)| toml::from_str(&format!("name = 'p{place}'\n{keys}")).unwrap();
        let options: Vec<_> = options.iter().enumerate().map(read).collect();
        OptionTable::new(&options, |_| String::new()).unwrap()
    }

    #[test]
    fn values_keep_to_their_steps_and_their_range() {
        for (low, high, step, gene, expected) in [
            (1, 5, "step = 1", 3.49, "3"),
            (-3, 3, "step = 1", -0.2, "0"),
            (0, 1, "step = 0.1", 0.31, "0.3"),
            (0, 10, "step = 4", 10.0, "8"),
            (0, 1, "", 1.0 / 3.0, "0.333333"),
            (2, 9, "fixed = true", 5.0, "2"),
        ] {
            let keys = format!("start = {low}\nlow = {low}\nhigh = {high}\n{step}");
            assert_eq!(table(&[&keys]).values(&[gene])[0].to_string(), expected);
        }
    }

    #[test]
    fn a_range_that_is_left_out_suits_the_start() {
        let table = table(&[
            "start = 800",
            "start = -0.1",
            "start = 0",
            "start = 5\nstep = 4",
            "start = 5\nlow = 0",
        ]);
        let ranges: Vec<_> = table
            .options()
            .iter()
            .map(|option| [option.low, option.high])
            .collect();
        let expected = [
            [-800.0, 2400.0],
            [-0.3, 0.1],
            [-10.0, 10.0],
            [-7.0, 17.0],
            [0.0, 15.0],
        ];
        assert_eq!(ranges, expected);
    }
}
