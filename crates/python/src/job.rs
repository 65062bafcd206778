//! Running the library on worker threads, while the calling thread watches for Ctrl-C.

use std::cell::Cell;
use std::ffi::CString;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crosslsa::{Engine, Monitor, Observer};
use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::errors::{Notice, raise};

/// How long a signal may wait for its handler.
const SIGNAL_DELAY: Duration = Duration::from_millis(50);

/// How long the caller waits before it sleeps. To be woken would add a tenth to a tiny job.
const WAKEFUL: Duration = Duration::from_micros(500);

const MOST_THREADS: usize = 1024;

/// How a call is run.
#[derive(Default)]
pub struct Job {
    /// The number of worker threads, or one for each core.
    pub threads: Option<usize>,
    /// How many frames of this package lie between the user's code and the call.
    pub frames: i32,
}

impl Job {
    /// Runs `work` without the GIL, then gives its notices as warnings. After Ctrl-C it waits for the work
    /// to reach its next step, since the work may borrow from the caller.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Engine) -> crosslsa::Result<T> + Send,
    ) -> PyResult<T> {
        self.supervise(py, |pool, engine, watcher| {
            pool.in_place_scope(|scope| {
                let (sender, receiver) = mpsc::channel();
                scope.spawn(move |_| drop(sender.send(work(&engine))));
                watcher.wait_for(&receiver)
            })
        })
    }

    /// As [`run`](Self::run), for work that owns its input and changes nothing. Ctrl-C returns at once,
    /// however long a step is, and the work ends by itself at the next one.
    pub fn run_owned<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Engine) -> crosslsa::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        self.supervise(py, |pool, engine, watcher| {
            let (sender, receiver) = mpsc::channel();
            pool.spawn(move || drop(sender.send(work(&engine))));
            watcher.wait_for(&receiver)
        })
    }

    fn supervise<T: Send>(
        &self,
        py: Python<'_>,
        run: impl FnOnce(&ThreadPool, Engine, &Watcher) -> PyResult<crosslsa::Result<T>> + Send,
    ) -> PyResult<T> {
        let watcher = Arc::new(Watcher::default());
        let engine = Engine { monitor: Monitor::new(watcher.clone()), ..engine_with(&[])? };
        let workers = Workers::take(self.threads)?;
        // Workers that were interrupted may still be busy, and are not kept.
        let outcome = py.detach(|| run(&workers.pool, engine, &watcher))?;
        IDLE.set(Some(workers));
        for notice in watcher.notices.lock().unwrap_or_else(PoisonError::into_inner).iter() {
            PyErr::warn(
                py,
                &py.get_type::<Notice>(),
                &CString::new(notice.replace('\0', " "))?,
                1 + self.frames,
            )?;
        }
        outcome.map_err(raise)
    }
}

/// The engine of this process, once `plugins` have joined it. Those on the plugin path join on first use.
pub fn engine_with(plugins: &[PathBuf]) -> PyResult<Engine> {
    static ENGINE: Mutex<Option<Engine>> = Mutex::new(None);
    let mut current = ENGINE.lock().unwrap_or_else(PoisonError::into_inner);
    let mut engine = current.clone().unwrap_or_default();
    if current.is_none() || !plugins.is_empty() {
        engine.load_plugins(plugins).map_err(raise)?;
        *current = Some(engine.clone());
    }
    Ok(engine)
}

#[derive(Default)]
struct Watcher {
    cancelled: AtomicBool,
    notices: Mutex<Vec<String>>,
}

impl Watcher {
    /// The outcome of the work, or the exception of a signal's handler, which also cancels the work.
    fn wait_for<T>(&self, outcome: &Receiver<T>) -> PyResult<T> {
        let start = Instant::now();
        while start.elapsed() < WAKEFUL {
            match outcome.try_recv() {
                Ok(outcome) => return Ok(outcome),
                Err(_) => std::thread::yield_now(),
            }
        }
        loop {
            match outcome.recv_timeout(SIGNAL_DELAY) {
                Ok(outcome) => return Ok(outcome),
                Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())
                    .inspect_err(|_| self.cancelled.store(true, Relaxed))?,
                Err(RecvTimeoutError::Disconnected) => return Err(PyRuntimeError::new_err("a panic")),
            }
        }
    }
}

impl Observer for Watcher {
    fn notice(&self, message: &str) {
        self.notices.lock().unwrap_or_else(PoisonError::into_inner).push(message.to_owned());
    }

    fn cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }
}

/// Rayon's global pool would hang in a forked child, which inherits none of its threads.
struct Workers {
    pool: ThreadPool,
    threads: Option<usize>,
    process: u32,
}

thread_local! {
    /// Each Python thread keeps the workers of its last call.
    static IDLE: Cell<Option<Workers>> = const { Cell::new(None) };
}

impl Workers {
    fn take(threads: Option<usize>) -> PyResult<Self> {
        if threads.is_some_and(|threads| !(1..=MOST_THREADS).contains(&threads)) {
            return Err(PyValueError::new_err(format!("threads must be from 1 to {MOST_THREADS}")));
        }
        let process = std::process::id();
        match IDLE.take() {
            Some(idle) if idle.process != process => std::mem::forget(idle),
            Some(idle) if idle.threads == threads => return Ok(idle),
            _ => {}
        }
        // Rayon would abort on a panic. The caller learns of it from the channel that it drops.
        let pool = ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).panic_handler(drop).build();
        let pool = pool.map_err(|cause| {
            PyMemoryError::new_err(format!(
                "no memory or process is left for a thread ({cause}); lower `threads`"
            ))
        })?;
        Ok(Self { pool, threads, process })
    }
}
