//! Gold sets.
