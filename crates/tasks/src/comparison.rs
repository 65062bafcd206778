//! What a model knows of some texts, in the forms that `index::ranking` and the aligner take.

use crosslsa_align::lexicon::{Glossary, Learnt};
use crosslsa_core::{Dense, Link, Monitor, Result};
use crosslsa_index::ranking::{Bags, Items};
use crosslsa_kernels::normalize_rows;
use crosslsa_space::{Pipeline, Space};
use crosslsa_text::{Analyzer, Vocabulary};
use rayon::prelude::*;

use crate::texts::doubt_language;

/// Words in one call of a tokenizer.
const BATCH: usize = 4096;

/// The words from which the language of some texts is judged.
const SAMPLE: usize = 1000;

/// A word is rare if a stretch of this many terms is unlikely to hold it.
const STRETCH: f32 = 100.0;

/// Things to compare in one language of a space. Each is a run of `texts`, one for each of `weights`.
#[derive(Clone, Copy)]
pub struct Folding<'a> {
    pub space: &'a Space,
    pub side: usize,
    pub texts: &'a [String],
    pub weights: &'a [f32],
}

impl Items for Folding<'_> {
    fn count(&self) -> usize {
        self.texts.len() / self.weights.len()
    }

    fn shares(&self) -> &[f32] {
        self.weights
    }

    fn vectors(&self, items: &[u32], dimensions: usize) -> Result<Dense> {
        let dimensions = dimensions.min(self.space.rank());
        let parts = self.weights.len();
        let texts = items.iter().flat_map(|&item| &self.texts[item as usize * parts..][..parts]);
        let mut folded = self.space.fold(self.side, &Vec::from_iter(texts))?;
        normalize_rows(&mut folded);
        if (parts, dimensions) == (1, self.space.rank()) {
            return Ok(folded);
        }
        let mut vectors = Dense::zeros(items.len(), dimensions);
        for (text, weight) in (0..folded.rows()).zip(self.weights.iter().cycle()) {
            let sums = vectors.row_mut(text / parts).iter_mut();
            sums.zip(folded.row(text)).for_each(|(sum, value)| *sum += weight * value);
        }
        normalize_rows(&mut vectors);
        Ok(vectors)
    }
}

/// The words of some texts in one language, whether the model has seen them or not.
pub struct Wording {
    pub bags: Bags,
    /// For each word, whether the space has most of its terms.
    pub known: Vec<bool>,
}

impl Wording {
    /// Cuts `texts`, which are in the language of `side` and come from `origin`, with `words`.
    pub fn new(space: &Space, words: &Pipeline, side: usize, texts: &[String], origin: &str) -> Result<Self> {
        let own = &space.features.sides[side];
        let encoded =
            Analyzer::new(&words.tokenizer, &own.language.tag).encode(texts, &Monitor::default())?;
        encoded.ensure_a_term(&words.tokenizer.spec.name, origin)?;
        doubt_side(space, side, &encoded.vocabulary, texts, origin, &words.monitor);

        let stretches = own.collection.tokens as f32 / STRETCH;
        let spellings: Vec<&str> = encoded.vocabulary.iter().collect();
        let batches = spellings.par_chunks(BATCH).map(|words| {
            let tokens = space.features.tokenize(side, words)?;
            let total = |term| own.vocabulary.index(term).map_or(0, |at| own.totals[at]);
            let familiarity = (0..words.len()).map(|word| {
                let (least, known) =
                    tokens.of(word).map(total).fold((u64::MAX, 0), |(least, known), total| {
                        (least.min(total), known + usize::from(total > 0))
                    });
                // The inverse frequency of its rarest term.
                let rarity = if least == u64::MAX { 0.0 } else { (stretches / (least + 1) as f32).ln_1p() };
                (rarity.powf(0.75), 2 * known > tokens.of(word).len())
            });
            Ok(Vec::from_iter(familiarity))
        });
        let (rarity, known) = batches.collect::<Result<Vec<_>>>()?.into_iter().flatten().unzip();
        Ok(Self { bags: Bags { counts: encoded.bags(), vocabulary: encoded.vocabulary, rarity }, known })
    }

    /// The distinct words of the text at `index`.
    pub fn words(&self, index: usize) -> &[u32] {
        &self.bags.counts.indices()[self.bags.counts.indptr().outer_inds_sz(index)]
    }
}

/// Gives a notice if the `texts` of `origin`, which have these `words`, are clearly not in the language of `side`.
pub fn doubt_side(
    space: &Space,
    side: usize,
    words: &Vocabulary,
    texts: &[String],
    origin: &str,
    monitor: &Monitor,
) {
    let tag = |side: usize| &space.features.sides[side].language.tag;
    match likelier_language(space, side, words).map(tag) {
        Some(other) => {
            monitor.notice(format!("{origin}: it is taken as {}, but its words look like {other}", tag(side)))
        }
        None => doubt_language(origin, tag(side), texts, monitor),
    }
}

/// A side of the model that has more than twice as many of `words` as `side` has.
fn likelier_language(space: &Space, side: usize, words: &Vocabulary) -> Option<usize> {
    let sides = &space.dictionary.as_ref()?.sides;
    let known = |side: usize| {
        let sample = words.iter().step_by(words.len().div_ceil(SAMPLE));
        sample.filter(|word| sides[side].vocabulary.index(word).is_some()).count()
    };
    let least = 2 * known(side) + 2;
    (0..sides.len()).find(|&other| other != side && known(other) > least)
}

/// The translations from the first of `sides` to the second, and back. The `given` pairs run the first way.
pub fn glossaries<'a>(space: &'a Space, sides: [usize; 2], given: &'a [[String; 2]]) -> [Glossary<'a>; 2] {
    [(0, 1), (1, 0)].map(|(from, to)| {
        let learnt = space.dictionary.as_deref().and_then(|dictionary| {
            let table = dictionary.tables.get(&(sides[from], sides[to]))?;
            let [source, target] = [from, to].map(|end| &dictionary.sides[sides[end]].vocabulary);
            Some(Learnt { source, table, target })
        });
        Glossary::new(learnt, given.iter().map(|pair| (&*pair[from], &*pair[to])).collect())
    })
}

/// Each of `phrases` as its tokens with spaces between them, so that `Ice_cream` meets `ice cream`.
pub fn normalize(words: &Pipeline, tag: &str, phrases: &[&str]) -> Result<Vec<String>> {
    let batches = phrases.par_chunks(BATCH).map(|phrases| {
        let spaced: Vec<String> = phrases.iter().map(|phrase| phrase.replace('_', " ")).collect();
        let texts = Vec::from_iter(spaced.iter().map(String::as_str));
        let tokens = Analyzer::new(&words.tokenizer, tag).tokens(&texts)?;
        Ok((0..phrases.len()).map(|phrase| Vec::from_iter(tokens.of(phrase)).join(" ")).collect())
    });
    Ok(batches.collect::<Result<Vec<Vec<String>>>>()?.into_iter().flatten().collect())
}

/// The pairs of a `dictionary` between the languages `tags`, each side [normalised](normalize).
pub fn given_pairs(words: &Pipeline, tags: [&str; 2], dictionary: &[Link]) -> Result<Vec<[String; 2]>> {
    let (from, to): (Vec<_>, Vec<_>) = dictionary.iter().map(|link| (&*link.source, &*link.target)).unzip();
    let pairs = normalize(words, tags[0], &from)?.into_iter().zip(normalize(words, tags[1], &to)?);
    Ok(pairs.map(<[String; 2]>::from).filter(|pair| !pair.contains(&String::new())).collect())
}
