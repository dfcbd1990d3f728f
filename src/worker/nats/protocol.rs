//! What the server and the workers say to each other, and on which subjects.
//!
//! [`Hello`] and [`Admission`] must stay readable by every version, because they are how
//! a mismatch is explained. The rest only ever passes between equal versions.

use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::arena::EngineCard;

/// How often a worker says hello, and says that it still holds a parcel.
pub const HEARTBEAT: Duration = Duration::from_secs(1);

/// A worker asks for admission, or to keep it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Hello {
    pub name: String,
    pub host: String,
    pub threads: u32,
    pub version: String,
    pub signature: u64,
    /// The outside engines that its operator has listed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub engines: Vec<EngineCard>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Admission {
    Welcome(Session),
    Refused(String),
}

/// One connection of one server. Its consumer bears its name, and its subjects begin with
/// it, so that nothing left over from another session is mistaken for part of this one.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Session(pub String);

impl Session {
    pub fn reports(&self, cluster: &str) -> String {
        format!("{cluster}.{}.reports", self.0)
    }

    /// Where a worker sends a [`NetworkRequest`].
    pub fn networks(&self, cluster: &str) -> String {
        format!("{cluster}.{}.networks", self.0)
    }

    /// Where a worker that lists engines sends its name to ask for a parcel. The answer is empty
    /// if there is none for it.
    pub fn asks(&self, cluster: &str) -> String {
        format!("{cluster}.{}.asks", self.0)
    }

    pub fn notices(&self, cluster: &str, worker: &str) -> String {
        format!("{cluster}.{}.notices.{worker}", self.0)
    }
}

pub fn hello_subject(cluster: &str) -> String {
    format!("{cluster}.hello")
}

pub fn jobs_subject(cluster: &str) -> String {
    format!("{cluster}.jobs")
}

/// Asks for a network's bytes from `offset` on. The answer is as many as fit in a message.
#[derive(Serialize, Deserialize)]
pub struct NetworkRequest {
    pub id: crate::eval::NetworkId,
    pub offset: usize,
}

/// Parcels are numbered from 0 in each session, in the order of the queue. Those that are asked
/// for have numbers of their own, far above.
pub type ParcelId = u64;

/// From a worker to the server.
#[derive(Serialize, Deserialize)]
pub struct Report {
    pub worker: String,
    pub news: News,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum News {
    Holding(ParcelId),
    /// A [`Played`] for each pair follows.
    Finished(ParcelId),
    Leaving,
}

/// A pair's result, or why it could not be played.
pub type Played = Result<crate::arena::PairResult, String>;

/// From the server to one worker.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Notice {
    Unwanted(ParcelId),
    /// The worker is to say hello now, and hear why it is ignored.
    Unwelcome,
}

/// A message is lines of JSON: a heading, then any pairs or results. A parcel's heading is
/// its [`ParcelId`].
pub fn push_line(message: &mut Vec<u8>, value: &impl Serialize) {
    serde_json::to_writer(&mut *message, value).expect("messages have only string keys");
    message.push(b'\n');
}

pub fn encode(heading: &impl Serialize) -> Vec<u8> {
    let mut message = Vec::new();
    push_line(&mut message, heading);
    message
}

pub fn heading<T: DeserializeOwned>(message: &[u8]) -> serde_json::Result<T> {
    serde_json::from_slice(
        message
            .split(|&byte| byte == b'\n')
            .next()
            .unwrap_or_default(),
    )
}

pub fn body<T: DeserializeOwned>(message: &[u8]) -> serde_json::Result<Vec<T>> {
    let start = message
        .iter()
        .position(|&byte| byte == b'\n')
        .unwrap_or(message.len());
    serde_json::Deserializer::from_slice(&message[start..])
        .into_iter()
        .collect()
}
