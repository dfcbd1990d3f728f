//! Exports a run's generations, standings or games.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, ensure};
use futures_util::TryStreamExt;

use super::{Args, What, usage};
use crate::{
    formats::atomic::AtomicFile,
    formats::records::{self, GameFormat, GameWriter},
    http::sheets::{self, GamesFormat, Sheet, Span},
    run::RunConfig,
    store::{IndividualId, query::GameFilter},
};

pub async fn export(args: &Args) -> anyhow::Result<()> {
    let format = format(args)?;
    let (reader, run) = args.open().await?;
    let generation = args.generation.unwrap_or(run.generation);
    ensure!(
        generation <= run.generation,
        "run {} has rated only {} generations",
        run.id,
        run.generation
    );
    let mut sheet = match args.what {
        What::Generations => sheets::generations(&reader, run, Span::default()),
        What::Standings => sheets::standings(&reader, run.id, generation, Span::default()),
        _ => {
            let individual = args.individual.map(IndividualId);
            let filter = GameFilter {
                generation: args.generation,
                individual,
                ..GameFilter::default()
            };
            if format != GamesFormat::Csv
                && serde_json::from_str::<RunConfig>(&run.config)?
                    .keep_moves
                    .is_some()
            {
                tracing::warn!(
                    "run {} has keep_moves, so its older games have no moves and are left out",
                    run.id
                );
            }
            sheets::games(&reader, run.into(), filter, None, format)
        }
    };
    let Some(path) = args.output.path() else {
        while let Some(chunk) = sheet.chunks.try_next().await? {
            io::stdout().write_all(chunk.as_bytes())?;
        }
        return Ok(());
    };
    if format == GamesFormat::Pgn && records::names_folder(path) {
        return split(sheet, path).await;
    }
    let mut file = AtomicFile::create(path)?;
    while let Some(chunk) = sheet.chunks.try_next().await? {
        file.write_all(chunk.as_bytes())
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(file.commit()?)
}

/// Writes each game of a sheet of PGN, whose chunks hold whole games, to a file of its own.
async fn split(mut sheet: Sheet, folder: &Path) -> anyhow::Result<()> {
    let mut writer = GameWriter::create(folder, GameFormat::Pgn)?;
    while let Some(chunk) = sheet.chunks.try_next().await? {
        let mut games = Vec::new();
        if !chunk.is_empty() {
            records::read_from("the export", chunk.as_bytes(), None, |game| {
                games.push(game)
            });
        }
        for game in games {
            writer.add_parsed(&game?)?;
        }
    }
    Ok(writer.finish()?)
}

fn format(args: &Args) -> anyhow::Result<GamesFormat> {
    let extension = args
        .output
        .path()
        .and_then(|path| path.extension()?.to_str())
        .map(str::to_lowercase);
    let is_folder = args.output.path().is_some_and(records::names_folder);
    let suggested = match (args.what, extension.as_deref()) {
        (What::Games, _) if is_folder => "pgn",
        (What::Games, Some("pgn")) => "pgn",
        (What::Games, Some("txt" | "uhp")) => "strings",
        _ => "csv",
    };
    let name = args.output.format.as_deref().unwrap_or(suggested);
    match (args.what, name.to_lowercase().as_str()) {
        (What::Games, "csv" | "strings") if is_folder => Err(usage(format!(
            "--format {name}: a folder takes only pgn; name a file with --out"
        ))),
        (_, "csv") => Ok(GamesFormat::Csv),
        (What::Games, "pgn") => Ok(GamesFormat::Pgn),
        (What::Games, "strings") => Ok(GamesFormat::Strings),
        (What::Games, _) => Err(usage(format!(
            "--format {name}: games export as csv, pgn or strings"
        ))),
        _ => Err(usage(format!(
            "--format {name}: generations and standings export only as csv"
        ))),
    }
}
