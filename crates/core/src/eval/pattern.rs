//! The right side of a condition, such as `">= 4"` or `["Beetle", "Mosquito"]`. Feature files
//! and the rules of openings share it.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use serde_json::Value as Json;

const MAX_ITEMS: usize = 256;

pub enum Kind {
    Number,
    /// A number that is 1 for true and 0 for false.
    Flag,
    /// Holds what turns a name, as a user spells it, into the one in values.
    Names(fn(&str) -> Result<String, String>),
}

pub enum Value {
    Number(i32),
    Names(Vec<String>),
    /// Such as the distance between queens that are in hand. It matches nothing.
    Absent,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    /// It matches if all the tests of any one item pass.
    items: Vec<Vec<Test>>,
}

#[derive(Clone, Debug, PartialEq)]
enum Test {
    Compare(&'static [Ordering], f64),
    Has(String),
}

/// Longer signs come before their prefixes.
const SIGNS: [(&str, &[Ordering]); 7] = [
    ("<=", &[Less, Equal]),
    (">=", &[Greater, Equal]),
    ("!=", &[Less, Greater]),
    ("==", &[Equal]),
    ("<", &[Less]),
    (">", &[Greater]),
    ("=", &[Equal]),
];

impl Pattern {
    pub fn parse(kind: &Kind, written: &Json) -> Result<Self, String> {
        let items = match written {
            Json::Array(items) => items.as_slice(),
            item => std::slice::from_ref(item),
        };
        if !(1..=MAX_ITEMS).contains(&items.len()) {
            return Err(format!("a list needs 1 to {MAX_ITEMS} items"));
        }
        let items = items.iter().map(|item| tests(kind, item));
        Ok(Pattern {
            items: items.collect::<Result<_, _>>()?,
        })
    }

    pub fn matches(&self, value: &Value) -> bool {
        let passes = |test: &Test| match (test, value) {
            (Test::Compare(wanted, limit), Value::Number(number)) => f64::from(*number)
                .partial_cmp(limit)
                .is_some_and(|order| wanted.contains(&order)),
            (Test::Has(name), Value::Names(names)) => names.contains(name),
            _ => false,
        };
        self.items.iter().any(|tests| tests.iter().all(passes))
    }
}

fn tests(kind: &Kind, item: &Json) -> Result<Vec<Test>, String> {
    let text = match item {
        Json::String(text) => text.to_lowercase(),
        Json::Number(number) => number.to_string(),
        Json::Bool(flag) if matches!(kind, Kind::Flag) => flag.to_string(),
        _ => return Err(format!("{item} is not a name, a number or a comparison")),
    };
    let test = |part| match kind {
        Kind::Number => comparison(part),
        Kind::Flag => flag(part),
        Kind::Names(spelling) => spelling(part).map(Test::Has),
    };
    let parts = text.split(" and ").map(str::trim);
    if parts.clone().count() > MAX_ITEMS {
        return Err(format!("an item joins at most {MAX_ITEMS} parts"));
    }
    parts.map(test).collect()
}

fn flag(text: &str) -> Result<Test, String> {
    match text {
        "true" => comparison("1"),
        "false" => comparison("0"),
        _ => comparison(text).map_err(|_| format!("{text:?} is not true or false")),
    }
}

fn comparison(text: &str) -> Result<Test, String> {
    let (wanted, limit) = SIGNS
        .iter()
        .find_map(|&(sign, wanted)| Some((wanted, text.strip_prefix(sign)?)))
        .unwrap_or((&[Equal], text));
    match limit.trim().parse::<f64>() {
        Ok(limit) if limit.is_finite() => Ok(Test::Compare(wanted, limit)),
        _ => Err(format!(
            "{text:?} is not a number or a comparison such as \">= 4\" or \"> 2 and <= 8\""
        )),
    }
}
