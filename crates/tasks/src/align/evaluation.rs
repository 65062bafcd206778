//! Beads against the right ones. Each side of a bead is written `DOCUMENT:1,2`.

use std::path::Path;

use crosslsa_core::{Evaluator, Link, Result, Run, Scores, Spec};
use crosslsa_corpus::Records;

use super::{Alignment, Bead, Document, numbers};
use crate::Context;

impl Context<'_> {
    /// Scores `alignment` against `gold`, from [`read_gold`]. `evaluator` is `align` unless given.
    pub fn eval_align(
        &self,
        alignment: &Alignment,
        gold: &[Link],
        evaluator: Option<&Spec>,
    ) -> Result<Scores> {
        let evaluator = self.registry.build::<dyn Evaluator>(evaluator.unwrap_or(&Spec::named("align")))?;
        let link = |(document, bead): (&Document, &Bead)| {
            let [source, target] =
                bead.sentences.clone().map(|run| format!("{}:{}", document.segment.id, numbers(run)));
            Link { source, target, score: bead.probability.into() }
        };
        let ids = Vec::from_iter(alignment.documents.iter().map(|document| document.segment.id.clone()));
        evaluator.evaluate(
            &Run { links: alignment.beads().map(link).collect(), sources: ids.clone(), targets: ids },
            gold,
        )
    }
}

/// Reads a table of beads with the columns `source`, `target` and, for more than two files, `document`.
pub fn read_gold(path: &Path) -> Result<Vec<Link>> {
    let (mut records, columns) = Records::open(path, ["source", "target"])?;
    let documents = records.column("document");
    let mut links = Vec::new();
    while let Some(record) = records.next().transpose()? {
        let document = documents.map_or("1", |column| record.get(column));
        let [source, target] = columns.map(|column| {
            let cell = record.get(column);
            let numbers = cell.split([',', ' ']).filter(|number| !number.is_empty());
            match numbers.map(str::parse).collect::<Result<Vec<std::num::NonZeroUsize>, _>>() {
                Ok(mut numbers) => {
                    numbers.sort_unstable();
                    Ok(format!(
                        "{document}:{}",
                        Vec::from_iter(numbers.iter().map(ToString::to_string)).join(",")
                    ))
                }
                Err(_) => {
                    Err(records.error(&record, format!("`{cell}` is not a list of sentence numbers from 1")))
                }
            }
        });
        links.push(Link { source: source?, target: target?, score: 1.0 });
    }
    Ok(links)
}
