//! Products of words of four bytes, on x86-64.
//!
//! The instructions take one factor as unsigned, so an offset is added to it, and taken off the sums at the start.

use std::arch::x86_64::{__m256i, __m512i, _mm512_dpbusd_epi32};

use bytemuck::cast;
use crosslsa_core::{PANEL, Row};
use pulp::Arch;
use pulp::x86::V3;

use super::{Arithmetic, Job, Rounding, TILE};
use crate::simd::{ARCH, enable};

/// The largest magnitude that a number is rounded to, if bytes can be multiplied.
pub fn levels() -> Option<i32> {
    match *ARCH {
        Arch::V4(_) if is_x86_feature_detected!("avx512vnni") => Some(Vnni::OFFSET - 1),
        Arch::V3(_) => Some(Avx2::OFFSET - 1),
        _ => None,
    }
}

pub fn multiply(job: Job) {
    #[target_feature(enable = "avx512f,avx512vnni")]
    fn with_vnni(job: Job) {
        job.run::<_, TILE>(Vnni);
    }
    assert!(levels().is_some());
    match *ARCH {
        Arch::V3(simd) => enable(
            simd,
            #[inline(always)]
            || job.run::<_, 1>(Avx2(simd)),
        ),
        // SAFETY: `levels` has found these instructions.
        _ => unsafe { with_vnni(job) },
    }
}

/// The sums of a row with `panel`, before any product: less what the `offset` will add.
#[inline(always)]
fn start(panel: &Rounding, offset: i32) -> Row<i32> {
    let mut sums = panel.total;
    sums.iter_mut().for_each(|sum| *sum = sum.wrapping_mul(-offset));
    sums
}

#[inline(always)]
fn finish(sums: Row<i32>, unit: f32, panel: &Rounding) -> Row<f32> {
    let mut products = panel.unit;
    products.iter_mut().zip(sums).for_each(|(product, sum)| *product *= sum as f32 * unit);
    products
}

#[derive(Clone, Copy)]
struct Vnni;

impl Vnni {
    const OFFSET: i32 = 128;
}

impl Arithmetic for Vnni {
    type Sums = __m512i;

    #[inline(always)]
    fn start(self, panel: &Rounding) -> __m512i {
        cast(start(panel, Self::OFFSET))
    }

    #[inline(always)]
    fn add(self, sums: &mut __m512i, word: f32, panel: &Row<f32>) {
        let unsigned = [word.to_bits() ^ 0x8080_8080; PANEL];
        // SAFETY: only `multiply` makes a `Vnni`, once it has found the instruction.
        *sums = unsafe { _mm512_dpbusd_epi32(*sums, cast(unsigned), cast(*panel)) };
    }

    #[inline(always)]
    fn finish(self, sums: __m512i, unit: f32, panel: &Rounding) -> Row<f32> {
        finish(cast(sums), unit, panel)
    }
}

#[derive(Clone, Copy)]
struct Avx2(V3);

impl Avx2 {
    /// Two products are first added in 16 bits, which whole bytes would overflow.
    const OFFSET: i32 = 64;
}

impl Arithmetic for Avx2 {
    type Sums = [__m256i; 2];

    #[inline(always)]
    fn start(self, panel: &Rounding) -> Self::Sums {
        cast(start(panel, Self::OFFSET))
    }

    #[inline(always)]
    fn add(self, sums: &mut Self::Sums, word: f32, panel: &Row<f32>) {
        let avx2 = self.0.avx2;
        let unsigned = avx2._mm256_add_epi8(cast([word; 8]), cast([Self::OFFSET as u8; 32]));
        for (sums, words) in sums.iter_mut().zip(cast::<_, Self::Sums>(*panel)) {
            let pairs = avx2._mm256_maddubs_epi16(unsigned, words);
            *sums = avx2._mm256_add_epi32(*sums, avx2._mm256_madd_epi16(pairs, cast([1i16; 16])));
        }
    }

    #[inline(always)]
    fn finish(self, sums: Self::Sums, unit: f32, panel: &Rounding) -> Row<f32> {
        finish(cast(sums), unit, panel)
    }
}
