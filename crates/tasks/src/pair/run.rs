//! The calls: pairing two corpora, scoring the pairs and saving them.

use std::path::Path;

use crosslsa_core::{Corpus, Error, Evaluator, Link, Result, Run, Scores, Spec};
use crosslsa_corpus::{CorpusFormat, write_corpus};
use crosslsa_space::{Settings, Space};

use super::{Pair, Pairing, find, mixed};
use crate::comparison::model_side;
use crate::{Context, Texts};

/// How to pair.
#[derive(Clone, Debug)]
pub struct Options<'a> {
    /// Cuts the documents into words. A model keeps its own tokenizer.
    pub tokenizer: Spec,
    /// A trained space of the two languages, whose cosines join the evidence.
    pub model: Option<&'a Space>,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self { tokenizer: Settings::default().tokenizer, model: None }
    }
}

impl Context<'_> {
    /// Pairs the documents of two corpora, each in one language. If both are one collection, each side takes the
    /// documents that are in its own.
    pub fn pair(&self, [source, target]: [Corpus; 2], options: &Options) -> Result<Pairing> {
        let pipeline =
            self.pipeline(&Settings { tokenizer: options.tokenizer.clone(), ..Settings::default() })?;
        if let Some(model) = options.model {
            for tag in source.languages().iter().chain(target.languages()) {
                model_side(model, tag)?;
            }
        }
        let (source, target) = rayon::join(|| Texts::read(source), || Texts::read(target));
        let sides = [source?, target?];
        let pairing = match mixed::sort(&sides, &pipeline)? {
            Some(sorted) => find(sorted, true, &pipeline, options.model)?,
            None => find(sides, false, &pipeline, options.model)?,
        };
        self.monitor.notice(pairing.summary());
        Ok(pairing)
    }

    /// Scores `pairing` against `gold`, the ids of all right pairs. `evaluator` is `pair` unless given.
    pub fn eval_pair(&self, pairing: &Pairing, gold: &[Link], evaluator: Option<&Spec>) -> Result<Scores> {
        let evaluator = self.registry.build::<dyn Evaluator>(evaluator.unwrap_or(&Spec::named("pair")))?;
        let [sources, targets] = pairing.sides.each_ref().map(|side| side.ids.clone());
        let link = |pair: &Pair| Link {
            source: sources[pair.source].clone(),
            target: targets[pair.target].clone(),
            score: pair.score.into(),
        };
        evaluator.evaluate(&Run { links: pairing.pairs.iter().map(link).collect(), sources, targets }, gold)
    }
}

/// Fails unless pairs in these `languages`, saved to `path`, could be read back as a corpus.
pub fn ensure_savable(path: &Path, [source, target]: [&str; 2]) -> Result<()> {
    CorpusFormat::of(path)?;
    if source.eq_ignore_ascii_case(target) {
        let cause = format!(
            "both columns would be called {source}; tag the sides apart, as {source}-a and {source}-b"
        );
        return Err(Error::in_file(path, cause));
    }
    Ok(())
}

/// Writes the paired texts as a corpus: TMX, TSV or JSONL, by the extension of `path`.
pub fn save(pairing: &Pairing, path: &Path) -> Result<()> {
    let languages = pairing.sides.each_ref().map(|side| side.language.as_str());
    ensure_savable(path, languages)?;
    write_corpus(path, pairing.corpus())
}
