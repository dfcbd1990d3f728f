//! Exports one player's weights.

use std::io::{self, Write};

use anyhow::Context;

use super::{Args, usage};
use crate::{
    formats::{Format, Provenance, WeightsFile},
    hive::GameType,
    store::{Champion, IndividualId},
};

pub async fn export(args: &Args) -> anyhow::Result<()> {
    let suggested = args
        .out()
        .and_then(Format::for_path)
        .map(|format| format.name);
    let format =
        Format::find(args.format.as_deref().or(suggested).unwrap_or("json")).map_err(usage)?;
    let player = match &args.from {
        Some(player) => from_file(player, args.game_type)?,
        None => stored(args).await?,
    };
    match args.out() {
        Some(path) => {
            format.save(&player.export(), path)?;
            tracing::info!(
                "wrote {} for {} to {}",
                player.name,
                player.game_type,
                path.display()
            );
        }
        None => io::stdout().write_all(format.write(&player.export())?.as_bytes())?,
    }
    Ok(())
}

async fn stored(args: &Args) -> anyhow::Result<Champion> {
    let (reader, run) = args.open().await?;
    match args.individual.map(IndividualId) {
        Some(id) => reader
            .exportable(id)
            .await?
            .with_context(|| format!("individual {id} plays without weights")),
        None => reader
            .champion(run.id)
            .await?
            .with_context(|| format!("run {} has no champion yet", run.id)),
    }
}

fn from_file(player: &str, game_type: Option<GameType>) -> anyhow::Result<Champion> {
    let file = WeightsFile::open(player)?;
    let game_type = game_type.or(file.game_type()).unwrap_or(GameType::MLP);
    let loaded = file.for_game(game_type)?;
    for warning in &loaded.warnings {
        tracing::warn!("{warning}");
    }
    let provenance = Provenance {
        source: Some(player.to_owned()),
        ..Provenance::default()
    };
    Ok(Champion {
        name: loaded.name,
        weights: loaded.weights,
        game_type,
        provenance,
    })
}
