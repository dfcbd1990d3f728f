//! What an engine run has found out about each of its parameters.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::subject::TunedOption;
use crate::{
    evolve::{Evidence, Measure, Strategy},
    formats::terminal,
    store::{Reader, RunState, StoreError, query::RunRow},
};

/// In standard errors. Chance alone goes further in one case of 200, and in one of 20.
const SURE: f64 = 2.58;
const LIKELY: f64 = 1.64;
/// The roots of the 99th and the 95th percentile of chi-squared with two degrees of freedom.
const MATTERS: f64 = 3.03;
const EFFECT_BELOW: f64 = 2.45;
const EFFECT_ABOVE: f64 = 1.96;
/// In Elo.
const NEGLIGIBLE_EFFECT: f64 = 10.0;
/// A value within this share of its range from a bound is on it. An average of values that
/// press against a bound stays a little short of it.
const NEAR_A_BOUND: f64 = 0.05;
/// Of a longer report, the text has the parameters with the largest effects.
const MOST_ROWS: usize = 100;

/// It rests on the games that chose the values, so its Elo figures only rank the parameters.
#[derive(Serialize, ToSchema)]
pub struct ParameterReport {
    /// The tournament games that it rests on.
    pub games: u64,
    pub parameters: Vec<Parameter>,
}

#[derive(Serialize, ToSchema)]
pub struct Parameter {
    pub name: String,
    pub start: f64,
    /// The champion's.
    pub value: f64,
    /// Where the tournaments point, or `value` once the run has finished. What follows is about this.
    pub guess: f64,
    pub low: f64,
    pub high: f64,
    /// From `start` to `guess`, as a share of the range.
    pub moved: f64,
    pub certainty: Certainty,
    pub matters: Matters,
    /// The Elo by which this parameter alone typically set two opponents apart, with its 95% interval.
    pub effect: Option<f64>,
    pub effect_low: Option<f64>,
    pub effect_high: Option<f64>,
    /// The bound that the value is on or close to.
    pub bound: Option<Bound>,
}

/// How sure it is that the value is better than the start.
#[derive(Clone, Copy, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Certainty {
    Sure,
    Likely,
    Unsure,
    Unmoved,
    Fixed,
    NeverVaried,
}

/// Whether the values that were tried differ in strength.
#[derive(Clone, Copy, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Matters {
    Yes,
    No,
    Unknown,
}

#[derive(Clone, Copy, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Bound {
    Low,
    High,
}

/// The part of a checkpoint that is needed here.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Saved {
    evidence: Evidence,
    strategy: Option<Strategy>,
}

impl ParameterReport {
    /// There is none for a run that tunes weights.
    pub async fn of(reader: &Reader, run: &RunRow) -> Result<Option<Self>, StoreError> {
        let subject = run.subject()?;
        let Some(table) = subject.parameters() else {
            return Ok(None);
        };
        let champion = reader.load_individual(run.champion_id).await?;
        let values = champion.and_then(|(champion, _)| subject.values_of(&champion.agent));
        let values = values.ok_or(StoreError::Unreadable("a champion"))?;
        let Saved { evidence, strategy } = match reader.checkpoint(run.id).await? {
            Some((_, json)) => {
                serde_json::from_str(&json).map_err(|_| StoreError::Unreadable("a checkpoint"))?
            }
            None => Saved::default(),
        };
        // A short run has no challenge before its end, and until then its champion is its start.
        let guesses = match strategy {
            Some(strategy) if run.state != RunState::Finished && evidence.games() > 0 => {
                table.values(&strategy.recommend().genes)
            }
            _ => values.clone(),
        };
        let mut parameters = Vec::new();
        for (gene, offset) in table.offsets(&guesses).into_iter().enumerate() {
            let (option, guess) = (&table.options()[gene], guesses[gene]);
            let certainty = match evidence.gain(gene, 0.0, offset) {
                _ if option.is_fixed => Certainty::Fixed,
                None if evidence.games() > 0 => Certainty::NeverVaried,
                _ if guess == option.start => Certainty::Unmoved,
                Some(gain) if gain.elo > SURE * gain.error => Certainty::Sure,
                Some(gain) if gain.elo > LIKELY * gain.error => Certainty::Likely,
                _ => Certainty::Unsure,
            };
            parameters.push(Parameter::new(
                option,
                values[gene],
                guess,
                certainty,
                evidence.effect(gene),
            ));
        }
        Ok(Some(Self {
            games: evidence.games(),
            parameters,
        }))
    }
}

impl Parameter {
    fn new(
        option: &TunedOption,
        value: f64,
        guess: f64,
        certainty: Certainty,
        effect: Option<Measure>,
    ) -> Self {
        let range = option.high - option.low;
        let margin = (NEAR_A_BOUND * range).max(0.99 * option.step.unwrap_or(0.0));
        let bound = if option.is_fixed {
            None
        } else if guess - option.low < margin {
            Some(Bound::Low)
        } else {
            (option.high - guess < margin).then_some(Bound::High)
        };
        let effect_high = effect.map(|measure| measure.elo + EFFECT_ABOVE * measure.error);
        let matters = match effect {
            Some(effect) if effect.elo > MATTERS * effect.error => Matters::Yes,
            _ if effect_high.is_some_and(|high| high < NEGLIGIBLE_EFFECT) => Matters::No,
            _ => Matters::Unknown,
        };
        // Fitting two numbers to noise explains two errors' worth of it.
        let without_noise = |measure: Measure| {
            (measure.elo.powi(2) - 2.0 * measure.error.powi(2))
                .max(0.0)
                .sqrt()
        };
        Self {
            name: option.name.clone(),
            start: option.start,
            value,
            guess,
            low: option.low,
            high: option.high,
            moved: (guess - option.start) / range,
            certainty,
            matters,
            effect: effect.map(without_noise),
            effect_low: effect.map(|measure| (measure.elo - EFFECT_BELOW * measure.error).max(0.0)),
            effect_high,
            bound,
        }
    }

    fn cells(&self) -> [String; 6] {
        let word = |json: serde_json::Value| json.as_str().unwrap_or("").replace('_', " ");
        let effect = self.effect_low.zip(self.effect_high);
        let effect = effect.map(|(low, high)| format!(" ({low:.0} to {high:.0} Elo)"));
        [
            if self.guess == self.value {
                format!("{} = {}", self.name, self.value)
            } else {
                format!("{} = {} (best guess {})", self.name, self.value, self.guess)
            },
            self.start.to_string(),
            format!("{:+.0}%", 100.0 * self.moved),
            word(serde_json::json!(self.certainty)),
            word(serde_json::json!(self.matters)) + &effect.unwrap_or_default(),
            word(serde_json::json!(self.bound)),
        ]
    }
}

/// A table, and what to do about it.
impl fmt::Display for ParameterReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.games == 0 {
            return writeln!(f, "The run was too short to judge any parameter.");
        }
        let mut shown: Vec<_> = self.parameters.iter().collect();
        if shown.len() > MOST_ROWS {
            shown.sort_by(|a, b| b.effect.unwrap_or(0.0).total_cmp(&a.effect.unwrap_or(0.0)));
            shown.truncate(MOST_ROWS);
        }
        let header = [
            "value",
            "start",
            "moved",
            "a gain?",
            "matters?",
            "on a bound",
        ];
        let mut rows = vec![header.map(str::to_owned)];
        rows.extend(shown.iter().map(|parameter| parameter.cells()));
        writeln!(f, "Parameters, judged by {} tournament games:", self.games)?;
        for line in terminal::table(&[], rows).lines() {
            writeln!(f, "  {line}")?;
        }
        if let more @ 1.. = self.parameters.len() - shown.len() {
            writeln!(
                f,
                "  and {more} with smaller effects; `export parameters` lists all"
            )?;
        }
        let is_stuck = |parameter: &Parameter| parameter.certainty == Certainty::NeverVaried;
        if self.parameters.iter().any(is_stuck) {
            writeln!(
                f,
                "  Some were never varied; raise evolution.mutation or mutation_rate."
            )?;
        }
        let is_pressing = |parameter: &Parameter| {
            parameter.bound.is_some() && parameter.certainty == Certainty::Sure
        };
        if self.parameters.iter().any(is_pressing) {
            writeln!(
                f,
                "  A value that has moved to a bound may gain from a wider range."
            )?;
        }
        Ok(())
    }
}
