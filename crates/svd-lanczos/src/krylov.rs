//! The Lanczos recurrence: G Q = Q T + N C Eᵀ, with N the next block and C its coupling to the last.

use crosslsa_core::Result;
use crosslsa_kernels::{Band, Block, Scalar, inner, project_out, small};
use crosslsa_subspace::{Accuracy, Problem};
use faer::{Mat, MatRef};

use crate::growth::Growth;
use crate::loss::Loss;

pub(crate) struct Krylov<T> {
    /// Q.
    basis: Block<T>,
    /// T.
    pub projection: Band,
    /// N: orthonormal, and orthogonal to Q.
    next: Block<T>,
    /// C: a row for each vector of N, and a column for each of the last vectors of Q.
    coupling: Mat<f64>,
    pub block: usize,
    capacity: usize,
    wanted: usize,
    /// Whether the last step was one of those that always project against all of Q.
    thorough: bool,
    loss: Loss,
    pub growth: Growth,
}

impl<T: Scalar> Krylov<T> {
    /// An empty basis with room for `capacity` vectors, and a random first block.
    pub fn new(problem: &mut Problem<T>, block: usize, capacity: usize) -> Result<Self> {
        let basis = Block::with_capacity(problem.layout(), capacity);
        // A heavier start is nearer to the answer, but leaves unseen vectors further to grow. This evens the two.
        let Accuracy { wanted, tolerance, .. } = problem.accuracy;
        let weight = (wanted as f64 / (tolerance * problem.dimension() as f64)).powf(0.25).clamp(1.0, 1e4);
        let mut next = problem.start_block(block, block, weight)?;
        let growth = Growth::new(problem.orthonormalize(&mut next, basis.view())?.as_ref());
        let loss = Loss::new(problem, block);
        let (projection, coupling) = (Band::default(), Mat::zeros(block, 0));
        Ok(Self { basis, projection, next, coupling, block, capacity, wanted, thorough: false, loss, growth })
    }

    pub fn size(&self) -> usize {
        self.basis.columns()
    }

    /// Whether there is no next block, or no room for it.
    pub fn is_full(&self) -> bool {
        self.next.columns() == 0 || self.size() + self.next.columns() > self.capacity
    }

    /// Whether there is a next block, but no room for it.
    pub fn needs_restart(&self) -> bool {
        self.is_full() && self.next.columns() > 0
    }

    /// Moves the next block into the basis, and finds the one after it.
    pub fn extend(&mut self, problem: &mut Problem<T>) -> Result<()> {
        let (start, width) = (self.size(), self.next.columns());
        self.basis.append(self.next.view());
        if start.is_multiple_of(problem.layout().width) {
            problem.apply(self.basis.covering(start..start + width), &mut self.next)?;
        } else {
            let block = std::mem::replace(&mut self.next, problem.zeros(width));
            problem.apply(block.view(), &mut self.next)?;
        }

        // In exact arithmetic this is all of the product that lies in the basis.
        let recent = self.basis.covering(start - self.coupling.ncols()..start + width);
        let coefficients = project_out(&mut self.next, recent);
        self.projection
            .push_block(self.coupling.as_ref(), coefficients.subrows(recent.columns - width, width));

        let room = problem.dimension() - self.size();
        self.coupling = if room >= width {
            self.orthonormalize_next(problem)?
        } else {
            // What is left of the space is narrower than a block, so the next block is all of it.
            let rest =
                if room > 0 { problem.random_vectors(room, self.basis.view())? } else { problem.zeros(0) };
            let coupling = inner(rest.view(), self.next.view());
            self.next = rest;
            coupling
        };
        self.growth.record_step(self.coupling.as_ref(), T::EPSILON * self.projection.largest_diagonal());
        Ok(())
    }

    /// Makes N orthonormal and returns C, projecting against all of Q only where [`Loss`] demands it.
    fn orthonormalize_next(&mut self, problem: &mut Problem<T>) -> Result<Mat<f64>> {
        self.thorough = !self.thorough;
        let against = if self.thorough { self.basis.view() } else { self.basis.covering(0..0) };
        let coupling = problem.orthonormalize(&mut self.next, against)?;
        let largest = self.projection.largest_diagonal();
        let done = match self.thorough {
            true => self.loss.is_cleared(coupling.as_ref(), largest),
            false => self.loss.allows(self.coupling.as_ref(), coupling.as_ref(), largest),
        };
        if done {
            return Ok(coupling);
        }
        let correction = problem.orthonormalize(&mut self.next, self.basis.view())?;
        Ok(small::product(correction.as_ref(), coupling.as_ref()))
    }

    /// The residuals of the Ritz vectors Q `vectors`, as combinations of the next block.
    pub fn residuals(&self, vectors: MatRef<f64>) -> Mat<f64> {
        let last = self.coupling.ncols();
        small::product(self.coupling.as_ref(), vectors.subrows(self.size() - last, last))
    }

    /// How many Ritz vectors a restart keeps: the wanted ones and half of the others.
    fn kept(&self) -> usize {
        let freed = ((self.size() - self.wanted) / 2).next_multiple_of(self.block);
        self.size().saturating_sub(freed).max(self.wanted)
    }

    /// Shrinks the basis to its best Ritz vectors (Wu and Simon's thick restart), given all eigenpairs of T. The
    /// recurrence still holds.
    pub fn restart(&mut self, values: &[f64], vectors: MatRef<f64>) {
        let vectors = vectors.subcols(0, self.kept());
        self.growth.record_restart(&values[vectors.ncols()..]);
        self.coupling = self.residuals(vectors);
        self.basis.transform(vectors);
        self.projection = Band::diagonal(&values[..vectors.ncols()]);
    }

    /// Makes room for `capacity` vectors.
    pub fn enlarge(&mut self, capacity: usize) {
        if capacity > self.capacity {
            let mut basis = Block::with_capacity(self.basis.layout(), capacity);
            basis.append(self.basis.view());
            self.basis = basis;
            self.capacity = capacity;
        }
    }

    /// Q `vectors`.
    pub fn into_vectors(mut self, vectors: MatRef<f64>) -> Block<T> {
        // A vector that converged early has only rounding in the later blocks. The product skips zeros.
        let significant = |value: f64| if value.abs() < T::EPSILON / 2.0 { 0.0 } else { value };
        let vectors = Mat::from_fn(vectors.nrows(), vectors.ncols(), |i, j| significant(vectors[(i, j)]));
        self.basis.transform(vectors.as_ref());
        self.basis
    }
}
