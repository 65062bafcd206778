//! Scoring verdicts against a list of pairs whose answer is known.

use std::collections::HashMap;
use std::path::Path;

use crosslsa_core::{Error, Evaluator, Link, Monitor, Result, Run, Spec, Table, row};
use crosslsa_corpus::{Records, Side};
use crosslsa_space::Settings;

use super::{Options, Spaces, Verdict};
use crate::Context;

/// Two texts, and whether they are known to be parallel.
#[derive(Clone, Debug)]
pub struct Case {
    /// The source and the target.
    pub sides: [Side; 2],
    /// The right answer.
    pub parallel: bool,
}

/// Reads a table with the columns `source`, `target` and `parallel`. A side is `LANG=PATH`, its path
/// taken from the table's own directory.
pub fn read_cases(path: &Path) -> Result<Vec<Case>> {
    let (records, [source, target, parallel]) = Records::open(path, ["source", "target", "parallel"])?;
    let (mut cases, mut seen) = (Vec::new(), HashMap::new());
    for record in records {
        let record = record?;
        let fault = |cause: String| Error::at_line(path, record.line, cause);
        let side = |column: usize| {
            let side: Side = record.get(column).parse().map_err(|error: Error| fault(error.to_string()))?;
            let side = Side { path: path.parent().unwrap_or(path).join(&side.path), ..side };
            if side.path.exists() {
                Ok(side)
            } else {
                Err(fault(format!("{} does not exist", side.path.display())))
            }
        };
        let parallel = match record.get(parallel).to_lowercase().as_str() {
            "true" | "yes" | "1" => true,
            "false" | "no" | "0" => false,
            other => return Err(fault(format!("parallel must be true or false, not `{other}`"))),
        };
        let sides = [side(source)?, side(target)?];
        if let Some(line) = seen.insert(sides.clone().map(|side| side.path), record.line) {
            return Err(fault(format!("this pair is also on line {line}")));
        }
        cases.push(Case { sides, parallel });
    }
    if cases.is_empty() { Err(Error::in_file(path, "it lists no pair of texts")) } else { Ok(cases) }
}

impl Context<'_> {
    /// Judges every case, and scores both the calibrated verdict and the paper's rule.
    pub fn eval_identify(
        &self,
        cases: &[Case],
        evaluator: &Spec,
        options: Options,
        settings: &Settings,
    ) -> Result<Table> {
        let evaluator = self.registry.build::<dyn Evaluator>(evaluator)?;
        let quiet = Context { monitor: &Monitor::default(), ..*self };
        let link = |case: &Case, score| Link {
            source: case.sides[0].to_string(),
            target: case.sides[1].to_string(),
            score,
        };
        let gold: Vec<Link> = cases.iter().map(|case| link(case, f64::from(case.parallel))).collect();
        let names = |name: fn(&Link) -> &String| {
            let mut names: Vec<String> = gold.iter().map(name).cloned().collect();
            names.sort();
            names.dedup();
            names
        };
        let empty = Run {
            links: Vec::new(),
            sources: names(|link| &link.source),
            targets: names(|link| &link.target),
        };
        let (mut calibrated, mut paper, mut short) = (empty.clone(), empty, 0);
        for (done, case) in cases.iter().enumerate() {
            self.monitor.step("judging", done, Some(cases.len()))?;
            let corpora = case.sides.iter().map(|side| quiet.open_side(side)).collect::<Result<_>>()?;
            let comparison = &quiet.identify(corpora, options, settings)?.comparisons[0];
            match comparison.judgement.verdict {
                Verdict::Parallel => calibrated.links.push(link(case, -comparison.judgement.p_value.log10())),
                Verdict::TooShort => short += 1,
                Verdict::NotParallel => {}
            }
            if comparison.paper_rule() {
                paper.links.push(link(case, comparison.max_correlation()));
            }
        }
        if short > 0 {
            self.monitor.notice(format!(
                "{short} of {} pairs are too short to judge, and count as not parallel",
                cases.len()
            ));
        }
        let mut runs = vec![("calibrated", calibrated)];
        if options.spaces != Spaces::None {
            runs.push(("paper", paper));
        }
        let mut table = Table::default();
        for (method, mut run) in runs {
            run.links.sort_by(|a, b| a.source.cmp(&b.source).then(b.score.total_cmp(&a.score)));
            let scores = evaluator.evaluate(&run, &gold)?.table();
            table.columns = [vec!["method".to_owned()], scores.columns].concat();
            table.rows.extend(scores.rows.into_iter().map(|row| [row![method], row].concat()));
        }
        Ok(table)
    }
}
