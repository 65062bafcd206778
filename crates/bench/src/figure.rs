//! The scores of a task, with their intervals.

use crosslsa_core::{Cell, Table};
use serde::{Deserialize, Serialize};

/// The 97.5th percentile of the normal law.
const Z: f64 = 1.96;

/// One score of a task.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    /// Such as `precision@1`.
    pub name: String,
    /// Its value.
    pub value: f64,
    /// The ends of its 95% interval, if the number of gold items is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interval: Option<[f64; 2]>,
}

impl Figure {
    /// An evaluator's metrics, without the counts that follow them. Of any other table, the fractional numbers of the
    /// first row.
    pub(crate) fn all_in(table: &Table) -> Vec<Self> {
        if !table.columns.ends_with(&["metric", "at", "value"].map(str::to_owned)) {
            let cells = table.columns.iter().zip(table.rows.first().into_iter().flatten());
            return cells.filter_map(|(name, cell)| Self::new(name.clone(), cell, None)).collect();
        }
        // Several systems may share the table, each with its own count of gold items.
        let used = |wanted: &[Cell]| {
            table.rows.iter().find_map(|row| match &row[..] {
                [system @ .., Cell::Text(metric), _, Cell::Integer(count)]
                    if system == wanted && metric == "used" =>
                {
                    Some(*count)
                }
                _ => None,
            })
        };
        let figure = |row: &Vec<Cell>| {
            let [system @ .., metric, at, value] = &row[..] else { return None };
            let name = Vec::from_iter(system.iter().chain([metric]).map(Cell::to_string)).join(" ");
            let name = if *at == Cell::Empty { name } else { format!("{name}@{at}") };
            Self::new(name, value, used(system))
        };
        table.rows.iter().filter_map(figure).collect()
    }

    /// The figures [in](Self::all_in) what a command printed as TSV.
    pub(crate) fn parse(printed: &str) -> Vec<Self> {
        let cell = |text: &str| match (text.parse(), text.parse()) {
            _ if text.is_empty() => Cell::Empty,
            (Ok(count), _) => Cell::Integer(count),
            (_, Ok(number)) => Cell::Real(number),
            _ => text.into(),
        };
        let mut lines = printed.lines().map(|line| line.split('\t'));
        let columns = Vec::from_iter(lines.next().into_iter().flatten());
        Self::all_in(&Table::new(&columns, lines.map(|line| line.map(cell).collect())))
    }

    fn new(name: String, cell: &Cell, items: Option<u64>) -> Option<Self> {
        match *cell {
            Cell::Real(value) if value.is_finite() => {
                Some(Self { name, value, interval: items.and_then(|items| wilson(value, items)) })
            }
            _ => None,
        }
    }
}

/// Wilson's interval for a `share` of so many independent `items`. No mean of scores from 0 to 1 varies more than a
/// share does, so for a reciprocal rank or an nDCG it errs on the wide side.
fn wilson(share: f64, items: u64) -> Option<[f64; 2]> {
    if items == 0 || !(0.0..=1.0).contains(&share) {
        return None;
    }
    let prior = Z * Z / items as f64;
    let centre = (share + prior / 2.0) / (1.0 + prior);
    let margin = (prior * share * (1.0 - share) + prior * prior / 4.0).sqrt() / (1.0 + prior);
    Some([(centre - margin).clamp(0.0, share), (centre + margin).clamp(share, 1.0)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_the_scores_and_not_the_counts() {
        let names = |table| Figure::parse(table).into_iter().map(|figure| figure.name).collect::<Vec<_>>();
        assert_eq!(
            names("metric\tat\tvalue\nprecision\t1\t1.0\nmrr\t\t0.5\nused\t\t7\n"),
            ["precision@1", "mrr"]
        );
        assert_eq!(names("system\tmetric\tat\tvalue\nlsa\tmrr\t3\t0.5\n"), ["lsa mrr@3"]);
        assert_eq!(names("source\tpassages\tmax_correlation\nen\t12\t0.9\n"), ["max_correlation"]);
    }
}
