//! Long sums, without the rounding error of their length.
//!
//! Each term that joins a sum is rounded to the precision of that sum. Like terms round alike, so a million of
//! them lose 4% in `f32`. A kernel therefore adds only so many, and then carries the result over into `f64`.

use crosslsa_core::Real;

use crate::pages::{Aligned, zeroed};

/// About the most terms that are added in the working precision.
pub(crate) const LONGEST_SUM: usize = 1024;

/// What has been carried over from some sums.
pub(crate) struct Carry(Vec<f64>);

impl Carry {
    pub fn new(sums: usize) -> Self {
        Self(zeroed(sums))
    }

    /// Takes over `sums`, which start again from zero.
    #[inline(always)]
    pub fn take<T: Real>(&mut self, sums: &mut [T]) {
        take(&mut self.0, sums);
    }

    /// Adds all that was taken to `sums`.
    #[inline(always)]
    pub fn give_back<T: Real>(&mut self, sums: &mut [T]) {
        give_back(&mut self.0, sums);
    }

    /// [`take`](Self::take) for the rows at `places`.
    #[inline(always)]
    pub fn take_rows<T: Real, const W: usize>(&mut self, sums: &mut [[T; W]], places: &[u32]) {
        for (totals, &place) in self.0.as_chunks_mut::<W>().0.iter_mut().zip(places) {
            take(totals, &mut sums[place as usize]);
        }
    }

    /// [`give_back`](Self::give_back) for the rows at `places`.
    #[inline(always)]
    pub fn give_back_rows<T: Real, const W: usize>(&mut self, sums: &mut [[T; W]], places: &[u32]) {
        for (totals, &place) in self.0.as_chunks_mut::<W>().0.iter_mut().zip(places) {
            give_back(totals, &mut sums[place as usize]);
        }
    }

    /// All that was taken.
    pub fn into_totals(self) -> Vec<f64> {
        self.0
    }
}

#[inline(always)]
fn take<T: Real>(totals: &mut [f64], sums: &mut [T]) {
    for (total, sum) in totals.iter_mut().zip(sums) {
        *total += std::mem::take(sum).into();
    }
}

#[inline(always)]
fn give_back<T: Real>(totals: &mut [f64], sums: &mut [T]) {
    for (total, sum) in totals.iter_mut().zip(sums) {
        *sum = T::of(std::mem::take(total) + (*sum).into());
    }
}

/// Adds up the `terms` that `add` makes of each of `steps`, which are strips of a matrix.
pub(crate) fn sum_over<T: Real, S>(
    steps: impl Iterator<Item = S>,
    terms: usize,
    mut add: impl FnMut(S, &mut [T]),
) -> Vec<f64> {
    let (mut sums, mut carry) = (Aligned::zeros(terms), Carry::new(terms));
    for (index, step) in steps.enumerate() {
        add(step, &mut sums);
        if index % 64 == 63 {
            carry.take(&mut sums);
        }
    }
    carry.take(&mut sums);
    carry.into_totals()
}

/// The sum of the threads' `terms`, each of this `length`.
pub(crate) fn total(terms: Vec<Vec<f64>>, length: usize) -> Vec<f64> {
    let add = |mut sums: Vec<f64>, terms: Vec<f64>| {
        sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
        sums
    };
    terms.into_iter().reduce(add).unwrap_or_else(|| vec![0.0; length])
}
