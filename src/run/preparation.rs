//! The steps of a run's preparation that may be slow: trying its engines, and building its book.
//!
//! A client's request does them for a few seconds, so that it can report a mistake. What is left
//! the run does first, where it can be seen, paused and deleted.

use super::{
    Activity, ConfigError,
    config::Plan,
    entry::Entry,
    session::{Halt, Session},
};
use crate::{
    arena::{GameRules, PlayError, Player},
    formats::book,
    openings::{self, BuildError},
    store::{LogKind, Role, StoredBook},
};

pub struct Preparation<'a> {
    pub plan: &'a Plan,
    pub rules: GameRules,
    /// It is asked several times a second.
    pub stop: &'a dyn Fn() -> bool,
}

pub enum Unprepared {
    Invalid(ConfigError),
    Stopped,
}

impl Preparation<'_> {
    /// Fails at once if the subject has a player that would fail later.
    pub fn try_subject(&self) -> Result<(), Unprepared> {
        if let Some(engine) = self.plan.subject.engines().first() {
            let allowed = self.rules.engines.check(engine);
            allowed.map_err(|why| Unprepared::Invalid(ConfigError::new("engine.command", why)))?;
        }
        let mut searches = self.plan.searches().to_vec();
        searches.dedup();
        for probe in self.plan.subject.probes(&searches) {
            self.try_player(&probe.player, probe.field, probe.hint)?;
        }
        Ok(())
    }

    pub fn try_player(&self, player: &Player, field: &str, hint: &str) -> Result<(), Unprepared> {
        player
            .probe(&self.rules, self.stop)
            .map_err(|error| match error {
                PlayError::Abandoned => Unprepared::Stopped,
                error => Unprepared::Invalid(ConfigError::new(field, format!("{error}{hint}"))),
            })
    }

    /// Reading a book's file is never stopped.
    pub fn book(&self, warnings: &mut Vec<String>) -> Result<Option<StoredBook>, Unprepared> {
        let plan = self.plan;
        let context = openings::Context {
            game_type: plan.game_type,
            features: Some(plan.features.clone()),
        };
        let max_plies = plan.tournament_max_plies();
        let book = book::prepare(&plan.openings, context, plan.seed, max_plies, self.stop);
        let field = match plan.openings.book {
            Some(_) => "openings.book",
            None => "openings",
        };
        let book = book.map_err(|error| match error.downcast_ref() {
            Some(BuildError::Stopped) => Unprepared::Stopped,
            _ => Unprepared::Invalid(ConfigError::new(field, format!("{error:#}"))),
        })?;
        warnings.extend(book.iter().flat_map(|book| book.warnings.clone()));
        Ok(book.map(|book| StoredBook {
            report: serde_json::json!(book.report).to_string(),
            book: book::write(&book),
        }))
    }
}

/// Does what the request that made the session's run had no time for.
pub async fn finish(session: &mut Session<'_>, plan: &Plan, rules: GameRules) -> Result<(), Halt> {
    session.show_activity(Activity::Preparing);
    let (run, reader) = (session.run, session.reader());
    let mut yardsticks = reader.load_generation(run, 0).await?;
    yardsticks.retain(|individual| individual.role == Role::Yardstick);
    let has_book = reader.stored_book(run).await?.is_some();
    let mut warnings = Vec::new();
    let prepare = || {
        let preparation = Preparation {
            plan,
            rules,
            stop: &|| session.is_interrupted(),
        };
        preparation.try_subject()?;
        for yardstick in &yardsticks {
            let player = yardstick.player(plan.proof_search);
            preparation.try_player(&player, "proof.yardsticks", "")?;
        }
        if has_book {
            Ok(None)
        } else {
            preparation.book(&mut warnings)
        }
    };
    let book = prepare().map_err(|unprepared| match unprepared {
        Unprepared::Invalid(error) => Halt::Failed(error.to_string()),
        Unprepared::Stopped => Halt::Interrupted,
    })?;
    for warning in warnings {
        session.note(Entry::Log(LogKind::Warning, warning));
    }
    let saved = session.save_with(async |write| write.set_prepared(run, book).await);
    Ok(saved.await?)
}
