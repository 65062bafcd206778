//! Command lines with `{names}` in place of their inputs.

use std::path::{Path, PathBuf};

use crosslsa_core::{Error, Evaluator, Registry, Result};

use super::Plan;
use crate::job::Work;
use crate::{Case, Program, Stage};

/// The inputs that a command of their own makes from a corpus.
const RECIPES: [(&str, &str); 2] =
    [("model", "train {corpus} {pipeline} -o {model}"), ("matrix", "matrix {corpus} -o {matrix}")];

/// The arguments of `crosslsa`, divided at spaces.
#[derive(Clone, Debug)]
pub(crate) struct Line(Vec<String>);

impl Line {
    pub fn new(text: &str) -> Self {
        Self(text.split_whitespace().map(str::to_owned).collect())
    }

    pub fn uses(&self, name: &str) -> bool {
        self.0.contains(&format!("{{{name}}}"))
    }
}

impl Plan {
    /// Fails unless `task` names one of the plan's commands or, at the stage that scores, an evaluator.
    pub(crate) fn check_task(&self, stage: Stage, task: &str, registry: &Registry) -> Result<()> {
        if self.commands.contains_key(task) {
            return Ok(());
        }
        let evaluators = if stage == Stage::Eval { registry.all::<dyn Evaluator>() } else { &[] };
        let names = evaluators.iter().map(|evaluator| evaluator.description.name.as_str());
        let name = task.split(':').next().unwrap_or(task);
        if !names.clone().any(|other| other == name) {
            return Err(Error::unknown("task", task, names.chain(self.commands.keys().map(String::as_str))));
        }
        let spec = task.parse()?;
        registry.build::<dyn Evaluator>(&spec)?;
        if (self.evaluation)(&spec).is_none() {
            return Err(Error::invalid(format!(
                "the evaluator `{name}` has no usual line; give it one in [commands]"
            )));
        }
        Ok(())
    }

    /// The line that the task of `case` stands for.
    pub(crate) fn line_of(&self, case: &Case) -> Option<Line> {
        let task = case.task.as_ref()?;
        self.commands.get(task).cloned().or_else(|| Some(Line::new(&(self.evaluation)(&task.parse().ok()?)?)))
    }

    pub(crate) fn uses_space(&self, case: &Case) -> bool {
        self.line_of(case).is_some_and(|line| line.uses("space"))
    }

    /// Each file that must be made before `line` runs, with the line that makes it.
    pub(crate) fn recipes(&self, line: &Line, case: &Case, work: &Work) -> Vec<(PathBuf, Line)> {
        let given = self.data[&case.data].arguments(&work.0);
        let needed = RECIPES.iter().filter(|(name, _)| line.uses(name) && !given.contains_key(*name));
        needed.map(|(name, recipe)| (work.made(name, case), Line::new(recipe))).collect()
    }

    /// The arguments of `line` for `case`.
    pub(crate) fn expand(&self, line: &Line, case: &Case, work: &Work) -> Result<Vec<String>> {
        let data = &self.data[&case.data];
        let mut known = data.arguments(&work.0);
        let mut paths = vec![("output", work.output())];
        if data.is_text() {
            paths.extend(RECIPES.map(|(name, _)| (name, work.made(name, case))));
            paths.push(("space", work.space(case)));
        }
        for (name, path) in paths {
            known.entry(name.to_owned()).or_insert(vec![path.display().to_string()]);
        }
        known.insert("pipeline".to_owned(), case.flags());

        let mut arguments = Vec::new();
        for word in &line.0 {
            match word.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
                Some(name) => arguments.extend_from_slice(known.get(name).ok_or_else(|| {
                    let names = known.keys().cloned().collect::<Vec<_>>().join(", ");
                    Error::invalid(format!(
                        "the data `{}` has no `{name}`; add it to its files, or use one of {names}",
                        case.data
                    ))
                })?),
                None => arguments.push(word.clone()),
            }
        }
        Ok(arguments)
    }

    /// Fails if the program would refuse the line of `case`, or if the line ignores the case's settings.
    pub(super) fn check_line(&self, case: &Case, program: &Program) -> Result<()> {
        let Some(line) = self.line_of(case) else { return Ok(()) };
        if !case.flags().is_empty() && !["pipeline", "space", "model"].iter().any(|name| line.uses(name)) {
            return Err(Error::invalid(
                "the line needs {pipeline}, {space} or {model} to take the experiment's settings",
            ));
        }
        (program.check)(&self.expand(&line, case, &Work(Path::new("work").into()))?)
    }
}
