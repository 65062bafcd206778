//! One side of a corpus as a run of tokens.

use std::ops::Range;

use crosslsa_text::{EncodedSide, Vocabulary};

/// An [`EncodedSide`] with the count of each word.
pub struct Side<'a> {
    /// The word of every token.
    pub tokens: &'a [u32],
    /// Where each segment starts, and where the last ends.
    pub offsets: &'a [usize],
    pub vocabulary: &'a Vocabulary,
    pub counts: Vec<u64>,
}

impl<'a> Side<'a> {
    pub fn new(side: &'a EncodedSide) -> Self {
        let counts = side.counts();
        Self { tokens: &side.terms, offsets: &side.offsets, vocabulary: &side.vocabulary, counts }
    }

    /// The tokens of each segment.
    pub fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        self.offsets.windows(2).map(|ends| ends[0]..ends[1])
    }
}
