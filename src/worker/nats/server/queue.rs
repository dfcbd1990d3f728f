//! The JetStream work queue, made afresh for each session.

use std::time::Duration;

use anyhow::{anyhow, bail};
use async_nats::Client;
use async_nats::jetstream::consumer::{AckPolicy, PullConsumer, pull};
use async_nats::jetstream::stream::{self, RetentionPolicy, StorageType};

use super::roster::SILENCE;
use crate::worker::nats::protocol::{self, Session};

pub async fn create(
    client: &Client,
    cluster: &str,
    session: &Session,
) -> anyhow::Result<PullConsumer> {
    // A live server answers even an empty hello, and its queue must be left alone.
    let hello = client.request(protocol::hello_subject(cluster), "".into());
    if let Ok(Ok(_)) = tokio::time::timeout(Duration::from_secs(2), hello).await {
        bail!(
            "another hivetune server is using the name {cluster}; stop it, or choose another --nats-name"
        );
    }

    let jetstream = async_nats::jetstream::new(client.clone());
    let jobs = protocol::jobs_subject(cluster);
    // What an earlier session left is worthless, and its settings may be another version's.
    if let Ok(old) = jetstream.get_stream(cluster).await {
        if old.cached_info().config.subjects != [jobs.as_str()] {
            bail!("the stream {cluster} belongs to something else; choose another --nats-name");
        }
        jetstream.delete_stream(cluster).await?;
    }
    let stream = jetstream.create_stream(stream::Config {
        name: cluster.to_owned(),
        subjects: vec![jobs],
        retention: RetentionPolicy::WorkQueue,
        storage: StorageType::Memory,
        // Clears away parcels that have used up their deliveries.
        max_age: Duration::from_secs(3600),
        ..Default::default()
    });
    let stream = stream.await.map_err(|error| {
        anyhow!("the queue cannot be made; check that nats-server runs with --jetstream ({error})")
    })?;
    let consumer = stream.create_consumer(pull::Config {
        durable_name: Some(session.0.clone()),
        ack_policy: AckPolicy::Explicit,
        // By then the ledger has noticed a silent worker, and whose fault that was.
        ack_wait: 2 * SILENCE,
        max_deliver: 3,
        // The defaults would cap a cluster at 512 threads.
        max_waiting: 1 << 16,
        max_ack_pending: -1,
        ..Default::default()
    });
    consumer
        .await
        .map_err(|error| anyhow!("the queue's consumer cannot be made ({error})"))
}
