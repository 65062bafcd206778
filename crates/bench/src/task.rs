//! What a program lends to its benchmarks: its components, and the task that each evaluator scores.

use std::collections::BTreeMap;
use std::path::Path;

use crosslsa_core::{Error, Evaluator, Monitor, Registry, Result, Spec, Table};
use crosslsa_corpus::{CorpusFiles, Side};
use crosslsa_space::{Settings, Space, StopWords};

use crate::Case;

/// The inputs of a case by name, each as the arguments that a command line would have for it.
pub(crate) type Inputs = BTreeMap<String, Vec<String>>;

/// The components that plans may name.
#[derive(Clone, Copy)]
pub struct Host<'a> {
    /// Built-ins and plugins.
    pub registry: &'a Registry,
    /// Follows the run.
    pub monitor: &'a Monitor,
    /// Reads the values of the axis `stopwords`.
    pub stop_words: fn(&[String]) -> Result<StopWords>,
    /// The task of each evaluator.
    pub tasks: &'static [Task],
}

/// How to get the answers that an evaluator of the registry scores.
#[derive(Clone, Copy, Debug)]
pub struct Task {
    /// The evaluator's name.
    pub evaluator: &'static str,
    /// What it reads: names of the data's files, `space` for [`Trial::space`], or `pipeline` for
    /// [`Trial::settings`]. A task with neither of the two runs once for all the settings of an experiment.
    pub inputs: &'static [&'static str],
    /// Runs the task, and returns a table that ends with the columns of [`Scores`](crosslsa_core::Scores).
    pub run: fn(&Trial) -> Result<Table>,
}

/// One run of a [`Task`].
pub struct Trial<'a> {
    /// The components.
    pub host: Host<'a>,
    /// The evaluator, with the plan's parameters.
    pub evaluator: Spec,
    /// The source of all randomness.
    pub seed: u64,
    pub(crate) case: &'a Case,
    pub(crate) inputs: &'a Inputs,
}

impl Host<'_> {
    /// The task of `evaluator`. Fails unless the registry can build it.
    pub(crate) fn task(&self, evaluator: &Spec) -> Result<&'static Task> {
        self.registry.build::<dyn Evaluator>(evaluator)?;
        self.tasks.iter().find(|task| task.evaluator == evaluator.name).ok_or_else(|| {
            Error::invalid(format!("no task runs for `{}`; give it a line in [commands]", evaluator.name))
        })
    }

    /// `defaults`, changed by the values of `case`.
    pub(crate) fn settings(&self, case: &Case, seed: u64, defaults: Settings) -> Result<Settings> {
        Ok(Settings {
            tokenizer: case.tokenizer.clone().unwrap_or(defaults.tokenizer),
            weighting: case.weighting.clone().unwrap_or(defaults.weighting),
            svd: case.named_backend().cloned(),
            rank: case.rank.unwrap_or(defaults.rank),
            tolerance: case.tolerance.unwrap_or(defaults.tolerance),
            min_df: case.min_df.unwrap_or(defaults.min_df),
            stop_words: (self.stop_words)(case.stopwords.as_slice())?,
            seed,
        })
    }
}

impl Trial<'_> {
    /// `defaults`, changed by the values of the case.
    pub fn settings(&self, defaults: Settings) -> Result<Settings> {
        self.host.settings(self.case, self.seed, defaults)
    }

    /// A plain LSA space of the data's corpus, with the values of the case.
    pub fn space(&self) -> Result<Space> {
        Space::load(self.path("space")?, self.host.registry)
    }

    /// The input `name`, which is one file.
    pub fn path(&self, name: &str) -> Result<&Path> {
        match self.input(name) {
            [path] => Ok(Path::new(path)),
            _ => Err(Error::invalid(format!("files.{name} must be one path"))),
        }
    }

    /// The input `name`, which has a file or a directory for each of two languages.
    pub fn sides(&self, name: &str) -> Result<[Side; 2]> {
        match self.input(name) {
            [source, target] => Ok([source.parse()?, target.parse()?]),
            _ => Err(Error::invalid(format!("files.{name} must be two sides, each LANG=PATH"))),
        }
    }

    /// The input `name`, which is a corpus: sides, or one multilingual file with the languages to take from it.
    pub fn corpus(&self, name: &str) -> Result<CorpusFiles> {
        let mut files = CorpusFiles::default();
        for argument in self.input(name) {
            match argument.strip_prefix("--langs=") {
                Some(tags) => files.languages = tags.split(',').map(str::to_owned).collect(),
                None => files.inputs.push(argument.parse()?),
            }
        }
        Ok(files)
    }

    fn input(&self, name: &str) -> &[String] {
        self.inputs.get(name).map_or(&[], Vec::as_slice)
    }
}
