//! `index.html`: the findings first, then the charts behind them, then every case.

use crosslsa_core::{Table, row};
use crosslsa_report::Page;

use super::facets::{Charts, group};
use super::{bars, plots, winners};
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

pub(super) fn sections(results: &Results, earlier: &[Results]) -> Vec<Section> {
    let sections = [
        (
            "speed-up",
            "Against outside solvers",
            "Each outside solver runs at the least of its efforts that reaches the tolerance. Every problem has its own scale.",
            bars::speed_up(results),
        ),
        (
            "error",
            "Error against time",
            "Lower and further left is better. The error is the one that the harness measured, and is drawn at 1e-8 if it is smaller. An outside solver's lesser efforts are single runs.",
            plots::accuracy(results),
        ),
        ("seconds", "Time", "The median of the timed runs.", bars::seconds(results)),
        ("rank", "Scaling in rank", "", plots::scaling(results, Axis::Rank)),
        ("size", "Scaling in size", "", plots::scaling(results, Axis::Data)),
        ("threads", "Scaling in threads", "", plots::scaling(results, Axis::Threads)),
        (
            "memory",
            "Peak memory",
            "That of the whole process, with its input and any interpreter.",
            bars::memory(results),
        ),
        ("quality-by-rank", "Task quality by rank", "", plots::quality(results)),
        (
            "quality",
            "Task quality",
            "Each evaluator's headline score. Higher is better.",
            bars::quality(results),
        ),
        (
            "history",
            "History",
            "The runs are numbered as in the table below.",
            plots::history(results, earlier),
        ),
    ];
    sections
        .into_iter()
        .map(|(name, heading, explanation, charts)| Section { name, heading, explanation, charts })
        .collect()
}

pub(super) fn page(results: &Results, earlier: &[Results], sections: &[Section]) -> Page {
    let mut page = results
        .findings()
        .into_iter()
        .fold(Page::new(&results.title), Page::lead)
        .paragraph(results.provenance());
    for (heading, explanation, table) in [
        (
            "Which backend wins where",
            "The fastest of those that reached the tolerance. Other times are multiples of the winner's.",
            winners::backends(results),
        ),
        (
            "Which weighting scores best",
            "Means over the problems that every weighting finished.",
            winners::weightings(results),
        ),
        ("Not counted", "These cases can win nothing, however fast they were.", uncounted(results)),
    ] {
        if !table.rows.is_empty() {
            page = page.heading(heading).paragraph(explanation).table(&table);
        }
    }
    for section in sections.iter().filter(|section| !section.charts.is_empty()) {
        page = page.heading(section.heading);
        if !section.explanation.is_empty() {
            page = page.paragraph(section.explanation);
        }
        page = page.plots(section.charts.iter().map(|(_, chart)| chart.clone()));
    }
    if !earlier.is_empty() {
        let runs = (1usize..).zip(earlier.iter().chain([results]));
        let rows = runs
            .map(|(number, run)| row![number, &run.started, run.commit.as_ref(), run.machine.to_string()]);
        page = page.table(&Table::new(&["run", "started", "commit", "machine"], rows));
    }
    page.heading("Every case")
        .sortable_table(&results.varied(usize::MAX))
        .heading("The plan")
        .code(&results.plan)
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
