//! The SGF that Boardspace saves: a log of what each player clicked.

mod actions;
mod grid;
mod result;
mod syntax;

use super::{Line, Parsed, Problem, Sink};
use crate::formats::text::{self, MEGABYTE, excerpt};
use crate::hive::GameType;
use actions::Table;
use syntax::Property;

const MAX_BYTES: u64 = 16 * MEGABYTE;
const HIVE: &str = "27";
const TAGS: [(&str, &str); 6] = [
    ("EV", "Event"),
    ("PC", "Site"),
    ("RO", "Round"),
    ("DT", "SgfDate"),
    ("GN", "SgfGameName"),
    ("RE", "SgfResult"),
];

pub(super) fn begins(line: &str) -> bool {
    let rest = line.strip_prefix('(').map(str::trim_start);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(';'))
}

pub(super) fn read(lines: impl Iterator<Item = Line>, sink: Sink) {
    let mut text = String::new();
    for (_, line) in lines {
        text.extend([&line, "\n"]);
        if text.len() as u64 > MAX_BYTES {
            let limit = text::size(MAX_BYTES);
            return sink(Err(format!("larger than the limit of {limit} for SGF")));
        }
    }
    let mut previous = None;
    for (number, game) in (1..).zip(syntax::Games::new(&text)) {
        match parse(game) {
            Ok(game) => {
                // Boardspace at times saves a game twice into one file.
                let identity = Some((game.as_written.clone(), game.record.tags.clone()));
                if std::mem::replace(&mut previous, identity) != previous {
                    sink(Ok(game));
                }
            }
            Err(problem) if number == 1 => sink(Err(problem)),
            Err(problem) => sink(Err(format!("game {number}: {problem}"))),
        }
    }
}

fn parse(game: syntax::SgfGame) -> Result<Parsed, Problem> {
    let properties = &game.main_line;
    let value = |name: &str| values(properties, name).next();
    if let Some(other) = value("GM").filter(|&number| number != HIVE) {
        let other = excerpt(other);
        return Err(format!("GM[{other}] is not Hive, which is GM[{HIVE}]"));
    }
    let variant = value("SU").ok_or("there is no SU[...] to name the game type")?;
    let mut table = Table::new(game_type(variant)?);
    for property in properties {
        if let Some(seat) = ["P0", "P1"].iter().position(|seat| property.is(seat)) {
            table.act(seat, &property.value)?;
        }
    }
    if let Some(fault) = game.fault {
        return Err(format!("move {}: {fault}", table.ply() + 1));
    }

    let (replay, mut stated, white_seat) = table.finish()?;
    let mut names = ["P0", "P1"].map(|seat| {
        let id = values(properties, seat).find_map(|value| {
            let (key, name) = value.split_once(' ')?;
            key.eq_ignore_ascii_case("id").then_some(name)
        });
        id.unwrap_or_default().trim().trim_matches('"')
    });
    names.rotate_left(white_seat);
    let announced = value("RE").and_then(|sentence| result::parse(sentence, names));
    stated.result = stated.result.or(announced);
    let mut parsed = replay.finish(stated);
    let players = ["White", "Black"].into_iter().zip(names);
    let others = TAGS
        .iter()
        .filter_map(|&(name, tag)| Some((tag, value(name)?)));
    let tags = players.chain(others).filter(|(_, value)| !value.is_empty());
    parsed.record.tags = tags
        .map(|(tag, value)| (tag.into(), value.into()))
        .collect();
    Ok(parsed)
}

fn values<'a>(properties: &'a [Property], name: &str) -> impl Iterator<Item = &'a str> {
    let named = properties.iter().filter(move |property| property.is(name));
    named.map(|property| property.value.trim())
}

/// From a variant such as `Hive-PLM` or `hive-plm 2 0 101`.
fn game_type(variant: &str) -> Result<GameType, Problem> {
    let name = variant.split_whitespace().next().unwrap_or_default();
    let game_type = match name.to_ascii_uppercase().strip_prefix("HIVE") {
        Some("") => Some(GameType::BASE),
        Some(bugs) => format!("Base{}", bugs.replacen('-', "+", 1)).parse().ok(),
        None => None,
    };
    let name = excerpt(name);
    game_type.ok_or_else(|| format!("the variant {name} is not Hive with any of M, L and P"))
}
