//! hivetune as an engine: one reply for each line of the Universal Hive Protocol.
//!
//! Play may go on past a threefold repetition, since the other side may not call that a draw.

mod limit;
mod options;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use rand::RngExt;

use super::Level;
use crate::eval::{Evaluator, Model};
use crate::hive::{Board, GameType, Move};
use crate::search::{Extras, Found, SearchKind, Searcher};
use crate::seed::{self, Stream};
use limit::MoveRequest;
pub use limit::OwnLimit;
use options::Options;

const INFO: &str = concat!(
    "id hivetune v",
    env!("CARGO_PKG_VERSION"),
    "\nMosquito;Ladybug;Pillbug"
);

const HELP: &str = "\
info
newgame [GAMETYPE | GAMESTRING]
play MOVE
pass
validmoves
bestmove depth PLIES | time HH:MM:SS[.FRACTION] | seconds SECONDS | nodes COUNT
undo [COUNT]
options [get NAME | set NAME VALUE]
exit";

/// The model for a game type, or `None` to play at random.
pub type Chooser = Box<dyn FnMut(GameType) -> Result<Option<Model>, String>>;

/// How the engine was told to search when it was started. All but the limit are also options.
#[derive(Clone, Copy)]
pub struct Settings {
    pub level: Level,
    pub limit: Option<OwnLimit>,
    pub quiescence: Option<u8>,
    pub kind: Option<SearchKind>,
}

pub struct Engine {
    choose: Chooser,
    own_limit: Option<OwnLimit>,
    options: Options,
    searcher: Searcher,
    random: Stream,
    game: Option<GameInPlay>,
    /// Whether a search is running that nobody has cancelled.
    is_searching: Arc<AtomicBool>,
}

/// Ends an engine's search from another thread.
pub struct Canceller(Arc<AtomicBool>);

impl Canceller {
    /// Makes the search answer with its best move so far. Returns whether there was one.
    pub fn cancel(&self) -> bool {
        self.0.swap(false, Ordering::Relaxed)
    }
}

struct GameInPlay {
    board: Board,
    evaluator: Option<Evaluator>,
    /// Whether the searcher's table is from this game, under the present options.
    has_table: bool,
}

enum Refusal {
    Error(String),
    InvalidMove(String),
}

impl<T: ToString> From<T> for Refusal {
    fn from(cause: T) -> Self {
        Self::Error(cause.to_string())
    }
}

impl Engine {
    pub fn new(choose: Chooser, settings: Settings, seed: u64) -> Self {
        let options = Options::new(settings);
        Self {
            choose,
            own_limit: settings.limit,
            searcher: Searcher::with_table_megabytes(options.table_megabytes()),
            options,
            random: seed::stream(seed, "random engine", [0, 0]),
            game: None,
            is_searching: Arc::default(),
        }
    }

    pub fn canceller(&self) -> Canceller {
        Canceller(self.is_searching.clone())
    }

    /// The reply to one line, with its closing `ok`, or `None` for `exit`.
    /// A refused command changes nothing. A search's lines before its answer go to `report`.
    pub fn reply(&mut self, line: &str, report: &mut dyn FnMut(&str)) -> Option<String> {
        let received = Instant::now();
        let line = line.trim();
        let (command, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let answer = match (command.to_ascii_lowercase().as_str(), rest.trim_start()) {
            ("exit", "") => return None,
            ("info", "") => Ok(INFO.to_owned()),
            ("help" | "?", _) => Ok(HELP.to_owned()),
            ("newgame", "") => self.new_game("Base"),
            ("newgame", game) => self.new_game(game),
            ("play", "") => Err("play needs a move".into()),
            ("play", text) => self.play(text),
            ("pass", "") => self.play("pass"),
            ("validmoves", "") => self.valid_moves(),
            ("bestmove", limit) => self.best_move(limit, received, report),
            ("undo", "") => self.undo("1"),
            ("undo", count) => self.undo(count),
            ("options", request) => self.options(request),
            _ => Err("not a command; help lists them".into()),
        };
        Some(match answer {
            Ok(answer) => format!("{answer}\nok\n"),
            Err(Refusal::Error(cause)) => Self::error(&cause),
            Err(Refusal::InvalidMove(cause)) => refusal("invalidmove", &cause),
        })
    }

    /// The reply to a line that could not be carried out.
    pub fn error(cause: &str) -> String {
        refusal("err", cause)
    }

    fn new_game(&mut self, text: &str) -> Result<String, Refusal> {
        let board: Board = with_a_turn(text).parse()?;
        let game_type = board.game_type();
        let evaluator =
            (self.choose)(game_type)?.map(|model| Evaluator::of_model(&model, game_type));
        if let Some(evaluator) = &evaluator {
            // It is measured now, so that the first move's time does not pay for it.
            evaluator.swing();
        }
        let game = self.game.insert(GameInPlay {
            board,
            evaluator,
            has_table: false,
        });
        Ok(game.board.to_string())
    }

    fn play(&mut self, text: &str) -> Result<String, Refusal> {
        let board = &mut playable(&mut self.game)?.board;
        (board.play_str(text)).map_err(|error| Refusal::InvalidMove(error.to_string()))?;
        Ok(board.to_string())
    }

    fn valid_moves(&mut self) -> Result<String, Refusal> {
        let board = &playable(&mut self.game)?.board;
        let moves = board.legal_moves().into_iter();
        let names: Vec<String> = moves.map(|valid| board.move_string(valid)).collect();
        Ok(names.join(";"))
    }

    fn best_move(
        &mut self,
        limit: &str,
        received: Instant,
        report: &mut dyn FnMut(&str),
    ) -> Result<String, Refusal> {
        let limit = MoveRequest::parse(limit, self.options.quiescence())?.under(self.own_limit);
        let game = playable(&mut self.game)?;
        let Some(evaluator) = &game.evaluator else {
            let moves = game.board.legal_moves();
            let chosen = moves[self.random.random_range(0..moves.len() as u32) as usize];
            return Ok(game.board.move_string(chosen));
        };
        let kind = SearchKind::chosen(self.options.search_kind(), limit.is_timed());
        let level = self.options.weak_level();
        let reports = self.options.reports();
        let mut report = |found: &Found| {
            if reports {
                report(&progress(&game.board, evaluator, found));
            }
        };
        // At a depth or node limit, the same position must always give the same move.
        let may_vary = limit.is_timed() && level.is_none();
        let helpers = self.options.helper_threads();
        self.searcher
            .set_helper_threads(if may_vary { helpers } else { 0 });
        let extras = Extras {
            remembers: game.has_table && may_vary,
            only: None,
            report: Some(&mut report),
        };
        self.is_searching.store(true, Ordering::Relaxed);
        let mut stop =
            || limit.is_up(received.elapsed()) || !self.is_searching.load(Ordering::Relaxed);
        let (board, limits) = (&mut game.board.clone(), limit.search.of_kind(kind));
        let searcher = &mut self.searcher;
        let found = match level {
            Some(level) => level.search(
                searcher,
                board,
                evaluator,
                self.random.random(),
                extras,
                &mut stop,
            ),
            None => searcher.search_with(board, evaluator, limits, extras, &mut stop),
        };
        self.is_searching.store(false, Ordering::Relaxed);
        game.has_table = true;
        Ok(board.move_string(found.map_or(Move::PASS, |found| found.best)))
    }

    fn undo(&mut self, count: &str) -> Result<String, Refusal> {
        let board = &mut started(&mut self.game)?.board;
        let played = board.ply();
        let count = count
            .parse()
            .ok()
            .filter(|count| (1..=played).contains(count));
        let count: u32 = count.ok_or_else(|| match played {
            0 => "there is no move to undo".to_owned(),
            _ => format!("undo takes a number of moves from 1 to {played}"),
        })?;
        for _ in 0..count {
            board.undo();
        }
        Ok(board.to_string())
    }

    fn options(&mut self, request: &str) -> Result<String, Refusal> {
        let table_before = self.options.table_megabytes();
        let answer = self.options.answer(request)?;
        if self.options.table_megabytes() != table_before {
            self.searcher = Searcher::with_table_megabytes(self.options.table_megabytes());
        }
        if let Some(game) = &mut self.game {
            game.has_table = false;
        }
        Ok(answer)
    }
}

/// hivegame.com's bot client leaves the turn of a game string empty. The moves decide it anyway.
fn with_a_turn(game: &str) -> String {
    let mut fields: Vec<_> = game.splitn(4, ';').collect();
    if let Some(turn) = fields.get_mut(2).filter(|turn| turn.trim().is_empty()) {
        *turn = "White[1]";
    }
    fields.join(";")
}

/// `MOVE;DEPTH;SCORE;LINE` as Mzinga writes it, with the score for the player to move.
fn progress(board: &Board, evaluator: &Evaluator, found: &Found) -> String {
    let score = match evaluator.in_file_units(found.score) {
        f64::INFINITY => "Infinity".to_owned(),
        f64::NEG_INFINITY => "-Infinity".to_owned(),
        score => format!("{score:.2}"),
    };
    let line = board.line_strings(found.line());
    format!("{};{};{score};{}", line[0], found.depth, line.join(";"))
}

fn started(game: &mut Option<GameInPlay>) -> Result<&mut GameInPlay, Refusal> {
    game.as_mut()
        .ok_or("no game; start one with newgame".into())
}

fn playable(game: &mut Option<GameInPlay>) -> Result<&mut GameInPlay, Refusal> {
    let game = started(game)?;
    if game.board.legal_moves().is_empty() {
        return Err("the game is over".into());
    }
    Ok(game)
}

/// The cause may quote the client, so it is kept to one short line.
fn refusal(kind: &str, cause: &str) -> String {
    let printable = cause.chars().map(|c| if c.is_control() { ' ' } else { c });
    format!("{kind} {}\nok\n", printable.take(300).collect::<String>())
}
