//! Mistakes in an engine's command that the engine itself may pass over in silence.

use std::collections::HashSet;
use std::fs::OpenOptions;
use std::path::Path;

use super::{EngineSpec, engine_inputs::looks_like_a_file};
use crate::formats::{self, template, text::excerpt};

const LONGEST_NAME: usize = 200;

#[derive(Debug, thiserror::Error)]
#[error("Mzinga would ignore `{name}` and play with its defaults: {cause}")]
pub struct IgnoredConfig {
    name: String,
    cause: String,
}

impl EngineSpec {
    /// Mzinga says nothing of a config that it cannot use. The engine must have been allowed.
    pub fn check_config(&self) -> Result<(), IgnoredConfig> {
        if !self.short_name().to_ascii_lowercase().contains("mzinga") {
            return Ok(());
        }
        let arguments = self
            .command
            .iter()
            .skip(1)
            .filter(|word| looks_like_a_file(word));
        for name in arguments.filter(|name| name.to_ascii_lowercase().ends_with(".xml")) {
            check_mzinga_config(&self.locate(name)).map_err(|cause| IgnoredConfig {
                name: formats::text::abridged(name, LONGEST_NAME),
                cause,
            })?;
        }
        Ok(())
    }

    /// It looks at the files that the command names, so the engine must have been allowed.
    pub fn warnings(&self) -> Vec<String> {
        let engine = self.short_name();
        let mut warnings = Vec::new();
        for [before, argument] in self.command.array_windows() {
            let name = match argument.split_once('=') {
                Some((flag, value)) if flag.starts_with('-') => value,
                _ => argument,
            };
            // Python's `-m` takes a name with dots.
            if !looks_like_a_file(name) || before == "-m" {
                continue;
            }
            let (path, shown) = (
                self.locate(name),
                formats::text::abridged(name, LONGEST_NAME),
            );
            if !path.exists() {
                warnings.push(format!(
                    "{engine}: the argument `{shown}` looks like a file, but there is none; \
                     the engine may go on without it"
                ));
            }
        }
        let in_file = self.has_file().then(|| self.setup.template_text());
        let placeholders = self.placeholders();
        let placeholders = placeholders.chain(template::placeholders(in_file.unwrap_or("")));
        let names = &self.setup.names;
        let known: HashSet<&str> = names.iter().map(String::as_str).collect();
        let mut unknown = placeholders.filter(|name| {
            !known.contains(name) && ![template::PARAMS, template::FILE].contains(name)
        });
        if let Some(name) = unknown.next().filter(|_| !names.is_empty()) {
            let name = excerpt(name);
            warnings.push(format!(
                "{engine}: no parameter is called {name}, so {{{name}}} is passed on as it is"
            ));
        }
        warnings
    }
}

/// Mzinga opens its config for writing too.
fn check_mzinga_config(path: &Path) -> Result<(), String> {
    let opened = OpenOptions::new().read(true).write(true).open(path);
    opened.map_err(|error| format!("it cannot be opened for reading and writing ({error})"))?;
    formats::check_xml(path)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use crate::arena::PlayerSpec;

    #[test]
    fn a_missing_file_a_broken_config_and_a_stray_placeholder_are_named() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("good.xml"), "<MzingaEngine/>").unwrap();
        fs::write(folder.path().join("cut.xml"), "<MzingaEngine><GameAI>").unwrap();
        fs::create_dir(folder.path().join("folder.xml")).unwrap();
        for (command, expected) in [
            (
                "MzingaEngine good.xml uhp 1.e3 -x.yz -m a.bc org.Main {params}",
                "",
            ),
            ("MzingaEngine cfg/c.xml", "`cfg/c.xml` looks like a file"),
            ("mine --book=a.bin", "`a.bin` looks like a file"),
            ("MzingaEngine cut.xml", "Mzinga would ignore `cut.xml`"),
            ("MzingaEngine folder.xml", "cannot be opened"),
            ("mine {Quen} @param.Queen=1", "no parameter is called Quen"),
        ] {
            let text = format!("{command} '@directory={}'", folder.path().display());
            let (engine, _) = PlayerSpec::of_engine(&text).unwrap();
            let refusal = engine.check_config().err().map(|error| error.to_string());
            let warnings = engine.warnings().concat() + &refusal.unwrap_or_default();
            assert!(warnings.contains(expected), "{command}: {warnings}");
            assert_eq!(warnings.is_empty(), expected.is_empty(), "{warnings}");
        }
    }
}
