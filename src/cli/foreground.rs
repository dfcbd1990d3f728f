//! Plays one contest on threads of this process, for commands that measure on the way.

use std::time::Duration;

use anyhow::anyhow;
use tokio_util::sync::CancellationToken;

use crate::{
    arena::PairResult,
    contest::{Contest, Scoreboard},
    worker::{Pool, Priority, Urgency, scheduler::Client},
};

const LOOK_EVERY: Duration = Duration::from_millis(100);

/// Hands `each` the pairs in order, with their numbers, until the contest is settled or `stop`
/// is cancelled.
pub async fn play(
    mut contest: Contest,
    workers: u32,
    stop: &CancellationToken,
    mut each: impl FnMut(&Contest, u32, &PairResult) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    for player in &mut contest.players {
        player.pin_build(|engine| engine.build_on_disk().ok());
    }
    let pool = Pool::start(workers, Priority::Normal)?;
    let playing = async {
        let (lane, scoreboard) = (pool.lane(Client::Match(0), 1), Scoreboard::new(&contest));
        let mut order = lane.order(contest, scoreboard, Urgency::Awaited);
        while !order.is_settled() && !stop.is_cancelled() {
            // Either way it is time to look again.
            let _ = tokio::time::timeout(LOOK_EVERY, lane.news()).await;
            for (index, result) in order.counted().map_err(|cause| anyhow!(cause))? {
                each(order.contest(), index, &result)?;
            }
        }
        Ok(())
    };
    let played = playing.await;
    pool.close();
    played
}
