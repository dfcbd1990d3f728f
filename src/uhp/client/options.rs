//! An engine's options: the list that it gives, and setting them.

use std::collections::HashMap;
use std::time::Duration;

use super::ClientError::{self, Unfit};
use super::connection::Connection;
use super::number;
use crate::formats::text::{abridged, excerpt};

/// Options that would let an engine use more than its one thread, or think on its
/// opponent's time. They are set for any engine that has them, unless the user sets them.
const FAIR_OPTIONS: [(&str, &str); 12] = [
    ("PonderDuringIdle", "Disabled"),
    ("MaxHelperThreads", "None"),
    ("BackgroundPondering", "False"),
    ("Ponder", "False"),
    ("Pondering", "False"),
    ("NumThreads", "1"),
    ("Threads", "1"),
    ("ThreadCount", "1"),
    ("MaxThreads", "1"),
    ("NumberOfThreads", "1"),
    ("SearchThreads", "1"),
    ("Cores", "1"),
];

/// A line such as `Aggression;int;3;3;1;5`.
#[derive(Clone)]
pub struct ListedOption {
    pub name: String,
    /// `bool`, `int`, `double` or `enum`.
    pub kind: String,
    pub value: String,
    /// A number's lowest and highest values, or the values of an `enum`.
    pub range: Vec<String>,
}

impl ListedOption {
    fn parse(line: &str) -> Option<Self> {
        let mut fields = line.split(';').map(|field| field.trim().to_owned());
        let (name, kind) = (fields.next()?, fields.next()?.to_ascii_lowercase());
        let is_number = matches!(kind.as_str(), "int" | "double");
        let mut fields = fields.map(|field| match number::parse(&field) {
            Some(number) if is_number && field.parse::<f64>().is_err() => number.to_string(),
            _ => field,
        });
        let (value, range) = (fields.next().unwrap_or_default(), fields.skip(1).collect());
        Some(Self {
            name,
            kind,
            value,
            range,
        })
    }

    /// Whether it can be given this value of [`FAIR_OPTIONS`].
    fn takes(&self, value: &str) -> bool {
        match self.kind.as_str() {
            "enum" if !self.range.is_empty() => self
                .range
                .iter()
                .any(|word| word.eq_ignore_ascii_case(value)),
            _ => true,
        }
    }

    /// A value as UHP spells it for an option of this type.
    fn spell(&self, value: &str) -> String {
        match (self.kind.as_str(), value.to_ascii_lowercase().as_str()) {
            // An engine that lists its own in lower case may take no other.
            ("bool", "true" | "1") if self.is_lower_case() => "true".to_owned(),
            ("bool", "false" | "0") if self.is_lower_case() => "false".to_owned(),
            ("bool", "true" | "1") => "True".to_owned(),
            ("bool", "false" | "0") => "False".to_owned(),
            ("int", _) => value
                .parse::<f64>()
                .map_or(value.to_owned(), |number| number.to_string()),
            ("enum", _) => {
                let listed = self
                    .range
                    .iter()
                    .find(|word| word.eq_ignore_ascii_case(value));
                listed.map_or(value, String::as_str).to_owned()
            }
            _ => value.to_owned(),
        }
    }

    fn is_lower_case(&self) -> bool {
        self.value.starts_with(char::is_lowercase)
    }

    fn is_same(&self, kept: &str, given: &str) -> bool {
        match (number::parse(kept), given.parse::<f64>()) {
            (Some(kept), Ok(given)) if self.kind == "int" => kept == given,
            // An engine may print a number with fewer digits than it was given.
            (Some(kept), Ok(given)) => (kept - given).abs() <= 1e-5 * given.abs().max(1.0),
            // Mzinga's name for no helper threads.
            _ if (kept, given) == ("None", "0") => true,
            _ => self.spell(kept).eq_ignore_ascii_case(given),
        }
    }
}

/// What an engine answered to `options` when it started.
pub(super) struct Listing {
    pub options: Vec<ListedOption>,
    /// By the name in lower case.
    places: HashMap<String, usize>,
}

impl Listing {
    pub fn ask(
        connection: &mut Connection,
        patience: Duration,
        abandon: &dyn Fn() -> bool,
    ) -> Result<Self, ClientError> {
        let reply = connection.ask("options", patience, abandon)?;
        let options: Vec<_> = reply
            .0
            .iter()
            .filter_map(|line| ListedOption::parse(line))
            .collect();
        let names = options
            .iter()
            .map(|option| option.name.to_ascii_lowercase());
        let places = names.zip(0..).collect();
        Ok(Self { options, places })
    }

    fn find(&self, name: &str) -> Option<&ListedOption> {
        let place = self.places.get(&name.to_ascii_lowercase())?;
        Some(&self.options[*place])
    }

    pub fn set(
        &self,
        connection: &mut Connection,
        chosen: &[(String, String)],
        patience: Duration,
        abandon: &dyn Fn() -> bool,
    ) -> Result<(), ClientError> {
        let mut fair = Vec::new();
        for option in &self.options {
            // `num_threads` is `NumThreads`.
            let plain_name = option.name.replace(['_', '-'], "");
            let found = FAIR_OPTIONS
                .iter()
                .find(|(name, _)| name.eq_ignore_ascii_case(&plain_name));
            let is_chosen = |(name, _): &(String, String)| name.eq_ignore_ascii_case(&option.name);
            if let Some(&(_, value)) = found
                && option.takes(value)
                && !chosen.iter().any(is_chosen)
            {
                fair.push((option.name.as_str(), value));
            }
        }
        for (name, value) in fair
            .into_iter()
            .chain(chosen.iter().map(|(name, value)| (&**name, &**value)))
        {
            let option = self.find(name).ok_or_else(|| self.unknown(name))?;
            let (name, value) = (&option.name, option.spell(value));
            // A line break would smuggle a second command to the engine.
            if value.contains(char::is_control) {
                return Err(Unfit(format!(
                    "the value of {name} has a control character"
                )));
            }
            let command = format!("options set {name} {value}");
            let reply = connection.ask(&command, patience, abandon)?;
            if let Some(refusal) = reply.refusal() {
                let refusal = connection.quote(refusal);
                return Err(Unfit(format!("it refused {name}={value}: {refusal}")));
            }
            // Mzinga clamps a number and ignores a word it does not know, and reports no error.
            let mut echoes = reply.0.iter().filter_map(|line| ListedOption::parse(line));
            if let Some(echo) = echoes.rfind(|echo| echo.name == *name && !echo.value.is_empty())
                && !option.is_same(&echo.value, &value)
            {
                let kept = connection.quote(&echo.value);
                return Err(Unfit(format!(
                    "it kept {name} at {kept} when given {value}"
                )));
            }
        }
        Ok(())
    }

    fn unknown(&self, name: &str) -> ClientError {
        let known: Vec<_> = self
            .options
            .iter()
            .map(|option| option.name.as_str())
            .collect();
        let known = if known.is_empty() {
            "none".to_owned()
        } else {
            abridged(&known.join(", "), 1000)
        };
        let name = excerpt(name);
        Unfit(format!(
            "it has no option {name}; it has {known}; a value that is no UHP option needs a \
             placeholder, such as {{params}}"
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_spelt_and_compared_by_their_type() {
        for (line, given, spelt, kept, is_same) in [
            ("A;bool;False;False", "true", "True", "True", true),
            ("A;bool;False;False", "1", "True", "False", false),
            ("A;bool;false;false", "True", "true", "true", true),
            ("A;int;1;1;0;9", "3.0", "3", "3", true),
            ("A;int;1;1;0;9", "1000001", "1000001", "1000000", false),
            (
                "A;double;1;1;0;9",
                "0.1234567",
                "0.1234567",
                "0,123457",
                true,
            ),
            ("A;enum;Auto;Auto;Auto;None;1", "none", "None", "None", true),
            ("A;enum;Auto;Auto;Auto;None;1", "0", "0", "None", true),
        ] {
            let option = ListedOption::parse(line).unwrap();
            assert_eq!(option.spell(given), spelt);
            assert_eq!(option.is_same(kept, spelt), is_same, "{line} {given}");
        }
    }
}
