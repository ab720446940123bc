//! The sentences, patterns and features behind a relation.
