//! The components and settings that take a corpus to a space.

use crosslsa_core::{Instance, Monitor, Rank, Registry, Result, Spec, SvdRequest, Tokenizer, Weighting};
use crosslsa_text::Analyzer;

use crate::{Peers, Solver, StopWords, Vocabulary};

/// A pipeline by name: what the command line's pipeline flags set.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The tokenizer.
    pub tokenizer: Spec,
    /// The weighting.
    pub weighting: Spec,
    /// The SVD backend. Without one, it is chosen by the shape, the rank and the tolerance.
    pub svd: Option<Spec>,
    /// How many dimensions to keep.
    pub rank: Rank,
    /// See [`SvdRequest::tolerance`].
    pub tolerance: f64,
    /// Terms in fewer documents than this are dropped. 0 stands for the least that leaves about 25,000.
    pub min_df: usize,
    /// Words that are dropped before anything else.
    pub stop_words: StopWords,
    /// The source of all randomness.
    pub seed: u64,
}

impl Default for Settings {
    /// Classic LSA: log-entropy weights on words, and 300 dimensions.
    fn default() -> Self {
        Self {
            tokenizer: Spec::named("word"),
            weighting: Spec::named("log-entropy"),
            svd: None,
            rank: Rank::Count(300),
            tolerance: SvdRequest::TOLERANCE,
            min_df: 1,
            stop_words: StopWords::default(),
            seed: 0,
        }
    }
}

/// Built components, ready for a corpus.
#[derive(Clone)]
pub struct Pipeline {
    /// Cuts text into tokens.
    pub tokenizer: Instance<dyn Tokenizer>,
    /// Turns counts into weights.
    pub weighting: Instance<dyn Weighting>,
    /// Decomposes the weighted matrix.
    pub solver: Solver,
    /// See [`Settings::rank`].
    pub rank: Rank,
    /// See [`Settings::min_df`].
    pub min_df: usize,
    /// See [`Settings::stop_words`].
    pub stop_words: StopWords,
    /// Follows every step.
    pub monitor: Monitor,
    /// The other processes, if this one has only some of the documents.
    pub peers: Option<Peers>,
}

impl Pipeline {
    /// Builds every component, so that a mistake in a spec is found before any text is read.
    pub fn new(registry: &Registry, settings: &Settings, monitor: &Monitor) -> Result<Self> {
        Ok(Self {
            tokenizer: registry.build(&settings.tokenizer)?,
            weighting: registry.build(&settings.weighting)?,
            solver: Solver::new(registry, settings.svd.as_ref(), settings.tolerance, settings.seed)?,
            rank: settings.rank,
            min_df: settings.min_df,
            stop_words: settings.stop_words.clone(),
            monitor: monitor.clone(),
            peers: None,
        })
    }

    /// For each of the languages `tags`, what cuts text that is in memory as this pipeline cuts a corpus.
    pub fn analyzers(&self, tags: &[String]) -> Result<Vec<Analyzer>> {
        let languages = self.stop_words.languages(tags)?.into_iter();
        Ok(languages.map(|language| Analyzer { tokenizer: self.tokenizer.clone(), language }).collect())
    }

    /// `counts` of this process's documents, as counts of the whole corpus.
    pub(crate) fn in_all<C: AsMut<[u64]>>(&self, mut counts: C) -> C {
        if let Some(peers) = &self.peers {
            peers.0.sum_counts(counts.as_mut());
        }
        counts
    }

    /// The vocabulary of the whole corpus. `renumbering` holds indices of `own`, and then of that.
    pub(crate) fn widen(&self, own: Vocabulary, renumbering: &mut [Vec<u32>]) -> Vocabulary {
        let Some(peers) = &self.peers else { return own };
        let all = peers.unite(&own);
        let places = own.places_in(&all);
        renumbering.iter_mut().flatten().for_each(|index| *index = places[*index as usize]);
        all
    }
}
