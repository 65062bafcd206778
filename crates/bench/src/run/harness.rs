//! The child processes of one data set: what each is told, and what it answers.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crosslsa_core::{Error, SvdRequest};
use serde::de::DeserializeOwned;

use super::process::{self, Failure};
use super::remove;
use crate::job::{Order, Reply, read_shape};
use crate::plan::{Limits, MatrixFormat, Outside, Procedure};
use crate::results::Usage;
use crate::work::Work;
use crate::{Case, Figure, Job, Plan, Program, Status};

/// How much more than a case its preparation and scoring may take, and their least limits.
const UNMEASURED_FACTOR: f64 = 10.0;
const LEAST_LIMITS: Limits = Limits { seconds: 600.0, mebibytes: 8192.0 };
/// How the usual libraries learn their number of threads.
const THREAD_VARIABLES: [&str; 5] = [
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "RAYON_NUM_THREADS",
];

/// Runs the cases of one data set.
pub(super) struct Harness<'a> {
    pub plan: &'a Plan,
    program: &'a Program,
    pub work: &'a Work,
    pub cases: &'a [&'a Case],
    /// The shared files that could not be made.
    pub unmade: HashMap<PathBuf, Failure>,
}

impl<'a> Harness<'a> {
    pub fn new(plan: &'a Plan, program: &'a Program, work: &'a Work, cases: &'a [&'a Case]) -> Self {
        Self { plan, program, work, cases, unmade: HashMap::new() }
    }

    /// One run. Its seconds are those of the stage, which for a command line is the whole process.
    pub(super) fn run(&self, case: &Case, effort: usize, scored: bool) -> Result<(Usage, Reply), Failure> {
        remove(&self.work.output())?;
        let run = |command| process::run(command, &self.printed(), self.plan.limits);
        if let Some(procedure) = self.plan.procedure(case) {
            let inputs = self.plan.inputs_of(case, self.work);
            let arguments = match procedure {
                Procedure::Command(line) => line.expand(&inputs),
                Procedure::Evaluation(_) => self.job(case, Order::Evaluate(inputs))?,
            };
            let other = case.program.as_ref().and_then(|name| self.plan.programs.get(name));
            return Ok((run(self.command(other, case, case.threads, &arguments))?, Reply::default()));
        }
        let usage = run(match self.solver(case) {
            Some(solver) => self.outside(solver, case, effort)?,
            None => self.command(None, case, case.threads, &self.job(case, Order::Measure { scored })?),
        })?;
        match self.answer::<Reply>()? {
            reply if reply.seconds > 0.0 => {
                let cpu_seconds = reply.cpu_seconds.unwrap_or(usage.cpu_seconds);
                Ok((Usage { seconds: reply.seconds, cpu_seconds, ..usage }, reply))
            }
            _ => Err(Failure(Status::Failed, "its seconds are not above zero".to_owned())),
        }
    }

    /// The scores that the last run of `case` gave.
    pub(super) fn figures(&self, case: &Case) -> Result<Vec<Figure>, Failure> {
        match self.plan.procedure(case) {
            Some(Procedure::Evaluation(_)) => self.answer(),
            _ => Ok(Figure::parse(&self.read_printed())),
        }
    }

    pub(super) fn solver(&self, case: &Case) -> Option<&'a Outside> {
        self.plan.solvers.get(&case.backend.as_ref()?.name)
    }

    fn seed(&self, case: &Case) -> u64 {
        case.seed.unwrap_or(self.program.seed)
    }

    /// `COMMAND MATRIX DIRECTORY RANK TOLERANCE SEED EFFORT`, in the plan's directory.
    fn outside(&self, solver: &Outside, case: &Case, effort: usize) -> Result<Command, Error> {
        let output = self.work.output();
        fs::create_dir(&output).map_err(|cause| Error::io(&output, cause))?;
        let home = self.plan.directory().join(".");
        let home = std::path::absolute(&home).map_err(|cause| Error::io(&home, cause))?;
        let start = |program: &str| {
            let is_path = Path::new(program).components().count() > 1;
            Command::new(if is_path { home.join(program) } else { program.into() })
        };
        let csr = self.work.matrix(case);
        let mut command;
        match solver {
            Outside::Peer => {
                command = start(&self.plan.python);
                command.arg(self.work.peers()).args(case.backend.as_ref().map(|peer| &peer.name)).arg(&csr);
            }
            Outside::Own { command: words, matrix } => {
                command = start(&words[0]);
                command.args(&words[1..]).arg(match matrix {
                    MatrixFormat::Csr => csr.clone(),
                    MatrixFormat::Mtx => self.work.market(case),
                });
            }
        }
        command.current_dir(&home).arg(output).args([
            case.triplets(read_shape(&csr)?).to_string(),
            case.tolerance.unwrap_or(SvdRequest::TOLERANCE).to_string(),
            self.seed(case).to_string(),
            effort.to_string(),
        ]);
        command.envs(THREAD_VARIABLES.map(|name| (name, case.threads.to_string())));
        command.env("CROSSLSA_CENTER", if self.plan.data[&case.data].center { "1" } else { "0" });
        Ok(command)
    }

    /// crosslsa, or the `other` program, with `arguments`, the plugins of this run and the seed of `case`.
    fn command(&self, other: Option<&PathBuf>, case: &Case, threads: usize, arguments: &[String]) -> Command {
        let mut command = Command::new(other.unwrap_or(&self.program.path));
        command.args([
            "--quiet",
            "--format=tsv",
            &format!("--threads={threads}"),
            &format!("--seed={}", self.seed(case)),
        ]);
        for plugin in &self.program.plugins {
            command.arg("--plugin").arg(plugin);
        }
        command.args(arguments);
        command
    }

    /// Writes a job down, and returns the arguments that have it done.
    fn job(&self, case: &Case, order: Order) -> Result<Vec<String>, Error> {
        let data = self.plan.data[&case.data].clone();
        let job = Job { order, case: case.clone(), data, work: self.work.clone(), seed: self.seed(case) };
        let path = self.work.0.join("job.json");
        crosslsa_core::output::write(&path, |out| Ok(serde_json::to_writer(out, &job)?))?;
        Ok(vec!["bench".to_owned(), "job".to_owned(), path.display().to_string()])
    }

    /// Has a job done that is not itself measured.
    pub(super) fn run_job<T: DeserializeOwned>(&self, case: &Case, order: Order) -> Result<T, Failure> {
        self.unmeasured(case, &self.job(case, order)?)?;
        self.answer()
    }

    /// Runs crosslsa on all threads, and under generous limits.
    pub(super) fn unmeasured(&self, case: &Case, arguments: &[String]) -> Result<(), Failure> {
        let limits = Limits {
            seconds: LEAST_LIMITS.seconds.max(UNMEASURED_FACTOR * self.plan.limits.seconds),
            mebibytes: LEAST_LIMITS.mebibytes.max(UNMEASURED_FACTOR * self.plan.limits.mebibytes),
        };
        process::run(
            self.command(None, case, rayon::current_num_threads(), arguments),
            &self.printed(),
            limits,
        )
        .map(drop)
    }

    fn printed(&self) -> PathBuf {
        self.work.0.join("printed")
    }

    fn read_printed(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.printed()).unwrap_or_default()).into_owned()
    }

    /// The last line of JSON that the child printed. Numerical libraries may print others around it.
    fn answer<T: DeserializeOwned>(&self) -> Result<T, Failure> {
        let answer = self.read_printed().lines().rev().find_map(|line| serde_json::from_str(line).ok());
        answer.ok_or_else(|| {
            Failure(Status::Failed, r#"it printed no line such as {"seconds": 1.5}"#.to_owned())
        })
    }
}
