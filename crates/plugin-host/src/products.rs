//! The ABI's products, which are with a multiple of the matrix, from those of an operator.

use crosslsa_core::{Dense, Panel, Real, Result, ensure_size};
use crosslsa_plugin::abi;

use crate::job::Job;

/// The squares of entries up to this power of two, and down to its inverse, leave `f32` room for their sums. An
/// operator's own products are not scaled, so past it they are in `f64`.
const SINGLE_EXPONENT: f64 = 32.0;

/// The same for `f64`. Past it the scale goes in before each half of a product.
const DOUBLE_EXPONENT: f64 = 400.0;

/// Overwrites `result` with this process's term of `product`, with `scale` times the matrix. `x` has `columns`.
pub(crate) fn scaled<T: Real>(
    job: &Job,
    product: abi::Product,
    scale: f64,
    (x, columns): (&[T], usize),
    result: &mut [T],
) -> Result<()> {
    let exponent = job.magnitude.log2().abs();
    if T::IS_SINGLE && exponent > SINGLE_EXPONENT {
        let x: Vec<f64> = x.iter().map(|&value| value.into()).collect();
        let mut wide = vec![0.0; result.len()];
        scaled(job, product, scale, (&x, columns), &mut wide)?;
        round_into(result, &wide);
    } else if exponent <= DOUBLE_EXPONENT {
        plain(job, product, (x, columns), result)?;
        multiply_by(result, if product == abi::GRAM { scale * scale } else { scale });
    } else if product == abi::GRAM {
        let mut image = vec![T::zero(); job.share * columns];
        scaled(job, abi::EXPAND, scale, (x, columns), &mut image)?;
        scaled(job, abi::CONTRACT, scale, (&image, columns), result)?;
    } else {
        let mut x = x.to_vec();
        multiply_by(&mut x, scale);
        plain(job, product, (&x, columns), result)?;
    }
    Ok(())
}

/// Replaces a term by the sum over all processes.
pub(crate) fn sum_terms<T: Real>(job: &Job, term: &mut [T]) {
    if let Some(team) = &job.team {
        let mut sums: Vec<f64> = term.iter().map(|&value| value.into()).collect();
        team.sum(&mut sums);
        round_into(term, &sums);
    }
}

fn plain<T: Real>(
    job: &Job,
    product: abi::Product,
    (x, columns): (&[T], usize),
    result: &mut [T],
) -> Result<()> {
    let vectors = |rows| Dense::new(rows, columns, x.to_vec()).into();
    let (found, rows) = match product {
        abi::EXPAND => (job.operator.expand(&vectors(job.shape.short()))?, job.share),
        abi::CONTRACT => (job.operator.contract(&vectors(job.share))?, job.shape.short()),
        _ => return job.operator.gram_product(Panel::new(x, result)),
    };
    ensure_size(found.size(), (rows, columns))?;
    result.copy_from_slice(found.cast::<T>().values());
    Ok(())
}

fn multiply_by<T: Real>(values: &mut [T], factor: f64) {
    if factor != 1.0 {
        values.iter_mut().for_each(|value| *value = T::of((*value).into() * factor));
    }
}

fn round_into<T: Real>(rounded: &mut [T], values: &[f64]) {
    rounded.iter_mut().zip(values).for_each(|(rounded, &value)| *rounded = T::of(value));
}
