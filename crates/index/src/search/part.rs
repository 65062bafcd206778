//! The documents of one language, indexed.

use std::cmp::Reverse;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use crosslsa_core::{Counts, Error, Monitor, Result, Sparse};
use crosslsa_space::container::{Container, Tensor};
use crosslsa_text::spelling::mark;
use crosslsa_text::{Vocabulary, length, rows};
use rayon::prelude::*;

use super::lists::{Column, Lists, Strings};
use super::model::Model;
use super::spelling::{LONGEST_WORD, hashes};
use crate::Postings;

/// The documents that are folded in between two reports of progress, and by one thread at a time.
const BATCH: usize = 16_384;
const TASK: usize = 128;

/// A word or a document, with a number.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Entry {
    pub index: u32,
    pub value: f32,
}

/// What a score needs of a document, beside its words and its vector.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Document {
    /// BM25's divisor: 1 at the mean length.
    pub norm: f32,
    /// See [`length::letters`].
    pub letters: f32,
    /// The weight of all its tokens.
    pub weight: f32,
    /// What a step of its vector is worth.
    pub scale: f32,
    /// 1 if it holds a question, or else 0.
    pub asks: u32,
}

/// What a score needs of a word of the documents.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Word {
    /// The documents that hold it.
    pub frequency: u32,
    /// High if it is rare, and lower if the model could not translate it.
    pub weight: f32,
}

pub struct Part {
    /// Its language, in the model.
    pub side: usize,
    pub ids: Strings,
    pub texts: Strings,
    pub documents: Column<Document>,
    /// For each document its words, with their counts.
    pub bags: Lists<Entry>,
    /// For each document its unit vector, rounded to a byte a dimension.
    pub vectors: Column<i8>,
    /// Sorted.
    pub spellings: Strings,
    pub words: Column<Word>,
    /// For each word its documents, each with the word's count over its norm. The highest come first.
    pub postings: Lists<Entry>,
    /// For each word of the model's dictionary, the words here that it stands for, with its share in each.
    pub forms: Lists<Entry>,
    /// A hash table of the words, by how they sound.
    pub sounds: Lists<u32>,
}

/// BM25's weight of a word that `frequency` of the `documents` hold.
pub fn idf(frequency: f32, documents: usize) -> f32 {
    (((documents as f32 - frequency).max(0.0) + 0.5) / (frequency + 0.5)).ln_1p()
}

/// Whether `text` has a question mark of any script.
pub fn asks(text: &str) -> bool {
    text.chars().any(|c| c == '?' || (!c.is_ascii() && mark(c) == Some(b'?')))
}

impl Part {
    pub fn new(model: &Model, side: usize, ids: &[&str], texts: &[&str], monitor: &Monitor) -> Result<Self> {
        if u32::try_from(texts.len()).is_err() {
            return Err(Error::Limit(format!("an index may have {} documents", u32::MAX)));
        }
        let encoded = model.analyzer(side).encode(texts, monitor)?;
        let bags = encoded.bags();
        let vocabulary = encoded.vocabulary;
        drop(encoded.terms);

        let words = describe_words(model, side, &vocabulary, &bags);
        let mut documents = describe_documents(model, texts, &bags, &words, &length::of_words(&vocabulary));
        let (offsets, indices, counts) = bags.into_raw_storage();
        let entries =
            Vec::from_iter(indices.into_iter().zip(counts).map(|(index, value)| Entry { index, value }));
        let postings = invert(&offsets, &entries, &documents, vocabulary.len());
        let vectors = fold(model, side, texts, &mut documents, monitor)?;
        Ok(Self {
            side,
            ids: Strings::of(ids.iter().copied()),
            texts: Strings::of(texts.iter().copied()),
            documents: Column::Memory(documents),
            bags: Lists::new(offsets, entries),
            vectors: Column::Memory(vectors),
            spellings: Strings::of(vocabulary.iter()),
            words: Column::Memory(words),
            postings: postings.into(),
            forms: index_forms(model, side, &vocabulary).into(),
            sounds: index_sounds(&vocabulary).into(),
        })
    }

    /// The number of documents.
    pub fn len(&self) -> usize {
        self.documents.len()
    }

    /// The part of the language `side` in `file`. None of it is read yet.
    pub fn open(file: &Arc<Container>, side: usize) -> Result<Self> {
        let name = |field| tensor_name(side, field);
        Ok(Self {
            side,
            ids: Lists::open(file, &name("ids"))?,
            texts: Lists::open(file, &name("texts"))?,
            documents: Column::open(file, &name("documents"))?,
            bags: Lists::open(file, &name("bags"))?,
            vectors: Column::open(file, &name("vectors"))?,
            spellings: Lists::open(file, &name("spellings"))?,
            words: Column::open(file, &name("words"))?,
            postings: Lists::open(file, &name("postings"))?,
            forms: Lists::open(file, &name("forms"))?,
            sounds: Lists::open(file, &name("sounds"))?,
        })
    }

    pub fn tensors(&self) -> Result<Vec<Tensor<'_>>> {
        let name = |field| tensor_name(self.side, field);
        let mut tensors = Vec::new();
        tensors.extend(self.ids.tensors(&name("ids"))?);
        tensors.extend(self.texts.tensors(&name("texts"))?);
        tensors.push(self.documents.tensor(&name("documents"))?);
        tensors.extend(self.bags.tensors(&name("bags"))?);
        tensors.push(self.vectors.tensor(&name("vectors"))?);
        tensors.extend(self.spellings.tensors(&name("spellings"))?);
        tensors.push(self.words.tensor(&name("words"))?);
        tensors.extend(self.postings.tensors(&name("postings"))?);
        tensors.extend(self.forms.tensors(&name("forms"))?);
        tensors.extend(self.sounds.tensors(&name("sounds"))?);
        Ok(tensors)
    }
}

fn tensor_name(side: usize, field: &str) -> String {
    format!("index.{side}.{field}")
}

fn describe_words(model: &Model, side: usize, vocabulary: &Vocabulary, bags: &Sparse) -> Vec<Word> {
    let share = model.parameters.document_rarity;
    let word = |(spelling, frequency): (&str, u32)| {
        let count = model.count(side, spelling);
        let rarity =
            idf(frequency as f32, bags.rows()).powf(1.0 - share) * model.rarity(side, count).powf(share);
        Word { frequency, weight: rarity * (1.0 - 0.5 / (1.0 + count).sqrt()) }
    };
    vocabulary.iter().zip(rows::document_frequencies(bags)).map(word).collect()
}

/// All but the scale of each.
fn describe_documents(
    model: &Model,
    texts: &[&str],
    bags: &Sparse,
    words: &[Word],
    letters: &[f32],
) -> Vec<Document> {
    let tokens: f64 = Counts::from(bags.view()).values.iter().copied().map(f64::from).sum();
    let mean = (tokens.max(1.0) / texts.len() as f64) as f32;
    let b = model.parameters.length_normalization;
    let document = |(index, text): (usize, &&str)| {
        let mut document = Document { norm: 1.0 - b, asks: asks(text).into(), ..Document::zeroed() };
        for (word, count) in rows::entries(bags, index) {
            document.norm += b * count / mean;
            document.letters += count * letters[word as usize];
            document.weight += count * words[word as usize].weight;
        }
        document
    };
    texts.par_iter().enumerate().map(document).collect()
}

fn invert(offsets: &[usize], bags: &[Entry], documents: &[Document], words: usize) -> Postings<Entry> {
    let entries = (0..).zip(offsets.windows(2)).zip(documents).flat_map(|((index, ends), document)| {
        let posting =
            move |word: &Entry| (word.index as usize, Entry { index, value: word.value / document.norm });
        bags[ends[0]..ends[1]].iter().map(posting)
    });
    let mut postings = Postings::new(words, entries);
    // The bits of positive numbers order as they do.
    postings.sort_by_key(|posting| Reverse(posting.value.to_bits()));
    postings
}

/// The rounded vectors of `texts`. Their scales go to `documents`.
fn fold(
    model: &Model,
    side: usize,
    texts: &[&str],
    documents: &mut [Document],
    monitor: &Monitor,
) -> Result<Vec<i8>> {
    let rank = model.space.rank();
    let mut all = vec![0; texts.len() * rank];
    let batches = texts.chunks(BATCH).zip(documents.chunks_mut(BATCH)).zip(all.chunks_mut(BATCH * rank));
    for (number, ((batch, documents), rounded)) in batches.enumerate() {
        monitor.step("indexing", number * BATCH, Some(texts.len()))?;
        let tasks =
            (batch.par_chunks(TASK), documents.par_chunks_mut(TASK), rounded.par_chunks_mut(TASK * rank));
        tasks.into_par_iter().try_for_each(|(texts, documents, rounded)| {
            let vectors = model.vectors(side, texts)?;
            for (row, (document, rounded)) in documents.iter_mut().zip(rounded.chunks_mut(rank)).enumerate() {
                document.scale = round(vectors.row(row), rounded);
            }
            Result::Ok(())
        })?;
    }
    Ok(all)
}

/// Fills `rounded` with `vector` in steps of the size that it returns.
fn round(vector: &[f32], rounded: &mut [i8]) -> f32 {
    // On the bits, both loops are vectorised: adding 1.5 × 2²³ leaves the nearest integer in the lowest ones.
    const SHIFT: f32 = 12_582_912.0;
    let largest = f32::from_bits(vector.iter().map(|value| value.abs().to_bits()).fold(0, u32::max));
    let scale = largest.max(f32::EPSILON) / f32::from(i8::MAX);
    let steps = scale.recip();
    for (rounded, value) in rounded.iter_mut().zip(vector) {
        *rounded = (value * steps + SHIFT).to_bits() as i8;
    }
    scale
}

fn index_forms(model: &Model, side: usize, vocabulary: &Vocabulary) -> Postings<Entry> {
    let entries = (0..vocabulary.len()).into_par_iter().flat_map_iter(|word| {
        let forms = model.forms(side, vocabulary.term(word)).into_iter();
        forms.map(move |(known, value)| (known as usize, Entry { index: word as u32, value }))
    });
    Postings::new(model.known(side), entries.collect::<Vec<_>>().iter().copied())
}

fn index_sounds(vocabulary: &Vocabulary) -> Postings<u32> {
    let buckets = vocabulary.len().max(1);
    let words =
        (0..vocabulary.len()).into_par_iter().filter(|&word| vocabulary.term(word).len() <= LONGEST_WORD);
    let entries = words.flat_map_iter(|word| {
        hashes(vocabulary.term(word)).map(move |hash| (hash as usize % buckets, word as u32))
    });
    Postings::new(buckets, entries.collect::<Vec<_>>().iter().copied())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vector_is_rounded_to_the_nearest_step() {
        let mut rounded = [9; 4];
        assert_eq!(round(&[-63.5, 0.2, 0.3, 10.0], &mut rounded), 0.5);
        assert_eq!(rounded, [-127, 0, 1, 20]);
        round(&[0.0; 4], &mut rounded);
        assert_eq!(rounded, [0; 4]);
    }
}
