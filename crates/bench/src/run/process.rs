//! Running one child process under limits of time and memory.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use crosslsa_core::Error;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
use wait4::Wait4;

use crate::Status;
use crate::plan::Limits;
use crate::results::Usage;

/// How often the limits are checked.
const TICK: Duration = Duration::from_millis(50);
/// Listing all processes is slow enough to disturb a timing, so descendants are sought this seldom.
const TICKS_PER_SEARCH: u32 = 20;
/// The exit status by which a solver says that it cannot run here, as in Automake's tests.
const SKIP: i32 = 77;
/// The most characters of a child's last words that are kept.
const LONGEST_REASON: usize = 300;

/// Why a case ends without a measurement.
#[derive(Clone, Debug)]
pub(super) struct Failure(pub Status, pub String);

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(Status::Failed, error.to_string())
    }
}

/// Runs `command` with its standard output in the file `printed`.
pub(super) fn run(mut command: Command, printed: &Path, limits: Limits) -> Result<Usage, Failure> {
    let said = printed.with_extension("err");
    let create = |path: &Path| File::create(path).map_err(|cause| Error::io(path, cause));
    command.stdin(Stdio::null()).stdout(create(printed)?).stderr(create(&said)?);
    let start = Instant::now();
    let mut child = command.spawn().map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => {
            Failure(Status::Skipped, format!("{} is not installed", command.get_program().display()))
        }
        _ => Error::io(command.get_program(), cause).into(),
    })?;

    let id = Pid::from_u32(child.id());
    let (ended, has_ended) = mpsc::channel::<()>();
    let (used, seconds, stopped) = std::thread::scope(|scope| {
        let watchdog = scope.spawn(move || watch(id, start, limits, has_ended));
        let used = child.wait4();
        let seconds = start.elapsed().as_secs_f64();
        drop(ended);
        (used, seconds, watchdog.join().ok().flatten())
    });
    let used = used.map_err(|cause| Error::io(command.get_program(), cause))?;
    if let Some(failure) = stopped.or_else(|| limits.passed_by(seconds, used.rusage.maxrss)) {
        return Err(failure);
    }
    let said = String::from_utf8_lossy(&fs::read(&said).unwrap_or_default()).into_owned();
    let last = said.lines().rfind(|line| !line.trim().is_empty() && !line.starts_with("note: "));
    let last =
        last.map(|line| line.trim_start_matches("error: ").chars().take(LONGEST_REASON).collect::<String>());
    match used.status.code() {
        Some(0) => Ok(Usage {
            seconds,
            cpu_seconds: (used.rusage.utime + used.rusage.stime).as_secs_f64(),
            peak_bytes: used.rusage.maxrss,
            load: System::load_average().one,
        }),
        Some(SKIP) => Err(Failure(Status::Skipped, last.unwrap_or_else(|| "it cannot run here".to_owned()))),
        Some(_) => Err(Failure(Status::Failed, last.unwrap_or_else(|| used.status.to_string()))),
        None => Err(Failure(
            Status::Crashed,
            format!("{} {}", used.status, last.unwrap_or_default()).trim().to_owned(),
        )),
    }
}

impl Limits {
    fn passed_by(self, seconds: f64, bytes: u64) -> Option<Failure> {
        if (bytes >> 20) as f64 > self.mebibytes {
            Some(Failure(
                Status::OutOfMemory,
                format!("it passed the memory limit of {} MiB", self.mebibytes),
            ))
        } else {
            (seconds > self.seconds)
                .then(|| Failure(Status::Timeout, format!("it passed the time limit of {} s", self.seconds)))
        }
    }
}

/// Waits until the process has ended, or else kills it and its descendants and says why.
fn watch(root: Pid, start: Instant, limits: Limits, has_ended: mpsc::Receiver<()>) -> Option<Failure> {
    let mut system = System::new();
    let mut family = vec![root];
    let mut ticks = 0u32;
    while has_ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
        ticks += 1;
        if ticks.is_multiple_of(TICKS_PER_SEARCH) {
            family = with_descendants(&mut system, root);
        }
        let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&family), true, memory);
        let bytes = family.iter().filter_map(|&id| Some(system.process(id)?.memory())).sum();
        if let Some(failure) = limits.passed_by(start.elapsed().as_secs_f64(), bytes) {
            for id in with_descendants(&mut system, root) {
                if let Some(process) = system.process(id) {
                    process.kill();
                }
            }
            return Some(failure);
        }
    }
    None
}

fn with_descendants(system: &mut System, root: Pid) -> Vec<Pid> {
    system.refresh_processes_specifics(
        ProcessesToUpdate::All,
        true,
        ProcessRefreshKind::nothing().without_tasks(),
    );
    let mut family = vec![root];
    let mut next = 0;
    while let Some(&parent) = family.get(next) {
        family.extend(
            system.processes().values().filter(|one| one.parent() == Some(parent)).map(|one| one.pid()),
        );
        next += 1;
    }
    family
}
