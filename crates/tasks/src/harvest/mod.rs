//! From a pile of files in any languages to a translation memory of two.
//!
//! ```text
//! read -> sort -> deduplicate -> pair -> strip -> align -> trim -> clean
//! ```
//!
//! `steps` only hands the output of each to the next, and counts.

mod steps;
mod summary;
mod trim;

use std::path::Path;

use crosslsa_core::output::Outputs;
use crosslsa_core::{Cell, Result, Segment, Table, row};
use crosslsa_corpus::{Input, Layout};
use crosslsa_space::Space;

pub use self::summary::Step;
use crate::Context;
use crate::clean::Reason;

/// What is written beside the texts of a unit. Only a rejected one has the last.
const FIELDS: [&str; 4] = ["source_file", "target_file", "score", "reason"];

/// How to harvest.
#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    /// A model of the two languages, which helps `pair`, `align` and `clean`.
    pub model: Option<&'a Space>,
    /// The fewest words in the source of a unit. A word by itself has too many translations to be worth looking up.
    pub min_words: usize,
    /// Draws the aligner's decoys.
    pub seed: u64,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self { model: None, min_words: 2, seed: 0 }
    }
}

/// A sentence with its translation.
#[derive(Clone, Debug, PartialEq)]
pub struct Unit {
    /// The two texts, with their codes. Its id counts from 1.
    pub segment: Segment,
    /// The place of its two files in [`Harvest::files`].
    pub files: usize,
    /// What `clean` scored it, from 0 to 1.
    pub score: f32,
}

/// A translation memory, and how it came about.
#[derive(Clone, Debug, Default)]
pub struct Harvest {
    /// The two language tags.
    pub languages: [String; 2],
    /// The names of the documents that translate each other.
    pub files: Vec<[String; 2]>,
    /// In the order of `files`, and of their text.
    pub units: Vec<Unit>,
    /// Those that `clean` refused.
    pub rejected: Vec<(Unit, Reason)>,
    /// Each step that ran. They end at the first that leaves nothing to go on with.
    pub steps: Vec<Step>,
}

impl Harvest {
    /// `step unit in out dropped`.
    pub fn table(&self) -> Table {
        summary::table(&self.steps)
    }

    /// The two texts of each unit under their languages, then `source_file target_file score`.
    pub fn memory(&self) -> Table {
        let columns =
            Vec::from_iter(self.languages.iter().map(String::as_str).chain(FIELDS.into_iter().take(3)));
        let texts = |unit: &Unit| row![&*unit.segment.written(0), &*unit.segment.written(1)];
        Table::new(&columns, self.units.iter().map(|unit| [texts(unit), self.fields(unit)].concat()))
    }

    /// Writes the units to `memory`, and those that `clean` refused to `rejected`: both files, or neither. Each is
    /// TMX, TSV or JSONL, by its extension.
    pub fn save(&self, memory: Option<&Path>, rejected: Option<&Path>) -> Result<()> {
        let mut outputs = Outputs::default();
        let layout = Layout { languages: &self.languages, has_documents: false, fields: &FIELDS[..3] };
        if let Some(path) = memory {
            layout.stage(
                &mut outputs,
                path,
                self.units.iter().map(|unit| (&unit.segment, self.fields(unit))),
            )?;
        }
        if let Some(path) = rejected {
            let cells = |unit, reason: &Reason| [self.fields(unit), row![reason.to_string()]].concat();
            let units = self.rejected.iter().map(|(unit, reason)| (&unit.segment, cells(unit, reason)));
            Layout { fields: &FIELDS, ..layout }.stage(&mut outputs, path, units)?;
        }
        outputs.commit()
    }

    /// What was found, in a sentence.
    pub fn summary(&self) -> String {
        match self.steps.last() {
            Some(last) if self.units.is_empty() => {
                format!("no unit is found: nothing is left to go on with after the step `{}`", last.name)
            }
            _ if self.files.len() == 1 => format!("{} units from one pair of documents", self.units.len()),
            _ => format!("{} units from {} pairs of documents", self.units.len(), self.files.len()),
        }
    }

    fn fields(&self, unit: &Unit) -> Vec<Cell> {
        let [source, target] = &self.files[unit.files];
        row![source, target, unit.score]
    }
}

impl Context<'_> {
    /// The translation memory of two `languages` that `inputs` hold. Each is a file or a folder in any languages, or
    /// one whose language is given.
    pub fn harvest(&self, inputs: &[Input], languages: [&str; 2], options: &Options) -> Result<Harvest> {
        let harvest = steps::run(self, inputs, languages, options)?;
        self.monitor.notice(harvest.summary());
        Ok(harvest)
    }
}
