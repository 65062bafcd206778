//! One query against the documents of one language: a first pass over the postings, then the full score.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use crosslsa_core::Result;
use crosslsa_kernels::{Hit, TopN, vectorized};
use crosslsa_text::Tally;

use super::Parameters;
use super::expansion::Expansion;
use super::lists::ensure_fits;
use super::part::Part;

/// Letters added to both lengths, since the ratio of two short ones says little.
const LENGTH_PRIOR: f32 = 10.0;

/// The rough score of a document that holds all of a query. There is room above it, as the first pass counts a word
/// once for each of its translations.
const ROUGH_SCALE: f32 = 20_000.0;

/// A distinct word of a query.
pub struct Term {
    pub spelling: String,
    pub count: f32,
    pub expansion: Arc<Expansion>,
}

impl Term {
    fn weight(&self) -> f32 {
        self.count * self.expansion.weight
    }
}

pub struct Query<'a> {
    pub part: &'a Part,
    pub parameters: &'a Parameters,
    pub terms: Vec<Term>,
    /// The letters that its translation would have.
    pub letters: f32,
    pub asks: bool,
    /// Its unit vector, in steps of 1 / [`i16::MAX`].
    pub vector: Vec<i16>,
}

/// Room for one search, which is as large as the part and therefore used again.
pub struct Scratch {
    /// For each document 0, or its rough score. They are small so that more of them stay in cache.
    scores: Vec<u16>,
    /// For each word, 0 or one more than its place in [`Matched::words`].
    places: Vec<u32>,
}

impl Scratch {
    pub fn new(part: &Part) -> Self {
        Self { scores: vec![0; part.len()], places: vec![0; part.words.len()] }
    }
}

/// A word of the documents that a term matches.
struct TermMatch {
    word: u32,
    weight: f32,
    term: u32,
    affinity: f32,
}

/// The matches of a query, by the documents' word.
struct Matched<'a> {
    /// The matches of each, and how much of its weight they cover.
    words: Vec<(&'a [TermMatch], f32)>,
    places: &'a [u32],
    /// That of all the terms.
    weight: f32,
}

/// BM25's saturation, from 0 to 1.
#[inline(always)]
pub fn saturate(frequency: f32, k: f32) -> f32 {
    frequency / (frequency + k)
}

impl Query<'_> {
    /// The `top` best documents. After an error, `scratch` is of no more use.
    pub fn best(&self, top: usize, scratch: &mut Scratch) -> Result<Vec<Hit>> {
        let mut shortlist = self.shortlist(top.saturating_add(self.parameters.spare), &mut scratch.scores)?;
        let matches = self.matches();
        let mut words = Vec::new();
        for matches in matches.chunk_by(|a, b| a.word == b.word) {
            let frequency =
                matches.iter().map(|found| found.affinity * self.terms[found.term as usize].count).sum();
            let covered = matches[0].weight * saturate(frequency, self.parameters.reverse_saturation);
            words.push((matches, covered));
            scratch.places[matches[0].word as usize] = words.len() as u32;
        }
        let matched = Matched { words, places: &scratch.places, weight: self.weight() };
        let mut frequencies = Tally::new(self.terms.len());
        for hit in &mut shortlist {
            hit.score = self.score(hit.index as usize, &matched, &mut frequencies)?;
        }
        matches.iter().for_each(|found| scratch.places[found.word as usize] = 0);
        Ok(rank(&shortlist, top, self.parameters.spare))
    }

    /// The `depth` best by BM25, as far as a bounded number of postings shows. Those that tell the most for their
    /// number are read first, and of a long list only the best.
    fn shortlist(&self, depth: usize, scores: &mut [u16]) -> Result<Vec<Hit>> {
        let k = self.parameters.saturation;
        let mut lists = Vec::new();
        for term in &self.terms {
            for found in &term.expansion.matches {
                let worth = term.weight() * saturate(found.affinity, k) / found.word.frequency as f32;
                lists.push((worth, term.weight(), found));
            }
        }
        lists.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut budget = self.parameters.postings + self.parameters.postings_per_word * self.terms.len();
        let scale = ROUGH_SCALE / self.weight();
        let mut read = Vec::new();
        for (_, weight, found) in lists {
            if budget < self.parameters.postings_per_word.max(2) {
                break;
            }
            let postings = self.part.postings.first(found.index as usize, budget / 2)?;
            ensure_fits(postings.iter().all(|posting| (posting.index as usize) < scores.len()))?;
            budget -= postings.len();
            let k = k / found.affinity;
            for posting in &*postings {
                let score = &mut scores[posting.index as usize];
                *score = score.saturating_add((1.0 + scale * weight * saturate(posting.value, k)) as u16);
            }
            read.push(postings);
        }
        let mut best = TopN::new(depth);
        // A document that was met before has 0 by now.
        let mut floor = 1;
        for postings in read {
            for posting in &*postings {
                let score = std::mem::take(&mut scores[posting.index as usize]);
                if score >= floor {
                    best.offer(posting.index, score.into());
                    floor = best.floor().max(1.0) as u16;
                }
            }
        }
        Ok(best.into_sorted())
    }

    fn weight(&self) -> f32 {
        self.terms.iter().map(Term::weight).sum()
    }

    /// Sorted by word.
    fn matches(&self) -> Vec<TermMatch> {
        let mut matches = Vec::new();
        for (term, Term { expansion, .. }) in (0..).zip(&self.terms) {
            for found in &expansion.matches {
                matches.push(TermMatch {
                    word: found.index,
                    weight: found.word.weight,
                    term,
                    affinity: found.affinity,
                });
            }
        }
        matches.sort_unstable_by_key(|found| (found.word, found.term));
        matches
    }

    fn score(&self, index: usize, matched: &Matched, frequencies: &mut Tally) -> Result<f32> {
        let Parameters { saturation, reverse, latent, length_loss, question_loss, .. } = *self.parameters;
        let document = self.part.documents.at(index)?;
        let mut covered = 0.0;
        for word in &*self.part.bags.get(index)? {
            if let Some(&place @ 1..) = matched.places.get(word.index as usize) {
                let (matches, weight) = matched.words[place as usize - 1];
                frequencies.add(matches.iter().map(|found| (found.term, found.affinity * word.value)));
                covered += weight * word.value;
            }
        }
        let term = |(term, frequency): (u32, f32)| {
            self.terms[term as usize].weight() * saturate(frequency, saturation * document.norm)
        };
        let bm25 = frequencies.drain().map(term).sum::<f32>() / matched.weight;

        let rank = self.vector.len();
        let product = dot(&self.vector, &self.part.vectors.get(index * rank..(index + 1) * rank)?);
        let cosine = (product as f32 * document.scale / f32::from(i16::MAX)).clamp(0.0, 1.0);
        let score = (1.0 - reverse - latent) * bm25 + reverse * covered / document.weight + latent * cosine;

        // The loss stops growing, so that a short query has no preference among long documents.
        let mismatch =
            ((document.letters + LENGTH_PRIOR) / (self.letters + LENGTH_PRIOR)).ln().abs().min(1.0);
        let mood = if self.asks == (document.asks == 1) { 0.0 } else { question_loss * (1.0 - mismatch) };
        Ok(score * (1.0 - length_loss * mismatch) * (1.0 - mood))
    }
}

/// The first vector has unit length, so the sum fits up to a rank of 250,000.
fn dot(query: &[i16], document: &[i8]) -> i32 {
    vectorized(
        #[inline(always)]
        || {
            let mut sum = 0;
            for (&a, &b) in query.iter().zip(document) {
                sum += i32::from(a) * i32::from(b);
            }
            sum
        },
    )
}

/// The first `top` hits of a `shortlist`, which is in the order of the first pass.
///
/// Rank r goes to the best that is left of the first r + `spare`, so no rank depends on `top`. A document
/// that comes in too late for its score gets that of the one before it.
fn rank(shortlist: &[Hit], top: usize, spare: usize) -> Vec<Hit> {
    // The bits of positive scores order as they do.
    let mut waiting = shortlist.iter().map(|hit| (hit.score.to_bits(), Reverse(hit.index)));
    let mut open: BinaryHeap<_> = waiting.by_ref().take(spare).collect();
    let mut ranked = Vec::<Hit>::new();
    while ranked.len() < top {
        open.extend(waiting.next());
        let Some((bits, Reverse(index))) = open.pop() else { break };
        let score = f32::from_bits(bits).min(ranked.last().map_or(f32::INFINITY, |last| last.score));
        ranked.push(Hit { index, score });
    }
    ranked
}
