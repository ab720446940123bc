//! Lexical resources, and linking induced senses to them.
