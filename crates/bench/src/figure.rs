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

    /// The mean of one figure on several problems. They may share their gold items, so the interval is no narrower
    /// than theirs.
    pub(crate) fn mean(figures: &[&Self]) -> Self {
        let count = figures.len() as f64;
        let end = |end: usize| {
            figures.iter().map(|figure| Some(figure.interval?[end] / count)).sum::<Option<f64>>()
        };
        Self {
            name: figures[0].name.clone(),
            value: figures.iter().map(|figure| figure.value).sum::<f64>() / count,
            interval: end(0).zip(end(1)).map(Into::into),
        }
    }

    /// The mean of one figure under several seeds. Their variance is added to that of the gold items.
    pub(crate) fn over_seeds(figures: &[&Self]) -> Self {
        let mut mean = Self::mean(figures);
        if figures.len() > 1 {
            let squares: f64 = figures.iter().map(|figure| (figure.value - mean.value).powi(2)).sum();
            let margin = Z * (squares / (figures.len() - 1) as f64).sqrt();
            let [below, above] = mean.ends().map(|end| (end - mean.value).hypot(margin));
            let widened = [mean.value - below, mean.value + above];
            // Only a share has an interval from its gold items.
            mean.interval =
                Some(if mean.interval.is_some() { widened.map(|end| end.clamp(0.0, 1.0)) } else { widened });
        }
        mean
    }

    /// Whether it is above `other` by so much that their intervals do not meet.
    pub(crate) fn beats(&self, other: &Self) -> bool {
        self.ends()[0] > other.ends()[1]
    }

    fn ends(&self) -> [f64; 2] {
        self.interval.unwrap_or([self.value; 2])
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

    #[test]
    fn seeds_that_disagree_widen_the_interval() {
        let figure =
            |value: f64| Figure { name: String::new(), value, interval: Some([value - 0.03, value + 0.03]) };
        // These three have a standard deviation of 0.04 / Z, and 0.03² + 0.04² = 0.05².
        let [a, b, c] = [0.5 - 0.04 / Z, 0.5, 0.5 + 0.04 / Z].map(figure);
        let [low, high] = Figure::over_seeds(&[&a, &b, &c]).ends();
        assert!((low - 0.45).abs() < 1e-12 && (high - 0.55).abs() < 1e-12);
    }
}
