//! The sentence pairs in which a word and its candidate stand together.

use crosslsa_core::{Corpus, Result, Segment};
use crosslsa_space::Pipeline;
use rayon::prelude::*;

use super::text::Text;
use super::{Candidate, Direction, Translations, aligner};
use crate::{StoredCorpus, sentences};

/// A segment with a longer text, in bytes, is a document, and is shown a sentence at a time.
const LONGEST: usize = 1000;

/// A passage and its translation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Example {
    /// The id of the segment that they are, or are from.
    pub segment: String,
    /// The passage with the source word.
    pub source: String,
    /// The passage with the target word.
    pub target: String,
}

/// One side of a corpus, cut into passages.
#[derive(Default)]
struct Passages<'a> {
    texts: Vec<&'a str>,
    /// The first passage of each segment.
    firsts: Vec<usize>,
}

impl StoredCorpus {
    /// Gives each candidate up to `count` distinct examples, the shortest first. Inside a pair of documents,
    /// the aligner says which sentences belong together.
    pub fn illustrate(
        &self,
        translations: &mut Translations,
        pipeline: &Pipeline,
        direction: Direction,
        count: usize,
    ) -> Result<()> {
        let passages: Vec<Passages> = (0..self.sides.len()).map(|side| self.passages(side)).collect();
        let encoded = pipeline.encode(self.side_by_side(&passages))?;
        let [from, to] = direction.sides().map(|side| (&encoded.sides[side], &passages[side]));
        let segment_offsets = [from, to].map(|(side, passages)| {
            Vec::from_iter(passages.firsts.iter().map(|&first| side.offsets[first]).chain([side.terms.len()]))
        });
        let source = Text { offsets: &segment_offsets[0], ..Text::new(from.0) };
        let target = Text { offsets: &segment_offsets[1], ..Text::new(to.0) };
        let counterparts = aligner::counterparts(&source, &target, &pipeline.monitor)?;

        let holding =
            |offsets: &[usize], token: u32| offsets.partition_point(|&start| start <= token as usize) - 1;
        let examples = |candidate: &Candidate| {
            let word = source.vocabulary.index(&candidate.source)?;
            let translation = target.vocabulary.index(&candidate.target)? as u32;
            let pairs = counterparts[word].iter().filter_map(|&(token, counterpart)| {
                let mate = holding(&to.0.offsets, counterpart);
                to.0.segment(mate)
                    .contains(&translation)
                    .then(|| (from.1.texts[holding(&from.0.offsets, token)], to.1.texts[mate], token))
            });
            let mut pairs: Vec<_> = pairs.collect();
            pairs.sort_by_key(|&(source, target, _)| (source.len() + target.len(), source, target));
            pairs.dedup_by_key(|&mut (source, target, _)| (source, target));
            let examples = pairs.into_iter().take(count).map(|(own, mate, token)| Example {
                segment: self.segments[holding(source.offsets, token)].id.clone(),
                source: own.trim().to_owned(),
                target: mate.trim().to_owned(),
            });
            Some(examples.collect())
        };
        let candidates = translations.candidates.par_iter_mut();
        candidates.for_each(|candidate| candidate.examples = examples(candidate).unwrap_or_default());
        translations.with_examples = true;
        Ok(())
    }

    fn passages(&self, side: usize) -> Passages<'_> {
        let mut passages = Passages::default();
        for Segment { texts, .. } in &*self.segments {
            passages.firsts.push(passages.texts.len());
            if texts.iter().any(|text| text.len() > LONGEST) {
                passages.texts.extend(cut(&texts[side]));
            } else {
                passages.texts.push(&texts[side]);
            }
        }
        passages
    }

    /// Each side's passages as a column, to be tokenized. Its rows are not translations.
    fn side_by_side(&self, passages: &[Passages]) -> Corpus {
        let rows = 0..passages.iter().map(|side| side.texts.len()).max().unwrap_or(0);
        let segments = rows.map(|row| {
            let texts =
                passages.iter().map(|side| side.texts.get(row).copied().unwrap_or_default().to_owned());
            Ok(Segment { texts: texts.collect(), ..Segment::default() })
        });
        Corpus::new(self.sides.clone(), Vec::from_iter(segments).into_iter())
    }
}

/// The sentences of `text`. One that is too long to show is cut again, at a space if it has any.
fn cut(text: &str) -> impl Iterator<Item = &str> {
    sentences::split(text).flat_map(|(sentence, _)| {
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
        assert_eq!(Vec::from_iter(cut("Dr. Sari paid. It sank")), ["Dr. Sari paid. ", "It sank"]);
        assert!(cut(&"字".repeat(5000)).all(|piece| piece.len() <= LONGEST + 3));
    }
}
