//! Exports one player's weights.

use anyhow::Context;

use super::Args;
use crate::{
    arena::{OwnSearch, PlayerSpec},
    cli::{output, usage},
    eval::FeatureSet,
    formats::{Format, Provenance, Tuned, Values, WeightsFile, atomic, template},
    hive::GameType,
    store::IndividualId,
};

pub async fn export(args: &Args) -> anyhow::Result<()> {
    let format = args.output.format()?;
    let player = tuned(args).await?;
    let Some(path) = &args.template else {
        return write(args, &player, format).await;
    };
    let filled = player.fill(&template::read(path)?);
    let filled = filled.with_context(|| path.display().to_string())?;
    if let Some(name) = filled.unknown.first() {
        let (path, count) = (path.display(), filled.unknown.len());
        tracing::warn!(
            "{path}: {count} names in braces, such as {{{name}}}, stand for no value and stay"
        );
    }
    args.output.write_text(&filled.text)
}

/// An earlier JSON export is replaced with no copy kept if the data folder can give it again.
async fn write(args: &Args, player: &Tuned, format: &Format) -> anyhow::Result<()> {
    let is_stored_json = args.from.is_none() && format.name == Format::json().name;
    if let Some(path) = args.output.path().filter(|_| is_stored_json) {
        let (reader, _) = args.open().await?;
        if reader
            .exported_to(path, format, player.game_type)
            .await?
            .is_some()
        {
            atomic::overwrite(path, player.write(format)?)?;
            output::log_written(player, path);
            return Ok(());
        }
    }
    args.output.write(player, format)
}

async fn tuned(args: &Args) -> anyhow::Result<Tuned> {
    let Some(player) = &args.from else {
        return stored(args).await;
    };
    let format = match args.template {
        // It holds any linear weights, as a template does.
        Some(_) => Format::find("csv")?,
        None => args.output.format()?,
    };
    match from_engine_file(player, args.game_type)? {
        Some(tuned) => Ok(tuned),
        None => from_file(player, args.game_type, format),
    }
}

fn from_engine_file(path: &str, game_type: Option<GameType>) -> anyhow::Result<Option<Tuned>> {
    let Some(loaded) = PlayerSpec::of_file(path)?.load_engine_file()? else {
        return Ok(None);
    };
    Ok(loaded.agent.engine().map(|engine| Tuned {
        name: path.to_owned(),
        values: Values::Options(engine.export(loaded.own_search, None)),
        game_type: game_type.unwrap_or(GameType::MLP),
        provenance: Provenance {
            source: Some(path.to_owned()),
            ..Provenance::default()
        },
    }))
}

async fn stored(args: &Args) -> anyhow::Result<Tuned> {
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

fn from_file(written: &str, game_type: Option<GameType>, format: &Format) -> anyhow::Result<Tuned> {
    let spec = PlayerSpec::of_file(written)?;
    let (player, search) = (spec.head(), spec.own_search);
    if search != OwnSearch::default() {
        return Err(usage(format!(
            "--from: a weights file has no place for{search}"
        )));
    }
    // `champion` is the strongest one that the format can hold.
    let holds = |set: &FeatureSet| format.holds(set.clone());
    let is_champion = player.eq_ignore_ascii_case("champion");
    let set = FeatureSet::TUNABLE.into_iter().rfind(holds);
    let file = WeightsFile::open_in(player, set.filter(|_| is_champion))?;
    let game_type = game_type.or(file.game_type()).unwrap_or(GameType::MLP);
    let loaded = file.for_game(game_type)?;
    if is_champion {
        tracing::info!("this is the champion of the {} set", loaded.model.set());
    }
    for warning in &loaded.warnings {
        tracing::warn!("{warning}");
    }
    let provenance = Provenance {
        source: Some(written.to_owned()),
        ..Provenance::default()
    };
    Ok(Tuned {
        name: spec.given_name.clone().unwrap_or(loaded.name),
        values: Values::Model(spec.margins.applied_to_model(loaded.model)),
        game_type,
        provenance,
    })
}
