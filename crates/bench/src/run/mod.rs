//! Running a plan: the order of the measurements, and resuming after an interruption.

mod harness;
mod inputs;
mod journal;
mod measure;
mod process;

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crosslsa_core::{Error, Monitor, Result, output};

use self::harness::Harness;
use self::journal::Journal;
use crate::data::distinct;
use crate::work::Work;
use crate::{Case, FILES, Machine, Plan, Program, Record, Results, Stage, Status, machine, publish};

/// The directory, inside the output directory, for the journal and the files that cases share.
const STATE: &str = ".crosslsa-bench";

impl Plan {
    /// Measures every case and [publishes](publish) the results in `directory`. If a run of the same plan,
    /// program and data was interrupted there, this one goes on from its last measurement.
    pub fn run(&self, program: &Program, directory: &Path, monitor: &Monitor) -> Result<Results> {
        output::ensure_usable(&FILES.map(|name| directory.join(name)), &self.inputs())?;
        let state =
            std::path::absolute(directory.join(STATE)).map_err(|cause| Error::io(directory, cause))?;
        let _lock = lock(&state).map_err(|cause| match cause {
            TryLockError::WouldBlock => Error::in_file(directory, "another benchmark is running here"),
            TryLockError::Error(cause) => Error::io(directory, cause),
        })?;
        let machine = Machine::this();
        let started = SystemTime::now();
        let commit = machine::commit();
        let mut journal =
            Journal::open(Work(state.clone()).file("journal", self.identity(program, &machine)))?;
        if !journal.records.is_empty() {
            let finished = journal.records.values().filter(|record| self.is_finished(record)).count();
            monitor.notice(format!(
                "resuming an interrupted run: {finished} of {} cases are finished",
                self.cases.len()
            ));
        }

        let work = Work(state.join("work"));
        for data in distinct(self.cases.iter().map(|case| &case.data)) {
            let cases: Vec<&Case> = self.cases.iter().filter(|case| &case.data == data).collect();
            remove(&work.0)?;
            fs::create_dir(&work.0).map_err(|cause| Error::io(&work.0, cause))?;
            self.run_in_rounds(Harness::new(self, program, &work, &cases), &mut journal, monitor)?;
        }
        remove(&work.0)?;

        let results = Results {
            version: Results::VERSION,
            title: self.title.clone(),
            started: humantime::format_rfc3339_seconds(started).to_string(),
            crosslsa: env!("CARGO_PKG_VERSION").to_owned(),
            commit,
            machine,
            seed: program.seed,
            plan: self.text.clone(),
            cases: self.cases.iter().filter_map(|case| journal.records.remove(&case.name())).collect(),
        };
        // A run that measured nothing, as when the data is missing, must not replace one that did.
        if results.cases.iter().all(|record| record.status == Status::Skipped) {
            journal.close()?;
            let reason = results.cases.iter().find_map(|record| record.reason.as_deref());
            return Err(Error::in_file(
                &self.path,
                format!("no case can run: {}", reason.unwrap_or("there is none")),
            ));
        }
        publish(&results, &[], directory)?;
        journal.close()?;
        Ok(results)
    }

    /// Gives each case one run in turn, so that a change in the machine's load meets all contenders alike.
    fn run_in_rounds(&self, mut harness: Harness, journal: &mut Journal, monitor: &Monitor) -> Result<()> {
        let cases = harness.cases;
        let stage = format!("measuring {}", cases[0].data);
        for round in 0..=self.repeats {
            for (index, case) in cases.iter().enumerate() {
                monitor.step(&stage, round * cases.len() + index, Some((self.repeats + 1) * cases.len()))?;
                let record = match journal.records.get(&case.name()) {
                    None => harness.warm_up(case),
                    Some(record) if self.is_finished(record) || record.samples.len() >= round => continue,
                    Some(record) => harness.repeat(record.clone()),
                };
                journal.save(record)?;
            }
        }
        Ok(())
    }

    fn is_finished(&self, record: &Record) -> bool {
        record.status != Status::Ok
            || record.case.stage == Stage::Eval
            || record.samples.len() >= self.repeats
            || record.samples.iter().sum::<f64>() >= self.enough_seconds
    }

    /// All that must be unchanged for old measurements to stand beside new ones.
    fn identity(&self, program: &Program, machine: &Machine) -> String {
        let files = self.data.values().flat_map(|data| data.paths()).chain(program.plugins.clone());
        let stamp = |path: PathBuf| fs::metadata(path).ok().map(|file| (file.len(), file.modified().ok()));
        let stamps: Vec<_> =
            files.chain(self.programs.values().cloned()).chain([program.path.clone()]).map(stamp).collect();
        format!("{:?}", (&self.text, &self.cases, program.seed, machine, stamps))
    }
}

fn lock(state: &Path) -> Result<File, TryLockError> {
    let file = fs::create_dir_all(state)
        .and_then(|()| File::create(state.join("lock")))
        .map_err(TryLockError::Error)?;
    file.try_lock().map(|()| file)
}

/// Removes a file or directory of the harness's own, if it is there.
fn remove(path: &Path) -> Result<()> {
    let removed = match fs::symlink_metadata(path) {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    };
    removed.map_err(|cause| Error::io(path, cause))
}
