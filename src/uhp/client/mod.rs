//! Plays against an outside engine. Our board is the referee: the engine is told the
//! moves and asked for its own, and its opinion of the game's state decides nothing.

mod child;
mod connection;
mod fault;
mod handshake;
mod history;

use std::time::Duration;

use connection::{Connection, Reply};
pub use fault::{ClientError, Fault, FaultKind};

use crate::formats::text::excerpt;
use crate::hive::{Board, Bug, Move};

/// How long an engine may take to start, or over any command but `bestmove`.
const PATIENCE: Duration = Duration::from_secs(15);

/// The search limits that UHP can express.
#[derive(Clone, Copy)]
pub enum Think {
    Depth(u8),
    Time(Duration),
}

/// A running engine, which is killed when this is dropped.
pub struct Client {
    connection: Connection,
    expansions: Vec<String>,
    patience: Duration,
    /// How many plies of the current game the engine has been told.
    told: Option<u32>,
    /// The command by which it has taken a fraction of a second.
    fractional: Option<(Duration, String)>,
}

impl Client {
    /// Starts an engine and sets its options. A `timeout` can only lengthen the wait.
    pub fn start(
        command: &[String],
        options: &[(String, String)],
        timeout: Option<Duration>,
        abandon: &dyn Fn() -> bool,
    ) -> Result<Self, ClientError> {
        let (program, arguments) = command
            .split_first()
            .ok_or_else(|| ClientError::Unfit("its command is empty".to_owned()))?;
        let mut connection = Connection::open(program, arguments)
            .map_err(|error| ClientError::Unfit(format!("it cannot be started: {error}")))?;
        let patience = timeout.unwrap_or_default().max(PATIENCE);
        let expansions = handshake::greet(&mut connection, patience, abandon)?;
        handshake::set_options(&mut connection, options, patience, abandon)?;
        Ok(Self {
            connection,
            expansions,
            patience,
            told: None,
            fractional: None,
        })
    }

    /// Sets options between games.
    pub fn set_options(
        &mut self,
        options: &[(String, String)],
        abandon: &dyn Fn() -> bool,
    ) -> Result<(), ClientError> {
        handshake::set_options(&mut self.connection, options, self.patience, abandon)
    }

    pub fn is_alive(&mut self) -> bool {
        self.connection.is_alive()
    }

    pub fn plays(&self, bug: Bug) -> bool {
        !matches!(bug, Bug::Mosquito | Bug::Ladybug | Bug::Pillbug)
            || self
                .expansions
                .iter()
                .any(|name| name.eq_ignore_ascii_case(bug.name()))
    }

    /// Says that the next board belongs to another game.
    pub fn new_game(&mut self) {
        self.told = None;
    }

    /// The engine's move, which is legal. `board` continues the game of the last call.
    pub fn best_move(
        &mut self,
        board: &Board,
        think: Think,
        timeout: Duration,
        abandon: &dyn Fn() -> bool,
    ) -> Result<Move, ClientError> {
        self.catch_up(board, abandon)?;
        let reply = match think {
            Think::Depth(depth) => {
                self.demand(&format!("bestmove depth {depth}"), timeout, abandon)?
            }
            Think::Time(time) => self.think_for(time, timeout, abandon).map_err(overrun)?,
        };
        // Some engines follow the move with its depth and score.
        let text = reply.last().split(';').next().unwrap_or_default();
        board.clone().play_str(text).map_err(|error| {
            let detail = format!("it played `{}`: {error}", excerpt(text));
            ClientError::fault(FaultKind::IllegalMove, detail)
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
            match reply.last().split(';').nth(1) {
                // It sees a repetition where our board sees none, and may refuse to go on.
                Some("Draw") => {
                    let short = history::without_cycles(board);
                    let command = format!("newgame {}", short.as_ref().unwrap_or(board));
                    return self.demand(&command, self.patience, abandon).map(drop);
                }
                Some(_) => {}
                None => return Err(unexpected(&command, reply.last())),
            }
        }
        Ok(())
    }

    /// UHP has whole seconds only. Engines take a fraction in one of two ways, or not at all.
    fn think_for(
        &mut self,
        time: Duration,
        timeout: Duration,
        abandon: &dyn Fn() -> bool,
    ) -> Result<Reply, ClientError> {
        let (seconds, nanos) = (time.as_secs(), time.subsec_nanos());
        let clock = format!(
            "{:02}:{:02}:{:02}",
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60
        );
        if nanos == 0 {
            return self.demand(&format!("bestmove time {clock}"), timeout, abandon);
        }
        if let Some((_, command)) = self.fractional.clone().filter(|(taken, _)| *taken == time) {
            return self.demand(&command, timeout, abandon);
        }
        let digits = format!("{nanos:09}");
        let fraction = digits.trim_end_matches('0');
        let spellings = [
            format!("bestmove time {clock}.{fraction}"),
            format!("bestmove seconds {seconds}.{fraction}"),
        ];
        for command in &spellings {
            let reply = self.connection.ask(command, timeout, abandon)?;
            if reply.refusal().is_none() {
                self.fractional = Some((time, command.clone()));
                return Ok(reply);
            }
        }
        let [first, second] = spellings;
        Err(ClientError::Unfit(format!(
            "it refuses both `{first}` and `{second}`; give it a whole number of seconds"
        )))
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
            Some(refusal) => Err(unexpected(command, refusal)),
            None => Ok(reply),
        }
    }
}

fn unexpected(command: &str, answer: &str) -> ClientError {
    let detail = format!(
        "it answered `{}` with `{}`",
        excerpt(command),
        excerpt(answer)
    );
    ClientError::fault(FaultKind::Protocol, detail)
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
