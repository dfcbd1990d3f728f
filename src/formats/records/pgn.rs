//! Hive PGN: tags in brackets, numbered moves, comments in braces, and a result.

use super::notation::{game_type_of, is_first_move};
use super::replay::Replay;
use super::state::{State, Stated};
use super::{Line, Parsed, Problem, Record, Sink};
use crate::formats::text::excerpt;
use crate::hive::{GameType, MAX_PLIES};

/// The tags that a [`Record`] has fields for.
const OWN_TAGS: [&str; 3] = ["GameType", "Result", "Termination"];
const MAX_TAGS: usize = 100;
const MAX_TAG_BYTES: usize = 4096;

impl Record {
    /// Ends with a blank line, so that games can be joined into one file.
    pub fn to_pgn(&self) -> String {
        write(self)
    }
}

fn write(record: &Record) -> String {
    let result = record.result.map(|result| result.to_string());
    let unfinished = match record.board.ply() {
        0 => "NotStarted",
        _ => "InProgress",
    };
    let mut text = tag_line("GameType", &record.board.game_type().to_string());
    text.extend(
        record
            .tags
            .iter()
            .map(|(name, value)| tag_line(name, value)),
    );
    if let Some(termination) = &record.termination {
        text += &tag_line("Termination", termination);
    }
    text += &tag_line("Result", result.as_deref().unwrap_or(unfinished));
    text += "\n";
    for (number, played) in (1..).zip(record.board.move_strings()) {
        text += &format!("{number}. {played}\n");
    }
    text + &result.map_or("\n".into(), |result| format!("\n{result}\n\n"))
}

fn tag_line(name: &str, value: &str) -> String {
    let value = value.replace('\\', "\\\\").replace('"', "\\\"");
    format!("[{name} \"{}\"]\n", value.replace(char::is_control, " "))
}

pub(super) fn begins(line: &str) -> bool {
    parse_tag(line).is_some() || has_first_number(line)
}

fn has_first_number(line: &str) -> bool {
    let first_move = line.strip_prefix("1.").map(str::trim_start);
    first_move.is_some_and(|rest| rest.starts_with(['w', 'W']))
}

/// `game_type` serves the games that name none.
pub(super) fn read(lines: impl Iterator<Item = Line>, game_type: Option<GameType>, sink: Sink) {
    let mut game = PgnGame::default();
    let mut open_comment = None;
    for (number, line) in lines {
        let tag = parse_tag(line.trim()).filter(|_| open_comment.is_none());
        if let Some((name, value)) = tag {
            if game.has_body || game.tag(&name).is_some() {
                sink(std::mem::take(&mut game).finish(game_type));
            }
            if let Err(problem) = game.add_tag(name, value) {
                game.fail(number, &problem);
            }
        } else {
            let line = without_comments(&line, number, &mut open_comment);
            if game.is_followed_by(line.trim()) {
                sink(std::mem::take(&mut game).finish(game_type));
            }
            game.add_moves(number, &line);
        }
    }
    if let Some(number) = open_comment {
        game.fail(number, "the comment is never closed");
    }
    sink(game.finish(game_type));
}

#[derive(Default)]
struct PgnGame {
    tags: Vec<(String, String)>,
    /// Each with its line. They are played at the end, when all of the pieces are known.
    moves: Vec<Line>,
    /// The result that follows the moves.
    state: Option<State>,
    has_body: bool,
    failure: Option<Problem>,
}

impl PgnGame {
    fn tag(&self, name: &str) -> Option<&str> {
        let found = self
            .tags
            .iter()
            .find(|(key, _)| key.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.trim())
    }

    fn add_tag(&mut self, name: String, value: String) -> Result<(), Problem> {
        if self.tags.len() == MAX_TAGS || name.len() + value.len() > MAX_TAG_BYTES {
            return Err(format!(
                "a game may have {MAX_TAGS} tags of {MAX_TAG_BYTES} bytes each"
            ));
        }
        self.tags.push((name, value));
        Ok(())
    }

    fn fail(&mut self, line: usize, problem: &str) {
        self.failure
            .get_or_insert(format!("line {line}: {problem}"));
    }

    /// Whether `line` starts another game, with no tags to announce it.
    fn is_followed_by(&self, line: &str) -> bool {
        let is_start = has_first_number(line) || (self.tags.is_empty() && is_first_move(line));
        is_start && !self.moves.is_empty()
    }

    /// A move runs from one move number to the next, or to the end of the line.
    fn add_moves(&mut self, number: usize, line: &str) {
        self.has_body |= !line.trim().is_empty();
        let mut words = Vec::new();
        for mut word in line.split_whitespace() {
            if let Some(state) = State::parse(word) {
                self.state = Some(state);
                continue;
            }
            if word.starts_with(|c: char| c.is_ascii_digit()) {
                self.add_move(number, &std::mem::take(&mut words));
                word = word.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
            }
            words.push(word.trim_end_matches(['!', '?']));
        }
        self.add_move(number, &words);
    }

    /// Keeps no more than it takes to refuse a game or a move that is too long.
    fn add_move(&mut self, number: usize, words: &[&str]) {
        let text = excerpt(words.join(" ").trim());
        if !text.is_empty() && self.moves.len() <= MAX_PLIES as usize {
            self.moves.push((number, text));
        }
    }

    fn game_type(&self, given: Option<GameType>) -> Result<GameType, Problem> {
        let moves = self.moves.iter().map(|(_, text)| text.as_str());
        match self.tag("GameType") {
            Some(name) => name.parse().map_err(|error| format!("GameType: {error}")),
            None => Ok(given.unwrap_or_else(|| game_type_of(moves))),
        }
    }

    fn finish(mut self, game_type: Option<GameType>) -> Result<Parsed, Problem> {
        if let Some(problem) = self.failure {
            return Err(problem);
        }
        if self.moves.is_empty() && self.tag("GameType").is_none() {
            let first = self.tags.first().map_or("", |(name, _)| name);
            return Err(format!("no game follows the tag {}", excerpt(first)));
        }
        let mut replay = Replay::new(self.game_type(game_type)?);
        for (number, text) in &self.moves {
            let played = replay.play(text);
            played.map_err(|problem| format!("line {number}: {problem}"))?;
        }
        let termination = self.tag("Termination").filter(|text| !text.is_empty());
        let mut stated = Stated {
            result: None,
            termination: termination.map(str::to_owned),
        };
        let tag = self.tag("Result").filter(|text| !matches!(*text, "" | "?"));
        let tagged = tag.and_then(State::parse);
        if let Some(text) = tag
            && tagged.or(self.state).is_none()
            && replay.board().surrounded().is_none()
        {
            let text = excerpt(text);
            return Err(format!(
                "Result: \"{text}\" is not a result such as 1-0, Draw or *"
            ));
        }
        for state in [self.state, tagged].into_iter().flatten() {
            stated.add(state);
        }
        let mut parsed = replay.finish(stated);
        let is_own = |name: &str| OWN_TAGS.iter().any(|own| own.eq_ignore_ascii_case(name));
        self.tags.retain(|(name, _)| !is_own(name));
        parsed.record.tags = self.tags;
        Ok(parsed)
    }
}

fn parse_tag(line: &str) -> Option<(String, String)> {
    let inside = line.strip_prefix('[')?.strip_suffix(']')?.trim();
    let (name, value) = inside.split_once(char::is_whitespace)?;
    let value = value.trim();
    let quoted = value
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    let parts = quoted.unwrap_or(value).split("\\\\");
    let parts: Vec<String> = parts.map(|part| part.replace("\\\"", "\"")).collect();
    let is_name = name.chars().all(|c| c.is_alphanumeric() || c == '_');
    is_name.then(|| (name.to_owned(), parts.join("\\")))
}

/// `open` is the line on which a comment that is still open began.
fn without_comments(line: &str, number: usize, open: &mut Option<usize>) -> String {
    let mut kept = String::new();
    for character in line.chars() {
        match (character, *open) {
            ('}', Some(_)) => *open = None,
            (_, Some(_)) => {}
            ('{', None) => *open = Some(number),
            (';' | '%' | '#', None) => break,
            (_, None) => kept.push(character),
        }
    }
    kept
}
