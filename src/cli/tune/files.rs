//! The champion's files in the folder of `--out`.
//!
//! A file is the run's own if it holds one of the run's individuals with no change, so that it
//! can be made again. Any other is kept under another name before its own name is taken.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::Context;

use crate::{
    arena::{EngineSpec, PlayerSpec, Source},
    cli::output::{self, Inputs},
    formats::{Format, Tuned, atomic, command_line::quote},
    openings::BookSource,
    run::{
        ChampionNames,
        config::{Plan, PlayerSource},
    },
    store::{IndividualId, Reader, query::RunRow},
};

const JSON: &str = "champion.json";
const XML: &str = "champion.xml";
const MZINGA: &str = "mzinga";

/// The files that a run reads. None of them is moved aside.
#[derive(Default)]
pub struct RunInputs {
    /// Those that it needs for as long as it runs. They cannot be written.
    pub in_use: Inputs,
    /// Those that it has copied as it began, so that a champion may be the next run's start.
    pub copied: Inputs,
}

impl RunInputs {
    pub fn of(plan: &Plan) -> Self {
        let (mut in_use, mut copied) = (Inputs::default(), Inputs::default());
        if let Some(engine) = plan.subject.engines().first() {
            in_use = in_use.engine(engine);
        }
        let sources = plan.start.iter().chain(&plan.proof.yardsticks);
        for spec in sources.flat_map(PlayerSource::spec) {
            match &spec.source {
                Source::Engine(engine) => in_use = in_use.engine(engine),
                _ => copied = copied.player(&spec),
            }
        }
        if let Some(BookSource::Path(book)) = &plan.openings.book {
            in_use = in_use.files([book]);
        }
        Self { in_use, copied }
    }

    fn has(&self, path: &Path) -> bool {
        self.in_use.find(path).is_some() || self.copied.find(path).is_some()
    }
}

pub struct ChampionFiles {
    folder: PathBuf,
    json: PathBuf,
    /// Set if Mzinga can hold the champion.
    xml: Option<PathBuf>,
    /// Set if the champion is an engine that takes a `{file}`.
    engine_file: Option<PathBuf>,
    inputs: RunInputs,
    /// What the user is told at the end, beside the files' names.
    remarks: Vec<String>,
}

impl ChampionFiles {
    /// Fails unless each file that the run will leave can be written.
    pub fn check(folder: &Path, plan: &Plan, inputs: RunInputs) -> anyhow::Result<Self> {
        let engines = plan.subject.engines();
        let has_xml = plan.subject.formats().contains(&MZINGA);
        let files = Self {
            folder: folder.to_owned(),
            json: folder.join(JSON),
            xml: has_xml.then(|| folder.join(XML)),
            engine_file: engines.first().and_then(|engine| file_of(engine, folder)),
            inputs,
            remarks: Vec::new(),
        };
        for path in files.paths() {
            let checked = output::check(path, &files.inputs.in_use);
            checked.with_context(|| format!("--out {}", folder.display()))?;
        }
        Ok(files)
    }

    pub fn names(&self) -> ChampionNames {
        let quoted = |path: &PathBuf| quote(&path.to_string_lossy()).to_string();
        ChampionNames {
            json: quoted(&self.json),
            xml: self.xml.as_ref().map(quoted),
        }
    }

    fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.json]
            .into_iter()
            .chain(&self.xml)
            .chain(&self.engine_file)
    }

    /// What has been kept, and what has been written.
    pub fn report(&self) -> impl Iterator<Item = String> {
        let written = self.paths().map(|path| format!("Wrote {}", path.display()));
        self.remarks.iter().cloned().chain(written)
    }

    /// Brings the folder up to date with the run's champion.
    pub async fn write(&mut self, reader: &Reader, run: &RunRow) -> anyhow::Result<()> {
        let champion = reader.exportable(run.champion_id).await?;
        let champion = champion.with_context(|| format!("run {} has been deleted", run.id))?;
        // The JSON goes last, because it tells whose the other files are.
        let json = self.json.clone();
        let earlier = own_individual(reader, run, &json, Format::json()).await?;
        self.move_stale_files()?;
        if let Some(path) = self.xml.clone() {
            let format = Format::find(MZINGA)?;
            let is_own = own_individual(reader, run, &path, format).await?.is_some();
            self.write_weights(&champion, format, &path, is_own)?;
        }
        if let Some(path) = self.engine_file.clone()
            && let Some(text) = file_text(reader, Some(run.champion_id)).await?
        {
            let own = [Some(text.clone()), file_text(reader, earlier).await?];
            let old = fs::read(&path).ok();
            if !own
                .into_iter()
                .flatten()
                .any(|own| Some(own.into_bytes()) == old)
            {
                self.keep(&path)?;
            }
            atomic::overwrite(&path, text)?;
        }
        self.write_weights(&champion, Format::json(), &json, earlier.is_some())
    }

    fn write_weights(
        &mut self,
        champion: &Tuned,
        format: &Format,
        path: &Path,
        is_own: bool,
    ) -> anyhow::Result<()> {
        if !is_own {
            self.keep(path)?;
        }
        // A file that is no config has just been kept, and has no game types to carry over.
        let contents = champion.contents_for(format, path);
        let contents = contents.or_else(|_| champion.write(format).map(Into::into))?;
        atomic::overwrite(path, contents.bytes)?;
        if let Some(remark) = contents.remark {
            self.remark(format!("{}: {remark}", path.display()));
        }
        Ok(())
    }

    fn keep(&mut self, path: &Path) -> anyhow::Result<()> {
        if fs::metadata(path).is_ok_and(|found| found.is_file() && found.len() > 0) {
            let kept = atomic::keep_copy(path)?;
            self.remark(format!(
                "Kept the earlier {}, which is not this run's own, as {}",
                path.display(),
                kept.display()
            ));
        }
        Ok(())
    }

    /// Those that another kind of run has left, which would pass for this one's.
    fn move_stale_files(&mut self) -> anyhow::Result<()> {
        let earlier = PlayerSpec::of_file(&self.json.to_string_lossy())
            .and_then(|spec| spec.load_engine_file())
            .unwrap_or_default();
        let earlier_engine = earlier.as_ref().and_then(|loaded| loaded.agent.engine());
        let earlier_file = earlier_engine.and_then(|engine| file_of(engine, &self.folder));
        for path in [self.folder.join(XML)].into_iter().chain(earlier_file) {
            if !path.is_file() || self.paths().any(|own| *own == path) {
                continue;
            }
            if self.inputs.has(&path) {
                let path = path.display();
                self.remark(format!(
                    "Left {path} as it is: it is this run's input, not its result"
                ));
                continue;
            }
            let kept = atomic::move_aside(&path)?;
            self.remark(format!(
                "Moved {}, which is not this run's own, to {}",
                path.display(),
                kept.display()
            ));
        }
        Ok(())
    }

    /// It is logged too, since an interrupted run has no summary.
    fn remark(&mut self, remark: String) {
        if !self.remarks.contains(&remark) {
            tracing::warn!("{remark}");
            self.remarks.push(remark);
        }
    }
}

/// Whether the run has crowned a champion, which is then not its start.
pub async fn has_own_champion(reader: &Reader, run: &RunRow) -> anyhow::Result<bool> {
    let newest = reader.reigns(run.id, 1).await?.pop();
    Ok(newest.is_some_and(|reign| reign.generation > 0))
}

/// The individual of `run` that the file at `path` holds.
async fn own_individual(
    reader: &Reader,
    run: &RunRow,
    path: &Path,
    format: &Format,
) -> anyhow::Result<Option<IndividualId>> {
    let held = reader.exported_to(path, format, run.game_type).await?;
    let own = held.filter(|held| held.provenance.run_id == Some(run.id.0));
    Ok(own.and_then(|own| own.provenance.individual.map(IndividualId)))
}

pub async fn engine_of(reader: &Reader, id: IndividualId) -> anyhow::Result<Option<EngineSpec>> {
    let individual = reader.load_individual(id).await?;
    Ok(individual.and_then(|(individual, _)| individual.agent.engine().cloned()))
}

async fn file_text(reader: &Reader, id: Option<IndividualId>) -> anyhow::Result<Option<String>> {
    let Some(id) = id else {
        return Ok(None);
    };
    Ok(engine_of(reader, id)
        .await?
        .and_then(|engine| engine.file()))
}

pub fn engine_file_name(engine: &EngineSpec) -> String {
    format!("champion-{}", engine.setup.file_name())
}

fn file_of(engine: &EngineSpec, folder: &Path) -> Option<PathBuf> {
    engine.file().map(|_| folder.join(engine_file_name(engine)))
}
