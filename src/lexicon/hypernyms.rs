//! The hypernym tables, read back.
