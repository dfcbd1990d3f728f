//! Turns a run file or a match into a request. The server reads no path that a client names, so
//! weights files and books travel in the request itself.
//!
//! A name that is no file here is left as it is: the operator may have listed it on the server.

use std::path::Path;

use anyhow::{Context, ensure};
use serde::Serialize;
use serde_json::Value;

use crate::{
    arena::Source,
    formats::text,
    http::MAX_BODY_BYTES,
    openings::BookSource,
    run::{
        Access, MatchConfig, RunConfig,
        config::{EngineConfig, PlayerSource},
    },
};

const MOST_BYTES: u64 = MAX_BODY_BYTES as u64;

pub fn run_file(path: &Path) -> anyhow::Result<Value> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let mut config = RunConfig::from_toml_in(&text::read(path, MOST_BYTES)?, folder)
        .with_context(|| path.display().to_string())?;
    let sources = config.start.iter_mut().chain(&mut config.proof.yardsticks);
    for source in sources {
        if let Ok(spec) = source.spec()
            && let (PlayerSource::Name(_), Source::Path(file)) = (&source, &spec.source)
            && folder.join(file).is_file()
        {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            *source = PlayerSource::Upload {
                name: format!("{name}{}", spec.settings()),
                content: text::read(&folder.join(file), MOST_BYTES)?,
            };
        }
    }
    attach_book(&mut config.openings.book, folder)?;
    add_engine_files(&mut config.engine, folder).with_context(|| path.display().to_string())?;
    request(
        &config,
        &format!("{} and the files that it names", path.display()),
    )
}

/// The server compares the template with its operator's, and does not take it on trust.
fn add_engine_files(engine: &mut EngineConfig, folder: &Path) -> anyhow::Result<()> {
    for path in engine.paths() {
        if folder.join(&*path).exists() {
            *path = folder.join(&*path).to_string_lossy().into_owned();
        }
    }
    let mut files = engine
        .template_path()
        .into_iter()
        .chain(engine.values_file.clone());
    if files.all(|path| Path::new(&path).is_file()) {
        engine.read_files(&Access::Any)?;
    }
    Ok(())
}

pub fn match_config(mut config: MatchConfig) -> anyhow::Result<Value> {
    let mut players = Vec::new();
    let mut bytes = 0;
    for source in config.players {
        let spec = source.spec()?;
        let specs = spec.expand().unwrap_or_default();
        let is_here = |source: &Source| matches!(source, Source::Path(path) if path.is_file());
        if !specs.first().is_some_and(|spec| is_here(&spec.source)) {
            players.push(source);
            continue;
        }
        for spec in specs {
            let content = text::read(Path::new(spec.head()), MOST_BYTES)?;
            bytes += content.len();
            ensure!(bytes <= MAX_BODY_BYTES, too_large("the weights files"));
            let name = format!("{}{}", spec.head(), spec.settings());
            players.push(PlayerSource::Upload { name, content });
        }
    }
    config.players = players;
    attach_book(&mut config.book, Path::new(""))?;
    request(&config, "the weights files and the book")
}

fn attach_book(book: &mut Option<BookSource>, folder: &Path) -> anyhow::Result<()> {
    if let Some(BookSource::Path(name)) = book.clone()
        && folder.join(&name).is_file()
    {
        let content = text::read(&folder.join(&name), MOST_BYTES)?;
        *book = Some(BookSource::Upload { name, content });
    }
    Ok(())
}

fn request(config: &impl Serialize, what: &str) -> anyhow::Result<Value> {
    let request = serde_json::to_value(config)?;
    ensure!(request.to_string().len() <= MAX_BODY_BYTES, too_large(what));
    Ok(request)
}

fn too_large(what: &str) -> String {
    let megabytes = MAX_BODY_BYTES >> 20;
    format!("{what} are more than the {megabytes} MB that a server takes")
}
