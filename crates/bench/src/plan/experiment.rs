//! One `[[experiment]]`: values for each axis, multiplied out into cases.

use std::ops::Range;

use crosslsa_core::{Error, Evaluator, Kind, Registry, Result, Spec, SvdBackend, Tokenizer, Weighting};
use crosslsa_space::{Settings, Solver};
use serde::Deserialize;
use toml::{Spanned, Value};

use super::{MOST_CASES, Plan, Procedure, Source};
use crate::case::{AUTO, Axis, CROSSLSA};
use crate::data::locate;
use crate::{Case, Host, Stage};

/// One value, or a list of them.
type Values = Option<Spanned<Value>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Experiment {
    #[serde(default)]
    stage: Stage,
    data: Values,
    #[serde(alias = "evaluator", alias = "command")]
    task: Values,
    tokenizer: Values,
    stopwords: Values,
    min_df: Values,
    weighting: Values,
    #[serde(alias = "svd")]
    backend: Values,
    rank: Values,
    #[serde(alias = "tol")]
    tolerance: Values,
    threads: Values,
    program: Values,
    seed: Values,
}

impl Experiment {
    /// Whether its tasks are `*`, alone or in a list.
    pub fn has_every_evaluator(&self) -> bool {
        let is_star = |value: &Value| value.as_str() == Some("*");
        let tasks = self.task.as_ref().map(Spanned::get_ref);
        tasks.is_some_and(|tasks| {
            is_star(tasks) || tasks.as_array().is_some_and(|list| list.iter().any(is_star))
        })
    }

    /// Every combination of the values, of which there may be `room` at most.
    pub fn cases(
        &self,
        span: Range<usize>,
        room: usize,
        plan: &Plan,
        source: &Source,
        host: Host,
    ) -> Result<Vec<Case>> {
        let stage = self.stage;
        // The contenders come last, so that those for one problem stand together.
        let axes = [
            (Axis::Data, &self.data),
            (Axis::Task, &self.task),
            (Axis::Tokenizer, &self.tokenizer),
            (Axis::Stopwords, &self.stopwords),
            (Axis::MinDf, &self.min_df),
            (Axis::Rank, &self.rank),
            (Axis::Tolerance, &self.tolerance),
            (Axis::Threads, &self.threads),
            (Axis::Weighting, &self.weighting),
            (Axis::Backend, &self.backend),
            (Axis::Program, &self.program),
            (Axis::Seed, &self.seed),
        ];
        let mut cases = vec![Case { stage, threads: rayon::current_num_threads(), ..Case::default() }];
        for (axis, given) in axes {
            let fail =
                |cause: String| source.error(given.as_ref().map_or(span.clone(), Spanned::span), cause);
            let values = match (given, axis) {
                (Some(_), _) if !stage.depends_on(axis) => {
                    return Err(fail(format!("the {} stage has no {}", stage.name(), axis.name())));
                }
                (Some(given), _) => texts(given.get_ref(), axis, host),
                (None, Axis::Data) => plan.data.keys().cloned().collect(),
                (None, Axis::Task) if stage.depends_on(axis) => {
                    return Err(fail(format!(
                        "the {} stage needs a task: an evaluator, or a name from [commands]",
                        stage.name()
                    )));
                }
                (None, _) => continue,
            };
            if values.is_empty() {
                return Err(fail(format!("{} has no value", axis.name())));
            } else if cases.len() * values.len() > room {
                return Err(fail(format!("a plan may have {MOST_CASES} cases at most; split it")));
            }
            let widened =
                cases.iter().flat_map(|case| values.iter().map(|text| plan.with(case, axis, text, host)));
            cases = widened.collect::<Result<_>>().map_err(|error| fail(error.to_string()))?;
        }
        cases
            .into_iter()
            .map(|case| plan.completed(case).map_err(|cause| source.error(span.clone(), cause)))
            .collect()
    }
}

/// The values as they would be typed, with `*` replaced by every registered name.
fn texts(value: &Value, axis: Axis, host: Host) -> Vec<String> {
    fn names<T: Kind + ?Sized>(registry: &Registry) -> Vec<String> {
        registry.all::<T>().iter().map(|component| component.description.name.clone()).collect()
    }
    let registry = host.registry;
    match (value, value.as_str(), axis) {
        (Value::Array(values), ..) => values.iter().flat_map(|value| texts(value, axis, host)).collect(),
        (_, Some("*"), Axis::Tokenizer) => names::<dyn Tokenizer>(registry),
        (_, Some("*"), Axis::Weighting) => names::<dyn Weighting>(registry),
        (_, Some("*"), Axis::Backend) => names::<dyn SvdBackend>(registry),
        (_, Some("*"), Axis::Task) => {
            let mut evaluators = names::<dyn Evaluator>(registry);
            evaluators.retain(|name| host.tasks.iter().any(|task| task.evaluator == name));
            evaluators
        }
        (_, Some(text), _) => vec![text.to_owned()],
        _ => vec![value.to_string()],
    }
}

impl Plan {
    /// `case` with the value `text` on `axis`.
    fn with(&self, case: &Case, axis: Axis, text: &str, host: Host) -> Result<Case> {
        let mut case = case.clone();
        let whole = |most: usize| {
            let count = text.parse().ok().filter(|count| (1..=most).contains(count));
            count.ok_or_else(|| {
                Error::invalid(format!("{} must be a whole number from 1 to {most}, not {text}", axis.name()))
            })
        };
        match axis {
            Axis::Stage => {}
            Axis::Data if self.data.contains_key(text) => case.data = text.to_owned(),
            Axis::Data => return Err(Error::unknown("data", text, self.data.keys())),
            Axis::Task => {
                self.check_task(case.stage, text, host)?;
                case.task = Some(text.to_owned());
            }
            Axis::Tokenizer => case.tokenizer = Some(buildable::<dyn Tokenizer>(text, host.registry)?),
            Axis::Stopwords => {
                let words = if ["none", "auto"].contains(&text) {
                    text.to_owned()
                } else {
                    locate(text, self.directory())?
                };
                (host.stop_words)(std::slice::from_ref(&words))?;
                case.stopwords = Some(words);
            }
            Axis::MinDf => case.min_df = Some(whole(u32::MAX as usize)?),
            Axis::Weighting => case.weighting = Some(buildable::<dyn Weighting>(text, host.registry)?),
            Axis::Backend => case.backend = Some(self.backend(case.stage, text, host.registry)?),
            Axis::Rank => case.rank = Some(text.parse()?),
            Axis::Tolerance => {
                let tolerance =
                    text.parse().map_err(|_| Error::invalid(format!("the tolerance {text} is no number")))?;
                case.tolerance = Some(Solver::new(host.registry, None, tolerance, 0)?.tolerance);
            }
            Axis::Seed => {
                let cause = || Error::invalid(format!("a seed must be a whole number from 0, not {text}"));
                case.seed = Some(text.parse().map_err(|_| cause())?);
            }
            Axis::Threads if text == "all" => {}
            Axis::Threads => case.threads = whole(1024)?,
            Axis::Program if text == CROSSLSA || self.programs.contains_key(text) => {
                case.program = Some(text.to_owned());
            }
            Axis::Program => {
                let others = self.programs.keys().map(String::as_str);
                return Err(Error::unknown("program", text, others.chain([CROSSLSA])));
            }
        }
        Ok(case)
    }

    fn backend(&self, stage: Stage, text: &str, registry: &Registry) -> Result<Spec> {
        let spec: Spec = text.parse()?;
        let outside = self.solvers.contains_key(&spec.name);
        let registered =
            registry.all::<dyn SvdBackend>().iter().map(|backend| backend.description.name.as_str());
        if outside && stage != Stage::Svd {
            Err(Error::invalid(format!("the outside solver {text} can join only the svd stage")))
        } else if registered.clone().any(|name| name == spec.name) {
            buildable::<dyn SvdBackend>(text, registry)
        } else if !outside && spec.name != AUTO {
            Err(Error::unknown(
                "backend",
                &spec.name,
                registered.chain([AUTO]).chain(self.solvers.keys().map(String::as_str)),
            ))
        } else if spec.settings.is_empty() {
            Ok(spec)
        } else {
            Err(Error::invalid(format!("{} takes no parameters", spec.name)))
        }
    }

    /// `case` with the defaults spelled out, so that results say what ran. A command keeps its own.
    fn completed(&self, mut case: Case) -> Result<Case> {
        let defaults = Settings::default();
        let is_text = self.data[&case.data].is_text();
        if !is_text && !matches!(case.stage, Stage::Svd | Stage::Command) {
            return Err(Error::invalid(format!(
                "the {} stage needs text, and `{}` is a matrix",
                case.stage.name(),
                case.data
            )));
        }
        match self.procedure(&case) {
            Some(procedure @ Procedure::Evaluation(_)) if !procedure.takes_settings() => {
                let Case { stage, data, task, threads, seed, .. } = case;
                return Ok(Case { stage, data, task, threads, seed, ..Case::default() });
            }
            Some(procedure) if !procedure.uses("space") => return Ok(case),
            _ => {}
        }
        if is_text {
            case.tokenizer.get_or_insert(defaults.tokenizer);
            if case.stage.depends_on(Axis::Weighting) {
                case.weighting.get_or_insert(defaults.weighting);
            }
        } else {
            case = Case { tokenizer: None, stopwords: None, min_df: None, weighting: None, ..case };
        }
        if case.stage.depends_on(Axis::Rank) {
            case.backend.get_or_insert(Spec::named(AUTO));
            case.rank.get_or_insert(defaults.rank);
            case.tolerance.get_or_insert(defaults.tolerance);
        }
        Ok(case)
    }
}

fn buildable<T: Kind + ?Sized>(text: &str, registry: &Registry) -> Result<Spec> {
    let spec = text.parse()?;
    registry.build::<T>(&spec)?;
    Ok(spec)
}
