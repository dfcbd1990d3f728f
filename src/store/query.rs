//! The read queries behind the API and the exports.
