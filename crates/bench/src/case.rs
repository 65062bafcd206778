//! One thing to measure: a stage, its data, and a value on each axis that bears on it.

use crosslsa_core::{Rank, Shape, Spec};
use serde::{Deserialize, Serialize};

/// The name that a plan gives to the backend that crosslsa chooses by itself.
pub(crate) const AUTO: &str = "auto";
/// The name that a plan gives to the program that runs it.
pub(crate) const CROSSLSA: &str = "crosslsa";

/// What is timed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    /// Files to counts.
    Count,
    /// Counts to the weighted matrix.
    Weigh,
    /// A matrix in memory to its three factors.
    #[default]
    Svd,
    /// Files to a space.
    Train,
    /// A task against gold data. It runs once, for its scores.
    Eval,
    /// A command line, as a whole process.
    Command,
}

/// A way in which cases differ. Its name is the key in a plan and the column in a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    Stage,
    Data,
    Task,
    Tokenizer,
    Stopwords,
    MinDf,
    Weighting,
    Backend,
    Rank,
    Tolerance,
    Threads,
    Program,
    Seed,
}

impl Axis {
    pub const ALL: [Self; 13] = {
        use Axis::*;
        [
            Stage, Data, Task, Tokenizer, Stopwords, MinDf, Weighting, Backend, Rank, Tolerance, Threads,
            Program, Seed,
        ]
    };

    pub fn name(self) -> &'static str {
        [
            "stage",
            "data",
            "task",
            "tokenizer",
            "stopwords",
            "min_df",
            "weighting",
            "backend",
            "rank",
            "tolerance",
            "threads",
            "program",
            "seed",
        ][self as usize]
    }
}

impl Stage {
    pub(crate) fn name(self) -> &'static str {
        ["count", "weigh", "svd", "train", "eval", "command"][self as usize]
    }

    /// Whether a value on `axis` can change what this stage does.
    pub(crate) fn depends_on(self, axis: Axis) -> bool {
        match axis {
            Axis::Task => matches!(self, Self::Eval | Self::Command),
            Axis::Program => self == Self::Command,
            Axis::Weighting => self != Self::Count,
            Axis::Backend | Axis::Rank | Axis::Tolerance | Axis::Seed => {
                !matches!(self, Self::Count | Self::Weigh)
            }
            _ => true,
        }
    }

    /// The axis whose values compete at this stage.
    pub(crate) fn contenders(self) -> Axis {
        match self {
            Self::Count => Axis::Tokenizer,
            Self::Weigh | Self::Eval => Axis::Weighting,
            Self::Svd | Self::Train => Axis::Backend,
            Self::Command => Axis::Program,
        }
    }
}

/// One row of the results, before it is measured. An axis without a value is left to the command that
/// runs, or has no bearing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Case {
    /// What is timed.
    pub stage: Stage,
    /// The plan's name for the data.
    pub data: String,
    /// The evaluator, or the plan's name for the command line.
    pub task: Option<String>,
    /// The tokenizer.
    pub tokenizer: Option<Spec>,
    /// `none`, `auto` or a file.
    pub stopwords: Option<String>,
    /// The minimum document frequency.
    pub min_df: Option<usize>,
    /// The weighting.
    pub weighting: Option<Spec>,
    /// A registered backend, `auto`, or an outside solver.
    pub backend: Option<Spec>,
    /// The rank.
    pub rank: Option<Rank>,
    /// The per-vector error to reach.
    pub tolerance: Option<f64>,
    /// The number of threads.
    pub threads: usize,
    /// `crosslsa`, or the plan's name for another program that takes the same command line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub program: Option<String>,
    /// The seed, in place of the run's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
}

impl Case {
    /// A name that no other case has, and that is the same in every run.
    pub fn name(&self) -> String {
        Axis::ALL.iter().filter_map(|&axis| self.label(axis)).collect::<Vec<_>>().join("/")
    }

    pub(crate) fn value(&self, axis: Axis) -> Option<String> {
        match axis {
            Axis::Stage => Some(self.stage.name().to_owned()),
            Axis::Data => Some(self.data.clone()),
            Axis::Task => self.task.clone(),
            Axis::Tokenizer => self.tokenizer.as_ref().map(Spec::to_string),
            Axis::Stopwords => self.stopwords.clone(),
            Axis::MinDf => self.min_df.map(|count| count.to_string()),
            Axis::Weighting => self.weighting.as_ref().map(Spec::to_string),
            Axis::Backend => self.backend.as_ref().map(Spec::to_string),
            Axis::Rank => self.rank.map(String::from),
            Axis::Tolerance => self.tolerance.map(|tolerance| format!("{tolerance:e}")),
            Axis::Threads => Some(self.threads.to_string()),
            Axis::Program => self.program.clone(),
            Axis::Seed => self.seed.map(|seed| seed.to_string()),
        }
    }

    /// The value on `axis`, behind a key where it would not explain itself.
    pub(crate) fn label(&self, axis: Axis) -> Option<String> {
        let value = self.value(axis)?;
        Some(match axis {
            Axis::Rank => format!("k={value}"),
            Axis::Tolerance => format!("tol={value}"),
            Axis::Stopwords | Axis::MinDf | Axis::Threads | Axis::Seed => format!("{}={value}", axis.name()),
            _ => value,
        })
    }

    /// A text that two cases share exactly if they differ on no axis but the `ignored` ones.
    pub(crate) fn key(&self, ignored: &[Axis]) -> String {
        format!("{:?}", Axis::ALL.map(|axis| if ignored.contains(&axis) { None } else { self.value(axis) }))
    }

    /// The number of triplets that this case asks of a matrix.
    pub(crate) fn triplets(&self, shape: Shape) -> usize {
        self.rank.map_or(1, |rank| rank.of(shape.short()))
    }

    /// The backend, unless the choice is left to crosslsa.
    pub(crate) fn named_backend(&self) -> Option<&Spec> {
        self.backend.as_ref().filter(|spec| spec.name != AUTO)
    }

    /// The pipeline flags that give a command this case's values.
    pub(crate) fn flags(&self) -> Vec<String> {
        let flags = [
            ("tokenizer", self.value(Axis::Tokenizer)),
            ("stopwords", self.value(Axis::Stopwords)),
            ("min-df", self.value(Axis::MinDf)),
            ("weighting", self.value(Axis::Weighting)),
            ("svd", self.named_backend().map(Spec::to_string)),
            ("rank", self.value(Axis::Rank)),
            ("tol", self.value(Axis::Tolerance)),
        ];
        flags.into_iter().filter_map(|(flag, value)| Some(format!("--{flag}={}", value?))).collect()
    }
}
