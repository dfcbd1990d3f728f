//! Tells the format of a text by what it holds.

use std::io::Read;

use super::list::{self, Preamble};
use super::{Line, Parsed, RecordError, Sink, analysis_tree, notation, pgn, sgf};
use crate::formats::lines::Lines;
use crate::formats::table;
use crate::hive::GameType;

/// How far down a file, blank lines aside, its first game may begin.
const MAX_TITLE_LINES: usize = 100;
const NO_GAME: &str = "no game found: expected Boardspace SGF, Hive PGN, an analysis of \
                       hivegame.com, UHP game strings or moves";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Expected {
    Games,
    /// A text with no game is no error.
    Anything,
}

/// Hands over every game of a text that `name` stands for in messages. A bad game is one error,
/// and the rest are still read.
///
/// A game that names no game type gets `game_type`, or else the one that its pieces show.
pub fn read_from(
    name: &str,
    input: impl Read,
    game_type: Option<GameType>,
    mut each: impl FnMut(Result<Parsed, RecordError>),
) {
    read_text(name, input, game_type, Expected::Games, &mut each);
}

pub(super) fn read_text(
    name: &str,
    mut input: impl Read,
    game_type: Option<GameType>,
    expected: Expected,
    each: &mut dyn FnMut(Result<Parsed, RecordError>),
) {
    let named = |problem| RecordError {
        file: name.to_owned(),
        problem,
    };
    let (mut source, mut failure) = (Lines::new(&mut input as &mut dyn Read), None);
    let lines = (1..).zip(&mut source).map_while(|(number, line)| {
        let line = line.map_err(|error| failure = Some(format!("line {number}: {error}")));
        Some((number, line.ok()?))
    });
    let is_known = read_lines(&mut lines.fuse(), game_type, &mut |game| {
        each(game.map_err(named))
    });
    if let Some(warning) = source.warning().filter(|_| is_known) {
        tracing::warn!("{name}: {warning}");
    }
    match failure {
        Some(problem) => each(Err(named(problem))),
        None if !is_known && expected == Expected::Games => each(Err(named(NO_GAME.to_owned()))),
        None => {}
    }
}

/// Returns false if no line near the top begins a game in any format.
fn read_lines(
    lines: &mut dyn Iterator<Item = Line>,
    game_type: Option<GameType>,
    sink: Sink,
) -> bool {
    let mut lines = lines.peekable();
    let (mut titles, mut preamble) = (0, Preamble::default());
    while let Some((number, line)) = lines.next().filter(|_| titles < MAX_TITLE_LINES) {
        while lines.next_if(|(_, next)| next.trim().is_empty()).is_some() {}
        let (text, next) = (line.trim(), lines.peek().map_or("", |(_, next)| next));
        // A first move alone may be a whole opening, or the start of one game with a move a line.
        let is_pgn =
            pgn::begins(text) || (notation::is_first_move(text) && notation::is_later_move(next));
        let (is_sgf, is_list) = (sgf::begins(text), list::begins(text));
        if !(is_sgf || is_pgn || is_list || analysis_tree::begins(text, next)) {
            titles += usize::from(!text.starts_with('#') && !table::is_blank(text));
            preamble.add(text);
            continue;
        }
        let lines = [(number, line)].into_iter().chain(lines);
        if is_sgf {
            sgf::read(lines, sink);
        } else if is_pgn {
            pgn::read(lines, game_type, sink);
        } else if is_list {
            list::read(lines, preamble, game_type, sink);
        } else {
            return analysis_tree::read(lines, game_type).map(sink).is_some();
        }
        return true;
    }
    false
}
