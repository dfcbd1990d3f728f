//! How to run an outside engine: what follows `uhp:` in a player's name.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Limit, parse_seconds};
use crate::formats::text::excerpt;

/// Written as a command followed by settings: `nokamute uhp @depth=3 @Aggression=4`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EngineSpec {
    /// The program and its arguments. No shell sees them.
    pub command: Vec<String>,
    pub options: Vec<(String, String)>,
    /// Its own search limit, in place of the pair's.
    pub limit: Option<Limit>,
    /// How long a move may take before the game is forfeit.
    pub timeout: Option<Duration>,
}

#[derive(Debug, thiserror::Error)]
pub enum EngineSpecError {
    #[error("a quote is not closed")]
    Quote,
    #[error("a command must follow `uhp:`")]
    NoCommand,
    #[error("`@{}`: {}", excerpt(.0), .1)]
    Setting(String, &'static str),
}

impl FromStr for EngineSpec {
    type Err = EngineSpecError;

    fn from_str(text: &str) -> Result<Self, EngineSpecError> {
        let words = shlex::split(text).ok_or(EngineSpecError::Quote)?;
        let mut spec = Self {
            command: Vec::new(),
            options: Vec::new(),
            limit: None,
            timeout: None,
        };
        for word in words {
            match word.strip_prefix('@') {
                Some(argument) if argument.starts_with('@') => {
                    spec.command.push(argument.to_owned())
                }
                Some(setting) => {
                    spec.apply(setting)
                        .map_err(|why| EngineSpecError::Setting(setting.to_owned(), why))?;
                }
                None => spec.command.push(word),
            }
        }
        if spec.command.is_empty() {
            return Err(EngineSpecError::NoCommand);
        }
        Ok(spec)
    }
}

/// The form that it is read from.
impl fmt::Display for EngineSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let escaped = |word: &String| match word.starts_with('@') {
            true => format!("@{word}"),
            false => word.clone(),
        };
        let quoted = |word: &str| shlex::try_quote(word).unwrap_or_default().into_owned();
        let mut words = Vec::from_iter(self.command.iter().map(|word| quoted(&escaped(word))));
        words.extend(self.limit.map(|limit| match limit {
            Limit::Depth(depth) => format!("@depth={depth}"),
            Limit::Nodes(nodes) => format!("@nodes={nodes}"),
            Limit::Time(time) => format!("@time={}", time.as_secs_f64()),
        }));
        words.extend((self.timeout).map(|time| format!("@timeout={}", time.as_secs_f64())));
        let setting =
            |(name, value): &(String, String)| format!("@{}={}", quoted(name), quoted(value));
        words.extend(self.options.iter().map(setting));
        f.write_str(&words.join(" "))
    }
}

impl EngineSpec {
    /// What follows `uhp:` in a player's name, if it begins so.
    pub fn in_name(name: &str) -> Option<&str> {
        let (scheme, rest) = name.split_once(':')?;
        scheme.eq_ignore_ascii_case("uhp").then_some(rest)
    }

    /// Whether setting its options turns a process of `other` into this engine.
    pub(super) fn can_replace(&self, other: &Self) -> bool {
        let names = |spec: &Self| Vec::from_iter(spec.options.iter().map(|it| it.0.clone()));
        (&self.command, self.timeout, names(self)) == (&other.command, other.timeout, names(other))
    }

    fn apply(&mut self, setting: &str) -> Result<(), &'static str> {
        let (name, value) = setting
            .split_once('=')
            .filter(|(name, value)| !name.is_empty() && !value.is_empty())
            .ok_or("expected @NAME=VALUE")?;
        // A line break would smuggle a second command to the engine.
        if setting.contains(char::is_control) {
            return Err("a setting cannot hold a control character");
        }
        let limit = match name {
            "depth" => {
                let depth = value.parse().ok().filter(|&depth| depth > 0);
                Limit::Depth(depth.ok_or("expected a depth from 1 to 255")?)
            }
            "time" => Limit::Time(parse_seconds(value)?),
            "nodes" => return Err("UHP has no node limit; use @depth or @time"),
            "timeout" => {
                self.timeout = Some(parse_seconds(value)?);
                return Ok(());
            }
            _ => {
                self.options.push((name.to_owned(), value.to_owned()));
                return Ok(());
            }
        };
        match self.limit.replace(limit) {
            Some(_) => Err("an engine takes one @depth or @time"),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_are_told_from_the_command() {
        let spec: EngineSpec = "'my engine' uhp @@args @time=0.1 @Aggression=4 @timeout=2"
            .parse()
            .unwrap();
        assert_eq!(spec.command, ["my engine", "uhp", "@args"]);
        assert_eq!(spec.options, [("Aggression".to_owned(), "4".to_owned())]);
        assert_eq!(spec.limit, Some(Limit::Time(Duration::from_millis(100))));
        assert_eq!(spec.to_string().parse::<EngineSpec>().unwrap(), spec);
        assert_eq!(spec.timeout, Some(Duration::from_secs(2)));
    }

    #[test]
    fn mistakes_are_named() {
        for (text, expected) in [
            ("@depth=1", "a command must follow"),
            ("engine 'uhp", "quote"),
            ("engine @depth=0", "`@depth=0`: expected a depth"),
            ("engine @depth", "@NAME=VALUE"),
            ("engine @time=NaN", "expected seconds"),
            ("engine @nodes=100", "no node limit"),
            ("engine @depth=1 @time=1", "one @depth or @time"),
            ("engine '@Name=1\nexit'", "control character"),
        ] {
            let error = text.parse::<EngineSpec>().unwrap_err().to_string();
            assert!(error.contains(expected), "{text}: {error}");
        }
    }
}
