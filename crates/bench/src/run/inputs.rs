//! Making what a case reads, once for all the cases that share it.

use std::path::PathBuf;

use crosslsa_core::output;

use super::harness::Harness;
use super::process::Failure;
use crate::case::Axis;
use crate::job::{Order, read_shape};
use crate::plan::{MatrixFormat, Outside};
use crate::{Case, Stage, Status};

/// The reference values are at least this accurate, and a hundred times more so than any case must be.
const REFERENCE_TOLERANCE: f64 = 1e-6;

impl Harness<'_> {
    /// Makes every input of `case` that does not exist yet.
    pub(super) fn make_inputs(&mut self, case: &Case) -> Result<(), Failure> {
        let Self { plan, work, .. } = *self;
        let data = &plan.data[&case.data];
        if let Some(reason) = data.missing().or_else(|| plan.lacking(case)) {
            return Err(Failure(Status::Skipped, reason));
        }
        if data.is_written() {
            self.make("text", work.0.join("ids.txt"), |harness| harness.run_job(case, Order::Text))?;
        }
        if case.stage == Stage::Svd {
            let others =
                [Axis::Weighting, Axis::Backend, Axis::Rank, Axis::Tolerance, Axis::Threads, Axis::Seed];
            self.make("matrix", work.matrix(case), |harness| {
                harness.prepare(case, &others, |case| work.matrix(case))
            })?;
        }
        match self.solver(case) {
            Some(Outside::Peer) => self.make("adapter", work.peers(), |_| {
                Ok(output::write(&work.peers(), |out| out.write_all(include_bytes!("../peers.py")))?)
            })?,
            Some(Outside::Own { matrix: MatrixFormat::Mtx, .. }) => {
                self.make("matrix", work.market(case), |harness| harness.run_job(case, Order::Market))?;
            }
            _ => {}
        }
        let Some(procedure) = plan.procedure(case) else { return Ok(()) };
        if procedure.uses("space") {
            let others = [Axis::Weighting, Axis::Rank, Axis::Task, Axis::Threads, Axis::Program];
            self.make("space", work.space(case), |harness| {
                harness.prepare(case, &others, |case| work.space(case))
            })?;
        }
        for (path, recipe) in plan.recipes(procedure, case, work) {
            self.make("input", path, |harness| {
                harness.unmeasured(case, &recipe.expand(&plan.inputs_of(case, work)))
            })?;
        }
        Ok(())
    }

    /// Finds the true values of the matrix of `case`, for the largest rank that any case asks of it.
    pub(super) fn make_reference(&mut self, case: &Case) -> Result<(), Failure> {
        self.make("reference", self.work.reference(case), |harness| {
            let matrix = harness.work.matrix(case);
            let shape = read_shape(&matrix)?;
            let sharing = harness
                .cases
                .iter()
                .filter(|other| other.stage == Stage::Svd && harness.work.matrix(other) == matrix);
            let ranks =
                sharing.clone().map(|case| case.triplets(shape)).filter(|&rank| rank <= shape.short());
            let tolerances = sharing.filter_map(|case| case.tolerance).map(|tolerance| tolerance / 100.0);
            let tolerance = tolerances.fold(REFERENCE_TOLERANCE, f64::min);
            harness.run_job(case, Order::Reference { count: ranks.max().unwrap_or(0) + 1, tolerance })
        })
    }

    /// Calls `make` unless `path` exists, or it has failed before.
    fn make(
        &mut self,
        what: &str,
        path: PathBuf,
        make: impl FnOnce(&Self) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        if !path.exists()
            && !self.unmade.contains_key(&path)
            && let Err(Failure(status, reason)) = make(self)
        {
            self.unmade.insert(path.clone(), Failure(status, format!("making its {what}: {reason}")));
        }
        self.unmade.get(&path).cloned().map_or(Ok(()), Err)
    }

    /// Writes the `file` of `case`, and in the same pass those of the cases that differ only on the `others`.
    fn prepare(&self, case: &Case, others: &[Axis], file: impl Fn(&Case) -> PathBuf) -> Result<(), Failure> {
        let key = case.key(others);
        let waiting = |other: &Case| {
            other.key(others) == key && !file(other).exists() && !self.unmade.contains_key(&file(other))
        };
        let siblings: Vec<Case> =
            self.cases.iter().copied().filter(|other| waiting(other)).cloned().collect();
        let alone = siblings.iter().all(|other| file(other) == file(case));
        match self.run_job(case, Order::Prepare(siblings)) {
            Err(_) if file(case).exists() => Ok(()),
            // The fault may lie with another case's weighting or rank.
            Err(_) if !alone => self.run_job(case, Order::Prepare(vec![case.clone()])),
            done => done,
        }
    }
}
