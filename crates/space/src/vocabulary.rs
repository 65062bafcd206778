//! The vocabulary is that of the text layer.

pub use crosslsa_text::Vocabulary;
