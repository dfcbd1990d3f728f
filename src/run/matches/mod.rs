//! Matches: what a request asks for, and playing a stored one.

mod config;
mod entry_list;

use std::collections::BTreeMap;

pub use config::{MatchConfig, PreparedMatch, SprtConfig};

use super::{
    builds::Builds,
    entry::Entry,
    session::{Deadline, Halt, Recording, Session},
};
use crate::{
    arena::AllowedEngines,
    contest::Scoreboard,
    store::{ContestId, IndividualId, JobId, RunState, StoreError},
    worker::Urgency,
};

/// Plays what is left of a match.
pub async fn play(session: &mut Session<'_>, id: ContestId) -> Result<(), Halt> {
    let reader = session.reader();
    let row = reader.match_row(id).await?;
    let Some(row) = row.filter(|row| row.state == RunState::Running) else {
        return Ok(());
    };
    session.run = row.run_id;
    let Some(stored) = reader.load_match(&row).await? else {
        let cause = "one of its players was deleted with its run";
        return Err(Halt::Failed(cause.to_owned()));
    };
    let totals = reader.contest_row(id).await?;
    let totals = totals.ok_or(StoreError::Unreadable("a match"))?;
    let meetings = row.settings.meetings().len();
    let mut tallies = reader.meeting_tallies(id, meetings).await?;

    let contest = stored.contest(match row.command {
        Some(_) => AllowedEngines::Any,
        None => session.context.access.engines(),
    });
    let engines: Vec<_> = contest.engines().cloned().collect();
    session.builds = Builds::load(session, JobId::Match(id), &engines, &contest.rules).await?;
    let scoreboard = Scoreboard::after(&contest, totals.pairs());
    let order = session.order(contest, scoreboard, Urgency::Awaited)?;
    let ids = stored.entrants.iter().map(IndividualId::of).collect();
    let mut recording = Recording::new(totals, order, ids);
    while !recording.order.is_settled() {
        let counted = session.counted(&mut recording, Deadline::NEVER).await?;
        let mut changed = BTreeMap::new();
        for (index, result) in &counted {
            let place = *index as usize % meetings;
            tallies[place].add(result);
            changed.insert(place as u32, tallies[place].clone());
            for forfeit in recording.order.contest().forfeits(*index, result) {
                tracing::warn!("match {id}: {forfeit}");
            }
        }
        let news = &session.context.news;
        news.update(JobId::Match(id), |state| state.stalled = None);
        session.note(recording.entry(counted));
        session.note(Entry::Tallies(id, changed));
    }
    session.note(Entry::MatchFinished(id));
    Ok(())
}
