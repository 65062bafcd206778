//! A plan: the data, the contenders and the limits of a benchmark.

mod experiment;
mod procedure;
mod solver;

use std::collections::{BTreeMap, HashSet};
use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use crosslsa_core::{Error, Result, SvdBackend};
use crosslsa_corpus::Text;
use serde::Deserialize;
use toml::Spanned;

use self::experiment::Experiment;
use self::procedure::Line;
pub(crate) use self::procedure::Procedure;
use self::solver::{Entry, PEERS};
pub(crate) use self::solver::{MatrixFormat, Outside};
use crate::case::{AUTO, CROSSLSA};
use crate::data::{self, Data};
use crate::{Case, Host, Program, Task};

/// The most cases in a plan.
const MOST_CASES: usize = 10_000;

/// A checked plan, with its experiments multiplied out into cases.
#[derive(Clone, Debug)]
pub struct Plan {
    /// Every case, once, in the order of the experiments.
    pub cases: Vec<Case>,
    pub(crate) title: String,
    /// The figure that ranks the cases which have it, in place of their first.
    pub(crate) headline: Option<String>,
    pub(crate) text: String,
    pub(crate) path: PathBuf,
    pub(crate) repeats: usize,
    pub(crate) enough_seconds: f64,
    pub(crate) limits: Limits,
    pub(crate) data: BTreeMap<String, Data>,
    pub(crate) solvers: BTreeMap<String, Outside>,
    /// The interpreter of the usual outside solvers.
    pub(crate) python: String,
    commands: BTreeMap<String, Line>,
    tasks: &'static [Task],
    /// The other programs that can be given the commands.
    pub(crate) programs: BTreeMap<String, PathBuf>,
}

/// What one process may take.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub seconds: f64,
    pub mebibytes: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    title: Option<String>,
    headline: Option<String>,
    python: Option<String>,
    repeats: Option<Spanned<usize>>,
    enough_seconds: Option<Spanned<f64>>,
    time_limit: Option<Spanned<f64>>,
    memory_limit: Option<Spanned<f64>>,
    data: BTreeMap<Spanned<String>, Data>,
    #[serde(default)]
    solvers: BTreeMap<Spanned<String>, Entry>,
    #[serde(default)]
    commands: BTreeMap<String, Spanned<String>>,
    #[serde(default)]
    programs: BTreeMap<Spanned<String>, PathBuf>,
    experiment: Vec<Spanned<Experiment>>,
}

/// The plan's text, to find the line of a mistake in.
struct Source<'a> {
    path: &'a Path,
    text: &'a str,
}

impl Source<'_> {
    fn error(&self, span: Range<usize>, cause: impl Display) -> Error {
        let breaks = self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
        Error::at_line(self.path, 1 + breaks as u64, cause)
    }

    fn within<T: PartialOrd + Display + Copy>(
        &self,
        (key, given): (&str, Option<Spanned<T>>),
        range: RangeInclusive<T>,
        default: T,
    ) -> Result<T> {
        match given {
            Some(value) if range.contains(value.get_ref()) => Ok(value.into_inner()),
            Some(value) => {
                Err(self
                    .error(value.span(), format!("{key} must be from {} to {}", range.start(), range.end())))
            }
            None => Ok(default),
        }
    }
}

impl Plan {
    /// The plan that `bench` runs when it is given none.
    pub fn built_in(host: Host, program: &Program) -> Result<Self> {
        Self::parse(
            Source { path: Path::new("the built-in plan"), text: include_str!("built-in.toml") },
            host,
            program,
        )
    }

    /// Reads a plan, and checks every name, value and command line in it.
    pub fn read(path: &Path, host: Host, program: &Program) -> Result<Self> {
        Self::parse(Source { path, text: &Text::open(path)?.into_string()? }, host, program)
    }

    fn parse(source: Source, host: Host, program: &Program) -> Result<Self> {
        let file: File = toml::from_str(source.text)
            .map_err(|error| source.error(error.span().unwrap_or_default(), error.message()))?;
        let mut plan = Self {
            cases: Vec::new(),
            title: file.title.unwrap_or_else(|| "Benchmark".to_owned()),
            headline: file.headline,
            text: source.text.to_owned(),
            path: source.path.to_owned(),
            repeats: source.within(("repeats", file.repeats), 1..=1000, 5)?,
            enough_seconds: source.within(("enough_seconds", file.enough_seconds), 0.001..=1e6, 10.0)?,
            limits: Limits {
                seconds: source.within(("time_limit", file.time_limit), 0.001..=1e6, 120.0)?,
                mebibytes: source.within(("memory_limit", file.memory_limit), 1.0..=1e8, 8192.0)?,
            },
            data: BTreeMap::new(),
            solvers: BTreeMap::new(),
            python: file.python.unwrap_or_else(|| "python3".to_owned()),
            programs: BTreeMap::new(),
            tasks: host.tasks,
            commands: file
                .commands
                .iter()
                .map(|(name, line)| (name.clone(), Line::new(line.get_ref())))
                .collect(),
        };
        for (name, data) in file.data {
            let data = data.located(plan.directory());
            let data = data.map_err(|cause| source.error(name.span(), format!("data `{name}`: {cause}")))?;
            plan.data.insert(name.into_inner(), data);
        }
        let is_backend = |name: &str| name == AUTO || host.registry.get::<dyn SvdBackend>(name).is_ok();
        for name in PEERS.into_iter().filter(|name| !is_backend(name)) {
            plan.solvers.insert(name.to_owned(), Outside::Peer);
        }
        for (name, entry) in file.solvers {
            let fail = |cause| source.error(name.span(), cause);
            if is_backend(name.get_ref()) {
                return Err(fail(format!("`{name}` is the name of a backend; choose another")));
            }
            let solver = entry.solver().ok_or_else(|| fail(format!("the command of `{name}` is empty")))?;
            plan.solvers.insert(name.into_inner(), solver);
        }
        for (name, path) in file.programs {
            if name.get_ref() == CROSSLSA {
                return Err(
                    source.error(name.span(), format!("`{name}` is this program; choose another name"))
                );
            }
            // Without the dot, a bare name would be sought on the PATH.
            plan.programs
                .insert(name.into_inner(), data::place(&path, &Path::new(".").join(plan.directory())));
        }

        let mut names = HashSet::new();
        for experiment in &file.experiment {
            let room = MOST_CASES - plan.cases.len();
            for case in experiment.get_ref().cases(experiment.span(), room, &plan, &source, host)? {
                let checked = match plan.lacking(&case) {
                    // It becomes a skipped row, which says what to give.
                    Some(_) if experiment.get_ref().has_every_evaluator() => Ok(()),
                    Some(cause) => Err(Error::invalid(cause)),
                    None => plan.check_line(&case, program),
                };
                if let Err(cause) = checked {
                    let own = case.task.as_ref().and_then(|task| file.commands.get(task));
                    return Err(source.error(own.map_or(experiment.span(), Spanned::span), cause));
                }
                if names.insert(case.name()) {
                    plan.cases.push(case);
                }
            }
        }
        Ok(plan)
    }

    /// The plan's file and those of its data.
    pub fn inputs(&self) -> Vec<PathBuf> {
        self.data.values().flat_map(Data::paths).chain([self.path.clone()]).collect()
    }

    /// What the plan's relative paths start from.
    pub(crate) fn directory(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }
}
