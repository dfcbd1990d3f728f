//! Reads the values of a set's features from many positions.

use super::feature::Source;
use super::{Feature, FeatureFile, FeatureSet};
use crate::hive::{Board, Color, GameType, Inputs, Tallies, cpu};

/// One tally that counts towards a feature.
struct Part {
    feature: usize,
    word: usize,
    byte: usize,
}

/// Measures the features of one set that apply to one game type.
pub struct Meter {
    pinned: Tallies,
    parts: Vec<Part>,
    file: Option<FeatureFile>,
    /// Each declared feature with its slot.
    slots: Vec<(usize, usize)>,
    /// With White to move and with Black: what each colour's count of each feature is
    /// multiplied by in the score from White's side.
    signs: [Vec<[i32; 2]>; 2],
}

impl Meter {
    pub fn new(set: FeatureSet, game_type: GameType) -> Meter {
        let (mut parts, mut slots) = (Vec::new(), Vec::new());
        for (index, feature) in set.features_of(game_type).enumerate() {
            parts.extend(feature.tallies().map(|(bug, metric)| Part {
                feature: index,
                word: metric.word(bug),
                byte: metric.byte(),
            }));
            if let Source::Query { slot, .. } = feature.source {
                slots.push((index, slot));
            }
        }
        let signs = |turn| {
            let for_white = |feature: &Feature| match feature.counts_for(turn) {
                Color::White => feature.signs(turn),
                Color::Black => feature.signs(turn).map(|sign| -sign),
            };
            set.features_of(game_type).map(for_white).collect()
        };
        Meter {
            pinned: Tallies::pinned(game_type),
            parts,
            file: set.file().cloned(),
            slots,
            signs: Color::ALL.map(signs),
        }
    }

    pub fn features(&self) -> usize {
        self.signs[0].len()
    }

    /// Adds to `values` what each feature's weight is multiplied by in the score from White's
    /// side, and returns the inputs to a network.
    pub fn values_and_inputs(&self, board: &Board, values: &mut [i32]) -> Inputs {
        let signs = &self.signs[board.turn().index()];
        self.measure(board, |feature, [white, black]| {
            values[feature] += signs[feature][0] * white + signs[feature][1] * black;
        })
    }

    /// Adds White's count and Black's of each feature to `counts`.
    pub fn counts(&self, board: &Board, counts: &mut [[i32; 2]]) {
        self.measure(board, |feature, [white, black]| {
            counts[feature][0] += white;
            counts[feature][1] += black;
        });
    }

    fn measure(&self, board: &Board, mut add: impl FnMut(usize, [i32; 2])) -> Inputs {
        let mut inputs = Inputs::NONE;
        let mut tallies = self.pinned;
        let activity = cpu::fastest(
            #[inline(always)]
            || {
                let activity = tallies.measure::<true>(board);
                board.inputs::<true>(&tallies, &activity, &mut inputs);
                activity
            },
        );
        for part in &self.parts {
            let count = |color| i32::from(tallies.word(color, part.word)[part.byte]);
            add(part.feature, [count(Color::White), count(Color::Black)]);
        }
        if let Some(file) = &self.file {
            let counts = file.counts(board, &activity);
            for &(feature, slot) in &self.slots {
                add(feature, counts[slot]);
            }
        }
        inputs
    }
}
