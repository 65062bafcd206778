//! One stage's eigenproblem.

use crosslsa_core::{Dense, Error, Monitor, PANEL, Result, Shape, SvdRequest, Vectors};
use crosslsa_kernels::{
    Block, Layout, Panels, Rng, Scalar, inner, orthonormalize, project_out, seeded, small, symmetric_inner,
};
use faer::{Mat, MatRef};
use rand::RngExt;

use crate::Accuracy;
use crate::gram::{Gram, Scaled, multiply_by};

/// Finds the leading eigenpairs of a Gram matrix.
pub trait Eigensolver {
    /// Finds the wanted pairs, to the [`Problem::accuracy`].
    fn solve<T: Scalar>(&self, problem: &mut Problem<T>) -> Result<Eigenpairs<T>>;

    /// How many vectors on the short side it holds at once.
    fn workspace(&self, shape: Shape, accuracy: &Accuracy) -> usize;
}

/// An [`Eigensolver`]'s answer.
pub struct Eigenpairs<T> {
    /// Descending: the wanted ones, and the next if there is one.
    pub values: Vec<f64>,
    /// One orthonormal vector for each wanted value.
    pub vectors: Block<T>,
    /// The estimated per-vector error of those that are [resolved](Accuracy::resolved).
    pub error: f64,
}

/// G, less the vectors that earlier stages have locked. A process of a team has only its rows of each vector.
pub struct Problem<'a, T> {
    /// What is wanted.
    pub accuracy: Accuracy,
    pub(crate) gram: Gram<'a, T>,
    /// G itself, if products are with that.
    formed: Option<Block<T>>,
    pub(crate) locked: Block<T>,
    /// Whole vectors that are thought to be near the wanted ones.
    pub(crate) start: Option<&'a Dense<f64>>,
    pub(crate) product_count: usize,
    pub(crate) rng: Rng,
    monitor: &'a Monitor,
}

impl<'a, T: Scalar> Problem<'a, T> {
    pub(crate) fn new(matrix: Scaled<'a>, request: &'a SvdRequest, monitor: &'a Monitor) -> Self {
        let layout = matrix.layout(PANEL);
        Self {
            accuracy: Accuracy::new::<T>(request),
            gram: Gram::new(matrix, &layout),
            formed: None,
            locked: Block::zeros(&layout, 0),
            start: request.start.as_deref(),
            product_count: 0,
            rng: seeded(request.seed),
            monitor,
        }
    }

    /// The size of A.
    pub fn shape(&self) -> Shape {
        self.gram.matrix.operator.shape()
    }

    /// How many independent vectors there can be.
    pub fn dimension(&self) -> usize {
        self.shape().short() - self.locked.columns()
    }

    /// That of every block in this problem.
    pub fn layout(&self) -> &Layout {
        self.locked.layout()
    }

    /// Makes the panels suit products with `vectors` at a time. Older blocks are of no use after that.
    pub fn set_width(&mut self, vectors: usize) {
        let layout = self.gram.matrix.layout(vectors);
        if layout.width != self.layout().width {
            for block in [&mut self.locked].into_iter().chain(&mut self.formed) {
                *block = Block::from_dense(&layout, &block.to_dense());
            }
            self.gram = Gram::new(self.gram.matrix.clone(), &layout);
        }
    }

    /// Ends a stage: later ones work on what is orthogonal to `vectors`.
    pub(crate) fn lock(&mut self, vectors: &Block<T>) {
        let mut all = Block::with_capacity(self.layout(), self.locked.columns() + vectors.columns());
        all.append(self.locked.view());
        all.append(vectors.view());
        self.locked = all;
        self.accuracy.wanted -= vectors.columns();
        self.formed = None;
        self.start = None;
    }

    /// G itself, if the operator has a quick way to it. Its entries are rounded in proportion to the largest
    /// value, so it is of no use once that is locked.
    pub fn gram_matrix(&mut self) -> Result<Option<Dense<f64>>> {
        let matrix = &self.gram.matrix;
        if self.locked.columns() > 0 || matrix.team.is_some() || !matrix.fits::<T>() {
            return Ok(None);
        }
        self.monitor.step("decomposing", self.product_count, None)?;
        let Some(mut gram) = matrix.operator.gram_matrix(T::IS_SINGLE) else { return Ok(None) };
        let (short, square) = (self.dimension(), matrix.scale * matrix.scale);
        crosslsa_core::ensure_size((gram.rows(), gram.columns()), (short, short))?;
        self.product_count += short;
        multiply_by(gram.values_mut(), square);
        Ok(Some(gram))
    }

    /// Makes the products of this stage go through [`gram_matrix`](Self::gram_matrix), if there is one.
    pub fn form_gram_matrix(&mut self) -> Result<()> {
        if self.formed.is_none() {
            let gram = self.gram_matrix()?.map(|gram| Vectors::Double(gram).cast());
            self.formed = gram.map(|gram| Block::from_dense(self.layout(), &gram));
        }
        Ok(())
    }

    /// This process's rows of whole `vectors`.
    fn block_of(&self, vectors: MatRef<f64>) -> Block<T> {
        let rows = self.gram.matrix.own_rows();
        let own = Dense::from_fn(rows.len(), vectors.ncols(), |i, j| T::of(vectors[(rows.start + i, j)]));
        Block::from_dense(self.layout(), &own)
    }

    /// Overwrites `product`, which has as many vectors, with G `x`.
    pub fn apply(&mut self, x: Panels<T>, product: &mut Block<T>) -> Result<()> {
        if let Some(gram) = &self.formed {
            self.monitor.step("decomposing", self.product_count, None)?;
            *product = self.block_of(inner(gram.view(), x).as_ref());
            return Ok(());
        }
        for (panel, product) in product.panels_mut().enumerate() {
            self.monitor.step("decomposing", self.product_count + 2 * x.layout.width * panel, None)?;
            self.gram.apply(x.panel(panel), product)?;
        }
        self.product_count += 2 * x.columns;
        project_out(product, self.locked.view());
        Ok(())
    }

    /// `columns` vectors of zeros.
    pub fn zeros(&self, columns: usize) -> Block<T> {
        Block::zeros(self.layout(), columns)
    }

    /// `columns` random vectors.
    pub fn random_block(&mut self, columns: usize) -> Block<T> {
        let mut vectors = Block::random(self.locked.layout(), columns, &mut self.rng);
        project_out(&mut vectors, self.locked.view());
        vectors
    }

    /// `columns` random vectors, orthonormal and orthogonal to `basis`.
    pub fn random_vectors(&mut self, columns: usize, basis: Panels<T>) -> Result<Block<T>> {
        let mut vectors = self.random_block(columns);
        self.orthonormalize(&mut vectors, basis)?;
        Ok(vectors)
    }

    /// `columns` random vectors to start from. To the first `warm` of them, mixtures of the caller's start
    /// vectors are added, `weight` times as long. The random part keeps [`unseen`](crate::unseen) true.
    pub fn start_block(&mut self, columns: usize, warm: usize, weight: f64) -> Result<Block<T>> {
        let mut vectors = self.random_block(columns);
        let Some(start) = self.start else { return Ok(vectors) };
        let count = start.columns().min(self.dimension());
        let all = MatRef::from_row_major_slice(start.values(), start.rows(), start.columns());
        let mut start = self.block_of(all.subcols(0, count));
        self.orthonormalize(&mut start, self.zeros(0).view())?;
        let length = weight * (self.dimension() as f64 / count as f64).sqrt();
        let share = |_, column| if column < warm { self.rng.random_range(-length..length) } else { 0.0 };
        vectors.subtract_product(start.view(), Mat::from_fn(count, columns, share).as_ref());
        Ok(vectors)
    }

    /// Orthonormal vectors that span all that is not locked.
    pub fn whole_basis(&mut self) -> Result<Block<T>> {
        let dimension = self.dimension();
        if self.locked.columns() == 0 {
            return Ok(self.block_of(Mat::identity(dimension, dimension).as_ref()));
        }
        self.random_vectors(dimension, self.zeros(0).view())
    }

    /// Makes `block` orthonormal and orthogonal to `basis`, and returns the R of its QR factorisation.
    /// Directions that are lost in rounding become random ones.
    pub fn orthonormalize(&mut self, block: &mut Block<T>, basis: Panels<T>) -> Result<Mat<f64>> {
        orthonormalize(block, &[self.locked.view(), basis], &mut self.rng)
    }

    /// One Rayleigh-Ritz step with fresh products. It removes the rounding errors of the largest values from
    /// the smallest, for much less than starting again in `f64`.
    pub fn polish(&mut self, pairs: &mut Eigenpairs<T>) -> Result<()> {
        self.formed = None;
        let mut product = self.zeros(self.accuracy.wanted);
        self.orthonormalize(&mut pairs.vectors, product.covering(0..0))?;
        self.apply(pairs.vectors.view(), &mut product)?;
        let (values, rotation) =
            small::eigen(symmetric_inner(pairs.vectors.view(), product.view()).as_ref(), true)?;
        pairs.vectors.transform(rotation.as_ref());
        pairs.values[..values.len()].copy_from_slice(&values);
        Ok(())
    }

    /// The error for giving up at `error`.
    pub fn not_converged(&self, error: f64) -> Error {
        Error::NotConverged { error, tolerance: self.accuracy.tolerance, products: self.product_count }
    }
}
