//! Opening books as files.
