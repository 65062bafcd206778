//! Two lexicons in one space: suggestions, and their ranking by each method.

use crosslsa_align::lexicon::Glossary;
use crosslsa_core::{Error, Monitor, Result, Sparse};
use crosslsa_corpus::Skipped;
use crosslsa_corpus::lexicon::Lexicon;
use crosslsa_index::ranking::{Predictor, best, likeness};
use crosslsa_kernels::{Hit, seeded};
use crosslsa_space::{Pipeline, Space, Weighted};
use rand::RngExt;
use rayon::prelude::*;

use super::context::{self, Vectors};
use super::hybrid::Hybrid;
use super::members::{Dictionaries, Member, probability};
use super::suggestions::{self, Origin};
use super::texts::Texts;
use super::translations::{Learnt, MOST_GIVEN};
use super::{Method, Options, Problem, Weights};
use crate::comparison::{given_pairs, glossaries};

/// A [`Method`](super::Method) with what it needs.
#[derive(Clone, Copy)]
pub enum Scorer<'a> {
    /// In the mapper's own space.
    Hybrid,
    /// In this space, which may be the mapper's at a lower rank.
    Lsa(&'a Space),
    /// In this matrix, whose sides are those of the mapper's space.
    Freq(&'a Weighted),
    /// From this seed.
    Random(u64),
}

impl<'a> Scorer<'a> {
    /// The method of `options`, for `problem`.
    pub fn new(problem: &Problem<'a>, options: &Options) -> Result<Self> {
        Ok(match options.method {
            Method::Hybrid => Self::Hybrid,
            Method::Lsa => Self::Lsa(problem.space),
            Method::Random => Self::Random(options.seed),
            Method::Freq => Self::Freq(problem.matrix.ok_or_else(|| {
                Error::invalid(
                    "the method `freq` needs the corpus that the model was trained on; give it with the option `corpus`",
                )
            })?),
        })
    }
}

/// Why a concept has no link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unmapped {
    /// The model knows none of its words, nor any in its gloss or examples.
    NoKnownWord,
    /// No sense was suggested that the model knows a word of.
    NoSuggestion,
    /// No sense reaches [`Options::min_score`].
    LowScore,
    /// Its judges accepted none of its senses.
    Rejected,
}

impl Unmapped {
    /// The reason in words.
    pub fn reason(self) -> &'static str {
        match self {
            Self::NoKnownWord => "no known word",
            Self::NoSuggestion => "no suggestion",
            Self::LowScore => "only low scores",
            Self::Rejected => "rejected in review",
        }
    }
}

/// The senses of one concept, the best first, or why it has none.
pub type Outcome = Result<Vec<Hit>, Unmapped>;

/// A source and a target lexicon, with the senses that are suggested for each concept. Arrays of two hold
/// the source's part, then the target's.
pub struct Mapper<'a> {
    pub texts: [Texts<'a>; 2],
    space: &'a Space,
    monitor: &'a Monitor,
    /// The given dictionary, normalised.
    given: Vec<[String; 2]>,
    members: Vec<Vec<Member>>,
    /// There is none for a target that is a list of words, which has no glosses to compare.
    likeness: Option<[Sparse; 2]>,
    suggestions: Vec<Vec<u32>>,
}

impl<'a> Mapper<'a> {
    /// `words` cuts text as the dictionary of the problem's space was cut.
    pub fn new(problem: &Problem<'a>, words: &'a Pipeline, options: &Options) -> Result<Self> {
        options.check()?;
        problem.check_direction()?;
        let Problem { space, source, target, dictionary, .. } = *problem;
        let monitor = &words.monitor;
        let texts = [Texts::new(space, words, source)?, Texts::new(space, words, target)?];
        let sides = texts.each_ref().map(|it| it.side);
        let given = given_pairs(words, [&source.language, &target.language], dictionary.unwrap_or_default())?;
        let glossaries = glossaries(space, sides, &given);
        report_crowded_words(&texts[0], &glossaries[0], monitor);
        let members = Dictionaries {
            source,
            neighbours: &texts[0].neighbours,
            lemmas: texts.each_ref().map(|it| &it.lemmas),
            glossaries: &glossaries,
            learnt: Learnt::new(space, sides),
        }
        .members();

        let (likeness, suggestions) = if target.is_word_list {
            (None, suggestions::of_words(&texts, &members, dictionary.unwrap_or_default()))
        } else {
            let likeness = likeness(texts.each_ref().map(|it| &it.wording.vocabulary), &glossaries, monitor)?;
            let origin =
                if dictionary.is_none() || options.widen { Origin::Either } else { Origin::Dictionary };
            let predictor = predictor(&texts, &likeness, 0, Weights::GLOSS);
            let suggestions =
                suggestions::of_senses(&texts, &members, &predictor, origin, options.top, monitor)?;
            (Some(likeness), suggestions)
        };
        Ok(Self { texts, space, monitor, given, members, likeness, suggestions })
    }

    /// The outcomes of the `asked` concepts, which ascend. None depends on which others are asked.
    pub fn rank(&self, asked: &[usize], scorer: Scorer, options: &Options) -> Result<Vec<Outcome>> {
        let is_hybrid = matches!(scorer, Scorer::Hybrid);
        let weights = options.weights.unwrap_or(if is_hybrid { Weights::GLOSS } else { Weights::PAPER });
        let known = self.known(scorer, &weights);
        // In `hybrid`, all concepts compete for the senses.
        let is_scored =
            |concept: usize| known[0][concept] && (is_hybrid || asked.binary_search(&concept).is_ok());
        let hits = |(concept, senses): (usize, &Vec<u32>)| {
            let senses = if is_scored(concept) { &senses[..] } else { &[] };
            senses
                .iter()
                .filter(|&&sense| known[1][sense as usize])
                .map(|&index| Hit { index, score: 0.0 })
                .collect()
        };
        let mut lists: Vec<Vec<Hit>> = self.suggestions.par_iter().enumerate().map(hits).collect();
        let items = self.texts.each_ref().map(|it| it.folding(&weights));
        match scorer {
            Scorer::Hybrid => self.score_hybrid(weights, options.hubness, &mut lists)?,
            Scorer::Lsa(space) => context::score(Vectors::Latent(space), items, &mut lists, self.monitor)?,
            Scorer::Freq(matrix) => context::score(Vectors::Full(matrix), items, &mut lists, self.monitor)?,
            Scorer::Random(seed) => {
                let mut rng = seeded(seed);
                lists.iter_mut().flatten().for_each(|hit| hit.score = rng.random());
            }
        }
        let least = options.least_score(self.target().is_word_list && is_hybrid);
        let outcome = |&concept: &usize| {
            let mut hits = best(&lists[concept], options.top);
            if hits.is_empty() {
                return Err(if known[0][concept] { Unmapped::NoSuggestion } else { Unmapped::NoKnownWord });
            }
            hits.retain(|hit| hit.score >= least);
            if hits.is_empty() { Err(Unmapped::LowScore) } else { Ok(hits) }
        };
        Ok(asked.par_iter().map(outcome).collect())
    }

    fn target(&self) -> &'a Lexicon {
        self.texts[1].lexicon
    }

    /// Whether `scorer` has anything to go on, for each concept and for each sense.
    fn known(&self, scorer: Scorer, weights: &Weights) -> [Vec<bool>; 2] {
        let all = || self.texts.each_ref().map(|it| vec![true; it.lexicon.senses.len()]);
        match scorer {
            Scorer::Random(_) => all(),
            Scorer::Hybrid if self.target().is_word_list => all(),
            Scorer::Hybrid => {
                let glossaries = glossaries(self.space, self.texts.each_ref().map(|it| it.side), &self.given);
                [0, 1].map(|end| self.texts[end].known(weights, |word| glossaries[end].knows(word)))
            }
            Scorer::Lsa(_) | Scorer::Freq(_) => self.texts.each_ref().map(|it| it.known(weights, |_| false)),
        }
    }

    fn score_hybrid(&self, weights: Weights, hubness: f32, lists: &mut [Vec<Hit>]) -> Result<()> {
        let Some(likeness) = &self.likeness else {
            for (hits, members) in lists.iter_mut().zip(&self.members) {
                for hit in hits {
                    hit.score = probability(members, self.texts[1].lemmas.of(hit.index as usize));
                }
            }
            return Ok(());
        };
        let predictors = [0, 1].map(|end| predictor(&self.texts, likeness, end, weights));
        Hybrid {
            texts: &self.texts,
            members: &self.members,
            predictors,
            shares: weights,
            monitor: self.monitor,
        }
        .score(lists, hubness)
    }
}

/// What foretells the other lexicon from that at `end`.
fn predictor<'a>(
    texts: &'a [Texts; 2],
    likeness: &'a [Sparse; 2],
    end: usize,
    weights: Weights,
) -> Predictor<'a> {
    Predictor::new(texts[end].entries(weights), texts[1 - end].entries(weights), &likeness[end])
}

fn report_crowded_words(source: &Texts, glossary: &Glossary, monitor: &Monitor) {
    let mut crowded = Skipped::default();
    for word in source.lemmas.vocabulary.iter().filter(|word| glossary.given(word).len() > MOST_GIVEN) {
        crowded.add(word);
    }
    crowded.report(
        monitor,
        "the dictionary",
        "word",
        &format!("in part, with over {MOST_GIVEN} translations"),
    );
}
