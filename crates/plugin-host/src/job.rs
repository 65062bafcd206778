//! One decomposition, as the callbacks see it from any of the plugin's threads.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread::{self, ThreadId};

use crosslsa_core::{Dense, Error, MatrixView, Monitor, Operator, Result, Shape, Svd, SvdRequest, Team};
use crosslsa_plugin::{abi, raw};

use crate::foreign::Checked;

/// The operator is asked about itself only once, for the plugin sizes its arrays by the answers.
pub(crate) struct Job<'a> {
    pub operator: &'a dyn Operator,
    pub shape: Shape,
    pub magnitude: f64,
    pub entries: Option<MatrixView<'a>>,
    pub team: Option<Arc<dyn Team>>,
    /// How many rows of the long side this process holds.
    pub share: usize,
    pub request: &'a SvdRequest,
    pub monitor: &'a Monitor,
    pub factors: Mutex<Option<Checked<Svd>>>,
    thread: ThreadId,
    /// The first failure on this side of the boundary, of which the plugin sees only a status.
    failure: OnceLock<Error>,
}

impl<'a> Job<'a> {
    pub fn new(operator: &'a dyn Operator, request: &'a SvdRequest, monitor: &'a Monitor) -> Result<Self> {
        let stated = operator.shape();
        let team = operator.team();
        let entries = if team.is_some() { None } else { operator.matrix() };
        let shape = entries.map_or(stated, |view| view.shape());
        if (shape.rows, shape.columns) != (stated.rows, stated.columns) {
            let cause = format!(
                "its shape is {} x {}, and that of its entries {} x {}",
                stated.rows, stated.columns, shape.rows, shape.columns
            );
            return Err(Error::Component { component: "the operator".to_owned(), cause });
        }
        let share = match team {
            Some(_) => operator.expand(&Dense::<f32>::zeros(shape.short(), 1).into())?.size().0,
            None => shape.long(),
        };
        Ok(Self {
            operator,
            shape,
            magnitude: operator.magnitude(),
            entries,
            team,
            share,
            request,
            monitor,
            factors: Mutex::default(),
            thread: thread::current().id(),
            failure: OnceLock::new(),
        })
    }

    /// Whether this is the thread that called the plugin. A product on another would miss the caller's
    /// pool, or wait for ever on a pool whose only worker is the caller.
    pub fn is_on_its_thread(&self) -> bool {
        thread::current().id() == self.thread
    }

    /// Does `work` for the plugin. Its error is kept for the caller, and a panic does not unwind into C.
    pub fn attempt(&self, work: impl FnOnce() -> Result<()>) -> abi::Status {
        let error = match catch_unwind(AssertUnwindSafe(work)) {
            Ok(Ok(())) => return abi::OK,
            Ok(Err(error)) => error,
            Err(panic) => Error::invalid(format!("a plugin's call panicked: {}", raw::panic_text(&*panic))),
        };
        let _ = self.failure.set(error);
        abi::FAILED
    }

    /// What the plugin delivered, unless something failed on this side, whatever the plugin made of that.
    pub fn finish(self) -> Result<Option<Checked<Svd>>> {
        match self.failure.into_inner() {
            Some(error) => Err(error),
            None => Ok(self.factors.into_inner().unwrap_or_else(PoisonError::into_inner)),
        }
    }
}
