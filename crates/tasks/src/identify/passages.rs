//! The paper's documents: each text cut into the same number of page-long passages.

use crosslsa_core::Segment;
use crosslsa_text::RunningText;

/// Katsnelson and Nicholas use 550 to 600 words.
const PASSAGE_WORDS: usize = 575;
/// However unequal the texts, the shortest one's passages are no shorter than this.
const FEWEST_PASSAGE_WORDS: usize = 50;

/// Segments that hold the corresponding passage of every text.
pub(super) fn cut(texts: &[RunningText]) -> Vec<Segment> {
    let words = || texts.iter().map(RunningText::words);
    let pages = (words().sum::<usize>() / texts.len() + PASSAGE_WORDS / 2) / PASSAGE_WORDS;
    let count = pages.min(words().min().unwrap_or(0) / FEWEST_PASSAGE_WORDS).max(1);
    let pieces: Vec<_> = texts.iter().map(|text| text.pieces(count)).collect();
    let segment = |index: usize| Segment {
        id: (index + 1).to_string(),
        texts: texts
            .iter()
            .zip(&pieces)
            .map(|(text, pieces)| text.text[text.bytes(pieces[index].clone())].to_owned())
            .collect(),
        ..Segment::default()
    };
    (0..count).map(segment).collect()
}
