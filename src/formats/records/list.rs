//! Game strings, one a line: alone, or in one column of a table.

use super::replay::Replay;
use super::{Line, Parsed, Problem, Sink};
use crate::formats::text::excerpt;
use crate::hive::{Board, GameType};

/// After this many lines in a row that hold no game string, the rest is taken for something else.
const MAX_STRAY_LINES: usize = 20;

pub(super) fn begins(line: &str) -> bool {
    !line.starts_with('#') && find_game(line).is_some()
}

pub(super) fn read(lines: &mut dyn Iterator<Item = Line>, sink: Sink) {
    let mut strays = 0;
    for (number, line) in lines {
        let is_filler = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"');
        let content = line.trim_start_matches(is_filler);
        if content.is_empty() || content.starts_with('#') {
            continue;
        }
        let game = find_game(&line);
        strays = if game.is_some() { 0 } else { strays + 1 };
        if strays == MAX_STRAY_LINES {
            let problem = format!("{strays} lines in a row hold no game, so the rest is not read");
            return sink(Err(format!("line {number}: {problem}")));
        }
        let game = game.ok_or_else(|| format!("\"{}\" is not a game string", excerpt(&line)));
        sink((game.and_then(parse)).map_err(|problem| format!("line {number}: {problem}")));
    }
}

/// The cell whose third field is a turn, or else a line that begins with a game type.
/// Either may still be a broken game string, which is then reported rather than taken for a title.
fn find_game(line: &str) -> Option<&str> {
    let is_game = |cell: &&str| {
        let turn = cell.split(';').nth(2).and_then(|turn| turn.split_once('['));
        turn.is_some_and(|(color, _)| matches!(&*color.trim().to_lowercase(), "white" | "black"))
    };
    let mut cells = line.split([',', '\t', '"', '|']).map(str::trim);
    let whole = line.trim();
    let is_bare = |whole: &&str| {
        let first_field = whole.split(';').next().unwrap_or_default();
        first_field.trim().parse::<GameType>().is_ok() && !whole.contains('"')
    };
    cells.find(is_game).or(Some(whole).filter(is_bare))
}

fn parse(game: &str) -> Result<Parsed, Problem> {
    let game = game.trim_end_matches([';', ' ']);
    let (header, moves) = match game.match_indices(';').nth(2) {
        Some((end, _)) => (&game[..end], Some(&game[end + 1..])),
        None => (game, None),
    };
    let start = header.parse::<Board>().map_err(|error| error.to_string())?;
    let mut replay = Replay::new(start.game_type());
    for text in moves.into_iter().flat_map(|moves| moves.split(';')) {
        replay.play(text)?;
    }
    Ok(replay.finish())
}
