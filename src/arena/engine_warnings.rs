//! Mistakes in an engine's command that the engine itself may pass over in silence.

use std::fs::OpenOptions;
use std::path::Path;

use super::EngineSpec;
use crate::formats::{self, template, text::excerpt};

impl EngineSpec {
    /// It looks at the files that the command names, so the engine must have been allowed.
    pub fn warnings(&self) -> Vec<String> {
        let engine = self.short_name();
        let is_mzinga = engine.to_ascii_lowercase().contains("mzinga");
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
            let (path, shown) = (self.locate(name), formats::text::abridged(name, 200));
            if !path.exists() {
                warnings.push(format!(
                    "{engine}: the argument `{shown}` looks like a file, but there is none; \
                     the engine may go on without it"
                ));
            } else if is_mzinga
                && name.to_ascii_lowercase().ends_with(".xml")
                && let Err(cause) = check_mzinga_config(&path)
            {
                warnings.push(format!(
                    "{engine}: Mzinga will ignore `{shown}` and play with its defaults: {cause}"
                ));
            }
        }
        let in_file = self.has_file().then(|| self.setup.template_text());
        let placeholders = self.placeholders();
        let placeholders = placeholders.chain(template::placeholders(in_file.unwrap_or("")));
        let names = &self.setup.names;
        let known = std::collections::HashSet::<&str>::from_iter(names.iter().map(|it| &**it));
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

/// A word with a short extension, or a path that says where it begins.
fn looks_like_a_file(word: &str) -> bool {
    let is_extension = |text: &str| {
        (2..=7).contains(&text.len())
            && text.starts_with(|c: char| c.is_ascii_alphabetic())
            && text.bytes().all(|it| it.is_ascii_alphanumeric())
            && (text == text.to_lowercase() || text == text.to_uppercase())
    };
    let has_extension = word.rsplit_once('.').is_some_and(|it| is_extension(it.1));
    let is_path = ["/", "./", "../", ".\\", "~/"]
        .iter()
        .any(|it| word.starts_with(it));
    let is_something_else = word.starts_with('-')
        || word.contains(['{', ';', '=', ','])
        || word.contains("://")
        || word.parse::<f64>().is_ok();
    (has_extension || is_path) && !is_something_else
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
            ("MzingaEngine cut.xml", "Mzinga will ignore `cut.xml`"),
            ("MzingaEngine folder.xml", "cannot be opened"),
            ("mine {Quen} @param.Queen=1", "no parameter is called Quen"),
        ] {
            let text = format!("{command} '@directory={}'", folder.path().display());
            let warnings = PlayerSpec::of_engine(&text).unwrap().0.warnings().concat();
            assert!(warnings.contains(expected), "{command}: {warnings}");
            assert_eq!(warnings.is_empty(), expected.is_empty(), "{warnings}");
        }
    }
}
