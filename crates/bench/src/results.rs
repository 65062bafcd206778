//! `results.json`. Its schema is `results.schema.json`, beside this crate's manifest.

use std::path::{Path, PathBuf};

use crosslsa_core::{Error, Result};
use crosslsa_corpus::Text;
use serde::{Deserialize, Serialize};

use crate::{Accuracy, Case, Figure, Machine, Status};

/// The load that the harness and an idle system may add to that of the cases.
const SPARE_LOAD: f64 = 0.5;

/// One run of a plan.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Results {
    /// The version of this format.
    pub version: u64,
    /// The plan's title.
    pub title: String,
    /// When the run began or was last resumed, in UTC, as RFC 3339.
    pub started: String,
    /// The program's version.
    pub crosslsa: String,
    /// The commit that was checked out in the working directory.
    pub commit: Option<String>,
    /// What it ran on.
    pub machine: Machine,
    /// The seed of the cases that have none of their own.
    pub seed: u64,
    /// The plan's text.
    pub plan: String,
    /// One for each case of the plan.
    pub cases: Vec<Record>,
}

/// What was measured of one case.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Record {
    /// See [`Case::name`].
    pub name: String,
    /// The case.
    #[serde(flatten)]
    pub case: Case,
    /// Whether the backend is an outside solver.
    pub outside: bool,
    /// How it ended.
    pub status: Status,
    /// Why, unless it is `Ok`.
    pub reason: Option<String>,
    /// The median of the samples.
    pub seconds: Option<f64>,
    /// Their interquartile range.
    pub spread: Option<f64>,
    /// The seconds of each timed run.
    pub samples: Vec<f64>,
    /// The median of the processor times.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cpu_seconds: Option<f64>,
    /// The processor time of each timed run: user and system, on all threads.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cpu_samples: Vec<f64>,
    /// The machine's highest one-minute load average at the end of a timed run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub load: Option<f64>,
    /// The most resident memory of the whole process, in any timed run.
    pub peak_bytes: Option<u64>,
    /// Products of a vector with A or Aᵀ, by the solver's own count.
    pub products: Option<u64>,
    /// The solver's account of its settings; for `auto`, the backend that was chosen.
    pub setting: Option<String>,
    /// What an outside solver gave as its version.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// The harness's scores of the factors.
    pub accuracy: Option<Accuracy>,
    /// The warm-up runs of a solver, by rising effort. The last effort is the one timed.
    pub attempts: Vec<Attempt>,
    /// An evaluator's scores, the headline one first.
    pub figures: Vec<Figure>,
    /// The matrix's rows.
    pub rows: Option<usize>,
    /// Its columns.
    pub columns: Option<usize>,
    /// Its stored entries.
    pub entries: Option<usize>,
    /// The size of the corpus's files.
    pub text_bytes: Option<u64>,
}

/// One scored run of a solver.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attempt {
    /// See [`Record::setting`].
    pub setting: Option<String>,
    /// What it took.
    pub seconds: f64,
    /// See [`Accuracy::error`].
    pub error: Option<f64>,
}

/// What one run took.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Usage {
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub peak_bytes: u64,
    /// The machine's one-minute load average when it ended.
    pub load: f64,
}

/// The value that `share` of the `samples` lie below.
fn quantile(samples: &[f64], share: f64) -> Option<f64> {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    let at = share * sorted.len().checked_sub(1)? as f64;
    Some(sorted[at as usize] + at.fract() * (sorted[at.ceil() as usize] - sorted[at as usize]))
}

impl Record {
    pub(crate) fn new(case: Case, outside: bool) -> Self {
        Self { name: case.name(), case, outside, ..Self::default() }
    }

    pub(crate) fn add_sample(&mut self, usage: Usage) {
        self.samples.push(usage.seconds);
        self.cpu_samples.push(usage.cpu_seconds);
        self.peak_bytes = self.peak_bytes.max(Some(usage.peak_bytes));
        self.load = Some(usage.load.max(self.load.unwrap_or(0.0)));
        self.summarise();
    }

    /// Sets the medians and the spread from the samples.
    pub(crate) fn summarise(&mut self) {
        let quartiles = quantile(&self.samples, 0.25).zip(quantile(&self.samples, 0.75));
        self.seconds = quantile(&self.samples, 0.5);
        self.spread = quartiles.map(|(lower, upper)| upper - lower);
        self.cpu_seconds = quantile(&self.cpu_samples, 0.5);
    }

    /// The median time, if the case counts.
    pub(crate) fn time(&self) -> Option<f64> {
        if self.status == Status::Ok { self.seconds } else { None }
    }

    pub(crate) fn error(&self) -> Option<f64> {
        Some(self.accuracy?.error)
    }

    /// The peak memory, rounded up as every table and chart shows it.
    pub(crate) fn mebibytes(&self) -> Option<u64> {
        Some(self.peak_bytes?.div_ceil(1 << 20))
    }
}

impl Results {
    /// The version of the format that this program reads and writes.
    pub const VERSION: u64 = 1;

    /// `path`, or the `results.json` in it if it is a directory.
    pub fn file(path: &Path) -> PathBuf {
        if path.is_dir() { path.join("results.json") } else { path.to_owned() }
    }

    /// Reads the [`file`](Self::file) of `path`.
    pub fn read(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        let path = &Self::file(path);
        let text = Text::open(path)?.into_string()?;
        let refuse = |cause: serde_json::Error| {
            Error::in_file(path, format!("not the results of `crosslsa bench`: {cause}"))
        };
        match serde_json::from_str(&text).map_err(refuse)? {
            Versioned { version: Self::VERSION } => serde_json::from_str(&text).map_err(refuse),
            Versioned { version } => Err(Error::in_file(
                path,
                format!("its format is version {version}, and this program reads version {}", Self::VERSION),
            )),
        }
    }

    /// The highest load during any case, if the run recorded it.
    pub(crate) fn load(&self) -> Option<f64> {
        self.cases.iter().filter_map(|record| record.load).reduce(f64::max)
    }

    /// Says why its times are doubtful, if the load was more than the machine's cores or its own threads explain.
    pub fn doubt(&self) -> Option<String> {
        let cores = self.machine.cores;
        let own = self.cases.iter().map(|record| record.case.threads).fold(cores, usize::max);
        let load = self.load().filter(|&load| load > own as f64 + SPARE_LOAD)?;
        Some(format!("the load reached {load:.1} on {cores} cores, so other programs competed for them"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_and_the_spread_ignore_an_outlier() {
        let mut record = Record::default();
        for seconds in [3.0, 90.0, 1.0, 4.0, 2.0] {
            record.add_sample(Usage { seconds, peak_bytes: seconds as u64, ..Usage::default() });
        }
        assert_eq!((record.seconds, record.spread, record.peak_bytes), (Some(3.0), Some(2.0), Some(90)));
    }
}
