//! The `openings` module.
