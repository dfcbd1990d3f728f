//! Outside engines as players: started when needed, and again after a fault or when their
//! arguments, variables or file change.

use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, io};

use tempfile::TempDir;

use super::engine_setup::Delivery;
use super::{Build, EngineSpec, Fault, GameRules, Limit, PlayError, clock::Clock};
use crate::formats::text::abridged;
use crate::hive::{Board, GameType};
use crate::uhp::client::{Answer, Client, ClientError, Launch, ListedOption, PATIENCE, Think};

/// How long a move to a fixed depth may take, unless the engine's spec says otherwise.
const DEPTH_TIMEOUT: Duration = Duration::from_secs(60);

/// How far a move on the clock may overrun, besides a tenth of its time.
const CLOCK_MARGIN: Duration = Duration::from_secs(1);

pub(super) struct Engine {
    spec: Arc<EngineSpec>,
    /// With `{file}` left as it is.
    delivery: Delivery,
    process: Option<Process>,
    /// Whether its process still has the options of another spec.
    is_stale: bool,
    /// The part of its last move that is put down to loading.
    loading: Duration,
}

struct Process {
    client: Client,
    build: Build,
    /// It holds the filled-in template.
    _folder: Option<TempDir>,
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
        let plays = |it: &GameType| it.bugs().all(|bug| process.client.plays(bug));
        let game_types = GameType::ALL.into_iter().filter(plays);
        let game_type = game_types.max_by_key(|it| it.bugs().count());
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
        self.spec.check_setup().map_err(|it| self.unfit(it))?;
        let on_disk = self.spec.build_on_disk();
        let on_disk = on_disk.map_err(|error| self.cannot_start(&error))?;
        self.check_build(&on_disk)?;

        let is_stale = std::mem::take(&mut self.is_stale);
        let running = self.process.take().and_then(|mut process| {
            let is_usable = process.client.is_alive() && !process.build.differs_from(&on_disk);
            is_usable.then_some(process)
        });
        let process = match running {
            Some(mut process) if is_stale => {
                let set = process.client.set_options(&self.delivery.options, abandon);
                set.map_err(|error| self.failure(error))?;
                process
            }
            Some(process) => process,
            None => self.start(on_disk, abandon)?,
        };
        self.check_build(&process.build)?;
        Ok(process)
    }

    fn check_build(&self, found: &Build) -> Result<(), PlayError> {
        match &self.spec.build {
            Some(expected) if expected.differs_from(found) => Err(self.unfit(format!(
                "it is another build: {found}, and not {expected}, with which the games began"
            ))),
            _ => Ok(()),
        }
    }

    fn start(&self, on_disk: Build, abandon: &dyn Fn() -> bool) -> Result<Process, PlayError> {
        let (launch, folder) = self.launch().map_err(|error| self.cannot_start(&error))?;
        let client = Client::start(&launch, &self.delivery.options, abandon);
        let client = client.map_err(|error| self.failure(error))?;
        Ok(Process {
            build: Build {
                id: Some(client.id().to_owned()),
                ..on_disk
            },
            client,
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
            .map(|it| it.path().join(spec.setup.file_name()));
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
        match process.client.best_move(board, think, timeout, abandon) {
            Ok(answer) => {
                self.loading = answer.loading;
                self.process = Some(process);
                Ok(Ok(answer))
            }
            Err(ClientError::Fault(fault)) => Ok(Err(fault)),
            Err(error) => Err(self.failure(error)),
        }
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
        let (think, _) = self.allowance(limit, None)?;
        self.prepare(rules, abandon)?;
        if let Think::Time(time) = think
            && time.subsec_nanos() > 0
        {
            // Only a move shows whether it takes a fraction. A fault is left to the games.
            let _ = self.choose(&Board::new(rules.game_type), limit, None, abandon)?;
        }
        Ok(())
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
                let at_the_start = Clock::new(control);
                let clock = clock.unwrap_or(&at_the_start);
                let most = clock.most_for_this_move();
                let wait = timeout.map_or(most, |timeout| timeout.min(most));
                return Ok((Think::About(clock.for_this_move()), wait));
            }
            Limit::Depth(depth) => {
                return Ok((Think::Depth(depth), timeout.unwrap_or(DEPTH_TIMEOUT)));
            }
            Limit::Time(time) if timeout.is_none_or(|timeout| timeout > time) => {
                return Ok((
                    Think::Time(time),
                    timeout.unwrap_or(time + time / 10 + CLOCK_MARGIN),
                ));
            }
            Limit::Time(_) => "its @timeout must be longer than its time for a move",
            Limit::Nodes(_) => {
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
pub(super) struct Bench(Vec<(Engine, Instant)>);

impl Bench {
    const SEATS: usize = 4;
    const LONGEST_REST: Duration = Duration::from_secs(60);

    pub fn take(&mut self, spec: &Arc<EngineSpec>) -> Engine {
        let mut engine = Engine::new(spec.clone());
        let has_our_options = |it: &Engine| it.delivery.options == engine.delivery.options;
        let fitting = self.0.iter().map(|(resting, _)| resting).enumerate();
        let fitting = fitting.filter(|(_, resting)| engine.can_replace(resting));
        let best = fitting.min_by_key(|(_, resting)| !has_our_options(resting));
        if let Some((place, resting)) = best {
            engine.is_stale = !has_our_options(resting);
            engine.process = self.0.remove(place).0.process;
        }
        engine
    }

    pub fn put(&mut self, engine: Engine) {
        if self.0.len() == Self::SEATS {
            self.0.remove(0);
        }
        self.0.push((engine, Instant::now()));
    }

    /// Ends the engines that have not played for a while.
    pub fn dismiss_idle(&mut self) {
        self.0
            .retain(|(_, since)| since.elapsed() < Self::LONGEST_REST);
    }
}
