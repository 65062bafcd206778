//! One parallel pass over a corpus, from text to counts of terms.
//!
//! Threads take turns to read a batch, and then work on it alone, each with its own numbering of the
//! terms. The text is dropped as it goes, and the numberings are merged at the end.

use std::sync::Mutex;

use crosslsa_core::{Corpus, Error, Language, Result, Segment, Tokens};
use crosslsa_text::{Interner, tokenize};
use rayon::prelude::*;

use crate::{Pipeline, Vocabulary};

/// Enough text to hide the cost of a turn, and little enough for its tokens to stay in cache.
pub(crate) const BATCH_BYTES: usize = 1 << 17;

/// Rows of uneven length.
pub(crate) struct Ragged<T> {
    pub offsets: Vec<usize>,
    pub values: Vec<T>,
}

impl<T> Default for Ragged<T> {
    fn default() -> Self {
        Self { offsets: vec![0], values: Vec::new() }
    }
}

impl<T> Ragged<T> {
    pub fn end_row(&mut self) {
        self.offsets.push(self.values.len());
    }

    pub fn row(&self, index: usize) -> &[T] {
        &self.values[self.offsets[index]..self.offsets[index + 1]]
    }
}

/// A term, and how often it occurs.
pub(crate) type Tallied = (u32, u32);

/// Counts the terms of a row in one pass, by remembering where each one's entry is.
#[derive(Default)]
struct Tally {
    places: Vec<u32>,
}

impl Tally {
    /// Adds one row's `terms` to `entries`.
    fn add_row(&mut self, terms: impl Iterator<Item = u32>, entries: &mut Vec<Tallied>) {
        let start = entries.len();
        terms.for_each(|term| {
            if term as usize >= self.places.len() {
                self.places.resize(2 * term as usize + 1, 0);
            }
            // A place left over from an earlier row is past the end, or holds another term.
            let place = &mut self.places[term as usize];
            match entries.get_mut(start + *place as usize) {
                Some((other, count)) if *other == term => *count += 1,
                _ => {
                    *place = (entries.len() - start) as u32;
                    entries.push((term, 1));
                }
            }
        });
    }
}

/// The rows of a batch.
pub(crate) struct Batch {
    /// The thread whose numbering of the terms it uses.
    pub worker: usize,
    /// Each row's first segment, without its texts.
    pub labels: Vec<Segment>,
    /// The rows in each language.
    pub sides: Vec<Ragged<Tallied>>,
}

/// One language of a scanned corpus.
pub(crate) struct ScannedSide {
    pub language: Language,
    pub origin: String,
    pub vocabulary: Vocabulary,
    /// For each worker, the vocabulary's index for each of its own.
    pub renumbering: Vec<Vec<u32>>,
}

/// The sides of a corpus, and its batches in order.
pub(crate) type Scanned = (Vec<ScannedSide>, Vec<Batch>);

/// The reading end of a corpus, which one thread holds at a time.
struct Feed {
    corpus: Option<Corpus>,
    batches: usize,
    segments: usize,
}

impl Feed {
    fn next(&mut self, pipeline: &Pipeline) -> Result<Option<(usize, Vec<Segment>)>> {
        // An error leaves the corpus taken, which stops the other threads too.
        let Some(mut corpus) = self.corpus.take() else { return Ok(None) };
        let (mut segments, mut bytes) = (Vec::new(), 0);
        while bytes < BATCH_BYTES {
            let Some(segment) = corpus.next().transpose()? else { break };
            bytes += segment.texts.iter().map(|text| text.len() + 16).sum::<usize>();
            segments.push(segment);
        }
        self.segments += segments.len();
        self.batches += 1;
        pipeline.monitor.step("reading", self.segments, None)?;
        self.corpus = (bytes >= BATCH_BYTES).then_some(corpus);
        Ok(Some((self.batches, segments)))
    }
}

impl Pipeline {
    /// Reads all of `corpus`. A side with no terms is an error.
    pub(crate) fn scan(&self, corpus: Corpus) -> Result<Scanned> {
        let (origins, languages) = (corpus.sides(), self.stop_words.languages(corpus.languages())?);
        for shortfall in languages.iter().filter_map(|language| self.tokenizer.shortfall(language)) {
            self.monitor.notice(shortfall);
        }
        let feed = Mutex::new(Feed { corpus: Some(corpus), batches: 0, segments: 0 });
        let lock = || feed.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let work = |worker: usize| {
            let mut interners: Vec<Interner> = languages.iter().map(|_| Interner::default()).collect();
            let (mut batches, mut tokens, mut tally) = (Vec::new(), Tokens::default(), Tally::default());
            loop {
                let Some((number, segments)) = lock().next(self)? else { break };
                let rows = || segments.chunk_by(|a, b| a.document.is_some() && a.document == b.document);
                let mut sides = Vec::new();
                for (side, (language, interner)) in languages.iter().zip(&mut interners).enumerate() {
                    let texts: Vec<&str> =
                        segments.iter().map(|segment| segment.texts[side].as_str()).collect();
                    tokenize(&self.tokenizer, language, &texts, &mut tokens)
                        .inspect_err(|_| lock().corpus = None)?;
                    let (mut kept, mut first) = (Ragged::default(), 0);
                    for row in rows() {
                        let terms = (first..first + row.len()).flat_map(|text| tokens.of(text));
                        tally.add_row(terms.map(|term| interner.intern(term)), &mut kept.values);
                        kept.end_row();
                        first += row.len();
                    }
                    kept.values.shrink_to_fit();
                    sides.push(kept);
                }
                let label = |row: &[Segment]| Segment {
                    id: row[0].id.clone(),
                    document: row[0].document.clone(),
                    ..Segment::default()
                };
                batches.push((number, Batch { worker, labels: rows().map(label).collect(), sides }));
            }
            Ok((interners, batches))
        };
        let workers = (0..rayon::current_num_threads()).into_par_iter().with_max_len(1);
        let (mut interners, batches): (Vec<_>, Vec<_>) =
            workers.map(work).collect::<Result<Vec<_>>>()?.into_iter().unzip();

        let mut sides = Vec::new();
        for (side, (language, (tag, origin))) in languages.iter().zip(origins).enumerate() {
            let own = interners.iter_mut().map(|interners| std::mem::take(&mut interners[side])).collect();
            let (vocabulary, mut renumbering) = Vocabulary::merge(own);
            let vocabulary = self.widen(vocabulary, &mut renumbering);
            if vocabulary.is_empty() {
                let filter =
                    if language.stop_words.is_empty() { "" } else { " once the stop words are dropped" };
                let cause = format!(
                    "the vocabulary is empty: `{}` finds no term in the {tag} text{filter}",
                    self.tokenizer.spec.name
                );
                return Err(Error::in_file(origin, cause));
            }
            sides.push(ScannedSide { language: language.clone(), origin, vocabulary, renumbering });
        }
        let mut batches: Vec<_> = batches.into_iter().flatten().collect();
        batches.sort_unstable_by_key(|&(number, _)| number);
        Ok((sides, batches.into_iter().map(|(_, batch)| batch).collect()))
    }
}

/// Numbers the documents that `labels` belong to, in the order in which they begin. Returns their ids,
/// and the number for each label.
pub fn number_documents<'a>(labels: impl Iterator<Item = &'a Segment>) -> (Vec<String>, Vec<u32>) {
    let (mut ids, mut known) = (Vec::new(), foldhash::HashMap::default());
    let number = |label: &'a Segment| {
        let new = ids.len() as u32;
        let number = label.document.as_deref().map_or(new, |document| *known.entry(document).or_insert(new));
        if number == new {
            ids.push(label.document_id().to_owned());
        }
        number
    };
    let numbers = labels.map(number).collect();
    (ids, numbers)
}
