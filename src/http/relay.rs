//! Carries the service's events to the clients of the event streams.
//!
//! One task gathers events into a few batches a second and reads each run once for a batch, so a
//! further client costs only its write. A client that does not read falls behind in a ring of
//! fixed size, and holds up nobody.

use std::{sync::Arc, time::Duration};

use axum::response::sse;
use futures_util::{Stream, StreamExt, stream};
use serde::Serialize;
use tokio::{
    sync::broadcast::{
        self,
        error::{RecvError, TryRecvError},
    },
    time::{self, MissedTickBehavior},
};
use tokio_util::sync::CancellationToken;
use utoipa::ToSchema;

use crate::{
    run::{Event, Service},
    store::{ContestId, RunId, RunState},
};

/// Well below the usual limit of 1,024 open files, which the database needs too.
pub const MAX_STREAMS: usize = 500;
const BATCH_EVERY: Duration = Duration::from_millis(250);
const PING_AFTER: Duration = Duration::from_secs(10);
const RECONNECT_AFTER: Duration = Duration::from_secs(1);
const BATCHES_KEPT: usize = 32;

/// The `data` of one message of an event stream.
#[derive(Default, Serialize, ToSchema)]
pub struct Notice {
    /// `state`, `progress`, `generation`, `champion`, `match` or `deleted`; `hello` at the start and
    /// after messages were missed; `ping` after ten quiet seconds.
    kind: &'static str,
    run: Option<RunId>,
    /// Which match a `match` message is about.
    #[serde(rename = "match")]
    match_id: Option<ContestId>,
    state: Option<RunState>,
    generation: Option<u32>,
    games: Option<u64>,
    games_per_second: Option<f64>,
}

impl Notice {
    async fn about(service: &Service, run: Option<RunId>, kind: &'static str) -> Self {
        let bare = Self {
            kind,
            run: run.filter(|&run| run != RunId::NONE),
            ..Self::default()
        };
        let Some(id) = bare.run else {
            return bare;
        };
        let Ok(Some(row)) = service.reader().run_row(id).await else {
            return bare;
        };
        let live = service.live(id);
        Self {
            state: Some(row.shown_state(&live)),
            generation: Some(row.generation),
            games: Some(row.games),
            games_per_second: Some(live.games_per_second),
            ..bare
        }
    }

    fn message(&self) -> sse::Event {
        sse::Event::default().json_data(self).unwrap_or_default()
    }
}

/// Messages, each with the run that it is about. One about no run is for every client.
type Batch = Arc<[(Option<RunId>, sse::Event)]>;

#[derive(Clone)]
pub struct Relay {
    service: Service,
    batches: broadcast::Sender<Batch>,
    shutdown: CancellationToken,
}

impl Relay {
    pub fn start(service: Service, shutdown: CancellationToken) -> Self {
        let events = service.subscribe();
        let relay = Self {
            service,
            batches: broadcast::Sender::new(BATCHES_KEPT),
            shutdown: shutdown.clone(),
        };
        tokio::spawn(shutdown.run_until_cancelled_owned(relay.clone().forward(events)));
        relay
    }

    pub fn streams(&self) -> usize {
        self.batches.receiver_count()
    }

    async fn forward(self, mut events: broadcast::Receiver<Event>) {
        let mut ticks = time::interval(BATCH_EVERY);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            ticks.tick().await;
            let mut news = Vec::new();
            loop {
                let item = match events.try_recv() {
                    Ok(event) => (Some(event.run), event.match_id, event.kind.name()),
                    Err(TryRecvError::Lagged(_)) => (None, None, "hello"),
                    Err(TryRecvError::Empty | TryRecvError::Closed) => break,
                };
                if !news.contains(&item) {
                    news.push(item);
                }
            }
            if news.is_empty() || self.streams() == 0 {
                continue;
            }
            let mut batch = Vec::new();
            for (run, match_id, kind) in news {
                let notice = Notice::about(&self.service, run, kind).await;
                batch.push((run, Notice { match_id, ..notice }.message()));
            }
            // The last client may have left meanwhile.
            let _ = self.batches.send(batch.into());
        }
    }

    /// The messages about one run or all, until the server stops.
    pub fn listen(&self, run: Option<RunId>) -> impl Stream<Item = sse::Event> + use<> {
        let listener = Listener {
            service: self.service.clone(),
            batches: self.batches.subscribe(),
            run,
        };
        let service = self.service.clone();
        let hello = async move {
            let notice = Notice::about(&service, run, "hello").await;
            notice.message().retry(RECONNECT_AFTER)
        };
        let ping = Notice {
            kind: "ping",
            ..Notice::default()
        };
        let news = stream::unfold((listener, ping), |(mut listener, ping)| async move {
            let messages = match time::timeout(PING_AFTER, listener.next()).await {
                Ok(messages) => messages?,
                Err(_) => vec![ping.message()],
            };
            Some((stream::iter(messages), (listener, ping)))
        });
        stream::once(hello)
            .chain(news.flatten())
            .take_until(self.shutdown.clone().cancelled_owned())
    }
}

struct Listener {
    service: Service,
    batches: broadcast::Receiver<Batch>,
    run: Option<RunId>,
}

impl Listener {
    async fn next(&mut self) -> Option<Vec<sse::Event>> {
        loop {
            let batch = match self.batches.recv().await {
                Ok(batch) => batch,
                Err(RecvError::Lagged(_)) => {
                    let hello = Notice::about(&self.service, self.run, "hello").await;
                    return Some(vec![hello.message()]);
                }
                Err(RecvError::Closed) => return None,
            };
            let wanted = batch
                .iter()
                .filter(|(run, _)| run.is_none() || self.run.is_none() || *run == self.run);
            let messages: Vec<_> = wanted.map(|(_, message)| message.clone()).collect();
            if !messages.is_empty() {
                return Some(messages);
            }
        }
    }
}
