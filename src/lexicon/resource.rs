//! The lexical resource of a build, read back from its tables.
