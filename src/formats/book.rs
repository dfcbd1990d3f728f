//! Book files and rules files, and getting a run or match its openings.

mod lines;
mod tables;

use std::path::Path;

use anyhow::Context as _;

pub use lines::{parse, write};

use super::text::{self, MEGABYTE};
use crate::openings::{
    Book, BookSource, Candidates, Context, DEFAULT_MAX_BALANCE, Purpose, Recipe, Rules, Settings,
    Source,
};

const MAX_BOOK_BYTES: u64 = 64 * MEGABYTE;

/// Reads a book file and keeps the lines that suit `rules` and `context`.
pub fn read(path: &Path, rules: &Rules, context: Option<Context>) -> anyhow::Result<Book> {
    let text = text::read(path, MAX_BOOK_BYTES)?;
    read_text(&path.display().to_string(), &text, rules, context)
}

/// As [`read`], for a path or an upload.
pub fn read_source(
    source: &BookSource,
    rules: &Rules,
    context: Option<Context>,
) -> anyhow::Result<Book> {
    match source {
        BookSource::Path(path) => read(Path::new(path), rules, context),
        BookSource::Upload { name, content } => read_text(name, content, rules, context),
    }
}

fn read_text(
    name: &str,
    text: &str,
    rules: &Rules,
    context: Option<Context>,
) -> anyhow::Result<Book> {
    let name = || name.to_owned();
    let book = parse(text).with_context(name)?;
    let queens = book
        .lines
        .iter()
        .filter(|line| line.opens_with_queen())
        .count();
    let mut book = book.select(rules, context).with_context(name)?;
    if queens > 0 {
        book.warnings.push(format!(
            "{}: left out {queens} of the openings for a queen on the first turn, \
             which the tournament rule forbids",
            name()
        ));
    }
    Ok(book)
}

/// Leaves out the lines that are too long for games of `max_plies`, with a warning.
pub fn within_ply_limit(book: Book, max_plies: u32) -> anyhow::Result<Book> {
    let before = book.lines.len();
    let mut book = book.within_ply_limit(max_plies)?;
    let left_out = before - book.lines.len();
    if left_out > 0 {
        book.warnings.push(format!(
            "left out {left_out} of the book's {before} openings, which are too long for the \
             ply limit of {max_plies}"
        ));
    }
    Ok(book)
}

/// The book that a run or a match stored, without any line that it could not play from. An earlier
/// version may have stored one that is too long, or that ends in what is now a repetition.
pub fn restore(text: &str, max_plies: u32) -> anyhow::Result<Book> {
    let book = parse(text)?.select(&Rules::default(), None)?;
    within_ply_limit(book, max_plies).inspect(log_warnings)
}

pub fn log_warnings(book: &Book) {
    for warning in &book.warnings {
        tracing::warn!("{warning}");
    }
}

/// Reads a TOML file that holds `require` and `avoid`.
pub fn read_rules(path: &Path) -> anyhow::Result<Rules> {
    let text = text::read(path, MEGABYTE)?;
    tables::parse(&text).with_context(|| path.display().to_string())
}

/// The book that a run's settings ask for, or `None` for random play.
/// `max_plies` is the least limit that any of the run's games has.
pub fn prepare(
    settings: &Settings,
    context: Context,
    seed: u64,
    max_plies: u32,
    stop: &dyn Fn() -> bool,
) -> anyhow::Result<Option<Book>> {
    settings.validate()?;
    let book = read_or_build(settings, context.clone(), seed, stop)?;
    let book = book
        .map(|book| within_ply_limit(book, max_plies))
        .transpose()?;
    let source = Source::new(context.game_type, seed, book.as_ref());
    if let [Some(tuning), Some(challenges), Some(proofs)] =
        [Purpose::Tuning, Purpose::Challenge, Purpose::Proof]
            .map(|purpose| source.book_lines(purpose))
    {
        tracing::info!(tuning, challenges, proofs, "shared out the book's openings");
    }
    Ok(book)
}

fn read_or_build(
    settings: &Settings,
    context: Context,
    seed: u64,
    stop: &dyn Fn() -> bool,
) -> anyhow::Result<Option<Book>> {
    let rules = settings.rules();
    if let Some(source) = &settings.book {
        return read_source(source, &rules, Some(context)).map(Some);
    }
    let Some(size) = settings.size_to_build() else {
        return Ok(None);
    };
    let recipe = Recipe {
        game_type: context.game_type,
        size,
        seed,
        candidates: Candidates::Random,
        rules,
        max_balance: DEFAULT_MAX_BALANCE,
    };
    let mut book = recipe.build(&|_| (), stop)?;
    let found = book.lines.len();
    if found < size as usize {
        book.warnings.push(format!(
            "the rules leave only {found} of the {size} openings wanted"
        ));
    }
    Ok(Some(book))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_book_loses_the_lines_that_its_run_could_not_play_from() {
        let start = "Base;InProgress;White[1];wS1;bS1 wS1-;wQ -wS1;bQ bS1-";
        let repeated = r";wA1 -wQ;bA1 bQ/;wA1 \wQ;bA2 bQ\;wA1 -wQ;bA1 bQ-;wA1 \wQ;bA1 bQ/;wA1 -wQ;bA2 bQ-;wA1 \wQ;bA2 bQ\";
        let text = format!("{start}{repeated}\n{start};wA1 -wQ\n{start}\n");
        let lengths = |max_plies| {
            let lines = restore(&text, max_plies).unwrap().lines;
            lines
                .iter()
                .map(|line| line.moves().len())
                .collect::<Vec<_>>()
        };
        assert_eq!(lengths(100), [5, 4]);
        assert_eq!(lengths(7), [4]);
    }
}
