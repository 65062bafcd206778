//! The IRLBA solver of `single-svdlib` as a backend: restarted Lanczos bidiagonalisation in `f64`.
//!
//! Wrapping a solver takes three steps: give it the matrix, meet the rest of the trait's contract, and
//! hand back the factors. Here the contract asks for two things that IRLBA lacks: every copy of a repeated
//! value, which a single start vector can miss, and a rank equal to the shorter side.

use crosslsa_plugin::{
    Component, Dense, Error, MatrixView, Monitor, Operator, Parameter, Result, Sparse, Svd, SvdBackend,
    SvdRequest, Vectors,
};
use ndarray::{Array2, ArrayView1, ArrayView2, ArrayViewMut1};
use single_svdlib::irlba::{self, IrlbaConfig};
use single_svdlib::randomized::{self, RandomizedConfig};
use single_svdlib::{SparseMat, SvdRec};

crosslsa_plugin::export!(component());

/// The backend `irlba`.
pub fn component() -> Component<dyn SvdBackend> {
    Component::<dyn SvdBackend>::new(
        "irlba",
        "Restarted Lanczos bidiagonalisation (single-svdlib)",
        |arguments| Ok(Box::new(Irlba { extra: arguments.integer("extra")? })),
    )
    .parameter(Parameter::integer("extra", 30, 1..=1000, "Basis vectors beyond the rank"))
}

struct Irlba {
    extra: usize,
}

impl SvdBackend for Irlba {
    fn decompose(&self, operator: &dyn Operator, request: &SvdRequest, monitor: &Monitor) -> Result<Svd> {
        // The solver brings its own products, so it takes the entries. They are scaled to 1 at most.
        let magnitude = operator.magnitude();
        let matrix = match operator.matrix() {
            Some(MatrixView::Single(matrix)) => matrix.map(|&value| f64::from(value) / magnitude),
            Some(MatrixView::Double(matrix)) => matrix.map(|&value| value / magnitude),
            None => return Err(Error::invalid("it needs the entries of a sparse matrix in one process")),
        };
        let (found, error) = if request.rank < operator.shape().short() {
            self.converge(&matrix, request, monitor)?
        } else {
            // A random sketch of full rank is exact.
            let config = RandomizedConfig::new(request.rank).seed(request.seed);
            (randomized::svd_with(&matrix, &config, None).map_err(Error::invalid)?, 0.0)
        };
        let mut order: Vec<usize> = (0..request.rank).collect();
        order.sort_by(|&i, &j| found.s[j].total_cmp(&found.s[i]));
        let vectors = |columns: ArrayView2<f64>| {
            Vectors::Double(Dense::from_fn(columns.nrows(), order.len(), |i, j| columns[[i, order[j]]]))
        };
        let values = order.iter().map(|&i| found.s[i] * magnitude).collect();
        let (u, v) = (vectors(found.u.view()), Some(vectors(found.vt.t())));
        Ok(Svd { u, values, v, error, products: found.diagnostics.matvecs })
    }
}

/// The tightest tolerance that IRLBA is given, which stands for full precision.
const TIGHTEST: f64 = 4.0 * f64::EPSILON;

/// The leading triplets in any order, and their estimated per-vector error.
type Found = (SvdRec<f64>, f64);

impl Irlba {
    /// IRLBA's tolerance is relative to σ₁ and ours to σₖ, so a steep spectrum takes a second try.
    fn converge(&self, matrix: &Sparse<f64>, request: &SvdRequest, monitor: &Monitor) -> Result<Found> {
        let tolerance = request.tolerance;
        let (mut tol, mut products) = ((tolerance / 50.0).max(TIGHTEST), 0);
        loop {
            let (mut found, error) = self.iterate(matrix, request, tol, monitor)?;
            products += found.diagnostics.matvecs;
            if error <= tolerance || tolerance == 0.0 {
                found.diagnostics.matvecs = products;
                return Ok((found, error));
            }
            if tol == TIGHTEST {
                return Err(Error::NotConverged { error, tolerance, products });
            }
            tol = (tol * tolerance / error / 50.0).max(TIGHTEST);
        }
    }

    /// Iterates until each residual is below `tol` × σ₁.
    fn iterate(
        &self,
        matrix: &Sparse<f64>,
        request: &SvdRequest,
        tol: f64,
        monitor: &Monitor,
    ) -> Result<Found> {
        let config = |rank: usize, round: u64| {
            let seed = request.seed.wrapping_add(round);
            IrlbaConfig::new(rank).work(rank + self.extra).tol(tol).seed(seed)
        };
        let mut found = irlba::svd_with(matrix, &config(request.rank, 0), None).map_err(Error::invalid)?;
        let mut residual = found.max_residual().unwrap_or(0.0);
        // Whatever was missed is the leading triplet of the rest. Trade it for the least, until none is.
        let (first, mut round) = (found.s[0], 0);
        loop {
            round += 1;
            monitor.step("looking for missed values", round as usize, None)?;
            let rest = Deflated { matrix, u: &found.u };
            let next = irlba::svd_with(&rest, &config(1, round), None).map_err(Error::invalid)?;
            found.diagnostics.matvecs += next.diagnostics.matvecs;
            let least = (0..request.rank).min_by(|&i, &j| found.s[i].total_cmp(&found.s[j])).unwrap_or(0);
            let (value, noise) = (next.s[0], 1e-10 * first);
            if value <= found.s[least] * (1.0 + request.tolerance / 4.0) + noise {
                // Each σᵢ is within its residual of a true value, and those of the last converge slowest.
                let error = 2.0 * residual / found.s[least].max(noise);
                return Ok((found, error));
            }
            residual = residual.max(next.max_residual().unwrap_or(0.0));
            found.s[least] = value;
            found.u.column_mut(least).assign(&next.u.column(0));
            found.vt.row_mut(least).assign(&next.vt.row(0));
        }
    }
}

/// (I − UUᵀ) A: the matrix without the triplets that are already found.
struct Deflated<'a> {
    matrix: &'a Sparse<f64>,
    u: &'a Array2<f64>,
}

impl SparseMat<f64> for Deflated<'_> {
    fn rows(&self) -> usize {
        self.matrix.rows()
    }

    fn cols(&self) -> usize {
        self.matrix.cols()
    }

    fn nnz(&self) -> usize {
        self.matrix.nnz()
    }

    fn mul_vec(&self, x: &[f64], y: &mut [f64], transposed: bool) {
        let deflate = |vector: ArrayView1<f64>| &vector - &self.u.dot(&self.u.t().dot(&vector));
        if transposed {
            self.matrix.mul_vec(&deflate(x.into()).to_vec(), y, true);
        } else {
            self.matrix.mul_vec(x, y, false);
            let deflated = deflate(ArrayView1::from(&*y));
            ArrayViewMut1::from(y).assign(&deflated);
        }
    }

    /// An upper bound. The solver only copies it into its diagnostics.
    fn squared_frobenius(&self) -> f64 {
        self.matrix.squared_frobenius()
    }
}

#[test]
fn every_copy_of_a_repeated_value_is_found() -> Result<()> {
    let diagonal = (0..120).map(|i| if i < 4 { 1.0 } else { 0.9 - f64::from(i) / 200.0 }).collect();
    let matrix = Sparse::new((120, 120), (0..=120).collect(), (0..120).collect(), diagonal);
    let (found, _) = Irlba { extra: 12 }.converge(&matrix, &SvdRequest::new(4), &Monitor::default())?;
    assert!(found.s.iter().all(|value| (value - 1.0).abs() < 1e-4), "{}", found.s);
    Ok(())
}
