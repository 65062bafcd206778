//! The pass by word: from the links' probabilities to how well each two words go together.
//!
//! The odds of a link between the words s and t, whose stems are S and T, are the band's prior times
//!
//! ```text
//! (1 - σ)(c(s,t) + α) / √((n(s) + 1)(n(t) + 1))  +  σ c(S,T) / √((n(S) + 1)(n(T) + 1))  +  likeness of spelling
//! ```
//!
//! where n counts tokens and c sums the probabilities of links. A link's own probability is left out of c,
//! so that a rare word cannot vouch for its own guess. The first round has no links yet: there c sums the
//! prior over every band, and the square is taken to make up for such blurred counts.

use std::ops::Range;

use crosslsa_kernels::{prefetch, vectorized};
use crosslsa_text::Tally;
use crosslsa_text::spelling::Bigrams;
use rayon::prelude::*;

use super::Stemmed;
use super::band::{self, Band};
use super::known::Counts;
use super::lattice::{AHEAD, Lattice};
use super::node::{LINKS, Link, Node};

/// The constants of the formula.
#[derive(Clone, Copy)]
struct Formula {
    /// α: the count of two words that have never been linked.
    smoothing: f32,
    /// σ: the share of the stems.
    by_stem: f32,
    /// Words whose letter pairs overlap by less than this are alike by chance.
    chance_likeness: f32,
    /// The odds that each unit of likeness beyond chance adds.
    likeness_odds: f32,
}

impl Formula {
    /// For the rounds that end in `matching`.
    const EARLY: Self = Self { smoothing: 0.02, by_stem: 0.5, chance_likeness: 0.4, likeness_odds: 0.15 };
    /// For those that end in `order`, when the counts are sharper.
    const LATE: Self = Self { smoothing: 0.005, by_stem: 0.6, chance_likeness: 0.5, likeness_odds: 0.5 };
}

/// Which round it is.
#[derive(Clone, Copy, PartialEq)]
pub enum Round {
    /// There are no links yet.
    First,
    /// Links are chosen anew only where a band has moved.
    Early,
    /// All links are chosen anew.
    Late,
    /// As `Early`, with the late formula.
    Last,
}

/// All that the formula needs of a word, in one cache line.
#[repr(align(32))]
struct Word {
    bigrams: Bigrams,
    stem: u32,
    /// 1 / √(n + 1), for the word and for its stem.
    rarity: f32,
    stem_rarity: f32,
}

/// The words of both sides.
pub struct Words<'a> {
    source: Vec<Word>,
    target: Vec<Word>,
    /// The stems of `target` again, where more of them fit in cache.
    target_stems: &'a [u32],
    /// More than the number of any stem.
    stems: usize,
    /// See [`Counts::links`].
    known: &'a [Vec<(u32, f32)>],
}

impl<'a> Words<'a> {
    /// `letters` gives the letter pairs of a word.
    pub fn new(
        source: Stemmed,
        target: Stemmed<'a>,
        counts: &'a Counts,
        letters: fn(&str) -> Bigrams,
    ) -> Self {
        let stems = source.1.len() + target.1.len();
        Self {
            source: describe(source, &counts.tokens[0], stems, letters),
            target: describe(target, &counts.tokens[1], stems, letters),
            target_stems: target.1,
            stems,
            known: &counts.links,
        }
    }

    /// Replaces each link's probability by its odds, or chooses new links.
    pub fn weigh(&self, lattice: &Lattice, round: Round) {
        let first_round = round == Round::First;
        let pass = || Pass {
            words: self,
            lattice,
            round,
            formula: if matches!(round, Round::Late | Round::Last) { Formula::LATE } else { Formula::EARLY },
            word_counts: Tally::new(self.target.len()),
            stem_counts: Tally::new(self.stems),
            affinities: vec![0.0; if first_round { self.target.len() } else { 0 }],
            odds: [0.0; band::LONGEST],
            rows: Vec::new(),
        };
        // Words are sorted, so those of one stem stand together.
        let families = self.source.chunk_by(|a, b| a.stem == b.stem).scan(0..0, |family, forms| {
            *family = family.end..family.end + forms.len() as u32;
            Some(family.clone())
        });
        // A bridge makes one `Pass` for each thread, where a split range would make one for each split.
        families.par_bridge().for_each_init(pass, |pass, family| {
            vectorized(
                #[inline(always)]
                || pass.weigh_family(family),
            )
        });
    }
}

fn describe(
    (text, stems): Stemmed,
    counts: &[u64],
    stem_limit: usize,
    letters: fn(&str) -> Bigrams,
) -> Vec<Word> {
    let mut stem_counts = vec![0; stem_limit];
    stems.iter().zip(counts).for_each(|(&stem, count)| stem_counts[stem as usize] += count);
    let rarity = |count: u64| 1.0 / (count as f32 + 1.0).sqrt();
    let words = text.vocabulary.iter().zip(counts).zip(stems).map(|((spelling, &count), &stem)| Word {
        bigrams: letters(spelling),
        stem,
        rarity: rarity(count),
        stem_rarity: rarity(stem_counts[stem as usize]),
    });
    words.collect()
}

/// One thread's share of the pass.
struct Pass<'a> {
    words: &'a Words<'a>,
    lattice: &'a Lattice<'a>,
    round: Round,
    formula: Formula,
    /// c(s, ·) and c(S, ·) of the source word in hand.
    word_counts: Tally,
    stem_counts: Tally,
    /// In the first round, its affinity with each word in its bands. A word recurs in many of them.
    affinities: Vec<f32>,
    /// Room for one band.
    odds: [f32; band::LONGEST],
    /// c(s, ·) of each word of the stem in hand, one after another.
    rows: Vec<(u32, f32)>,
}

impl Pass<'_> {
    #[inline(always)]
    fn weigh_family(&mut self, family: Range<u32>) {
        let (words, lattice) = (self.words, self.lattice);
        let mut spans = Vec::with_capacity(family.len());
        for word in family.clone() {
            let start = self.rows.len();
            self.count(word);
            self.rows.extend(self.word_counts.drain());
            spans.push(start..self.rows.len());
        }
        let stem = |&(target, count): &(u32, f32)| (words.target_stems[target as usize], count);
        self.stem_counts.add(self.rows.iter().map(stem));
        for (word, span) in family.zip(spans) {
            let source = &words.source[word as usize];
            if self.round == Round::First {
                for at in span {
                    if let Some(&(later, _)) = self.rows.get(at + AHEAD) {
                        prefetch(&words.target[later as usize]);
                    }
                    let (target, count) = self.rows[at];
                    self.affinities[target as usize] = self.affinity(source, target, count, 0.0);
                }
            } else {
                self.word_counts.add(self.rows[span].iter().copied());
            }
            for (slot, ahead) in lattice.of(word) {
                self.fetch(ahead.get().band);
                let mut node = slot.get();
                if node.band.has_moved() || self.round == Round::Late {
                    self.choose(source, &mut node);
                } else {
                    node.links = self.reweigh(source, &node);
                }
                slot.set(node);
            }
            self.word_counts.clear();
        }
        self.stem_counts.clear();
        self.rows.clear();
    }

    /// Asks for the target tokens that are going to be read in `band`.
    #[inline(always)]
    fn fetch(&self, band: Band) {
        let (tokens, span) = (self.lattice.target.tokens.as_ptr(), band.span());
        for position in [span.start, span.start + span.len() / 3, span.end - span.len() / 3, span.end] {
            prefetch(tokens.wrapping_add(position));
        }
    }

    /// Sums c(s, ·) of `word`.
    #[inline(always)]
    fn count(&mut self, word: u32) {
        if let Some(known) = self.words.known.get(word as usize) {
            self.word_counts.add(known.iter().copied());
        }
        for (slot, ahead) in self.lattice.of(word) {
            self.fetch(ahead.get().band);
            let Node { links, band, .. } = slot.get();
            let targets = &self.lattice.target.tokens[band.span()];
            if self.round == Round::First {
                band.priors(&mut self.odds);
                self.word_counts.add(targets.iter().zip(&self.odds).map(|(&word, &prior)| (word, prior)));
            } else if !targets.is_empty() {
                self.word_counts.add(links.iter().map(|link| (targets[link.offset()], link.weight())));
            }
        }
    }

    /// The links of `node`, with their odds.
    #[inline(always)]
    fn reweigh(&self, word: &Word, node: &Node) -> [Link; LINKS] {
        let mut links = node.links;
        for link in &mut links {
            let target = self.lattice.target.tokens[node.position(*link)];
            let affinity = self.affinity(word, target, self.word_counts.get(target), link.weight());
            let odds = if link.weight() > 0.0 { affinity * node.band.prior(link.offset()) } else { 0.0 };
            *link = Link::new(odds, link.offset());
        }
        links
    }

    /// Gives `node` the best links in all of its band.
    #[inline(always)]
    fn choose(&mut self, word: &Word, node: &mut Node) {
        let targets = &self.lattice.target.tokens[node.band.span()];
        if self.round == Round::First {
            for (odds, &target) in self.odds.iter_mut().zip(targets) {
                *odds = self.affinities[target as usize];
            }
        } else {
            // Each place holds its own link's probability until it gets the affinity.
            self.odds.fill(0.0);
            for link in node.links.iter().filter(|link| link.weight() > 0.0) {
                self.odds[link.offset()] = link.weight();
            }
            for (offset, &target) in targets.iter().enumerate() {
                self.odds[offset] =
                    self.affinity(word, target, self.word_counts.get(target), self.odds[offset]);
            }
        }
        node.keep_best(&mut self.odds);
    }

    /// The formula above, for two words with this `count` and a link whose probability is `own`.
    #[inline(always)]
    fn affinity(&self, source: &Word, target: u32, count: f32, own: f32) -> f32 {
        let formula = self.formula;
        let by_word = (count - own).max(0.0) + formula.smoothing;
        let target = &self.words.target[target as usize];
        let by_stem = (self.stem_counts.get(target.stem) - own).max(0.0);
        let counted = (1.0 - formula.by_stem) * (by_word * source.rarity * target.rarity)
            + formula.by_stem * (by_stem * source.stem_rarity * target.stem_rarity);
        let likeness = (source.bigrams.likeness(target.bigrams) - formula.chance_likeness).max(0.0);
        formula.likeness_odds * likeness
            + if self.round == Round::First { counted * counted } else { counted }
    }
}
