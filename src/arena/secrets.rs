//! Keeps the values of an engine's variables from those who only read about it.
//!
//! Wherever an engine is shown, `***` stands for such a value. Where one is named with `***`, the
//! value comes from the operator's list, or else from the user's own environment.

use std::env;
use std::sync::Arc;

use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::engine_file::public_engine_file;
use super::{Agent, AllowedEngines, EngineSpec, Fingerprint};
use crate::formats::{command_line, template, text::excerpt};

const HIDDEN: &str = "***";
const VARIABLE_PREFIX: &str = "@env.";
/// A variable with one of these in its name holds a credential.
const CREDENTIAL_WORDS: [&str; 10] = [
    "KEY", "TOKEN", "SECRET", "PASS", "AUTH", "CRED", "LICEN", "LOGIN", "COOKIE", "PRIVATE",
];
/// Such a value is a count or a switch, and hides nothing.
const LONGEST_PLAIN_NUMBER: usize = 3;
/// A shorter secret would be found in ordinary words.
const SHORTEST_QUOTED_SECRET: usize = 4;

/// Who is to read an engine's settings.
#[derive(Clone, Copy)]
pub(super) enum Audience {
    /// The user who gave them, in a file that must start the engine again but may be passed on.
    Owner,
    Anyone,
}

impl Audience {
    /// Whether the value of this variable is kept from them. Tuned values never are.
    fn may_not_see(self, name: &str, value: &str) -> bool {
        let own_text = template::fill(value, |_| Some(""));
        let is_plain = !own_text.contains(char::is_alphanumeric)
            || (value.len() <= LONGEST_PLAIN_NUMBER && value.parse::<f64>().is_ok())
            || value.to_ascii_lowercase().parse::<bool>().is_ok();
        if is_plain || is_hidden(value) {
            return false;
        }
        let is_credential =
            names_credential(name) || (value.contains("://") && value.contains(['@', '?']));
        match self {
            Self::Owner => is_credential,
            Self::Anyone => is_credential || own_text == value,
        }
    }

    /// A variable's value as they may see it.
    fn shown<'a>(self, name: &str, value: &'a str) -> &'a str {
        if self.may_not_see(name, value) {
            HIDDEN
        } else {
            value
        }
    }
}

fn names_credential(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    CREDENTIAL_WORDS.iter().any(|word| name.contains(word))
}

/// A number may follow the stars, which says which of several listed engines is meant, or a hash.
pub(super) fn is_hidden(value: &str) -> bool {
    let rest = value.strip_prefix(HIDDEN);
    rest.is_some_and(|rest| rest.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// A player as it was written, with `***` for each secret value of `@env.`.
pub fn hide_secrets(player: &str) -> String {
    hide_behind(player, HIDDEN)
}

fn hide_secrets_in(settings: &mut Value) {
    match settings {
        Value::String(text) if text.contains(VARIABLE_PREFIX) => *text = hide_secrets(text),
        Value::Array(items) => items.iter_mut().for_each(hide_secrets_in),
        Value::Object(table) => {
            for (key, value) in table {
                match (key.as_str(), value) {
                    ("env", Value::Object(variables)) => {
                        for (name, value) in variables {
                            *value = Audience::Anyone
                                .shown(name, value.as_str().unwrap_or_default())
                                .into();
                        }
                    }
                    ("content", Value::String(file)) => {
                        if let Some(public) = public_engine_file(file) {
                            *file = public;
                        }
                    }
                    (_, value) => hide_secrets_in(value),
                }
            }
        }
        _ => {}
    }
}

/// The settings of a run or a match, with the secrets of all their engines hidden.
pub fn without_secrets<T: Serialize + DeserializeOwned>(settings: &T) -> T {
    let mut json = serde_json::json!(settings);
    hide_secrets_in(&mut json);
    serde_json::from_value(json).expect("only the text of strings has changed")
}

fn hide_behind(player: &str, mask: &str) -> String {
    let hide = |written: &str| {
        let Some(words) = command_line::split(written) else {
            // Its quote is not closed, so nothing says where the value ends.
            return Some(format!(
                "{}{VARIABLE_PREFIX}{mask}",
                written.split_once(VARIABLE_PREFIX)?.0
            ));
        };
        let word = words.first()?;
        let (scheme, word) = word.split_at(word.strip_prefix("uhp:").map_or(0, |_| "uhp:".len()));
        let (name, value) = word.strip_prefix(VARIABLE_PREFIX)?.split_once('=')?;
        let is_secret = Audience::Anyone.may_not_see(name, value);
        is_secret.then(|| {
            format!(
                "{scheme}{VARIABLE_PREFIX}{}={mask}",
                command_line::quote(name)
            )
        })
    };
    let words = as_written(player).into_iter();
    words
        .map(|word| {
            hide(word.trim_start()).map_or(word.to_owned(), |hidden| {
                format!("{}{hidden}", &word[..word.len() - word.trim_start().len()])
            })
        })
        .collect()
}

/// The words of a command with their quotes, each with the space before it.
fn as_written(text: &str) -> Vec<&str> {
    let (mut words, mut start) = (Vec::new(), 0);
    let (mut quote, mut is_escaped) = (None, false);
    for (at, character) in text.char_indices() {
        match (character, quote) {
            _ if is_escaped => is_escaped = false,
            ('\\', None | Some('"')) if cfg!(unix) => is_escaped = true,
            ('"', None) => quote = Some('"'),
            ('\'', None) if cfg!(unix) => quote = Some('\''),
            (_, Some(open)) if character == open => quote = None,
            (' ' | '\t' | '\n', None) => {
                words.push(&text[start..at]);
                start = at;
            }
            _ => {}
        }
    }
    words.push(&text[start..]);
    words
}

impl EngineSpec {
    /// The same engine as anyone may see it.
    pub fn public(&self) -> Self {
        self.shown_to(Audience::Anyone)
    }

    pub(super) fn shown_to(&self, audience: Audience) -> Self {
        self.with_secrets_as(audience, |_| HIDDEN.to_owned())
    }

    /// As it goes to another machine, which can tell by the hashes whether it has the same values.
    pub(super) fn sealed(&self) -> Self {
        let seal =
            |value: &str| format!("{HIDDEN}{}", Fingerprint::of(&(self.short_name(), value)));
        self.with_secrets_as(Audience::Anyone, seal)
    }

    fn with_secrets_as(&self, audience: Audience, mask: impl Fn(&str) -> String) -> Self {
        let mut engine = self.clone();
        for (name, value) in &self.setup.env {
            if audience.may_not_see(name, value) {
                let env = &mut Arc::make_mut(&mut engine.setup).env;
                env.insert(name.clone(), mask(value));
            }
        }
        engine
    }

    /// The values that must not be quoted from what the engine prints, longest first.
    pub(super) fn secret_values(&self) -> Vec<String> {
        let mut secrets = Vec::new();
        for (name, value) in &self.setup.env {
            if value.len() >= SHORTEST_QUOTED_SECRET && Audience::Anyone.may_not_see(name, value) {
                secrets.extend(
                    value
                        .lines()
                        .filter(|line| line.len() >= SHORTEST_QUOTED_SECRET)
                        .map(str::to_owned),
                );
            }
        }
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        secrets
    }

    /// The names of the variables whose values it lacks.
    pub fn hidden_variables(&self) -> impl Iterator<Item = &String> {
        let variables = self.setup.env.iter();
        variables.filter_map(|(name, value)| is_hidden(value).then_some(name))
    }
}

#[derive(Debug, thiserror::Error)]
pub enum HiddenValue {
    #[error("the value of the engine's variable {0} is hidden; write it in place of ***")]
    Unknown(String),
    #[error(
        "the value of the engine's variable {0} is hidden; set {0} in your environment, or write it in place of ***"
    )]
    Unset(String),
    #[error(
        "the operator lists this engine with several values of {0}; name it as /api/settings does"
    )]
    Ambiguous(String),
}

impl AllowedEngines {
    /// Puts the real values where an engine has `***`.
    pub fn reveal(&self, agent: &mut Agent) -> Result<(), String> {
        match agent {
            Agent::Engine(engine) => {
                let revealed = self.reveal_engine(Arc::make_mut(engine));
                revealed.map_err(|error| error.to_string())
            }
            Agent::Model(_) | Agent::Random => Ok(()),
        }
    }

    /// A client's engine that is not listed stays as it is, and is refused when it is checked.
    pub fn reveal_engine(&self, engine: &mut EngineSpec) -> Result<(), HiddenValue> {
        let hidden: Vec<_> = engine.hidden_variables().cloned().collect();
        let Some(first) = hidden.first() else {
            return Ok(());
        };
        let listed = match self {
            Self::Any => None,
            Self::Listed(_) => {
                let namesakes = self.namesakes(engine);
                let place = match engine.setup.env[first][HIDDEN.len()..].parse::<usize>() {
                    Ok(number) => number.wrapping_sub(1),
                    Err(_) if namesakes.len() > 1 => {
                        return Err(HiddenValue::Ambiguous(excerpt(first)));
                    }
                    Err(_) => 0,
                };
                match namesakes.get(place) {
                    Some(&listed) => Some(listed),
                    None => return Ok(()),
                }
            }
        };
        for name in hidden {
            let value = match listed {
                Some(listed) => listed.setup.env[&name].clone(),
                // Any other may be set to something else here, as PATH is.
                None if !names_credential(&name) => {
                    return Err(HiddenValue::Unknown(excerpt(&name)));
                }
                None => env::var(&name).map_err(|_| HiddenValue::Unset(excerpt(&name)))?,
            };
            Arc::make_mut(&mut engine.setup).env.insert(name, value);
        }
        Ok(())
    }

    /// How clients are to write a listed `engine`, which the operator has `written` so.
    pub fn public_command(&self, engine: &EngineSpec, written: &str) -> String {
        let namesakes = self.namesakes(&engine.public());
        let is_it = |listed: &&EngineSpec| listed.setup.env == engine.setup.env;
        match namesakes.iter().position(is_it) {
            Some(place) if namesakes.len() > 1 => {
                hide_behind(written, &format!("{HIDDEN}{}", place + 1))
            }
            _ => hide_secrets(written),
        }
    }

    /// One listed engine for each set of values that those which `engine` hides could have.
    fn namesakes(&self, engine: &EngineSpec) -> Vec<&EngineSpec> {
        let mut namesakes: Vec<&EngineSpec> = Vec::new();
        for listed in self.listed() {
            let agrees = |(name, value): (&String, &String)| {
                let theirs = listed.setup.env.get(name);
                theirs.is_some_and(|theirs| {
                    theirs == value
                        || (is_hidden(value) && Audience::Anyone.may_not_see(name, theirs))
                })
            };
            if listed.command == engine.command
                && engine.setup.env.iter().all(agrees)
                && namesakes
                    .iter()
                    .all(|known| known.setup.env != listed.setup.env)
            {
                namesakes.push(listed);
            }
        }
        namesakes
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::arena::PlayerSpec;

    #[test]
    fn a_value_is_hidden_however_it_is_quoted_and_tuned_values_are_not() {
        for (written, shown) in [
            (
                "uhp:e @env.A=hunter2  @depth=1",
                "uhp:e @env.A=***  @depth=1",
            ),
            ("uhp:'my e' '@env.A=a b' x", "uhp:'my e' @env.A=*** x"),
            (r#"uhp:e @env.A="a \" b"c\ d x"#, "uhp:e @env.A=*** x"),
            ("uhp:@env.A=hunter2 e", "uhp:@env.A=*** e"),
            ("uhp:e @env.PIN=1234", "uhp:e @env.PIN=***"),
            ("uhp:e @env.A='open end", "uhp:e @env.***"),
            ("uhp:e @env.KEY=abc{Q}", "uhp:e @env.KEY=***"),
        ] {
            assert_eq!(hide_secrets(written), shown);
        }
        let plain = "uhp:e @env.THREADS=4 @env.KEY_SQUARE={k} @env.W=queen:{Q} @env.A=***2";
        assert_eq!(hide_secrets(plain), plain);
    }

    #[test]
    fn listed_engines_that_differ_only_in_a_secret_are_told_apart() {
        let engine = |text: &str| PlayerSpec::of_engine(text).unwrap().0;
        let written = ["e @env.A=first", "e @env.A=second", "other @env.A=third"];
        let list = AllowedEngines::Listed(written.map(engine).into());
        for (listed, written) in list.listed().iter().zip(written) {
            let mut named = engine(&list.public_command(listed, written));
            assert_eq!(named.hidden_variables().count(), 1);
            list.reveal_engine(&mut named).unwrap();
            assert_eq!(&named, listed);
        }
        assert!(list.reveal_engine(&mut engine("e @env.A=***")).is_err());
        // A client never gets a variable of the server's own.
        let mut unlisted = engine("other @env.PATH=***");
        list.reveal_engine(&mut unlisted).unwrap();
        assert_eq!(unlisted.setup.env["PATH"], HIDDEN);
    }
}
