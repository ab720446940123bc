//! The runner's promises, on toy kinds that count the words of small files.

mod cache;
pub mod faults;
mod freshness;
mod keeping;
mod scheduling;
mod toy;
mod wiring;
