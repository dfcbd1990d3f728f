//! Generations, standings and openings as CSV.

use std::{future::ready, sync::Arc};

use futures_util::{StreamExt, stream};

use super::sheet::{Column, ROWS_A_PAGE, Sheet, header, line};
use crate::{
    hive::Board,
    store::{
        Reader, RunId,
        query::{Generation, Individual, OpeningOrder, OpeningResults, Page, RunRow},
    },
};

/// Which rows of a list to write. The default is all of them.
#[derive(Clone, Copy, Default)]
pub struct Span {
    pub offset: u32,
    pub most: Option<u32>,
}

const GENERATIONS: &[Column<Generation>] = &[
    ("generation", |row| row.generation.into()),
    ("finished_at", |row| row.finished_at.to_string().into()),
    ("champion", |row| row.champion.0.into()),
    ("elo", |row| row.elo.elo.into()),
    ("elo_low", |row| row.elo.elo_low.into()),
    ("elo_high", |row| row.elo.elo_high.into()),
    ("elo_min", |row| row.elo_min.into()),
    ("elo_median", |row| row.elo_median.into()),
    ("elo_max", |row| row.elo_max.into()),
    ("elo_spread", |row| row.elo_spread.into()),
    ("diversity", |row| row.diversity.into()),
    ("games", |row| row.games.into()),
    ("draw_rate", |row| row.draw_rate.into()),
    ("white_score", |row| row.white_score.into()),
    ("mean_plies", |row| row.mean_plies.into()),
    ("forfeits", |row| row.forfeits.into()),
    ("total_games", |row| row.total_games.into()),
    ("total_cpu_seconds", |row| row.total_cpu_seconds.into()),
    ("total_elapsed_seconds", |row| {
        row.total_elapsed_seconds.into()
    }),
];

const STANDINGS: &[Column<Individual>] = &[
    ("rank", |row| row.rank.into()),
    ("id", |row| row.id.0.into()),
    ("name", |row| row.name.as_str().into()),
    ("generation", |row| row.generation.into()),
    ("role", |row| row.role.to_string().into()),
    ("origin", |row| row.origin.as_deref().into()),
    ("elo", |row| row.elo.elo.into()),
    ("elo_low", |row| row.elo.elo_low.into()),
    ("elo_high", |row| row.elo.elo_high.into()),
    ("wins", |row| row.wins.into()),
    ("draws", |row| row.draws.into()),
    ("losses", |row| row.losses.into()),
];

const OPENINGS: &[Column<(OpeningResults, String)>] = &[
    ("key", |(row, _)| row.key.to_string().into()),
    ("pairs", |(row, _)| row.pairs.into()),
    ("white_wins", |(row, _)| row.white_wins.into()),
    ("black_wins", |(row, _)| row.black_wins.into()),
    ("draws", |(row, _)| row.draws.into()),
    ("white_score", |(row, _)| row.white_score.into()),
    ("draw_rate", |(row, _)| row.draw_rate.into()),
    ("alike_rate", |(row, _)| row.alike_rate.into()),
    ("mean_plies", |(row, _)| row.mean_plies.into()),
    ("game", |(_, game)| game.as_str().into()),
];

pub fn generations(reader: &Reader, run: RunRow, span: Span) -> Sheet {
    let (reader, run) = (reader.clone(), Arc::new(run));
    csv(GENERATIONS, span, ROWS_A_PAGE, move |page| {
        let (reader, run) = (reader.clone(), run.clone());
        async move { Ok(reader.generations(&run, page).await?.rows) }
    })
}

pub fn standings(reader: &Reader, run: RunId, generation: u32, span: Span) -> Sheet {
    let reader = reader.clone();
    csv(STANDINGS, span, ROWS_A_PAGE, move |page| {
        let reader = reader.clone();
        async move { Ok(reader.standings(run, generation, page).await?.rows) }
    })
}

pub fn openings(
    reader: &Reader,
    run: &RunRow,
    sort: OpeningOrder,
    descending: bool,
    span: Span,
) -> Sheet {
    let (reader, id, game_type) = (reader.clone(), run.id, run.game_type);
    // One page, which the size of a book bounds: the order changes as the run goes on.
    csv(OPENINGS, span, u32::MAX, move |page| {
        let reader = reader.clone();
        async move {
            let rows = reader
                .opening_results(id, sort, descending, page)
                .await?
                .rows;
            let with_game = move |row: OpeningResults| {
                let game = Board::from_moves(game_type, row.moves()?)?.to_string();
                Ok((row, game))
            };
            tokio::task::spawn_blocking(move || rows.into_iter().map(with_game).collect()).await?
        }
    })
}

fn csv<T, Rows>(
    columns: &'static [Column<T>],
    span: Span,
    rows_a_page: u32,
    read: impl Fn(Page) -> Rows + Send + 'static,
) -> Sheet
where
    Rows: Future<Output = anyhow::Result<Vec<T>>> + Send + 'static,
{
    let end = span.offset.saturating_add(span.most.unwrap_or(u32::MAX));
    let pages = stream::try_unfold(span.offset, move |offset| {
        let limit = rows_a_page.min(end - offset);
        let rows = (limit > 0).then(|| read(Page { limit, offset }));
        async move {
            let Some(rows) = rows else {
                return Ok(None);
            };
            let rows = rows.await?;
            let next = if rows.len() < limit as usize {
                end
            } else {
                offset + limit
            };
            Ok(Some((
                rows.iter().map(|row| line(columns, row)).collect(),
                next,
            )))
        }
    });
    Sheet {
        extension: "csv",
        chunks: stream::once(ready(Ok(header(columns))))
            .chain(pages)
            .boxed(),
    }
}
