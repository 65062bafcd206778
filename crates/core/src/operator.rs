//! A matrix as a solver sees it: by its products.

use std::sync::Arc;

use crate::{Dense, Error, MatrixView, Real, Result, Shape, Team, Vectors};

/// The most vectors in a [`Panel`]: in `f32`, one cache line for each row.
pub const PANEL: usize = 16;

/// One row of a panel of [`PANEL`] vectors.
pub type Row<T> = [T; PANEL];

/// A matrix A. Three methods make one; the others are shortcuts and hints.
///
/// A product takes several vectors at once, one a column, and may answer in either precision. M stands for
/// the tall one of A and Aᵀ, and G for MᵀM, the Gram matrix of the shorter side.
pub trait Operator: Sync {
    /// The size of A.
    fn shape(&self) -> Shape;

    /// A `x`.
    fn product(&self, x: &Vectors) -> Result<Vectors>;

    /// Aᵀ `y`.
    fn transposed_product(&self, y: &Vectors) -> Result<Vectors>;

    /// G times a panel. Nearly all of a solver's products are these, so it pays to do both halves in one pass.
    fn gram_product(&self, panel: Panel) -> Result<()> {
        panel.in_two_steps(self)
    }

    /// G itself, if there is a faster way to it than by products. It may be as coarse as `f32` if `single`.
    fn gram_matrix(&self, _single: bool) -> Option<Dense<f64>> {
        None
    }

    /// The entries of A, if it is a sparse matrix in this process's memory.
    fn matrix(&self) -> Option<MatrixView<'_>> {
        None
    }

    /// About the largest magnitude of an entry, so that a solver can keep squares from overflowing. The host
    /// measures it for an operator of the user's.
    fn magnitude(&self) -> f64 {
        1.0
    }

    /// The processes over which A is spread, if it is.
    ///
    /// The shape is then that of all of A, but the products are with this process's rows of M alone: a
    /// vector on the long side has only those rows, and a result on the short side is this process's term
    /// of a sum. Every process makes the same calls in the same order.
    fn team(&self) -> Option<Arc<dyn Team>> {
        None
    }

    /// M `x`: the product from the short side to the long one.
    fn expand(&self, x: &Vectors) -> Result<Vectors> {
        if self.shape().is_wide() { self.transposed_product(x) } else { self.product(x) }
    }

    /// Mᵀ `y`: the product from the long side to the short one.
    fn contract(&self, y: &Vectors) -> Result<Vectors> {
        if self.shape().is_wide() { self.product(y) } else { self.transposed_product(y) }
    }
}

/// From 1 to [`PANEL`] vectors `x` on the short side, stored row by row, and room for their `product` with G.
#[allow(missing_docs, reason = "the fields are described above")]
pub enum Panel<'a> {
    /// In `f32`.
    Single { x: &'a [f32], product: &'a mut [f32] },
    /// In `f64`.
    Double { x: &'a [f64], product: &'a mut [f64] },
}

impl<'a> Panel<'a> {
    /// A panel in the precision `T`. Panics unless `x` and `product` have one length.
    pub fn new<T: Real>(x: &'a [T], product: &'a mut [T]) -> Self {
        use bytemuck::{cast_slice, cast_slice_mut};
        assert_eq!(x.len(), product.len(), "a Gram product has the size of its input");
        if T::IS_SINGLE {
            Self::Single { x: cast_slice(x), product: cast_slice_mut(product) }
        } else {
            Self::Double { x: cast_slice(x), product: cast_slice_mut(product) }
        }
    }

    /// How many numbers `x` holds.
    pub fn length(&self) -> usize {
        match self {
            Self::Single { x, .. } => x.len(),
            Self::Double { x, .. } => x.len(),
        }
    }

    /// Finds the product as Mᵀ (M `x`).
    pub fn in_two_steps(self, operator: &(impl Operator + ?Sized)) -> Result<()> {
        match self {
            Self::Single { x, product } => two_steps(operator, x, product),
            Self::Double { x, product } => two_steps(operator, x, product),
        }
    }
}

fn two_steps<T: Real>(operator: &(impl Operator + ?Sized), x: &[T], product: &mut [T]) -> Result<()> {
    let shape = operator.shape();
    let width = x.len() / shape.short();
    let image = operator.expand(&Dense::new(shape.short(), width, x.to_vec()).into())?;
    let long = if operator.team().is_some() { image.size().0 } else { shape.long() };
    ensure_product(&image, (long, width))?;
    let result = operator.contract(&image)?;
    ensure_product(&result, (shape.short(), width))?;
    product.copy_from_slice(result.cast::<T>().values());
    Ok(())
}

fn fault(cause: impl ToString) -> Error {
    Error::Component { component: "the operator".to_owned(), cause: cause.to_string() }
}

/// Fails unless an operator's product, which has the size `found`, has the `expected` one.
pub fn ensure_size(found: (usize, usize), expected: (usize, usize)) -> Result<()> {
    if found == expected {
        return Ok(());
    }
    Err(fault(format!("its product is {} x {}, not {} x {}", found.0, found.1, expected.0, expected.1)))
}

/// Fails unless an operator's `product` has this `size` and is finite.
pub fn ensure_product(product: &Vectors, size: (usize, usize)) -> Result<()> {
    ensure_size(product.size(), size)?;
    if product.is_finite() { Ok(()) } else { Err(fault("its product holds NaN or an infinity")) }
}
