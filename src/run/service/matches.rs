//! The commands that only a match takes.

use serde::Deserialize;
use utoipa::ToSchema;

use super::{Control, ServiceError};
use crate::{
    contest::{MatchSettings, are_portable},
    run::{
        ConfigError, EventKind, PreparedMatch,
        config::{check_name, keys, within},
    },
    store::{
        ContestId, JobId, JobKind, MAX_PAIRS, MatchRow, NewMatch,
        RunState::{Finished, Running},
    },
};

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

    pub async fn start_match(
        &mut self,
        prepared: PreparedMatch,
        command: Option<String>,
    ) -> Result<ContestId, ServiceError> {
        self.check_room(JobKind::Match).await?;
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
        let job = self.job(JobId::Match(id)).await?;
        self.conclude(&job, EventKind::State, Ok(id)).await
    }

    pub async fn change_match(
        &mut self,
        id: ContestId,
        change: MatchChange,
    ) -> Result<(), ServiceError> {
        let row = self.match_row(id).await?;
        let job = self.job(JobId::Match(id)).await?;
        let pairs = change.pairs.filter(|&pairs| pairs != row.settings.pairs);
        if pairs.is_some() {
            self.halt_job(job.id).await;
        }
        let changed = self
            .store_match_change(id, MatchChange { pairs, ..change })
            .await;
        self.conclude(&job, EventKind::State, changed).await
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
            self.check_room(JobKind::Match).await?;
        }
        let mut write = self.context.store.write().await?;
        write.change_match(&row).await?;
        if goes_on {
            write.set_state(JobId::Match(id), Running, None).await?;
        }
        write.commit().await?;
        if row.share != old_share {
            self.context
                .pool
                .set_share(JobId::Match(id).into(), row.share);
        }
        Ok(())
    }
}

fn check_size(settings: &MatchSettings) -> Result<(), ConfigError> {
    let total = settings.total_pairs();
    if total <= MAX_PAIRS.into() {
        return Ok(());
    }
    let message = format!("that makes {total} pairs in all, and a match has at most {MAX_PAIRS}");
    Err(ConfigError::new("pairs", message))
}
