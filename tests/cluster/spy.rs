//! A client of the test's broker, to watch the traffic or to pose as a worker.

use std::time::Duration;

use async_nats::{Client, Message, Subscriber};
use futures_util::StreamExt;
use serde_json::Value;
use tokio::runtime::Runtime;

use crate::rig::Rig;

pub struct Spy {
    client: Client,
    heard: Subscriber,
    runtime: Runtime,
}

/// The lines of a message.
pub fn lines(message: &Message) -> Vec<Value> {
    let lines = serde_json::Deserializer::from_slice(&message.payload).into_iter();
    lines.map(Result::unwrap).collect()
}

impl Spy {
    pub fn on(rig: &Rig, subject: &'static str) -> Self {
        let runtime = Runtime::new().unwrap();
        let (client, heard) = runtime.block_on(async {
            let client = async_nats::connect(rig.url()).await.unwrap();
            let heard = client.subscribe(subject).await.unwrap();
            client.flush().await.unwrap();
            (client, heard)
        });
        Self {
            client,
            heard,
            runtime,
        }
    }

    pub fn hear(&mut self) -> Message {
        let next =
            async { tokio::time::timeout(Duration::from_secs(120), self.heard.next()).await };
        self.runtime
            .block_on(next)
            .expect("the broker fell silent")
            .unwrap()
    }

    /// Waits until `count` reports have brought this kind of news.
    pub fn hear_news(&mut self, kind: &str, count: usize) {
        for _ in 0..count {
            while lines(&self.hear())[0]["news"].get(kind).is_none() {}
        }
    }

    pub fn ask(&self, subject: String, question: &Value) -> Option<Message> {
        self.runtime
            .block_on(self.client.request(subject, question.to_string().into()))
            .ok()
    }

    pub fn say(&self, subject: String, lines: &[Value]) {
        let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
        self.runtime
            .block_on(self.client.publish(subject, text.into()))
            .unwrap();
    }
}
