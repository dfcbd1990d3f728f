//! Gives positions a search score and a best move: in games of its own, or in those of others.

use rayon::prelude::*;

use crate::arena::Search;
use crate::eval::{Evaluator, Model};
use crate::fit::TrainingGame;
use crate::hive::{Board, Color, GameType, Move};
use crate::openings::{Purpose, Series, Source};
use crate::search::{Limits, SearchScore, Searcher};

type Stop<'a> = &'a (dyn Fn() -> bool + Sync);

/// A model and its search, which together give the same answers on any thread.
pub struct Teacher {
    evaluator: Evaluator,
    limits: Limits,
    game_type: GameType,
    is_in_elo: bool,
}

pub struct LabelledGame {
    pub game: TrainingGame,
    /// For each ply, the move that the search behind its score chose.
    pub best: Vec<Option<Move>>,
}

/// Endless games, each from an opening that no other has. No match plays these openings.
pub struct SelfPlay {
    teacher: Teacher,
    openings: Series,
    max_plies: u32,
}

impl LabelledGame {
    /// With the scores that it has, if any. `played_by_search` says that those searches chose its moves.
    pub fn as_it_is(game: TrainingGame, played_by_search: bool) -> Self {
        let has_score = |ply: usize| game.scores.get(ply).is_some_and(|it| it.value().is_some());
        let best = |ply| (played_by_search && has_score(ply)).then(|| game.moves[ply]);
        Self {
            best: (0..game.moves.len()).map(best).collect(),
            game,
        }
    }

    /// Those of the positions that are written: each after the opening, with a move to come.
    pub fn plies(&self) -> std::ops::Range<usize> {
        self.game.opening_plies.max(1) as usize..self.game.moves.len()
    }
}

impl Teacher {
    /// None if the search is on a clock, or out of range.
    pub fn new(model: &Model, search: Search, game_type: GameType) -> Option<Self> {
        Some(Self {
            evaluator: Evaluator::of_model(model, game_type),
            limits: search.limits().filter(|_| !search.limit.is_timed())?,
            game_type,
            is_in_elo: model.network.is_some(),
        })
    }

    /// Searches every position of the games, on all cores. Once `stop` says so, it returns the
    /// games before the first that is unfinished. `done` hears of each game as it ends.
    pub fn label(
        &self,
        games: Vec<TrainingGame>,
        stop: Stop,
        done: &(dyn Fn(&LabelledGame) + Sync),
    ) -> Vec<LabelledGame> {
        self.follow_all(games, None, stop, done)
    }

    fn follow_all(
        &self,
        games: Vec<TrainingGame>,
        max_plies: Option<u32>,
        stop: Stop,
        done: &(dyn Fn(&LabelledGame) + Sync),
    ) -> Vec<LabelledGame> {
        let follow = |searcher: &mut Searcher, game| {
            self.follow(game, max_plies, searcher, stop).inspect(done)
        };
        let followed: Vec<_> = games
            .into_par_iter()
            .with_max_len(1)
            .map_init(Searcher::new, follow)
            .collect();
        followed.into_iter().map_while(|game| game).collect()
    }

    /// Searches the positions after the opening. With `max_plies`, it plays on from the last move.
    fn follow(
        &self,
        mut game: TrainingGame,
        max_plies: Option<u32>,
        searcher: &mut Searcher,
        stop: Stop,
    ) -> Option<LabelledGame> {
        let mut board = Board::new(self.game_type);
        let (mut best, mut scores) = (Vec::new(), Vec::new());
        loop {
            let (ply, known) = (board.ply(), game.moves.get(board.ply() as usize).copied());
            let plays_on = max_plies.is_some_and(|most| ply < most) && board.outcome().is_none();
            if known.is_none() && !plays_on {
                break;
            }
            let found = (ply >= game.opening_plies.max(1))
                .then(|| searcher.search(&mut board, &self.evaluator, self.limits, &mut || stop()))
                .flatten();
            if stop() {
                return None;
            }
            best.push(found.map(|found| found.best));
            scores.push(found.map(|it| (self.evaluator.in_file_units(it.score), it.depth)));
            board.play_unchecked(known.or(best[ply as usize])?);
        }
        if max_plies.is_some() {
            (game.moves, game.outcome) = (board.moves().collect(), board.outcome());
        }
        game.scores = with_only_moves_scored(&scores, &board);
        game.in_elo = [self.is_in_elo; 2];
        Some(LabelledGame { game, best })
    }
}

/// An only move is not searched, and has the depth 0. Its position is worth what the next is.
fn with_only_moves_scored(found: &[Option<(f64, u8)>], last: &Board) -> Vec<SearchScore> {
    let for_mover = |winner: Color| match winner == last.turn() {
        true => f64::INFINITY,
        false => f64::NEG_INFINITY,
    };
    let mut next = last.outcome().map(|it| it.winner().map_or(0.0, for_mover));
    let mut scores = vec![SearchScore::NONE; found.len()];
    for (score, &found) in scores.iter_mut().zip(found).rev() {
        next = match (found, next) {
            (Some((_, 0)), Some(next)) => Some(-next),
            _ => found.map(|(score, _)| score),
        };
        *score = next.map_or(SearchScore::NONE, SearchScore::new);
    }
    scores
}

impl SelfPlay {
    pub fn new(teacher: Teacher, seed: u64, max_plies: u32) -> Self {
        Self {
            openings: Source::new(teacher.game_type, seed, None).series(Purpose::Tuning, 0),
            teacher,
            max_plies,
        }
    }

    /// The next `count` games. The other arguments are as for [`Teacher::label`].
    pub fn play(
        &mut self,
        count: usize,
        stop: Stop,
        done: &(dyn Fn(&LabelledGame) + Sync),
    ) -> Vec<LabelledGame> {
        let openings = self.openings.by_ref().take(count);
        let games = openings.map(|opening| TrainingGame {
            opening_plies: opening.moves.len() as u32,
            left_out: Vec::new(),
            moves: opening.moves,
            scores: Vec::new(),
            in_elo: [false; 2],
            outcome: None,
        });
        self.teacher
            .follow_all(games.collect(), Some(self.max_plies), stop, done)
    }
}
