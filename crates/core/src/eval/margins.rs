//! The settings of the selective search. They travel with a model, since they are tuned for it.
//!
//! A margin is in hundredths of the model's swing, the typical difference in score between two
//! moves. A reduction is in hundredths of a ply. The defaults are from a run of
//! `examples/margins.toml`.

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
    reverse_futility_margin = 223 in 0..=300;
    /// What each further ply adds to that.
    reverse_futility_per_ply = 35 in 0..=300;
    /// How much shallower a pass is searched than a move. At 0, no pass is tried.
    null_move_reduction = 233 in 0..=600;
    /// The most plies from the horizon at which a move that falls short of the window is skipped.
    futility_depth = 3 in 0..=8;
    /// How far short it must fall, one ply from the horizon.
    futility_margin = 10 in 0..=400;
    /// What each further ply adds to that.
    futility_per_ply = 67 in 0..=400;
    /// What is added if the move was last tried among other neighbours.
    futility_elsewhere = 100 in 0..=400;
    /// What is added for a noisy move.
    futility_noisy = 141 in 0..=400;
    /// How far short a move must fall to be skipped in quiescence. At 0, none is.
    quiescence_margin = 6 in 0..=400;
    /// How much shallower every move but the first is searched.
    reduction_base = 34 in 0..=300;
    /// What is added to that, times the logarithms of the depth and of the move's place.
    reduction_growth = 84 in 0..=150;
    /// What is added for each swing by which the move falls short of the window.
    reduction_shortfall = 82 in 0..=150;
    /// What is taken off on the expected line.
    reduction_on_line = 118 in 0..=300;
    /// What is taken off for a noisy move.
    reduction_noisy = 66 in 0..=300;
    /// From this depth, a position that is not in the table is searched a ply less. At 0, none is.
    reduction_unknown_depth = 3 in 0..=8;
    /// How much a move's expected gain counts in the order of moves, in percent.
    order_gain = 100 in 0..=200;
    /// How much the logarithm of its history counts.
    order_history = 103 in 0..=150;
    /// How far around its last score an iteration looks first. At 0, it looks everywhere.
    aspiration_margin = 31 in 0..=300;
    /// The most plies by which an entry of the table may be deeper than is needed.
    table_extra_depth = 32 in 0..=32;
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
        Margins::TABLE
            .iter()
            .map(|row| row.name)
            .collect::<Vec<_>>()
    }

    pub fn is_default(&self) -> bool {
        *self == Margins::DEFAULT
    }

    /// Letter case does not matter in `name`.
    pub fn set(&mut self, name: &str, value: f64) -> Result<(), MarginError> {
        let mut rows = Margins::TABLE.iter().zip(self.places());
        let found = rows.find(|(row, _)| row.name.eq_ignore_ascii_case(name));
        let (row, place) = found.ok_or_else(|| MarginError::Name(name.to_owned()))?;
        if value.fract() != 0.0 || !row.range.contains(&(value as i32)) {
            return Err(MarginError::Value {
                name: row.name,
                range: row.range.clone(),
            });
        }
        *place = value as i32;
        Ok(())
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
