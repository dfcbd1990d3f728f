//! Reads the values of a set's features from many positions.

use super::{Feature, FeatureSet};
use crate::hive::{Board, Color, GameType, Inputs, Tallies, cpu};

/// One tally that counts towards a feature.
struct Part {
    feature: usize,
    color: Color,
    word: usize,
    byte: usize,
    sign: i32,
}

/// Measures the features of one set that apply to one game type.
pub struct Meter {
    pinned: Tallies,
    features: usize,
    /// With White to move, and with Black.
    parts: [Vec<Part>; 2],
}

impl Meter {
    pub fn new(set: FeatureSet, game_type: GameType) -> Meter {
        let features = Vec::from_iter(set.features_of(game_type));
        let parts = |turn| {
            let of_feature = |(index, feature): (usize, &&Feature)| {
                let for_white = if feature.counts_for(turn) == Color::White {
                    1
                } else {
                    -1
                };
                let part = |(color, bug, metric, sign): (_, _, crate::hive::Metric, i32)| Part {
                    feature: index,
                    color,
                    word: metric.word(bug),
                    byte: metric.byte(),
                    sign: sign * for_white,
                };
                Vec::from_iter(feature.parts(turn).map(part))
            };
            features.iter().enumerate().flat_map(of_feature).collect()
        };
        Meter {
            pinned: Tallies::pinned(game_type),
            features: features.len(),
            parts: Color::ALL.map(parts),
        }
    }

    pub fn features(&self) -> usize {
        self.features
    }

    /// Adds to `values` what each feature's weight is multiplied by in the score from White's
    /// side, and returns each colour's inputs to a network.
    pub fn values_and_inputs(&self, board: &Board, values: &mut [i32]) -> [Inputs; 2] {
        let mut inputs = [Inputs::NONE; 2];
        let tallies = cpu::fastest(
            #[inline(always)]
            || board.inputs(&self.pinned, &mut inputs),
        );
        for part in &self.parts[board.turn().index()] {
            values[part.feature] +=
                part.sign * i32::from(tallies.word(part.color, part.word)[part.byte]);
        }
        inputs
    }
}
