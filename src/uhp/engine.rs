//! Our own engine, as viewers and tournaments see it.
