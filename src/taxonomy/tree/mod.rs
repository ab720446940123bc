//! A taxonomy of a domain's terms: induced from evidence, or refined from a draft.

mod clues;
mod compounds;
mod evidence;
mod forest;
mod headings;
mod hierarchy;
mod nearness;
mod placing;
mod terms;

pub use clues::Reason;
pub use evidence::{Evidence, Support};
pub use headings::{Headed, choose_headings};
pub use hierarchy::{Edge, Hierarchy};
pub use nearness::Nearness;
pub use placing::{Placed, Placer};
pub use terms::Terms;
