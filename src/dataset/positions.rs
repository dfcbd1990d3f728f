//! What is written of each position, in either format.

use super::LabelledGame;
use crate::eval::{FeatureSet, Meter};
use crate::fit::FORCED_SCORE;
use crate::hive::{Board, GameType};

/// What all the rows of a file have in common.
pub struct Columns {
    pub(super) game_type: GameType,
    pub(super) features: Vec<String>,
    meter: Option<Meter>,
    /// Whether each feature has White's count and Black's, in place of its value.
    pub(super) has_sides: bool,
}

/// One position, before the move that was played in it. Everything is from White's side.
pub(super) struct Position<'a> {
    pub board: &'a Board,
    /// The moves so far, each after a semicolon.
    pub history: &'a str,
    /// [`FORCED_SCORE`] or its negative for a forced result.
    pub score: Option<f32>,
    /// Empty if there was no search.
    pub best: &'a str,
    pub played: &'a str,
    pub values: &'a [i32],
}

impl Columns {
    pub fn new(game_type: GameType, set: Option<FeatureSet>, has_sides: bool) -> Self {
        let features = set.iter().flat_map(|set| set.features_of(game_type));
        Self {
            game_type,
            features: features.map(|feature| feature.name.clone()).collect(),
            meter: set.map(|set| Meter::new(set, game_type)),
            has_sides,
        }
    }

    /// Visits the first `count` positions of a game, and returns the string of the whole game.
    pub(super) fn each_position(
        &self,
        labelled: &LabelledGame,
        count: usize,
        mut visit: impl FnMut(Position),
    ) -> String {
        let (game, first) = (&labelled.game, labelled.plies().start);
        let (mut board, mut history) = (Board::new(self.game_type), String::new());
        let mut values = vec![0; self.features.len() * (1 + usize::from(self.has_sides))];
        for (ply, &next) in game.moves.iter().enumerate() {
            let played = board.move_string(next);
            if (first..first + count).contains(&ply) {
                values.fill(0);
                match &self.meter {
                    Some(meter) if self.has_sides => meter.counts(&board, values.as_chunks_mut().0),
                    Some(meter) => _ = meter.values_and_inputs(&board, &mut values),
                    None => {}
                }
                visit(Position {
                    board: &board,
                    history: &history,
                    score: game
                        .score(ply)
                        .map(|it| (it as f32).clamp(-FORCED_SCORE, FORCED_SCORE) + 0.0),
                    best: &labelled.best[ply].map_or(String::new(), |best| board.move_string(best)),
                    played: &played,
                    values: &values,
                });
            }
            history.extend([";", &played]);
            board.play_unchecked(next);
        }
        board.header(game.outcome) + &history
    }
}
