//! The shared stages: text, matrices and spaces, each written once for all the cases that read it.

use std::collections::HashMap;

use crosslsa_core::output::Outputs;
use crosslsa_core::{Error, Result, Segment};
use crosslsa_corpus::matrix::read_stored;

use super::Job;
use super::exchange::write_matrix;
use super::generated::stage_lines;
use super::matrix::Matrix;
use crate::data::distinct;
use crate::{Case, Grid, Host, Stage};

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
        let first = self.data.first.unwrap_or(0);
        let mut numbers = HashMap::new();
        let mut kept = Vec::new();
        for segment in self.data.original().open(host.registry, host.monitor)? {
            let segment = segment?;
            let next = numbers.len();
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
        let mut ranks = distinct(cases.iter().filter_map(|case| case.rank));
        if unreduced {
            // The backend of the `svd` stage may be an outside solver. Neither it nor the rank shapes the matrix.
            settings.svd = None;
            ranks.clear();
        }
        let grid = Grid {
            weightings: distinct(cases.iter().filter_map(|case| case.weighting.clone())),
            ranks,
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
