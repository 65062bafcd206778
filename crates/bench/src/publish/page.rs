//! `index.html`: the findings first, then the tables and the charts behind them.

use crosslsa_core::{Table, row};
use crosslsa_report::Page;

use super::facets::{Charts, group, narrowed};
use super::findings::{findings, provenance, warning};
use super::{bars, plots, races, rankings, terms};
use crate::case::Axis;
use crate::{Results, Status};

/// The charts under one heading.
pub(super) struct Section {
    /// What their file names start with.
    pub name: &'static str,
    heading: &'static str,
    explanation: &'static str,
    pub charts: Charts,
}

/// The charts of the last of some pooled `runs`.
pub(super) fn sections(runs: &[Results]) -> Vec<Section> {
    let results = &runs[runs.len() - 1];
    let sections = [
        (
            "speed-up",
            "Against outside solvers",
            "crosslsa is auto where the plan has it, and else its fastest backend. Each outside solver runs \
             at the cheapest of its settings that reaches the tolerance. Every problem has its own scale.",
            bars::speed_up(results),
        ),
        (
            "error",
            "Error against time",
            "Lower and further left is better; the grey line joins the points that nothing beats in both. \
             An error below 1e-8 is drawn there. An outside solver has a point for each setting that was \
             tried.",
            plots::accuracy(results),
        ),
        ("seconds", "Time", "The median of the timed runs.", bars::seconds(results)),
        (
            "rank",
            "Scaling in rank",
            "Time against the number of singular values. Both axes are logarithmic.",
            plots::scaling(results, Axis::Rank),
        ),
        (
            "size",
            "Scaling in size",
            "Time against the size of the data. Both axes are logarithmic.",
            plots::scaling(results, Axis::Data),
        ),
        (
            "threads",
            "Scaling in threads",
            "Time against the number of threads. Both axes are logarithmic.",
            plots::scaling(results, Axis::Threads),
        ),
        (
            "memory",
            "Peak memory",
            "That of the whole process, with its input and any interpreter.",
            bars::memory(results),
        ),
        (
            "quality-by-rank",
            "Task quality by rank",
            "The headline score against the number of dimensions. Higher is better.",
            plots::quality(results),
        ),
        (
            "quality",
            "Task quality",
            "Each evaluator's headline score, with its 95% interval where that is known. Higher is better.",
            bars::quality(results),
        ),
        ("history", "History", "The runs are numbered as in the table below.", plots::history(results, runs)),
    ];
    sections
        .into_iter()
        .map(|(name, heading, explanation, charts)| Section { name, heading, explanation, charts })
        .collect()
}

/// The page of `results`, which is the last of the `runs` before their seeds were pooled.
pub(super) fn page(results: &Results, runs: &[Results], sections: &[Section]) -> Page {
    let pooled = &runs[runs.len() - 1];
    let mut page = warning(results).into_iter().fold(Page::new(&results.title), Page::warning);
    page = findings(results).into_iter().fold(page, Page::lead).note(provenance(results)).contents();

    let winners = races::table(pooled);
    if !winners.rows.is_empty() {
        page = page.heading("Which backend wins where").paragraph(races::RULE).table(&winners);
    }
    let weightings = rankings::tables(pooled);
    if !weightings.is_empty() {
        page = page.heading("Which weighting scores best").paragraph(rankings::RULE);
        page = weightings.iter().fold(page, |page, (task, table)| page.subheading(task).table(table));
    }
    let uncounted = uncounted(results);
    if !uncounted.rows.is_empty() {
        page = page.heading("Not counted").paragraph("These cases can win nothing, however fast they were.");
        page = page.table(&uncounted);
    }
    let [cases, keys] = results.explorer();
    page = page.heading("Every case").explorer(&cases, &keys);
    page = page.heading("What the terms mean").terms(terms::used_by(&[cases.columns, keys.columns].concat()));

    for section in sections.iter().filter(|section| !section.charts.is_empty()) {
        page = page.heading(section.heading).paragraph(section.explanation);
        page = page.plots(section.charts.iter().map(|(_, chart)| chart.clone()));
    }
    if runs.len() > 1 {
        let rows = (1usize..).zip(runs).map(|(number, run)| {
            let times = run.doubt().map(|_| "doubtful");
            row![number, &run.started, run.commit.as_ref(), run.load(), times, run.machine.to_string()]
        });
        let table = Table::new(&["run", "started", "commit", "load", "times", "machine"], rows);
        page = page.table(&narrowed(table, |_| true));
    }
    page.heading("The plan").code(&results.plan)
}

/// A row for each contender and reason.
fn uncounted(results: &Results) -> Table {
    let records = results.cases.iter().filter(|record| record.status != Status::Ok);
    let rows = group(records, |record| format!("{:?}", (record.contender(), &record.reason)))
        .into_iter()
        .map(|same| {
            let cases =
                if let [only] = same[..] { only.name.clone() } else { format!("{} cases", same.len()) };
            row![same[0].contender(), same[0].status.name(), same[0].reason.as_ref(), cases]
        });
    Table::new(&["contender", "status", "reason", "where"], rows)
}
