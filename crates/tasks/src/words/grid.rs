//! The word mapping experiment of Margaretha and Manurung, and its Table 3.

use crosslsa_core::{Corpus, Error, Link, Rank, Result, Scores, Spec, Table, row};
use crosslsa_space::{Grid, Point, Settings, StopWords};

use super::collections::Collections;
use super::{EvalOptions, Mapper, Options};
use crate::Context;

/// The paper's collections, in document pairs.
pub const SIZES: [usize; 3] = [100, 500, 1000];
/// Full rank needs no decomposition: it is `freq`.
const PERCENTAGES: [f64; 3] = [10.0, 25.0, 50.0];
const TOPS: [usize; 4] = [1, 10, 50, 100];

/// One cell of the grid.
#[derive(Clone, Debug, PartialEq)]
pub struct Measurement {
    /// Document pairs in the collection.
    pub size: usize,
    /// The rank of `lsa`; full for `freq`.
    pub rank: Rank,
    /// `kept` or `removed`.
    pub stop_words: String,
    /// The weighting.
    pub weighting: Spec,
    /// How many candidates of each word count.
    pub top: usize,
    /// Mean precision over the usable entries.
    pub precision: f64,
    /// Mean recall over the usable entries.
    pub recall: f64,
    /// The number of usable entries.
    pub entries: usize,
}

/// Every cell of the grid.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GridScores {
    /// In the order in which they were measured.
    pub cells: Vec<Measurement>,
}

impl GridScores {
    /// Tables 3(a) to (e): for each value of a variable, the means over all the other variables.
    pub fn table(&self) -> Table {
        type Label = fn(&Measurement) -> String;
        let variables: [(&str, &str, Label); 5] = [
            ("3(a)", "collection", |cell| cell.size.to_string()),
            ("3(b)", "rank", |cell| cell.rank.to_string()),
            ("3(c)", "stop words", |cell| cell.stop_words.clone()),
            ("3(d)", "weighting", |cell| cell.weighting.name.clone()),
            ("3(e)", "top", |cell| cell.top.to_string()),
        ];
        // The paper lists full rank last.
        let (freq, lsa): (Vec<_>, Vec<_>) = self.cells.iter().partition(|cell| cell.rank == Rank::FULL);
        let mut rows = Vec::new();
        for (table, variable, label) in variables {
            let mut values = Vec::new();
            for value in lsa.iter().chain(&freq).map(|cell| label(cell)) {
                if !values.contains(&value) {
                    values.push(value);
                }
            }
            rows.extend(values.into_iter().map(|value| {
                let mean = |cells: &[&Measurement], metric: fn(&Measurement) -> f64| {
                    let figures: Vec<f64> =
                        cells.iter().filter(|cell| label(cell) == value).map(|cell| metric(cell)).collect();
                    (!figures.is_empty()).then(|| figures.iter().sum::<f64>() / figures.len() as f64)
                };
                let both = |cells| row![mean(cells, |cell| cell.precision), mean(cells, |cell| cell.recall)];
                [row![table, variable, &value], both(&freq), both(&lsa)].concat()
            }));
        }
        let columns =
            ["table", "variable", "value", "freq_precision", "freq_recall", "lsa_precision", "lsa_recall"];
        Table::new(&columns, rows)
    }
}

impl Context<'_> {
    /// Scores `freq` and `lsa` on nested random collections of `sizes` documents, at three ranks, with
    /// stop words kept and removed, and under three weightings. Each matrix is decomposed once.
    ///
    /// The stop words are those of `settings`.
    pub fn words_grid(
        &self,
        corpus: Corpus,
        settings: &Settings,
        options: &Options,
        sizes: &[usize],
        dictionary: &[Link],
        scoring: &EvalOptions,
    ) -> Result<GridScores> {
        let direction = options.direction(corpus.languages())?;
        let removed = settings.stop_words.clone();
        removed.languages(corpus.languages())?;
        let collections = Collections::draw(corpus, settings.seed)?;
        let largest = collections.largest();
        if let Some(size) = sizes.iter().find(|size| !(2..=largest).contains(size)) {
            return Err(Error::invalid(format!(
                "a collection of {size} cannot be drawn: sizes run from 2 to the corpus's {largest} documents"
            )));
        }
        let grid = Grid {
            stop_words: vec![("kept".into(), StopWords::default()), ("removed".into(), removed)],
            // With no scaling of documents, as the paper mentions none.
            weightings: vec![
                Spec::named("none"),
                Spec::named("log-entropy"),
                "tfidf:normalize=false".parse()?,
            ],
            ranks: PERCENTAGES.map(Rank::Percent).into(),
            unreduced: true,
            ..Grid::at(settings.clone())
        };

        let mut cells = Vec::new();
        let visit = |point: Point<usize>| {
            let (rank, mapper) = match point.reduced {
                None => (Rank::FULL, Mapper::freq(point.weighted, direction)),
                Some(reduced) => (reduced.rank, Mapper::lsa(reduced.space, direction)),
            };
            let scores = self.eval_words(&mapper, dictionary, scoring)?;
            if point.reduced.is_none() && *point.weighting == grid.weightings[0] {
                let (size, words, used) = (point.data, point.stop_words, scores.used);
                self.monitor.notice(format!("{size} documents, stop words {words}: {used} usable entries"));
            }
            for top in TOPS {
                cells.push(Measurement {
                    size: *point.data,
                    rank,
                    stop_words: point.stop_words.to_owned(),
                    weighting: point.weighting.clone(),
                    top,
                    precision: metric(&scores, "precision", top)?,
                    recall: metric(&scores, "recall", top)?,
                    entries: scores.used,
                });
            }
            Ok(())
        };
        grid.run(self.registry, self.monitor, sizes, |&size| Ok(collections.of(size)), visit)?;
        Ok(GridScores { cells })
    }
}

fn metric(scores: &Scores, name: &str, top: usize) -> Result<f64> {
    let found = scores.metrics.iter().find(|metric| metric.name == name && metric.at == Some(top));
    let missing =
        || Error::invalid(format!("the grid needs {name} at {top}, which this evaluator does not give"));
    found.map(|metric| metric.value).ok_or_else(missing)
}
