//! Training a model, and opening one.

mod model;

use std::path::Path;

use crosslsa_core::{Corpus, Error, Rank, Result, Spec, Table, row};
use crosslsa_space::{Dictionary, Pipeline, Settings, Space, StopWords, Weighted};

pub use self::model::assemble;
use crate::Context;

/// The settings of `crosslsa train`, which are the best found for search and concept mapping: character
/// 4-grams, of which the 25,000 most widespread are kept. Neighbouring singular vectors may mix without
/// moving a cosine, so the tolerance is loose.
pub fn defaults() -> Settings {
    Settings {
        tokenizer: Spec::named("char"),
        weighting: "tfidf:sublinear=true".parse().expect("the spec is well formed"),
        rank: Rank::Count(400),
        tolerance: 0.3,
        min_df: 0,
        ..Settings::default()
    }
}

/// Classic cross-language LSI: every word, log-entropy weights and 300 dimensions. The tolerance is a bound, and
/// on text the error is about a tenth of it.
pub fn classic() -> Settings {
    Settings { tolerance: 0.15, ..Settings::default() }
}

/// The settings that go with `tokenizer`: [`classic`] for `word`, or else [`defaults`]. A tokenizer that
/// is asked for by name keeps all its terms.
pub fn defaults_for(tokenizer: Option<&Spec>) -> Settings {
    match tokenizer.cloned() {
        None => defaults(),
        Some(tokenizer) if tokenizer.name == "word" => Settings { tokenizer, ..classic() },
        Some(tokenizer) => Settings { tokenizer, min_df: 1, ..defaults() },
    }
}

impl Context<'_> {
    /// Fits a space to `corpus`, with a dictionary between its languages if it has several.
    pub fn train(&self, corpus: Corpus, settings: &Settings) -> Result<Space> {
        model::train(
            self.suggest_aligning(corpus),
            &self.pipeline(settings)?,
            &self.dictionary_pipeline(settings)?,
        )
    }

    /// What the aligner learns from `corpus`. Of `settings`, it heeds the stop words.
    pub fn learn_dictionary(&self, corpus: Corpus, settings: &Settings) -> Result<Dictionary> {
        model::learn_dictionary(corpus, &self.dictionary_pipeline(settings)?)
    }

    fn dictionary_pipeline(&self, settings: &Settings) -> Result<Pipeline> {
        self.pipeline(&Settings { stop_words: settings.stop_words.clone(), ..classic() })
    }

    /// Opens a model that [`Space::save`] wrote, and checks all of it.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Space> {
        Space::load(path.as_ref(), self.registry)
    }

    /// A pipeline that cuts text into words, as the dictionary of `model` was cut if there is one.
    pub(crate) fn word_pipeline(&self, model: Option<&Space>) -> Result<Pipeline> {
        let mut words = self.pipeline(&classic())?;
        if let Some(dictionary) = model.and_then(|space| space.dictionary.as_ref()) {
            words.tokenizer = dictionary.tokenizer.clone();
        }
        Ok(words)
    }

    /// The weighted matrix behind `space`, made again from its `corpus`.
    pub fn matrix_of(&self, space: &Space, corpus: Corpus) -> Result<Weighted> {
        let features = &space.features;
        let lists = features
            .sides
            .iter()
            .map(|side| (Some(side.language.tag.clone()), side.language.stop_words.clone()));
        let pipeline = Pipeline {
            tokenizer: features.tokenizer.clone(),
            weighting: features.weighting.clone(),
            min_df: space.provenance.min_df,
            stop_words: StopWords { lists: lists.collect(), ..StopWords::default() },
            ..self.pipeline(&classic())?
        };
        let tags = features.sides.iter().map(|side| &side.language.tag);
        if !tags.clone().eq(corpus.languages()) {
            let tags = Vec::from_iter(tags.cloned()).join(", ");
            return Err(Error::invalid(format!(
                "the corpus must have the model's languages, in order: {tags}"
            )));
        }
        pipeline.weigh(pipeline.count(corpus)?)
    }
}

/// What `space` holds and how it was made: `property value`.
pub fn describe(space: &Space) -> Table {
    let (features, provenance) = (&space.features, &space.provenance);
    let tags: Vec<&str> = features.sides.iter().map(|side| side.language.tag.as_str()).collect();
    let mut rows = vec![
        row!["languages", tags.join(",")],
        row!["documents", features.sides.first().map(|side| side.collection.documents)],
    ];
    rows.extend(
        tags.iter().zip(&features.sides).map(|(tag, side)| row![format!("terms {tag}"), side.totals.len()]),
    );
    for (&(source, target), table) in space.dictionary.iter().flat_map(|dictionary| &dictionary.tables) {
        rows.push(row![format!("translations {}-{}", tags[source], tags[target]), table.nnz()]);
    }
    for (&(source, target), phrases) in space.dictionary.iter().flat_map(|dictionary| &dictionary.phrases) {
        rows.push(row![format!("phrases {}-{}", tags[source], tags[target]), phrases.len()]);
    }
    rows.extend([
        row!["rank", space.rank()],
        row!["tokenizer", features.tokenizer.spec.to_string()],
        row!["weighting", features.weighting.spec.to_string()],
        row!["svd", provenance.svd.to_string()],
        row!["tolerance", provenance.tolerance],
        row!["error", provenance.error],
        if provenance.min_df == 0 { row!["min-df", "automatic"] } else { row!["min-df", provenance.min_df] },
        row!["seed", provenance.seed],
    ]);
    Table::new(&["property", "value"], rows)
}
