//! The files that an engine's arguments, options, variables and template name.
//!
//! Nothing marks a word as a path, so every word that is the name of a file counts as one.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

use super::engine_build::{FileHashes, file_name, hash_of_file, is_interpreter, is_script};
use super::{EngineSpec, Fingerprint};

/// What may stand around a path inside a longer text, as in `--set=net:a.bin,depth:3`.
const SEPARATORS: [char; 13] = [
    '=', ',', ';', ':', '"', '\'', '<', '>', '(', ')', '&', '|', '@',
];
/// These start a program that one of their arguments names.
const LAUNCHERS: [&str; 8] = [
    "sh", "bash", "env", "nice", "nohup", "stdbuf", "taskset", "timeout",
];
/// What is in them is no content, even if it looks like a file.
const SYSTEM_FOLDERS: [&str; 3] = ["/dev", "/proc", "/sys"];
const LONGEST_PATH: usize = 1024;
/// A folder with more in it is a library or a workplace, and no model.
const MOST_FOLDER_ENTRIES: usize = 200;

/// A word that may be a path.
pub(super) struct Mention {
    /// The word, or for a variable its name, since its value may be a secret.
    pub name: String,
    pub path: PathBuf,
    word: String,
    /// Whether it is meant as a file, so that the lack of one counts too.
    is_expected: bool,
}

impl Mention {
    /// There is none if it names nothing. That of a missing file is empty.
    pub fn hash(&self) -> Option<String> {
        match fs::metadata(&self.path) {
            Ok(found) if found.is_file() => Some(hash_of_file(&self.path)),
            Ok(found) if found.is_dir() => hash_of_folder(&self.path),
            Ok(_) => None,
            Err(_) => self.is_expected.then(String::new),
        }
    }

    /// The file, or those of the folder.
    fn files(&self) -> Vec<PathBuf> {
        if self.path.is_file() {
            return vec![self.path.clone()];
        }
        files_of_folder(&self.path).unwrap_or_default()
    }
}

impl EngineSpec {
    /// Its code, and each file that is there and that it may read.
    pub fn named_files(&self) -> Vec<PathBuf> {
        let mut files = self.code_files().unwrap_or_default();
        files.extend(self.mentions().iter().flat_map(Mention::files));
        files
    }

    /// Whether one of the files that it reads has been modified after that `time`.
    pub fn has_inputs_newer_than(&self, time: SystemTime) -> bool {
        let modified = |path: PathBuf| fs::metadata(path).ok()?.modified().ok();
        let inputs = self.inputs();
        let mut times = inputs.iter().flat_map(Mention::files).filter_map(modified);
        times.any(|modified| modified > time)
    }

    pub(super) fn input_hashes(&self) -> FileHashes {
        let with_hash = |input: Mention| Some((input.name.clone(), input.hash()?));
        self.inputs().into_iter().filter_map(with_hash).collect()
    }

    /// The present hashes of those `earlier` files that this engine names.
    pub(super) fn hashes_again(&self, earlier: &FileHashes) -> FileHashes {
        if earlier.is_empty() {
            return FileHashes::new();
        }
        let mentions = self.mentions().into_iter();
        mentions
            .filter(|mention| earlier.contains_key(&mention.name))
            .map(|mention| (mention.name.clone(), mention.hash().unwrap_or_default()))
            .collect()
    }

    /// The mentions, without those of files that the engine has been seen to write.
    fn inputs(&self) -> Vec<Mention> {
        let (mut mentions, outputs) = (self.mentions(), self.known_outputs());
        mentions.retain(|mention| !outputs.contains(&mention.name));
        mentions
    }

    /// All but its code, and files that are called logs.
    pub(super) fn mentions(&self) -> Vec<Mention> {
        let mention = |word: &str| Mention {
            name: word.to_owned(),
            path: self.locate(word),
            word: word.to_owned(),
            is_expected: looks_like_a_file(word),
        };
        let mut mentions: Vec<_> = self.launched_program().into_iter().collect();
        for [before, argument] in self.command.array_windows() {
            if before == "-m" {
                // A module of Python is a script or a folder.
                let module = argument.replace('.', "/");
                for word in [format!("{module}.py"), module] {
                    mentions.push(Mention {
                        is_expected: false,
                        ..mention(&word)
                    });
                }
            }
            if !(is_script(argument) && self.locate(argument).is_file()) {
                mentions.extend(possible_paths(argument).map(mention));
            }
        }
        for (_, value) in &self.options {
            mentions.extend(possible_paths(value).map(mention));
        }
        for (variable, value) in &self.setup.env {
            let mut seen = HashSet::new();
            let words = possible_paths(value).filter(|&word| seen.insert(word));
            let named = |(place, word)| Mention {
                name: match place {
                    0 => format!("${variable}"),
                    _ => format!("${variable}[{place}]"),
                },
                ..mention(word)
            };
            mentions.extend(words.enumerate().map(named));
        }
        if self.has_file() {
            let lines = self.setup.template_text().lines();
            let words = lines.flat_map(possible_paths);
            // A template has many words that only look like files.
            mentions.extend(
                words
                    .filter(|word| word.contains(['.', '/', '\\']))
                    .map(|word| Mention {
                        is_expected: false,
                        ..mention(word)
                    }),
            );
        }
        let mut seen = HashSet::new();
        mentions.retain(|mention| !is_log(&mention.word) && seen.insert(mention.name.clone()));
        mentions
    }

    /// The program on the path that a command such as `nice mine` or `sh -c 'mine uhp'` starts.
    fn launched_program(&self) -> Option<Mention> {
        let (program, arguments) = self.command.split_first()?;
        if !LAUNCHERS.contains(&file_name(program)) {
            return None;
        }
        let words = arguments.iter().flat_map(|word| word.split_whitespace());
        let (word, path) = words
            .take_while(|word| !self.locate(word).is_file())
            .filter(|word| !LAUNCHERS.contains(word) && !word.starts_with('-'))
            .find_map(|word| Some((word, which::which(word).ok()?)))?;
        (!is_interpreter(&path)).then(|| Mention {
            name: word.to_owned(),
            path,
            word: word.to_owned(),
            is_expected: false,
        })
    }
}

/// The whole text, what follows a flag, and each of its parts.
fn possible_paths(text: &str) -> impl Iterator<Item = &str> {
    let after_short_flag = text.strip_prefix('-').filter(|rest| !rest.starts_with('-'));
    let wholes = [
        Some(text),
        text.split_once('=').map(|(_, value)| value.trim()),
        after_short_flag.and_then(|rest| rest.get(1..)),
    ];
    let parts = text.split(SEPARATORS).map(str::trim);
    let is_url = text.contains("://");
    let parts = parts.filter(move |_| !is_url);
    let words = parts.clone().flat_map(str::split_whitespace);
    let all = wholes.into_iter().flatten().chain(parts).chain(words);
    all.filter(|word| {
        (1..=LONGEST_PATH).contains(&word.len())
            && !word.contains('{')
            && word.parse::<f64>().is_err()
            && !SYSTEM_FOLDERS
                .iter()
                .any(|folder| Path::new(word).starts_with(folder))
    })
}

/// A word with a short extension, or a path that says where it begins.
pub(super) fn looks_like_a_file(word: &str) -> bool {
    let is_extension = |text: &str| {
        (2..=7).contains(&text.len())
            && text.starts_with(|c: char| c.is_ascii_alphabetic())
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && (text == text.to_lowercase() || text == text.to_uppercase())
    };
    let extension = word.rsplit_once('.').map(|(_, extension)| extension);
    let is_path = ["/", "./", "../", ".\\", "~/"]
        .iter()
        .any(|start| word.starts_with(start));
    let is_something_else = word.starts_with('-')
        || word.contains(['{', ';', '=', ','])
        || word.contains("://")
        || word.parse::<f64>().is_ok();
    (extension.is_some_and(is_extension) || is_path) && !is_something_else
}

fn is_log(path: &str) -> bool {
    let name = file_name(path.trim_end_matches(['/', '\\'])).to_ascii_lowercase();
    name.ends_with(".log") || ["log", "logs", "log.txt"].contains(&name.as_str())
}

fn hash_of_folder(folder: &Path) -> Option<String> {
    let entry = |path: &PathBuf| {
        let name = path.strip_prefix(folder).unwrap_or(path).to_string_lossy();
        (name.replace('\\', "/"), hash_of_file(path))
    };
    let entries: Vec<_> = files_of_folder(folder)?.iter().map(entry).collect();
    Some(Fingerprint::of(&entries).to_string())
}

/// In order, and without hidden files, logs and caches. There are none for a folder that is large,
/// or that other programs work in.
fn files_of_folder(folder: &Path) -> Option<Vec<PathBuf>> {
    let real = folder.canonicalize().ok()?;
    let workplaces = [
        env::current_dir().ok(),
        Some(env::temp_dir()),
        env::home_dir(),
    ];
    let mut workplaces = workplaces.into_iter().flatten().flat_map(fs::canonicalize);
    if workplaces.any(|workplace| workplace.starts_with(&real)) {
        return None;
    }
    let (mut files, mut folders, mut entries) = (Vec::new(), vec![folder.to_owned()], 0);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).ok()?.flatten() {
            let (name, path) = (
                entry.file_name().to_string_lossy().into_owned(),
                entry.path(),
            );
            if name.starts_with('.') || name == "__pycache__" || is_log(&name) {
                continue;
            }
            entries += 1;
            if entries > MOST_FOLDER_ENTRIES || name == "hivetune.db" {
                return None;
            }
            if path.is_dir() {
                folders.push(path);
            } else if path.is_file() {
                files.push(path);
            }
        }
    }
    files.sort();
    Some(files)
}

#[cfg(all(test, unix))]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::arena::PlayerSpec;

    fn engine(folder: &Path, text: &str) -> EngineSpec {
        let text = text.replace("HERE", &folder.to_string_lossy());
        let text = format!("{text} '@directory={}'", folder.display());
        let mut engine = PlayerSpec::of_engine(&text).unwrap().0;
        if let Some(template) = &mut Arc::make_mut(&mut engine.setup).template {
            template.text = Some("<net path=\"nets/w.json\"/>{params}".to_owned());
        }
        engine
    }

    fn folder_with(weights: &str) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("nets")).unwrap();
        fs::write(folder.path().join("e.sh"), "").unwrap();
        for name in ["nets/w.json", "my net", "mine.py", "e.log"] {
            fs::write(folder.path().join(name), weights).unwrap();
        }
        folder
    }

    #[test]
    fn a_build_follows_the_content_of_a_named_file_and_not_its_place() {
        let [first, same, other] = ["1", "1", "2"].map(folder_with);
        for command in [
            "sh e.sh --weights nets/w.json",
            "sh HERE/e.sh nets/w.json",
            "sh e.sh --weights=nets/w.json",
            "sh e.sh -wnets/w.json",
            "sh e.sh '--weights=my net'",
            "sh e.sh --set depth:2,net:nets/w.json,{params}",
            "sh e.sh --model nets",
            "sh e.sh @Book=nets/w.json",
            "sh e.sh @env.NET=HERE/nets/w.json",
            "sh e.sh {file} @template=t.in",
            "sh -c 'sh e.sh <nets/w.json 2>/dev/stderr'",
            "sh mine.py",
            "sh -m mine",
        ] {
            let build = |folder: &tempfile::TempDir| {
                engine(folder.path(), command).build_on_disk().unwrap()
            };
            assert_eq!(build(&first), build(&same), "{command}");
            assert_ne!(build(&first), build(&other), "{command}");
        }
        let [first, other] = [first, other].map(|folder| {
            engine(folder.path(), "sh e.sh e.log")
                .build_on_disk()
                .unwrap()
        });
        assert_eq!(first, other);
    }

    #[test]
    fn a_missing_file_counts_and_a_variable_s_value_is_in_no_name() {
        let folder = folder_with("1");
        let engine = engine(folder.path(), "sh e.sh uhp new.xml @env.NET=nets/w.json");
        let before = engine.build_on_disk().unwrap();
        let names: Vec<_> = before.files.iter().flat_map(FileHashes::keys).collect();
        assert!(
            names
                .iter()
                .all(|name| name.starts_with("$NET") || *name == "new.xml")
        );
        fs::write(folder.path().join("new.xml"), "").unwrap();
        let after = engine.build_beside(Some(&before)).unwrap();
        assert_eq!(before.changed_file(&after), Some("new.xml"));
    }
}
