//! How near a run is to each of its limits, and giving it more.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Change, Control, ServiceError};
use crate::{
    run::{ConfigError, RunConfig, StopConfig},
    store::{Reader, RunId, RunState, StoreError, query::RunRow},
};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum LimitKey {
    Generations,
    Games,
    Minutes,
    Plateau,
    Gain,
}

/// One of the things that end a run.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct RunLimit {
    pub key: LimitKey,
    limit: f64,
    /// For `plateau`, the generations since the last new champion. For `gain`, the most Elo that
    /// the last doubling may have gained, which is null until that has been judged.
    used: Option<f64>,
    reached: bool,
}

/// Such as `30 minutes`.
impl fmt::Display for RunLimit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let amount = (self.limit * 1000.0).round() / 1000.0;
        let unit = match self.key {
            LimitKey::Generations => "generations",
            LimitKey::Games => "games",
            LimitKey::Minutes => "minutes",
            LimitKey::Plateau => "generations without a new champion",
            LimitKey::Gain => return write!(f, "a doubling that gains less than {amount} Elo"),
        };
        write!(f, "{amount} {unit}")
    }
}

/// The limits that a run has. It ends at the first that it reaches.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct Limits(pub Vec<RunLimit>);

/// How much more a run may use. A limit that is left out stays, unless the run has reached it:
/// that one is lifted, since it would end the run at once.
#[derive(Clone, Copy, Default, Deserialize, Serialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Extension {
    #[schema(minimum = 1)]
    pub generations: Option<u32>,
    #[schema(minimum = 1)]
    pub games: Option<u64>,
    pub minutes: Option<f64>,
    /// Generations without a new champion.
    #[schema(minimum = 1)]
    pub plateau: Option<u32>,
}

/// A number for each limit, in the order of [`KEYS`]. A float holds any valid limit exactly.
type PerLimit = [Option<f64>; KEYS.len()];

const KEYS: [(LimitKey, &str); 5] = [
    (LimitKey::Generations, "generations"),
    (LimitKey::Games, "games"),
    (LimitKey::Minutes, "minutes"),
    (LimitKey::Plateau, "plateau"),
    (LimitKey::Gain, "gain"),
];

fn per_limit(generations: Option<u32>, stop: StopConfig) -> PerLimit {
    [
        generations.map(f64::from),
        stop.games.map(|games| games as f64),
        stop.minutes,
        stop.plateau.map(f64::from),
        stop.gain,
    ]
}

async fn used(reader: &Reader, run: &RunRow, config: &RunConfig) -> Result<PerLimit, StoreError> {
    let crowned = reader.reigns(run.id, 1).await?.pop();
    let crowned = crowned.map_or(0, |reign| reign.generation);
    Ok([
        Some(run.generation.into()),
        Some(run.games as f64),
        // Rounded up, so that a limit which is made from it is short to read.
        Some((run.elapsed_seconds / 60.0 * 1000.0).ceil() / 1000.0),
        Some(run.generation.saturating_sub(crowned).into()),
        match config.stop.gain {
            Some(_) => reader.most_gain(run.id).await?,
            None => None,
        },
    ])
}

/// A run ends inside its time limit. So that is the one which a finished run has reached, if it
/// has reached no other.
fn reached(run: &RunRow, limits: PerLimit, used: PerLimit) -> [bool; KEYS.len()] {
    let is_used_up = |index: usize| match (KEYS[index].0, used[index].zip(limits[index])) {
        (LimitKey::Gain, Some((most, least))) => most < least,
        (_, Some((used, limit))) => used >= limit,
        (_, None) => false,
    };
    let is_out_of_time = run.state == RunState::Finished && !(0..KEYS.len()).any(is_used_up);
    std::array::from_fn(|index| {
        is_used_up(index) || is_out_of_time && KEYS[index].0 == LimitKey::Minutes
    })
}

impl Limits {
    pub async fn of(reader: &Reader, run: &RunRow, config: &RunConfig) -> Result<Self, StoreError> {
        let (limits, used) = (
            per_limit(config.generations, config.stop),
            used(reader, run, config).await?,
        );
        let reached = reached(run, limits, used);
        let limit = |index: usize| {
            let limit = limits[index]?;
            Some(RunLimit {
                key: KEYS[index].0,
                limit,
                used: used[index],
                reached: reached[index],
            })
        };
        Ok(Self((0..KEYS.len()).filter_map(limit).collect()))
    }

    /// From 0 to 1, towards the nearest limit. A plateau or a small gain may never come, so those
    /// do not count.
    pub fn progress(&self) -> Option<f64> {
        let is_certain =
            |limit: &&RunLimit| !matches!(limit.key, LimitKey::Plateau | LimitKey::Gain);
        let certain = self.0.iter().filter(is_certain);
        let shares = certain.filter_map(|limit| Some((limit.used? / limit.limit).min(1.0)));
        shares.reduce(f64::max)
    }
}

impl Extension {
    fn checked(self) -> Result<PerLimit, ConfigError> {
        let Self {
            generations,
            games,
            minutes,
            plateau,
        } = self;
        let more = per_limit(
            generations,
            StopConfig {
                games,
                minutes,
                plateau,
                gain: None,
            },
        );
        if more.iter().all(Option::is_none) {
            let message = "it is missing; give more generations, games, minutes or plateau";
            return Err(ConfigError::new("generations", message));
        }
        match more
            .iter()
            .position(|more| more.is_some_and(|more| more <= 0.0))
        {
            Some(index) => Err(ConfigError::new(KEYS[index].1, "must be above 0")),
            None => Ok(more),
        }
    }
}

impl Control {
    pub async fn extend(&mut self, id: RunId, extension: Extension) -> Result<(), ServiceError> {
        let (run, more) = (self.run(id).await?, extension.checked()?);
        let config = run.settings()?;
        let used = used(self.reader(), &run, &config).await?;
        let mut limits = per_limit(config.generations, config.stop);
        let reached = reached(&run, limits, used);
        let is_finished = run.state == RunState::Finished;
        let is_at_its_end = is_finished || reached.contains(&true);
        for (index, limit) in limits.iter_mut().enumerate() {
            let used = used[index].unwrap_or(0.0);
            *limit = match (*limit, more[index]) {
                (limit, None) => limit.filter(|_| !reached[index]),
                (Some(limit), Some(more)) if !is_finished => Some(limit.max(used) + more),
                (_, Some(more)) if is_at_its_end => Some(used + more),
                (_, Some(_)) => {
                    return Err(ServiceError::WrongState(format!(
                        "run {id} has no limit of {} to extend; PATCH can set one",
                        KEYS[index].1
                    )));
                }
            };
        }
        let [generations, games, minutes, plateau, gain] = limits;
        let change = Change {
            generations: generations.map(|limit| limit as u32),
            without_generations: generations.is_none(),
            stop: Some(StopConfig {
                games: games.map(|limit| limit as u64),
                minutes,
                plateau: plateau.map(|limit| limit as u32),
                gain,
            }),
            ..Change::default()
        };
        self.change(id, change).await
    }
}
