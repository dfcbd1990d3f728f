//! Counts the pieces, touching pairs or empty cells that meet some conditions, for both colours
//! at once. Feature files are compiled to these queries.
//!
//! Each attribute that a query mentions is measured once for a position, as a column with a
//! byte for each piece or cell. A condition then narrows a set by one range of one column.

mod attribute;
mod facts;
mod plan;
mod run;

use std::ops::Range;

pub use attribute::{ABSENT, Anchor, Attribute, MOST_DISTANCE, OfCell, OfPiece, OfPlayer, STATES};
pub use plan::Queries;

/// No more slots may have a [`Query::most`].
pub const MOST_CAPPED: usize = 128;

/// What is counted. A query fills one slot, or a table of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Query {
    pub subject: Subject,
    pub selection: Selection,
    /// Each match counts for this attribute's value instead of for 1.
    pub sum: Option<Attribute>,
    /// The most that a colour can have in one slot.
    pub most: Option<u8>,
    pub slots: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    Pieces,
    /// An uncovered piece of the colour, and another on top of a cell beside it.
    Pairs {
        other: Selection,
        /// For another piece of the same colour, and for one of the other: what it adds to the
        /// slot, or none if such pairs do not count.
        sides: [Option<u16>; 2],
    },
    /// The empty cells beside the hive.
    Cells,
}

/// Which things match, and the slot that each goes to.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    pub conditions: Vec<(Attribute, Allowed)>,
    pub keys: Vec<Key>,
}

/// Whether each value of an attribute is allowed.
pub type Allowed = [bool; 256];

/// One dimension of a table. It adds `stride` times the attribute's value to the slot, and
/// higher values than `top` count as `top`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key {
    pub attribute: Attribute,
    pub top: u8,
    pub stride: u16,
}
