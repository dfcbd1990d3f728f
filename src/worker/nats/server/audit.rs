//! The thread on which the server plays workers' pairs again.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio_util::sync::CancellationToken;

use super::ledger::Task;
use crate::arena::Arena;
use crate::formats::text::excerpt;
use crate::worker::nats::protocol::Played;
use crate::worker::{Pool, play};

/// After each pair the sample rests this many times as long, and so takes 2% of one core.
const REST: u32 = 49;

struct Case {
    worker: String,
    task: Arc<Task>,
    claim: Played,
}

pub struct Finding {
    pub worker: String,
    /// How the worker's answer differs from ours.
    pub disagreement: Option<String>,
    took: Duration,
}

pub struct Auditor {
    cases: UnboundedSender<Case>,
    findings: UnboundedReceiver<Finding>,
    open_cases: usize,
    next_sample: Instant,
}

impl Auditor {
    pub fn start(pool: Pool, stop: CancellationToken) -> Self {
        let (cases, mut queue) = unbounded_channel();
        let (on_finding, findings) = unbounded_channel();
        tokio::task::spawn_blocking(move || {
            let mut arena = Arena::new();
            while let Some(case) = queue.blocking_recv() {
                let _ = on_finding.send(judge(case, &mut arena, &pool, &stop));
            }
        });
        Self {
            cases,
            findings,
            open_cases: 0,
            next_sample: Instant::now(),
        }
    }

    /// Whether to audit a result now. A worker's first need not wait for the rest to end.
    pub fn wants_sample(&self, is_first: bool) -> bool {
        self.open_cases == 0 && (is_first || Instant::now() >= self.next_sample)
    }

    /// Plays the pair, and gives the pool our result instead of the worker's `claim`.
    pub fn audit(&mut self, worker: &str, task: Arc<Task>, claim: Played) {
        let sent = self.cases.send(Case {
            worker: worker.to_owned(),
            task,
            claim,
        });
        self.open_cases += usize::from(sent.is_ok());
    }

    pub async fn finding(&mut self) -> Option<Finding> {
        let finding = self.findings.recv().await?;
        self.open_cases -= 1;
        self.next_sample = Instant::now() + REST * finding.took;
        Some(finding)
    }
}

fn judge(
    Case {
        worker,
        task,
        claim,
    }: Case,
    arena: &mut Arena,
    pool: &Pool,
    stop: &CancellationToken,
) -> Finding {
    let began = Instant::now();
    let key = task.job.key;
    let disagreement = match play(arena, &task.job.pair, &|| stop.is_cancelled()) {
        Ok(None) => None,
        Ok(Some(ours)) => {
            let disagreement = match claim {
                Ok(theirs) if theirs.games == ours.games => None,
                Ok(_) => {
                    Some("the server played one of its pairs again, and got other games".to_owned())
                }
                Err(cause) => Some(format!(
                    "it failed on a pair that the server can play: {}",
                    excerpt(&cause)
                )),
            };
            pool.complete(key, ours);
            disagreement
        }
        // The pair itself is at fault, so no other worker need try it.
        Err(cause) => {
            pool.fail(key, cause);
            None
        }
    };
    Finding {
        worker,
        disagreement,
        took: began.elapsed(),
    }
}
