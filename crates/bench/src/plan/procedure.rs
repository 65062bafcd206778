//! What the task of a case stands for, and the named inputs that it reads.

use std::path::{Path, PathBuf};

use crosslsa_core::{Error, Result, Spec};

use super::Plan;
use crate::task::Inputs;
use crate::work::Work;
use crate::{Case, Host, Program, Stage, Task};

/// The inputs that a command of their own makes from a corpus.
const RECIPES: [(&str, &str); 2] =
    [("model", "train {corpus} {pipeline} -o {model}"), ("matrix", "matrix {corpus} -o {matrix}")];

/// The arguments of `crosslsa`, divided at spaces, with `{names}` in place of their inputs.
#[derive(Clone, Debug)]
pub(crate) struct Line(Vec<String>);

impl Line {
    pub fn new(text: &str) -> Self {
        Self(text.split_whitespace().map(str::to_owned).collect())
    }

    /// The arguments, with the `inputs` in place of their names.
    pub fn expand(&self, inputs: &Inputs) -> Vec<String> {
        let expand = |word: &String| match placeholder(word).and_then(|name| inputs.get(name)) {
            Some(arguments) => arguments.clone(),
            None => vec![word.clone()],
        };
        self.0.iter().flat_map(expand).collect()
    }
}

fn placeholder(word: &str) -> Option<&str> {
    word.strip_prefix('{')?.strip_suffix('}')
}

/// How a case with a task is run.
#[derive(Clone, Copy)]
pub(crate) enum Procedure<'a> {
    /// One of the plan's commands.
    Command(&'a Line),
    /// The task of an evaluator in the registry.
    Evaluation(&'static Task),
}

impl<'a> Procedure<'a> {
    fn inputs(self) -> Vec<&'a str> {
        match self {
            Self::Command(line) => line.0.iter().filter_map(|word| placeholder(word)).collect(),
            Self::Evaluation(task) => task.inputs.to_vec(),
        }
    }

    pub fn uses(self, name: &str) -> bool {
        self.inputs().contains(&name)
    }

    /// Whether the tokenizer, weighting, rank and so on of a case reach it.
    pub fn takes_settings(self) -> bool {
        ["pipeline", "space", "model"].iter().any(|name| self.uses(name))
    }
}

impl Plan {
    /// Fails unless `task` names one of the plan's commands or, at the stage that scores, an evaluator.
    pub(super) fn check_task(&self, stage: Stage, task: &str, host: Host) -> Result<()> {
        if self.commands.contains_key(task) {
            return Ok(());
        }
        let tasks = if stage == Stage::Eval { host.tasks } else { &[] };
        let evaluators = tasks.iter().map(|task| task.evaluator);
        let name = task.split(':').next().unwrap_or(task);
        if !evaluators.clone().any(|evaluator| evaluator == name) {
            return Err(Error::unknown(
                "task",
                task,
                evaluators.chain(self.commands.keys().map(String::as_str)),
            ));
        }
        host.task(&task.parse()?).map(drop)
    }

    pub(crate) fn procedure(&self, case: &Case) -> Option<Procedure<'_>> {
        let name = case.task.as_ref()?;
        if let Some(line) = self.commands.get(name) {
            return Some(Procedure::Command(line));
        }
        let evaluator: Spec = name.parse().ok()?;
        self.tasks.iter().find(|task| task.evaluator == evaluator.name).map(Procedure::Evaluation)
    }

    /// Each file that must be made before `procedure` runs, with the line that makes it.
    pub(crate) fn recipes(&self, procedure: Procedure, case: &Case, work: &Work) -> Vec<(PathBuf, Line)> {
        let given = self.data[&case.data].arguments(&work.0);
        let needed = RECIPES.iter().filter(|(name, _)| procedure.uses(name) && !given.contains_key(*name));
        needed.map(|(name, recipe)| (work.made(name, case), Line::new(recipe))).collect()
    }

    /// Every input that `case` could read.
    pub(crate) fn inputs_of(&self, case: &Case, work: &Work) -> Inputs {
        let data = &self.data[&case.data];
        let mut inputs = data.arguments(&work.0);
        let mut paths = vec![("output", work.output())];
        if data.is_text() {
            paths.extend(RECIPES.map(|(name, _)| (name, work.made(name, case))));
            paths.push(("space", work.space(case)));
        }
        for (name, path) in paths {
            inputs.entry(name.to_owned()).or_insert(vec![path.display().to_string()]);
        }
        inputs.insert("pipeline".to_owned(), case.flags());
        inputs
    }

    /// Says which input of its task the data of `case` lacks, if any.
    pub(crate) fn lacking(&self, case: &Case) -> Option<String> {
        let known = self.inputs_of(case, &any_work());
        let name = self.procedure(case)?.inputs().into_iter().find(|&name| !known.contains_key(name))?;
        Some(format!("the data `{}` has no `{name}`; give it as files.{name}", case.data))
    }

    /// Fails if `case` has a line that the program would refuse, or that ignores the case's settings.
    pub(super) fn check_line(&self, case: &Case, program: &Program) -> Result<()> {
        let Some(procedure @ Procedure::Command(line)) = self.procedure(case) else { return Ok(()) };
        if !case.flags().is_empty() && !procedure.takes_settings() {
            return Err(Error::invalid(
                "the line needs {pipeline}, {space} or {model} to take the experiment's settings",
            ));
        }
        (program.check)(&line.expand(&self.inputs_of(case, &any_work())))
    }
}

/// Stands for the work directory while a plan is checked.
fn any_work() -> Work {
    Work(Path::new("work").into())
}
