//! An engine's options: the list that it gives, and setting them.

use std::collections::HashMap;
use std::time::Duration;

use super::ClientError::{self, Unfit};
use super::connection::Connection;
use crate::formats::text::{abridged, excerpt};

/// Options that would let an engine use more than its one thread, or think on its
/// opponent's time. They are set for any engine that has them, unless the user sets them.
const FAIR_OPTIONS: [(&str, &str); 4] = [
    ("PonderDuringIdle", "Disabled"),
    ("MaxHelperThreads", "None"),
    ("BackgroundPondering", "False"),
    ("NumThreads", "1"),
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
        Some(Self {
            name: fields.next()?,
            kind: fields.next()?.to_ascii_lowercase(),
            value: fields.next().unwrap_or_default(),
            range: fields.skip(1).collect(),
        })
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
                .map_or(value.to_owned(), |it| it.to_string()),
            ("enum", _) => {
                let listed = self.range.iter().find(|it| it.eq_ignore_ascii_case(value));
                listed.map_or(value, String::as_str).to_owned()
            }
            _ => value.to_owned(),
        }
    }

    fn is_lower_case(&self) -> bool {
        self.value.starts_with(char::is_lowercase)
    }

    fn is_same(&self, kept: &str, given: &str) -> bool {
        // .NET prints a decimal comma in some languages.
        match (kept.replace(',', ".").parse::<f64>(), given.parse::<f64>()) {
            (Ok(kept), Ok(given)) if self.kind == "int" => kept == given,
            // An engine may print a number with fewer digits than it was given.
            (Ok(kept), Ok(given)) => (kept - given).abs() <= 1e-5 * given.abs().max(1.0),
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
        let options = Vec::from_iter(reply.0.iter().filter_map(|it| ListedOption::parse(it)));
        let names = options.iter().map(|it| it.name.to_ascii_lowercase());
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
        let fair = FAIR_OPTIONS.into_iter().filter(|(name, _)| {
            self.find(name).is_some() && !chosen.iter().any(|it| it.0.eq_ignore_ascii_case(name))
        });
        for (name, value) in fair.chain(chosen.iter().map(|(name, value)| (&**name, &**value))) {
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
                let refusal = excerpt(refusal);
                return Err(Unfit(format!("it refused {name}={value}: {refusal}")));
            }
            // Mzinga clamps a number and ignores a word it does not know, and reports no error.
            let mut echoes = reply.0.iter().filter_map(|line| ListedOption::parse(line));
            if let Some(echo) = echoes.rfind(|it| it.name == *name && !it.value.is_empty())
                && !option.is_same(&echo.value, &value)
            {
                let kept = excerpt(&echo.value);
                return Err(Unfit(format!(
                    "it kept {name} at {kept} when given {value}"
                )));
            }
        }
        Ok(())
    }

    fn unknown(&self, name: &str) -> ClientError {
        let known = Vec::from_iter(self.options.iter().map(|it| it.name.as_str()));
        let known = match known.is_empty() {
            true => "none".to_owned(),
            false => abridged(&known.join(", "), 1000),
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
