//! Dividing the records into the sets that one chart or one row compares, and naming those.

use std::collections::HashMap;

use crosslsa_core::{Cell, Table};
use crosslsa_report::{Chart, Style};

use crate::case::Axis;
use crate::{Record, Results};

/// Charts, each with the title that its file is named after.
pub(super) type Charts = Vec<(String, Chart)>;

/// `table` with only the columns that `keep` accepts, by their index, and that are not empty.
pub(super) fn narrowed(table: Table, keep: impl Fn(usize) -> bool) -> Table {
    let filled = |column: &usize| table.rows.iter().any(|row| row[*column] != Cell::Empty);
    let kept: Vec<usize> = (0..table.columns.len()).filter(|&column| keep(column)).filter(filled).collect();
    Table {
        columns: kept.iter().map(|&column| table.columns[column].clone()).collect(),
        rows: table.rows.iter().map(|row| kept.iter().map(|&column| row[column].clone()).collect()).collect(),
    }
}

/// The records in groups of equal `key`, in the order of their first members.
pub(super) fn group<'a>(
    records: impl IntoIterator<Item = &'a Record>,
    key: impl Fn(&Record) -> String,
) -> Vec<Vec<&'a Record>> {
    let mut places = HashMap::new();
    let mut groups: Vec<Vec<_>> = Vec::new();
    for record in records {
        let place = *places.entry(key(record)).or_insert(groups.len());
        if place == groups.len() {
            groups.push(Vec::new());
        }
        groups[place].push(record);
    }
    groups
}

/// Whether the `records` have more than one value on `axis`.
pub(super) fn varies<'a>(records: impl IntoIterator<Item = &'a Record>, axis: Axis) -> bool {
    let mut values = records.into_iter().filter_map(|record| record.case.value(axis));
    values.next().is_some_and(|first| values.any(|value| value != first))
}

/// Records that differ only in their contender, and on the axes that a chart spreads out.
pub(super) struct Facet<'a> {
    /// What tells it from the other facets of its stage.
    pub title: String,
    pub records: Vec<&'a Record>,
}

impl Record {
    /// The axis on which this case competes: its stage's, unless the case has no value there.
    fn contender_axis(&self) -> Axis {
        let axis = self.case.stage.contenders();
        if self.case.value(axis).is_some() { axis } else { Axis::Task }
    }

    pub(super) fn contender(&self) -> String {
        self.case.value(self.contender_axis()).unwrap_or_default()
    }

    /// Data whose names differ only after the last hyphen are sizes of one thing.
    pub(super) fn family(&self) -> &str {
        self.case.data.rsplit_once('-').map_or(&self.case.data, |(family, _)| family)
    }
}

impl Results {
    /// The records that `keep` accepts, in facets that spread over `spread`.
    pub(super) fn facets(&self, spread: &[Axis], keep: impl Fn(&Record) -> bool) -> Vec<Facet<'_>> {
        let kept: Vec<&Record> = self.cases.iter().filter(|record| keep(record)).collect();
        let free = |record: &Record| [spread, &[record.contender_axis()]].concat();
        let place = |record: &'_ Record| {
            if spread.contains(&Axis::Data) { record.family().to_owned() } else { record.case.data.clone() }
        };
        // For each stage, the axes that tell its facets apart. The data has its own place in a title.
        let mut telling = HashMap::new();
        for stage in group(kept.iter().copied(), |record| record.case.stage.name().to_owned()) {
            let peers = |axis| if axis == Axis::Stage { &kept } else { &stage };
            let mut axes = Vec::from(Axis::ALL);
            axes.retain(|&axis| axis != Axis::Data && varies(peers(axis).iter().copied(), axis));
            telling.insert(stage[0].case.stage.name(), axes);
        }
        let groups = group(kept, |record| place(record) + &record.case.key(&free(record)));
        let facet = |records: Vec<_>| {
            let first: &Record = records[0];
            let named = telling[first.case.stage.name()].iter().filter(|axis| !free(first).contains(axis));
            let labels = named.filter_map(|&axis| first.case.label(axis));
            Facet { title: [place(first)].into_iter().chain(labels).collect::<Vec<_>>().join(", "), records }
        };
        groups.into_iter().map(facet).collect()
    }

    /// One style for each contender, the same in every chart.
    pub(super) fn styles(&self) -> impl Fn(&Record) -> Style + use<> {
        let mut places = HashMap::new();
        for stage in group(&self.cases, |record| record.contender_axis().name().to_owned()) {
            for (index, same) in group(stage, Record::contender).iter().enumerate() {
                places.insert((same[0].contender_axis().name(), same[0].contender()), index);
            }
        }
        move |record| {
            Style::nth(
                places.get(&(record.contender_axis().name(), record.contender())).copied().unwrap_or(0),
            )
        }
    }
}
