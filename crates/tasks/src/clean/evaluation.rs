//! Verdicts against labels.

use std::path::Path;

use crosslsa_core::{Error, Evaluator, Link, Result, Run, Scores, Spec};
use crosslsa_corpus::Records;

use super::Cleaning;
use crate::Context;

impl Context<'_> {
    /// Scores `cleaning` against `labels`, from [`read_labels`]. `evaluator` is `clean` unless given.
    pub fn eval_clean(
        &self,
        cleaning: &Cleaning,
        labels: &[Link],
        evaluator: Option<&Spec>,
    ) -> Result<Scores> {
        let evaluator = self.registry.build::<dyn Evaluator>(evaluator.unwrap_or(&Spec::named("clean")))?;
        let links = cleaning.verdicts().map(|(id, verdict)| link(id, verdict.keep(), verdict.score.into()));
        let sources = cleaning.verdicts().map(|(id, _)| id.to_owned()).collect();
        let targets = [true, false].map(|keep| keep.to_string()).into();
        evaluator.evaluate(&Run { links: links.collect(), sources, targets }, labels)
    }
}

/// Reads a table with the columns `segment` and `keep`. Each row is a link from the first to `true` or `false`.
pub fn read_labels(path: &Path) -> Result<Vec<Link>> {
    let (records, [segment, keep]) = Records::open(path, ["segment", "keep"])?;
    let mut labels = Vec::new();
    for record in records {
        let record = record?;
        let keep = match &*record.get(keep).to_lowercase() {
            "true" | "yes" | "1" => true,
            "false" | "no" | "0" => false,
            "" => continue,
            other => {
                return Err(Error::at_line(
                    path,
                    record.line,
                    format!("keep must be true or false, not `{other}`"),
                ));
            }
        };
        labels.push(link(record.get(segment), keep, 1.0));
    }
    Ok(labels)
}

fn link(id: &str, keep: bool, score: f64) -> Link {
    Link { source: id.to_owned(), target: keep.to_string(), score }
}
