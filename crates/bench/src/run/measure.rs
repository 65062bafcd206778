//! Measuring one case: the warm-up that is scored, then the timed runs.

use std::fs;

use crosslsa_core::SvdRequest;

use super::harness::Harness;
use super::process::Failure;
use crate::job::{Order, read_shape};
use crate::results::Usage;
use crate::{Accuracy, Attempt, Case, Record, Stage, Status};

/// The most efforts that an outside solver is asked for.
const MOST_EFFORTS: usize = 16;

impl Harness<'_> {
    /// The first run of `case`, which is scored. Its time counts only if there will be no other.
    pub fn warm_up(&mut self, case: &Case) -> Record {
        let mut record = Record::new(case.clone(), self.solver(case).is_some());
        match self.first_run(&mut record) {
            Ok(usage)
                if record.status != Status::Ok
                    || case.stage == Stage::Eval
                    || usage.seconds >= self.plan.enough_seconds =>
            {
                record.add_sample(usage)
            }
            Ok(_) => {}
            Err(Failure(status, reason)) => (record.status, record.reason) = (status, Some(reason)),
        }
        record
    }

    /// One more timed run.
    pub fn repeat(&mut self, mut record: Record) -> Record {
        let effort = record.attempts.len().saturating_sub(1);
        match self.make_inputs(&record.case).and_then(|()| self.run(&record.case, effort, false)) {
            Ok((usage, _)) => record.add_sample(usage),
            Err(Failure(status, reason)) => (record.status, record.reason) = (status, Some(reason)),
        }
        record
    }

    fn first_run(&mut self, record: &mut Record) -> Result<Usage, Failure> {
        let case = &record.case.clone();
        self.make_inputs(case)?;
        if case.stage == Stage::Svd {
            return self.tune(case, record);
        }
        let files = self.plan.data[&case.data].corpus(&self.work.0).paths();
        let sizes =
            files.iter().map(|path| Some(fs::metadata(path).ok().filter(|found| found.is_file())?.len()));
        if !files.is_empty() {
            record.text_bytes = sizes.sum();
        }
        let (usage, _) = self.run(case, 0, false)?;
        if case.stage == Stage::Eval {
            record.figures = self.figures(case)?;
            record.figures.sort_by_key(|figure| Some(&figure.name) != self.plan.headline.as_ref());
        }
        Ok(usage)
    }

    /// Runs a solver at rising efforts, until its factors pass or it has no more to give.
    fn tune(&mut self, case: &Case, record: &mut Record) -> Result<Usage, Failure> {
        let shape = read_shape(&self.work.matrix(case))?;
        (record.rows, record.columns, record.entries) =
            (Some(shape.rows), Some(shape.columns), Some(shape.entries));
        if case.triplets(shape) > shape.short() {
            return Err(Failure(
                Status::Skipped,
                format!("the rank is above {}, the matrix's shorter side", shape.short()),
            ));
        }
        self.make_reference(case)?;
        loop {
            let (usage, reply) = self.run(case, record.attempts.len(), true)?;
            let scored = self.run_job::<Accuracy>(case, Order::Score);
            (record.products, record.setting, record.accuracy) =
                (reply.products, reply.setting.clone(), scored.clone().ok());
            record.version = reply.version;
            (record.status, record.reason) = match scored {
                Ok(accuracy) => accuracy.verdict(case.tolerance.unwrap_or(SvdRequest::TOLERANCE)),
                Err(Failure(Status::Failed, reason)) => (Status::Wrong, Some(reason)),
                Err(Failure(status, reason)) => return Err(Failure(status, format!("scoring it: {reason}"))),
            };
            let error = record.accuracy.map(|accuracy| accuracy.error);
            record.attempts.push(Attempt { setting: reply.setting, seconds: usage.seconds, error });
            if record.status == Status::Ok || !reply.harder || record.attempts.len() == MOST_EFFORTS {
                return Ok(usage);
            }
        }
    }
}
