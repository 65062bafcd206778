//! The work of one child process. Whatever runs a component or holds a matrix is a job, so that the
//! harness outlives any crash and stays small.

mod exchange;
mod matrix;
mod prepare;
mod score;
mod work;

use std::time::Instant;

use crosslsa_core::{Corpus, Monitor, Registry, Result, Shape};
use crosslsa_space::{Pipeline, Settings, StopWords};
use crosslsa_svd::{Decomposition, TruncatedSvd};
use serde::{Deserialize, Serialize};

pub(crate) use self::exchange::read_shape;
pub use self::score::Accuracy;
pub(crate) use self::work::Work;
use crate::plan::Data;
use crate::{Case, Stage};

/// The components that plans may name.
#[derive(Clone, Copy)]
pub struct Host<'a> {
    /// Built-ins and plugins.
    pub registry: &'a Registry,
    /// Follows the run.
    pub monitor: &'a Monitor,
    /// Reads the values of `--stopwords`.
    pub stop_words: fn(&[String]) -> Result<StopWords>,
}

/// An order to a child process. It travels as JSON.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub(crate) order: Order,
    pub(crate) case: Case,
    pub(crate) data: Data,
    pub(crate) work: Work,
    pub(crate) seed: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Order {
    /// Write the data's text.
    Text,
    /// Write the matrix or the space of each of these cases, which differ only in weighting and rank.
    Prepare(Vec<Case>),
    /// Write the matrix's true leading singular values.
    Reference { count: usize, tolerance: f64 },
    /// Time the stage. The factors of the `svd` stage are written if they are to be `scored`.
    Measure { scored: bool },
    /// Score the factors that a solver wrote.
    Score,
}

/// What a solver, ours or an outside one, says of its run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Reply {
    pub seconds: f64,
    pub products: Option<u64>,
    pub setting: Option<String>,
    /// Whether a higher effort would be more accurate.
    #[serde(default)]
    pub harder: bool,
}

impl Job {
    /// Does the job, and returns its answer to the harness.
    pub fn perform(&self, host: Host) -> Result<serde_json::Value> {
        use serde_json::json;
        Ok(match &self.order {
            Order::Text => json!(self.write_text(host)?),
            Order::Prepare(cases) => json!(self.prepare(cases, host)?),
            &Order::Reference { count, tolerance } => json!(self.write_reference(count, tolerance, host)?),
            &Order::Measure { scored } => json!(self.measure(scored, host)?),
            Order::Score => json!(self.score()?),
        })
    }

    fn settings(&self, host: Host) -> Result<Settings> {
        let (case, defaults) = (&self.case, Settings::default());
        Ok(Settings {
            tokenizer: case.tokenizer.clone().unwrap_or(defaults.tokenizer),
            weighting: case.weighting.clone().unwrap_or(defaults.weighting),
            svd: case.named_backend().cloned(),
            rank: case.rank.unwrap_or(defaults.rank),
            tolerance: case.tolerance.unwrap_or(defaults.tolerance),
            min_df: case.min_df.unwrap_or(defaults.min_df),
            stop_words: (host.stop_words)(case.stopwords.as_slice())?,
            seed: self.seed,
        })
    }

    fn open(&self, host: Host) -> Result<Corpus> {
        self.data.corpus(&self.work.0).open(host.registry, host.monitor)
    }

    fn measure(&self, scored: bool, host: Host) -> Result<Reply> {
        let pipeline = Pipeline::new(host.registry, &self.settings(host)?, host.monitor)?;
        let count = || pipeline.count(self.open(host)?);
        let seconds = match self.case.stage {
            Stage::Count => timed(count)?.1,
            Stage::Weigh => count().and_then(|counted| timed(|| pipeline.weigh(counted)))?.1,
            Stage::Svd => return self.decompose(scored, host),
            _ => timed(|| pipeline.train(self.open(host)?))?.1,
        };
        Ok(Reply { seconds, ..Reply::default() })
    }

    fn decompose(&self, scored: bool, host: Host) -> Result<Reply> {
        let matrix = exchange::read_matrix(&self.work.matrix(&self.case))?;
        let settings = self.settings(host)?;
        let request = TruncatedSvd::with_rank(settings.rank)
            .tolerance(settings.tolerance)
            .seed(settings.seed)
            .center(self.data.center)
            .backend(settings.svd)
            .registry(host.registry.clone())
            .monitor(host.monitor.clone());
        let (Decomposition { svd, backend, .. }, seconds) = timed(|| request.compute(matrix.input()))?;
        if scored {
            exchange::write_factors(&svd, &self.work.output())?;
        }
        let products = Some(svd.products as u64).filter(|&products| products > 0);
        Ok(Reply { seconds, products, setting: Some(backend.to_string()), harder: false })
    }
}

impl Case {
    /// The number of triplets that this case asks of a matrix.
    pub(crate) fn triplets(&self, shape: Shape) -> usize {
        self.rank.map_or(1, |rank| rank.of(shape.short()))
    }
}

fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
    let start = Instant::now();
    work().map(|result| (result, start.elapsed().as_secs_f64()))
}
