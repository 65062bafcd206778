//! The two products of a panel with a small square, from which all dense ones are built.
//!
//! A row of a panel has `E` numbers here: 16, or as few as fill a register. Each product keeps a tile of `R` rows
//! by `C` columns of sums in registers.

use crosslsa_core::PANEL;
use pulp::Simd;

use crate::ahead::{Ahead, Paced};
use crate::pages::CACHE_LINE;
use crate::simd::{Lane, dispatch, with_width, zero_row};

/// Numbers of a panel that stay in the first-level cache while the other panels stream past.
pub(crate) const STRIP: usize = 128 * PANEL;

/// `f32` or `f64`, with the products that are compiled for it. Panels and squares are stored row by row.
pub trait Scalar: Lane {
    /// The shortest rows that the products take.
    #[doc(hidden)]
    const SHORTEST_ROW: usize = 32 / size_of::<Self>();

    /// `square += leftᵀ right`, over one strip. Both products fetch what lies `ahead` as they go.
    #[doc(hidden)]
    fn add_inner(row: usize, left: &[Self], right: &[Self], square: &mut [Self], ahead: Ahead);

    /// `product += panel square`.
    #[doc(hidden)]
    fn add_product(row: usize, panel: &[Self], square: &[Self], product: &mut [Self], ahead: Ahead);
}

macro_rules! scalar {
    ($type:ty, $($row:literal)*) => {
        impl Scalar for $type {
            #[inline(never)]
            fn add_inner(row: usize, left: &[Self], right: &[Self], square: &mut [Self], ahead: Ahead) {
                with_width!(row, E => {
                    dispatch!(add_inner(left.as_chunks::<E>().0, right.as_chunks().0, square.as_chunks_mut().0, ahead))
                }, $($row)*)
            }

            #[inline(never)]
            fn add_product(row: usize, panel: &[Self], square: &[Self], product: &mut [Self], ahead: Ahead) {
                with_width!(row, E => {
                    dispatch!(add_product(panel.as_chunks::<E>().0, square.as_chunks().0, product.as_chunks_mut().0, ahead))
                }, $($row)*)
            }
        }
    };
}

scalar!(f32, 8 16);
scalar!(f64, 4 8 16);

/// How many registers a row takes.
const fn registers<S: Simd, T, const E: usize>() -> usize {
    size_of::<[T; E]>().div_ceil(size_of::<S::f32s>())
}

#[inline(always)]
fn add_inner<S: Simd, T: Lane, const E: usize>(
    simd: S,
    left: &[[T; E]],
    right: &[[T; E]],
    square: &mut [[T; E]],
    ahead: Ahead,
) {
    macro_rules! tiles {
        ($columns:tt: $($rows:literal from $top:literal),*) => {{
            let ahead = &mut ahead.in_steps(left.len() * (E / $columns) * [$($top),*].len());
            for part in 0..E / $columns {
                $(inner_tile::<S, T, E, $rows, $columns>(simd, left, right, $top, part, square, ahead);)*
            }
        }};
    }
    if const { E == 4 } {
        tiles!(4: 4 from 0);
    } else if const { E == 8 && (registers::<S, T, E>() == 1 || S::REGISTER_COUNT > 16) } {
        tiles!(8: 8 from 0);
    } else if const { E == 8 } {
        tiles!(8: 4 from 0, 4 from 4);
    } else if const { registers::<S, T, E>() == 1 } {
        tiles!(16: 16 from 0);
    } else if const { registers::<S, T, E>() == 2 && S::REGISTER_COUNT > 16 } {
        tiles!(16: 8 from 0, 8 from 8);
    } else if const { registers::<S, T, E>() == 2 } {
        tiles!(16: 6 from 0, 5 from 6, 5 from 11);
    } else {
        tiles!(8: 6 from 0, 5 from 6, 5 from 11);
    }
}

#[inline(always)]
fn inner_tile<S: Simd, T: Lane, const E: usize, const R: usize, const C: usize>(
    simd: S,
    left: &[[T; E]],
    right: &[[T; E]],
    top: usize,
    part: usize,
    square: &mut [[T; E]],
    ahead: &mut Paced,
) {
    // Starting each strip from zero keeps the rounding error of a long sum small.
    let mut sums = [zero_row::<T, C>(); R];
    for (left, right) in left.iter().zip(right) {
        ahead.step();
        for row in 0..R {
            T::add_scaled(simd, &mut sums[row], left[top + row], &right.as_chunks().0[part]);
        }
    }
    for row in 0..R {
        T::add_scaled(simd, &mut square[top + row].as_chunks_mut().0[part], T::one(), &sums[row]);
    }
}

#[inline(always)]
fn add_product<S: Simd, T: Lane, const E: usize>(
    simd: S,
    panel: &[[T; E]],
    square: &[[T; E]],
    product: &mut [[T; E]],
    ahead: Ahead,
) {
    let ahead = &mut ahead.in_steps(size_of_val(panel).div_ceil(CACHE_LINE));
    let (square, product) = (&square[..E], &mut product[..panel.len()]);
    let done = if const { registers::<S, T, E>() == 1 && S::REGISTER_COUNT > 16 } {
        product_tiles::<S, T, E, 16, E>(simd, panel, square, product, ahead)
    } else if const { registers::<S, T, E>() * 16 <= S::REGISTER_COUNT } {
        product_tiles::<S, T, E, 8, E>(simd, panel, square, product, ahead)
    } else if const { registers::<S, T, E>() == 2 || E < 16 } {
        product_tiles::<S, T, E, 6, E>(simd, panel, square, product, ahead)
    } else {
        product_tiles::<S, T, E, 6, 8>(simd, panel, square, product, ahead)
    };
    let done =
        done + product_tiles::<S, T, E, 2, E>(simd, &panel[done..], square, &mut product[done..], ahead);
    product_tiles::<S, T, E, 1, E>(simd, &panel[done..], square, &mut product[done..], ahead);
}

/// Does as many whole tiles as there are, and returns their rows.
#[inline(always)]
fn product_tiles<S: Simd, T: Lane, const E: usize, const R: usize, const C: usize>(
    simd: S,
    panel: &[[T; E]],
    square: &[[T; E]],
    product: &mut [[T; E]],
    ahead: &mut Paced,
) -> usize {
    for (from, to) in panel.as_chunks::<R>().0.iter().zip(product.as_chunks_mut::<R>().0) {
        for part in 0..E / C {
            let mut sums = [zero_row::<T, C>(); R];
            for index in 0..E {
                for row in 0..R {
                    T::add_scaled(simd, &mut sums[row], from[row][index], &square[index].as_chunks().0[part]);
                }
            }
            (0..(R * size_of::<[T; C]>()).div_ceil(CACHE_LINE)).for_each(|_| ahead.step());
            for row in 0..R {
                T::add_scaled(simd, &mut to[row].as_chunks_mut().0[part], T::one(), &sums[row]);
            }
        }
    }
    panel.len() / R * R
}
