//! Files to aligned documents; lexicons, dictionaries and matrices.
//!
//! ```text
//! source::open -> Text -> Lines, a table or Xml -> a Reader -> CorpusFiles or a Collection
//!  decompress     decode    split                   segments    align, skip and count
//! ```

mod align;
mod archive;
mod blocks;
mod collection;
pub mod dictionary;
mod directory;
mod documents;
mod files;
mod foreign;
mod inline;
mod keyed;
pub mod language;
pub mod lexicon;
pub mod limits;
mod lines;
mod listing;
pub mod matrix;
mod omission;
mod opener;
mod package;
mod readers;
mod several;
mod side;
mod skipped;
mod stream;
mod table;
mod termbase;
mod text;
pub mod word2vec;
mod writer;
mod xml;

pub use align::complete;
pub use collection::Collection;
pub use crosslsa_core::input as source;
pub use documents::{is_document_field, ungroup_if_few};
pub use files::{CorpusFiles, Input};
pub use lines::Lines;
pub use omission::Omission;
pub use readers::register;
pub use side::Side;
pub use skipped::Skipped;
pub use table::{Record, Records, open_rows};
pub use termbase::{TermEntry, TermbaseFormat, write_termbase};
pub use text::Text;
pub use writer::{CorpusFormat, CorpusWriter, Layout, write_corpus, write_scored};
