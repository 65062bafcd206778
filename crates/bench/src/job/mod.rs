//! The work of one child process. Whatever runs a component or holds a matrix is a job, so that the
//! harness outlives any crash and stays small.

mod exchange;
mod generated;
mod matrix;
mod prepare;
mod score;

use std::time::Instant;

use cpu_time::ProcessTime;
use crosslsa_core::{Corpus, Result};
use crosslsa_space::{Pipeline, Settings};
use crosslsa_svd::{Decomposition, TruncatedSvd};
use serde::{Deserialize, Serialize};

pub(crate) use self::exchange::read_shape;
use crate::data::Data;
use crate::task::{Inputs, Trial};
use crate::work::Work;
use crate::{Case, Figure, Host, Stage};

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
    /// Write the matrix again, in Matrix Market form.
    Market,
    /// Write the matrix's true leading singular values.
    Reference { count: usize, tolerance: f64 },
    /// Time the stage. The factors of the `svd` stage are written if they are to be `scored`.
    Measure { scored: bool },
    /// Score the factors that a solver wrote.
    Score,
    /// Run the task of the case's evaluator on these inputs, and score it.
    Evaluate(Inputs),
}

/// What a solver, ours or an outside one, says of its run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Reply {
    pub seconds: f64,
    /// The processor time of those seconds, on all threads.
    pub cpu_seconds: Option<f64>,
    pub version: Option<String>,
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
            Order::Market => json!(self.write_market()?),
            &Order::Reference { count, tolerance } => json!(self.write_reference(count, tolerance, host)?),
            &Order::Measure { scored } => json!(self.measure(scored, host)?),
            Order::Score => json!(self.score()?),
            Order::Evaluate(inputs) => json!(self.evaluate(inputs, host)?),
        })
    }

    fn settings(&self, host: Host) -> Result<Settings> {
        host.settings(&self.case, self.seed, Settings::default())
    }

    fn evaluate(&self, inputs: &Inputs, host: Host) -> Result<Vec<Figure>> {
        let evaluator = self.case.task.as_deref().unwrap_or_default().parse()?;
        let task = host.task(&evaluator)?;
        let trial = Trial { host, evaluator, seed: self.seed, case: &self.case, inputs };
        Ok(Figure::all_in(&(task.run)(&trial)?))
    }

    fn open(&self, host: Host) -> Result<Corpus> {
        self.data.corpus(&self.work.0).open(host.registry, host.monitor)
    }

    fn measure(&self, scored: bool, host: Host) -> Result<Reply> {
        let pipeline = Pipeline::new(host.registry, &self.settings(host)?, host.monitor)?;
        let count = || pipeline.count(self.open(host)?);
        Ok(match self.case.stage {
            Stage::Count => timed(count)?.1,
            Stage::Weigh => count().and_then(|counted| timed(|| pipeline.weigh(counted)))?.1,
            Stage::Svd => self.decompose(scored, host)?,
            _ => timed(|| pipeline.train(self.open(host)?))?.1,
        })
    }

    fn write_market(&self) -> Result<()> {
        let matrix = exchange::read_matrix(&self.work.matrix(&self.case))?;
        exchange::write_market(&self.work.market(&self.case), &matrix)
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
        let (Decomposition { svd, backend, .. }, times) = timed(|| request.compute(matrix.input()))?;
        if scored {
            exchange::write_factors(&svd, &self.work.output())?;
        }
        let products = Some(svd.products as u64).filter(|&products| products > 0);
        Ok(Reply { products, setting: Some(backend.to_string()), ..times })
    }
}

/// The result of `work`, and a reply that has its times.
fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, Reply)> {
    let cpu_start = ProcessTime::now();
    let start = Instant::now();
    let result = work()?;
    let seconds = start.elapsed().as_secs_f64();
    Ok((result, Reply { seconds, cpu_seconds: Some(cpu_start.elapsed().as_secs_f64()), ..Reply::default() }))
}
