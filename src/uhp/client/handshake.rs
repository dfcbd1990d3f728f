//! Starts an engine, and reads who it is.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{io, thread};

use super::ClientError::{self, Unfit};
use super::connection::Connection;
use super::{FaultKind, Launch, SLOW_START_HINT};
use crate::formats::text::abridged;

const LONGEST_SHORTAGE: Duration = Duration::from_secs(600);
const POLL: Duration = Duration::from_millis(100);

/// The programs of which a copy has been started and has yet to greet.
static STARTING: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
static STARTED: Condvar = Condvar::new();

/// The `info` that an engine prints at start.
pub(super) struct Greeting {
    pub id: String,
    pub expansions: Vec<String>,
}

/// Copies of a program start one at a time. Side by side they would slow each other past their
/// deadline, and Mzinga ignores a config that another copy has open.
pub(super) fn start(
    launch: &Launch,
    abandon: &dyn Fn() -> bool,
) -> Result<(Connection, Greeting), ClientError> {
    let _turn = Turn::wait(&launch.program, abandon)?;
    let mut connection = open_when_possible(launch, abandon)?;
    let greeting = greet(&mut connection, launch.startup, abandon)?;
    Ok((connection, greeting))
}

struct Turn<'a>(&'a Path);

impl<'a> Turn<'a> {
    fn wait(program: &'a Path, abandon: &dyn Fn() -> bool) -> Result<Self, ClientError> {
        let mut starting = STARTING.lock().unwrap_or_else(PoisonError::into_inner);
        while !starting.insert(program.to_owned()) {
            if abandon() {
                return Err(ClientError::Abandoned);
            }
            let woken = STARTED.wait_timeout(starting, POLL);
            starting = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
        Ok(Self(program))
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        let mut starting = STARTING.lock().unwrap_or_else(PoisonError::into_inner);
        starting.remove(self.0);
        STARTED.notify_all();
    }
}

/// Waits out a shortage of files, processes or memory, which is no fault of the engine.
fn open_when_possible(
    launch: &Launch,
    abandon: &dyn Fn() -> bool,
) -> Result<Connection, ClientError> {
    let began = Instant::now();
    loop {
        match Connection::open(launch) {
            Ok(connection) => return Ok(connection),
            Err(error) if is_shortage(&error) && began.elapsed() < LONGEST_SHORTAGE => {}
            Err(error) if error.kind() == io::ErrorKind::ArgumentListTooLong => {
                let hint = "pass so many values in a {file}";
                return Err(Unfit(format!("it cannot be started: {error}; {hint}")));
            }
            Err(error) => return Err(Unfit(format!("it cannot be started: {error}"))),
        }
        if abandon() {
            return Err(ClientError::Abandoned);
        }
        thread::sleep(POLL);
    }
}

fn is_shortage(error: &io::Error) -> bool {
    let codes = [libc::EMFILE, libc::ENFILE, libc::EAGAIN, libc::ENOMEM];
    cfg!(unix)
        && error
            .raw_os_error()
            .is_some_and(|code| codes.contains(&code))
}

fn greet(
    connection: &mut Connection,
    patience: Duration,
    abandon: &dyn Fn() -> bool,
) -> Result<Greeting, ClientError> {
    let not_an_engine = |why| Unfit(format!("it is not a UHP engine: {why}"));
    let info = match connection.receive("greeting", patience, abandon) {
        Err(ClientError::Fault(fault)) if fault.kind == FaultKind::Hang => {
            return Err(Unfit(format!("{}; {SLOW_START_HINT}", fault.detail)));
        }
        Err(ClientError::Fault(fault)) => return Err(not_an_engine(fault.detail)),
        other => other?,
    };
    let Some(place) = info.0.iter().position(|line| line.starts_with("id ")) else {
        return Err(not_an_engine("its greeting has no `id` line".to_owned()));
    };
    let capabilities = info.0[place + 1..].iter().flat_map(|line| line.split(';'));
    Ok(Greeting {
        id: abridged(connection.without_secrets(&info.0[place][3..]).trim(), 200)
            .replace(char::is_control, " "),
        expansions: capabilities.map(|name| name.trim().to_owned()).collect(),
    })
}
