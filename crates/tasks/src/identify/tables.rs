//! The findings as tables.

use crosslsa_core::{Cell, Table, row};

use super::{Comparison, Identification, MATE_THRESHOLD, Spaces, Stretch, Verdict};
use crate::named::named;

/// The table of mates lists this many even when they fall short of the threshold, as the paper's does.
const FEWEST_MATES_SHOWN: usize = 6;

/// The tables of an [`Identification`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Show {
    /// A row for each two texts.
    #[default]
    Verdicts,
    /// The stretches that correspond.
    Spans,
    /// The dimensions that correlate most.
    Mates,
}

named!(Show, "table", { Verdicts => "verdicts", Spans => "spans", Mates => "mates" });

impl Identification {
    /// The table that `show` names.
    pub fn table(&self, show: Show) -> Table {
        match show {
            Show::Verdicts => self.verdicts(),
            Show::Spans => self.spans(),
            Show::Mates => self.mates(),
        }
    }

    /// A row for each two texts.
    pub fn verdicts(&self) -> Table {
        let columns = [
            "parallel",
            "p_value",
            "max_correlation",
            "paper_rule",
            "closeness",
            "low",
            "high",
            "rank",
            "spans",
            "verdict",
        ];
        let has_space = self.options.spaces != Spaces::None;
        self.tabulate(&columns, |comparison| {
            let judgement = &comparison.judgement;
            let closeness = judgement.closeness;
            vec![row![
                judgement.verdict == Verdict::Parallel,
                judgement.p_value,
                has_space.then_some(comparison.max_correlation() as f32),
                has_space.then_some(comparison.paper_rule()),
                closeness.map(|closeness| closeness.score as f32),
                closeness.map(|closeness| closeness.low as f32),
                closeness.map(|closeness| closeness.high as f32),
                self.rank(comparison),
                judgement.spans.len(),
                judgement.verdict.to_string(),
            ]]
        })
    }

    /// The paper's table: the dimensions that correlate most.
    pub fn mates(&self) -> Table {
        self.tabulate(&["source_dimension", "target_dimension", "correlation"], |comparison| {
            let above = comparison.mates.partition_point(|mate| mate.correlation.abs() > MATE_THRESHOLD);
            let shown = comparison.mates.iter().take(above.max(FEWEST_MATES_SHOWN));
            shown.map(|mate| row![mate.dimensions[0], mate.dimensions[1], mate.correlation as f32]).collect()
        })
    }

    /// The stretches that correspond. Words count from 1, and both ends are included.
    pub fn spans(&self) -> Table {
        let fields = ["first_word", "last_word", "first_document", "last_document", "opening"];
        let columns = ["source", "target"].map(|side| fields.map(|field| format!("{side}_{field}"))).concat();
        let cells = |Stretch { words, documents, opening, .. }: &Stretch| {
            row![words.start + 1, words.end, &documents[0], &documents[1], opening]
        };
        self.tabulate(&columns.iter().map(String::as_str).collect::<Vec<_>>(), |comparison| {
            let spans = comparison.judgement.spans.iter();
            spans.map(|span| [cells(&span.source), cells(&span.target)].concat()).collect()
        })
    }

    /// The place of a comparison's target among the translations of its source, the closest first.
    pub fn rank(&self, comparison: &Comparison) -> Option<usize> {
        let own = comparison.judgement.closeness?.score;
        let rivals = self.comparisons.iter().filter(|other| other.source == comparison.source);
        Some(
            1 + rivals
                .filter_map(|other| other.judgement.closeness)
                .filter(|other| other.score > own)
                .count(),
        )
    }

    /// The rows of every comparison, each behind the names of its two texts.
    fn tabulate(&self, columns: &[&str], rows: impl Fn(&Comparison) -> Vec<Vec<Cell>>) -> Table {
        let named = self.comparisons.iter().flat_map(|comparison| {
            let names = row![&self.texts[comparison.source].name, &self.texts[comparison.target].name];
            rows(comparison).into_iter().map(move |row| [names.clone(), row].concat())
        });
        Table::new(&[&["source", "target"], columns].concat(), named)
    }
}
