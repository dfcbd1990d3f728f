//! Plays a pair.

use std::time::{Duration, Instant};

use rand::RngExt;

use super::engines::{Bench, Engine};
use super::game::{conclusion, forfeit};
use super::{Fault, Game, Limit, Pair, PairResult, Player, Search, cpu};
use crate::eval::Evaluator;
use crate::hive::{Board, MAX_PLIES, Move};
use crate::search::{SearchScore, Searcher};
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
    #[error("the search limit is out of range: {0}")]
    Search(Search),
}

/// What one thread keeps from pair to pair. None of it affects a built-in player's moves.
pub struct Arena {
    searcher: Searcher,
    bench: Bench,
}

/// A player, ready to move.
enum Seat {
    Model(Box<Evaluator>),
    Random(Box<Stream>),
    Engine(Box<Engine>),
}

impl Arena {
    pub fn new() -> Self {
        Self {
            searcher: Searcher::new(),
            bench: Bench::default(),
        }
    }

    /// Plays both games, unless `abandon`, which is polled many times a second, says to stop.
    pub fn play(
        &mut self,
        pair: &Pair,
        abandon: &dyn Fn() -> bool,
    ) -> Result<PairResult, PlayError> {
        let began = cpu::thread_time();
        let opening = opening(pair)?;
        let mut seats = [self.seat(pair, &pair.a, 0), self.seat(pair, &pair.b, 1)];
        self.bench.dismiss_idle();

        let first = self.play_game(pair, opening.clone(), &mut seats, abandon)?;
        seats.reverse();
        let second = self.play_game(pair, opening, &mut seats, abandon)?;

        let mut waited = Duration::ZERO;
        for seat in seats {
            if let Seat::Engine(engine) = seat {
                waited += engine.waited;
                self.bench.put(*engine);
            }
        }
        let cpu = cpu::thread_time().saturating_sub(began) + waited;
        Ok(PairResult {
            games: [first, second],
            cpu,
        })
    }

    fn seat(&mut self, pair: &Pair, player: &Player, index: u64) -> Seat {
        match player {
            Player::Model(model) => Seat::Model(Evaluator::of_model(model, pair.game_type).into()),
            Player::Random => {
                Seat::Random(seed::stream(pair.seed, "random player", [index, 0]).into())
            }
            Player::Engine(spec) => Seat::Engine(self.bench.take(spec).into()),
        }
    }

    /// Plays one game, with the first of `seats` as White.
    fn play_game(
        &mut self,
        pair: &Pair,
        mut board: Board,
        seats: &mut [Seat; 2],
        abandon: &dyn Fn() -> bool,
    ) -> Result<Game, PlayError> {
        for seat in seats.iter_mut() {
            if let Seat::Engine(engine) = seat {
                engine.prepare(pair.game_type, abandon)?;
            }
        }
        let mut scores = vec![SearchScore::NONE; board.ply() as usize];
        let (outcome, ending) = loop {
            if let Some(end) = conclusion(&board, pair.max_plies.min(MAX_PLIES)) {
                break end;
            }
            let seat = &mut seats[board.turn().index()];
            let choice = self.choose(seat, &mut board, pair.search, abandon)?;
            if abandon() {
                return Err(PlayError::Abandoned);
            }
            match choice {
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
        search: Search,
        abandon: &dyn Fn() -> bool,
    ) -> Result<Result<(Move, SearchScore), Fault>, PlayError> {
        let unscored = match seat {
            Seat::Model(evaluator) => {
                let limits = search.limits().ok_or(PlayError::Search(search))?;
                let deadline = match search.limit {
                    Limit::Time(time) => Instant::now().checked_add(time),
                    Limit::Depth(_) | Limit::Nodes(_) => None,
                };
                let mut abandoned = false;
                let mut stop = || {
                    abandoned |= abandon();
                    abandoned || deadline.is_some_and(|deadline| Instant::now() >= deadline)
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
                return Ok(Ok((found.best, score)));
            }
            Seat::Random(random) => {
                // Sorted, so that the order in which moves are generated changes no game.
                let mut moves = board.legal_moves().to_vec();
                moves.sort_unstable();
                Ok(moves[random.random_range(0..moves.len() as u32) as usize])
            }
            // Engines differ in how they answer when they have no move.
            Seat::Engine(_) if board.is_legal(Move::PASS) => Ok(Move::PASS),
            Seat::Engine(engine) => engine.choose(board, search.limit, abandon)?,
        };
        Ok(unscored.map(|chosen| (chosen, SearchScore::NONE)))
    }
}

fn opening(pair: &Pair) -> Result<Board, PlayError> {
    let board = Board::from_moves(pair.game_type, pair.opening.iter().copied())
        .map_err(|error| PlayError::Opening(error.to_string()))?;
    let why = match conclusion(&board, pair.max_plies) {
        None => return Ok(board),
        Some(_) if board.outcome().is_some() => "its game is over".to_owned(),
        Some(_) => format!(
            "it has {} plies, and the ply limit is {}",
            board.ply(),
            pair.max_plies
        ),
    };
    Err(PlayError::Opening(why))
}
