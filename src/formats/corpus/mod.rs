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
mod plain;
mod prose;
mod rows;
mod rst;
mod sniff;
mod stray_markup;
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
#[cfg(test)]
pub use self::outline::Offsets;
pub use self::paragraphs::Document;
pub use self::stray_markup::without_markup;
pub use self::tally::{Count, Tally};
