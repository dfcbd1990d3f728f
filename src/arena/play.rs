//! Plays a pair.

use std::time::Duration;

use rand::RngExt;

use super::clock::Clock;
use super::engines::{Engine, IdleEngines};
use super::game::forfeit;
use super::pair_meter::{Host, PairMeter};
use super::training::{Choice, Labeller};
use super::{
    Agent, Fault, FaultKind, Game, Limit, Pair, PairResult, Search, Stopwatch, TimeUsed, policy,
};
use crate::eval::Evaluator;
use crate::hive::{Board, GameType, Move};
use crate::search::{Extras, SearchKind, SearchScore, Searcher};
use crate::seed::{self, Stream};

/// Why a pair has no result. An engine's fault in a game is not one: it is a forfeit.
#[derive(Debug, thiserror::Error)]
pub enum PlayError {
    #[error("the pair was abandoned")]
    Abandoned,
    #[error("the opening cannot be played on: {0}")]
    Opening(String),
    #[error("engine `{command}`: {cause}")]
    Engine { command: String, cause: String },
    #[error("{0}")]
    NotAllowed(String),
    #[error("the search limit is out of range: {0}")]
    Search(Search),
}

/// What one thread keeps from pair to pair. None of it affects a built-in player's moves.
pub struct Arena {
    /// One for all exact searches, and one for the selective searches of each player.
    searchers: [Searcher; 3],
    idle_engines: IdleEngines,
}

/// A player, ready to move.
struct Side {
    chooser: Chooser,
    search: Search,
    clock: Option<Clock>,
    time_used: TimeUsed,
}

struct Model {
    evaluator: Evaluator,
    /// Decides what a level overlooks.
    seed: u64,
    /// The place of its searcher.
    searcher: usize,
    /// Whether that holds what it has found in this game. Only a selective search builds on that.
    remembers: bool,
}

enum Chooser {
    Model(Box<Model>),
    Random(Box<Stream>),
    Engine(Box<Engine>),
}

impl Arena {
    pub fn new() -> Self {
        Self {
            searchers: Default::default(),
            idle_engines: IdleEngines::default(),
        }
    }

    /// Plays both games, unless the `host` abandons them.
    pub fn play(&mut self, pair: &Pair, host: &dyn Host) -> Result<PairResult, PlayError> {
        let meter = PairMeter::start(host);
        let [first, second] = [opening(pair, 0)?, opening(pair, 1)?];
        let mut sides = [self.side(pair, 0), self.side(pair, 1)];
        self.idle_engines.end_unused();

        let first = self.play_game(pair, 0, first, &mut sides, &meter)?;
        sides.reverse();
        let second = self.play_game(pair, 1, second, &mut sides, &meter)?;
        sides.reverse();

        let is_timed = sides.iter().any(|side| side.search.limit.is_timed());
        let time_used = is_timed.then(|| sides.each_ref().map(|side| side.time_used));
        for side in sides.into_iter().rev() {
            if let Chooser::Engine(mut engine) = side.chooser {
                meter.add_cpu_of_engine(engine.take_cpu_time());
                self.idle_engines.put(*engine);
            }
        }
        Ok(PairResult {
            games: [first, second],
            cpu: meter.cpu(),
            busy: meter.busy(),
            time_used,
        })
    }

    fn side(&mut self, pair: &Pair, place: usize) -> Side {
        let player = &pair.players[place];
        let chooser = match &player.agent {
            Agent::Model(model) => {
                let evaluator = Evaluator::of_model(model, pair.rules.game_type);
                if player.search.kind() == SearchKind::Selective {
                    // It is measured now, so that the first move's time does not pay for it.
                    evaluator.swing();
                }
                Chooser::Model(Box::new(Model {
                    evaluator,
                    seed: pair.seed.wrapping_add(place as u64),
                    searcher: match player.search.kind() {
                        SearchKind::Exact => 0,
                        SearchKind::Selective => 1 + place,
                    },
                    remembers: false,
                }))
            }
            Agent::Random => {
                Chooser::Random(seed::stream(pair.seed, "random player", [place as u64, 0]).into())
            }
            Agent::Engine(spec) => Chooser::Engine(self.idle_engines.take(spec).into()),
        };
        Side {
            chooser,
            search: player.search,
            clock: None,
            time_used: TimeUsed::default(),
        }
    }

    /// Plays the first or the second `game`, with the first of `sides` as White.
    fn play_game(
        &mut self,
        pair: &Pair,
        game: usize,
        mut board: Board,
        sides: &mut [Side; 2],
        meter: &PairMeter,
    ) -> Result<Game, PlayError> {
        let plies_left = pair.rules.max_plies.saturating_sub(board.ply());
        for side in sides.iter_mut() {
            if let Chooser::Model(model) = &mut side.chooser {
                model.remembers = false;
            }
            side.clock = match (&side.chooser, side.search.limit) {
                (Chooser::Random(_), _) => None,
                (_, Limit::Clock(control)) => Some(Clock::new(control, plies_left)),
                _ => None,
            };
            if let Chooser::Engine(engine) = &mut side.chooser {
                engine.prepare(&pair.rules, &|| meter.is_abandoned())?;
            }
        }
        let mut scores = vec![SearchScore::NONE; board.ply() as usize];
        let training = pair.training.as_ref();
        let mut labeller = training.map(|training| Labeller::new(training, game));
        let (outcome, ending) = loop {
            if let Some(end) = pair.conclusion(game, &board, &scores) {
                break end;
            }
            meter.take_break_if_due();
            let side = &mut sides[board.turn().index()];
            let began = Stopwatch::start();
            let choice = self.choose(side, &mut board, meter)?;
            if meter.is_abandoned() {
                return Err(PlayError::Abandoned);
            }
            let in_time = side.end_move(began.elapsed());
            let choice = match choice.and_then(|choice| in_time.map(|()| choice)) {
                Ok(choice) => choice,
                Err(fault) => break forfeit(&board, fault),
            };
            let (next, score) = match &mut labeller {
                Some(labeller) => {
                    let mut move_scores = Vec::new();
                    if labeller.needs_move_scores() {
                        move_scores = self.score_moves(side, &mut board, choice, meter)?;
                    }
                    (
                        labeller.next_move(&board, choice, move_scores),
                        choice.score,
                    )
                }
                None if choice.is_searched() => (choice.best, choice.score),
                None => (choice.best, SearchScore::NONE),
            };
            board.play_unchecked(next);
            scores.push(score);
        };
        Ok(Game {
            moves: board.moves().collect(),
            scores,
            outcome,
            ending,
            labels: labeller.map(|labeller| labeller.labels),
        })
    }

    /// The player's choice, or what costs it the game.
    fn choose(
        &mut self,
        side: &mut Side,
        board: &mut Board,
        meter: &PairMeter,
    ) -> Result<Result<Choice, Fault>, PlayError> {
        let (search, clock) = (side.search, side.clock.as_ref());
        match &mut side.chooser {
            Chooser::Model(model) => {
                let time = match search.limit {
                    Limit::Time(time) => Some(time),
                    _ => clock.map(Clock::for_this_move),
                };
                let searcher = &mut self.searchers[model.searcher];
                model.search(searcher, board, search, time, meter).map(Ok)
            }
            Chooser::Random(random) => {
                // Sorted, so that the order in which moves are generated changes no game.
                let mut moves = board.legal_moves().to_vec();
                moves.sort_unstable();
                Ok(Ok(Choice {
                    best: moves[random.random_range(0..moves.len() as u32) as usize],
                    score: SearchScore::NONE,
                    depth: None,
                }))
            }
            // Engines differ in how they answer when they have no move.
            Chooser::Engine(_) if board.is_legal(Move::PASS) => Ok(Ok(Choice {
                best: Move::PASS,
                score: SearchScore::NONE,
                depth: Some(0),
            })),
            Chooser::Engine(engine) => {
                let began = Stopwatch::start();
                let answer = engine.choose(board, search.limit, clock, &|| meter.is_abandoned())?;
                meter.add_wait_for_engine(began.elapsed());
                Ok(answer.map(|answer| Choice {
                    best: answer.chosen,
                    score: answer.score.map_or(SearchScore::NONE, SearchScore::new),
                    depth: None,
                }))
            }
        }
    }

    /// Searches each legal move apart, as deep as the search behind the `choice` went. Only a
    /// model can.
    fn score_moves(
        &mut self,
        side: &Side,
        board: &mut Board,
        choice: Choice,
        meter: &PairMeter,
    ) -> Result<Vec<SearchScore>, PlayError> {
        let (Chooser::Model(model), Some(depth)) = (&side.chooser, choice.depth) else {
            return Ok(Vec::new());
        };
        let evaluator = &model.evaluator;
        let mut limits = side.search.limits().ok_or(PlayError::Search(side.search))?;
        (limits.depth, limits.nodes) = (depth.max(1), None);
        let mut stop = || {
            meter.take_break_if_due();
            meter.is_abandoned()
        };
        let mut scores = Vec::new();
        for &mv in &policy::moves(board) {
            let extras = Extras {
                only: Some(mv),
                ..Extras::default()
            };
            let found = self.searchers[model.searcher]
                .search_with(board, evaluator, limits, extras, &mut stop);
            let found = found.filter(|_| !meter.is_abandoned());
            let score = found.ok_or(PlayError::Abandoned)?.score;
            scores.push(SearchScore::new(evaluator.in_file_units(score)));
        }
        Ok(scores)
    }
}

impl Model {
    /// A search that is not on the clock takes the pair's breaks as it goes.
    fn search(
        &mut self,
        searcher: &mut Searcher,
        board: &mut Board,
        search: Search,
        time: Option<Duration>,
        meter: &PairMeter,
    ) -> Result<Choice, PlayError> {
        let limits = search.limits().ok_or(PlayError::Search(search))?;
        let deadline = time.map(|time| (Stopwatch::start(), time));
        let mut abandoned = false;
        let mut stop = || {
            if deadline.is_none() {
                meter.take_break_if_due();
            }
            abandoned |= meter.is_abandoned();
            abandoned || deadline.is_some_and(|(began, time)| began.elapsed() >= time)
        };
        let (evaluator, seed) = (&self.evaluator, self.seed);
        let extras = Extras {
            remembers: self.remembers,
            ..Extras::default()
        };
        self.remembers = search.kind() == SearchKind::Selective;
        let found = match search.limit {
            Limit::Level(level) => level.search(
                searcher,
                board,
                evaluator,
                seed,
                Extras::default(),
                &mut stop,
            ),
            _ => searcher.search_with(board, evaluator, limits, extras, &mut stop),
        };
        if abandoned {
            return Err(PlayError::Abandoned);
        }
        let found = found.expect("no queen is surrounded");
        Ok(Choice {
            best: found.best,
            score: SearchScore::new(evaluator.in_file_units(found.score)),
            depth: Some(found.depth),
        })
    }
}

impl Side {
    /// Counts the move's time, and presses the clock.
    fn end_move(&mut self, used: Duration) -> Result<(), Fault> {
        let used = match &mut self.chooser {
            Chooser::Engine(engine) => used.saturating_sub(engine.take_loading_time()),
            _ => used,
        };
        self.time_used.add(TimeUsed::of_one_move(used));
        let Some(clock) = &mut self.clock else {
            return Ok(());
        };
        if used > clock.most_for_this_move() {
            return Err(Fault {
                kind: FaultKind::Overrun,
                detail: format!("its time ran out in a move of {:.3} s", used.as_secs_f64()),
            });
        }
        clock.press(used);
        Ok(())
    }
}

/// The board on which the first or the second `game` begins.
fn opening(pair: &Pair, game: usize) -> Result<Board, PlayError> {
    let (game_type, opening) = (pair.rules.game_type, pair.opening_of(game));
    if let Some(record) = pair.script(game).and_then(|script| script.record.as_ref()) {
        return start_of_record(game_type, opening, record);
    }
    let board = Board::from_moves(game_type, opening.iter().copied())
        .map_err(|error| PlayError::Opening(error.to_string()))?;
    let why = match pair.rules.conclusion(&board, &[]) {
        None => return Ok(board),
        Some(_) if board.outcome().is_some() => "its game is over".to_owned(),
        Some(_) => format!(
            "it has {} plies, and the ply limit is {}",
            board.ply(),
            pair.rules.max_plies
        ),
    };
    Err(PlayError::Opening(why))
}

/// The `rest` is tried too, since it may have come from another machine.
fn start_of_record(
    game_type: GameType,
    opening: &[Move],
    rest: &[Move],
) -> Result<Board, PlayError> {
    let mut board = Board::from_recorded_moves(game_type, opening.iter().chain(rest).copied())
        .map_err(|error| PlayError::Opening(error.to_string()))?;
    if board.ply() as usize != opening.len() + rest.len() {
        return Err(PlayError::Opening("its record lacks a pass".to_owned()));
    }
    for _ in rest {
        board.undo();
    }
    Ok(board)
}
