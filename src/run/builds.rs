//! Holds a run or a match to the builds of its outside engines that it began with. Games of two
//! builds would be mixed into one Elo figure.

use std::collections::BTreeMap;

use super::session::{Halt, Session};
use crate::{
    arena::{Build, EngineSpec, GameRules, PlayError},
    store::{JobId, LogKind},
};

/// The engines of one run or match, by their keys.
#[derive(Default)]
pub struct Builds(BTreeMap<String, Recorded>);

struct Recorded {
    engine: EngineSpec,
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
        for (key, variants) in by_key {
            let (engine, rules) = (variants[0].clone(), rules.clone());
            let stored = session.reader().engine_build(job, &key).await?;
            let is_new = stored.is_none();
            let build = match stored {
                Some(build) => build,
                None => record(session, job, &variants, &rules).await?,
            };
            let recorded = Recorded {
                engine,
                rules,
                build,
            };
            if !is_new && let Some(change) = recorded.change(&|| session.is_interrupted()) {
                return Err(Halt::Paused(change));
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
        self.0.values().find_map(|it| it.change(abandon))
    }
}

impl Recorded {
    /// An engine that cannot be started fails the games that need it.
    fn change(&self, abandon: &dyn Fn() -> bool) -> Option<String> {
        self.rules.engines.check(&self.engine).ok()?;
        let found = match self.engine.introduce(&self.rules, abandon) {
            Ok(introduction) => introduction.build,
            Err(_) => self.engine.build_on_disk().ok()?,
        };
        found.differs_from(&self.build).then(|| {
            format!(
                "the engine `{}` has changed: the games so far were played by {}, and it is now \
                 {found}. Put that build back and resume, or start anew",
                self.engine.in_brief(),
                self.build
            )
        })
    }
}

async fn record(
    session: &mut Session<'_>,
    job: JobId,
    variants: &[&EngineSpec],
    rules: &GameRules,
) -> Result<Build, Halt> {
    let introduce =
        |engine: &EngineSpec| match engine.introduce(rules, &|| session.is_interrupted()) {
            Ok(introduction) => Ok(introduction.build),
            Err(PlayError::Abandoned) => Err(Halt::Interrupted),
            Err(error) => Err(Halt::Failed(error.to_string())),
        };
    let engine = variants[0];
    let mut build = introduce(engine)?;
    let line = format!("the engine `{}` is {build}", engine.in_brief());
    if let Some(other) = variants.iter().rfind(|it| it.values != engine.values)
        && introduce(other)?.id != build.id
    {
        build.id = None;
    }
    let saved = session.save_with(async |write| {
        if let JobId::Run(run) = job {
            write.log(run, LogKind::State, &line).await?;
        }
        write.add_engine_build(job, &engine.key(), &build).await
    });
    saved.await?;
    tracing::info!("{line}");
    Ok(build)
}
