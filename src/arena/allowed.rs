//! Which outside engines may be started.
//!
//! The operator of a machine chooses every piece of text that an engine is started with. A client
//! or a job adds only numbers and plain names.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{EngineSpec, FileHashes, Setup, Template};
use crate::formats::text::excerpt;

#[derive(Clone, Debug, PartialEq)]
pub enum AllowedEngines {
    /// For players that the user of this machine has named.
    Any,
    /// For players that a client or a job has named: the operator's list.
    Listed(Arc<[EngineSpec]>),
}

/// None is allowed. A pair that arrives from another machine has this.
impl Default for AllowedEngines {
    fn default() -> Self {
        Self::Listed(Arc::new([]))
    }
}

impl AllowedEngines {
    pub fn check(&self, engine: &EngineSpec) -> Result<(), String> {
        let Self::Listed(listed) = self else {
            return Ok(());
        };
        let mut difference = String::new();
        for listed in listed
            .iter()
            .filter(|listed| listed.command == engine.command)
        {
            match find_difference(listed, engine) {
                Some(found) => difference = format!(": {found}"),
                None => return Ok(()),
            }
        }
        Err(format!(
            "the engine `{}` is not one that the operator has listed with --allow-engine{difference}",
            excerpt(&engine.to_string())
        ))
    }

    /// Gives a template its text. A client's comes from the list, so no file is opened for it.
    pub fn read_template(&self, template: &mut Template) -> Result<(), String> {
        match self {
            Self::Listed(listed) if template.text.is_none() => {
                let mut known = listed
                    .iter()
                    .filter_map(|engine| engine.setup.template.as_ref());
                let Some(known) = known.find(|known| known.path == template.path) else {
                    return Err(format!(
                        "the template `{}` is not one that the operator has listed with --allow-engine",
                        excerpt(&template.path)
                    ));
                };
                template.text.clone_from(&known.text);
                Ok(())
            }
            _ => template.read().map_err(|error| error.to_string()),
        }
    }

    /// The listed engines that are on this machine now.
    pub fn cards(&self) -> Vec<EngineCard> {
        self.on_disk().map(|(_, card)| card).collect()
    }

    /// The listed engine that can stand for one that another machine names, with that one's
    /// options and values. It has yet to be checked.
    pub fn counterpart(&self, theirs: &EngineSpec) -> Option<EngineSpec> {
        let needed = EngineCard::needed_for(theirs);
        let (ours, _) = self.on_disk().find(|(_, card)| card.can_play(&needed))?;
        Some(EngineSpec {
            command: ours.command.clone(),
            startup: ours.startup.max(theirs.startup),
            setup: Arc::new(Setup {
                names: theirs.setup.names.clone(),
                ..Setup::clone(&ours.setup)
            }),
            ..theirs.clone()
        })
    }

    pub fn listed(&self) -> &[EngineSpec] {
        match self {
            Self::Listed(listed) => listed,
            Self::Any => &[],
        }
    }

    fn on_disk(&self) -> impl Iterator<Item = (&EngineSpec, EngineCard)> {
        self.listed().iter().filter_map(|engine| {
            let build = engine.build_on_disk().ok()?;
            let card = EngineCard {
                hash: Some(build.hash),
                files: build.files.unwrap_or_default(),
                ..EngineCard::needed_for(engine)
            };
            Some((engine, card))
        })
    }
}

/// What `engine` has that the `listed` one, with the same command, does not allow.
fn find_difference(listed: &EngineSpec, engine: &EngineSpec) -> Option<String> {
    let (ours, theirs) = (&listed.setup, &engine.setup);
    let is_listed = |name: &String| {
        listed
            .options
            .iter()
            .any(|(option, _)| option.eq_ignore_ascii_case(name))
    };
    let difference = if ours.directory != theirs.directory {
        "its directory differs"
    } else if ours.env != theirs.env {
        "its variables differ"
    } else if ours.params != theirs.params {
        "its form of {params} differs"
    } else if (ours.file_name(), ours.plain_template_text())
        != (theirs.file_name(), theirs.plain_template_text())
    {
        "its template differs"
    } else if listed.are_names_arguments() && ours.names != theirs.names {
        "its names become arguments, so they must be those of a listed run file"
    } else if !adds_only_numbers(&listed.options, &engine.options)
        || theirs.names.iter().any(is_listed)
    {
        "it must keep the listed options, and may add only numbers"
    } else {
        return engine.check_setup().err().map(|error| error.to_string());
    };
    Some(difference.to_owned())
}

/// An option that is added must have a value that cannot be a path or a command.
fn adds_only_numbers(listed: &[(String, String)], options: &[(String, String)]) -> bool {
    let Some((kept, added)) = options.split_at_checked(listed.len()) else {
        return false;
    };
    let is_bool = |value: &str| ["true", "false"].contains(&value.to_ascii_lowercase().as_str());
    let is_kept = |(ours, theirs): (&(String, String), &(String, String))| {
        let is_same_bool = is_bool(&ours.1) && ours.1.eq_ignore_ascii_case(&theirs.1);
        ours.0 == theirs.0 && (ours.1 == theirs.1 || is_same_bool)
    };
    let is_harmless = |(name, value): &(String, String)| {
        !name.contains(char::is_whitespace)
            && (value.parse().is_ok_and(f64::is_finite) || is_bool(value))
            && !listed
                .iter()
                .any(|(option, _)| option.eq_ignore_ascii_case(name))
    };
    listed.iter().zip(kept).all(is_kept) && added.iter().all(is_harmless)
}

/// What a worker says of an engine that it lists, or what a contest needs of one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EngineCard {
    pub name: String,
    shape: String,
    options: Vec<(String, String)>,
    hash: Option<String>,
    #[serde(default, skip_serializing_if = "FileHashes::is_empty")]
    files: FileHashes,
}

impl EngineCard {
    pub fn needed_for(engine: &EngineSpec) -> Self {
        Self {
            name: engine.short_name().to_owned(),
            shape: engine.sealed().shape(),
            options: engine.options.clone(),
            hash: engine.build.as_ref().map(|build| build.hash.clone()),
            files: engine
                .build
                .as_ref()
                .and_then(|build| build.files.clone())
                .unwrap_or_default(),
        }
    }

    pub fn can_play_all(cards: &[Self], needed: &[Self]) -> bool {
        needed
            .iter()
            .all(|engine| cards.iter().any(|card| card.can_play(engine)))
    }

    fn can_play(&self, needed: &Self) -> bool {
        self.is_listed_as(needed) && self.hash == needed.hash && self.other_file(needed).is_none()
    }

    /// A file that the `needed` engine reads, and that this one lacks or has with other content.
    fn other_file<'a>(&self, needed: &'a Self) -> Option<&'a String> {
        let mut files = needed.files.iter();
        files.find_map(|(name, hash)| (self.files.get(name) != Some(hash)).then_some(name))
    }

    fn is_listed_as(&self, needed: &Self) -> bool {
        self.shape == needed.shape && adds_only_numbers(&self.options, &needed.options)
    }

    /// Why a worker with these cards cannot play the `needed` engine, though it has one of that name.
    pub fn near_miss(cards: &[Self], needed: &Self) -> Option<String> {
        let name = &needed.name;
        if cards.iter().any(|card| card.can_play(needed)) {
            return None;
        }
        if let Some(card) = cards.iter().find(|card| card.is_listed_as(needed)) {
            if let Some(file) = card.other_file(needed).filter(|_| card.hash == needed.hash) {
                return Some(format!("its {name} reads another {file} than the server's"));
            }
            let [theirs, ours] =
                [card, needed].map(|card| excerpt(card.hash.as_deref().unwrap_or("")));
            return Some(format!(
                "its {name} is another build, with SHA-256 {theirs:.16} and not {ours:.16}"
            ));
        }
        let is_namesake = cards.iter().any(|card| card.name == *name);
        is_namesake.then(|| format!("it lists {name} with other arguments, options or settings"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::PlayerSpec;

    fn engine(text: &str) -> EngineSpec {
        PlayerSpec::of_engine(text).unwrap().0
    }

    #[test]
    fn a_client_may_add_only_limits_a_name_and_numeric_options() {
        let listed = "mine uhp @Book=a.bin @Threads=1";
        let list = AllowedEngines::Listed([engine(listed)].into());
        for (text, is_allowed) in [
            (listed.to_owned(), true),
            (format!("{listed} @depth=3 @name=x @Aggression=-2.5"), true),
            (format!("{listed} @Log=secret.txt"), false),
            (format!("{listed} '@Log x=1'"), false),
            (format!("{listed} @threads=64"), false),
            (format!("{listed} @param.threads=64"), false),
            (format!("{listed} --flag"), false),
            (format!("{listed} @env.A=1"), false),
            (format!("{listed} @directory=elsewhere"), false),
            ("mine uhp @Book=b.bin @Threads=1".to_owned(), false),
            ("mine uhp".to_owned(), false),
        ] {
            assert_eq!(list.check(&engine(&text)).is_ok(), is_allowed, "{text}");
            assert!(AllowedEngines::default().check(&engine(&text)).is_err());
        }
    }

    #[test]
    fn a_client_s_names_are_plain_and_never_become_flags() {
        let flags = "mine {params} @each=--{name}={value} '@join= '";
        let listed = ["mine --set {params}", &format!("{flags} @param.a=1")];
        let list = AllowedEngines::Listed(listed.map(engine).into());
        for (text, is_allowed) in [
            (
                "mine --set {params} @param.a=1 @param.b_2=-3".to_owned(),
                true,
            ),
            (
                "mine --set {params} @param.a=1 @join=,log:x,".to_owned(),
                false,
            ),
            ("mine --set {params} @param.log:x,a=1".to_owned(), false),
            ("mine --set {params} @param.-x=1".to_owned(), false),
            ("mine --set {params} @param.a/b=1".to_owned(), false),
            (format!("{flags} @param.a=7"), true),
            (format!("{flags} @param.log=7"), false),
        ] {
            assert_eq!(list.check(&engine(&text)).is_ok(), is_allowed, "{text}");
        }
    }
}
