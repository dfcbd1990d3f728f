//! The commands for matches. As for runs, one that changes a match's state halts it first.

use serde::Deserialize;
use utoipa::ToSchema;

use super::{Control, ServiceError};
use crate::{
    contest::{MatchSettings, are_portable},
    run::{
        ConfigError, PreparedMatch,
        config::{check_name, keys, within},
        supervisor::Task,
    },
    store::{
        ContestId, MAX_PAIRS, MatchRow, NewMatch,
        RunState::{self, Failed, Finished, Paused, Running, Stopped},
    },
};

const MAX_RUNNING_MATCHES: usize = 20;

/// The settings that can be changed after a match has begun. What is left out stays.
#[derive(Clone, Debug, Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct MatchChange {
    pub name: Option<String>,
    #[schema(minimum = 1, maximum = 1000)]
    pub share: Option<u32>,
    /// The new total for each two players that meet. A finished match goes on if that is more.
    #[schema(minimum = 1, maximum = 1_000_000)]
    pub pairs: Option<u32>,
}

impl Control {
    async fn match_row(&self, id: ContestId) -> Result<MatchRow, ServiceError> {
        let row = self.reader().match_row(id).await?;
        row.ok_or_else(|| ServiceError::NotFound(format!("there is no match {id}")))
    }

    pub async fn check_room_for_a_match(&self) -> Result<(), ServiceError> {
        if self.reader().running_matches().await?.len() < MAX_RUNNING_MATCHES {
            return Ok(());
        }
        Err(ServiceError::TooMany(format!(
            "{MAX_RUNNING_MATCHES} matches are being played, which is the limit; pause or stop one"
        )))
    }

    pub async fn start_match(
        &mut self,
        prepared: PreparedMatch,
        command: Option<String>,
    ) -> Result<ContestId, ServiceError> {
        self.check_room_for_a_match().await?;
        check_size(&prepared.contents.settings)?;
        if !are_portable(&prepared.contents.players) {
            self.check_local_workers()?;
        }
        let new = NewMatch {
            name: &prepared.name,
            share: prepared.share,
            contents: &prepared.contents,
            listed_under: prepared.listed_under,
            command: command.as_deref(),
        };
        let mut write = self.context.store.write().await?;
        let id = write.add_match(new).await?;
        write.commit().await?;
        tracing::info!(name = prepared.name, "started match {id}");
        let row = self.match_row(id).await?;
        self.conclude_match(&row, Ok(())).await.map(|()| id)
    }

    pub async fn pause_match(&mut self, id: ContestId) -> Result<(), ServiceError> {
        self.set_match_state(id, Paused).await
    }

    /// A match that has ended stays as it is.
    pub async fn stop_match(&mut self, id: ContestId) -> Result<(), ServiceError> {
        self.set_match_state(id, Stopped).await
    }

    pub async fn resume_match(&mut self, id: ContestId) -> Result<(), ServiceError> {
        if matches!(self.match_row(id).await?.state, Paused | Stopped | Failed) {
            self.check_room_for_a_match().await?;
        }
        self.set_match_state(id, Running).await
    }

    async fn set_match_state(&mut self, id: ContestId, to: RunState) -> Result<(), ServiceError> {
        let row = self.match_row(id).await?;
        if row.state == to {
            return Ok(());
        }
        self.halt(|task| task == Task::Match(id)).await;
        let changed = async {
            let refusal = match (self.match_row(id).await?.state, to) {
                (Finished | Failed, Stopped) => return Ok(()),
                (Finished, _) => format!("match {id} is finished; extend it to go on"),
                (state @ (Stopped | Failed), Paused) => {
                    format!("match {id} is {state}, so it cannot be paused")
                }
                _ => {
                    let mut write = self.context.store.write().await?;
                    write.set_match_state(id, to, None).await?;
                    return Ok(write.commit().await?);
                }
            };
            Err(ServiceError::WrongState(refusal))
        };
        let changed = changed.await;
        self.conclude_match(&row, changed).await
    }

    pub async fn change_match(
        &mut self,
        id: ContestId,
        change: MatchChange,
    ) -> Result<(), ServiceError> {
        let row = self.match_row(id).await?;
        let pairs = change.pairs.filter(|&pairs| pairs != row.settings.pairs);
        if pairs.is_some() {
            self.halt(|task| task == Task::Match(id)).await;
        }
        let changed = self
            .store_match_change(id, MatchChange { pairs, ..change })
            .await;
        self.conclude_match(&row, changed).await
    }

    async fn store_match_change(
        &self,
        id: ContestId,
        change: MatchChange,
    ) -> Result<(), ServiceError> {
        let mut row = self.match_row(id).await?;
        if let Some(name) = change.name {
            check_name("name", &name)?;
            row.name = name;
        }
        let old_share = row.share;
        row.share = change.share.unwrap_or(old_share);
        keys::check("share", row.share.into())?;
        let mut goes_on = false;
        if let Some(pairs) = change.pairs {
            row.settings.pairs = within("pairs", pairs, row.rounds_begun().max(1)..=MAX_PAIRS)?;
            check_size(&row.settings)?;
            let test = self.reader().match_summary(&row).await?.sprt;
            if test.is_some_and(|test| test.verdict.is_some()) {
                let refusal = format!(
                    "the test of match {id} has a verdict, so it has no use for more pairs"
                );
                return Err(ServiceError::WrongState(refusal));
            }
            goes_on = row.state == Finished;
        }
        if goes_on {
            self.check_room_for_a_match().await?;
        }
        let mut write = self.context.store.write().await?;
        write.change_match(&row).await?;
        if goes_on {
            write.set_match_state(id, Running, None).await?;
        }
        write.commit().await?;
        if row.share != old_share {
            self.context
                .pool
                .set_share(Task::Match(id).client(), row.share);
        }
        Ok(())
    }

    pub async fn delete_match(&mut self, id: ContestId) -> Result<(), ServiceError> {
        let row = self.match_row(id).await?;
        self.halt(|task| task == Task::Match(id)).await;
        let deleted = async {
            let mut write = self.context.store.write().await?;
            write.delete_match(id).await?;
            write.commit().await?;
            self.purge();
            Ok(())
        };
        let deleted = deleted.await;
        self.conclude_match(&row, deleted).await
    }

    /// What a failed command has halted is started again too.
    async fn conclude_match(
        &mut self,
        row: &MatchRow,
        outcome: Result<(), ServiceError>,
    ) -> Result<(), ServiceError> {
        self.start_after_command(Task::Match(row.id)).await?;
        outcome.inspect(|()| self.context.news.announce_match(row.id, row.run_id))
    }
}

fn check_size(settings: &MatchSettings) -> Result<(), ConfigError> {
    let total = settings.total_pairs();
    if total <= MAX_PAIRS.into() {
        return Ok(());
    }
    let message =
        format!("that makes {total} pairs in all, and a stored match has at most {MAX_PAIRS}");
    Err(ConfigError::new("pairs", message))
}
