//! Finds the files, and tells their formats by what they hold.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{Line, Parsed, Problem, RecordError, Sink, list, pgn, sgf};
use crate::formats::lines::Lines;

/// What is taken from a folder. A file that is named directly may be called anything.
const EXTENSIONS: [&str; 6] = ["sgf", "pgn", "txt", "uhp", "csv", "tsv"];
/// How far down a file, blank lines aside, its first game may begin.
const MAX_TITLE_LINES: usize = 100;

/// Hands over every game of a file, or of a folder and its subfolders in the order of their names.
/// A bad game or file is one error, and the rest are still read.
pub fn read(path: &Path, mut each: impl FnMut(Result<Parsed, RecordError>)) {
    if !path.is_dir() {
        read_file(path, &mut each);
    } else if read_folder(path, &mut each) == 0 {
        let problem = format!("the folder has no file ending in {}", EXTENSIONS.join(", "));
        each(Err(error_at(path, problem)));
    }
}

/// As [`read`], from a stream that `name` stands for in messages.
pub fn read_from(name: &str, input: impl Read, mut each: impl FnMut(Result<Parsed, RecordError>)) {
    let named = |problem| RecordError {
        file: name.to_owned(),
        problem,
    };
    let mut failure = None;
    let numbered = (1..).zip(Lines::new(input));
    let lines = numbered.map_while(|(number, line)| {
        let line = line.map_err(|error| failure = Some(format!("line {number}: {error}")));
        Some((number, line.ok()?))
    });
    let is_known = read_lines(lines.fuse(), &mut |game| each(game.map_err(named)));
    let unknown = || "no game found: expected Boardspace SGF, Hive PGN or UHP game strings".into();
    if let Some(problem) = failure.or((!is_known).then(unknown)) {
        each(Err(named(problem)));
    }
}

/// Returns false if no line near the top begins a game in any format.
fn read_lines(mut lines: impl Iterator<Item = Line>, sink: Sink) -> bool {
    let mut titles = 0;
    while let Some(first) = lines.next().filter(|_| titles < MAX_TITLE_LINES) {
        let text = first.1.trim();
        let reader: fn(&mut dyn Iterator<Item = Line>, Sink) = if text.is_empty() {
            continue;
        } else if sgf::begins(text) {
            sgf::read
        } else if pgn::begins(text) {
            pgn::read
        } else if list::begins(text) {
            list::read
        } else {
            titles += usize::from(!text.starts_with('#'));
            continue;
        };
        reader(&mut [first].into_iter().chain(lines), sink);
        return true;
    }
    false
}

fn read_file(path: &Path, each: &mut dyn FnMut(Result<Parsed, RecordError>)) {
    match File::open(path) {
        Ok(file) => read_from(&path.to_string_lossy(), file, each),
        Err(error) => each(Err(error_at(path, error.to_string()))),
    }
}

/// Returns how many files it tried. Links to folders are not followed, since they can form a loop.
fn read_folder(folder: &Path, each: &mut dyn FnMut(Result<Parsed, RecordError>)) -> usize {
    let paths = match visible_entries(folder) {
        Ok(paths) => paths,
        Err(error) => {
            each(Err(error_at(folder, error.to_string())));
            return 1;
        }
    };
    let mut files = 0;
    for path in paths {
        let extension = path.extension().unwrap_or_default();
        let is_record = (EXTENSIONS.iter()).any(|known| extension.eq_ignore_ascii_case(known));
        if path.is_dir() && !path.is_symlink() {
            files += read_folder(&path, each);
        } else if is_record && path.is_file() {
            read_file(&path, each);
            files += 1;
        }
    }
    files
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

fn error_at(path: &Path, problem: Problem) -> RecordError {
    let file = path.display().to_string();
    RecordError { file, problem }
}
