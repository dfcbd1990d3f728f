//! A worker's time with one session: each thread pulls a parcel, plays it and reports.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::convert::Infallible;
use std::time::{Duration, Instant};

use anyhow::{anyhow, bail};
use async_nats::Client;
use async_nats::jetstream::consumer::PullConsumer;
use async_nats::jetstream::{self, AckKind, Message};
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio_util::sync::CancellationToken;

use super::{Worker, networks::Networks};
use crate::arena::{Agent, AllowedEngines, Arena, Pair};
use crate::worker::nats::protocol::{self, HEARTBEAT, News, Notice, ParcelId, Played, Session};

const LOG_EVERY: Duration = Duration::from_secs(60);

pub(super) struct Attachment<'a> {
    worker: &'a Worker<'a>,
    client: Client,
    session: Session,
    /// A worker that lists engines asks the server instead.
    consumer: Option<PullConsumer>,
    networks: Networks,
    /// The parcels being played, each with the means to abandon it.
    held: RefCell<HashMap<ParcelId, CancellationToken>>,
    games: Cell<u64>,
}

impl<'a> Attachment<'a> {
    pub async fn begin(
        worker: &'a Worker<'a>,
        client: Client,
        session: Session,
    ) -> anyhow::Result<Self> {
        let mut consumer = None;
        if worker.hello.engines.is_empty() {
            let opened = jetstream::new(client.clone())
                .get_consumer_from_stream(&session.0, worker.cluster)
                .await
                .map_err(|error| anyhow!("the server's queue cannot be opened ({error})"))?;
            consumer = Some(opened);
        }
        Ok(Self {
            networks: Networks::new(client.clone(), session.networks(worker.cluster)),
            worker,
            client,
            session,
            consumer,
            held: RefCell::default(),
            games: Cell::new(0),
        })
    }

    pub async fn work(&self) -> anyhow::Result<Infallible> {
        let Worker {
            cluster,
            hello,
            unwelcome,
            ..
        } = self.worker;
        let mut notices = self
            .client
            .subscribe(self.session.notices(cluster, &hello.name))
            .await?;
        let mut threads: FuturesUnordered<_> =
            (0..hello.threads).map(|_| self.keep_playing()).collect();
        let mut log = tokio::time::interval_at((Instant::now() + LOG_EVERY).into(), LOG_EVERY);
        tracing::info!("admitted by the server; ready to play");
        loop {
            tokio::select! {
                Some(ended) = threads.next() => return ended,
                Some(notice) = notices.next() => match protocol::heading(&notice.payload) {
                    Ok(Notice::Unwanted(parcel)) => _ = self.held.borrow().get(&parcel).map(CancellationToken::cancel),
                    Ok(Notice::Unwelcome) => unwelcome.notify_one(),
                    Err(error) => tracing::debug!("a notice cannot be read: {error}"),
                },
                _ = log.tick() => if let games @ 1.. = self.games.take() {
                    tracing::info!("played {games} games in the last minute");
                },
            }
        }
    }

    async fn keep_playing(&self) -> anyhow::Result<Infallible> {
        match &self.consumer {
            Some(consumer) => self.keep_pulling(consumer).await,
            None => self.keep_asking().await,
        }
    }

    async fn keep_asking(&self) -> anyhow::Result<Infallible> {
        let mut arena = Arena::new();
        loop {
            let subject = self.session.asks(self.worker.cluster);
            let name = protocol::encode(&self.worker.hello.name);
            match self.client.request(subject, name.into()).await {
                Ok(parcel) => arena = self.play(&parcel.payload, None, arena).await?,
                // The greetings find out what has become of the server.
                Err(_) => tokio::time::sleep(HEARTBEAT).await,
            }
        }
    }

    async fn keep_pulling(&self, consumer: &PullConsumer) -> anyhow::Result<Infallible> {
        let mut arena = Arena::new();
        loop {
            let pull = consumer.batch().max_messages(1).expires(5 * HEARTBEAT);
            match pull.messages().await?.next().await {
                Some(Ok(parcel)) => {
                    arena = self.play(&parcel.payload, Some(&parcel), arena).await?
                }
                Some(Err(error)) => bail!("the server's queue has gone ({error})"),
                None => {}
            }
        }
    }

    /// `queued` is the parcel's message, if it has come through the broker's queue.
    async fn play(
        &self,
        parcel: &[u8],
        queued: Option<&Message>,
        mut arena: Arena,
    ) -> anyhow::Result<Arena> {
        let acknowledge = async |kind| match queued {
            Some(message) => message.ack_with(kind).await.map_err(|error| anyhow!(error)),
            None => Ok(()),
        };
        let Ok(id) = protocol::heading(parcel) else {
            acknowledge(AckKind::Term).await?;
            return Ok(arena);
        };
        let reports = self.session.reports(self.worker.cluster);
        let hold = async || {
            self.client
                .publish(
                    reports.clone(),
                    self.worker.report(News::Holding(id)).into(),
                )
                .await
        };
        hold().await?;

        let abandon = CancellationToken::new();
        self.held.borrow_mut().insert(id, abandon.clone());
        let _abandon_with_the_shift = abandon.clone().drop_guard();
        let mut playing = std::pin::pin!(async {
            let pairs = match self.unpack(parcel).await {
                Ok(pairs) => pairs,
                Err(results) => return Ok((results, arena)),
            };
            let play = move || (play_all(&mut arena, &pairs, &abandon), arena);
            tokio::task::spawn_blocking(play).await
        });
        let (results, arena) = loop {
            match tokio::time::timeout(HEARTBEAT, &mut playing).await {
                Ok(finished) => break finished?,
                Err(_) => {
                    acknowledge(AckKind::Progress).await?;
                    hold().await?;
                }
            }
        };
        self.held.borrow_mut().remove(&id);

        if let Some(results) = results {
            let mut report = self.worker.report(News::Finished(id));
            for played in &results {
                protocol::push_line(&mut report, played);
            }
            self.games.update(|games| games + 2 * results.len() as u64);
            self.client.publish(reports, report.into()).await?;
        }
        // Should the report be lost, the server finds the parcel late and sends it again.
        acknowledge(AckKind::Ack).await?;
        Ok(arena)
    }

    /// The pairs with their networks, or else what to report in place of their results.
    async fn unpack(&self, parcel: &[u8]) -> Result<Vec<Pair>, Option<Vec<Played>>> {
        let unreadable = |error| Some(vec![Err(format!("the parcel cannot be read: {error}"))]);
        let mut pairs = Vec::new();
        for pair in protocol::body(parcel).map_err(unreadable)? {
            match self.networks.complete(pair).await {
                Ok(pair) => pairs.push(with_own_engines(pair, &self.worker.engines)),
                // Its run has moved on, or else the server finds the parcel late.
                Err(error) => {
                    tracing::debug!("a parcel is left unplayed: {error:#}");
                    return Err(None);
                }
            }
        }
        Ok(pairs)
    }
}

/// Whoever can publish to the broker cannot run commands here: the pair gets this machine's
/// list, which is checked when an engine is started.
fn with_own_engines(mut pair: Pair, listed: &AllowedEngines) -> Pair {
    pair.rules.engines = listed.clone();
    for player in &mut pair.players {
        if let Some(own) = player
            .agent
            .engine()
            .and_then(|engine| listed.counterpart(engine))
        {
            player.agent = Agent::Engine(own.into());
        }
    }
    pair
}

/// `None` if the parcel was abandoned.
fn play_all(arena: &mut Arena, pairs: &[Pair], abandon: &CancellationToken) -> Option<Vec<Played>> {
    let is_abandoned = || abandon.is_cancelled();
    let play = |pair: &Pair| {
        // So that a growing log is not hashed for every hello. The games report any fault.
        for engine in pair
            .players
            .iter()
            .filter_map(|player| player.agent.engine())
        {
            let _ = engine.find_outputs(&pair.rules, &is_abandoned);
        }
        crate::worker::play(arena, pair, &is_abandoned).transpose()
    };
    pairs.iter().map(play).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::PlayerSpec;
    use crate::contest::tests::quick_contest;

    #[test]
    fn a_command_in_a_parcel_is_not_run() {
        let folder = tempfile::tempdir().unwrap();
        let trace = folder.path().join("ran");
        let mut pair = quick_contest(1).pair(0);
        let (engine, _) = PlayerSpec::of_engine(&format!("touch '{}'", trace.display())).unwrap();
        pair.players[0].agent = Agent::Engine(engine.into());
        pair.rules.engines = AllowedEngines::Any;
        let sent = serde_json::to_string(&pair.to_ref()).unwrap();
        let sent: Pair<crate::eval::ModelRef> = serde_json::from_str(&sent).unwrap();
        let pair = with_own_engines(sent.with_players(pair.players), &AllowedEngines::default());
        let results = play_all(&mut Arena::new(), &[pair], &CancellationToken::new()).unwrap();
        assert!(matches!(results[..], [Err(_)]));
        assert!(!trace.exists());
    }
}
