//! What `tune` prints before and after its run.

use std::path::PathBuf;

use anyhow::Context;

use super::{ladder, progress::clock};
use crate::store::{Reader, RunId, query::RunRow};

/// Where to watch the run, and what the names in its messages mean.
pub async fn introduction(reader: &Reader, id: RunId, url: &str) -> anyhow::Result<String> {
    let run = reader.run_row(id).await?;
    let run = run.with_context(|| format!("run {id} has been deleted"))?;
    let config = run.settings()?;
    let (job, zero) = match config.engine.command {
        Some(_) => (
            "is an engine run".to_owned(),
            "\"The untuned engine\" has every parameter at its starting value.",
        ),
        None => (
            match config.margins.is_empty() {
                true => format!("tunes {} weights", run.features),
                false => "tunes search margins".to_owned(),
            },
            "\"hand\" is the built-in player whose weights are a guess, set by hand.",
        ),
    };
    Ok(format!(
        "Run {id} \"{name}\" {job} for {game_type}.\n\
         Dashboard: {url}/runs/{id}\n\n\
         {zero}\n\
         The champion is the best player so far. A challenger has to beat it to take its place.\n\
         \"g25.best\" is the challenger bred by generation 25{fit}.\n\
         Elo figures come from fresh games, with their 95% intervals in brackets.\n\n",
        name = run.name,
        game_type = run.game_type,
        fit = match config.learns() {
            true => ", and \"g25.fit\" one fitted to the games",
            false => "",
        },
    ))
}

pub async fn summary(reader: &Reader, run: &RunRow, files: &[PathBuf]) -> anyhow::Result<String> {
    let mut lines = vec![format!(
        "Run {} \"{}\" {}: {} generations, {} games, {}",
        run.id,
        run.name,
        run.state,
        run.generation,
        run.games,
        clock(run.elapsed_seconds)
    )];
    if let Some((champion, _)) = reader.load_individual(run.champion_id).await? {
        let remark = match (
            champion.generation,
            reader.decided_challenges(run.id).await?,
        ) {
            (0, 0) => ", which it started from: it ended before any challenge was decided",
            (0, _) => ", which it started from: no challenger beat it",
            _ => "",
        };
        lines.push(format!("Champion: {}{remark}", champion.name));
    }
    lines.extend(ladder::in_full(&*reader.ladder(run.id).await?, run));
    for (yardstick, proof) in reader.published_proofs(run.champion_id).await? {
        let (elo, games, search) = (proof.pairs().elo(), proof.games, &proof.search);
        let forfeits = match proof.forfeits {
            0 => String::new(),
            count => format!(", {count} of them forfeited"),
        };
        lines.push(format!(
            "  against {yardstick}: {elo} Elo (95%) over {games} fresh games at {search}{forfeits}"
        ));
    }
    for warning in reader.warnings(run.id).await? {
        lines.push(format!("Warning: {warning}"));
    }
    lines.extend(run.advice.iter().map(|advice| format!("Next: {advice}")));
    lines.extend(files.iter().map(|file| format!("Wrote {}", file.display())));
    Ok(lines.join("\n") + "\n")
}
