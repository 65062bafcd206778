//! G times a block of vectors, whose rows may be shared out among processes.

use std::ops::Range;
use std::sync::Arc;

use crosslsa_core::{Dense, Operator, Panel, Real, Result, Team};
use crosslsa_kernels::{Block, Layout, Scalar, vectorized, zeroed};

/// An operator, scaled by a power of two so that no square overflows. That changes no digit.
#[derive(Clone)]
pub(crate) struct Scaled<'a> {
    pub operator: &'a dyn Operator,
    pub scale: f64,
    pub team: Option<Arc<dyn Team>>,
}

impl<'a> Scaled<'a> {
    pub fn new(operator: &'a dyn Operator) -> Self {
        let exponent = operator.magnitude().log2().ceil().clamp(-1000.0, 1000.0);
        let scale = if (-4.0..=12.0).contains(&exponent) { 1.0 } else { (-exponent).exp2() };
        Self { operator, scale, team: operator.team() }
    }

    /// Whether the operator's own products, which are not scaled, stay well within the range of `T`.
    pub fn fits<T: Real>(&self) -> bool {
        self.scale.log2().abs() <= if T::IS_SINGLE { 24.0 } else { 400.0 }
    }

    /// This process's rows of the short side.
    pub fn own_rows(&self) -> Range<usize> {
        let short = self.operator.shape().short();
        self.team.as_ref().map_or(0..short, |team| team.run_of(team.index(), short))
    }

    /// The layout for `vectors` at a time on the short side.
    pub fn layout(&self, vectors: usize) -> Layout {
        let rows = self.own_rows();
        Layout { first_row: rows.start as u64, team: self.team.clone(), ..Layout::new(rows.len(), vectors) }
    }

    /// M `x`, for whole vectors `x`.
    pub fn expand<T: Real>(&self, mut x: Dense<T>) -> Result<Dense<T>> {
        multiply_by(x.values_mut(), self.scale);
        Ok(self.operator.expand(&x.into())?.cast())
    }

    /// All rows of `vectors`.
    pub fn whole<T: Scalar>(&self, vectors: Block<T>) -> Dense<T> {
        let own = vectors.to_dense();
        drop(vectors);
        let Some(team) = &self.team else { return own };
        let short = self.operator.shape().short();
        let mut all = Dense::new(short, own.columns(), zeroed(short * own.columns()));
        gather(&**team, own.values(), all.values_mut(), own.columns());
        all
    }

    /// This process's term of G `x`, for a panel of whole vectors.
    fn term<T: Real>(&self, x: &[T], product: &mut [T]) -> Result<()> {
        if self.fits::<T>() {
            self.operator.gram_product(Panel::new(x, product))?;
            multiply_by(product, self.scale * self.scale);
            return Ok(());
        }
        let short = self.operator.shape().short();
        let mut image = self.expand(Dense::new(short, x.len() / short, x.to_vec()))?;
        multiply_by(image.values_mut(), self.scale);
        product.copy_from_slice(self.operator.contract(&image.into())?.cast::<T>().values());
        Ok(())
    }
}

pub(crate) fn multiply_by<T: Real>(values: &mut [T], factor: f64) {
    if factor != 1.0 {
        let factor = T::of(factor);
        vectorized(
            #[inline(always)]
            || values.iter_mut().for_each(|value| *value *= factor),
        );
    }
}

/// The part of `all`, which has rows of `width`, that falls to each process.
fn runs<'v, T>(team: &dyn Team, mut all: &'v mut [T], width: usize) -> Vec<&'v mut [T]> {
    let rows = all.len() / width;
    let cut = |process| all.split_off_mut(..team.run_of(process, rows).len() * width).unwrap_or_default();
    (0..team.size()).map(cut).collect()
}

/// Fills `all` with the `own` rows of every process.
fn gather<T: Real>(team: &dyn Team, own: &[T], all: &mut [T], width: usize) {
    team.exchange_values(&vec![own; team.size()], &mut runs(team, all, width));
}

/// Products of G with panels of one width.
pub(crate) struct Gram<'a, T> {
    pub matrix: Scaled<'a>,
    /// With a team: a whole panel, and this process's term of its product.
    whole: Block<T>,
    /// Every process's term of this one's rows.
    terms: Vec<Vec<T>>,
}

impl<'a, T: Scalar> Gram<'a, T> {
    pub fn new(matrix: Scaled<'a>, layout: &Layout) -> Self {
        let processes = matrix.team.as_ref().map_or(0, |team| team.size());
        let whole = Layout::new(matrix.operator.shape().short(), layout.width);
        let whole = Block::zeros(&whole, if processes > 0 { 2 * layout.width } else { 0 });
        Self { matrix, whole, terms: (0..processes).map(|_| zeroed(layout.rows * layout.width)).collect() }
    }

    /// Overwrites `product` with G `x`. Both are this process's rows of a panel.
    pub fn apply(&mut self, x: &[T], product: &mut [T]) -> Result<()> {
        let width = self.whole.layout().width;
        let mut panels = self.whole.panels_mut();
        let (Some(team), Some(whole), Some(term)) = (&self.matrix.team, panels.next(), panels.next()) else {
            return self.matrix.term(x, product);
        };
        gather(&**team, x, whole, width);
        self.matrix.term(whole, term)?;
        team.exchange_values(&runs(&**team, term, width), &mut self.terms);
        product.copy_from_slice(&self.terms[0]);
        for term in &self.terms[1..] {
            product.iter_mut().zip(term).for_each(|(sum, &value)| *sum += value);
        }
        Ok(())
    }
}
