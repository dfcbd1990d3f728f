//! `require` and `avoid`: conditions on the features of an opening or of a run.

use std::marker::PhantomData;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Measured;
use super::condition::{Condition, Feature, Value};

/// Something that rules can be written about.
pub trait Subject: Sized + 'static {
    const FEATURES: &'static [Feature<Self>];
}

/// All of `require` must hold, and none of `avoid`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, bound = "")]
pub struct Rules<S: Subject = Measured> {
    #[serde(skip_serializing_if = "Conditions::is_empty")]
    pub require: Conditions<S>,
    #[serde(skip_serializing_if = "Conditions::is_empty")]
    pub avoid: Conditions<S>,
}

impl<S: Subject> Default for Rules<S> {
    fn default() -> Self {
        Rules {
            require: Conditions::default(),
            avoid: Conditions::default(),
        }
    }
}

impl<S: Subject> Rules<S> {
    pub fn is_empty(&self) -> bool {
        self.each().next().is_none()
    }

    /// Each rule as its author wrote it.
    pub fn descriptions(&self) -> Vec<String> {
        let describe = |(wanted, condition): (bool, &Condition)| {
            let table = if wanted { "require" } else { "avoid" };
            let feature = S::FEATURES[condition.feature].name;
            format!("{table} {feature} = {}", condition.written)
        };
        self.each().map(describe).collect()
    }

    /// The first rule that `subject` breaks, as an index into the descriptions.
    pub fn broken_by(&self, subject: &S) -> Option<usize> {
        self.each().position(|(wanted, condition)| {
            condition.matches(&(S::FEATURES[condition.feature].value)(subject)) != wanted
        })
    }

    pub fn mention(&self, feature: &str) -> bool {
        self.on(feature).next().is_some()
    }

    /// Whether the rules on one feature let it have this value.
    pub fn allow(&self, feature: &str, value: &Value) -> bool {
        self.on(feature)
            .all(|(wanted, condition)| condition.matches(value) == wanted)
    }

    fn on(&self, feature: &str) -> impl Iterator<Item = (bool, &Condition)> {
        self.each()
            .filter(move |(_, condition)| S::FEATURES[condition.feature].name == feature)
    }

    fn each(&self) -> impl Iterator<Item = (bool, &Condition)> {
        let require = self.require.list.iter().map(|condition| (true, condition));
        require.chain(self.avoid.list.iter().map(|condition| (false, condition)))
    }
}

/// One `require` or `avoid` table.
#[derive(Clone, Debug, PartialEq)]
pub struct Conditions<S = Measured> {
    list: Vec<Condition>,
    subject: PhantomData<fn(&S)>,
}

impl<S> Conditions<S> {
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }
}

impl<S> Default for Conditions<S> {
    fn default() -> Self {
        Conditions {
            list: Vec::new(),
            subject: PhantomData,
        }
    }
}

impl<S: Subject> Serialize for Conditions<S> {
    fn serialize<To: Serializer>(&self, serializer: To) -> Result<To::Ok, To::Error> {
        let entries = self.list.iter();
        serializer
            .collect_map(entries.map(|entry| (S::FEATURES[entry.feature].name, &entry.written)))
    }
}

impl<'de, S: Subject> Deserialize<'de> for Conditions<S> {
    fn deserialize<From: Deserializer<'de>>(deserializer: From) -> Result<Self, From::Error> {
        let mut conditions = Conditions::default();
        for (name, written) in serde_json::Map::deserialize(deserializer)? {
            let condition =
                Condition::parse(S::FEATURES, &name, written).map_err(de::Error::custom)?;
            let mut earlier = conditions.list.iter();
            if earlier.any(|other| other.feature == condition.feature) {
                return Err(de::Error::custom(format!("`{name}` is named twice")));
            }
            conditions.list.push(condition);
        }
        Ok(conditions)
    }
}
