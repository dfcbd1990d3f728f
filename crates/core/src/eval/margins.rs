//! The settings of the selective search. They travel with a model, since they are tuned for it.
//!
//! A margin is in hundredths of the model's swing, the typical difference in score between two
//! moves. A reduction is in hundredths of a ply. A stored run has its genes and margins in the
//! order of the table, so a new margin goes at the end.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// One row of the table.
pub struct Declared {
    pub name: &'static str,
    pub default: i32,
    pub range: RangeInclusive<i32>,
}

macro_rules! margins {
    ($($(#[$help:meta])* $name:ident = $default:literal in $range:expr;)*) => {
        /// As JSON, it is an object in which a missing name has its default.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(into = "BTreeMap<String, i32>", try_from = "BTreeMap<String, i32>")]
        pub struct Margins {
            $($(#[$help])* pub $name: i32,)*
        }

        impl Margins {
            pub const DEFAULT: Margins = Margins { $($name: $default,)* };
            pub const TABLE: &[Declared] = &[
                $(Declared { name: stringify!($name), default: $default, range: $range },)*
            ];

            /// In the order of [`Margins::TABLE`].
            pub fn values(&self) -> Vec<i32> {
                vec![$(self.$name,)*]
            }

            fn places(&mut self) -> Vec<&mut i32> {
                vec![$(&mut self.$name,)*]
            }
        }
    };
}

margins! {
    /// The most plies from the horizon at which a position far above the window is not searched.
    reverse_futility_depth = 8 in 0..=8;
    /// How far above it must be, one ply from the horizon.
    reverse_futility_margin = 118 in 0..=300;
    /// What each further ply adds to that.
    reverse_futility_per_ply = 33 in 0..=300;
    /// How much shallower a pass is searched than a move. At 0, no pass is tried.
    null_move_reduction = 180 in 0..=600;
    /// The most plies from the horizon at which a move that falls short of the window is skipped.
    futility_depth = 5 in 0..=8;
    /// How far short it must fall, one ply from the horizon.
    futility_margin = 50 in 0..=400;
    /// What each further ply adds to that.
    futility_per_ply = 53 in 0..=400;
    /// What is added if the move was last tried among other neighbours.
    futility_elsewhere = 79 in 0..=400;
    /// What is added for a noisy move.
    futility_noisy = 170 in 0..=400;
    /// How far short a move must fall to be skipped in quiescence. At 0, none is.
    quiescence_margin = 1 in 0..=400;
    /// How much shallower every move but the first is searched.
    reduction_base = -46 in -300..=300;
    /// What is added to that, times the logarithms of the depth and of the move's place.
    reduction_growth = 79 in 0..=250;
    /// What is added for each swing by which the move falls short of the window.
    reduction_shortfall = 138 in 0..=250;
    /// What is taken off on the expected line.
    reduction_on_line = 69 in 0..=300;
    /// What is taken off for a noisy move.
    reduction_noisy = 55 in 0..=300;
    /// From this depth, a position that is not in the table is searched a ply less. At 0, none is.
    reduction_unknown_depth = 3 in 0..=8;
    /// How much a move's expected gain counts in the order of moves, in percent.
    order_gain = 100 in 0..=200;
    /// How much the logarithm of its history counts.
    order_history = 165 in 0..=250;
    /// How far around its last score an iteration looks first. At 0, it looks everywhere.
    aspiration_margin = 50 in 0..=300;
    /// The most plies by which an entry of the table may be deeper than is needed.
    table_extra_depth = 32 in 0..=32;

    /// How far above the window a position must be for a pass to be tried.
    null_move_margin = 20 in 0..=300;
    /// What is added to `futility_margin` for a move that has not been tried anywhere.
    futility_unknown = 141 in 0..=900;
    /// What is added to it on the expected line.
    futility_on_line = 100 in 0..=400;
    /// What is added to that at the root.
    futility_root = 300 in 0..=2000;
    /// What is added for a move that has mostly succeeded, and taken off for one that has not.
    futility_rate = 30 in 0..=200;
    /// What is taken off for each factor of e by which the policy doubts a move.
    futility_policy = 18 in 0..=200;
    /// The same for a move that has not been tried anywhere.
    futility_policy_unknown = 132 in 0..=300;
    /// The doubt beyond which a move is skipped one ply from the horizon, in hundredths of a
    /// natural logarithm.
    policy_cut = 580 in 200..=3000;
    /// What each further ply adds to that.
    policy_cut_per_ply = 82 in 0..=400;
    /// What is added at the root.
    policy_cut_root = 0 in -300..=1000;
    /// After so many moves of a position, the rest are skipped.
    late_moves = 8 in 1..=100;
    /// In tenths, what is added to that, times the square of the depth.
    late_moves_growth = 19 in 1..=200;
    /// What is added to `quiescence_margin` if the move was last tried among other neighbours.
    quiescence_elsewhere = 158 in 0..=400;
    /// What is added if it has not been tried anywhere.
    quiescence_unknown = 279 in 0..=900;
    /// What is added to a reduction for each factor of e by which the policy doubts the move.
    reduction_policy = 27 in 0..=150;
    /// What is added where some other move is expected to refute the position.
    reduction_cut = 63 in 0..=300;
    /// What is taken off for a move that has mostly succeeded, and added for one that has not.
    reduction_rate = 45 in 0..=200;
    /// What is taken off for each swing by which the move's searches have beaten its static score.
    reduction_surprise = 128 in 0..=250;
    /// What is taken off at the root.
    reduction_root = 96 in 0..=300;
    /// As `order_gain`, for a move that was last tried among other neighbours.
    order_gain_elsewhere = 25 in 0..=200;
    /// How much the policy's doubt counts against it.
    order_policy = 155 in 0..=300;
    /// How much its rate of success counts.
    order_rate = 95 in 0..=300;
    /// What is added if it has not been tried anywhere.
    order_unknown = 70 in -200..=300;
    /// In percent, how much of the error that searches find in static scores is corrected.
    correction = 92 in 0..=200;
}

#[derive(Debug, thiserror::Error)]
pub enum MarginError {
    #[error("there is no margin {0:?}; the margins are {names}", names = Margins::names().join(", "))]
    Name(String),
    #[error("{name} must be a whole number from {} to {}", range.start(), range.end())]
    Value {
        name: &'static str,
        range: RangeInclusive<i32>,
    },
}

impl Margins {
    pub fn names() -> Vec<&'static str> {
        Margins::TABLE.iter().map(|row| row.name).collect()
    }

    pub fn is_default(&self) -> bool {
        *self == Margins::DEFAULT
    }

    /// The inverse of [`Margins::values`]. Margins beyond the end of the list have their defaults,
    /// and a value out of its range gives none.
    pub fn from_values(values: &[i32]) -> Option<Margins> {
        let mut margins = Margins::DEFAULT;
        for ((row, place), &value) in Margins::TABLE.iter().zip(margins.places()).zip(values) {
            *place = row.range.contains(&value).then_some(value)?;
        }
        Some(margins)
    }

    /// Letter case does not matter in `name`.
    pub fn set(&mut self, name: &str, value: f64) -> Result<(), MarginError> {
        let (row, place) = self.find(name)?;
        if value.fract() != 0.0 || !row.range.contains(&(value as i32)) {
            return Err(MarginError::Value {
                name: row.name,
                range: row.range.clone(),
            });
        }
        *place = value as i32;
        Ok(())
    }

    /// Adds `change` to a margin, as far as its range allows.
    pub fn change(&mut self, name: &str, change: i32) -> Result<(), MarginError> {
        let (row, place) = self.find(name)?;
        *place = (place.saturating_add(change)).clamp(*row.range.start(), *row.range.end());
        Ok(())
    }

    fn find(&mut self, name: &str) -> Result<(&'static Declared, &mut i32), MarginError> {
        let mut rows = Margins::TABLE.iter().zip(self.places());
        let found = rows.find(|(row, _)| row.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| MarginError::Name(name.to_owned()))
    }
}

impl Default for Margins {
    fn default() -> Margins {
        Margins::DEFAULT
    }
}

impl From<Margins> for BTreeMap<String, i32> {
    fn from(margins: Margins) -> Self {
        let rows = Margins::TABLE.iter().zip(margins.values());
        BTreeMap::from_iter(rows.map(|(row, value)| (row.name.to_owned(), value)))
    }
}

impl TryFrom<BTreeMap<String, i32>> for Margins {
    type Error = MarginError;

    fn try_from(values: BTreeMap<String, i32>) -> Result<Margins, MarginError> {
        let mut margins = Margins::DEFAULT;
        for (name, value) in values {
            margins.set(&name, value.into())?;
        }
        Ok(margins)
    }
}
