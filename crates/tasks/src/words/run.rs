//! The calls: fitting a method, asking it for translations and scoring it.

use crosslsa_core::{Corpus, Error, Evaluator, Link, Result, Scores, Spec};
use crosslsa_eval::nothing_usable;
use crosslsa_space::{Settings, Space};

use super::concordance::LONGEST;
use super::{Concordance, Direction, GoldDictionary, Linked, Mapper, Method, Request, Translations};
use crate::Context;
use crate::aligned::doubt_languages;
use crate::stored::StoredCorpus;

/// The settings of `crosslsa words`: those of [`classic`](crate::train::classic) LSI, with the SVD as exact as the
/// paper's method needs.
pub fn defaults() -> Settings {
    Settings { tolerance: 3e-2, ..crate::train::classic() }
}

/// How to map words, and between which languages.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// By default `align`, or `lsa` for a model that holds no dictionary.
    pub method: Option<Method>,
    /// The source language; by default the first that is not the target.
    pub from: Option<String>,
    /// The target language; by default the first that is not the source.
    pub to: Option<String>,
    /// How many examples [`Context::words`] gives for each candidate.
    pub examples: usize,
    /// Every query and every candidate is one term, as with the methods other than `align`.
    pub single_words: bool,
}

impl Options {
    pub(super) fn direction(&self, tags: &[impl AsRef<str>]) -> Result<Direction> {
        Direction::new(tags, self.from.as_deref(), self.to.as_deref())
    }

    fn restrict(&self, mapper: Mapper) -> Mapper {
        if self.single_words { mapper.with_single_words() } else { mapper }
    }
}

/// How to score a [`Mapper`].
#[derive(Clone, Debug, PartialEq)]
pub struct EvalOptions {
    /// The evaluator.
    pub evaluator: Spec,
    /// Rarer words are not asked for.
    pub min_count: u64,
}

impl Default for EvalOptions {
    fn default() -> Self {
        Self { evaluator: Spec::named("words"), min_count: 1 }
    }
}

impl Context<'_> {
    /// Learns translations from `corpus`, and answers `request`.
    pub fn words(
        &self,
        corpus: Corpus,
        settings: &Settings,
        options: &Options,
        request: &Request,
    ) -> Result<Translations> {
        request.check()?;
        let direction = options.direction(corpus.languages())?;
        // Examples come from the links, which only a mapper of phrases keeps.
        let keeps_links = options.method.unwrap_or_default() == Method::Align && !options.single_words;
        let (corpus, text) = if options.examples > 0 && !keeps_links {
            let text = StoredCorpus::read(corpus)?;
            (text.corpus(), Some(text))
        } else {
            (corpus, None)
        };
        let mapper = self.mapper(corpus, settings, options)?;
        let mut translations = mapper.translate(request, self.monitor)?;
        let linked = text.map(|text| Linked::new(&text, &self.pipeline(settings)?, direction)).transpose()?;
        if options.examples > 0
            && let Some(linked) = linked.as_ref().or(mapper.linked())
        {
            Concordance::new(linked, LONGEST).illustrate(&mut translations, options.examples)?;
        }
        Ok(translations)
    }

    /// Fits a method to `corpus`, to be asked many times.
    pub fn mapper(&self, corpus: Corpus, settings: &Settings, options: &Options) -> Result<Mapper> {
        let direction = options.direction(corpus.languages())?;
        let corpus = doubt_languages(self.suggest_aligning(corpus), self.monitor);
        let mapper =
            Mapper::fit(&self.pipeline(settings)?, corpus, options.method.unwrap_or_default(), direction)?;
        Ok(options.restrict(mapper))
    }

    /// The translations that a model holds.
    pub fn model_mapper(&self, space: &Space, options: &Options) -> Result<Mapper> {
        if options.examples > 0 {
            return Err(Error::invalid("a model holds no text to take examples from; give the corpus"));
        }
        let tags: Vec<_> = space.features.sides.iter().map(|side| &side.language.tag).collect();
        let direction = options.direction(&tags)?;
        let refusal = |method: Method| {
            Error::invalid(format!("this model cannot answer by `{method}`; give the corpus"))
        };
        let mapper = match options.method {
            None => Mapper::stored(space, direction).unwrap_or_else(|| {
                self.monitor
                    .notice("the model holds no dictionary for these languages, so the method is lsa");
                Mapper::lsa(space, direction)
            }),
            Some(Method::Lsa) => Mapper::lsa(space, direction),
            Some(Method::Align) => Mapper::stored(space, direction).ok_or_else(|| refusal(Method::Align))?,
            Some(method) => return Err(refusal(method)),
        };
        Ok(options.restrict(mapper))
    }

    /// Scores `mapper` against `dictionary`, whose entries are normalised as the corpus was.
    pub fn eval_words(&self, mapper: &Mapper, dictionary: &[Link], options: &EvalOptions) -> Result<Scores> {
        let evaluator = self.registry.build::<dyn Evaluator>(&options.evaluator)?;
        let gold = GoldDictionary::new(dictionary, mapper, options.min_count)?;
        if gold.pairs.is_empty() {
            return Err(nothing_usable(&gold.skipped));
        }
        let run = gold.answers(mapper, evaluator.depth(), self.monitor)?;
        let mut scores = evaluator.evaluate(&run, &gold.pairs).inspect_err(|_| {
            gold.skipped.iter().for_each(|(reason, count)| self.monitor.notice(format!("{reason}: {count}")));
        })?;
        scores.skipped.extend(gold.skipped);
        Ok(scores)
    }
}
