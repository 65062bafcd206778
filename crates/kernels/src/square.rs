//! The two products of a panel with a 16 x 16 square, from which all dense ones are built.

use crosslsa_core::{PANEL, Row};
use pulp::Simd;

use crate::Scalar;
use crate::simd::{prefetch, tile, zero_row};

/// Rows of a panel that stay in the first-level cache while the other panels stream past.
pub(crate) const STRIP: usize = 128;

/// A 16 x 16 piece of a small matrix.
pub(crate) type Square<T> = [Row<T>; PANEL];

/// The processor's own prefetcher loses track of so many short streams.
#[inline(always)]
fn prefetch_next_strip<T>(row: &Row<T>) {
    for line in (0..size_of::<Row<T>>()).step_by(64) {
        prefetch(std::ptr::from_ref(row).wrapping_add(STRIP).wrapping_byte_add(line));
    }
}

/// `square += leftᵀ right`, over one strip.
#[inline(always)]
pub(crate) fn add_inner<S: Simd, T: Scalar>(
    simd: S,
    left: &[Row<T>],
    right: &[Row<T>],
    square: &mut Square<T>,
) {
    for first in (0..PANEL).step_by(tile::<S, T>()) {
        // Starting each strip from zero keeps the rounding error of a long sum small.
        let mut sums = [zero_row(); PANEL];
        for (left, right) in left.iter().zip(right) {
            prefetch_next_strip(left);
            for offset in 0..tile::<S, T>() {
                T::add_scaled(simd, &mut sums[offset], left[first + offset], right);
            }
        }
        for offset in 0..tile::<S, T>() {
            T::add_scaled(simd, &mut square[first + offset], T::one(), &sums[offset]);
        }
    }
}

/// `product += panel square`.
#[inline(always)]
pub(crate) fn add_product<S: Simd, T: Scalar>(
    simd: S,
    panel: &[Row<T>],
    square: &Square<T>,
    product: &mut [Row<T>],
) {
    let mut from = panel.chunks_exact(tile::<S, T>());
    let mut to = product[..panel.len()].chunks_exact_mut(tile::<S, T>());
    for (from, to) in (&mut from).zip(&mut to) {
        let mut sums = [zero_row(); PANEL];
        for (index, factors) in square.iter().enumerate() {
            for row in 0..tile::<S, T>() {
                T::add_scaled(simd, &mut sums[row], from[row][index], factors);
            }
        }
        for row in 0..tile::<S, T>() {
            prefetch_next_strip(&from[row]);
            T::add_scaled(simd, &mut to[row], T::one(), &sums[row]);
        }
    }
    for (from, to) in from.remainder().iter().zip(to.into_remainder()) {
        for (&value, factors) in from.iter().zip(square) {
            T::add_scaled(simd, to, value, factors);
        }
    }
}
