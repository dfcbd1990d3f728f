//! The free threads of workers that list engines. Each asks the server for its next parcel, so that
//! a pair with an engine goes only to a worker that can play it.

use std::collections::{HashSet, VecDeque};
use std::time::Instant;

use async_nats::Subject;

use crate::worker::nats::protocol::HEARTBEAT;

struct Ask {
    worker: String,
    inbox: Subject,
    since: Instant,
}

#[derive(Default)]
pub struct Asks(VecDeque<Ask>);

impl Asks {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, worker: String, inbox: Subject) {
        self.0.push_back(Ask {
            worker,
            inbox,
            since: Instant::now(),
        });
    }

    /// The answers to send: the parcels that `pack` has for the workers, and nothing for a thread
    /// that has waited for a while, which then asks again.
    pub fn answer(
        &mut self,
        mut pack: impl FnMut(&str) -> Option<Vec<u8>>,
    ) -> Vec<(Subject, Vec<u8>)> {
        let (mut answers, mut without_work) = (Vec::new(), HashSet::new());
        for ask in std::mem::take(&mut self.0) {
            let parcel = if without_work.contains(&ask.worker) {
                None
            } else {
                pack(&ask.worker)
            };
            match parcel {
                Some(parcel) => answers.push((ask.inbox, parcel)),
                None if ask.since.elapsed() > HEARTBEAT => answers.push((ask.inbox, Vec::new())),
                None => {
                    without_work.insert(ask.worker.clone());
                    self.0.push_back(ask);
                }
            }
        }
        answers
    }
}
