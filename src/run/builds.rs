//! Holds a run or a match to the builds of its outside engines that it began with: their programs
//! and the files that they read. Games of two builds would be mixed into one Elo figure.

use std::collections::BTreeMap;

use super::session::{Halt, Session};
use crate::{
    arena::{Build, EngineSpec, FileHashes, GameRules, OWN_OUTPUT_HINT, PlayError},
    store::{JobId, LogKind, Reader, StoreError},
};

/// The engines of one run or match, by their keys.
#[derive(Default)]
pub struct Builds(BTreeMap<String, Recorded>);

struct Recorded {
    /// They differ in their options, which may name other files.
    variants: Vec<EngineSpec>,
    rules: GameRules,
    build: Build,
}

impl Builds {
    /// Records the builds of the `engines` that the `job` has no record of, and pauses if one
    /// of the others has changed. Engines that differ only in their values show whether their
    /// `id` can be relied on.
    pub async fn load(
        session: &mut Session<'_>,
        job: impl Into<JobId>,
        engines: &[EngineSpec],
        rules: &GameRules,
    ) -> Result<Self, Halt> {
        let job = job.into();
        let mut by_key = BTreeMap::<String, Vec<&EngineSpec>>::new();
        for engine in engines {
            by_key.entry(engine.key()).or_default().push(engine);
        }
        let mut builds = Self::default();
        for (key, mut variants) in by_key {
            let stored = session.reader().engine_build(job, &key).await?;
            let is_new = stored.is_none();
            let abandon = || session.is_interrupted();
            let build = match stored {
                Some(build) => build,
                None => introduce(&variants, rules, &abandon).map_err(halt)?,
            };
            variants.dedup_by_key(|engine| &engine.options);
            let mut recorded = Recorded {
                variants: variants.into_iter().cloned().collect(),
                rules: rules.clone(),
                build,
            };
            if !is_new && let Some(change) = recorded.change(&abandon) {
                return Err(Halt::Paused(change));
            }
            if is_new || recorded.build.files.is_none() {
                recorded.build.files = Some(recorded.files(&abandon).map_err(halt)?);
                recorded.save(session, job).await?;
            }
            if let JobId::Run(_) = job {
                recorded.trust();
            }
            builds.0.insert(key, recorded);
        }
        Ok(builds)
    }

    pub fn of(&self, engine: &EngineSpec) -> Option<Build> {
        Some(self.0.get(&engine.key())?.build.clone())
    }

    /// Says which engine is another build by now, if one is.
    pub fn change(&self, abandon: &dyn Fn() -> bool) -> Option<String> {
        self.0
            .values()
            .find_map(|recorded| recorded.change(abandon))
    }
}

/// Says which of the `job`'s engines has other files than it played with. It starts none.
pub async fn change_on_disk(
    reader: &Reader,
    job: JobId,
    engines: &[EngineSpec],
) -> Result<Option<String>, StoreError> {
    for engine in engines {
        let recorded = reader.engine_build(job, &engine.key()).await?;
        let found = engine.build_beside(recorded.as_ref()).ok();
        if let Some((recorded, found)) = recorded.zip(found)
            && let Some(difference) = difference(engine, &recorded, &found)
        {
            return Ok(Some(difference));
        }
    }
    Ok(None)
}

impl Recorded {
    /// An engine that cannot be started fails the games that need it.
    fn change(&self, abandon: &dyn Fn() -> bool) -> Option<String> {
        self.variants.iter().find_map(|engine| {
            self.rules.engines.check(engine).ok()?;
            let mut found = engine.build_beside(Some(&self.build)).ok()?;
            let introduction = engine.introduce(&self.rules, abandon).ok();
            found.id = introduction.and_then(|introduction| introduction.build.id);
            let difference = difference(engine, &self.build, &found)?;
            Some(match self.build.changed_file(&found) {
                Some(_) => format!("{difference}. Put the old file back and resume, or start anew; {OWN_OUTPUT_HINT}"),
                None => format!("{difference}. Put that build back and resume, or start anew"),
            })
        })
    }

    /// Lets the files that its run exports start it. The run itself does not need that.
    fn trust(&self) {
        let variants = self.variants.iter();
        for engine in variants.filter(|engine| self.rules.engines.check(engine).is_ok()) {
            if let Err(error) = engine.trust(&self.build) {
                let engine = engine.in_brief();
                tracing::warn!("an export of `{engine}` will need `hivetune trust`: {error}");
            }
        }
    }

    /// All that its variants read.
    fn files(&self, abandon: &dyn Fn() -> bool) -> Result<FileHashes, PlayError> {
        let mut files = FileHashes::new();
        for engine in &self.variants {
            engine.find_outputs(&self.rules, abandon)?;
            let build = engine.build_on_disk().ok();
            files.extend(build.and_then(|build| build.files).unwrap_or_default());
        }
        Ok(files)
    }

    async fn save(&self, session: &mut Session<'_>, job: JobId) -> Result<(), Halt> {
        let (engine, build) = (&self.variants[0], &self.build);
        let mut line = format!("the engine `{}` is {build}", engine.in_brief());
        let files = build
            .files
            .iter()
            .flatten()
            .filter(|(_, hash)| !hash.is_empty());
        line.extend(files.map(|(name, hash)| format!(", and {name} has SHA-256 {hash:.16}")));
        let saved = session.save_with(async |write| {
            if let JobId::Run(run) = job {
                write.log(run, LogKind::State, &line).await?;
            }
            write.add_engine_build(job, &engine.key(), build).await
        });
        saved.await?;
        tracing::info!("{line}");
        Ok(())
    }
}

fn difference(engine: &EngineSpec, recorded: &Build, found: &Build) -> Option<String> {
    let how = match recorded.changed_file(found) {
        Some(name) => format!("the games so far were played with another {name}"),
        None if recorded.differs_from(found) => {
            format!("the games so far were played by {recorded}, and it is now {found}")
        }
        None => return None,
    };
    Some(format!(
        "the engine `{}` has changed: {how}",
        engine.in_brief()
    ))
}

fn introduce(
    variants: &[&EngineSpec],
    rules: &GameRules,
    abandon: &dyn Fn() -> bool,
) -> Result<Build, PlayError> {
    let engine = variants[0];
    let mut build = engine.introduce(rules, abandon)?.build;
    if let Some(other) = variants.iter().rfind(|other| other.values != engine.values)
        && other.introduce(rules, abandon)?.build.id != build.id
    {
        build.id = None;
    }
    Ok(build)
}

fn halt(error: PlayError) -> Halt {
    match error {
        PlayError::Abandoned => Halt::Interrupted,
        error => Halt::Failed(error.to_string()),
    }
}
