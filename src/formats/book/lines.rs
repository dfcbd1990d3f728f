//! The text of a book.
//!
//! Each line is a game string or its moves alone, then perhaps a TOML inline table of tags and
//! rules. `#` starts a comment. The lines that start with `#:` together are a
//! TOML document with the format's version and the build report.

use std::fmt::Write as _;

use anyhow::{Context as _, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};

use super::tables;
use crate::formats::records::Row;
use crate::formats::text::excerpt;
use crate::openings::{self, Book, Conditions, Context, Line, Report, Rules};

const FORMAT: u32 = 1;
const HEADER_MARK: &str = "#:";
const MAX_PLIES: u32 = 1_000;

#[derive(Deserialize)]
struct Version {
    format: Option<u32>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Notes {
    #[serde(
        skip_serializing_if = "Vec::is_empty",
        deserialize_with = "one_or_many"
    )]
    tags: Vec<String>,
    #[serde(skip_serializing_if = "Conditions::is_empty")]
    require: Conditions<Context>,
    #[serde(skip_serializing_if = "Conditions::is_empty")]
    avoid: Conditions<Context>,
}

fn one_or_many<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a tag or a list of tags, in quotes")]
    enum Tags {
        One(String),
        Many(Vec<String>),
    }
    Ok(match Tags::deserialize(from)? {
        Tags::One(tag) => vec![tag],
        Tags::Many(tags) => tags,
    })
}

pub fn parse(text: &str) -> anyhow::Result<Book> {
    let report = parse_header(text)?;
    let mut lines = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let line = parse_line(line)
            .with_context(|| format!("line {number} ({})", excerpt(line.trim())))?;
        lines.extend(line);
    }
    ensure!(!lines.is_empty(), "the book has no openings");
    Ok(Book::new(lines, report))
}

fn parse_header(text: &str) -> anyhow::Result<Report> {
    // Other lines stay as blanks, so that an error has the file's line number.
    let lines = text
        .lines()
        .map(|line| line.trim_start().strip_prefix(HEADER_MARK));
    let header: String = lines
        .flat_map(|line| [line.unwrap_or_default(), "\n"])
        .collect();
    let header = header.trim_end();
    let damaged = || format!("the `{HEADER_MARK}` lines are damaged (a book can do without them)");
    let version: Version = tables::parse(header).with_context(damaged)?;
    match version.format {
        None | Some(FORMAT) => tables::parse(header).with_context(damaged),
        Some(other) => {
            bail!("the book has format {other}, but this hivetune reads format {FORMAT}")
        }
    }
}

fn parse_line(text: &str) -> anyhow::Result<Option<Line>> {
    let (game, rest) = text.split_at(text.find(['{', '#']).unwrap_or(text.len()));
    // A spreadsheet adds quotes and empty cells.
    let game = game
        .trim_matches(|letter: char| letter.is_whitespace() || matches!(letter, '"' | ',' | ';'));
    if game.is_empty() && !rest.starts_with('{') {
        return Ok(None);
    }
    let row = Row::find(game)
        .context("not a game string or a list of moves; start a title or a comment with #")?;
    let board = row.board().map_err(anyhow::Error::msg)?;
    ensure!(
        board.ply() <= MAX_PLIES,
        "an opening has at most {MAX_PLIES} plies"
    );
    let mut line = Line::new(&board);
    if rest.starts_with('{') {
        let mut table: toml::Table = format!("notes = {rest}")
            .parse()
            .map_err(|error: toml::de::Error| anyhow!("in the braces: {}", error.message()))?;
        let notes = table.remove("notes").map(tables::convert).transpose()?;
        let Notes {
            tags,
            require,
            avoid,
        } = notes.unwrap_or_default();
        let tags = tags
            .iter()
            .map(|tag| openings::tag(tag).map_err(anyhow::Error::msg));
        line.tags = tags.collect::<anyhow::Result<_>>()?;
        line.rules = Rules { require, avoid };
    }
    Ok(Some(line))
}

pub fn write(book: &Book) -> String {
    const PLAIN_DATA: &str = "strings, counts and parsed rules all fit in TOML";
    let mut text = format!(
        "# A hivetune opening book: one UHP game string a line.\n\
         # The marked lines record how it was built.\n\
         {HEADER_MARK} format = {FORMAT}\n"
    );
    for line in toml::to_string(&book.report).expect(PLAIN_DATA).lines() {
        text += format!("{HEADER_MARK} {line}").trim_end();
        text.push('\n');
    }
    for line in &book.lines {
        let _ = write!(text, "\n{line}");
        if !line.tags.is_empty() || !line.rules.is_empty() {
            let notes = Notes {
                tags: line.tags.clone(),
                require: line.rules.require.clone(),
                avoid: line.rules.avoid.clone(),
            };
            let _ = write!(text, " {}", toml::Value::try_from(notes).expect(PLAIN_DATA));
        }
    }
    text + "\n"
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::hive::{Board, GameType};
    use crate::seed::{self, Stream};

    fn random_line(random: &mut Stream) -> Line {
        let mut board = Board::new(GameType::ALL[random.random_range(0..8)]);
        for _ in 0..random.random_range(1..16) {
            let moves = board.legal_moves();
            board.play_unchecked(moves[random.random_range(0..moves.len())]);
        }
        let mut line = Line::new(&board);
        let tags = 0..random.random_range(0..3);
        line.tags = tags.map(|number| format!("tag-{number}")).collect();
        line
    }

    #[test]
    fn random_books_read_back_the_same() {
        for index in 0..30 {
            let random = &mut seed::stream(1, "books", [index, 0]);
            let lines: Vec<_> = (0..=index).map(|_| random_line(random)).collect();
            let book = Book::new(lines, Report::default());
            assert_eq!(parse(&write(&book)).unwrap(), book);
        }
    }
}
