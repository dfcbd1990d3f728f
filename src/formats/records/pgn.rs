//! Hive PGN: tags in brackets, numbered moves, comments in braces, and a result.

use super::replay::Replay;
use super::{Line, Parsed, Problem, Record, Sink};
use crate::formats::text::excerpt;
use crate::hive::{Board, GameType, Outcome};

const MAX_TAGS: usize = 100;
const MAX_TAG_BYTES: usize = 4096;

pub(super) fn write(record: &Record) -> String {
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
    text += &tag_line("Result", result.as_deref().unwrap_or(unfinished));
    text += "\n";
    let mut board = Board::new(record.board.game_type());
    for (number, played) in (1..).zip(record.board.moves()) {
        text += &format!("{number}. {}\n", board.move_string(played));
        board.play_unchecked(played);
    }
    text + &result.map_or("\n".into(), |result| format!("\n{result}\n\n"))
}

fn tag_line(name: &str, value: &str) -> String {
    let value = value.replace('\\', "\\\\").replace('"', "\\\"");
    format!("[{name} \"{}\"]\n", value.replace(char::is_control, " "))
}

pub(super) fn begins(line: &str) -> bool {
    let first_move = line.strip_prefix("1.").map(str::trim_start);
    parse_tag(line).is_some() || first_move.is_some_and(|rest| rest.starts_with(['w', 'W']))
}

pub(super) fn read(lines: &mut dyn Iterator<Item = Line>, sink: Sink) {
    let mut game = Game::default();
    let mut open_comment = None;
    for (number, line) in lines {
        let tag = parse_tag(line.trim()).filter(|_| open_comment.is_none());
        let step = if let Some((name, value)) = tag {
            if game.has_body || game.tag(&name).is_some() {
                sink(std::mem::take(&mut game).finish());
            }
            game.add_tag(name, value)
        } else {
            game.add_moves(&without_comments(&line, number, &mut open_comment))
        };
        if let Err(problem) = step {
            game.failure
                .get_or_insert(format!("line {number}: {problem}"));
        }
    }
    if let Some(number) = open_comment {
        (game.failure).get_or_insert(format!("line {number}: the comment is never closed"));
    }
    sink(game.finish());
}

#[derive(Default)]
struct Game {
    tags: Vec<(String, String)>,
    replay: Option<Replay>,
    result: Option<Outcome>,
    has_body: bool,
    failure: Option<Problem>,
}

impl Game {
    fn tag(&self, name: &str) -> Option<&str> {
        let found = (self.tags.iter()).find(|(key, _)| key.eq_ignore_ascii_case(name));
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

    /// A move runs from one move number to the next, or to the end of the line.
    fn add_moves(&mut self, line: &str) -> Result<(), Problem> {
        self.has_body |= !line.trim().is_empty();
        if self.failure.is_some() {
            return Ok(());
        }
        let mut words = Vec::new();
        for mut word in line.split_whitespace() {
            if let Some(result) = parse_result(word) {
                self.result = result;
                continue;
            }
            if word.starts_with(|c: char| c.is_ascii_digit()) {
                self.play(&mut words)?;
                word = word.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
            }
            words.push(word.trim_end_matches(['!', '?']));
        }
        self.play(&mut words)
    }

    fn play(&mut self, words: &mut Vec<&str>) -> Result<(), Problem> {
        let text = std::mem::take(words).join(" ");
        if text.trim().is_empty() {
            return Ok(());
        }
        let replay = self.take_replay()?;
        self.replay.insert(replay).play(&text)
    }

    /// As in Mzinga, a game that names no game type is Base.
    fn take_replay(&mut self) -> Result<Replay, Problem> {
        if let Some(replay) = self.replay.take() {
            return Ok(replay);
        }
        let game_type = self.tag("GameType").map_or(Ok(GameType::BASE), str::parse);
        let game_type = game_type.map_err(|error| format!("GameType: {error}"))?;
        Ok(Replay::new(game_type))
    }

    fn finish(mut self) -> Result<Parsed, Problem> {
        if let Some(problem) = self.failure {
            return Err(problem);
        }
        if self.replay.is_none() && self.tag("GameType").is_none() {
            let first = self.tags.first().map_or("", |(name, _)| name);
            return Err(format!("no game follows the tag {}", excerpt(first)));
        }
        let mut parsed = self.take_replay()?.finish();
        let tagged = self.tag("Result").and_then(parse_result).flatten();
        parsed.record.result = self.result.or(tagged).or(parsed.record.result);
        let is_own = |name: &str| {
            ["GameType", "Result"]
                .iter()
                .any(|own| own.eq_ignore_ascii_case(name))
        };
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

/// `Some(None)` is a game that is said to be unfinished.
fn parse_result(word: &str) -> Option<Option<Outcome>> {
    match word.to_ascii_lowercase().as_str() {
        "whitewins" | "1-0" => Some(Some(Outcome::WhiteWins)),
        "blackwins" | "0-1" => Some(Some(Outcome::BlackWins)),
        "draw" | "1/2-1/2" | "½-½" => Some(Some(Outcome::Draw)),
        "inprogress" | "notstarted" | "*" => Some(None),
        _ => None,
    }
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
