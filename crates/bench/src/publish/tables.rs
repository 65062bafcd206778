//! Results as rows and columns.

use std::io::{self, Write};

use crosslsa_core::table::guard;
use crosslsa_core::{Cell, Table, row};

use super::facets::{narrowed, varies};
use super::winners;
use crate::case::Axis;
use crate::{Record, Results};

/// The columns that follow the axes.
const MEASURES: [&str; 18] = [
    "status",
    "seconds",
    "spread",
    "peak_mib",
    "error",
    "metric",
    "score",
    "reason",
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
];
/// How many of them a reader sees first.
const MAIN_MEASURES: usize = 8;

fn cells(record: &Record) -> Vec<Cell> {
    let (accuracy, figure) = (record.accuracy, record.figures.first());
    let axes = Axis::ALL.map(|axis| match record.case.value(axis) {
        Some(value) if axis != Axis::Data => value.parse::<u64>().map_or(Cell::Text(value), Cell::Integer),
        value => value.into(),
    });
    let measures = row![
        record.status.name(),
        record.seconds,
        record.spread,
        record.peak_bytes.map(|bytes| bytes.div_ceil(1 << 20)),
        record.error(),
        figure.map(|figure| &figure.name),
        figure.map(|figure| figure.value),
        record.reason.as_ref(),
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
        self.varied(MAIN_MEASURES)
    }

    /// The axes that vary, and the first `measures`.
    pub(super) fn varied(&self, measures: usize) -> Table {
        narrowed(self.full_table(), |column| match Axis::ALL.get(column) {
            Some(&axis) => axis == Axis::Data || varies(&self.cases, axis),
            None => column - Axis::ALL.len() < measures,
        })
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
    let mut blocks = vec![format!("# {}", escaped(&results.title)), escaped(&results.provenance())];
    blocks.extend(results.findings().iter().map(|finding| escaped(finding)));
    for table in [winners::backends(results), winners::weightings(results), results.table()] {
        let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
        let rows =
            table.rows.iter().map(|row| line(row.iter().map(|cell| escaped(&cell.rounded())).collect()));
        let header = [line(table.columns.clone()), line(vec!["---".to_owned(); table.columns.len()])];
        blocks.extend(
            (!table.rows.is_empty()).then(|| header.into_iter().chain(rows).collect::<Vec<_>>().join("\n")),
        );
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
