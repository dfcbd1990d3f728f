//! One line of a rule table, such as `plies = ">= 4"`.

use serde_json::Value as Json;

use crate::eval::pattern::Pattern;
pub use crate::eval::pattern::{Kind, Value};

pub struct Feature<S> {
    pub name: &'static str,
    pub kind: Kind,
    pub value: fn(&S) -> Value,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    /// An index into the features that it was parsed against.
    pub feature: usize,
    pub written: Json,
    pattern: Pattern,
}

impl Condition {
    pub fn parse<S>(features: &[Feature<S>], name: &str, written: Json) -> Result<Self, String> {
        let known = || features.iter().map(|feature| feature.name);
        let Some(feature) = known().position(|known| known.eq_ignore_ascii_case(name)) else {
            let known = known().collect::<Vec<_>>().join(", ");
            return Err(format!(
                "unknown feature `{name}`; the features are {known}"
            ));
        };
        let pattern = Pattern::parse(&features[feature].kind, &written);
        Ok(Condition {
            feature,
            pattern: pattern.map_err(|cause| format!("`{name}`: {cause}"))?,
            written,
        })
    }

    pub fn matches(&self, value: &Value) -> bool {
        self.pattern.matches(value)
    }
}
