//! The built-in components, and the steps that every task shares.

use crosslsa_core::{Corpus, Monitor, Registry, Result};
use crosslsa_corpus::{CorpusFiles, Side};
use crosslsa_space::{Decomposition, Pipeline, Settings, Weighted};
use crosslsa_svd::{Matrix, TruncatedSvd};
use crosslsa_tasks::Context;
use crosslsa_tasks::links::UNNAMED;

/// A registry of all built-in components.
pub fn registry() -> Registry {
    let fill = |registry: &mut Registry| {
        crosslsa_corpus::register(registry)?;
        crosslsa_tokenizers::register(registry)?;
        crosslsa_weighting::register(registry)?;
        crosslsa_svd::register(registry)?;
        crosslsa_eval::register(registry)
    };
    let mut registry = Registry::default();
    fill(&mut registry).expect("the built-in components have distinct names");
    registry
}

/// The way in: a registry to take components from, and a monitor to report to. Each task is a method.
///
/// Work runs on the current rayon pool, so `ThreadPool::install` sets the number of threads.
#[derive(Clone)]
pub struct Engine {
    /// The built-in components, and any that are registered or loaded later.
    pub registry: Registry,
    /// Silent by default.
    pub monitor: Monitor,
}

impl Default for Engine {
    fn default() -> Self {
        Self { registry: registry(), monitor: Monitor::default() }
    }
}

impl Engine {
    pub(crate) fn context(&self) -> Context<'_> {
        Context { registry: &self.registry, monitor: &self.monitor }
    }

    /// Starts to read a corpus.
    pub fn open(&self, files: &CorpusFiles) -> Result<Corpus> {
        files.open(&self.registry, &self.monitor)
    }

    /// Starts to read a corpus with its blank segments, so that each line keeps its place.
    pub fn open_lines(&self, files: &CorpusFiles) -> Result<Corpus> {
        files.open_lines(UNNAMED, &self.registry, &self.monitor)
    }

    /// Starts to read one side by itself.
    pub fn open_side(&self, side: &Side) -> Result<Corpus> {
        side.open(&self.registry, &self.monitor)
    }

    /// The components that `settings` names, to run step by step.
    pub fn pipeline(&self, settings: &Settings) -> Result<Pipeline> {
        Pipeline::new(&self.registry, settings, &self.monitor)
    }

    /// The weighted terms-by-documents matrix of `corpus`.
    pub fn matrix(&self, corpus: Corpus, settings: &Settings) -> Result<Weighted> {
        let pipeline = self.pipeline(settings)?;
        pipeline.weigh(pipeline.count(corpus)?)
    }

    /// An SVD with the backend, rank, tolerance and seed of `settings`, which may be a plugin's.
    pub fn truncated_svd(&self, settings: &Settings) -> TruncatedSvd {
        TruncatedSvd::with_rank(settings.rank)
            .tolerance(settings.tolerance)
            .seed(settings.seed)
            .backend(settings.svd.clone())
            .registry(self.registry.clone())
            .monitor(self.monitor.clone())
    }

    /// The [`truncated_svd`](Self::truncated_svd) of `matrix`.
    pub fn svd<'a>(&self, matrix: impl Into<Matrix<'a>>, settings: &Settings) -> Result<Decomposition> {
        self.truncated_svd(settings).compute(matrix)
    }
}
