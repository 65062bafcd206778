//! The dense reference SVD backend of crosslsa: faer's full decomposition, in `f64`.

use crosslsa_core::{
    Component, Dense, Error, Monitor, Operator, Result, Shape, Svd, SvdBackend, SvdRequest, Vectors, memory,
};
use crosslsa_kernels::small;
use faer::Mat;

/// The `dense` backend.
pub fn component() -> Component<dyn SvdBackend> {
    let summary = "The full decomposition in f64: exact, and for small matrices only";
    Component::<dyn SvdBackend>::new("dense", summary, |_| Ok(Box::new(Full)))
}

struct Full;

impl SvdBackend for Full {
    fn decompose(&self, matrix: &dyn Operator, request: &SvdRequest, monitor: &Monitor) -> Result<Svd> {
        if matrix.team().is_some() {
            return Err(Error::invalid(
                "the dense backend needs the whole matrix in one process; choose another",
            ));
        }
        let Shape { rows, columns, .. } = matrix.shape();
        let (long, short) = (matrix.shape().long() as f64, matrix.shape().short() as f64);
        let job = format!("a dense SVD of a {rows} x {columns} matrix");
        memory::ensure_fits(8.0 * short * (3.0 * long + 6.0 * short), &job, "choose another backend")?;
        monitor.step("decomposing", 0, None)?;

        let (u, values, v) = small::svd(entries(matrix)?.as_ref())?;
        let leading =
            |all: Mat<f64>| Vectors::Double(Dense::from_fn(all.nrows(), request.rank, |i, j| all[(i, j)]));
        let values = values[..request.rank].iter().map(|value| value * matrix.magnitude()).collect();
        Ok(Svd { u: leading(u), values, v: Some(leading(v)), error: 0.0, products: 0 })
    }

    fn cost(&self, shape: Shape, _: &SvdRequest) -> Option<f64> {
        let (long, short) = (shape.long() as f64, shape.short() as f64);
        Some(short * short * (0.3 * long + 0.8 * short + 120.0) + 20.0 * long * short)
    }
}

/// The entries of `matrix` over its magnitude.
fn entries(matrix: &dyn Operator) -> Result<Mat<f64>> {
    let (shape, magnitude) = (matrix.shape(), matrix.magnitude());
    if let Some(sparse) = matrix.matrix() {
        let mut dense = Mat::zeros(shape.rows, shape.columns);
        sparse.for_each(|row, column, value| dense[(row, column)] = value / magnitude);
        return Ok(dense);
    }
    let identity = Dense::from_fn(shape.short(), shape.short(), |i, j| f64::from(i == j));
    let tall = matrix.expand(&identity.into())?.into_double();
    let entry = |i, j| if shape.is_wide() { tall.row(j)[i] } else { tall.row(i)[j] };
    Ok(Mat::from_fn(shape.rows, shape.columns, |i, j| entry(i, j) / magnitude))
}
