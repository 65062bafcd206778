//! Running the library on worker threads, while the calling thread watches for Ctrl-C.

use std::cell::Cell;
use std::ffi::CString;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, TryRecvError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crosslsa::{Engine, Error, Monitor, Observer};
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
        self.run_with_caller(py, |engine, _| work(engine))
    }

    /// As [`run`](Self::run), for work that calls back into Python.
    pub fn run_with_caller<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Engine, &Caller) -> crosslsa::Result<T> + Send,
    ) -> PyResult<T> {
        self.supervise(py, |pool, engine, watcher| {
            pool.in_place_scope(|scope| {
                let (caller, callbacks) = Caller::new();
                let (sender, outcome) = mpsc::channel();
                scope.spawn(move |_| drop(sender.send(work(&engine, &caller))));
                watcher.wait_for(&outcome, callbacks)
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
            let (caller, callbacks) = Caller::new();
            let (sender, outcome) = mpsc::channel();
            pool.spawn(move || {
                drop(sender.send(work(&engine)));
                drop(caller);
            });
            watcher.wait_for(&outcome, callbacks)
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

type Callback = Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>;

/// The thread that made the call, as the workers see it. It waits until this is dropped.
///
/// The user's code runs there, so that it has its thread's state, and Ctrl-C reaches it.
pub struct Caller(Sender<Callback>);

impl Caller {
    fn new() -> (Self, Receiver<Callback>) {
        let (sender, receiver) = mpsc::channel();
        (Self(sender), receiver)
    }

    /// Has the thread run `callback`. An exception cancels the work, and is then raised as it is.
    pub fn call<T: Send + 'static>(
        &self,
        callback: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> crosslsa::Result<T> {
        let (sender, answer) = mpsc::channel();
        let callback: Callback = Box::new(move |py| callback(py).map(|value| drop(sender.send(value))));
        self.0.send(callback).map_err(|_| Error::Cancelled)?;
        answer.recv().map_err(|_| Error::Cancelled)
    }
}

#[derive(Default)]
struct Watcher {
    cancelled: AtomicBool,
    notices: Mutex<Vec<String>>,
}

impl Watcher {
    /// The outcome of the work, or the exception of a callback or a signal's handler, which cancels the work.
    fn wait_for<T>(&self, outcome: &Receiver<T>, callbacks: Receiver<Callback>) -> PyResult<T> {
        serve(&callbacks).inspect_err(|_| self.cancelled.store(true, Relaxed))?;
        outcome.try_recv().map_err(|_| PyRuntimeError::new_err("a panic"))
    }
}

/// Runs `callbacks` and the handlers of signals, until the work ends.
fn serve(callbacks: &Receiver<Callback>) -> PyResult<()> {
    let start = Instant::now();
    while start.elapsed() < WAKEFUL {
        match callbacks.try_recv() {
            Ok(callback) => Python::attach(callback)?,
            Err(TryRecvError::Empty) => std::thread::yield_now(),
            Err(TryRecvError::Disconnected) => return Ok(()),
        }
    }
    loop {
        match callbacks.recv_timeout(SIGNAL_DELAY) {
            Ok(callback) => Python::attach(callback)?,
            Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())?,
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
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
