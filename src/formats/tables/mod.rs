//! Tables that users supply.
