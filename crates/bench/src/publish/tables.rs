//! Results as rows and columns.

use std::collections::HashMap;
use std::io::{self, Write};

use crosslsa_core::table::guard;
use crosslsa_core::{Cell, Table, row};
use crosslsa_report::shown;

use super::facets::{narrowed, varies};
use super::findings::provenance;
use super::{races, rankings};
use crate::case::Axis;
use crate::{Record, Results, Stage};

/// The columns that follow the axes.
const MEASURES: [&str; 23] = [
    "status",
    "seconds",
    "spread",
    "peak_mib",
    "error",
    "metric",
    "score",
    "low",
    "high",
    "reason",
    "cpu_seconds",
    "load",
    "runs",
    "products",
    "residual",
    "orthogonality",
    "value_error",
    "rows",
    "columns",
    "entries",
    "text_bytes",
    "setting",
    "version",
];
/// How many of them a reader sees first.
const MAIN_MEASURES: usize = 10;

fn cells(record: &Record) -> Vec<Cell> {
    let accuracy = record.accuracy;
    let figure = record.figures.first();
    let axes = Axis::ALL.map(|axis| match record.case.value(axis) {
        Some(value) if axis != Axis::Data => value.parse::<u64>().map_or(Cell::Text(value), Cell::Integer),
        value => value.into(),
    });
    let measures = row![
        record.status.name(),
        record.seconds,
        record.spread,
        record.mebibytes(),
        record.error(),
        figure.map(|figure| &figure.name),
        figure.map(|figure| figure.value),
        figure.and_then(|figure| Some(figure.interval?[0])),
        figure.and_then(|figure| Some(figure.interval?[1])),
        record.reason.as_ref(),
        record.cpu_seconds,
        record.load,
        record.samples.len(),
        record.products,
        accuracy.map(|accuracy| accuracy.residual),
        accuracy.map(|accuracy| accuracy.orthogonality),
        accuracy.map(|accuracy| accuracy.value_error),
        record.rows,
        record.columns,
        record.entries,
        record.text_bytes,
        record.setting.as_ref(),
        record.version.as_ref(),
    ];
    axes.into_iter().chain(measures).collect()
}

impl Results {
    /// A row for each case, with every axis and measure. The columns are the same for every plan.
    pub fn full_table(&self) -> Table {
        Table::new(&[&Axis::ALL.map(Axis::name)[..], &MEASURES].concat(), self.cases.iter().map(cells))
    }

    /// A row for each case, with the axes that vary and the main measures.
    pub fn table(&self) -> Table {
        narrowed(self.full_table(), |column| match Axis::ALL.get(column) {
            Some(&axis) => axis == Axis::Data || varies(&self.cases, axis),
            None => column - Axis::ALL.len() < MAIN_MEASURES,
        })
    }

    /// The table of the page, with one column that names each case; and each case's axes and status, to filter by.
    pub(super) fn explorer(&self) -> [Table; 2] {
        let mut table = narrowed(self.full_table(), |column| column >= Axis::ALL.len());
        table.columns.insert(0, "case".to_owned());
        let mut telling = HashMap::new();
        for (row, Record { case, .. }) in table.rows.iter_mut().zip(&self.cases) {
            let axes = telling.entry(case.stage.name()).or_insert_with(|| self.telling_axes(case.stage));
            row.insert(0, Vec::from_iter(axes.iter().filter_map(|&axis| case.label(axis))).join(", ").into());
        }
        [table, narrowed(self.full_table(), |column| column <= Axis::ALL.len())]
    }

    /// The axes that it takes to name a case of `stage`.
    fn telling_axes(&self, stage: Stage) -> Vec<Axis> {
        let is_telling = |&axis: &Axis| match axis {
            Axis::Stage => varies(&self.cases, axis),
            Axis::Data | Axis::Task => true,
            _ => varies(self.cases.iter().filter(|record| record.case.stage == stage), axis),
        };
        Axis::ALL.into_iter().filter(is_telling).collect()
    }
}

pub(super) fn write_csv(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(&table.columns)?;
    for row in &table.rows {
        writer.write_record(row.iter().map(|cell| match cell {
            Cell::Text(text) => guard(text).into_owned(),
            other => other.to_string(),
        }))?;
    }
    writer.flush()
}

/// The findings and the main table, as GitHub renders them.
pub(super) fn markdown(results: &Results) -> String {
    let mut blocks = vec![format!("# {}", escaped(&results.title)), escaped(&provenance(results))];
    blocks.extend(results.findings().iter().map(|finding| escaped(finding)));
    let pooled = results.pooled();
    let mut tables = vec![("Which backend wins where".to_owned(), races::table(&pooled))];
    tables.extend(rankings::tables(&pooled));
    tables.push(("Every case".to_owned(), results.table()));
    for (title, table) in tables.into_iter().filter(|(_, table)| !table.rows.is_empty()) {
        let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
        let mut lines = vec![line(table.columns.clone()), line(vec!["---".to_owned(); table.columns.len()])];
        lines.extend(
            table.rows.iter().map(|row| line(row.iter().map(|cell| escaped(&shown(cell))).collect())),
        );
        blocks.extend([format!("## {}", escaped(&title)), lines.join("\n")]);
    }
    blocks.join("\n\n") + "\n"
}

fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '\\' | '|' | '*' | '_' | '`' | '[' | ']' | '<' | '>' | '&' | '~' | '$' | '#' => format!("\\{c}"),
        _ if c.is_control() => " ".to_owned(),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}
