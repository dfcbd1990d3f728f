//! Outside engines as players: started when needed, and again after a fault or when their
//! arguments, variables or file change.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use tempfile::TempDir;

use super::engine_setup::Delivery;
use super::secrets::HiddenValue;
use super::{
    Build, EngineSpec, Fault, GameRules, Limit, PlayError, clock::Clock, move_time::Overshoot,
};
use crate::formats::text::{abridged, excerpt};
use crate::hive::{Board, GameType};
use crate::uhp::client::{Answer, Client, ClientError, Launch, ListedOption, PATIENCE, Think};

/// How long a move to a fixed depth may take, unless the engine's spec says otherwise.
const DEPTH_TIMEOUT: Duration = Duration::from_secs(60);

/// A short time, which shows whether an engine takes a fraction of a second.
const TRIAL_FRACTION: Duration = Duration::from_millis(50);
const TRIAL_TIMEOUT: Duration = Duration::from_secs(2);

const SECOND_LOOK_AFTER: Duration = Duration::from_millis(100);

pub const OWN_OUTPUT_HINT: &str =
    "if the engine writes that file itself, give it a name that ends in .log";

pub(super) struct Engine {
    spec: Arc<EngineSpec>,
    /// With `{file}` left as it is.
    delivery: Delivery,
    process: Option<Process>,
    /// Whether its process still has the options of another spec.
    is_stale: bool,
    /// The part of its last move that is put down to loading.
    loading: Duration,
    /// In the present game.
    overshoot: Overshoot,
    /// What it has used since this was last taken, without the latest of a running process.
    cpu: Duration,
}

struct Process {
    client: Client,
    build: Build,
    /// How much of its CPU time has been taken.
    cpu_counted: Duration,
    /// It holds the filled-in template.
    _folder: Option<TempDir>,
}

impl Process {
    fn take_cpu_time(&mut self) -> Duration {
        let total = self.client.cpu_time().max(self.cpu_counted);
        total - std::mem::replace(&mut self.cpu_counted, total)
    }
}

/// What an engine says of itself when it starts.
pub struct Introduction {
    pub build: Build,
    /// The one with all the expansions that it plays.
    pub game_type: GameType,
    pub options: Vec<ListedOption>,
}

impl EngineSpec {
    /// Starts the engine once.
    pub fn introduce(
        &self,
        rules: &GameRules,
        abandon: &dyn Fn() -> bool,
    ) -> Result<Introduction, PlayError> {
        let process = Engine::new(Arc::new(self.clone())).process(rules, abandon)?;
        let plays = |game_type: &GameType| game_type.bugs().all(|bug| process.client.plays(bug));
        let game_types = GameType::ALL.into_iter().filter(plays);
        let game_type = game_types.max_by_key(|game_type| game_type.bugs().count());
        Ok(Introduction {
            game_type: game_type.unwrap_or(GameType::BASE),
            options: process.client.listed_options().to_vec(),
            build: process.build,
        })
    }

    /// Its command, for messages.
    pub fn in_brief(&self) -> String {
        abridged(&self.command.join(" "), 300)
    }
}

impl Engine {
    pub fn new(spec: Arc<EngineSpec>) -> Self {
        Self {
            delivery: spec.deliver("{file}"),
            spec,
            process: None,
            is_stale: false,
            loading: Duration::ZERO,
            overshoot: Overshoot::default(),
            cpu: Duration::ZERO,
        }
    }

    /// Gets ready for a game. An engine that cannot is an error, not a forfeit.
    pub fn prepare(
        &mut self,
        rules: &GameRules,
        abandon: &dyn Fn() -> bool,
    ) -> Result<(), PlayError> {
        let (mut process, game_type) = (self.process(rules, abandon)?, rules.game_type);
        if let Some(bug) = game_type.bugs().find(|&bug| !process.client.plays(bug)) {
            let why = format!("it cannot play {game_type}: its greeting does not list {bug}");
            return Err(self.unfit(why));
        }
        process.client.new_game();
        self.overshoot = Overshoot::default();
        self.process = Some(process);
        Ok(())
    }

    /// Takes the running process, or starts one. No other code starts an engine, so this is where
    /// the operator's list and the contest's build are enforced.
    fn process(
        &mut self,
        rules: &GameRules,
        abandon: &dyn Fn() -> bool,
    ) -> Result<Process, PlayError> {
        let allowed = rules.engines.check(&self.spec);
        allowed.map_err(PlayError::NotAllowed)?;
        self.spec.check_setup().map_err(|error| self.unfit(error))?;
        if let Some(name) = self.spec.hidden_variables().next() {
            return Err(self.unfit(HiddenValue::Unknown(excerpt(name))));
        }
        let on_disk = self.checked_build()?;

        let is_stale = std::mem::take(&mut self.is_stale);
        let running = self.process.take().and_then(|mut process| {
            let Build { hash, files, .. } = &process.build;
            let is_current = (hash, files) == (&on_disk.hash, &on_disk.files);
            (is_current && process.client.is_alive()).then_some(process)
        });
        let process = match running {
            Some(mut process) if is_stale => {
                let set = process.client.set_options(&self.delivery.options, abandon);
                set.map_err(|error| self.failure(error))?;
                process
            }
            Some(process) => process,
            None => {
                let process = self.start(on_disk, abandon)?;
                // A file may have been replaced just before the engine read it.
                self.checked_build()?;
                process
            }
        };
        self.check_build(&process.build)?;
        Ok(process)
    }

    /// The build on disk, if it is the one with which the games began.
    fn checked_build(&self) -> Result<Build, PlayError> {
        let look = || {
            let found = self.spec.build_beside(self.spec.build.as_ref());
            let found = found.map_err(|error| self.cannot_start(&error))?;
            self.check_build(&found).map(|()| found)
        };
        // Another copy of the engine may be writing its config back unchanged.
        look().or_else(|_| {
            thread::sleep(SECOND_LOOK_AFTER);
            look()
        })
    }

    fn check_build(&self, found: &Build) -> Result<(), PlayError> {
        let Some(expected) = self
            .spec
            .build
            .as_ref()
            .filter(|build| build.differs_from(found))
        else {
            return Ok(());
        };
        Err(self.unfit(match expected.changed_file(found) {
            Some(name) => {
                format!("its file {name} has changed since the games began; {OWN_OUTPUT_HINT}")
            }
            None => format!(
                "it is another build: {found}, and not {expected}, with which the games began"
            ),
        }))
    }

    fn start(&self, on_disk: Build, abandon: &dyn Fn() -> bool) -> Result<Process, PlayError> {
        let (launch, folder) = self.launch().map_err(|error| self.cannot_start(&error))?;
        let client = Client::start(&launch, &self.delivery.options, abandon);
        let client = client.map_err(|error| match error {
            ClientError::Unfit(why) if self.spec.values.is_empty() && self.spec.takes_values() => self.unfit(format!(
                "it takes its parameters by placeholders, and has none; give them as @param.NAME=VALUE ({why})"
            )),
            error => self.failure(error),
        })?;
        Ok(Process {
            build: Build {
                id: Some(client.id().to_owned()),
                ..on_disk
            },
            client,
            cpu_counted: Duration::ZERO,
            _folder: folder,
        })
    }

    /// Each process has its own copy of the file, in a folder that goes when it does.
    fn launch(&self) -> io::Result<(Launch, Option<TempDir>)> {
        let spec = &self.spec;
        let new_folder = || tempfile::Builder::new().prefix("hivetune-").tempdir();
        let folder = spec.has_file().then(new_folder).transpose()?;
        let path = folder
            .as_ref()
            .map(|folder| folder.path().join(spec.setup.file_name()));
        let path = path.unwrap_or_default();
        let delivery = spec.deliver(&path.to_string_lossy());
        if let Some(text) = delivery.file {
            fs::write(path, text)?;
        }
        let patience = spec.timeout.unwrap_or_default().max(PATIENCE);
        let launch = Launch {
            program: spec.program()?,
            arguments: delivery.arguments,
            env: delivery.env,
            secrets: spec.secret_values(),
            directory: spec.setup.directory.clone(),
            startup: spec.startup.unwrap_or(patience),
            patience: patience.max(spec.startup.unwrap_or_default()),
        };
        Ok((launch, folder))
    }

    /// The engine's move, or the fault that ends its game and its process.
    pub fn choose(
        &mut self,
        board: &Board,
        limit: Limit,
        clock: Option<&Clock>,
        abandon: &dyn Fn() -> bool,
    ) -> Result<Result<Answer, Fault>, PlayError> {
        let (think, timeout) = self.allowance(limit, clock)?;
        let process = self.process.take();
        let mut process = process.expect("the engine is prepared for each game");
        let answer = process.client.best_move(board, think, timeout, abandon);
        let answer = answer.and_then(|answer| {
            self.loading = answer.loading;
            // A timeout of the user's own says how long its moves may take.
            if let (Limit::Time(time), None) = (limit, self.spec.timeout) {
                self.overshoot
                    .add(time, answer.thinking)
                    .map_err(ClientError::Fault)?;
            }
            Ok(answer)
        });
        match answer {
            Ok(answer) => {
                self.process = Some(process);
                Ok(Ok(answer))
            }
            Err(ClientError::Fault(fault)) => {
                self.cpu += process.take_cpu_time();
                Ok(Err(fault))
            }
            Err(error) => Err(self.failure(error)),
        }
    }

    /// What its processes have used since the last call.
    pub fn take_cpu_time(&mut self) -> Duration {
        let running = self.process.as_mut().map(Process::take_cpu_time);
        std::mem::take(&mut self.cpu) + running.unwrap_or_default()
    }

    pub fn files_open_for_writing(&self) -> Vec<PathBuf> {
        let client = self.process.as_ref().map(|process| &process.client);
        client
            .map(Client::files_open_for_writing)
            .unwrap_or_default()
    }

    /// The part of its last move that its clock is not charged for.
    pub fn take_loading_time(&mut self) -> Duration {
        std::mem::take(&mut self.loading)
    }

    pub fn probe(
        mut self,
        rules: &GameRules,
        limit: Limit,
        abandon: &dyn Fn() -> bool,
    ) -> Result<(), PlayError> {
        self.allowance(limit, None)?;
        self.spec
            .check_config()
            .map_err(|error| self.unfit(error))?;
        self.prepare(rules, abandon)?;
        // Only a move shows whether it takes a fraction. A fault is left to the games.
        let board = Board::new(rules.game_type);
        match limit {
            Limit::Time(time) if time.subsec_nanos() > 0 => {
                self.choose(&board, limit, None, abandon).map(drop)
            }
            Limit::Clock(control)
                if !Clock::new(control, rules.max_plies).suits_whole_seconds() =>
            {
                let mut process = self.process(rules, abandon)?;
                let think = Think::Time(TRIAL_FRACTION);
                match process
                    .client
                    .best_move(&board, think, TRIAL_TIMEOUT, abandon)
                {
                    Err(ClientError::Abandoned) => Err(PlayError::Abandoned),
                    Err(ClientError::Unfit(_)) => Err(self.unfit(format!(
                        "it takes only whole seconds for a move, so it would lose long games on \
                         the clock {control}; give it an increment of a second or more, as in \
                         10+1, or a whole number of seconds for each move"
                    ))),
                    Ok(_) | Err(ClientError::Fault(_)) => Ok(()),
                }
            }
            _ => Ok(()),
        }
    }

    /// What the engine is asked for, and how long it is waited for.
    fn allowance(
        &self,
        limit: Limit,
        clock: Option<&Clock>,
    ) -> Result<(Think, Duration), PlayError> {
        let timeout = self.spec.timeout;
        let why = match limit {
            Limit::Clock(control) => {
                let at_the_start = Clock::new(control, 0);
                let clock = clock.unwrap_or(&at_the_start);
                let most = clock.most_for_this_move();
                let wait = timeout.map_or(most, |timeout| timeout.min(most));
                let think = Think::About {
                    time: clock.for_this_move(),
                    whole_seconds: clock.whole_seconds_for_this_move(),
                };
                return Ok((think, wait));
            }
            Limit::Depth(depth) => {
                return Ok((Think::Depth(depth), timeout.unwrap_or(DEPTH_TIMEOUT)));
            }
            Limit::Time(time) if timeout.is_none_or(|timeout| timeout > time) => {
                return Ok((
                    Think::Time(time),
                    timeout.unwrap_or(Overshoot::most_for(time)),
                ));
            }
            Limit::Time(_) => "its @timeout must be longer than its time for a move",
            Limit::Nodes(_) | Limit::Level(_) => {
                "UHP has no node limit; give it its own limit with @depth=N or @time=SECS"
            }
        };
        Err(self.unfit(why))
    }

    fn cannot_start(&self, error: &io::Error) -> PlayError {
        self.unfit(format!("it cannot be started: {error}"))
    }

    fn unfit(&self, cause: impl ToString) -> PlayError {
        PlayError::Engine {
            command: self.spec.in_brief(),
            cause: cause.to_string(),
        }
    }

    fn failure(&self, error: ClientError) -> PlayError {
        match error {
            ClientError::Abandoned => PlayError::Abandoned,
            other => self.unfit(other),
        }
    }

    /// Whether setting its options turns the process of `other` into this engine.
    fn can_replace(&self, other: &Self) -> bool {
        let fixed = |engine: &Self| {
            let (spec, setup) = (&engine.spec, &engine.spec.setup);
            let files = (spec.command.first().cloned(), setup.file_name().to_owned());
            (files, setup.directory.clone(), spec.timeout, spec.startup)
        };
        fixed(self) == fixed(other) && self.delivery.can_replace(&other.delivery)
    }
}

/// Engines kept running between pairs, because starting one can take longer than a game.
#[derive(Default)]
pub(super) struct IdleEngines(Vec<(Engine, Instant)>);

impl IdleEngines {
    const MOST: usize = 4;
    const LONGEST_IDLE: Duration = Duration::from_secs(60);

    pub fn take(&mut self, spec: &Arc<EngineSpec>) -> Engine {
        let mut engine = Engine::new(spec.clone());
        let has_our_options = |other: &Engine| other.delivery.options == engine.delivery.options;
        let fitting = self.0.iter().map(|(idle, _)| idle).enumerate();
        let fitting = fitting.filter(|(_, idle)| engine.can_replace(idle));
        let best = fitting.min_by_key(|(_, idle)| !has_our_options(idle));
        if let Some((place, idle)) = best {
            engine.is_stale = !has_our_options(idle);
            engine.process = self.0.remove(place).0.process;
        }
        engine
    }

    pub fn put(&mut self, engine: Engine) {
        if self.0.len() == Self::MOST {
            self.0.remove(0);
        }
        self.0.push((engine, Instant::now()));
    }

    /// Ends the engines that have not played for a while.
    pub fn end_unused(&mut self) {
        self.0
            .retain(|(_, since)| since.elapsed() < Self::LONGEST_IDLE);
    }
}
