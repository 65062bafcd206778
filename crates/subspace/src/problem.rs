//! One stage's eigenproblem, and the one definition of having solved it.

use crosslsa_core::{Dense, Error, Monitor, PANEL, Products, Result};
use crosslsa_kernels::{Block, Orthonormalizer, Panels, Rng, Scalar, project_out, small, symmetric_inner};
use faer::Mat;

/// Finds the leading eigenpairs of a Gram matrix.
pub trait Eigensolver {
    /// Finds the wanted pairs, with a [`Problem::error`] within the tolerance.
    fn solve<T: Scalar>(&self, problem: &mut Problem<T>) -> Result<Eigenpairs<T>>;

    /// How many vectors of length `dimension` it holds at once, to find `wanted`.
    fn workspace(&self, dimension: usize, wanted: usize) -> usize;
}

/// An [`Eigensolver`]'s answer.
pub struct Eigenpairs<T> {
    /// Descending: the wanted ones, and the next if there is one.
    pub values: Vec<f64>,
    /// One orthonormal vector for each wanted value.
    pub vectors: Block<T>,
    /// See [`Problem::error`].
    pub error: f64,
}

/// G, less the vectors that earlier stages have locked.
pub struct Problem<'a, T> {
    /// How many eigenpairs to find.
    pub wanted: usize,
    /// The bound on [`Problem::error`].
    pub tolerance: f64,
    pub(crate) products: &'a mut dyn Products<T>,
    pub(crate) locked: Block<T>,
    /// The largest eigenvalue of all of G, once a stage has found it.
    pub(crate) first_value: Option<f64>,
    pub(crate) product_count: usize,
    pub(crate) rng: Rng,
    pub(crate) monitor: &'a Monitor,
}

/// Rounding errors of a product and a projection, in units of ε.
const ROUNDING: f64 = 8.0;

/// Singular values below this share of the first are zero.
pub(crate) const NULL: f64 = 1e-13;

impl<T: Scalar> Problem<'_, T> {
    /// The length of a vector.
    pub fn length(&self) -> usize {
        self.locked.rows()
    }

    /// How many independent vectors there can be.
    pub fn dimension(&self) -> usize {
        self.locked.rows() - self.locked.columns()
    }

    /// Overwrites `product`, which has as many vectors, with G `x`.
    pub fn apply(&mut self, x: Panels<T>, product: &mut Block<T>) -> Result<()> {
        for (panel, product) in product.panels_mut().enumerate() {
            self.monitor.step("decomposing", self.product_count + 2 * PANEL * panel, None)?;
            self.products.gram(x.panel(panel), product);
        }
        self.product_count += 2 * x.columns;
        project_out(product, self.locked.view());
        Ok(())
    }

    /// `columns` random vectors.
    pub fn random_block(&mut self, columns: usize) -> Block<T> {
        let mut vectors = Block::random(self.length(), columns, &mut self.rng);
        project_out(&mut vectors, self.locked.view());
        vectors
    }

    /// `columns` random vectors, orthonormal and orthogonal to `basis`.
    pub fn random_vectors(&mut self, columns: usize, basis: Panels<T>) -> Result<Block<T>> {
        let mut vectors = self.random_block(columns);
        self.orthonormalize(&mut vectors, basis)?;
        Ok(vectors)
    }

    /// Orthonormal vectors that span all that is not locked.
    pub fn whole_basis(&mut self) -> Result<Block<T>> {
        let length = self.length();
        if self.dimension() == length {
            return Ok(Block::from_dense(&Dense::from_fn(length, length, |i, j| T::of(f64::from(i == j)))));
        }
        self.random_vectors(self.dimension(), Block::zeros(length, 0).view())
    }

    /// Makes `block` orthonormal and orthogonal to `basis`, and returns the R of its QR factorisation.
    /// Directions that are lost in rounding become random ones.
    pub fn orthonormalize(&mut self, block: &mut Block<T>, basis: Panels<T>) -> Result<Mat<f64>> {
        let against = &[self.locked.view(), basis];
        Orthonormalizer { against, rng: &mut self.rng, sum_shares: &mut |_| {} }.run(block)
    }

    /// One Rayleigh-Ritz step with fresh products. It removes the rounding errors of the largest values from
    /// the smallest, for much less than starting again in `f64`.
    pub fn polish(&mut self, pairs: &mut Eigenpairs<T>) -> Result<()> {
        let mut product = Block::zeros(self.length(), self.wanted);
        self.orthonormalize(&mut pairs.vectors, product.covering(0..0))?;
        self.apply(pairs.vectors.view(), &mut product)?;
        let (values, rotation) =
            small::eigen(symmetric_inner(pairs.vectors.view(), product.view()).as_ref(), true)?;
        pairs.vectors.transform(rotation.as_ref());
        pairs.values[..values.len()].copy_from_slice(&values);
        Ok(())
    }

    /// The rounding error of a product, when this stage's largest eigenvalue is `largest`.
    pub fn noise(&self, largest: f64) -> f64 {
        ROUNDING * T::EPSILON * (largest.max(0.0) * self.first_value.unwrap_or(largest)).sqrt()
    }

    /// The residual below which a pair needs no more work. In `f64` that is the [`noise`](Self::noise). In
    /// `f32` the noise of the largest value can exceed the tolerance, though the last one never sees it.
    pub fn negligible(&self, largest: f64, unit: f64) -> f64 {
        self.noise(largest).min(if T::IS_SINGLE { 0.1 * self.tolerance * unit } else { f64::INFINITY })
    }

    /// The smallest eigenvalue that this stage can resolve, when its largest is `largest`.
    pub(crate) fn floor(&self, largest: f64) -> f64 {
        let share = if T::IS_SINGLE {
            // The left vectors lose orthogonality at about ε over this share, whatever the tolerance.
            T::EPSILON / (4.0 * self.tolerance.min(1e-3))
        } else {
            (ROUNDING * ROUNDING * T::EPSILON / self.tolerance).clamp(1e-8, 1e-3)
        };
        (share * largest).max(NULL * NULL * self.first_value.unwrap_or(0.0))
    }

    /// σₖ₊₁², the unit of the per-vector error, from descending Ritz `values`.
    pub fn unit(&self, values: &[f64]) -> f64 {
        let next = values[self.wanted.min(values.len() - 1)];
        // In f32 a value under the floor ends the stage, and need not be refined first.
        let least = if T::IS_SINGLE { self.floor(values[0]) } else { 0.0 };
        (next - self.noise(values[0])).max(least).max(f64::MIN_POSITIVE)
    }

    /// The per-vector error, from descending Ritz `values` and an estimate of how far the one at each
    /// index is from its eigenvalue: 0 if rounding hides that. Values that are too
    /// small for this stage do not count; a later one finds them.
    pub fn error(&self, values: &[f64], distance: impl Fn(usize) -> f64) -> f64 {
        let floor = self.floor(values[0]);
        let resolved = (0..self.wanted).take_while(|&index| values[index] >= floor);
        resolved.map(distance).fold(0.0, f64::max) / self.unit(values)
    }

    /// The error for giving up at `error`.
    pub fn not_converged(&self, error: f64) -> Error {
        Error::NotConverged { error, tolerance: self.tolerance, products: self.product_count }
    }
}
