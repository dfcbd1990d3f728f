//! The `hive` module.
