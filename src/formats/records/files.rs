//! Finds the records in files, folders and zip archives.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use super::archive::{self, Archive, ArchiveError};
use super::read::{Expected, read_text};
use super::{Parsed, RecordError};
use crate::formats::text::{self, MEGABYTE, excerpt};
use crate::hive::GameType;

/// What is taken from a folder or an archive. A file that is named directly may be called anything.
const EXTENSIONS: [&str; 8] = ["sgf", "pgn", "txt", "uhp", "csv", "tsv", "json", "zip"];
/// An archive that comes through a pipe is held in memory.
const MAX_PIPED_ARCHIVE_BYTES: u64 = 256 * MEGABYTE;

/// Hands over every game of a file, or of a folder and its subfolders in the order of their names.
/// A bad game or file is one error, and the rest are still read.
///
/// A game that names no game type gets `game_type`, or else the one that its pieces show.
pub fn read(
    path: &Path,
    game_type: Option<GameType>,
    mut each: impl FnMut(Result<Parsed, RecordError>),
) {
    let mut search = Search::new(game_type, &mut each);
    if path.is_dir() {
        search.folder(path);
    } else {
        search.file(path, Expected::Games);
    }
}

/// As [`read`], from a stream that `name` stands for in messages.
pub fn read_stream(
    name: &str,
    mut input: impl Read,
    game_type: Option<GameType>,
    mut each: impl FnMut(Result<Parsed, RecordError>),
) {
    let mut search = Search::new(game_type, &mut each);
    match first_bytes(&mut input) {
        Ok(start) => search.stream(name, start, input, Expected::Games),
        Err(error) => search.fail(name, error),
    }
}

/// The files that [`read`] would open.
pub fn files_in(path: &Path) -> Vec<PathBuf> {
    if !path.is_dir() {
        return vec![path.to_owned()];
    }
    let mut files = Vec::new();
    list_folder(path, &mut files, &mut |_, _| {});
    files
}

struct Search<'a> {
    game_type: Option<GameType>,
    each: &'a mut dyn FnMut(Result<Parsed, RecordError>),
    /// The name and size of each file of the folder. An archive often lies beside what was
    /// unpacked from it, and those games count once.
    unpacked: HashSet<(OsString, u64)>,
    /// How many games and errors have been handed over.
    found: usize,
}

impl<'a> Search<'a> {
    fn new(
        game_type: Option<GameType>,
        each: &'a mut dyn FnMut(Result<Parsed, RecordError>),
    ) -> Self {
        Self {
            game_type,
            each,
            unpacked: HashSet::new(),
            found: 0,
        }
    }

    fn fail(&mut self, name: &str, problem: impl ToString) {
        self.found += 1;
        (self.each)(Err(RecordError {
            file: name.to_owned(),
            problem: problem.to_string(),
        }));
    }

    fn text(&mut self, name: &str, input: impl Read, expected: Expected) {
        read_text(name, input, self.game_type, expected, &mut |game| {
            self.found += 1;
            (self.each)(game);
        });
    }

    fn folder(&mut self, folder: &Path) {
        let mut files = Vec::new();
        list_folder(folder, &mut files, &mut |path, error| {
            self.fail(&path.to_string_lossy(), error);
        });
        let identity =
            |path: &PathBuf| Some((path.file_name()?.to_owned(), path.metadata().ok()?.len()));
        self.unpacked = files.iter().filter_map(identity).collect();
        for path in &files {
            self.file(path, expected_of(path));
        }
        if self.found == 0 {
            self.fail(&folder.to_string_lossy(), nothing_in("folder"));
        }
    }

    fn file(&mut self, path: &Path, expected: Expected) {
        let name = path.to_string_lossy();
        match File::open(path).and_then(|mut file| Ok((first_bytes(&mut file)?, file))) {
            Ok((start, file)) if archive::begins(&start) && path.is_file() => {
                self.archive(&name, BufReader::new(file), expected);
            }
            Ok((start, file)) => self.stream(&name, start, file, expected),
            Err(error) => self.fail(&name, error),
        }
    }

    fn stream(&mut self, name: &str, mut start: Vec<u8>, rest: impl Read, expected: Expected) {
        if !archive::begins(&start) {
            return self.text(name, start.as_slice().chain(rest), expected);
        }
        match rest.take(MAX_PIPED_ARCHIVE_BYTES).read_to_end(&mut start) {
            Ok(_) if start.len() as u64 > MAX_PIPED_ARCHIVE_BYTES => {
                let limit = text::size(MAX_PIPED_ARCHIVE_BYTES);
                self.fail(
                    name,
                    format!("a zip archive in a pipe may have {limit}; name its file"),
                );
            }
            Ok(_) => self.archive(name, Cursor::new(start), expected),
            Err(error) => self.fail(name, error),
        }
    }

    fn archive(&mut self, name: &str, input: impl Read + Seek, expected: Expected) {
        let before = self.found;
        match self.entries(name, input) {
            Ok(()) if self.found == before && expected == Expected::Games => {
                self.fail(name, nothing_in("archive"));
            }
            Ok(()) => {}
            Err(error) => self.fail(name, error),
        }
    }

    fn entries(&mut self, name: &str, input: impl Read + Seek) -> Result<(), ArchiveError> {
        let mut archive = Archive::open(input)?;
        for entry in archive.entries(may_hold_records)? {
            let path = Path::new(&entry.name);
            let file_name = path.file_name().unwrap_or_default().to_owned();
            if self.unpacked.contains(&(file_name, entry.bytes)) {
                continue;
            }
            let name = format!("{name}: {}", excerpt(&entry.name));
            if has_extension(path, "zip") {
                self.fail(
                    &name,
                    "an archive inside another is not read; unpack the outer one",
                );
                continue;
            }
            match archive.contents(&entry) {
                Ok(contents) => self.text(&name, contents, expected_of(path)),
                // Damage ends the archive, so that false sizes cannot add up.
                Err(error) => {
                    self.fail(
                        &name,
                        format!("{error}; the rest of the archive is not read"),
                    );
                    break;
                }
            }
        }
        Ok(())
    }
}

fn first_bytes(input: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    input
        .take(archive::SIGNATURE_BYTES)
        .read_to_end(&mut start)?;
    Ok(start)
}

fn nothing_in(place: &str) -> String {
    let extensions = EXTENSIONS.join(", ");
    format!("the {place} has no records in a file ending in {extensions}")
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

fn may_hold_records(path: &Path) -> bool {
    EXTENSIONS.iter().any(|known| has_extension(path, known))
}

/// Of a file that was found, and not named. Most JSON files and archives hold other things.
fn expected_of(path: &Path) -> Expected {
    if has_extension(path, "json") || has_extension(path, "zip") {
        Expected::Anything
    } else {
        Expected::Games
    }
}

/// Links to folders are not followed, since they can form a loop.
fn list_folder(folder: &Path, files: &mut Vec<PathBuf>, fail: &mut dyn FnMut(&Path, io::Error)) {
    let paths = match visible_entries(folder) {
        Ok(paths) => paths,
        Err(error) => return fail(folder, error),
    };
    for path in paths {
        if path.is_dir() && !path.is_symlink() {
            list_folder(&path, files, fail);
        } else if may_hold_records(&path) && path.is_file() {
            files.push(path);
        }
    }
}

fn visible_entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if !entry.file_name().as_encoded_bytes().starts_with(b".") {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}
