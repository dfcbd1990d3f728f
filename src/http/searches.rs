//! Runs the searches that visitors ask for, who need no token.
//!
//! Together they take one core at most, at the priority of the games. They take turns of a few
//! milliseconds on it, so that a short search never waits for a long one to end.

use std::{
    cell::{Cell, RefCell},
    convert::Infallible,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use axum::{
    http::StatusCode,
    response::{IntoResponse, Response, Sse, sse::Event},
};
use futures_util::stream;
use serde::Serialize;
use tokio::{
    runtime::Handle,
    sync::{OwnedSemaphorePermit, Semaphore, mpsc},
};

use super::error::{ApiError, Result};
use crate::worker::Priority;

const TURN: Duration = Duration::from_millis(10);
/// Of each [`Purpose`]. A search holds a thread and a table of 16 MB.
const MOST_AT_ONCE: usize = 8;

/// Each has its own places, so that many searches for one leave room for the others.
#[derive(Clone, Copy)]
pub enum Purpose {
    Game,
    Lines,
    Reply,
}

#[derive(Clone)]
pub struct Searches {
    /// It is given in the order in which it is asked for.
    core: Arc<Semaphore>,
    places: [Arc<Semaphore>; 3],
    priority: Priority,
}

/// A search's hold on the core, and its way to its client.
pub struct Searching<T> {
    core: Arc<Semaphore>,
    runtime: Handle,
    turn: RefCell<Option<OwnedSemaphorePermit>>,
    since: Cell<Instant>,
    client: mpsc::UnboundedSender<T>,
}

/// What a search sends. Dropping it ends the search.
pub struct Findings<T>(mpsc::UnboundedReceiver<T>);

impl Searches {
    pub fn new(priority: Priority) -> Self {
        Self {
            core: Arc::new(Semaphore::new(1)),
            places: std::array::from_fn(|_| Arc::new(Semaphore::new(MOST_AT_ONCE))),
            priority,
        }
    }

    pub fn start<T: Send + 'static>(
        &self,
        purpose: Purpose,
        search: impl FnOnce(&Searching<T>) + Send + 'static,
    ) -> Result<Findings<T>> {
        let place = self.places[purpose as usize].clone().try_acquire_owned();
        let place = place.map_err(|_| {
            let cause =
                format!("the server is making {MOST_AT_ONCE} such searches; try again soon");
            ApiError::new(StatusCode::TOO_MANY_REQUESTS, cause)
        })?;
        let (client, findings) = mpsc::unbounded_channel();
        let searching = Searching {
            core: self.core.clone(),
            runtime: Handle::current(),
            turn: RefCell::new(None),
            since: Cell::new(Instant::now()),
            client,
        };
        let priority = self.priority;
        // A thread of its own, because a lowered priority cannot be raised again.
        let spawned = thread::Builder::new().name("search".into()).spawn(move || {
            priority.thread_setup()();
            searching.wait_for_a_turn();
            if !searching.is_cancelled() {
                search(&searching);
            }
            drop(place);
        });
        spawned.map_err(ApiError::internal)?;
        Ok(Findings(findings))
    }
}

impl<T> Searching<T> {
    /// A search must ask this often. It is also where it lets the others have their turns.
    pub fn is_cancelled(&self) -> bool {
        if self.since.get().elapsed() >= TURN && !self.client.is_closed() {
            self.wait_for_a_turn();
        }
        self.client.is_closed()
    }

    pub fn send(&self, finding: T) {
        // If the client has left, `is_cancelled` says so.
        let _ = self.client.send(finding);
    }

    fn wait_for_a_turn(&self) {
        self.turn.take();
        let turn = self.runtime.block_on(self.core.clone().acquire_owned());
        self.turn.replace(turn.ok());
        self.since.set(Instant::now());
    }
}

impl<T: Serialize + Send + 'static> Findings<T> {
    /// There is none if the search has sent nothing.
    pub async fn last(mut self) -> Option<T> {
        let mut last = None;
        while let Some(finding) = self.0.recv().await {
            last = Some(finding);
        }
        last
    }

    /// One server-sent event for each.
    pub fn into_events(mut self) -> Response {
        let event = |finding| Event::default().data(serde_json::json!(finding).to_string());
        let events = stream::poll_fn(move |context| {
            let finding = self.0.poll_recv(context);
            finding.map(|finding| finding.map(event).map(Ok::<_, Infallible>))
        });
        // The comments that keep it alive also find out that a client has gone.
        let events = Sse::new(events).keep_alive(Default::default());
        // Without this header, nginx holds the messages back.
        ([("x-accel-buffering", "no")], events).into_response()
    }
}
