//! Small values that several kinds of row share.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use sqlx::{FromRow, Row, sqlite::SqliteRow};
use utoipa::ToSchema;

use crate::{
    contest::Entrant,
    stats::Estimate,
    store::{IndividualId, RunId},
};

/// An Elo figure with its 95% interval.
#[derive(Clone, Copy, FromRow, Serialize, Deserialize, ToSchema)]
pub struct Elo {
    pub elo: f64,
    pub elo_low: f64,
    pub elo_high: f64,
}

impl From<Estimate> for Elo {
    fn from(estimate: Estimate) -> Self {
        Self {
            elo: estimate.elo,
            elo_low: estimate.low,
            elo_high: estimate.high,
        }
    }
}

impl From<Elo> for Estimate {
    fn from(figure: Elo) -> Self {
        Self {
            elo: figure.elo,
            low: figure.elo_low,
            high: figure.elo_high,
        }
    }
}

/// An Elo figure with its 95% interval, or nulls if it has not been measured.
#[derive(Clone, Copy, FromRow, Serialize, Deserialize, ToSchema)]
pub struct MaybeElo {
    pub elo: Option<f64>,
    pub elo_low: Option<f64>,
    pub elo_high: Option<f64>,
}

impl MaybeElo {
    pub fn measured(self) -> Option<Elo> {
        Some(Elo {
            elo: self.elo?,
            elo_low: self.elo_low?,
            elo_high: self.elo_high?,
        })
    }
}

impl From<Option<Elo>> for MaybeElo {
    fn from(rating: Option<Elo>) -> Self {
        Self {
            elo: rating.map(|rating| rating.elo),
            elo_low: rating.map(|rating| rating.elo_low),
            elo_high: rating.map(|rating| rating.elo_high),
        }
    }
}

/// A player's name, and its id if it is an individual.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct Who {
    #[serde(
        serialize_with = "individual_or_null",
        deserialize_with = "individual_or_none"
    )]
    #[schema(value_type = Option<i64>, required)]
    pub id: IndividualId,
    pub name: String,
}

impl Who {
    /// For a match's player this is only a stand-in, since the match has its own names.
    pub(super) fn read(row: &SqliteRow, id: &str, name: &str) -> sqlx::Result<Self> {
        Ok(Self {
            id: row.try_get(id)?,
            name: row.try_get::<Option<_>, _>(name)?.unwrap_or_default(),
        })
    }
}

impl From<&Entrant> for Who {
    fn from(entrant: &Entrant) -> Self {
        Self {
            id: IndividualId::of(entrant),
            name: entrant.name.clone(),
        }
    }
}

fn individual_or_null<S: Serializer>(id: &IndividualId, to: S) -> Result<S::Ok, S::Error> {
    (*id != IndividualId::NONE).then_some(id).serialize(to)
}

pub(super) fn run_or_null<S: Serializer>(id: &RunId, to: S) -> Result<S::Ok, S::Error> {
    (*id != RunId::NONE).then_some(id).serialize(to)
}

fn individual_or_none<'de, D: Deserializer<'de>>(from: D) -> Result<IndividualId, D::Error> {
    Ok(Option::deserialize(from)?.unwrap_or(IndividualId::NONE))
}

pub(super) fn run_or_none<'de, D: Deserializer<'de>>(from: D) -> Result<RunId, D::Error> {
    Ok(Option::deserialize(from)?.unwrap_or(RunId::NONE))
}

/// A moment in UTC, to the second.
#[derive(Clone, Copy, sqlx::Type, ToSchema)]
#[sqlx(transparent)]
#[schema(value_type = String, format = DateTime)]
pub struct Time(pub i64);

impl fmt::Display for Time {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        jiff::Timestamp::from_second(self.0 / 1000)
            .unwrap_or_default()
            .fmt(formatter)
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let moment: jiff::Timestamp = text.parse().map_err(de::Error::custom)?;
        Ok(Self(moment.as_millisecond()))
    }
}

/// The position that a book line reaches, as 16 hexadecimal digits.
// Text, because JavaScript and spreadsheets would round a number of 64 bits.
#[derive(Clone, Copy, sqlx::Type, ToSchema)]
#[sqlx(transparent)]
#[schema(value_type = String, pattern = "^[0-9a-fA-F]{16}$")]
pub struct OpeningKey(pub i64);

impl fmt::Display for OpeningKey {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

impl FromStr for OpeningKey {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match u64::from_str_radix(text, 16) {
            Ok(key) if text.len() == 16 => Ok(Self(key.cast_signed())),
            _ => Err("an opening's key is 16 hexadecimal digits"),
        }
    }
}

impl Serialize for OpeningKey {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for OpeningKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(de::Error::custom)
    }
}

pub(super) fn undecodable(cause: impl fmt::Display) -> sqlx::Error {
    sqlx::Error::Decode(cause.to_string().into())
}

/// A list of numbers as one parameter, for `IN (SELECT value FROM json_each(?))`.
pub(super) fn json_list(numbers: impl IntoIterator<Item = i64>) -> String {
    serde_json::Value::from_iter(numbers).to_string()
}
