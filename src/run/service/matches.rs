//! The commands for ad-hoc matches.

use super::{Control, ServiceError};
use crate::{
    run::{EventKind, MatchConfig, supervisor::Task},
    store::{ContestId, ContestKind, NewContest, RunState::Stopped},
};

const MAX_RUNNING_MATCHES: usize = 20;

impl Control {
    pub async fn start_match(&mut self, config: MatchConfig) -> Result<ContestId, ServiceError> {
        let checked = config.check(self.reader()).await?;
        if self.reader().running_matches().await?.len() >= MAX_RUNNING_MATCHES {
            return Err(ServiceError::TooMany(format!(
                "{MAX_RUNNING_MATCHES} matches are being played, which is the limit; stop one"
            )));
        }
        let [a, b] = checked.sides;
        let mut write = self.context.store.write().await?;
        let contest = NewContest {
            run: a.run,
            generation: a.generation,
            kind: ContestKind::Match,
            sides: Some([a.id, b.id]),
            search: checked.search,
            config: Some(serde_json::json!(config).to_string()),
            planned_pairs: config.pairs,
        };
        let contest = write.add_contest(contest).await?;
        write.commit().await?;
        self.conclude(a.run, EventKind::Match, Ok(contest.id)).await
    }

    /// A match that has ended stays as it is.
    pub async fn stop_match(&mut self, id: ContestId) -> Result<(), ServiceError> {
        let contest = self.reader().contest_row(id).await?;
        let run = (contest.filter(|it| it.kind == ContestKind::Match))
            .ok_or_else(|| ServiceError::NotFound(format!("there is no match {id}")))?
            .run_id;
        self.halt(|task| task == Task::Match(run, id)).await;
        let stopped = async {
            let mut write = self.context.store.write().await?;
            write.end_contest(id, Stopped, None).await?;
            Ok(write.commit().await?)
        };
        let stopped = stopped.await;
        self.conclude(run, EventKind::Match, stopped).await
    }
}
