//! Phrases and their translations, read off the [`links`](crate::links) of a corpus.
//!
//! The aligner links one token to one, so `software` gets half of `perangkat lunak`, and its links are often
//! wrong in a single sentence. So a phrase is translated from many of its occurrences at once:
//!
//! 1. Each occurrence opens a `window` on the other side, and proposes the spans there that fit its links.
//! 2. The most proposed are looked for in all the windows, and `choice` weighs each by its `features`.
//!
//! No table of phrase pairs is built. The `text` of a side finds a phrase through its rarest word, and `terms`
//! and `room` find the phrases and the words that are worth asking for.

mod choice;
mod features;
mod particles;
mod room;
mod terms;
mod text;
mod window;

pub use self::choice::{Translation, Translator};
pub use self::room::has_room;
pub use self::terms::Term;
pub use self::text::{Occurrences, Text, Usage};
