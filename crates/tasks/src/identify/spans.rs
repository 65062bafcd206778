//! Where two texts correspond, in terms that a reader can look up.

use std::ops::Range;

use crosslsa_text::RunningText;

/// Matches separated by fewer words than this on both sides are one span.
const BRIDGED_WORDS: f64 = 100.0;
/// Characters quoted from each end of a stretch.
const EXCERPT: usize = 60;

/// A stretch of the source and the stretch of the target that translates it.
#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    /// The stretch of the first text.
    pub source: Stretch,
    /// The stretch of the second text.
    pub target: Stretch,
}

/// A part of one running text.
#[derive(Clone, Debug, PartialEq)]
pub struct Stretch {
    /// The words that it holds, counted from 0.
    pub words: Range<usize>,
    /// The ids of its first and last documents: line numbers in a file, paths in a directory.
    pub documents: [String; 2],
    /// How it begins.
    pub opening: String,
    /// How it ends.
    pub closing: String,
}

impl Span {
    /// Spans from corresponding runs of tokens, in the source's order.
    pub(super) fn merge(texts: [&RunningText; 2], mut runs: Vec<[Range<usize>; 2]>) -> Vec<Self> {
        runs.retain(|run| !run[0].is_empty() && !run[1].is_empty());
        runs.sort_by_key(|run| run[0].start);
        runs.dedup_by(|next, last| {
            let follows = |side: usize| {
                let gap =
                    texts[side].words_before(next[side].start) - texts[side].words_before(last[side].end);
                last[side].start <= next[side].start && gap < BRIDGED_WORDS
            };
            let joined = follows(0) && follows(1);
            if joined {
                (last[0].end, last[1].end) = (next[0].end, next[1].end);
            }
            joined
        });
        let span = |[source, target]: [Range<usize>; 2]| Self {
            source: Stretch::new(texts[0], source),
            target: Stretch::new(texts[1], target),
        };
        runs.into_iter().map(span).collect()
    }
}

impl Stretch {
    fn new(text: &RunningText, tokens: Range<usize>) -> Self {
        let Range { start, end } = text.bytes(tokens.clone());
        let body = &text.text[start..end];
        let head = body.char_indices().nth(EXCERPT).map_or(body.len(), |(at, _)| at);
        let tail = body.char_indices().nth_back(EXCERPT - 1).map_or(0, |(at, _)| at);
        let one_line = |excerpt: &str| excerpt.split_whitespace().collect::<Vec<_>>().join(" ");
        let word = |token| text.words_before(token).round() as usize;
        Self {
            words: word(tokens.start)..word(tokens.end),
            documents: [start, end.max(start + 1) - 1].map(|byte| text.document_at(byte).to_owned()),
            opening: one_line(&body[..head]),
            closing: one_line(&body[tail..]),
        }
    }
}
