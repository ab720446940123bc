//! Users' corpora. A file is cut into pieces by its content, each piece is decoded apart from the others, and the
//! pieces of small files are bundled into one shard.

mod bundle;
mod conll;
mod cut;
mod decode;
mod format;
mod groups;
mod html;
mod json;
pub mod language;
mod markdown;
mod mediawiki;
mod open;
mod options;
mod other_files;
mod outline;
mod paragraphs;
mod piece;
mod places;
mod plain;
mod prose;
mod register;
mod rows;
mod rst;
mod sniff;
mod stray_markup;
mod stretch;
mod tables;
mod tagged;
mod tally;
#[cfg(test)]
mod tests;
mod tokenized;
mod vertical;
mod wikitext;

pub use self::bundle::{Bundle, Parsed, for_each_bundle};
pub use self::decode::{documents, json_documents};
pub use self::format::Format;
pub use self::groups::group_files;
pub use self::options::Options;
pub use self::other_files::{Choice, choose_files};
pub use self::outline::Extent;
pub use self::paragraphs::Document;
pub use self::places::{Before, Places};
pub use self::register::{MOST_FIELDS, Portion, Register, Registered};
pub use self::stray_markup::without_markup;
pub use self::stretch::{Placer, Stretch, Written};
pub use self::tally::{Count, Tally};
