//! Shares the workers' time between runs. Pure: it has no clock and does no I/O.
//!
//! Time that is handed out earns every client credit in proportion to its share, and a
//! client is charged for the time of its own jobs. Credit less charges is its *lag*.
//! Among the clients whose lag is not negative, the one whose next job would be paid for
//! soonest goes next. That is "earliest eligible virtual deadline first", and with jobs of
//! equal cost it keeps every lag under one job.
//!
//! A job is charged at an estimate when it is picked, so that many workers asking at once
//! do not all get the same client, and the charge is corrected when its cost is known.

mod account;
mod simulation;
#[cfg(test)]
mod tests;
mod trace;

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    fmt,
    time::Duration,
};

use account::{Account, VirtualTime};
pub use simulation::{Load, simulate};
pub use trace::{TraceLine, trace_csv};

const TRACE_LINES: usize = 2000;

/// A client that cannot use its share, as when it waits for one slow game, saves up no more
/// than this many microseconds plus [`SAVED_JOBS`] of anyone's longest jobs.
const SAVED_MICROS: i128 = 5_000_000;
const SAVED_JOBS: i128 = 8;

/// Longer than a change of generation takes.
const MOST_PATIENCE: Duration = Duration::from_millis(100);

/// Whom the workers play for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Client {
    Run(i64),
    Match(i64),
}

impl fmt::Display for Client {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Run(id) => write!(f, "run {id}"),
            Self::Match(id) => write!(f, "match {id}"),
        }
    }
}

/// One job's claim on a worker. It goes back to `settle` or `refund`.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    pub client: Client,
    charged: i128,
}

/// Picking takes a time logarithmic in the number of clients.
#[derive(Default)]
pub struct Scheduler {
    accounts: BTreeMap<Client, Account>,
    /// The sum of all accounts: where each would be if time could be shared exactly.
    now: VirtualTime,
    /// The ready clients that were not ahead of `now` when last looked at, by deadline.
    due: BTreeSet<(VirtualTime, Client)>,
    /// The other ready clients, by start.
    ahead: BTreeSet<(VirtualTime, Client)>,
    longest_job: i128,
    turns: u64,
    trace: VecDeque<TraceLine>,
}

impl Scheduler {
    /// The client begins with no lag and no job ready.
    pub fn join(&mut self, client: Client, share: u32, estimate: Duration) {
        self.remove(client);
        let account = Account {
            start: self.level_start(share),
            estimate: micros(estimate),
            used: 0,
            ready: false,
        };
        self.insert(client, account);
    }

    pub fn leave(&mut self, client: Client) {
        self.remove(client);
        let estimates = self.accounts.values().map(|account| account.estimate);
        self.longest_job = estimates.max().unwrap_or(0);
    }

    /// Credit and debt under the old share are forgotten.
    pub fn set_share(&mut self, client: Client, share: u32) {
        if let Some(account) = self.remove(client) {
            let start = self.level_start(share);
            self.insert(client, Account { start, ..account });
        }
    }

    /// Says whether the client has a job waiting. It earns credit either way.
    pub fn set_ready(&mut self, client: Client, ready: bool) {
        self.update(client, |account| account.ready = ready);
    }

    /// Gives a turn to one of the ready clients that the worker `accepts`.
    pub fn pick(&mut self, accepts: impl Fn(Client) -> bool) -> Option<Turn> {
        let client = self.choose(accepts)?;
        let account = self.accounts[&client];
        let (lag, charged) = (self.lag(&account), account.estimate);
        let unsaved = (lag - SAVED_MICROS - SAVED_JOBS * self.longest_job).max(0);
        self.update(client, |account| {
            account.start.micros += unsaved;
            account.charge(charged);
        });

        self.turns += 1;
        if self.trace.len() == TRACE_LINES {
            self.trace.pop_front();
        }
        self.trace.push_back(TraceLine {
            turn: self.turns,
            client,
            share: account.start.shares as u32,
            estimate: charged as i64,
            used: account.used as i64,
            lag: lag as i64,
        });
        Some(Turn { client, charged })
    }

    /// How long a free worker should wait for new work before it picks.
    ///
    /// A run has no job ready for a moment between generations. If every worker then began
    /// a long job of a client that has had too much already, the run would never catch up.
    pub fn patience(&mut self) -> Duration {
        let next = self.choose(|_| true).map(|client| self.accounts[&client]);
        let overdrawn = next.filter(|account| self.lag(account) < -account.estimate);
        let micros = overdrawn.map_or(0, |account| account.estimate / 8);
        Duration::from_micros(micros as u64).min(MOST_PATIENCE)
    }

    /// Corrects a turn's charge to what the job really cost.
    pub fn settle(&mut self, turn: Turn, cost: Duration) {
        let cost = micros(cost);
        self.longest_job = self.longest_job.max(cost);
        self.update(turn.client, |account| {
            account.charge(cost - turn.charged);
            account.estimate += (cost - account.estimate) / 4;
        });
    }

    /// Takes back the charge for a job that was not played.
    pub fn refund(&mut self, turn: Turn) {
        self.update(turn.client, |account| account.charge(-turn.charged));
    }

    /// The latest turns, oldest first.
    pub fn trace(&self) -> &VecDeque<TraceLine> {
        &self.trace
    }

    fn choose(&mut self, accepts: impl Fn(Client) -> bool) -> Option<Client> {
        while let Some(&(start, client)) = self.ahead.first()
            && start <= self.now
        {
            self.ahead.pop_first();
            self.due.insert((self.accounts[&client].deadline(), client));
        }
        while let Some(&(deadline, client)) = self.due.iter().find(|entry| accepts(entry.1)) {
            let start = self.accounts[&client].start;
            if start <= self.now {
                return Some(client);
            }
            // A refund has moved `now` back.
            self.due.remove(&(deadline, client));
            self.ahead.insert((start, client));
        }
        // Those who are owed time have no job ready, and a worker should not idle for long.
        self.ahead
            .iter()
            .map(|entry| entry.1)
            .find(|&client| accepts(client))
    }

    fn lag(&self, account: &Account) -> i128 {
        self.level_start(account.start.shares as u32).micros - account.start.micros
    }

    /// The start that gives a client with this share no lag.
    fn level_start(&self, share: u32) -> VirtualTime {
        let shares = i128::from(share.max(1));
        let micros = self.now.micros * shares / self.now.shares.max(1);
        VirtualTime { micros, shares }
    }

    fn update(&mut self, client: Client, change: impl FnOnce(&mut Account)) {
        if let Some(mut account) = self.remove(client) {
            change(&mut account);
            self.insert(client, account);
        }
    }

    fn insert(&mut self, client: Client, account: Account) {
        self.now.micros += account.start.micros;
        self.now.shares += account.start.shares;
        if account.ready {
            self.ahead.insert((account.start, client));
        }
        self.accounts.insert(client, account);
    }

    fn remove(&mut self, client: Client) -> Option<Account> {
        let account = self.accounts.remove(&client)?;
        self.now.micros -= account.start.micros;
        self.now.shares -= account.start.shares;
        self.ahead.remove(&(account.start, client));
        self.due.remove(&(account.deadline(), client));
        Some(account)
    }
}

/// No job is free, and none counts for more than a day, whatever a worker reports.
fn micros(time: Duration) -> i128 {
    time.as_micros().clamp(1, 86_400_000_000) as i128
}
