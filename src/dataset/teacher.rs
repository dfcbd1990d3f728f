//! Gives positions a search score and a best move: in games of its own, or in those of others.

use rayon::prelude::*;

use super::policy::{self, ScoredMove};
use crate::arena::Search;
use crate::eval::{Evaluator, Model};
use crate::fit::TrainingGame;
use crate::hive::{Board, Color, GameType, Move};
use crate::openings::{Purpose, Series, Source};
use crate::search::{Extras, Found, Limits, SearchScore, Searcher};
use crate::seed::{self, Stream};

/// The difference in score that makes one move e times as likely as another, as a share of the
/// typical difference between two moves. So a policy does not depend on the units of the weights.
const POLICY_SCALE: f64 = 0.25;

type Stop<'a> = &'a (dyn Fn() -> bool + Sync);
type Done<'a> = &'a (dyn Fn(&LabelledGame) + Sync);

/// A model and its search, which together give the same answers on any thread.
pub struct Teacher {
    evaluator: Evaluator,
    limits: Limits,
    game_type: GameType,
    is_in_elo: bool,
    has_policy: bool,
}

pub struct LabelledGame {
    pub game: TrainingGame,
    /// For each ply, the move that the search behind its score chose.
    pub best: Vec<Option<Move>>,
    /// For each ply, every legal move if a policy was asked for.
    pub policies: Vec<Vec<ScoredMove>>,
}

/// Endless games, each from an opening that no other has. No match plays these openings.
pub struct SelfPlay {
    teacher: Teacher,
    openings: Series,
    seed: u64,
    max_plies: u32,
    temperature: f64,
    begun: u64,
}

/// How a game goes on after its last known move.
struct Continuation {
    max_plies: u32,
    /// At 0, the best move is played.
    temperature: f64,
    random: Stream,
}

impl LabelledGame {
    /// With the scores that it has, if any. `played_by_search` says that those searches chose its moves.
    pub fn as_it_is(game: TrainingGame, played_by_search: bool) -> Self {
        let best = |ply| (played_by_search && game.score(ply).is_some()).then(|| game.moves[ply]);
        Self {
            best: (0..game.moves.len()).map(best).collect(),
            policies: vec![Vec::new(); game.moves.len()],
            game,
        }
    }

    /// Those of the positions that are written: each after the opening, with a move to come,
    /// that its source did not leave out.
    pub fn plies(&self) -> impl Iterator<Item = usize> {
        let all = self.game.opening_plies.max(1) as usize..self.game.moves.len();
        all.filter(|&ply| !self.game.leaves_out(ply))
    }
}

impl Teacher {
    /// None if the search is on a clock, or out of range.
    pub fn new(model: &Model, search: Search, game_type: GameType) -> Option<Self> {
        Some(Self {
            evaluator: model.evaluator(game_type),
            limits: search.limits().filter(|_| !search.limit.is_timed())?,
            game_type,
            is_in_elo: model.network.is_some(),
            has_policy: false,
        })
    }

    /// Whether it also scores every legal move.
    pub fn with_policy(self, has_policy: bool) -> Self {
        Self { has_policy, ..self }
    }

    /// Searches every position of the games, on all cores. Once `stop` says so, it returns the
    /// games before the first that is unfinished. `done` hears of each game as it ends.
    pub fn label(&self, games: Vec<TrainingGame>, stop: Stop, done: Done) -> Vec<LabelledGame> {
        let games = games.into_iter().map(|game| (game, None));
        self.follow_all(games.collect(), stop, done)
    }

    fn follow_all(
        &self,
        games: Vec<(TrainingGame, Option<Continuation>)>,
        stop: Stop,
        done: Done,
    ) -> Vec<LabelledGame> {
        let follow = |searcher: &mut Searcher, (game, continuation)| {
            self.follow(game, continuation, searcher, stop)
                .inspect(done)
        };
        let followed: Vec<_> = games
            .into_par_iter()
            .with_max_len(1)
            .map_init(Searcher::new, follow)
            .collect();
        followed.into_iter().map_while(|game| game).collect()
    }

    /// Searches the positions after the opening, and plays on if there is a `continuation`.
    fn follow(
        &self,
        mut game: TrainingGame,
        mut continuation: Option<Continuation>,
        searcher: &mut Searcher,
        stop: Stop,
    ) -> Option<LabelledGame> {
        let mut board = Board::new(self.game_type);
        let (mut best, mut scores, mut policies) = (Vec::new(), Vec::new(), Vec::new());
        let max_plies = continuation.as_ref().map_or(0, |rest| rest.max_plies);
        let mut drawing = continuation.as_mut().filter(|rest| rest.temperature > 0.0);
        loop {
            let ply = board.ply();
            let known = game.moves.get(ply as usize).copied();
            if known.is_none() && (ply >= max_plies || board.outcome().is_some()) {
                break;
            }
            let found = (ply >= game.opening_plies.max(1))
                .then(|| searcher.search(&mut board, &self.evaluator, self.limits, &mut || stop()))
                .flatten();
            let policy = match &found {
                Some(found) if self.has_policy || drawing.is_some() => {
                    self.score_moves(&mut board, found, searcher, stop)?
                }
                _ => Vec::new(),
            };
            if stop() {
                return None;
            }
            let next = match (known, &mut drawing) {
                (Some(known), _) => known,
                (None, Some(rest)) => {
                    let scale = rest.temperature * self.policy_scale();
                    policy::draw(&policy, scale, &mut rest.random)
                }
                (None, None) => found?.best,
            };
            best.push(found.map(|found| found.best));
            scores
                .push(found.map(|found| (self.evaluator.in_file_units(found.score), found.depth)));
            policies.push(if self.has_policy { policy } else { Vec::new() });
            board.play_unchecked(next);
        }
        if continuation.is_some() {
            (game.moves, game.outcome) = (board.moves().collect(), board.outcome());
        }
        game.scores = with_only_moves_scored(&scores, &board);
        game.in_elo = [self.is_in_elo; 2];
        for (policy, score) in policies.iter_mut().zip(&game.scores) {
            if let ([only], Some(score)) = (&mut policy[..], score.value()) {
                only.score = score;
            }
        }
        Some(LabelledGame {
            game,
            best,
            policies,
        })
    }

    /// Searches each legal move apart, as deep as the search that `found` the best one went.
    fn score_moves(
        &self,
        board: &mut Board,
        found: &Found,
        searcher: &mut Searcher,
        stop: Stop,
    ) -> Option<Vec<ScoredMove>> {
        let mut limits = self.limits;
        (limits.depth, limits.nodes) = (found.depth.max(1), None);
        let mut moves = board.legal_moves();
        moves.sort_by_cached_key(|&mv| board.action(mv));
        let mut scores = Vec::with_capacity(moves.len());
        for &mv in &moves {
            let extras = Extras {
                only: Some(mv),
                ..Extras::default()
            };
            let found =
                searcher.search_with(board, &self.evaluator, limits, extras, &mut || stop());
            scores.push(
                self.evaluator
                    .in_file_units(found.filter(|_| !stop())?.score),
            );
        }
        let probabilities = policy::softmax(&scores, self.policy_scale());
        let scored = (0..moves.len()).map(|index| ScoredMove {
            mv: moves[index],
            score: scores[index],
            probability: probabilities[index] as f32,
        });
        Some(scored.collect())
    }

    fn policy_scale(&self) -> f64 {
        POLICY_SCALE * self.evaluator.in_file_units(self.evaluator.swing())
    }
}

/// An only move is not searched, and has the depth 0. Its position is worth what the next is.
fn with_only_moves_scored(found: &[Option<(f64, u8)>], last: &Board) -> Vec<SearchScore> {
    let for_mover = |winner: Color| {
        if winner == last.turn() {
            f64::INFINITY
        } else {
            f64::NEG_INFINITY
        }
    };
    let outcome = last.outcome();
    let mut next = outcome.map(|outcome| outcome.winner().map_or(0.0, for_mover));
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
            seed,
            max_plies,
            temperature: 0.0,
            begun: 0,
        }
    }

    /// Above 0, each move is drawn from the policy to the power of 1 ÷ `temperature`.
    pub fn with_temperature(self, temperature: f64) -> Self {
        Self {
            temperature,
            ..self
        }
    }

    /// The next `count` games. The other arguments are as for [`Teacher::label`].
    pub fn play(&mut self, count: usize, stop: Stop, done: Done) -> Vec<LabelledGame> {
        let mut games = Vec::with_capacity(count);
        for opening in self.openings.by_ref().take(count) {
            let game = TrainingGame {
                opening_plies: opening.moves.len() as u32,
                left_out: Vec::new(),
                moves: opening.moves,
                scores: Vec::new(),
                in_elo: [false; 2],
                outcome: None,
            };
            let continuation = Continuation {
                max_plies: self.max_plies,
                temperature: self.temperature,
                random: seed::stream(self.seed, "temperature", [self.begun, 0]),
            };
            games.push((game, Some(continuation)));
            self.begun += 1;
        }
        self.teacher.follow_all(games, stop, done)
    }
}
