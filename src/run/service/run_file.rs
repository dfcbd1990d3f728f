//! A run's settings as a run file that repeats it on any machine.
//!
//! The settings may name paths, and individuals of this data folder. The run has its own copy of
//! each, and the file gets that copy in place of the name.

use super::{Service, ServiceError};
use crate::{
    arena::{Agent, OwnSearch, Source},
    formats::{Format, Provenance, Tuned, text::abridged},
    openings::{BookSource, Report},
    run::{
        ConfigError, RunConfig,
        config::{MAX_NAME_CHARS, Plan, PlayerSource},
    },
    store::{Individual, Role, StoredBook, query::RunRow},
};

impl Service {
    pub async fn portable_settings(&self, run: &RunRow) -> Result<RunConfig, ServiceError> {
        let plan = Plan::new(run.settings()?)?;
        let mut config = RunConfig::clone(&plan);
        let lineup = self.reader().load_generation(run.id, 0).await?;
        let copies = |role| lineup.iter().filter(move |copy| copy.role == role);

        if !plan.start.iter().all(is_self_contained) {
            let most = if plan.subject.breeds_from_starts() {
                usize::MAX
            } else {
                1
            };
            let starts = copies(Role::Start).take(most);
            config.start = starts
                .map(|start| copy_of(start, run))
                .collect::<Result<_, _>>()?;
            if plan.start[0].is_hand() {
                config.start[0] = PlayerSource::hand();
            }
        }
        if !plan.proof.yardsticks.iter().all(is_self_contained) {
            config.proof.yardsticks.retain(PlayerSource::is_hand);
            for yardstick in copies(Role::Yardstick) {
                config.proof.yardsticks.push(copy_of(yardstick, run)?);
            }
        }
        let book = self.reader().stored_book(run.id).await?;
        if let Some(stored) = book.filter(|book| !would_be_built(book, &plan)) {
            let name = plan.openings.book.as_ref().map_or("book", BookSource::name);
            config.openings.build = None;
            config.openings.book = Some(BookSource::Upload {
                name: name.to_owned(),
                content: stored.book,
            });
        }
        Ok(config)
    }
}

fn is_self_contained(source: &PlayerSource) -> bool {
    let is_upload = matches!(source, PlayerSource::Upload { .. });
    is_upload
        || source.spec().is_ok_and(|spec| {
            !matches!(
                spec.source,
                Source::Path(_) | Source::Individual(_) | Source::Run(_)
            )
        })
}

/// A clone keeps the book that was built from its original's seed.
fn would_be_built(book: &StoredBook, config: &RunConfig) -> bool {
    let report: Report = serde_json::from_str(&book.report).unwrap_or_default();
    config.openings.book.is_none() && report.was_built_from(config.seed)
}

fn copy_of(individual: &Individual, run: &RunRow) -> Result<PlayerSource, ConfigError> {
    let unwritable = |cause: String| ConfigError::new("", format!("{}: {cause}", individual.name));
    let name = abridged(&individual.name, MAX_NAME_CHARS).replace(char::is_control, " ");
    let quoted = shlex::try_quote(&name).map_err(|error| unwritable(error.to_string()))?;
    // A start plays with the run's search.
    let search = match individual.role {
        Role::Start => OwnSearch::default(),
        _ => individual.own_search,
    };
    let settings = format!("{search} @name={quoted}");
    let Some(values) = individual.values() else {
        return Ok(PlayerSource::Name(match &individual.agent {
            Agent::Engine(spec) => format!("uhp:{spec}{settings}"),
            _ => format!("random{settings}"),
        }));
    };
    let tuned = Tuned {
        name: name.clone(),
        values,
        game_type: run.game_type,
        provenance: Provenance::default(),
    };
    let text = tuned.write(Format::json());
    Ok(PlayerSource::Upload {
        name: format!("{}.json{settings}", individual.role),
        content: text.map_err(|error| unwritable(error.to_string()))?,
    })
}
