//! Which build of an engine plays: its program, and the files that it reads.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fmt, io};

use serde::{Deserialize, Serialize};

use super::{EngineSpec, Fingerprint};
use crate::formats::command_line;

/// An argument with such an extension is the engine's code.
const SCRIPT_EXTENSIONS: [&str; 12] = [
    "py", "pyz", "js", "mjs", "jar", "dll", "exe", "sh", "rb", "pl", "lua", "jl",
];
/// These differ from machine to machine, and are no part of the script that they run.
const INTERPRETERS: [&str; 14] = [
    "python", "pypy", "py", "node", "java", "dotnet", "mono", "wine", "sh", "bash", "ruby", "perl",
    "lua", "julia",
];

/// The SHA-256 of each file, by the name that the engine is given for it. The hash is empty for a
/// file that is missing or cannot be read.
pub type FileHashes = BTreeMap<String, String>;

/// This is a stored format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Build {
    /// The SHA-256 of its program. For several files it is that of their hashes.
    pub hash: String,
    /// What it calls itself. There is none if that depends on its values, or is not known.
    pub id: Option<String>,
    /// The other files that it reads, if they have been looked at.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub files: Option<FileHashes>,
}

impl Build {
    /// An id or a file that either lacks tells nothing.
    pub fn differs_from(&self, other: &Self) -> bool {
        let ids = self.id.as_ref().zip(other.id.as_ref());
        self.hash != other.hash
            || ids.is_some_and(|(ours, theirs)| ours != theirs)
            || self.changed_file(other).is_some()
    }

    /// The name of a file that has other content in `other`.
    pub fn changed_file(&self, other: &Self) -> Option<&str> {
        let (ours, theirs) = self.files.as_ref().zip(other.files.as_ref())?;
        let differs = |(name, hash): &(&String, &String)| {
            theirs.get(*name).is_some_and(|other| other != *hash)
        };
        ours.iter().find(differs).map(|(name, _)| name.as_str())
    }
}

impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(id) = &self.id {
            write!(f, "`{id}` with ")?;
        }
        write!(f, "SHA-256 {:.16}", self.hash)
    }
}

impl EngineSpec {
    /// Where the engine finds the file at `path`.
    pub(super) fn locate(&self, path: &str) -> PathBuf {
        Path::new(self.setup.directory.as_deref().unwrap_or("")).join(path)
    }

    /// The program's file, as an absolute path.
    pub fn program(&self) -> io::Result<PathBuf> {
        let name = self.command.first().map_or("", String::as_str);
        let directory = std::path::absolute(self.locate("."))?;
        if !directory.is_dir() {
            let directory = directory.display();
            return Err(io::Error::other(format!("there is no folder {directory}")));
        }
        which::which_in(name, env::var_os("PATH"), &directory).map_err(|_| {
            io::Error::other(
                match (directory.join(name).is_file(), file_name(name) == name) {
                    (true, true) => {
                        let here = command_line::quote(&format!("./{name}"));
                        format!("it is not on the path; for the file here, write {here}")
                    }
                    (true, false) => "the file is not executable".to_owned(),
                    (false, true) => "it is not on the path".to_owned(),
                    (false, false) => "there is no such file".to_owned(),
                },
            )
        })
    }

    fn scripts(&self) -> impl Iterator<Item = &String> {
        self.command.iter().skip(1).filter(|word| is_script(word))
    }

    /// The file name of its script, or else of its program.
    pub fn short_name(&self) -> &str {
        let word = self.scripts().next().or(self.command.first());
        word.map_or("", |word| file_name(word))
    }

    /// Its program and scripts, without an interpreter.
    pub(super) fn code_files(&self) -> io::Result<Vec<PathBuf>> {
        let program = self.program()?;
        let scripts = self.scripts().map(|word| self.locate(word));
        let mut files: Vec<_> = scripts.filter(|path| path.is_file()).collect();
        if files.is_empty() || !is_interpreter(&program) {
            files.insert(0, program);
        }
        Ok(files)
    }

    /// A file that can be run but not read has an empty hash.
    fn code_hash(&self) -> io::Result<String> {
        let files = self.code_files()?;
        let mut hashes: Vec<_> = files.iter().map(|path| hash_of_file(path)).collect();
        Ok(match hashes.len() {
            1 => hashes.remove(0),
            _ => Fingerprint::of_bytes(hashes.join(" ").as_bytes()).to_string(),
        })
    }

    /// Its build as its files show it, without starting it.
    pub fn build_on_disk(&self) -> io::Result<Build> {
        Ok(Build {
            hash: self.code_hash()?,
            id: None,
            files: Some(self.input_hashes()),
        })
    }

    /// The same, but only with those of its files that the `earlier` build has.
    pub fn build_beside(&self, earlier: Option<&Build>) -> io::Result<Build> {
        let files = earlier.and_then(|build| build.files.as_ref());
        Ok(Build {
            hash: self.code_hash()?,
            id: None,
            files: files.map(|files| self.hashes_again(files)),
        })
    }

    /// A hash of all the text that it is started with, but for its values and for where its
    /// code is on this machine. It is part of a stored key.
    pub(super) fn shape(&self) -> String {
        let words = self.command.iter().enumerate().map(|(place, word)| {
            let is_code = place == 0 || is_script(word);
            if is_code { file_name(word) } else { word }
        });
        let words: Vec<_> = words.collect();
        let setup = &self.setup;
        let file = (setup.file_name(), setup.plain_template_text());
        let names = self.are_names_arguments().then_some(&setup.names);
        Fingerprint::of(&(words, &setup.env, &setup.params, file, names)).to_string()
    }

    /// The same for all the players that differ only in their options and values.
    pub fn key(&self) -> String {
        serde_json::json!([self.setup.directory, self.command, self.shape()]).to_string()
    }
}

pub(super) fn file_name(word: &str) -> &str {
    word.rsplit(['/', '\\']).next().unwrap_or(word)
}

pub(super) fn is_script(word: &str) -> bool {
    let is_of_code = |(_, extension): (&str, &str)| {
        SCRIPT_EXTENSIONS.contains(&extension.to_ascii_lowercase().as_str())
    };
    !word.contains('{') && !word.starts_with('-') && word.rsplit_once('.').is_some_and(is_of_code)
}

pub(super) fn is_interpreter(program: &Path) -> bool {
    let stem = program.file_stem().unwrap_or_default().to_string_lossy();
    INTERPRETERS.contains(&stem.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}

/// It is empty for a file that cannot be read.
pub(super) fn hash_of_file(path: &Path) -> String {
    Fingerprint::of_file(path).map_or(String::new(), |hash| hash.to_string())
}
