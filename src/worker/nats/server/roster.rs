//! The workers that the server has heard from, and which of them it trusts.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use crate::arena::EngineCard;
use crate::formats::text::excerpt;
use crate::worker::nats::protocol::Hello;
use crate::worker::scheduler::Client;
use crate::worker::{Pool, Speed, WorkerState, WorkerStatus};

/// A worker that says nothing for this long is taken to have gone.
pub const SILENCE: Duration = Duration::from_secs(10);

const MOST_THREADS: u32 = 1024;
const MOST_ENGINES: usize = 1000;

/// How long a worker that has gone or been refused is remembered here.
const MEMORY: Duration = Duration::from_secs(3600);

pub struct Roster {
    pool: Pool,
    members: HashMap<String, Member>,
    /// Of the active workers that take their parcels from the queue, and of those that ask.
    threads: [u64; 2],
    /// The runs and matches that no worker has the engines for.
    waiting: BTreeSet<Client>,
}

pub struct Member {
    pub status: WorkerStatus,
    /// Whether the server has played any of its pairs again.
    pub audited: bool,
    /// Whether it listed engines when it joined, and so asks for its parcels.
    asks: bool,
    cards: Vec<EngineCard>,
    heard: Instant,
    left: bool,
    speed: Speed,
}

impl Roster {
    pub fn new(pool: Pool) -> Self {
        Self {
            pool,
            members: HashMap::new(),
            threads: [0; 2],
            waiting: BTreeSet::new(),
        }
    }

    /// The threads of the active workers that take their parcels from the queue.
    pub fn threads(&self) -> u64 {
        self.threads[0]
    }

    pub fn all_threads(&self) -> u64 {
        self.threads.iter().sum()
    }

    /// The engines of a worker, if it is active.
    pub fn cards_of(&self, name: &str) -> Option<&[EngineCard]> {
        let member = self.members.get(name)?;
        (member.status.state == WorkerState::Active).then_some(&member.cards)
    }

    /// Admits a worker, or says why not.
    pub fn greet(&mut self, mut hello: Hello) -> Result<(), String> {
        let name = hello.name.clone();
        // The name becomes part of a subject.
        let allowed = |c: char| c.is_ascii_alphanumeric() || c == '-';
        if !(1..=64).contains(&name.len()) || !name.chars().all(allowed) {
            return Err("its name is not 1 to 64 letters, digits and hyphens".to_owned());
        }
        if !self.members.contains_key(&name) {
            self.members.insert(name.clone(), Member::new(&hello));
            if let Some(why) = mismatch(&hello) {
                self.change(&name, WorkerState::Refused, Some(why));
            }
        }
        match self.hear(&name) {
            Some(member) => {
                hello.engines.truncate(MOST_ENGINES);
                member.status.engines = hello
                    .engines
                    .iter()
                    .map(|card| excerpt(&card.name))
                    .collect();
                member.cards = hello.engines;
                Ok(())
            }
            None => Err(self.members[&name]
                .status
                .message
                .clone()
                .unwrap_or_default()),
        }
    }

    /// Notes a message from a worker, and returns the worker if it is to be believed.
    pub fn hear(&mut self, name: &str) -> Option<&mut Member> {
        let member = self.members.get_mut(name)?;
        member.heard = Instant::now();
        member.status.last_contact = jiff::Timestamp::now().as_millisecond();
        if member.status.state == WorkerState::Gone && !member.left {
            self.change(name, WorkerState::Active, None);
        }
        self.members
            .get_mut(name)
            .filter(|member| member.status.state == WorkerState::Active)
    }

    pub fn knows(&self, name: &str) -> bool {
        self.members.contains_key(name)
    }

    pub fn leave(&mut self, name: &str) {
        if let Some(member) = self.hear(name) {
            member.left = true;
            self.change(name, WorkerState::Gone, Some("it was stopped".to_owned()));
        }
    }

    pub fn count_fault(&mut self, name: &str) {
        if let Some(member) = self.members.get_mut(name) {
            member.status.faults += 1;
            self.pool.report_worker(member.status.clone());
        }
    }

    pub fn set_aside(&mut self, name: &str, why: String) {
        self.count_fault(name);
        self.change(name, WorkerState::SetAside, Some(why));
    }

    /// Brings the pool's list up to date, and returns the workers that have fallen silent.
    pub fn review(&mut self) -> Vec<String> {
        self.members
            .retain(|_, member| member.heard.elapsed() < MEMORY);
        self.explain_unused_engines();
        let mut silent = Vec::new();
        for Member {
            status,
            heard,
            speed,
            ..
        } in self.members.values_mut()
        {
            if status.state == WorkerState::Active {
                status.games_per_second = speed.measure(status.games as f64);
                self.pool.report_worker(status.clone());
                if heard.elapsed() > SILENCE {
                    silent.push(status.name.clone());
                }
            }
        }
        for name in &silent {
            let why = format!("nothing was heard from it for {} s", SILENCE.as_secs());
            self.change(name, WorkerState::Gone, Some(why));
        }
        silent
    }

    /// Says why a worker's engine is not used, and which runs and matches wait for a worker.
    fn explain_unused_engines(&mut self) {
        let needs = self.pool.engines_needed();
        let mut unmet: Vec<_> = needs.iter().collect();
        for Member { status, cards, .. } in self.members.values_mut() {
            if status.state != WorkerState::Active {
                continue;
            }
            unmet.retain(|(_, needed)| !EngineCard::can_play_all(cards, needed));
            let why_not = needs.iter().find_map(|(client, needed)| {
                let why = needed
                    .iter()
                    .find_map(|engine| EngineCard::near_miss(cards, engine))?;
                Some(format!("it does not play for {client}: {why}"))
            });
            if let Some(why) = why_not.as_ref().filter(|_| why_not != status.message) {
                tracing::warn!("worker {}: {why}", status.name);
            }
            // Between two generations a run has no order.
            if !needs.is_empty() {
                status.message = why_not;
            }
        }
        if self.pool.stats().threads > 0 {
            return;
        }
        let known = std::mem::take(&mut self.waiting);
        for (client, needed) in unmet {
            if self.waiting.insert(*client) && !known.contains(client) {
                let names: BTreeSet<_> = needed.iter().map(|engine| engine.name.as_str()).collect();
                let names = names.into_iter().collect::<Vec<_>>().join(" and ");
                tracing::warn!(
                    "{client} waits for a worker that lists {names} with --allow-engine"
                );
            }
        }
    }

    fn change(&mut self, name: &str, state: WorkerState, message: Option<String>) {
        let Some(Member { status, asks, .. }) = self
            .members
            .get_mut(name)
            .filter(|member| member.status.state != state)
        else {
            return;
        };
        let why = message.as_deref().unwrap_or_default();
        match state {
            WorkerState::Active => {
                tracing::info!("worker {name} has joined with {} threads", status.threads)
            }
            WorkerState::Gone => tracing::info!("worker {name} has gone: {why}"),
            WorkerState::Refused => tracing::warn!("worker {name} is refused: {why}"),
            WorkerState::SetAside => tracing::warn!("worker {name} is set aside: {why}"),
        }
        if state == WorkerState::Active {
            self.threads[usize::from(*asks)] += u64::from(status.threads);
        } else if status.state == WorkerState::Active {
            self.threads[usize::from(*asks)] -= u64::from(status.threads);
        }
        (status.state, status.message, status.games_per_second) = (state, message, 0.0);
        self.pool.report_worker(status.clone());
    }
}

impl Member {
    fn new(hello: &Hello) -> Self {
        let status = WorkerStatus {
            name: hello.name.clone(),
            host: excerpt(&hello.host),
            remote: true,
            threads: hello.threads.min(MOST_THREADS),
            state: WorkerState::Gone,
            message: None,
            engines: Vec::new(),
            games: 0,
            games_per_second: 0.0,
            faults: 0,
            last_contact: jiff::Timestamp::now().as_millisecond(),
            load: None,
        };
        Self {
            status,
            audited: false,
            asks: !hello.engines.is_empty(),
            cards: Vec::new(),
            heard: Instant::now(),
            left: false,
            speed: Speed::starting_at(0.0),
        }
    }
}

fn mismatch(hello: &Hello) -> Option<String> {
    let (version, signature) = (env!("CARGO_PKG_VERSION"), crate::worker::signature());
    if hello.version != version {
        let theirs = excerpt(&hello.version);
        Some(format!(
            "it is version {theirs} and the server is {version}; install the same on both"
        ))
    } else if hello.signature != signature {
        let theirs = hello.signature;
        Some(format!(
            "its bench signature is {theirs} and the server's is {signature}, so it would play other games; \
             build both from the same source"
        ))
    } else {
        None
    }
}
