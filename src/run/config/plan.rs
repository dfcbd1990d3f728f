//! Checks a run's settings as a whole.

use std::{
    fmt::Display,
    ops::{Deref, RangeInclusive},
    sync::Arc,
};

use super::{ConfigError, PlayerSource, RunConfig, TournamentFormat, keys};
use crate::{
    arena::Search,
    eval::Network,
    run::subject::{self, Subject},
    stats::Sprt,
    store::MAX_PAIRS,
};

pub const MAX_YARDSTICKS: usize = 10;
pub const MAX_NAME_CHARS: usize = 100;
const MAX_PATH_CHARS: usize = 1000;

/// Settings that are complete and valid. The files that they name are yet to be read.
#[derive(Clone)]
pub struct Plan {
    config: RunConfig,
    pub selection_search: Search,
    pub challenge_search: Search,
    pub proof_search: Search,
    pub sprt: Sprt,
    pub subject: Arc<dyn Subject>,
}

impl Deref for Plan {
    type Target = RunConfig;

    fn deref(&self) -> &RunConfig {
        &self.config
    }
}

impl Plan {
    /// The length at which a tournament game is drawn. No game of the run has a lower limit.
    pub fn tournament_max_plies(&self) -> u32 {
        self.max_plies.min(self.tournament.max_plies)
    }

    pub fn new(config: RunConfig) -> Result<Self, ConfigError> {
        check_name("name", &config.name)?;
        within("seed", config.seed, 0..=i64::MAX as u64)?;
        keys::check_ranges(&config)?;
        check_players("start", &config.start, 1000)?;
        let evolution = &config.evolution;
        within(
            "evolution.parents",
            evolution.parents,
            0..=evolution.population,
        )?;
        within(
            "evolution.elites",
            evolution.elites,
            0..=evolution.population - 1,
        )?;
        config.openings.validate().map_err(|error| {
            ConfigError::new(format!("openings.{}", error.field), error.message)
        })?;
        check_tournament(&config)?;
        if !Network::SIZES.contains(&config.network.units) {
            let message = format!(
                "must be one of {:?}, not {}",
                Network::SIZES,
                config.network.units
            );
            return Err(ConfigError::new("network.units", message));
        }

        let (challenge, proof) = (&config.challenge, &config.proof);
        check_players("proof.yardsticks", &proof.yardsticks, MAX_YARDSTICKS)?;
        Ok(Self {
            selection_search: config.search.check("search")?,
            challenge_search: challenge.search.check("challenge.search")?,
            proof_search: proof.search.check("proof.search")?,
            sprt: Sprt::new(challenge.sprt[0], challenge.sprt[1])
                .map_err(|error| ConfigError::new("challenge.sprt", error))?,
            subject: subject::of(&config)?,
            config,
        })
    }

    pub fn searches(&self) -> [Search; 3] {
        [
            self.selection_search,
            self.challenge_search,
            self.proof_search,
        ]
    }
}

pub fn within<T: PartialOrd + Display>(
    field: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<T, ConfigError> {
    if range.contains(&value) {
        return Ok(value);
    }
    let (least, most) = range.into_inner();
    let message = format!("must be from {least} to {most}, not {value}");
    Err(ConfigError::new(field, message))
}

pub fn check_name(field: &str, name: &str) -> Result<(), ConfigError> {
    check_text(field, name, MAX_NAME_CHARS)
}

/// For an upload in a match, which keeps the path that it had.
pub fn check_file_name(field: &str, name: &str) -> Result<(), ConfigError> {
    check_text(field, name, MAX_PATH_CHARS)
}

fn check_text(field: &str, name: &str, most: usize) -> Result<(), ConfigError> {
    let message = if name.trim().is_empty() {
        "a name must not be empty".to_owned()
    } else if name.chars().count() > most {
        format!("a name must have at most {most} characters")
    } else if name.contains(char::is_control) {
        "a name must not contain line breaks or other control characters".to_owned()
    } else {
        return Ok(());
    };
    Err(ConfigError::new(field, message))
}

fn check_players(field: &str, players: &[PlayerSource], most: usize) -> Result<(), ConfigError> {
    if !(1..=most).contains(&players.len()) {
        let message = format!("must name from 1 to {most} players, not {}", players.len());
        return Err(ConfigError::new(field, message));
    }
    for (index, player) in players.iter().enumerate() {
        let field = format!("{field}[{index}]");
        let spec = player
            .spec()
            .map_err(|error| ConfigError::new(&field, error))?;
        if matches!(player, PlayerSource::Upload { .. }) {
            check_name(&field, spec.head())?;
        }
    }
    Ok(())
}

fn check_tournament(config: &RunConfig) -> Result<(), ConfigError> {
    let rules = &config.tournament;
    let rounds = u64::from(rules.pairs);
    let members = u64::from(config.evolution.population);
    let anchors = u64::from(rules.hall_of_fame) + 1;
    let ladder = anchors * (anchors - 1) / 2 * u64::from(rules.ladder_pairs);
    let each_round = match rules.format {
        TournamentFormat::Sampled | TournamentFormat::Twins => members,
        TournamentFormat::RoundRobin => members * (members - 1) / 2 + members * anchors,
    };
    let pairs = ladder + rounds * each_round;
    if pairs > MAX_PAIRS.into() {
        let message = format!(
            "a population of {members} could need {pairs} pairs a generation, \
             and the limit is {MAX_PAIRS}"
        );
        return Err(ConfigError::new("tournament.pairs", message));
    }
    Ok(())
}
