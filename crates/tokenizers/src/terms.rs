//! The steps that `word` and `char` share: from a text to its words, less the stop words.

use std::ops::Range;

use crosslsa_core::{Language, Tokens};
use foldhash::{HashSet, HashSetExt};

use crate::codes;
use crate::normalize::Normalizer;
use crate::spelling::Spelling;
use crate::split::Splitter;

/// Reads the words of one batch of texts.
pub(crate) struct Terms {
    spelling: Spelling,
    /// Room for a text without its codes.
    blanked: String,
    normalizer: Normalizer,
    splitter: Splitter,
    stop_words: HashSet<String>,
}

impl Terms {
    /// A reader of words for `tokens`. For `segment`, see [`Splitter::new`].
    pub fn new(spelling: Spelling, language: &Language, segment: bool, tokens: &Tokens) -> Self {
        let spelling = spelling.of(language);
        let mut normalizer = Normalizer::new(spelling, tokens.wants_spans());
        let splitter = Splitter::new(language, segment, spelling.variants.is_some());
        let mut stop_words = HashSet::with_capacity(language.stop_words.len());
        for entry in &language.stop_words {
            let (entry, _) = normalizer.normalize(entry);
            let mut words = 0;
            let mut last = String::new();
            splitter.split(entry, |word| {
                words += 1;
                word.clone_into(&mut last);
            });
            // `l'` stops `l`, but a phrase does not stop each of its words.
            stop_words.insert(if words == 1 { last } else { entry.trim().to_owned() });
        }
        Self { spelling, blanked: String::new(), normalizer, splitter, stop_words }
    }

    /// Calls `visit` with each word of `text` that is no stop word, and with its span if the tokens want it.
    #[inline]
    pub fn for_each(&mut self, text: &str, mut visit: impl FnMut(&str, Range<usize>)) {
        let Spelling { keep_codes, turkic, .. } = self.spelling;
        let text = if keep_codes { text } else { codes::blank(text, turkic, &mut self.blanked) };
        let (normal, offsets) = self.normalizer.normalize(text);
        self.splitter.split(normal, |word| {
            if self.stop_words.is_empty() || !self.stop_words.contains(word) {
                let start = word.as_ptr().addr() - normal.as_ptr().addr();
                visit(word, offsets.map_or(0..0, |offsets| offsets.written(start..start + word.len())));
            }
        });
    }
}
