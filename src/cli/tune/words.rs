//! What `tune` prints before and after its run.

use anyhow::Context;

use super::{files::ChampionFiles, ladder};
use crate::cli::status::{clock, disk_in_words};
use crate::run::Service;
use crate::store::{Reader, RunId, query::RunRow};

/// Where to watch the run, and what the names in its messages mean.
pub async fn introduction(reader: &Reader, id: RunId, url: &str) -> anyhow::Result<String> {
    let run = reader.run_row(id).await?;
    let run = run.with_context(|| format!("run {id} has been deleted"))?;
    let subject = run.subject()?;
    let (job, zero) = (subject.in_words(), subject.hand_in_words());
    Ok(format!(
        "Run {id} \"{name}\" tunes {job} for {game_type}.\n\
         Dashboard: {url}/runs/{id}\n\n\
         {zero}\n\
         The champion is the best player so far. A challenger has to beat it to take its place.\n\
         \"g25.best\" is the challenger bred by generation 25{fit}.\n\
         Elo figures come from fresh games, with their 95% intervals in brackets.\n\n",
        name = run.name,
        game_type = run.game_type,
        fit = match subject.learner() {
            Some(_) => ", and \"g25.fit\" one fitted to the games",
            None => "",
        },
    ))
}

pub async fn summary(
    service: &Service,
    run: &RunRow,
    files: &ChampionFiles,
) -> anyhow::Result<String> {
    let (reader, config) = (service.reader(), run.settings()?);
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
    lines.extend(ladder::in_full(reader, run).await?);
    lines.push(format!("Verdict: {}", ladder::verdict(reader, run).await?));
    let disk = service.disk_use(run, &config).await?;
    lines.push(format!("Disk: {}", disk_in_words(&disk)));
    for warning in reader.warnings(run.id).await? {
        lines.push(format!("Warning: {warning}"));
    }
    lines.extend(run.advice.iter().map(|advice| format!("Next: {advice}")));
    lines.extend(files.report());
    lines.push(config.stored_subject()?.use_of_champion(&files.names()));
    Ok(lines.join("\n") + "\n")
}
