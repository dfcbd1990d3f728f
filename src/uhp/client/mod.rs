//! Plays against an outside engine. Our board is the referee: the engine is told the
//! moves and asked for its own, and its opinion of the game's state decides nothing.

mod child;
mod connection;
mod fault;
mod handshake;
mod history;
mod number;
mod options;
mod stopwatch;
mod timing;
mod usage;
mod watchdog;

use std::path::PathBuf;
use std::time::Duration;

use connection::{Connection, Reply};
pub use fault::{ClientError, Fault, FaultKind};
use handshake::Greeting;
pub use options::ListedOption;
use options::Listing;
pub use stopwatch::Stopwatch;
use timing::Spelling;

use crate::formats::text::excerpt;
use crate::hive::{Board, Bug, GameType, Move, Piece};

/// How long an engine may take to start, or over any command but `bestmove`, by default.
pub const PATIENCE: Duration = Duration::from_secs(15);

const SLOW_START_HINT: &str = "if it is slow to start, give it longer with @startup=SECS";

/// How to start an engine.
pub struct Launch {
    pub program: PathBuf,
    pub arguments: Vec<String>,
    /// Variables beside those that it inherits.
    pub env: Vec<(String, String)>,
    /// What is not to be quoted from its output, longest first.
    pub secrets: Vec<String>,
    pub directory: Option<String>,
    /// How long it may take to greet, and how much longer over its first move.
    pub startup: Duration,
    /// How long it may take over any command but `bestmove`.
    pub patience: Duration,
}

/// The search limits that UHP can express.
#[derive(Clone, Copy)]
pub enum Think {
    Depth(u8),
    Time(Duration),
    /// A time, and what stands for it if the engine takes no fraction.
    About {
        time: Duration,
        whole_seconds: Duration,
    },
}

pub struct Answer {
    /// A legal move.
    pub chosen: Move,
    /// For the mover and in the engine's own units, if it reports one.
    pub score: Option<f64>,
    /// The depth that it reports with that score.
    pub depth: Option<u8>,
    /// The line that it reports, as it wrote it.
    pub line: String,
    /// The time beyond its limit that the engine took over the first move of its process.
    pub loading: Duration,
    /// From `bestmove` to the answer, without the loading.
    pub thinking: Duration,
}

/// A running engine, which is killed when this is dropped.
pub struct Client {
    connection: Connection,
    greeting: Greeting,
    listing: Listing,
    patience: Duration,
    /// What is added to the time for its next move. Some engines load at their first.
    time_to_load: Duration,
    /// How many plies of the current game the engine has been told.
    told: Option<u32>,
    /// The ways to write a fraction of a second that it has not refused.
    spellings: &'static [Spelling],
    /// Whether it has taken the first of those.
    takes_fractions: bool,
    /// How long its moves have been waited for.
    waited: Duration,
}

impl Client {
    /// Starts an engine and sets its options.
    pub fn start(
        launch: &Launch,
        options: &[(String, String)],
        abandon: &dyn Fn() -> bool,
    ) -> Result<Self, ClientError> {
        let (mut connection, greeting) = handshake::start(launch, abandon)?;
        let mut client = Self {
            listing: Listing::ask(&mut connection, launch.patience, abandon)?,
            connection,
            greeting,
            patience: launch.patience,
            time_to_load: launch.startup,
            told: None,
            spellings: &Spelling::OF_FRACTIONS,
            takes_fractions: false,
            waited: Duration::ZERO,
        };
        client.set_options(options, abandon)?;
        Ok(client)
    }

    /// Sets options between games.
    pub fn set_options(
        &mut self,
        options: &[(String, String)],
        abandon: &dyn Fn() -> bool,
    ) -> Result<(), ClientError> {
        let connection = &mut self.connection;
        self.listing
            .set(connection, options, self.patience, abandon)
    }

    /// What it calls itself.
    pub fn id(&self) -> &str {
        &self.greeting.id
    }

    /// With the values that they had when it started.
    pub fn listed_options(&self) -> &[ListedOption] {
        &self.listing.options
    }

    pub fn is_alive(&mut self) -> bool {
        self.connection.is_alive()
    }

    /// With that of the processes that it has started. Where the system does not tell, the time
    /// that its moves have taken stands in for it.
    pub fn cpu_time(&self) -> Duration {
        usage::cpu_time(self.connection.pid()).unwrap_or(self.waited)
    }

    pub fn files_open_for_writing(&self) -> Vec<PathBuf> {
        usage::files_open_for_writing(self.connection.pid())
    }

    pub fn plays(&self, bug: Bug) -> bool {
        !matches!(bug, Bug::Mosquito | Bug::Ladybug | Bug::Pillbug)
            || self
                .greeting
                .expansions
                .iter()
                .any(|name| name.eq_ignore_ascii_case(bug.name()))
    }

    /// Says that the next board belongs to another game.
    pub fn new_game(&mut self) {
        self.told = None;
    }

    /// `board` continues the game of the last call.
    pub fn best_move(
        &mut self,
        board: &Board,
        think: Think,
        timeout: Duration,
        abandon: &dyn Fn() -> bool,
    ) -> Result<Answer, ClientError> {
        let (began, time_to_load) = (Stopwatch::start(), std::mem::take(&mut self.time_to_load));
        self.catch_up(board, abandon)?;
        let asked = Stopwatch::start();
        let reply = self.search(think, timeout + time_to_load, abandon);
        let searching = asked.elapsed();
        self.waited += searching;
        let reply = match reply {
            Err(ClientError::Fault(Fault { kind, detail }))
                if matches!(kind, FaultKind::Hang | FaultKind::Overrun)
                    && !time_to_load.is_zero() =>
            {
                return Err(ClientError::fault(
                    kind,
                    format!("{detail}; {SLOW_START_HINT}"),
                ));
            }
            other => other?,
        };
        let loading = match think {
            Think::Depth(_) => Duration::ZERO,
            Think::Time(time) | Think::About { time, .. } => {
                began.elapsed().saturating_sub(time).min(time_to_load)
            }
        };
        // Some engines follow the move with its depth and score.
        let answer = reply.answer(looks_like_a_move);
        let text = answer.split(';').next().unwrap_or_default();
        let chosen = board.clone().play_str(text).map_err(|error| {
            let cause = self.connection.without_secrets(&error.to_string());
            let detail = format!("it played `{}`: {cause}", self.connection.quote(text));
            ClientError::fault(FaultKind::IllegalMove, detail)
        })?;
        let mut with_moves = reply.0.iter().rev().filter(|line| looks_like_a_move(line));
        let report = with_moves.find(|line| reported_score(line).is_some());
        let mut fields = report.into_iter().flat_map(|line| line.splitn(4, ';'));
        Ok(Answer {
            chosen,
            score: report.and_then(|line| reported_score(line)),
            depth: fields.nth(1).and_then(|depth| depth.trim().parse().ok()),
            line: fields.nth(1).unwrap_or_default().to_owned(),
            loading,
            thinking: searching.saturating_sub(loading),
        })
    }

    fn search(
        &mut self,
        think: Think,
        timeout: Duration,
        abandon: &dyn Fn() -> bool,
    ) -> Result<Reply, ClientError> {
        Ok(match think {
            Think::Depth(depth) => {
                self.demand(&format!("bestmove depth {depth}"), timeout, abandon)?
            }
            Think::Time(time) => {
                let reply = self.think_for(time, timeout, abandon).map_err(overrun)?;
                reply.ok_or_else(|| ClientError::Unfit(timing::refusal(time)))?
            }
            Think::About {
                time,
                whole_seconds,
            } => match self.think_for(time, timeout, abandon).map_err(overrun)? {
                Some(reply) => reply,
                None => {
                    let command = Spelling::Clock.command(whole_seconds);
                    self.demand(&command, timeout, abandon).map_err(overrun)?
                }
            },
        })
    }

    fn catch_up(&mut self, board: &Board, abandon: &dyn Fn() -> bool) -> Result<(), ClientError> {
        let commands = match self.told.replace(board.ply()) {
            Some(told) => {
                let moves = history::move_strings(board, told);
                moves.iter().map(|text| format!("play {text}")).collect()
            }
            None if board.ply() == 0 => vec![format!("newgame {}", board.game_type())],
            None => vec![format!("newgame {board}")],
        };
        for command in commands {
            let reply = self.demand(&command, self.patience, abandon)?;
            let game = reply.answer(looks_like_a_game);
            match game.split(';').nth(1) {
                // It sees a repetition where our board sees none, and may refuse to go on.
                Some("Draw") => {
                    let short = history::without_cycles(board);
                    let command = format!("newgame {}", short.as_ref().unwrap_or(board));
                    return self.demand(&command, self.patience, abandon).map(drop);
                }
                Some(_) => {}
                None => return Err(self.unexpected(&command, game)),
            }
        }
        Ok(())
    }

    /// There is no reply if the engine takes no fraction of a second.
    fn think_for(
        &mut self,
        time: Duration,
        timeout: Duration,
        abandon: &dyn Fn() -> bool,
    ) -> Result<Option<Reply>, ClientError> {
        if time.subsec_nanos() == 0 {
            let command = Spelling::Clock.command(time);
            return self.demand(&command, timeout, abandon).map(Some);
        }
        if self.takes_fractions {
            let command = self.spellings[0].command(time);
            return self.demand(&command, timeout, abandon).map(Some);
        }
        while let [spelling, others @ ..] = self.spellings {
            let command = spelling.command(time);
            let reply = self.connection.ask(&command, timeout, abandon)?;
            if reply.refusal().is_none() {
                self.takes_fractions = true;
                return Ok(Some(reply));
            }
            self.spellings = others;
        }
        Ok(None)
    }

    /// Sends a command that the engine has no right to refuse.
    fn demand(
        &mut self,
        command: &str,
        patience: Duration,
        abandon: &dyn Fn() -> bool,
    ) -> Result<Reply, ClientError> {
        let reply = self.connection.ask(command, patience, abandon)?;
        match reply.refusal() {
            Some(refusal) => Err(self.unexpected(command, refusal)),
            None => Ok(reply),
        }
    }

    fn unexpected(&self, command: &str, answer: &str) -> ClientError {
        let (command, answer) = (excerpt(command), self.connection.quote(answer));
        let detail = format!("it answered `{command}` with `{answer}`");
        ClientError::fault(FaultKind::Protocol, detail)
    }
}

/// Whether a line begins with something like `pass`, `wQ` or `bA1 -wQ`, legal or not.
fn looks_like_a_move(line: &str) -> bool {
    let text = line.split(';').next().unwrap_or_default().trim();
    let is_piece = |word: &str| word.trim_matches(['-', '/', '\\']).parse::<Piece>().is_ok();
    let words: Vec<_> = text.split_whitespace().collect();
    text.eq_ignore_ascii_case("pass")
        || (matches!(words.len(), 1 | 2) && words.into_iter().all(is_piece))
}

fn looks_like_a_game(line: &str) -> bool {
    let game_type = line.split_once(';').map(|(first, _)| first);
    game_type.is_some_and(|text| text.parse::<GameType>().is_ok())
}

/// From a line such as `wA1 -bQ;3;120.50`.
fn reported_score(line: &str) -> Option<f64> {
    number::parse(line.split(';').nth(2)?)
}

/// On the clock, silence is an overrun.
fn overrun(error: ClientError) -> ClientError {
    match error {
        ClientError::Fault(Fault {
            kind: FaultKind::Hang,
            detail,
        }) => ClientError::fault(FaultKind::Overrun, detail),
        other => other,
    }
}
