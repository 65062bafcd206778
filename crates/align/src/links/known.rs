//! What was learnt from another corpus, as counts to add to those of the text in hand.

use crosslsa_core::Sparse;
use crosslsa_text::Vocabulary;

use super::side::Side;

/// A dictionary from [`learn`](super::learn), with the words of the corpus that it was learnt from.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    /// The source and the target words. The text to be linked must have them all in its vocabularies.
    pub vocabularies: [&'a Vocabulary; 2],
    /// How often each occurred.
    pub counts: [&'a [u64]; 2],
    /// The dictionary.
    pub table: &'a Sparse,
}

/// Counts for the words of two sides.
pub struct Counts {
    /// n: the tokens of each word, here and elsewhere.
    pub tokens: [Vec<u64>; 2],
    /// For each source word, c(s, ·) of elsewhere. It is empty if nothing is known.
    pub links: Vec<Vec<(u32, f32)>>,
}

impl Counts {
    pub fn new(sides: [&Side; 2], known: Option<Known>) -> Self {
        let mut tokens = sides.map(|side| side.counts.clone());
        let Some(known) = known else { return Self { tokens, links: Vec::new() } };
        let places = [0, 1].map(|side| known.vocabularies[side].places_in(sides[side].vocabulary));
        for side in 0..2 {
            for (&place, count) in places[side].iter().zip(known.counts[side]) {
                tokens[side][place as usize] += count;
            }
        }
        let mut links = vec![Vec::new(); tokens[0].len()];
        for ((row, &place), &count) in known.table.outer_iterator().zip(&places[0]).zip(known.counts[0]) {
            // A score is about the share of the word's tokens, and of one more, that have this translation.
            let link = |(target, &score): (usize, &f32)| (places[1][target], score * (count + 1) as f32);
            links[place as usize] = row.iter().map(link).collect();
        }
        Self { tokens, links }
    }
}
