//! The text layer under every task of crosslsa.
//!
//! An [`Analyzer`] makes an [`EncodedSide`] of some texts, and can say where each token stands. A
//! [`RunningText`] is such a side read from end to end. The modules hold what is known of text in any language.

pub mod language;
pub mod length;
pub mod repeats;
pub mod rows;
pub mod sentences;
pub mod spelling;
pub mod statistics;

mod analyzer;
mod encoded;
mod running;
mod tally;
mod vocabulary;
mod written;

pub use analyzer::{Analyzer, tokenize};
pub use encoded::EncodedSide;
pub use running::{RunningText, Token};
pub use tally::Tally;
pub use vocabulary::{Interner, Vocabulary};
pub use written::{Gap, Place, WrittenSide};

/// What `work` makes of each of two sides, done at once.
pub fn on_both<T: Send>(work: impl Fn(usize) -> T + Sync) -> [T; 2] {
    rayon::join(|| work(0), || work(1)).into()
}

/// The first boundary between characters of `text` at or after `byte`, or else its end.
fn ceil_char_boundary(text: &str, byte: usize) -> usize {
    (byte..text.len()).find(|&at| text.is_char_boundary(at)).unwrap_or(text.len())
}
