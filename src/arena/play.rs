//! Plays a pair.

use std::time::Duration;

use rand::RngExt;

use super::clock::Clock;
use super::engines::{Bench, Engine};
use super::game::forfeit;
use super::watch::{Host, Watch};
use super::{Brain, Fault, FaultKind, Game, Limit, Pair, PairResult, Search, Stopwatch, TimeUsed};
use crate::eval::Evaluator;
use crate::hive::{Board, Move};
use crate::search::{SearchKind, SearchScore, Searcher};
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
    searcher: Searcher,
    bench: Bench,
}

/// A player, ready to move.
struct Seat {
    chooser: Chooser,
    search: Search,
    clock: Option<Clock>,
    time_used: TimeUsed,
}

enum Chooser {
    Model(Box<Evaluator>),
    Random(Box<Stream>),
    Engine(Box<Engine>),
}

/// A move with its score, or what costs the player the game.
type Choice = Result<(Move, SearchScore), Fault>;

impl Arena {
    pub fn new() -> Self {
        Self {
            searcher: Searcher::new(),
            bench: Bench::default(),
        }
    }

    /// Plays both games, unless the `host` abandons them.
    pub fn play(&mut self, pair: &Pair, host: &dyn Host) -> Result<PairResult, PlayError> {
        let watch = Watch::start(host);
        let opening = opening(pair)?;
        let mut seats = [self.seat(pair, 0), self.seat(pair, 1)];
        self.bench.dismiss_idle();

        let first = self.play_game(pair, opening.clone(), &mut seats, &watch)?;
        seats.reverse();
        let second = self.play_game(pair, opening, &mut seats, &watch)?;
        seats.reverse();

        let is_timed = seats.iter().any(|seat| seat.search.limit.is_timed());
        let time_used = is_timed.then(|| seats.each_ref().map(|seat| seat.time_used));
        for seat in seats.into_iter().rev() {
            if let Chooser::Engine(mut engine) = seat.chooser {
                watch.add_cpu_of_engine(engine.take_cpu_time());
                self.bench.put(*engine);
            }
        }
        Ok(PairResult {
            games: [first, second],
            cpu: watch.cpu(),
            busy: watch.busy(),
            time_used,
        })
    }

    fn seat(&mut self, pair: &Pair, side: usize) -> Seat {
        let player = &pair.players[side];
        let chooser = match &player.brain {
            Brain::Model(model) => {
                let evaluator = Evaluator::of_model(model, pair.rules.game_type);
                if player.search.kind() == SearchKind::Selective {
                    // It is measured now, so that the first move's time does not pay for it.
                    evaluator.swing();
                }
                Chooser::Model(evaluator.into())
            }
            Brain::Random => {
                Chooser::Random(seed::stream(pair.seed, "random player", [side as u64, 0]).into())
            }
            Brain::Engine(spec) => Chooser::Engine(self.bench.take(spec).into()),
        };
        Seat {
            chooser,
            search: player.search,
            clock: None,
            time_used: TimeUsed::default(),
        }
    }

    /// Plays one game, with the first of `seats` as White.
    fn play_game(
        &mut self,
        pair: &Pair,
        mut board: Board,
        seats: &mut [Seat; 2],
        watch: &Watch,
    ) -> Result<Game, PlayError> {
        let plies_left = pair.rules.max_plies.saturating_sub(board.ply());
        for seat in seats.iter_mut() {
            seat.clock = match (&seat.chooser, seat.search.limit) {
                (Chooser::Random(_), _) => None,
                (_, Limit::Clock(control)) => Some(Clock::new(control, plies_left)),
                _ => None,
            };
            if let Chooser::Engine(engine) = &mut seat.chooser {
                engine.prepare(&pair.rules, &|| watch.is_abandoned())?;
            }
        }
        let mut scores = vec![SearchScore::NONE; board.ply() as usize];
        let (outcome, ending) = loop {
            if let Some(end) = pair.rules.conclusion(&board, &scores) {
                break end;
            }
            watch.take_break_if_due();
            let seat = &mut seats[board.turn().index()];
            let began = Stopwatch::start();
            let choice = self.choose(seat, &mut board, watch)?;
            if watch.is_abandoned() {
                return Err(PlayError::Abandoned);
            }
            let in_time = seat.end_move(began.elapsed());
            match choice.and_then(|choice| in_time.map(|()| choice)) {
                Ok((chosen, score)) => {
                    board.play_unchecked(chosen);
                    scores.push(score);
                }
                Err(fault) => break forfeit(&board, fault),
            }
        };
        Ok(Game {
            moves: board.moves().collect(),
            scores,
            outcome,
            ending,
        })
    }

    fn choose(
        &mut self,
        seat: &mut Seat,
        board: &mut Board,
        watch: &Watch,
    ) -> Result<Choice, PlayError> {
        let (search, clock) = (seat.search, seat.clock.as_ref());
        match &mut seat.chooser {
            Chooser::Model(evaluator) => {
                let time = match search.limit {
                    Limit::Time(time) => Some(time),
                    _ => clock.map(Clock::for_this_move),
                };
                self.search(evaluator, board, search, time, watch).map(Ok)
            }
            Chooser::Random(random) => {
                // Sorted, so that the order in which moves are generated changes no game.
                let mut moves = board.legal_moves().to_vec();
                moves.sort_unstable();
                let chosen = moves[random.random_range(0..moves.len() as u32) as usize];
                Ok(Ok((chosen, SearchScore::NONE)))
            }
            // Engines differ in how they answer when they have no move.
            Chooser::Engine(_) if board.is_legal(Move::PASS) => {
                Ok(Ok((Move::PASS, SearchScore::NONE)))
            }
            Chooser::Engine(engine) => {
                let began = Stopwatch::start();
                let answer = engine.choose(board, search.limit, clock, &|| watch.is_abandoned())?;
                watch.add_wait_for_engine(began.elapsed());
                Ok(answer.map(|answer| {
                    let score = answer.score.map_or(SearchScore::NONE, SearchScore::new);
                    (answer.chosen, score)
                }))
            }
        }
    }

    /// A search that is not on the clock takes the pair's breaks as it goes.
    fn search(
        &mut self,
        evaluator: &Evaluator,
        board: &mut Board,
        search: Search,
        time: Option<Duration>,
        watch: &Watch,
    ) -> Result<(Move, SearchScore), PlayError> {
        let limits = search.limits().ok_or(PlayError::Search(search))?;
        let deadline = time.map(|time| (Stopwatch::start(), time));
        let mut abandoned = false;
        let mut stop = || {
            if deadline.is_none() {
                watch.take_break_if_due();
            }
            abandoned |= watch.is_abandoned();
            abandoned || deadline.is_some_and(|(began, time)| began.elapsed() >= time)
        };
        let found = self.searcher.search(board, evaluator, limits, &mut stop);
        if abandoned {
            return Err(PlayError::Abandoned);
        }
        let found = found.expect("no queen is surrounded");
        let score = match found.depth {
            0 => SearchScore::NONE,
            _ => SearchScore::new(evaluator.in_file_units(found.score)),
        };
        Ok((found.best, score))
    }
}

impl Seat {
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

fn opening(pair: &Pair) -> Result<Board, PlayError> {
    let board = Board::from_moves(pair.rules.game_type, pair.opening.iter().copied())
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
