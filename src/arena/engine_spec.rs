//! How to run an outside engine, and how that is written.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::secrets::{Audience, is_hidden};
use super::{Build, Setup};
use crate::formats::command_line::quote;
use crate::formats::template::Params;

/// This is a stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct EngineSpec {
    /// The program and its arguments, which may have placeholders. No shell sees them.
    pub command: Vec<String>,
    pub options: Vec<(String, String)>,
    /// How long a move may take before the game is forfeit.
    pub timeout: Option<Duration>,
    /// How long it may take to greet, and how much longer over its first move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub startup: Option<Duration>,
    #[serde(default, skip_serializing_if = "Setup::is_default")]
    pub setup: Arc<Setup>,
    /// Of the parameters that the setup names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<f64>,
    /// The only build that may play. It is set for the players of a contest that has begun.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub build: Option<Build>,
}

/// As it is written after `uhp:`, with its secrets hidden.
impl fmt::Display for EngineSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.public().written())
    }
}

impl EngineSpec {
    /// As it is written after `uhp:`, with any secrets that it has.
    pub fn written(&self) -> String {
        let escaped = |word: &String| {
            if word.starts_with('@') {
                quote(&format!("@{word}"))
            } else {
                quote(word)
            }
        };
        let mut words: Vec<_> = self.command.iter().map(escaped).collect();
        let mut set = |key: &str, value: &str| {
            words.push(format!("@{}={}", quote(key), quote(value)));
        };
        for (key, time) in [("timeout", self.timeout), ("startup", self.startup)] {
            if let Some(time) = time {
                set(key, &time.as_secs_f64().to_string());
            }
        }
        let setup = &self.setup;
        if let Some(directory) = &setup.directory {
            set("directory", directory);
        }
        for (name, value) in &setup.env {
            set(&format!("env.{name}"), value);
        }
        if let Some(template) = &setup.template {
            set("template", &template.path);
        }
        if setup.params != Params::default() {
            set("each", &escape(&setup.params.each));
            set("join", &escape(&setup.params.join));
        }
        for (name, value) in &self.options {
            set(name, value);
        }
        for (name, value) in self.parameters() {
            set(&format!("param.{name}"), &value);
        }
        words.join(" ")
    }
}

fn escape(text: &str) -> String {
    let text = text.replace('\\', r"\\").replace('\t', r"\t");
    text.replace('\n', r"\n").replace('\r', r"\r")
}

/// Reads `\n`, `\r`, `\t` and `\\`, since a setting is one line.
pub(super) fn unescape(text: &str) -> String {
    let part = |part: &str| {
        let part = part.replace(r"\t", "\t");
        part.replace(r"\n", "\n").replace(r"\r", "\r")
    };
    let parts: Vec<_> = text.split(r"\\").map(part).collect();
    parts.join("\\")
}

impl EngineSpec {
    /// The same engine with its values written into its arguments and variables. One that
    /// takes a file stays as it is.
    pub(super) fn filled_in(&self) -> Self {
        if self.has_file() {
            return self.clone();
        }
        let delivery = self.deliver("");
        let program = self.command.iter().take(1).cloned();
        Self {
            command: program.chain(delivery.arguments).collect(),
            options: delivery.options,
            values: Vec::new(),
            setup: Arc::new(Setup {
                directory: self.setup.directory.clone(),
                env: delivery.env.into_iter().collect(),
                ..Setup::default()
            }),
            ..self.clone()
        }
    }

    /// The contents of `{file}`, if the engine is given one.
    pub fn file(&self) -> Option<String> {
        self.deliver(self.setup.file_name()).file
    }

    /// The line that starts it in this platform's shell, with `path` for `{file}`. A shell
    /// cannot set its UHP options. A credential is taken from the shell's own variable.
    pub fn shell_command(&self, path: &str) -> String {
        let (delivery, mut words) = (self.shown_to(Audience::Owner).deliver(path), Vec::new());
        if let Some(directory) = &self.setup.directory {
            words.push(format!("cd {} &&", quote(directory)));
        }
        if cfg!(unix) && !delivery.env.iter().all(|(name, _)| is_shell_name(name)) {
            words.push("env".to_owned());
        }
        words.extend(
            delivery
                .env
                .iter()
                .filter_map(|(name, value)| assignment(name, value)),
        );
        let command = self.command.iter().take(1).chain(&delivery.arguments);
        words.extend(command.map(|word| quote(word)));
        words.join(" ")
    }

    /// The `options set` commands that it needs once it runs.
    pub fn option_commands(&self) -> Vec<String> {
        let command = |(name, value)| format!("options set {name} {value}");
        self.deliver("").options.into_iter().map(command).collect()
    }
}

/// Whether a POSIX shell can have a variable of this name. `env` sets any other.
fn is_shell_name(name: &str) -> bool {
    !name.starts_with(|c: char| c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// What sets a variable for the command that follows. There is none for one that is inherited.
fn assignment(name: &str, value: &str) -> Option<String> {
    if cfg!(windows) {
        return (!is_hidden(value)).then(|| format!("set \"{name}={value}\" &&"));
    }
    if is_hidden(value) && is_shell_name(name) {
        return Some(format!("{name}=\"${{{name}?}}\""));
    }
    Some(format!("{}={}", quote(name), quote(value)))
}
