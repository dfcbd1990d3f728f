//! The server's end: hands the pool's jobs to workers, and their results to the pool.

mod asks;
mod audit;
mod dispatch;
mod ledger;
mod networks;
mod pace;
mod queue;
mod roster;

use tokio_util::sync::CancellationToken;

use self::audit::Auditor;
use self::roster::Roster;
use super::broker::{Backoff, Broker};
use crate::worker::Pool;

/// Serves remote workers until `stop`, through any trouble with the broker.
pub async fn serve(broker: Broker, pool: Pool, stop: CancellationToken) {
    let stop = stop.child_token();
    let _stop_the_auditor = stop.clone().drop_guard();
    let mut auditor = Auditor::start(pool.clone(), stop.clone());
    let mut roster = Roster::new(pool.clone());
    let mut backoff = Backoff::new();
    pool.set_broker(format!("connecting to NATS at {}", broker.place()));
    let keep_trying = async {
        loop {
            let trouble = broker
                .attempt(|client| dispatch::run(client, &broker, &pool, &mut roster, &mut auditor))
                .await;
            pool.set_broker(trouble.clone());
            roster.review();
            backoff.wait(&trouble).await;
        }
    };
    stop.run_until_cancelled(keep_trying).await;
}
