//! Linear models fitted by Newton's method, for when their figures matter as much as their play:
//! each weight's uncertainty, the error on games that were held out, and the best few features.
//!
//! It knows only rows of numbers, and adds every sum in a fixed order.

mod curvature;
mod dense;
mod regression;
mod rows;
mod selection;
#[cfg(test)]
mod tests;

pub use curvature::Curvature;
pub use regression::{Blend, Errors, Regression, Share, Split, Tapered};
pub use rows::{GROUPS, Label, RowSource, Rows};
pub use selection::select;
