//! Choosing an instruction set, and the one vector operation that the kernels are built from.

use std::sync::LazyLock;

use crosslsa_core::{Real, Row};
use pulp::{Arch, Simd, WithSimd};

/// The best instruction set of this processor, unless `CROSSLSA_SIMD` names a lower one.
pub(crate) static ARCH: LazyLock<Arch> = LazyLock::new(|| match std::env::var("CROSSLSA_SIMD").as_deref() {
    Ok("scalar") => Arch::Scalar,
    #[cfg(target_arch = "x86_64")]
    Ok("avx2") => pulp::x86::V3::try_new().map_or(Arch::Scalar, Arch::V3),
    _ => Arch::new(),
});

/// The name of the instruction set that the kernels use.
pub fn simd_level() -> &'static str {
    match *ARCH {
        #[cfg(target_arch = "x86_64")]
        Arch::V4(_) => "avx512",
        #[cfg(target_arch = "x86_64")]
        Arch::V3(_) => "avx2",
        #[cfg(target_arch = "aarch64")]
        Arch::Neon(_) => "neon",
        _ => "scalar",
    }
}

/// Calls `kernel(simd, arguments...)` compiled for [`ARCH`]. The kernel must be `#[inline(always)]`.
macro_rules! dispatch {
    ($kernel:ident($($argument:expr),* $(,)?)) => {
        match *$crate::simd::ARCH {
            #[cfg(target_arch = "x86_64")]
            pulp::Arch::V4(simd) => $crate::simd::enable(simd, #[inline(always)] || $kernel(simd, $($argument),*)),
            #[cfg(target_arch = "x86_64")]
            pulp::Arch::V3(simd) => $crate::simd::enable(simd, #[inline(always)] || $kernel(simd, $($argument),*)),
            #[cfg(target_arch = "aarch64")]
            pulp::Arch::Neon(simd) => $crate::simd::enable(simd, #[inline(always)] || $kernel(simd, $($argument),*)),
            _ => $kernel(pulp::Scalar::new(), $($argument),*),
        }
    };
}
pub(crate) use dispatch;

/// Runs `work` with the instructions of `simd`. The bound makes the closure a plain `FnOnce`; any other is
/// called through a shim that may not be inlined, and would then lose those instructions.
#[inline(always)]
pub(crate) fn enable<S: Simd, R>(simd: S, work: impl FnOnce() -> R) -> R {
    simd.vectorize(work)
}

/// Runs `work` compiled for the kernels' instruction set, as far as it and all that it calls are
/// `#[inline(always)]`.
#[inline(always)]
pub fn vectorized<R>(work: impl FnOnce() -> R) -> R {
    #[inline(always)]
    fn kernel<S: Simd, R>(_: S, work: impl FnOnce() -> R) -> R {
        work()
    }
    dispatch!(kernel(work))
}

/// Runs `work`, which is written on vectors of any width, with the kernels' instruction set.
#[inline(always)]
pub fn with_simd<W: WithSimd>(work: W) -> W::Output {
    ARCH.dispatch(work)
}

/// Evaluates `body` with the constant `name` set to `width`, which is a power of two up to [`PANEL`].
///
/// [`PANEL`]: crosslsa_core::PANEL
macro_rules! with_width {
    ($width:expr, $name:ident => $body:expr) => {
        with_width!($width, $name => $body, 1 2 4 8 16)
    };
    ($width:expr, $name:ident => $body:expr, $($each:literal)*) => {
        match $width {
            $($each => {
                const $name: usize = $each;
                $body
            })*
            width => unreachable!("no panel is {width} wide"),
        }
    };
}
pub(crate) use with_width;

/// A [`Real`] with a vector multiply-add.
pub trait Lane: Real {
    /// `sum += factor * row`. `N` is a power of two.
    fn add_scaled<S: Simd, const N: usize>(simd: S, sum: &mut [Self; N], factor: Self, row: &[Self; N]);
}

macro_rules! lane {
    ($type:ty, $vector:ident, $splat:ident, $mul_add:ident) => {
        impl Lane for $type {
            #[inline(always)]
            fn add_scaled<S: Simd, const N: usize>(
                simd: S,
                sum: &mut [Self; N],
                factor: Self,
                row: &[Self; N],
            ) {
                if const { size_of::<[Self; N]>() < size_of::<S::$vector>() } {
                    // The compiler takes a narrower register. Each set with vectors has a fused multiply-add.
                    let (row, mut total) = (*row, *sum);
                    for lane in 0..N {
                        total[lane] = factor.mul_add(row[lane], total[lane]);
                    }
                    *sum = total;
                    return;
                }
                let factor = simd.$splat(factor);
                let (sum, row) = (sum.as_mut_ptr().cast::<S::$vector>(), row.as_ptr().cast::<S::$vector>());
                for part in 0..size_of::<[Self; N]>() / size_of::<S::$vector>() {
                    // SAFETY: the parts lie within the two rows, and a vector is plain numbers.
                    unsafe {
                        let (sum, row) = (sum.add(part), row.add(part));
                        sum.write_unaligned(simd.$mul_add(
                            factor,
                            row.read_unaligned(),
                            sum.read_unaligned(),
                        ));
                    }
                }
            }
        }
    };
}

lane!(f32, f32s, splat_f32s, mul_add_e_f32s);
lane!(f64, f64s, splat_f64s, mul_add_e_f64s);

/// How many rows of `T` fill half of the vector registers: the sums that a kernel can keep there.
#[inline(always)]
pub(crate) const fn tile<S: Simd, T>() -> usize {
    let rows = S::REGISTER_COUNT / 2 * size_of::<S::f32s>() / size_of::<Row<T>>();
    if rows == 0 { 1 } else { rows }
}

/// Asks for the cache line at `address`, which need not be valid.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing, and SSE is a part of x86-64.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(address.cast());
    }
    let _ = address;
}

/// [`prefetch`] for a line that is read once, and should not stay in the outer caches.
#[inline(always)]
pub(crate) fn prefetch_once<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: as for `prefetch`.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_NTA }>(address.cast());
    }
    let _ = address;
}

/// A row of zeros.
#[inline(always)]
pub(crate) fn zero_row<T: Real, const N: usize>() -> [T; N] {
    [T::zero(); N]
}
