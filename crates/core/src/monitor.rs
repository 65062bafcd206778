//! One hook for progress, notices and cancellation.

use std::fmt::Display;
use std::sync::Arc;

use crate::{Error, Result};

/// What a front end implements to follow a job, or stop it. Any thread may call it.
pub trait Observer: Send + Sync {
    /// `done` units of `stage` are finished, out of `total` if that is known.
    fn progress(&self, _stage: &str, _done: u64, _total: Option<u64>) {}

    /// Something that the user should know, such as input that was skipped.
    fn notice(&self, _message: &str) {}

    /// Whether the job should stop.
    fn cancelled(&self) -> bool {
        false
    }
}

/// The library's handle on an [`Observer`]. The default one is silent.
#[derive(Clone, Default)]
pub struct Monitor(Option<Arc<dyn Observer>>);

impl Monitor {
    /// A monitor that reports to `observer`.
    pub fn new(observer: Arc<dyn Observer>) -> Self {
        Self(Some(observer))
    }

    /// Reports progress, and fails with [`Error::Cancelled`] if the job should stop.
    pub fn step(&self, stage: &str, done: usize, total: Option<usize>) -> Result<()> {
        let Some(observer) = &self.0 else { return Ok(()) };
        observer.progress(stage, done as u64, total.map(|total| total as u64));
        if observer.cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Whether the job should stop.
    pub fn cancelled(&self) -> bool {
        self.0.as_ref().is_some_and(|observer| observer.cancelled())
    }

    /// Tells the user something.
    pub fn notice(&self, message: impl Display) {
        if let Some(observer) = &self.0 {
            observer.notice(&message.to_string());
        }
    }
}
