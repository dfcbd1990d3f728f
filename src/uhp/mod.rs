//! The `uhp` module.
