//! The worker's end: be admitted by a server, then play its parcels.

mod attachment;
mod networks;

use std::convert::Infallible;
use std::time::Duration;

use anyhow::bail;
use async_nats::Client;
use tokio::sync::{Notify, watch};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use self::attachment::Attachment;
use super::broker::{Backoff, Broker, unique};
use super::protocol::{self, Admission, HEARTBEAT, Hello, News, Report, Session};
use crate::arena::AllowedEngines;

/// Plays pairs on `threads` threads until `stop`. Only a server's refusal is an error.
pub async fn work(
    broker: Broker,
    threads: u32,
    engines: AllowedEngines,
    stop: CancellationToken,
) -> anyhow::Result<()> {
    let worker = Worker {
        cluster: &broker.name,
        hello: introduce(threads, &engines),
        engines,
        refusal: watch::Sender::new(None),
        unwelcome: Notify::new(),
        employer: watch::Sender::new(None),
    };
    let Hello {
        name,
        version,
        signature,
        ..
    } = &worker.hello;
    tracing::info!(
        "worker {name}: {threads} threads, version {version}, bench signature {signature}"
    );
    let keep_trying = async {
        let mut backoff = Backoff::new();
        loop {
            let trouble = broker.attempt(|client| worker.connected(client)).await;
            worker.employer.send_replace(None);
            backoff.wait(&trouble).await;
        }
    };
    let mut refusal = worker.refusal.subscribe();
    tokio::select! {
        () = keep_trying => {}
        () = stop.cancelled() => {}
        _ = refusal.changed() => {}
    }
    if let Some(why) = &*refusal.borrow() {
        bail!("the server refuses this worker: {why}");
    }
    // Without a goodbye the server finds out a few seconds later.
    let _ = timeout(Duration::from_secs(2), worker.leave()).await;
    Ok(())
}

fn introduce(threads: u32, engines: &AllowedEngines) -> Hello {
    let host = gethostname::gethostname().to_string_lossy().into_owned();
    let stem: String = host
        .chars()
        .take_while(|&c| c.is_ascii_alphanumeric() || c == '-')
        .take(40)
        .collect();
    Hello {
        // Containers share process ids, and cloned machines share host names.
        name: format!("{stem}-{:06x}", unique() & 0xff_ffff),
        host,
        threads,
        version: env!("CARGO_PKG_VERSION").to_owned(),
        signature: crate::worker::signature(),
        engines: engines.cards(),
    }
}

struct Worker<'a> {
    cluster: &'a str,
    hello: Hello,
    /// The only engines that it starts.
    engines: AllowedEngines,
    refusal: watch::Sender<Option<String>>,
    /// Brings the next hello forward.
    unwelcome: Notify,
    /// The session that has admitted this worker.
    employer: watch::Sender<Option<(Client, Session)>>,
}

impl Worker<'_> {
    async fn connected(&self, client: Client) -> anyhow::Result<Infallible> {
        tokio::select! {
            never = self.keep_greeting(&client) => match never {},
            ended = self.work_shifts() => ended,
        }
    }

    async fn keep_greeting(&self, client: &Client) -> Infallible {
        let mut missed = 0;
        loop {
            // An engine may have been built again since the last time.
            let hello = Hello {
                engines: self.engines.cards(),
                ..self.hello.clone()
            };
            let hello = protocol::encode(&hello).into();
            let request = client.request(protocol::hello_subject(self.cluster), hello);
            let answer = timeout(5 * HEARTBEAT, request)
                .await
                .ok()
                .and_then(Result::ok);
            missed = if answer.is_some() { 0 } else { missed + 1 };
            match answer.and_then(|answer| protocol::heading(&answer.payload).ok()) {
                Some(Admission::Welcome(session)) => {
                    self.employer.send_if_modified(|employer| {
                        let is_new = employer.as_ref().is_none_or(|(_, known)| *known != session);
                        *employer = Some((client.clone(), session));
                        is_new
                    });
                }
                Some(Admission::Refused(why)) => _ = self.refusal.send_replace(Some(why)),
                None if missed == 2 => {
                    tracing::warn!(
                        "the broker answers, but no server does; waiting for `hivetune serve --nats` with --nats-name {}",
                        self.cluster
                    );
                }
                // Nobody is left to want the games in progress.
                None if missed == 10 => _ = self.employer.send_replace(None),
                None => {}
            }
            tokio::select! {
                () = sleep(HEARTBEAT) => {}
                () = self.unwelcome.notified() => {}
            }
        }
    }

    /// Works for each session in turn. A new session abandons the games of the last.
    async fn work_shifts(&self) -> anyhow::Result<Infallible> {
        let mut employers = self.employer.subscribe();
        loop {
            let employer = employers.borrow_and_update().clone();
            let attachment = async {
                let Some((client, session)) = employer else {
                    return std::future::pending().await;
                };
                Attachment::begin(self, client, session).await?.work().await
            };
            tokio::select! {
                ended = attachment => return ended,
                changed = employers.changed() => changed?,
            }
        }
    }

    fn report(&self, news: News) -> Vec<u8> {
        protocol::encode(&Report {
            worker: self.hello.name.clone(),
            news,
        })
    }

    async fn leave(&self) -> anyhow::Result<()> {
        if let Some((client, session)) = self.employer.send_replace(None) {
            client
                .publish(
                    session.reports(self.cluster),
                    self.report(News::Leaving).into(),
                )
                .await?;
            client.flush().await?;
        }
        Ok(())
    }
}
