//! The sentence pairs in which a word and its candidate stand together.

use crosslsa_align::links;
use crosslsa_core::{Monitor, Result, Segment};
use crosslsa_space::Pipeline;
use crosslsa_text::{Analyzer, EncodedSide, sentences};
use rayon::prelude::*;

use super::{Candidate, Direction, Example, Translations};
use crate::stored::StoredCorpus;

/// A segment with a longer text, in bytes, is a document, and is shown a sentence at a time.
const LONGEST: usize = 1000;

/// One side of a corpus, cut into passages.
struct Passages<'a> {
    texts: Vec<&'a str>,
    /// The first token of each passage, and the end of the last.
    offsets: Vec<usize>,
    /// The tokens, by whole segments.
    side: EncodedSide,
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
        let analyzers = pipeline.analyzers(&Vec::from_iter(self.sides.iter().map(|side| side.0.clone())))?;
        let [from, to] =
            direction.sides().map(|side| self.passages(side, &analyzers[side], &pipeline.monitor));
        let (from, to) = (from?, to?);
        let (source, target) = (&from.side, &to.side);
        let counterparts = links::counterparts(source, target, &pipeline.monitor)?;

        let holding =
            |offsets: &[usize], token: u32| offsets.partition_point(|&start| start <= token as usize) - 1;
        let examples = |candidate: &Candidate| {
            let word = source.vocabulary.index(&candidate.source)?;
            let translation = target.vocabulary.index(&candidate.target)? as u32;
            let pairs = counterparts[word].iter().filter_map(|&(token, counterpart)| {
                let mate = holding(&to.offsets, counterpart);
                target.terms[to.offsets[mate]..to.offsets[mate + 1]]
                    .contains(&translation)
                    .then(|| (from.texts[holding(&from.offsets, token)], to.texts[mate], token))
            });
            let mut pairs: Vec<_> = pairs.collect();
            pairs.sort_by_key(|&(source, target, _)| (source.len() + target.len(), source, target));
            pairs.dedup_by_key(|&mut (source, target, _)| (source, target));
            let examples = pairs.into_iter().take(count).map(|(own, mate, token)| Example {
                segment: self.segments[holding(&source.offsets, token)].id.clone(),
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

    fn passages(&self, side: usize, analyzer: &Analyzer, monitor: &Monitor) -> Result<Passages<'_>> {
        let mut passages = Vec::new();
        let mut ends = vec![0];
        for Segment { texts, .. } in &*self.segments {
            if texts.iter().any(|text| text.len() > LONGEST) {
                passages.extend(cut(&texts[side], &analyzer.language.tag));
            } else {
                passages.push(&*texts[side]);
            }
            ends.push(passages.len());
        }
        let mut side = analyzer.encode(&passages, monitor)?;
        let by_segment = ends.into_iter().map(|end| side.offsets[end]).collect();
        let offsets = std::mem::replace(&mut side.offsets, by_segment);
        Ok(Passages { texts: passages, offsets, side })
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
