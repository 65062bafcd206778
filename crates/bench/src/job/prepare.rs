//! The shared stages: text, matrices and spaces, each written once for all the cases that read it.

use std::collections::HashMap;
use std::path::Path;

use crosslsa_core::output::Outputs;
use crosslsa_core::{Error, Result, Segment};
use crosslsa_corpus::matrix::read_stored;

use super::exchange::write_matrix;
use super::matrix::Matrix;
use super::{Host, Job};
use crate::synthetic::ZipfText;
use crate::{Case, Grid, Stage};

impl Job {
    /// Writes the corpus as one file for each language, and with generated text the inputs of every task.
    pub(super) fn write_text(&self, host: Host) -> Result<()> {
        let mut outputs = Outputs::default();
        let segments = match self.data.text {
            Some(recipe) => self.generate(recipe, &mut outputs)?,
            None => self.first_documents(host)?,
        };
        for (index, side) in self.data.sides(&self.work.0, "corpus.txt").iter().enumerate() {
            stage_lines(&mut outputs, &side.path, segments.iter().map(|segment| &segment.texts[index]))?;
        }
        // The ids come last, and so mark the set as whole.
        stage_lines(&mut outputs, &self.work.0.join("ids.txt"), segments.iter().map(Segment::document_id))?;
        outputs.commit()
    }

    fn first_documents(&self, host: Host) -> Result<Vec<Segment>> {
        let (mut numbers, mut kept, first) = (HashMap::new(), Vec::new(), self.data.first.unwrap_or(0));
        for segment in self.data.original().open(host.registry, host.monitor)? {
            let (segment, next) = (segment?, numbers.len());
            if *numbers.entry(segment.document_id().to_owned()).or_insert(next) < first {
                kept.push(segment);
            }
        }
        if numbers.len() < first {
            return Err(Error::invalid(format!(
                "the corpus has {} documents, fewer than {first}",
                numbers.len()
            )));
        }
        Ok(kept)
    }

    /// Stages the task inputs of `recipe`, and returns its corpus.
    fn generate(&self, recipe: ZipfText, outputs: &mut Outputs) -> Result<Vec<Segment>> {
        let (work, text) = (&self.work.0, recipe.generate());
        let held_out = |offset, sentences| {
            ZipfText { seed: recipe.seed.wrapping_add(offset), sentences, ..recipe }.generate()
        };
        let (test, documents) = (held_out(1, 1), held_out(2, recipe.sentences));
        for index in 0..2 {
            let path = |name| self.data.sides(work, name).swap_remove(index).path;
            stage_lines(outputs, &path("test.txt"), &test.sides[index])?;
            stage_lines(outputs, &path("documents.txt"), documents.texts(index))?;
            // A sense is a word of the dictionary with a sentence for its gloss; four senses share a word.
            let senses = test.sides[index].iter().enumerate().map(|(at, gloss)| {
                let link = &text.dictionary[at / 4 % text.dictionary.len()];
                format!("{}\t{}\t{gloss}\t", at + 1, [&link.source, &link.target][index])
            });
            stage_lines(
                outputs,
                &path("lexicon.tsv"),
                ["id\twords\tgloss\texamples".to_owned()].into_iter().chain(senses),
            )?;
        }
        let entries = text.dictionary.iter().map(|link| format!("{}\t{}", link.source, link.target));
        stage_lines(outputs, &work.join("dictionary.tsv"), entries)?;
        stage_lines(
            outputs,
            &work.join("pairs.tsv"),
            (1..=recipe.documents).map(|id| format!("{id}\t{id}")),
        )?;
        text.corpus().collect()
    }

    /// The data's matrix, unless it is text.
    fn given_matrix(&self) -> Result<Option<Matrix>> {
        let data = &self.data;
        Ok(Some(if let Some(path) = &data.matrix {
            read_stored(path.as_ref())?.into()
        } else if let Some(spectrum) = data.spectrum {
            Matrix::Sparse(spectrum.matrix())
        } else if let Some(dense) = data.dense {
            Matrix::Dense(dense.matrix())
        } else if let Some(mesh) = data.mesh {
            Matrix::Sparse(mesh.matrix())
        } else if let Some(graph) = data.graph {
            Matrix::Sparse(graph.matrix())
        } else {
            return Ok(None);
        }))
    }

    pub(super) fn prepare(&self, cases: &[Case], host: Host) -> Result<()> {
        let write = |case: &Case, matrix: Matrix| {
            let matrix = if self.data.transpose { matrix.transposed() } else { matrix };
            write_matrix(&self.work.matrix(case), &matrix)
        };
        if let Some(matrix) = self.given_matrix()? {
            return write(&self.case, matrix);
        }
        let unreduced = self.case.stage == Stage::Svd;
        let mut settings = self.settings(host)?;
        // The backend of the `svd` stage may be an outside solver, and has no part in its matrix.
        settings.svd.take_if(|_| unreduced);
        let grid = Grid {
            weightings: distinct(cases.iter().filter_map(|case| case.weighting.clone())),
            ranks: distinct(cases.iter().filter_map(|case| case.rank).filter(|_| !unreduced)),
            unreduced,
            ..Grid::at(settings)
        };
        grid.run(
            host.registry,
            host.monitor,
            &[()],
            |()| self.open(host),
            |point| {
                let case = Case { weighting: Some(point.weighting.clone()), ..self.case.clone() };
                match point.reduced {
                    Some(reduced) => {
                        reduced.space.save(&self.work.space(&Case { rank: Some(reduced.rank), ..case }))
                    }
                    None => write(&case, Matrix::Sparse(point.weighted.matrix.map(|&weight| weight.into()))),
                }
            },
        )
    }
}

fn distinct<T: PartialEq>(values: impl Iterator<Item = T>) -> Vec<T> {
    values.fold(Vec::new(), |mut kept, value| {
        if !kept.contains(&value) {
            kept.push(value);
        }
        kept
    })
}

fn stage_lines(
    outputs: &mut Outputs,
    path: &Path,
    lines: impl IntoIterator<Item = impl AsRef<str>>,
) -> Result<()> {
    outputs.stage(path, |out| {
        lines.into_iter().try_for_each(|line| writeln!(out, "{}", line.as_ref().replace(['\n', '\r'], " ")))
    })
}
