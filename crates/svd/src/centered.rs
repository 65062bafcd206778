//! An operator less the means of its columns, which is never formed.

use std::sync::Arc;

use crosslsa_core::{Dense, Operator, Panel, Real, Result, Shape, Team, Vectors};
use rayon::prelude::*;

/// Numbers in one task.
const TASK_VALUES: usize = 1 << 16;

/// C = (A − 1μᵀ) D, for the means μ of the columns of A and a diagonal D.
///
/// Its products are those of A, less a term of rank one, so they are rounded in proportion to A.
pub struct Centered<'a> {
    operator: &'a dyn Operator,
    means: Vec<f64>,
    factors: Option<Vec<f64>>,
    /// Whether the means may dwarf the rest, so that products with A must be in `f64`.
    careful: bool,
}

impl<'a> Centered<'a> {
    /// `operator` less its `means`, which are not far above the spread. With a team, those of a wide matrix are
    /// of this process's columns.
    pub fn new(operator: &'a dyn Operator, means: Vec<f64>) -> Self {
        Self { operator, means, factors: None, careful: false }
    }

    /// `operator` less `means` of any size, or less nothing if those are zeros, and times `factors`.
    pub(crate) fn careful(operator: &'a dyn Operator, means: Vec<f64>, factors: Option<Vec<f64>>) -> Self {
        Self { operator, means, factors, careful: true }
    }

    fn times_factors(&self, vectors: &mut Dense<f64>) {
        for (row, factor) in self.factors.iter().flatten().enumerate() {
            vectors.row_mut(row).iter_mut().for_each(|value| *value *= factor);
        }
    }

    /// (A − 1μᵀ) `x`, or (Aᵀ − μ1ᵀ) `x`.
    fn multiply(&self, x: &Vectors, transposed: bool) -> Result<Vectors> {
        let (means, width) = (Some(&self.means[..]), x.size().1);
        let (right, left) = if transposed { (None, means) } else { (means, None) };
        let sums = match x {
            Vectors::Single(x) => weighted_sum(x.values(), width, right),
            Vectors::Double(x) => weighted_sum(x.values(), width, right),
        };
        let mut product =
            if transposed { self.operator.transposed_product(x) } else { self.operator.product(x) }?;
        match &mut product {
            Vectors::Single(product) => subtract_outer(product.values_mut(), left, &sums),
            Vectors::Double(product) => subtract_outer(product.values_mut(), left, &sums),
        }
        Ok(product)
    }

    /// CᵀC = AᵀA − nμμᵀ. And CCᵀ = P AAᵀ P, where P takes the mean from a vector.
    fn fused<T: Real>(&self, x: &[T], product: &mut [T]) -> Result<()> {
        let shape = self.shape();
        let (rows, width) = (shape.rows as f64, x.len() / shape.short());
        if shape.is_wide() {
            let center = |vectors: &mut [T]| {
                let means: Vec<f64> =
                    weighted_sum(vectors, width, None).iter().map(|sum| sum / rows).collect();
                subtract_outer(vectors, None, &means);
            };
            let mut x = x.to_vec();
            center(&mut x);
            self.operator.gram_product(Panel::new(&x, product))?;
            center(product);
            return Ok(());
        }
        self.operator.gram_product(Panel::new(x, product))?;
        // The products of a team are summed.
        if self.team().is_none_or(|team| team.index() == 0) {
            let along: Vec<f64> =
                weighted_sum(x, width, Some(&self.means)).iter().map(|sum| rows * sum).collect();
            subtract_outer(product, Some(&self.means), &along);
        }
        Ok(())
    }
}

/// The sum of the rows of `values`, each times its weight.
fn weighted_sum<T: Real>(values: &[T], width: usize, weights: Option<&[f64]>) -> Vec<f64> {
    let rows = TASK_VALUES.div_ceil(width);
    let of_task = |(task, values): (usize, &[T])| {
        let mut sums = vec![0.0; width];
        for (index, row) in (task * rows..).zip(values.chunks_exact(width)) {
            let weight = weights.map_or(1.0, |weights| weights[index]);
            sums.iter_mut().zip(row).for_each(|(sum, &value)| *sum += weight * value.into());
        }
        sums
    };
    let terms: Vec<Vec<f64>> = values.par_chunks(rows * width).enumerate().map(of_task).collect();
    (0..width).map(|column| terms.iter().map(|sums| sums[column]).sum()).collect()
}

/// Takes `row`, times its weight, from each row of `values`.
fn subtract_outer<T: Real>(values: &mut [T], weights: Option<&[f64]>, row: &[f64]) {
    let rows = values.par_chunks_mut(row.len()).with_min_len(TASK_VALUES.div_ceil(row.len()));
    rows.enumerate().for_each(|(index, values)| {
        let weight = weights.map_or(1.0, |weights| weights[index]);
        values.iter_mut().zip(row).for_each(|(value, part)| *value = T::of((*value).into() - weight * part));
    });
}

impl Operator for Centered<'_> {
    fn shape(&self) -> Shape {
        self.operator.shape()
    }

    fn product(&self, x: &Vectors) -> Result<Vectors> {
        if !self.careful {
            return self.multiply(x, false);
        }
        let mut x = x.to_double().into_owned();
        self.times_factors(&mut x);
        self.multiply(&x.into(), false)
    }

    fn transposed_product(&self, y: &Vectors) -> Result<Vectors> {
        if !self.careful {
            return self.multiply(y, true);
        }
        let mut product = self.multiply(&y.to_double().into_owned().into(), true)?.into_double();
        self.times_factors(&mut product);
        Ok(product.into())
    }

    fn gram_product(&self, panel: Panel) -> Result<()> {
        match panel {
            _ if self.careful => panel.in_two_steps(self),
            Panel::Single { x, product } => self.fused(x, product),
            Panel::Double { x, product } => self.fused(x, product),
        }
    }

    fn magnitude(&self) -> f64 {
        self.operator.magnitude()
    }

    fn team(&self) -> Option<Arc<dyn Team>> {
        self.operator.team()
    }
}
