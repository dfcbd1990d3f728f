//! The player whose searches label positions: the contests that it plays for that, and the
//! training data that their games give.

use rand::RngExt;

use crate::arena::{
    Agent, AllowedEngines, Fingerprint, Game, GameRules, PlayError, Player, Script, Training,
    policy,
};
use crate::contest::{Contest, OpeningSequence, Pairings};
use crate::fit::TrainingGame;
use crate::hive::{Board, Color, GameType, Move};
use crate::openings::{Book, Purpose, Source};
use crate::search::SearchScore;
use crate::seed;

pub struct Teacher {
    player: Player,
    rules: GameRules,
    seed: u64,
    /// See [`policy::scale`]. Only a model has one.
    policy_scale: f64,
    has_policy: bool,
    temperature: f64,
}

/// A game that a teacher is given.
pub enum Task {
    /// It plays on from here.
    Opening(Vec<Move>),
    /// It only searches the positions.
    Record(TrainingGame),
}

pub struct LabelledGame {
    pub game: TrainingGame,
    /// For each ply, the move that the search behind its score chose.
    pub best: Vec<Option<Move>>,
    /// For each ply, every legal move if a policy was asked for.
    pub policies: Vec<Vec<ScoredMove>>,
}

/// A legal move, with its own search's result.
#[derive(Clone, Copy, Debug)]
pub struct ScoredMove {
    pub mv: Move,
    /// For the player who makes it.
    pub score: SearchScore,
    pub probability: f32,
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
    /// The `player` is one that the user has named. An engine is tried, is asked to report its
    /// scores, and is held to its present build. New games are cut off at `max_plies`.
    pub fn new(
        mut player: Player,
        game_type: GameType,
        max_plies: u32,
        seed: u64,
    ) -> Result<Self, PlayError> {
        let rules = GameRules {
            max_plies,
            engines: AllowedEngines::Any,
            ..GameRules::new(game_type)
        };
        if let Some(engine) = player.agent.engine() {
            player.agent = Agent::Engine(engine.with_reports(&rules, &|| false)?.into());
        }
        player.probe(&rules, &|| false)?;
        player.pin_build(|engine| engine.build_on_disk().ok());
        let model = player.agent.model();
        Ok(Self {
            policy_scale: model.map_or(0.0, |model| policy::scale(&model.evaluator(game_type))),
            player,
            rules,
            seed,
            has_policy: false,
            temperature: 0.0,
        })
    }

    /// Whether it also scores every legal move, which only a model can.
    pub fn with_policy(self, has_policy: bool) -> Self {
        Self { has_policy, ..self }
    }

    /// Above 0, a model draws each move from its policy to the power of 1 ÷ `temperature`.
    pub fn with_temperature(self, temperature: f64) -> Self {
        Self {
            temperature,
            ..self
        }
    }

    /// Of all that decides what it makes of a task.
    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(&(
            self.player.agent.to_ref(),
            self.player.search,
            &self.rules,
            self.seed,
            self.has_policy,
            self.temperature,
        ))
    }

    /// Endless new games, each from an opening that no other has. No proof plays these openings.
    pub fn new_games(&self, book: Option<&Book>) -> impl Iterator<Item = Task> + use<> {
        let openings = self.openings(book).series(Purpose::Tuning, 0);
        openings.map(|opening| Task::Opening(opening.moves))
    }

    fn openings(&self, book: Option<&Book>) -> Source {
        Source::new(self.rules.game_type, self.seed, book)
    }

    /// It has a pair for each two `tasks`, of which the first is game number `first` of the data.
    /// An odd one is paired with an empty record.
    pub fn contest(&self, tasks: &[Task], first: u64) -> Contest {
        let mut pairs = Vec::new();
        for (tasks, number) in tasks.chunks(2).zip((first..).step_by(2)) {
            pairs.push(Training {
                scripts: [0, 1].map(|game| self.script(tasks.get(game), number + game as u64)),
                has_policy: self.has_policy,
                spread: self.temperature * self.policy_scale,
            });
        }
        let scripts = pairs.iter().flat_map(|pair| &pair.scripts);
        let plies = |script: &Script| {
            let recorded = script.recorded_plies();
            recorded.map_or(self.rules.max_plies, |plies| plies as u32)
        };
        Contest {
            rules: GameRules {
                max_plies: scripts.map(plies).max().unwrap_or_default(),
                ..self.rules.clone()
            },
            players: vec![self.player.clone()],
            pairings: Pairings::Training(pairs),
            // None is drawn, since the scripts have their own.
            openings: OpeningSequence::new(self.openings(None).series(Purpose::Tuning, 0)),
            seed: self.seed,
            sprt: None,
        }
    }

    fn script(&self, task: Option<&Task>, number: u64) -> Script {
        let (opening, record) = match task {
            Some(Task::Opening(moves)) => (&moves[..], None),
            Some(Task::Record(game)) => {
                let opening_plies = game.moves.len().min(game.opening_plies.max(1) as usize);
                let (opening, rest) = game.moves.split_at(opening_plies);
                (opening, Some(rest.to_vec()))
            }
            None => (&[][..], Some(Vec::new())),
        };
        Script {
            opening: opening.to_vec(),
            record,
            seed: seed::stream(self.seed, "training game", [number, 0]).random(),
        }
    }

    /// `played` is the game of a contest of this teacher's, and was not forfeited.
    pub fn labelled(&self, task: Task, played: Game) -> LabelledGame {
        let labels = played.labels.unwrap_or_default();
        let opening_plies = played.moves.len() - labels.best.len();
        let mut board = Board::new(self.rules.game_type);
        let mut policies = Vec::with_capacity(played.moves.len());
        for (ply, &next) in played.moves.iter().enumerate() {
            let index = ply.checked_sub(opening_plies);
            policies.push(
                match index.and_then(|index| labels.move_scores.get(index)) {
                    Some(scores) => self.policy(&board, scores),
                    None => Vec::new(),
                },
            );
            board.play_unchecked(next);
        }
        let scores = with_only_moves_scored(played.scores, &labels.unsearched, &board);
        for (policy, &score) in policies.iter_mut().zip(&scores) {
            if let [only] = &mut policy[..] {
                only.score = score;
            }
        }
        let model = self.player.agent.model();
        let in_elo = [model.is_some_and(|model| model.network.is_some()); 2];
        let game = match task {
            Task::Record(record) => TrainingGame {
                scores,
                in_elo,
                ..record
            },
            Task::Opening(_) => TrainingGame {
                moves: played.moves,
                opening_plies: opening_plies as u32,
                left_out: Vec::new(),
                scores,
                in_elo,
                outcome: board.outcome(),
            },
        };
        let mut best = vec![None; opening_plies];
        best.extend(labels.best.into_iter().map(Some));
        LabelledGame {
            game,
            best,
            policies,
        }
    }

    fn policy(&self, board: &Board, scores: &[SearchScore]) -> Vec<ScoredMove> {
        let moves = policy::moves(board);
        let probabilities = policy::softmax(scores, self.policy_scale);
        let scored = (0..moves.len()).map(|index| ScoredMove {
            mv: moves[index],
            score: scores[index],
            probability: probabilities[index] as f32,
        });
        scored.collect()
    }
}

/// An only move is not searched. Its position is worth what the next is, if that is known.
fn with_only_moves_scored(
    mut scores: Vec<SearchScore>,
    unsearched: &[u32],
    last: &Board,
) -> Vec<SearchScore> {
    let for_mover = |winner: Color| {
        if winner == last.turn() {
            f64::INFINITY
        } else {
            f64::NEG_INFINITY
        }
    };
    let outcome = last.outcome();
    let mut next = outcome.map(|outcome| outcome.winner().map_or(0.0, for_mover));
    for (ply, score) in scores.iter_mut().enumerate().rev() {
        if let Some(next) = next
            && unsearched.contains(&(ply as u32))
        {
            *score = SearchScore::new(-next);
        }
        next = score.value();
    }
    scores
}
