//! The exceptions that the package raises.

use std::fmt::Display;
use std::ops::RangeInclusive;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pyo3::create_exception!(
    hivetune,
    IllegalMoveError,
    PyValueError,
    "A move or an action that cannot be played. The message names the rule."
);

pub fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// The argument `name` as a narrower integer, or an error that gives its range.
pub fn in_range<T>(name: &str, value: i64, range: RangeInclusive<T>) -> PyResult<T>
where
    T: TryFrom<i64> + PartialOrd + Display,
{
    let narrow = T::try_from(value).ok();
    narrow
        .filter(|narrow| range.contains(narrow))
        .ok_or_else(|| {
            let (least, most) = range.into_inner();
            value_error(format!(
                "{name} must be from {least} to {most}, not {value}"
            ))
        })
}
