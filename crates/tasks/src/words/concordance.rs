//! The sentence pairs in which a word or a phrase stands with its translation.

use std::ops::Range;

use crosslsa_core::Result;
use crosslsa_text::{on_both, sentences};
use rayon::prelude::*;

use super::linked::Linked;
use super::written::Written;
use super::{Candidate, Example, Translations};

/// A segment with a longer text, in bytes, is a document, and is shown a sentence at a time.
pub const LONGEST: usize = 1000;
/// Less probable links do not say where a sentence is translated.
const CONFIDENT: f32 = 0.5;

/// One side of a corpus, cut into passages that each have a token.
#[derive(Default)]
struct Passages<'a> {
    texts: Vec<&'a str>,
    /// The first token of each, and the end of the last.
    offsets: Vec<usize>,
}

impl<'a> Passages<'a> {
    fn new(Written { text, segments, side }: Written<'a>, longest: usize) -> Self {
        let encoded = &text.side.encoded;
        let mut passages = Self::default();
        for (segment, ends) in segments.iter().zip(encoded.offsets.windows(2)) {
            let whole = &segment.texts[side];
            let mut token = ends[0];
            let mut end = 0;
            let mut add = |passage: &'a str| {
                end += passage.len();
                let held =
                    text.side.places[token..ends[1]].partition_point(|place| place.bytes().start < end);
                if held > 0 {
                    passages.texts.push(passage.trim());
                    passages.offsets.push(token);
                    token += held;
                }
            };
            if segment.texts.iter().any(|text| text.len() > longest) {
                cut(whole, &encoded.language.tag).for_each(add);
            } else {
                add(whole);
            }
        }
        passages.offsets.push(encoded.terms.len());
        passages
    }

    fn holding(&self, token: usize) -> usize {
        self.offsets.partition_point(|&start| start <= token).saturating_sub(1)
    }

    fn tokens(&self, passage: usize) -> Range<usize> {
        self.offsets[passage]..self.offsets[passage + 1]
    }
}

/// The passages of both sides of a corpus.
pub struct Concordance<'a> {
    linked: &'a Linked,
    sides: [Passages<'a>; 2],
}

impl<'a> Concordance<'a> {
    /// A segment with a text of more than `longest` bytes is cut into sentences.
    pub fn new(linked: &'a Linked, longest: usize) -> Self {
        Self { linked, sides: on_both(|side| Passages::new(linked.written(side), longest)) }
    }

    /// The example that has one of `sightings`, each a source and a target span. It is the shortest that says more
    /// than they do, if there is one.
    pub fn example(&self, sightings: &[[Range<usize>; 2]]) -> Option<Example> {
        let passages = sightings.iter().map(|spans| {
            let pair = [0, 1].map(|side| self.sides[side].holding(spans[side].start));
            let is_bare = self.sides[0].tokens(pair[0]).len() < spans[0].len() + 2;
            (is_bare, self.length(pair), pair)
        });
        Some(self.quote(passages.min()?.2))
    }

    /// Gives each candidate up to `count` distinct examples, the shortest first.
    pub fn illustrate(&self, translations: &mut Translations, count: usize) -> Result<()> {
        let mates = Vec::from_iter((0..self.sides[0].texts.len()).map(|passage| self.mate(passage)));
        let spellings: [fn(&Candidate) -> &str; 2] = [|it| &it.source, |it| &it.target];
        let [sources, targets] = [0, 1].map(|side| {
            let typed = Vec::from_iter(translations.candidates.iter().map(spellings[side]));
            self.linked.words[side].normalize(&typed)
        });
        let [from, to] = &self.linked.texts;
        let examples = |source: &[String], target: &[String]| {
            let source = self.linked.words[0].indices(source)?;
            let target = self.linked.words[1].indices(target)?;
            let passages = from.find(&source).into_iter().map(|start| self.sides[0].holding(start as usize));
            let pairs = passages.filter_map(|passage| Some([passage, mates[passage]?]));
            let holds = |mate: usize| {
                to.words(self.sides[1].tokens(mate)).windows(target.len()).any(|it| it == target)
            };
            let mut pairs = Vec::from_iter(pairs.filter(|pair| holds(pair[1])));
            pairs.sort_by_key(|&pair| (self.length(pair), self.texts(pair)));
            pairs.dedup_by_key(|&mut pair| self.texts(pair));
            Some(Vec::from_iter(pairs.into_iter().take(count).map(|pair| self.quote(pair))))
        };
        let candidates = translations.candidates.par_iter_mut().zip(sources?).zip(targets?);
        candidates
            .for_each(|((it, source), target)| it.examples = examples(&source, &target).unwrap_or_default());
        translations.with_examples = true;
        Ok(())
    }

    /// The target passage that translates the source's `passage`: the one that has the middle of its links.
    fn mate(&self, passage: usize) -> Option<usize> {
        let text = &self.linked.texts[0];
        let tokens = self.sides[0].tokens(passage);
        let confident =
            text.partners[tokens.clone()].iter().filter(|partner| partner.probability >= CONFIDENT);
        let mut ends = Vec::from_iter(confident.map(|partner| partner.token as usize));
        ends.sort_unstable();
        let middle = ends.get(ends.len() / 2).copied().or_else(|| text.anchor(tokens))?;
        Some(self.sides[1].holding(middle))
    }

    fn texts(&self, pair: [usize; 2]) -> [&'a str; 2] {
        [0, 1].map(|side| self.sides[side].texts[pair[side]])
    }

    fn length(&self, pair: [usize; 2]) -> usize {
        self.texts(pair).map(str::len).iter().sum()
    }

    fn quote(&self, pair: [usize; 2]) -> Example {
        let segment = self.linked.texts[0].side.segment_of(self.sides[0].offsets[pair[0]]);
        let [source, target] = self.texts(pair).map(str::to_owned);
        Example { segment: self.linked.corpus.segments[segment].id.clone(), source, target }
    }
}

/// The sentences of `text`. One that is too long to show is cut again, at a space if it has any.
fn cut<'a>(text: &'a str, tag: &str) -> impl Iterator<Item = &'a str> {
    sentences::split(text, tag).into_iter().flat_map(|(sentence, _)| {
        let mut length = 0;
        sentence.split_inclusive(move |letter: char| {
            length += letter.len_utf8();
            let ends = letter.is_whitespace() && length > LONGEST / 2 || length > LONGEST;
            length = if ends { 0 } else { length };
            ends
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_without_sentence_marks_is_cut_all_the_same() {
        assert_eq!(Vec::from_iter(cut("Dr. Sari paid. It sank", "en")), ["Dr. Sari paid. ", "It sank"]);
        assert!(cut(&"字".repeat(5000), "zh").all(|piece| piece.len() <= LONGEST + 3));
    }
}
