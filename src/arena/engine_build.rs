//! Which files an engine is, and which build of it they are.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;
use std::{env, fmt};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::EngineSpec;

/// An argument with such an extension is part of the engine, unlike its logs and settings.
const SCRIPT_EXTENSIONS: [&str; 12] = [
    "py", "pyz", "js", "mjs", "jar", "dll", "exe", "sh", "rb", "pl", "lua", "jl",
];
/// These differ from machine to machine, and are no part of the script that they run.
const INTERPRETERS: [&str; 14] = [
    "python", "pypy", "py", "node", "java", "dotnet", "mono", "wine", "sh", "bash", "ruby", "perl",
    "lua", "julia",
];

/// This is a stored format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Build {
    /// The SHA-256 of its program. For several files it is that of their hashes.
    pub hash: String,
    /// What it calls itself. There is none if that depends on its values, or is not known.
    pub id: Option<String>,
}

impl Build {
    /// An id that either lacks tells nothing.
    pub fn differs_from(&self, other: &Self) -> bool {
        let ids = self.id.as_ref().zip(other.id.as_ref());
        self.hash != other.hash || ids.is_some_and(|(ours, theirs)| ours != theirs)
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
                        format!("it is not on the path; for the file here, write ./{name}")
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

    /// Its build as its files show it, without starting it. A file that can be run but not read
    /// has an empty hash.
    pub fn build_on_disk(&self) -> io::Result<Build> {
        let program = self.program()?;
        let scripts = self.scripts().map(|word| self.locate(word));
        let mut files = Vec::from_iter(scripts.filter(|path| path.is_file()));
        if files.is_empty() || !is_interpreter(&program) {
            files.insert(0, program);
        }
        let mut hashes = Vec::from_iter(files.iter().map(|it| hash_of(it).unwrap_or_default()));
        let hash = match hashes.len() {
            1 => hashes.remove(0),
            _ => hex::encode(Sha256::digest(hashes.join(" "))),
        };
        Ok(Build { hash, id: None })
    }

    /// A hash of all the text that it is started with, but for its values and for where its
    /// files are on this machine.
    pub(super) fn shape(&self) -> String {
        let words = self.command.iter().enumerate();
        let words = Vec::from_iter(words.map(|(place, word)| {
            let is_code = place == 0 || is_script(word);
            if is_code { file_name(word) } else { word }
        }));
        let setup = &self.setup;
        let file = (setup.file_name(), setup.template_text());
        let names = self.are_names_arguments().then_some(&setup.names);
        let all = serde_json::json!([words, setup.env, setup.params, file, names]);
        hex::encode(Sha256::digest(all.to_string()))
    }

    /// The same for all the players that differ only in their options and values.
    pub fn key(&self) -> String {
        serde_json::json!([self.setup.directory, self.command, self.shape()]).to_string()
    }
}

fn file_name(word: &str) -> &str {
    word.rsplit(['/', '\\']).next().unwrap_or(word)
}

fn is_script(word: &str) -> bool {
    let extension = word.rsplit_once('.').map(|it| it.1.to_ascii_lowercase());
    !word.contains('{')
        && !word.starts_with('-')
        && extension.is_some_and(|it| SCRIPT_EXTENSIONS.contains(&it.as_str()))
}

fn is_interpreter(program: &Path) -> bool {
    let stem = program.file_stem().unwrap_or_default().to_string_lossy();
    INTERPRETERS.contains(&stem.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}

/// It is asked for every game, so a file is read again only once it looks different.
fn hash_of(path: &Path) -> io::Result<String> {
    static KNOWN: Mutex<BTreeMap<PathBuf, (Stamp, String)>> = Mutex::new(BTreeMap::new());
    let stamp = stamp(&fs::metadata(path)?)?;
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, hash)) = known.get(path).filter(|(then, _)| *then == stamp) {
        return Ok(hash.clone());
    }
    let mut hash = Sha256::new();
    add_file(&mut hash, path)?;
    let hash = hex::encode(hash.finalize());
    known.insert(path.to_owned(), (stamp, hash.clone()));
    Ok(hash)
}

fn add_file(hash: &mut Sha256, path: &Path) -> io::Result<()> {
    let (mut file, mut buffer) = (File::open(path)?, vec![0; 1 << 16]);
    while let read @ 1.. = file.read(&mut buffer)? {
        hash.update(&buffer[..read]);
    }
    Ok(())
}

type Stamp = (u64, SystemTime, [i64; 2]);

fn stamp(metadata: &fs::Metadata) -> io::Result<Stamp> {
    // A copy may keep its original's time of modification, but not this one.
    #[cfg(unix)]
    let changed = {
        use std::os::unix::fs::MetadataExt;
        [metadata.ctime(), metadata.ctime_nsec()]
    };
    #[cfg(not(unix))]
    let changed = [0; 2];
    Ok((metadata.len(), metadata.modified()?, changed))
}
