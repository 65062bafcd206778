//! The files of `svd`: a matrix in, and a directory of factors out.

use std::io::{self, Write};
use std::path::Path;

use crosslsa_core::output::Outputs;
use crosslsa_core::{Dense, Error, Real, Result, Svd, Vectors};
use crosslsa_corpus::matrix::{Stored, read, write_dense, write_npy};
use crosslsa_svd::faer::MatRef;
use crosslsa_svd::{Decomposition, Matrix};

/// U, the values and Vᵀ.
pub const FILES: [&str; 3] = ["u.npy", "s.npy", "vt.npy"];

/// The files of the [`Extras`].
pub const EXTRA_FILES: [&str; 3] = ["column-means.npy", "column-scales.npy", "triplet-residuals.npy"];

/// `stored`, for [`TruncatedSvd::compute`](crate::svd::TruncatedSvd::compute).
pub fn matrix(stored: &Stored) -> Matrix<'_> {
    fn transposed<T: Real>(lanes: &Dense<T>) -> MatRef<'_, T> {
        MatRef::from_column_major_slice(lanes.values(), lanes.columns(), lanes.rows())
    }
    match stored {
        Stored::Sparse(sparse) => sparse.into(),
        Stored::Dense(Vectors::Single(dense)) => dense.into(),
        Stored::Dense(Vectors::Double(dense)) => dense.into(),
        Stored::Transposed(Vectors::Single(lanes)) => transposed(lanes).into(),
        Stored::Transposed(Vectors::Double(lanes)) => transposed(lanes).into(),
    }
}

/// V from the factors in `directory`, to start another decomposition from.
pub fn start(directory: &Path) -> Result<Dense<f64>> {
    let vt = read(&directory.join(FILES[2]))?;
    let mut v = Dense::zeros(vt.cols(), vt.rows());
    for (&value, (vector, index)) in vt.iter() {
        v.row_mut(index as usize)[vector as usize] = value;
    }
    Ok(v)
}

/// The means, the scales and the residuals, as far as they were asked for.
pub type Extras<'a> = [Option<&'a [f64]>; 3];

/// Those of `found`.
pub fn extras(found: &Decomposition) -> Extras<'_> {
    [found.columns.means.as_deref(), found.columns.scales.as_deref(), found.residuals.as_deref()]
}

/// Writes [`FILES`] and the `extras` to `directory`. The vectors keep the precision that the solver worked in.
pub fn write(svd: &Svd, extras: Extras, directory: &Path) -> Result<()> {
    let mut outputs = Outputs::default();
    outputs.stage(&directory.join(FILES[0]), |out| write_vectors(out, &svd.u, false))?;
    if let Some(v) = &svd.v {
        outputs.stage(&directory.join(FILES[2]), |out| write_vectors(out, v, true))?;
    }
    finish(outputs, &svd.values, extras, directory)
}

fn write_vectors(out: &mut dyn Write, vectors: &Vectors, transposed: bool) -> io::Result<()> {
    match vectors {
        Vectors::Single(dense) if transposed => write_dense(out, &dense.transposed()),
        Vectors::Double(dense) if transposed => write_dense(out, &dense.transposed()),
        Vectors::Single(dense) => write_dense(out, dense),
        Vectors::Double(dense) => write_dense(out, dense),
    }
}

/// Adds the `values` and the `extras` to the vectors in `outputs`, and puts all in place. The extras of the
/// factors that these replace go with them.
pub fn finish(mut outputs: Outputs, values: &[f64], extras: Extras, directory: &Path) -> Result<()> {
    let replacing = FILES.iter().all(|name| directory.join(name).exists());
    let mut outdated = Vec::new();
    for (name, numbers) in EXTRA_FILES.into_iter().zip(extras).chain([(FILES[1], Some(values))]) {
        let path = directory.join(name);
        match numbers {
            Some(numbers) => outputs.stage(&path, |out| write_npy(out, &[numbers.len()], numbers))?,
            None if replacing && path.is_file() => outdated.push(path),
            None => {}
        }
    }
    outputs.commit()?;
    outdated.iter().try_for_each(|path| std::fs::remove_file(path).map_err(|cause| Error::io(path, cause)))
}
