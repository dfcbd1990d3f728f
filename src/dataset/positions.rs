//! What is written of each position, in either format.

use super::{LabelledGame, teacher::ScoredMove};
use crate::eval::{FeatureSet, Meter};
use crate::hive::{Board, Color, GameType, Move};

/// What all the rows of a file have in common.
pub struct Columns {
    pub(super) game_type: GameType,
    pub(super) features: Vec<String>,
    meter: Option<Meter>,
    /// Whether each feature has White's count and Black's, in place of its value.
    pub(super) has_sides: bool,
    /// Whether the inputs of a network are written.
    pub(super) has_inputs: bool,
    pub(super) has_policy: bool,
}

/// A search's result from White's side, in two columns, so that no score dwarfs the others.
#[derive(Clone, Copy)]
pub(super) struct Verdict {
    /// None for a forced result, and without a search.
    pub score: Option<f32>,
    /// 1 if White has a forced win, -1 if Black has, and otherwise 0.
    pub forced: i8,
}

/// A legal move, and what the search made of it.
pub(super) struct Choice {
    pub action: u16,
    pub verdict: Verdict,
    pub probability: f32,
}

/// One position, before the move that was played in it. Everything is from White's side.
pub(super) struct Position<'a> {
    pub board: &'a Board,
    /// The moves so far, each after a semicolon.
    pub history: &'a str,
    pub verdict: Verdict,
    /// None if there was no search.
    pub best: Option<Move>,
    pub played: Move,
    pub values: &'a [i32],
    /// Empty unless they are written, as is the policy.
    pub inputs: Vec<u16>,
    pub policy: Vec<Choice>,
}

impl Verdict {
    fn new(for_white: Option<f64>) -> Self {
        let forced = for_white.filter(|score| score.is_infinite());
        let ordinary = for_white.filter(|score| score.is_finite());
        Self {
            // Adding 0 takes the sign off a zero.
            score: ordinary.map(|score| (score as f32).clamp(f32::MIN, f32::MAX) + 0.0),
            forced: forced.map_or(0, |score| score.signum() as i8),
        }
    }
}

impl Choice {
    fn new(board: &Board, scored: &ScoredMove) -> Self {
        let for_white = |score: f64| match board.turn() {
            Color::White => score,
            Color::Black => -score,
        };
        Self {
            action: board.action(scored.mv) as u16,
            verdict: Verdict::new(scored.score.value().map(for_white)),
            probability: scored.probability,
        }
    }
}

impl Position<'_> {
    /// Empty if there was no search.
    pub fn best_string(&self) -> String {
        let best = self.best.map(|best| self.board.move_string(best));
        best.unwrap_or_default()
    }
}

impl Columns {
    pub fn new(game_type: GameType, set: Option<FeatureSet>, has_sides: bool) -> Self {
        let has_inputs = set.as_ref().is_some_and(FeatureSet::has_network);
        let features = set.iter().flat_map(|set| set.features_of(game_type));
        Self {
            game_type,
            features: features.map(|feature| feature.name.clone()).collect(),
            meter: set.map(|set| Meter::new(set, game_type)),
            has_sides,
            has_inputs,
            has_policy: false,
        }
    }

    /// Whether each position has its legal moves, for which its game needs a policy.
    pub fn with_policy(self, has_policy: bool) -> Self {
        Self { has_policy, ..self }
    }

    /// Visits the first `count` positions of a game, and returns the string of the whole game.
    pub(super) fn each_position(
        &self,
        labelled: &LabelledGame,
        count: usize,
        mut visit: impl FnMut(Position),
    ) -> String {
        let game = &labelled.game;
        let mut plies = labelled.plies().take(count).peekable();
        let (mut board, mut history) = (Board::new(self.game_type), String::new());
        let mut values = vec![0; self.features.len() * (1 + usize::from(self.has_sides))];
        for (ply, &next) in game.moves.iter().enumerate() {
            if plies.next_if_eq(&ply).is_some() {
                values.fill(0);
                match &self.meter {
                    Some(meter) if self.has_sides => meter.counts(&board, values.as_chunks_mut().0),
                    Some(meter) => _ = meter.values_and_inputs(&board, &mut values),
                    None => {}
                }
                let inputs = self.has_inputs.then(|| board.sparse_inputs());
                let policy = labelled.policies[ply].iter();
                visit(Position {
                    board: &board,
                    history: &history,
                    verdict: Verdict::new(game.score(ply)),
                    best: labelled.best[ply],
                    played: next,
                    values: &values,
                    inputs: inputs.unwrap_or_default(),
                    policy: policy.map(|scored| Choice::new(&board, scored)).collect(),
                });
            }
            history.extend([";", &board.move_string(next)]);
            board.play_unchecked(next);
        }
        board.header(game.outcome) + &history
    }
}
