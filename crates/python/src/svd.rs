//! The decomposition behind `svds`.

use std::sync::Arc;

use crosslsa::svd::{Decomposition, Entry, TruncatedSvd};
use crosslsa::{Dense, Engine, Settings};
use numpy::{Element, IntoPyArray, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::job::Job;
use crate::matrix::{Layout, Stored, from_numpy, vectors_to_numpy};
use crate::operator::{Products, PythonOperator};
use crate::options::Options;

#[derive(FromPyObject)]
pub enum Operand<'py> {
    Stored(Stored<'py>),
    Operator(Products),
}

/// U, the singular values, V and the attributes of the result. The vectors keep the precision that the solver
/// worked in. `None` if a sparse matrix must be put in order first.
#[pyfunction]
#[pyo3(signature = (matrix, **options))]
pub fn svds<'py>(
    py: Python<'py>,
    matrix: Operand,
    options: Option<&Bound<PyDict>>,
) -> PyResult<Option<Bound<'py, PyTuple>>> {
    let (request, job) = Request::new(options)?;
    let found = match matrix {
        Operand::Stored(Stored::Double(matrix)) => decompose(py, &matrix, request, &job)?,
        Operand::Stored(Stored::Single(matrix)) => decompose(py, &matrix, request, &job)?,
        Operand::Operator(products) => {
            let products = Arc::new(products);
            Some(job.run_with_caller(py, |engine, caller| {
                request.on(engine).compute_operator(&PythonOperator::new(products.clone(), caller))
            })?)
        }
    };
    found.map(|found| to_python(py, found)).transpose()
}

fn decompose<E: Entry + Element>(
    py: Python<'_>,
    matrix: &Layout<E>,
    request: Request,
    job: &Job,
) -> PyResult<Option<Decomposition>> {
    let check = matrix.borrowed()?;
    job.run(py, |engine| check()?.map(|view| request.on(engine).compute(&view)).transpose())
}

fn to_python(py: Python<'_>, found: Decomposition) -> PyResult<Bound<'_, PyTuple>> {
    let array = |values: Option<Vec<f64>>| values.map(|values| values.into_pyarray(py));
    let attributes = PyDict::new(py);
    attributes.set_item("error", found.svd.error)?;
    attributes.set_item("products", found.svd.products)?;
    attributes.set_item("backend", found.backend.to_string())?;
    attributes.set_item("explained", array(found.explained_shares()))?;
    attributes.set_item("residuals", array(found.residuals))?;
    attributes.set_item("means", array(found.columns.means))?;
    attributes.set_item("scales", array(found.columns.scales))?;
    let (u, v) = (vectors_to_numpy(py, found.svd.u), found.svd.v.map(|v| vectors_to_numpy(py, v)));
    (u, found.svd.values.into_pyarray(py), v, attributes).into_pyobject(py)
}

/// What is to be computed.
pub struct Request {
    settings: Settings,
    center: bool,
    scale: bool,
    variance: Option<f64>,
    start: Option<Dense<f64>>,
    residuals: bool,
}

impl Request {
    pub fn new(keywords: Option<&Bound<PyDict>>) -> PyResult<(Self, Job)> {
        let options = Options::new(keywords)?;
        let defaults = Settings::default();
        let rank = options.parse("k")?.unwrap_or(defaults.rank);
        let request = Self {
            settings: options.svd(Settings { rank, ..defaults })?,
            center: options.take("center")?.unwrap_or(false),
            scale: options.take("scale")?.unwrap_or(false),
            variance: options.take("variance")?,
            start: options.take::<PyReadonlyArray2<f64>>("start")?.map(|start| from_numpy(start.as_array())),
            residuals: options.take("residuals")?.unwrap_or(false),
        };
        // The user's code calls `svds`, and that calls `run`.
        Ok((request, Job { frames: 2, ..options.finish()? }))
    }

    /// The SVD with the backends of `engine`.
    pub fn on(self, engine: &Engine) -> TruncatedSvd {
        let mut svd = engine.truncated_svd(&self.settings).center(self.center).scale(self.scale);
        if let Some(share) = self.variance {
            svd = svd.variance(share);
        }
        if let Some(start) = self.start {
            svd = svd.start(start);
        }
        svd.residuals(self.residuals)
    }
}
