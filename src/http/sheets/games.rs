//! Games as CSV, PGN or game strings.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    sync::Arc,
};

use anyhow::Context;
use futures_util::{StreamExt, stream};

use super::sheet::{Column, ROWS_A_PAGE, Sheet, header, line};
use crate::{
    arena::{Limit, time_control_tags},
    formats::records::Record,
    hive::Board,
    store::{
        ContestId, Reader, StoreError,
        query::{GameFilter, GameRow, GameSource},
    },
};

#[derive(Clone, Copy, PartialEq)]
pub enum GamesFormat {
    Csv,
    Pgn,
    Strings,
}

impl GamesFormat {
    fn extension(self) -> &'static str {
        match self {
            Self::Csv => "csv",
            Self::Pgn => "pgn",
            Self::Strings => "txt",
        }
    }
}

const GAMES: &[Column<(GameRow, Option<String>)>] = &[
    ("id", |(game, _)| game.id.into()),
    ("generation", |(game, _)| game.generation.into()),
    ("kind", |(game, _)| game.kind.to_string().into()),
    ("white_id", |(game, _)| game.white.id.0.into()),
    ("white", |(game, _)| game.white.name.as_str().into()),
    ("black_id", |(game, _)| game.black.id.0.into()),
    ("black", |(game, _)| game.black.name.as_str().into()),
    ("outcome", |(game, _)| game.outcome.name().into()),
    ("ending", |(game, _)| game.ending.name().into()),
    ("fault", |(game, _)| game.fault.as_deref().into()),
    ("plies", |(game, _)| game.plies.into()),
    ("opening_plies", |(game, _)| game.opening_plies.into()),
    ("opening", |(game, _)| {
        game.opening.map(|key| key.to_string()).into()
    }),
    ("game", |(_, game_string)| game_string.as_deref().into()),
];

/// The games of a run or a match that pass the filter, newest first.
pub fn games(
    reader: &Reader,
    source: GameSource,
    filter: GameFilter,
    most: Option<u32>,
    format: GamesFormat,
) -> Sheet {
    let (reader, source) = (reader.clone(), Arc::new(source));
    let first = Some((filter, most.unwrap_or(u32::MAX)));
    let pages = stream::try_unfold(first, move |state| {
        let (reader, source) = (reader.clone(), source.clone());
        async move {
            let Some((filter, left)) = state.filter(|(_, left)| *left > 0) else {
                return Ok(None);
            };
            let found = reader
                .find_games(source.run, &filter, left.min(ROWS_A_PAGE))
                .await?;
            let left = left - u32::try_from(found.games.len())?;
            let next = found.next.map(|before| {
                (
                    GameFilter {
                        before: Some(before),
                        ..filter
                    },
                    left,
                )
            });
            let mut limits = Limits::new();
            if format == GamesFormat::Pgn {
                limits = limits_of(&reader, &found.games).await?;
            }
            let text = tokio::task::spawn_blocking(move || {
                let texts = found
                    .games
                    .into_iter()
                    .map(|game| write_game(&source, game, format, &limits));
                texts.collect::<anyhow::Result<String>>()
            });
            let written = text.await?;
            Ok(Some((written?, next)))
        }
    });
    let header = (format == GamesFormat::Csv).then(|| Ok(header(GAMES)));
    Sheet {
        extension: format.extension(),
        chunks: stream::iter(header).chain(pages).boxed(),
    }
}

/// The limits of matches' players, by their places.
type Limits = BTreeMap<(ContestId, u32), Option<Limit>>;

async fn limits_of(reader: &Reader, games: &[GameRow]) -> Result<Limits, StoreError> {
    let mut limits = Limits::new();
    for game in games {
        for place in game.places.into_iter().flatten() {
            if let Entry::Vacant(entry) = limits.entry((game.contest, place)) {
                let player = reader.match_player(game.contest, place).await?;
                entry.insert(player.map(|player| player.search.limit));
            }
        }
    }
    Ok(limits)
}

/// A game whose moves were dropped is still a row of CSV, but nothing in the other formats.
fn write_game(
    source: &GameSource,
    mut game: GameRow,
    format: GamesFormat,
    limits: &Limits,
) -> anyhow::Result<String> {
    let of_match = game.of_match.take();
    let source = of_match.as_deref().unwrap_or(source);
    let board = game
        .moves
        .take()
        .map(|moves| Board::from_moves(source.game_type, moves));
    let board = board
        .transpose()
        .with_context(|| format!("stored game {} is damaged", game.id))?;
    let ending = game.ending.name().replace('_', " ");
    let termination = match &game.fault {
        Some(fault) => format!("{ending}: {fault}"),
        None => ending,
    };
    let record = board.map(|board| Record::finished(board, game.outcome.into(), termination));
    Ok(match (format, record) {
        (GamesFormat::Csv, record) => {
            line(GAMES, &(game, record.map(|record| record.to_game_string())))
        }
        (GamesFormat::Strings, Some(record)) => record.to_list_entry(),
        (GamesFormat::Pgn, Some(mut record)) => {
            let tags = [
                ("Event", format!("{} ({})", source.name, game.kind)),
                ("Round", game.generation.to_string()),
                ("White", game.white.name),
                ("Black", game.black.name),
            ];
            record.tags = tags.map(|(name, value)| (name.to_owned(), value)).into();
            let limit_at = |place| limits.get(&(game.contest, place)).copied().flatten();
            if let Some([Some(white), Some(black)]) = game.places.map(|places| places.map(limit_at))
            {
                record.tags.extend(time_control_tags([white, black]));
            }
            record.to_pgn()
        }
        (_, None) => String::new(),
    })
}
