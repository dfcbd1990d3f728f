//! One session with the broker: publishes parcels, and answers what workers send.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::anyhow;
use async_nats::jetstream::consumer::PullConsumer;
use async_nats::{Client, Message};
use futures_util::StreamExt;
use tokio::time::{MissedTickBehavior, interval, sleep};

use super::asks::Asks;
use super::audit::{Auditor, Finding};
use super::ledger::{Ledger, Task};
use super::queue;
use super::roster::Roster;
use crate::arena::Player;
use crate::worker::Pool;
use crate::worker::nats::broker::{Broker, unique};
use crate::worker::nats::protocol::{
    self, Admission, HEARTBEAT, News, Notice, ParcelId, Played, Report, Session,
};

const LONGEST_PAIR: Duration = Duration::from_secs(86_400);
const SWEEP_EVERY: Duration = Duration::from_millis(50);

struct Dispatcher<'a> {
    client: Client,
    cluster: &'a str,
    session: Session,
    pool: &'a Pool,
    roster: &'a mut Roster,
    auditor: &'a mut Auditor,
    ledger: Ledger,
    asks: Asks,
}

pub async fn run(
    client: Client,
    broker: &Broker,
    pool: &Pool,
    roster: &mut Roster,
    auditor: &mut Auditor,
) -> anyhow::Result<Infallible> {
    let cluster = broker.name.as_str();
    let session = Session(format!("{:016x}", unique()));
    let consumer = queue::create(&client, cluster, &session).await?;
    let mut reports = client.subscribe(session.reports(cluster)).await?;
    let mut requests = client.subscribe(session.networks(cluster)).await?;
    let mut asks = client.subscribe(session.asks(cluster)).await?;
    let mut hellos = client.subscribe(protocol::hello_subject(cluster)).await?;
    let status = format!("connected to NATS at {}", broker.place());
    tracing::info!("{status}");
    pool.set_broker(status);

    let ledger = Ledger::new(pool.clone());
    let mut this = Dispatcher {
        client,
        cluster,
        session,
        pool,
        roster,
        auditor,
        ledger,
        asks: Asks::default(),
    };
    let [mut sweeps, mut reviews] = [SWEEP_EVERY, HEARTBEAT].map(interval);
    sweeps.set_missed_tick_behavior(MissedTickBehavior::Delay);
    reviews.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let mut dequeued = Box::pin(count_dequeued(&consumer, 0));
    loop {
        let new_work = pool.new_work();
        this.publish().await?;
        tokio::select! {
            Some(message) = reports.next() => this.on_report(message).await?,
            Some(message) = hellos.next() => this.on_hello(message).await,
            Some(message) = requests.next() => this.on_network_request(message).await,
            Some(message) = asks.next() => this.on_ask(message),
            () = new_work, if !this.asks.is_empty() => {}
            Some(finding) = this.auditor.finding() => this.on_finding(finding).await?,
            jobs = pool.take(1), if this.ledger.has_room(this.roster.threads()) => this.ledger.add(jobs),
            _ = sweeps.tick() => this.sweep().await?,
            _ = reviews.tick() => this.review(),
            count = &mut dequeued => {
                this.ledger.note_dequeued(count?, Instant::now());
                dequeued.set(count_dequeued(&consumer, this.ledger.published()));
            }
        }
    }
}

/// How many of the parcels `published` have certainly left the queue a moment from now,
/// even for a worker that never says so. It also shows that the queue is still there.
async fn count_dequeued(consumer: &PullConsumer, published: ParcelId) -> anyhow::Result<ParcelId> {
    sleep(HEARTBEAT / 2).await;
    let info = consumer
        .get_info()
        .await
        .map_err(|error| anyhow!("the queue has gone ({error})"))?;
    Ok(published.saturating_sub(info.num_pending))
}

impl Dispatcher<'_> {
    async fn publish(&mut self) -> anyhow::Result<()> {
        while let Some(parcel) = self
            .ledger
            .pack(self.roster.threads(), self.client.max_payload())
        {
            self.client
                .publish(protocol::jobs_subject(self.cluster), parcel.into())
                .await?;
        }
        let (threads, max_bytes) = (self.roster.all_threads(), self.client.max_payload());
        let answers = self.asks.answer(|worker| {
            let cards = self.roster.cards_of(worker)?;
            self.ledger.pack_for(worker, cards, threads, max_bytes)
        });
        for (inbox, parcel) in answers {
            // A parcel that does not arrive is found late.
            let _ = self.client.publish(inbox, parcel.into()).await;
        }
        Ok(())
    }

    fn on_ask(&mut self, message: Message) {
        if let (Ok(worker), Some(inbox)) =
            (protocol::heading::<String>(&message.payload), message.reply)
            && self.roster.knows(&worker)
        {
            self.asks.add(worker, inbox);
        }
    }

    async fn notify(&self, worker: &str, notice: Notice) -> anyhow::Result<()> {
        let subject = self.session.notices(self.cluster, worker);
        Ok(self
            .client
            .publish(subject, protocol::encode(&notice).into())
            .await?)
    }

    async fn on_hello(&mut self, message: Message) {
        let hello = protocol::heading(&message.payload)
            .map_err(|error| format!("its hello cannot be read: {error}"));
        let admission = match hello.and_then(|hello| self.roster.greet(hello)) {
            Ok(()) => Admission::Welcome(self.session.clone()),
            Err(why) => Admission::Refused(why),
        };
        if let Some(inbox) = message.reply {
            // A worker that gets no answer asks again.
            let _ = self
                .client
                .publish(inbox, protocol::encode(&admission).into())
                .await;
        }
    }

    async fn on_network_request(&self, message: Message) {
        if let (Ok(request), Some(inbox)) = (protocol::heading(&message.payload), message.reply) {
            let piece = self
                .ledger
                .networks
                .piece(&request, self.client.max_payload() / 2);
            // A worker that gets no answer leaves its parcel to be sent again.
            let _ = self.client.publish(inbox, piece.into()).await;
        }
    }

    async fn on_report(&mut self, message: Message) -> anyhow::Result<()> {
        let Ok(Report { worker, news }) = protocol::heading(&message.payload) else {
            tracing::debug!("a report cannot be read");
            return Ok(());
        };
        if !self.roster.knows(&worker) {
            return Ok(());
        }
        let trusted = self.roster.hear(&worker).is_some();
        match news {
            News::Holding(id) => {
                if !self.ledger.hold(id, &worker, Instant::now()) {
                    self.notify(&worker, Notice::Unwanted(id)).await?;
                }
            }
            News::Finished(id) => {
                if trusted && let Some(tasks) = self.ledger.close(id, Instant::now()) {
                    self.receive(&worker, tasks, &message.payload);
                }
            }
            News::Leaving => self.roster.leave(&worker),
        }
        if self.roster.hear(&worker).is_none() {
            self.dismiss(&worker).await?;
        }
        Ok(())
    }

    fn receive(&mut self, worker: &str, tasks: Vec<Arc<Task>>, report: &[u8]) {
        let results = match check(&tasks, report) {
            Ok(results) => results,
            Err(why) => {
                self.roster.set_aside(worker, why);
                return self.ledger.send_again(tasks);
            }
        };
        let Some(member) = self.roster.hear(worker) else {
            return self.ledger.send_again(tasks);
        };
        // Only built-in players off the clock play the same games again.
        let is_pure = |task: &Arc<Task>| task.job.pair.players.iter().all(Player::is_pure);
        let wants_sample = tasks.iter().all(is_pure) && self.auditor.wants_sample(!member.audited);
        let sample = wants_sample.then(|| (unique() % tasks.len() as u64) as usize);
        member.audited |= wants_sample;
        member.status.games += 2 * results.iter().flatten().count() as u64;
        for (index, (task, played)) in tasks.into_iter().zip(results).enumerate() {
            match played {
                Ok(result) if sample != Some(index) => _ = self.pool.complete(task.job.key, result),
                // A failure is played here too, to learn if the pair or the worker is at fault.
                claim => self.auditor.audit(worker, task, claim),
            }
        }
    }

    async fn on_finding(
        &mut self,
        Finding {
            worker,
            disagreement,
            ..
        }: Finding,
    ) -> anyhow::Result<()> {
        if let Some(why) = disagreement {
            self.roster.set_aside(&worker, why);
            self.dismiss(&worker).await?;
        }
        Ok(())
    }

    async fn dismiss(&mut self, worker: &str) -> anyhow::Result<()> {
        self.ledger.release(worker, false);
        self.notify(worker, Notice::Unwelcome).await
    }

    async fn sweep(&mut self) -> anyhow::Result<()> {
        for (id, holder) in self.ledger.sweep(Instant::now()) {
            self.notify(&holder, Notice::Unwanted(id)).await?;
        }
        Ok(())
    }

    fn review(&mut self) {
        for worker in self.roster.review() {
            if self.ledger.release(&worker, true) {
                self.roster.count_fault(&worker);
            }
        }
        if self.roster.threads() == 0 {
            self.ledger.give_back_queued();
        }
    }
}

/// The results in a report, if there is one for each task and all keep to the rules.
fn check(tasks: &[Arc<Task>], report: &[u8]) -> Result<Vec<Played>, String> {
    let mut results: Vec<Played> =
        protocol::body(report).map_err(|_| "its results cannot be read")?;
    if results.len() != tasks.len() {
        return Err(format!(
            "it sent {} results for {} pairs",
            results.len(),
            tasks.len()
        ));
    }
    for (task, played) in tasks.iter().zip(&mut results) {
        if let Ok(result) = played {
            task.job
                .pair
                .check(result)
                .map_err(|error| format!("its results break the rules: {error}"))?;
            // The scheduler adds these up.
            for time in [&mut result.cpu, &mut result.busy] {
                *time = LONGEST_PAIR.min(*time);
            }
        }
    }
    Ok(results)
}
