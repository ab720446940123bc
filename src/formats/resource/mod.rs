//! Lexical resources.
