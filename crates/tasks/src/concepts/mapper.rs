//! Two lexicons in one space: suggestions, and their ranking by each method.

use crosslsa_align::lexicon::Glossary;
use crosslsa_core::{Link, Monitor, Result};
use crosslsa_index::hubness;
use crosslsa_index::ranking::{Comparison, Effort, best};
use crosslsa_kernels::{Hit, seeded};
use crosslsa_space::{Pipeline, Space, Weighted};
use rand::RngExt;
use rayon::prelude::*;

use super::Weights;
use super::context::{self, Vectors};
use super::crowds::thin;
use super::suggestions::{Senses, lemmas};
use crate::comparison::{Folding, Wording, given_pairs, glossaries};

/// How many senses the model suggests for being near a concept as a whole.
const NEAREST: usize = 20;

/// They are sought among all pairs of two whole lexicons, and only have to be candidates.
const EFFORT: Effort = Effort { dimensions: 96, grams: 24 };

/// What is left of a hybrid score when the parts of speech differ.
const OTHER_PART_OF_SPEECH: f32 = 0.5;

/// One meaning, in either lexicon.
#[derive(Clone, Copy, Debug)]
pub struct Concept<'a> {
    /// The words that convey it.
    pub words: &'a [String],
    /// Its definition.
    pub gloss: &'a str,
    /// Sentences that use it.
    pub examples: &'a [String],
    /// Its part of speech, if the lexicon gives one.
    pub part_of_speech: Option<char>,
}

/// The concepts of one lexicon.
pub struct Concepts<'a> {
    /// Their language.
    pub language: &'a str,
    /// Where they come from, for messages.
    pub origin: &'a str,
    /// The concepts, which results refer to by index.
    pub all: Vec<Concept<'a>>,
}

/// A [`Method`](super::Method) with what it needs.
#[derive(Clone, Copy)]
pub enum Scorer<'a> {
    /// In the mapper's own space, with this correction for the senses that suit other concepts.
    Hybrid {
        /// See [`Options::hubness`](super::Options::hubness).
        hubness: f32,
    },
    /// In this space, which may be the mapper's at a lower rank.
    Lsa(&'a Space),
    /// In this matrix, whose sides are those of the mapper's space.
    Freq(&'a Weighted),
    /// From this seed.
    Random(u64),
}

/// Why a concept has no link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unmapped {
    /// The model knows none of its words, nor any in its gloss or examples.
    NoKnownWord,
    /// No sense was suggested that the model knows a word of.
    NoSuggestion,
    /// Its judges accepted none of its senses.
    Rejected,
}

impl Unmapped {
    /// The reason in words.
    pub fn reason(self) -> &'static str {
        match self {
            Self::NoKnownWord => "no known word",
            Self::NoSuggestion => "no suggestion",
            Self::Rejected => "rejected in review",
        }
    }
}

/// The senses of one concept, the best first, or why it has none.
pub type Outcome = Result<Vec<Hit>, Unmapped>;

/// A source and a target lexicon, cut into words. Arrays of two hold the source's part, then the target's.
pub struct Mapper<'a> {
    space: &'a Space,
    monitor: &'a Monitor,
    concepts: [Concepts<'a>; 2],
    sides: [usize; 2],
    /// Three for each concept: its words, gloss and examples.
    texts: [Vec<String>; 2],
    wordings: [Wording; 2],
    lemmas: Vec<Vec<String>>,
    senses: Senses,
    /// The given dictionary, normalised.
    given: Vec<[String; 2]>,
}

impl<'a> Mapper<'a> {
    /// `words` cuts text as the dictionary of `space` was cut. `dictionary` runs from source to target.
    pub fn new(
        space: &'a Space,
        words: &'a Pipeline,
        concepts: [Concepts<'a>; 2],
        dictionary: &[Link],
    ) -> Result<Self> {
        let [source, target] = &concepts;
        let sides = [space.features.side(source.language)?, space.features.side(target.language)?];
        let parts =
            |concept: &Concept| [concept.words.join("\n"), concept.gloss.into(), concept.examples.join("\n")];
        let texts = [source, target].map(|concepts| Vec::from_iter(concepts.all.iter().flat_map(parts)));
        let wordings = [
            Wording::new(space, words, sides[0], &texts[0], source.origin)?,
            Wording::new(space, words, sides[1], &texts[1], target.origin)?,
        ];
        let given = given_pairs(words, [source.language, target.language], dictionary)?;
        let lemmas = |concepts: &Concepts| {
            lemmas(
                words,
                concepts.language,
                &Vec::from_iter(concepts.all.iter().map(|concept| concept.words)),
            )
        };
        let senses = Senses::new(lemmas(target)?);
        let lemmas = lemmas(source)?;
        Ok(Self { space, monitor: &words.monitor, concepts, sides, texts, wordings, lemmas, senses, given })
    }

    /// For each concept, the senses of the words that the given dictionary has for its words.
    pub fn suggested_by_dictionary(&self) -> Vec<Vec<u32>> {
        let [glossary, _] = &self.glossaries();
        let suggest =
            |words: &Vec<String>| self.senses.of(words.iter().flat_map(|word| glossary.given(word)));
        self.lemmas.par_iter().map(suggest).collect()
    }

    /// Fills each empty list of `suggestions` from the model: with the senses of the concept's words as
    /// they are and as it would translate them, and with the senses that are nearest to all of it.
    pub fn suggest_by_model(&self, suggestions: &mut [Vec<u32>]) -> Result<()> {
        let wanting = |&concept: &u32| suggestions[concept as usize].is_empty();
        let asked: Vec<u32> = (0..suggestions.len() as u32).filter(wanting).collect();
        let comparison = self.comparison(&Weights::GLOSS);
        let nearest = comparison.shortlist(&asked, NEAREST, EFFORT)?;
        let [glossary, _] = &self.glossaries();
        for (concept, hits) in asked.into_iter().zip(nearest) {
            let words = self.lemmas[concept as usize].iter().map(String::as_str);
            let learnt = words.clone().flat_map(|word| glossary.learnt(word)).map(|(word, _)| word);
            let mut senses = self.senses.of(words.chain(learnt));
            senses.extend(hits.iter().map(|hit| hit.index));
            senses.sort_unstable();
            senses.dedup();
            suggestions[concept as usize] = senses;
        }
        Ok(())
    }

    /// The best `top` of each concept's `suggestions`. Without `weights`, each method has its own.
    pub fn rank(
        &self,
        suggestions: &[Vec<u32>],
        scorer: Scorer,
        weights: Option<Weights>,
        top: usize,
    ) -> Result<Vec<Outcome>> {
        let is_hybrid = matches!(scorer, Scorer::Hybrid { .. });
        let weights = weights.unwrap_or(if is_hybrid { Weights::GLOSS } else { Weights::PAPER });
        let known = [0, 1].map(|end| self.known(end, scorer, &weights));
        let hits = |(senses, &is_known): (&Vec<u32>, &bool)| {
            let usable = senses.iter().filter(|&&sense| is_known && known[1][sense as usize]);
            usable.map(|&index| Hit { index, score: 0.0 }).collect()
        };
        let mut lists: Vec<Vec<Hit>> = suggestions.iter().zip(&known[0]).map(hits).collect();
        let items = self.items(&weights);
        match scorer {
            Scorer::Hybrid { hubness } => {
                thin(&mut lists, top, self.wordings.each_ref().map(|it| &it.bags), &self.glossaries()[0]);
                self.score_hybrid(&weights, hubness, &mut lists)?;
            }
            Scorer::Lsa(space) => context::score(Vectors::Latent(space), items, &mut lists, self.monitor)?,
            Scorer::Freq(matrix) => context::score(Vectors::Full(matrix), items, &mut lists, self.monitor)?,
            Scorer::Random(seed) => {
                let mut rng = seeded(seed);
                lists.iter_mut().flatten().for_each(|hit| hit.score = rng.random());
            }
        }
        let outcome = |(hits, &is_known): (Vec<Hit>, &bool)| match hits[..] {
            [] if is_known => Err(Unmapped::NoSuggestion),
            [] => Err(Unmapped::NoKnownWord),
            _ => Ok(best(&hits, top)),
        };
        Ok(lists.into_par_iter().zip(&known[0]).map(outcome).collect())
    }

    /// The words that the space knows among the words, gloss and examples of a concept of the source
    /// (`end` is 0) or target (1).
    pub fn context(&self, end: usize, concept: usize) -> [Vec<&str>; 3] {
        let wording = &self.wordings[end];
        [0, 1, 2].map(|part| {
            let words = wording.words(3 * concept + part).iter().map(|&word| word as usize);
            words.filter(|&word| wording.known[word]).map(|word| wording.bags.vocabulary.term(word)).collect()
        })
    }

    /// Whether `scorer` has anything to go on, for each concept at one `end`.
    fn known(&self, end: usize, scorer: Scorer, weights: &Weights) -> Vec<bool> {
        let wording = &self.wordings[end];
        let glossary = &self.glossaries()[end];
        let words: Vec<bool> = (wording.bags.vocabulary.iter().zip(&wording.known))
            .map(|(word, &known)| known || matches!(scorer, Scorer::Hybrid { .. }) && glossary.knows(word))
            .collect();
        let concept = |concept: usize| {
            let parts = (0..3).filter(|&part| weights.0[part] > 0.0);
            parts.flat_map(|part| wording.words(3 * concept + part)).any(|&word| words[word as usize])
        };
        let by_chance = matches!(scorer, Scorer::Random(_));
        (0..self.concepts[end].all.len()).map(|index| by_chance || concept(index)).collect()
    }

    fn score_hybrid(&self, weights: &Weights, hubness: f32, lists: &mut [Vec<Hit>]) -> Result<()> {
        hubness::check(hubness)?;
        self.comparison(weights).score(lists)?;
        let [source, target] = &self.concepts;
        for (concept, hits) in source.all.iter().zip(&mut *lists) {
            for hit in hits {
                let parts = concept.part_of_speech.zip(target.all[hit.index as usize].part_of_speech);
                if parts.is_some_and(|(own, other)| own != other) {
                    hit.score = hit.score.min(hit.score * OTHER_PART_OF_SPEECH);
                }
            }
        }
        hubness::correct(lists, target.all.len(), hubness);
        Ok(())
    }

    fn glossaries(&self) -> [Glossary<'_>; 2] {
        glossaries(self.space, self.sides, &self.given)
    }

    fn items<'b>(&'b self, weights: &'b Weights) -> [Folding<'b>; 2] {
        [0, 1].map(|end| Folding {
            space: self.space,
            side: self.sides[end],
            texts: &self.texts[end],
            weights: &weights.0,
        })
    }

    fn comparison<'b>(&'b self, weights: &'b Weights) -> Comparison<'b> {
        Comparison::latent(self.items(weights), self.monitor)
            .with_spellings(self.wordings.each_ref().map(|it| &it.bags), &self.glossaries())
    }
}
