//! The inputs and the gold data that generated text brings for every task.

use std::collections::HashMap;
use std::path::Path;

use crosslsa_core::output::Outputs;
use crosslsa_core::{Result, Segment};

use super::Job;
use crate::data::gold_file;
use crate::synthetic::{ParallelText, ZipfText};

/// Of the input `rows`, one in this many has the translation of another sentence.
const WRONG_SPACING: usize = 10;
/// So many of its first rows have gold links.
const LINKED_ROWS: usize = 500;

impl Job {
    /// Stages the task inputs of `recipe`, and returns its corpus.
    pub(super) fn generate(&self, recipe: ZipfText, outputs: &mut Outputs) -> Result<Vec<Segment>> {
        let held_out = |offset, sentences| {
            ZipfText { seed: recipe.seed.wrapping_add(offset), sentences, ..recipe }.generate()
        };
        let text = recipe.generate();
        let test = held_out(1, 1);
        let documents = held_out(2, recipe.sentences);
        let mut rows = held_out(3, 1);
        let [_, strangers] = held_out(4, 1).sides;
        for (row, stranger) in strangers.into_iter().enumerate().filter(|&(row, _)| is_wrong(row)) {
            rows.sides[1][row] = stranger;
        }

        let sides = |name| self.data.sides(&self.work.0, name);
        for side in 0..2 {
            stage_lines(outputs, &sides("test.txt")[side].path, &test.sides[side])?;
            stage_lines(outputs, &sides("rows.txt")[side].path, &rows.sides[side])?;
            stage_lines(outputs, &sides("documents.txt")[side].path, documents.texts(side))?;
            stage_lines(outputs, &sides("lexicon.tsv")[side].path, lexicon(&text, &test, side))?;
        }

        let mut cases = vec!["source\ttarget\tparallel".to_owned()];
        for source in ["test.txt", "rows.txt"] {
            for target in ["test.txt", "rows.txt"] {
                cases.push(format!("{}\t{}\t{}", sides(source)[0], sides(target)[1], source == target));
            }
        }
        let count = recipe.documents;
        let gold = [
            (
                "dictionary",
                text.dictionary.iter().map(|link| format!("{}\t{}", link.source, link.target)).collect(),
            ),
            ("pairs", (1..=count).map(|id| format!("{id}\t{id}")).collect()),
            ("cases", cases),
            ("beads", beads(count)),
            ("links", links(&rows)),
            ("labels", labels(count)),
        ];
        for (name, lines) in gold {
            stage_lines(outputs, &gold_file(&self.work.0, name), lines)?;
        }
        text.corpus().collect()
    }
}

fn is_wrong(row: usize) -> bool {
    (row + 1).is_multiple_of(WRONG_SPACING)
}

/// A sense is a word of the dictionary with a sentence for its gloss; four senses share a word.
fn lexicon(text: &ParallelText, glosses: &ParallelText, side: usize) -> Vec<String> {
    let mut lines = vec!["id\twords\tgloss\texamples".to_owned()];
    for (at, gloss) in glosses.sides[side].iter().enumerate() {
        let link = &text.dictionary[at / 4 % text.dictionary.len()];
        lines.push(format!("{}\t{}\t{gloss}\t", at + 1, [&link.source, &link.target][side]));
    }
    lines
}

fn beads(rows: usize) -> Vec<String> {
    let mut lines = vec!["source\ttarget".to_owned()];
    for row in 0..rows {
        let number = row + 1;
        if is_wrong(row) {
            lines.extend([format!("{number}\t"), format!("\t{number}")]);
        } else {
            lines.push(format!("{number}\t{number}"));
        }
    }
    lines
}

fn labels(rows: usize) -> Vec<String> {
    let lines = (0..rows).map(|row| format!("{}\t{}", row + 1, !is_wrong(row)));
    ["segment\tkeep".to_owned()].into_iter().chain(lines).collect()
}

/// A word and its translation are surely linked if each stands once in its sentence, and otherwise possibly.
fn links(rows: &ParallelText) -> Vec<String> {
    let translations: HashMap<&str, &str> =
        rows.dictionary.iter().map(|link| (&*link.source, &*link.target)).collect();
    let line = |row: usize| {
        let [source, target] =
            rows.sides.each_ref().map(|side| Vec::from_iter(side[row].trim_end_matches('.').split(' ')));
        let mut links = Vec::new();
        for (i, word) in source.iter().enumerate() {
            let places = Vec::from_iter((0..target.len()).filter(|&j| target[j] == translations[word]));
            let is_sure = places.len() == 1 && source.iter().filter(|&other| other == word).count() == 1;
            links.extend(places.iter().map(|j| format!("{i}{}{j}", if is_sure { '-' } else { '?' })));
        }
        links.join(" ")
    };
    (0..rows.sides[0].len().min(LINKED_ROWS))
        .map(|row| if is_wrong(row) { String::new() } else { line(row) })
        .collect()
}

pub(super) fn stage_lines(
    outputs: &mut Outputs,
    path: &Path,
    lines: impl IntoIterator<Item = impl AsRef<str>>,
) -> Result<()> {
    outputs.stage(path, |out| {
        lines.into_iter().try_for_each(|line| writeln!(out, "{}", line.as_ref().replace(['\n', '\r'], " ")))
    })
}
