//! What products cost, for the backends' estimates of their time.
//!
//! The figures are nanoseconds, fitted to text, graphs, ratings and dense data on two cores with AVX2. Only their
//! ratios matter. `size` is the bytes of a number.

use crosslsa_core::{Shape, SvdRequest};

use crate::is_single;

/// About how much of a panel stays in cache.
const CACHE_BYTES: f64 = 3e6;

/// The bytes of a number in the first try at `request`.
pub fn number_size(request: &SvdRequest) -> usize {
    if is_single(request) { size_of::<f32>() } else { size_of::<f64>() }
}

/// G times a panel of this `width`.
pub fn product(shape: Shape, width: usize, size: usize) -> f64 {
    let (entries, bytes) = (shape.entries as f64, (width * size) as f64);
    // The share of a panel's rows that have to come from memory.
    let far = (1.0 - CACHE_BYTES / (shape.short() as f64 * bytes)).max(0.0);
    match shape.entries {
        0 => 20.0 * (shape.long() * width) as f64,
        _ if shape.is_dense() => 0.16 * entries * size as f64,
        _ => entries * (0.85 + 0.011 * bytes.max(16.0) + 3.5 * far),
    }
}

/// G itself, if the matrix is dense.
pub fn gram_matrix(shape: Shape, size: usize) -> Option<f64> {
    let (entries, short) = (shape.entries as f64, shape.short() as f64);
    shape.is_dense().then_some(entries * size as f64 * (0.0016 * short + 0.06) + 6.0 * short * short)
}

/// All eigenpairs of a small matrix of this `side`.
pub fn eigenpairs(side: f64) -> f64 {
    side * side * (0.16 * side + 100.0)
}
