//! A plugin's solver as an [`SvdBackend`].

use std::ffi::{c_char, c_void};
use std::ptr::{from_ref, null};
use std::sync::PoisonError;

use crosslsa_core::{
    Dense, Error, Monitor, Operator, Real, Result, Shape, Svd, SvdBackend, SvdRequest, Vectors,
};
use crosslsa_plugin::abi;

use crate::foreign::{self, Checked, first_non_finite};
use crate::instance::Instance;
use crate::job::Job;
use crate::operator;

/// What stands for a tolerance of 0, which a plugin need not know.
const TINY_TOLERANCE: f64 = 1e-30;

struct Plugged {
    instance: Instance,
    decompose:
        unsafe extern "C" fn(*const c_void, *const abi::DecomposeCall, &mut abi::Message) -> abi::Status,
    cost: Option<unsafe extern "C" fn(*const c_void, *const abi::CostCall) -> f64>,
}

pub(crate) fn adapt(instance: Instance, table: abi::SvdBackend) -> Result<Box<dyn SvdBackend>> {
    let decompose = instance.function(table.decompose, "decompose")?;
    Ok(Box::new(Plugged { instance, decompose, cost: table.cost }))
}

impl SvdBackend for Plugged {
    fn decompose(&self, operator: &dyn Operator, request: &SvdRequest, monitor: &Monitor) -> Result<Svd> {
        let job = Job::new(operator, request, monitor)?;
        let SvdRequest { rank, tolerance, seed, right_vectors, .. } = *request;
        let start = request.start.as_deref().filter(|start| start.rows() == job.shape.short());
        let start = start.map(abi::Dense::from);
        let (mut effort, mut status) = (abi::Effort::default(), abi::OK);
        let called = operator::lend(&job, |matrix| {
            let call = abi::DecomposeCall {
                size: size_of::<abi::DecomposeCall>(),
                matrix,
                rank,
                tolerance: if tolerance == 0.0 { TINY_TOLERANCE } else { tolerance },
                seed,
                right_vectors,
                threads: rayon::current_num_threads(),
                effort: &raw mut effort,
                host: (&raw const job).cast(),
                step,
                notice,
                deliver,
                full_precision: tolerance == 0.0,
                start: start.as_ref().map_or(null(), from_ref),
            };
            self.instance.call(|message| {
                // SAFETY: the instance is live, and all that the call points to outlives it.
                status = unsafe { (self.decompose)(self.instance.pointer(), &call, message) };
                status
            })
        });
        let factors = job.finish()?;
        let abi::Effort { error, products } = effort;
        if status == abi::NOT_CONVERGED {
            return Err(Error::NotConverged { error, tolerance, products });
        }
        called?;
        if !(error.is_finite() && error >= 0.0) {
            return Err(self.instance.fault(format!("its error estimate is {error}")));
        }
        match factors {
            Some(Ok(svd)) => Ok(Svd { error, products, ..svd }),
            Some(Err(cause)) => Err(self.instance.fault(cause)),
            None => Err(self.instance.fault("it delivered no factors")),
        }
    }

    fn cost(&self, Shape { rows, columns, entries }: Shape, request: &SvdRequest) -> Option<f64> {
        let SvdRequest { rank, tolerance, right_vectors, .. } = *request;
        let size = size_of::<abi::CostCall>();
        let call = abi::CostCall { size, rows, columns, entries, tolerance, right_vectors, rank };
        // SAFETY: the instance is live.
        let cost = unsafe { self.cost?(self.instance.pointer(), &call) };
        (cost >= 0.0).then_some(cost)
    }
}

unsafe extern "C" fn step(
    host: *const c_void,
    stage: *const c_char,
    done: usize,
    total: usize,
) -> abi::Status {
    // SAFETY: `host` is the job of the running call, and the ABI describes `stage`.
    let (job, stage) = unsafe { (&*host.cast::<Job>(), foreign::string(stage, "").unwrap_or_default()) };
    match job.attempt(|| job.monitor.step(&stage, done, (total > 0).then_some(total))) {
        abi::OK => abi::OK,
        _ => abi::CANCELLED,
    }
}

unsafe extern "C" fn notice(host: *const c_void, text: *const c_char) {
    // SAFETY: `host` is the job of the running call, and the ABI describes `text`.
    let (job, text) = unsafe { (&*host.cast::<Job>(), foreign::string(text, "")) };
    if let Ok(text) = text {
        job.attempt(|| {
            job.monitor.notice(text);
            Ok(())
        });
    }
}

unsafe extern "C" fn deliver(host: *const c_void, factors: *const abi::Factors) {
    // SAFETY: `host` is the job of the running call.
    let job = unsafe { &*host.cast::<Job>() };
    let mut inbox = job.factors.lock().unwrap_or_else(PoisonError::into_inner);
    *inbox = Some(match *inbox {
        // SAFETY: the ABI keeps the factors valid until this callback returns.
        None => unsafe { receive(factors, job) },
        Some(_) => Err("it delivered its factors twice".into()),
    });
}

/// # Safety
/// `factors` is null, or valid with all that it points to.
unsafe fn receive(factors: *const abi::Factors, job: &Job) -> Checked<Svd> {
    let (shape, rank) = (job.shape, job.request.rank);
    let (rows, columns) = if shape.is_wide() { (shape.rows, job.share) } else { (job.share, shape.columns) };
    // SAFETY: as the caller vouches.
    unsafe {
        let factors = foreign::sized(factors, "the factors")?;
        if factors.value_count != rank {
            return Err(format!("it gave {} singular values, not {rank}", factors.value_count));
        }
        let values = foreign::array(factors.values, rank, "the singular values")?.to_vec();
        if let Some(value) = values.iter().find(|value| !(value.is_finite() && **value >= 0.0)) {
            return Err(format!("it gave the singular value {value}"));
        }
        if !values.is_sorted_by(|a, b| a >= b) {
            return Err("its singular values do not descend".into());
        }
        let u = vectors(factors.u, "U", (rows, rank))?;
        let left_out = factors.v.is_null() && shape.is_wide() && !job.request.right_vectors;
        let v = if left_out { None } else { Some(vectors(factors.v, "V", (columns, rank))?) };
        Ok(Svd { u, values, v, error: 0.0, products: 0 })
    }
}

/// # Safety
/// `dense` is null, or valid with its values.
unsafe fn vectors(dense: *const abi::Dense, name: &str, size: (usize, usize)) -> Checked<Vectors> {
    // SAFETY: as the caller vouches.
    unsafe {
        let dense = foreign::array(dense, 1, name)?[0];
        if (dense.rows, dense.columns) != size {
            return Err(format!("its {name} is {}x{}, not {}x{}", dense.rows, dense.columns, size.0, size.1));
        }
        match dense.precision {
            abi::SINGLE => copy(dense, name).map(Vectors::Single),
            abi::DOUBLE => copy(dense, name).map(Vectors::Double),
            other => Err(format!("its {name} has the unknown precision {other}")),
        }
    }
}

/// # Safety
/// `dense` points to its own values, of type `T`.
unsafe fn copy<T: Real>(dense: abi::Dense, name: &str) -> Checked<Dense<T>> {
    // SAFETY: as the caller vouches.
    let values = unsafe { foreign::array(dense.values.cast::<T>(), dense.rows * dense.columns, name) }?;
    match first_non_finite(values) {
        Some(at) => Err(format!("its {name} holds {:?} in row {}", values[at], at / dense.columns + 1)),
        None => Ok(Dense::new(dense.rows, dense.columns, values.to_vec())),
    }
}
