//! The operator of a sparse matrix in memory.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crosslsa_core::{
    Dense, MatrixView, Operator, PANEL, Panel, Real, Result, Shape, Sparse, SparseView, Team, Vectors,
};

use crate::gram::Gram;
use crate::magnitude::{magnitude, not_finite};
use crate::sparse::{SCATTERED_WIDTH, multiply_by_columns};
use crate::{Scalar, multiply, other_order};

/// A borrowed sparse matrix, CSR or CSC, that is known to be finite.
pub struct SparseOperator<'a> {
    entries: Entries<'a>,
    shape: Shape,
    magnitude: f64,
    team: Option<Arc<dyn Team>>,
    /// M, packed for the last Gram product.
    packed: Mutex<Packed>,
}

enum Entries<'a> {
    Single(Orders<'a, f32>),
    Double(Orders<'a, f64>),
}

enum Packed {
    Nothing,
    Single(Gram<f32>),
    Double(Gram<f64>),
}

/// A matrix as it was given, and in the other storage order once a product has needed that.
struct Orders<'a, E> {
    given: SparseView<'a, E>,
    other: OnceLock<Sparse<E>>,
}

impl<E: Real> Orders<'_, E> {
    /// The matrix, or else its transpose, as CSR if that is at hand.
    fn at_hand(&self, transposed: bool) -> SparseView<'_, E> {
        let other = self.other.get().filter(|_| self.given.is_csr() == transposed);
        let matrix = other.map_or(self.given, Sparse::view);
        if transposed { matrix.transpose_into() } else { matrix }
    }

    /// The matrix, or else its transpose, as CSR.
    fn by_rows(&self, transposed: bool) -> SparseView<'_, E> {
        if self.at_hand(transposed).is_csc() {
            self.other.get_or_init(|| other_order(self.given));
        }
        self.at_hand(transposed)
    }

    fn multiply<T: Scalar>(&self, transposed: bool, x: &Dense<T>) -> Vectors {
        match self.at_hand(transposed) {
            matrix if matrix.is_csc() && x.columns() <= SCATTERED_WIDTH => {
                multiply_by_columns(matrix, x).into()
            }
            _ => multiply(self.by_rows(transposed), x).into(),
        }
    }

    fn pack<T: Scalar>(&self, transposed: bool, width: usize) -> Gram<T> {
        Gram::new(self.at_hand(transposed), || self.by_rows(transposed), width)
    }
}

impl<'a> SparseOperator<'a> {
    /// Fails if `matrix` holds NaN or an infinity.
    pub fn new(matrix: MatrixView<'a>) -> Result<Self> {
        fn largest<E: Real>(matrix: SparseView<E>) -> Result<f64> {
            let largest = magnitude(matrix.data());
            let fault = if largest.is_finite() { None } else { matrix.iter().find(|(v, _)| !v.is_finite()) };
            fault
                .map_or(Ok(largest), |(&value, (i, j))| Err(not_finite(i as usize, j as usize, value.into())))
        }
        let (magnitude, entries) = match matrix {
            MatrixView::Single(given) => {
                (largest(given)?, Entries::Single(Orders { given, other: OnceLock::new() }))
            }
            MatrixView::Double(given) => {
                (largest(given)?, Entries::Double(Orders { given, other: OnceLock::new() }))
            }
        };
        Ok(Self {
            entries,
            shape: matrix.shape(),
            magnitude,
            team: None,
            packed: Mutex::new(Packed::Nothing),
        })
    }

    /// Makes this one process's part of a matrix of `rows` and `columns`: some of its rows, or some of its
    /// columns if it is wide.
    pub fn spread(self, team: Arc<dyn Team>, (rows, columns): (usize, usize)) -> Self {
        let mut entries = [self.shape.entries as u64];
        team.sum_counts(&mut entries);
        let magnitude = team.gather(self.magnitude).into_iter().fold(0.0, f64::max);
        Self {
            shape: Shape { rows, columns, entries: entries[0] as usize },
            magnitude,
            team: Some(team),
            ..self
        }
    }

    fn multiply(&self, transposed: bool, x: &Vectors) -> Vectors {
        fn by<T: Scalar>(entries: &Entries, transposed: bool, x: &Dense<T>) -> Vectors {
            match entries {
                Entries::Single(matrix) => matrix.multiply(transposed, x),
                Entries::Double(matrix) => matrix.multiply(transposed, x),
            }
        }
        match x {
            Vectors::Single(x) => by(&self.entries, transposed, x),
            Vectors::Double(x) => by(&self.entries, transposed, x),
        }
    }

    fn pack<T: Scalar>(&self, width: usize) -> Gram<T> {
        match &self.entries {
            Entries::Single(matrix) => matrix.pack(self.shape.is_wide(), width),
            Entries::Double(matrix) => matrix.pack(self.shape.is_wide(), width),
        }
    }
}

impl Operator for SparseOperator<'_> {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn product(&self, x: &Vectors) -> Result<Vectors> {
        Ok(self.multiply(false, x))
    }

    fn transposed_product(&self, y: &Vectors) -> Result<Vectors> {
        Ok(self.multiply(true, y))
    }

    fn gram_product(&self, panel: Panel) -> Result<()> {
        let width = panel.length() / self.shape.short();
        if !width.is_power_of_two() || width > PANEL {
            return panel.in_two_steps(self);
        }
        // The lock is not held while rayon runs, which might start another product on this thread.
        let slot = || self.packed.lock().unwrap_or_else(PoisonError::into_inner);
        let old = std::mem::replace(&mut *slot(), Packed::Nothing);
        macro_rules! apply {
            ($precision:ident, $x:ident, $product:ident) => {{
                let mut gram = match old {
                    Packed::$precision(gram) if gram.width == width => gram,
                    other => {
                        drop(other);
                        self.pack(width)
                    }
                };
                gram.apply($x, $product);
                *slot() = Packed::$precision(gram);
            }};
        }
        match panel {
            Panel::Single { x, product } => apply!(Single, x, product),
            Panel::Double { x, product } => apply!(Double, x, product),
        }
        Ok(())
    }

    fn matrix(&self) -> Option<MatrixView<'_>> {
        match &self.entries {
            _ if self.team.is_some() => None,
            Entries::Single(matrix) => Some(matrix.given.into()),
            Entries::Double(matrix) => Some(matrix.given.into()),
        }
    }

    fn magnitude(&self) -> f64 {
        self.magnitude
    }

    fn team(&self) -> Option<Arc<dyn Team>> {
        self.team.clone()
    }
}
