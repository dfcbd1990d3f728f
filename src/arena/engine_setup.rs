//! How an engine's parameters reach it: by its arguments, its environment, a file, or else
//! `options set`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::EngineSpec;
use crate::formats::template::{self, FILE, PARAMS, Params};
use crate::formats::text::{self, ReadError, excerpt};

/// What `{file}` is called and holds when there is no template.
const DEFAULT_TEMPLATE: (&str, &str) = ("params.txt", "{params}\n");

const LONGEST_FORM: usize = 200;

/// What all the individuals of an engine run share. This is a stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Setup {
    /// The engine's working directory.
    pub directory: Option<String>,
    pub env: BTreeMap<String, String>,
    pub params: Params,
    pub template: Option<Template>,
    /// Of the parameters, in the order of [`EngineSpec::values`].
    pub names: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Template {
    pub path: String,
    /// There is none until the file has been read.
    pub text: Option<String>,
}

impl Template {
    /// Does nothing if it has been read.
    pub fn read(&mut self) -> Result<(), ReadError> {
        if self.text.is_none() {
            self.text = Some(template::read(Path::new(&self.path))?);
        }
        Ok(())
    }
}

#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    #[error("the template {0} has not been read")]
    Unread(String),
    #[error("the template would not reach the engine; put {{file}} in the command or a variable")]
    UnusedTemplate,
    #[error("the template has no placeholder for a parameter, neither {{params}} nor a {{NAME}}")]
    FixedTemplate,
    #[error("`each` must have {{value}}, and at most {LONGEST_FORM} bytes")]
    EachForm,
    #[error("`join` must have at most {LONGEST_FORM} bytes")]
    LongJoin,
    #[error("`{0}` cannot be the name of a variable")]
    Variable(String),
    #[error(
        "`{0}` cannot be the name of a parameter; begin with a letter, use only letters, digits \
         and _.-[], and avoid `params` and `file`"
    )]
    Name(String),
    #[error("each parameter needs one finite value")]
    Values,
}

/// An engine with its values filled in.
#[derive(PartialEq)]
pub(super) struct Delivery {
    pub arguments: Vec<String>,
    pub env: Vec<(String, String)>,
    /// The contents of `{file}`, if the engine is given one.
    pub file: Option<String>,
    /// The fixed options, and then the parameters that no placeholder reaches.
    pub options: Vec<(String, String)>,
}

impl Setup {
    pub(super) fn is_default(&self) -> bool {
        *self == Self::default()
    }

    /// What the filled-in template is called. Some engines go by its extension.
    pub fn file_name(&self) -> &str {
        let path = self
            .template
            .as_ref()
            .map(|template| Path::new(&template.path));
        let name = path.and_then(|path| path.file_name()?.to_str());
        let name = name.map(|name| name.strip_suffix(".in").unwrap_or(name));
        let name = name.filter(|name| !name.trim_matches('.').is_empty());
        name.unwrap_or(DEFAULT_TEMPLATE.0)
    }

    /// The template however its editor has saved it, which is how two are compared.
    pub(super) fn plain_template_text(&self) -> String {
        text::decode(self.template_text().as_bytes())
    }

    pub(super) fn template_text(&self) -> &str {
        let text = self
            .template
            .as_ref()
            .and_then(|template| template.text.as_deref());
        text.unwrap_or(DEFAULT_TEMPLATE.1)
    }
}

impl EngineSpec {
    /// Each parameter's name, with its value as the engine is given it.
    pub fn parameters(&self) -> Vec<(String, String)> {
        let values = self.values.iter().map(f64::to_string);
        self.setup.names.iter().cloned().zip(values).collect()
    }

    /// The placeholders of its arguments and variables. The program's own name has none.
    pub(super) fn placeholders(&self) -> impl Iterator<Item = &str> {
        let texts = self.command.iter().skip(1).chain(self.setup.env.values());
        texts.flat_map(|text| template::placeholders(text))
    }

    pub(super) fn has_file(&self) -> bool {
        self.placeholders().any(|name| name == FILE)
    }

    /// Whether its arguments, variables or file have a place for parameters.
    pub fn takes_values(&self) -> bool {
        let in_file = if self.has_file() {
            self.setup.template_text()
        } else {
            ""
        };
        let mut placeholders = self.placeholders().chain(template::placeholders(in_file));
        placeholders.any(|name| name != FILE)
    }

    /// Whether a parameter's name becomes a flag or an argument of its own.
    pub(super) fn are_names_arguments(&self) -> bool {
        let Params { each, join } = &self.setup.params;
        let mut arguments = self.command.iter().skip(1);
        each.contains("{name}")
            && arguments.any(|argument| match argument.split_once("{params}") {
                Some(("", "")) if join == " " => true,
                Some((before, _)) => each.starts_with('-') || before.ends_with('-'),
                None => false,
            })
    }

    pub fn check_setup(&self) -> Result<(), SetupError> {
        let Setup { env, names, .. } = &*self.setup;
        let Params { each, join } = &self.setup.params;
        if !each.contains("{value}") || each.len() > LONGEST_FORM {
            return Err(SetupError::EachForm);
        }
        if join.len() > LONGEST_FORM {
            return Err(SetupError::LongJoin);
        }
        let is_bad = |name: &&String| name.is_empty() || name.contains(['=', '\0']);
        if let Some(name) = env.keys().find(is_bad) {
            return Err(SetupError::Variable(excerpt(name)));
        }
        if names.len() != self.values.len() || !self.values.iter().all(|value| value.is_finite()) {
            return Err(SetupError::Values);
        }
        let has_placeholders = self.placeholders().next().is_some();
        let is_fit = |name: &str| {
            if has_placeholders {
                template::is_plain_name(name) && ![PARAMS, FILE].contains(&name)
            } else {
                !name.contains(|c: char| c.is_whitespace() || c.is_control())
            }
        };
        if let Some(name) = names.iter().find(|name| !is_fit(name)) {
            return Err(SetupError::Name(excerpt(name)));
        }
        self.check_template()
    }

    fn check_template(&self) -> Result<(), SetupError> {
        let Some(Template { path, text }) = &self.setup.template else {
            return Ok(());
        };
        let text = text.as_ref().ok_or(SetupError::Unread(excerpt(path)))?;
        if !self.has_file() {
            return Err(SetupError::UnusedTemplate);
        }
        let names: HashSet<&str> = self.setup.names.iter().map(String::as_str).collect();
        let is_filled = |name| name == PARAMS || names.contains(name);
        if !names.is_empty() && !template::placeholders(text).any(is_filled) {
            return Err(SetupError::FixedTemplate);
        }
        Ok(())
    }

    /// `path` is what `{file}` stands for.
    pub(super) fn deliver(&self, path: &str) -> Delivery {
        let parameters = self.parameters();
        let all = self.setup.params.write(&parameters);
        let places = parameters.iter().map(|(name, _)| name.as_str()).zip(0..);
        let places: HashMap<&str, usize> = places.collect();
        let mut is_reached = vec![false; parameters.len()];
        let mut fill = |text: &str| {
            template::fill(text, |name| match name {
                FILE => Some(path),
                PARAMS => {
                    is_reached.fill(true);
                    Some(all.as_str())
                }
                _ => {
                    let place = *places.get(name)?;
                    is_reached[place] = true;
                    Some(parameters[place].1.as_str())
                }
            })
        };

        let mut arguments = Vec::new();
        for argument in self.command.iter().skip(1) {
            if argument == "{params}" && self.setup.params.join == " " {
                arguments.extend(fill(argument).split_whitespace().map(str::to_owned));
            } else {
                arguments.push(fill(argument));
            }
        }
        let env = self.setup.env.iter();
        let env = env.map(|(name, text)| (name.clone(), fill(text))).collect();
        let file = self.has_file().then(|| fill(self.setup.template_text()));

        let mut options = self.options.clone();
        for (parameter, is_reached) in parameters.iter().zip(is_reached) {
            if !is_reached {
                options.push(parameter.clone());
            }
        }
        Delivery {
            arguments,
            env,
            file,
            options,
        }
    }
}

impl Delivery {
    /// Whether setting its options turns a process that was started with `other` into this.
    pub fn can_replace(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|side| side.options.iter().map(|(name, _)| name));
        (&self.arguments, &self.env, &self.file) == (&other.arguments, &other.env, &other.file)
            && ours.eq(theirs)
    }
}
