//! Choosing the width of a block and the size of the basis, and what they will cost.

use crosslsa_core::{PANEL, Shape};
use crosslsa_subspace::cost;

/// A basis of this many bytes is no concern.
const SMALL_BASIS: usize = 32 << 20;

/// No basis doubles past this many vectors, where its small eigenproblem would take most of the time.
const LARGEST_DOUBLED: usize = 256;

/// A job, as far as its time depends on it.
#[derive(Clone, Copy)]
pub(crate) struct Plan {
    pub shape: Shape,
    pub wanted: usize,
    pub tolerance: f64,
    /// The bytes of a number.
    pub size: usize,
    /// The most bytes in a basis.
    pub memory: usize,
}

impl Plan {
    /// The block that is expected to be fastest. One vector cannot see a repeated value.
    pub fn block(&self) -> usize {
        let blocks = [1, 2, 4, 8, PANEL].into_iter().skip(usize::from(self.wanted > 1));
        blocks.min_by(|&a, &b| self.cost(a).total_cmp(&self.cost(b))).unwrap_or(PANEL)
    }

    /// The most vectors in a basis that has had this many `restarts`.
    ///
    /// A basis that keeps restarting is too small to tell the values near the last one apart, so it doubles: soon
    /// while memory is no concern, and otherwise only when the job would stall.
    pub fn capacity(&self, block: usize, restarts: usize) -> usize {
        let (wanted, bytes) = (self.wanted, self.shape.short() * self.size);
        let least = wanted + wanted / 2 + 4 * block;
        // Past about 4 vectors for each wanted one, a restart is faster than going on.
        let usual = (4 * wanted + 8 * block).max(24);
        let doubled = |every: usize| (usual << (restarts / every).min(4)).min(usual.max(LARGEST_DOUBLED));
        let most = doubled(8).min(SMALL_BASIS / bytes).max(doubled(128));
        (self.memory / bytes).clamp(least, most).next_multiple_of(block)
    }

    /// The [`capacity`](Self::capacity) in a space of this `dimension`. A restart needs a whole block outside the basis.
    pub fn capacity_in(&self, dimension: usize, block: usize, restarts: usize) -> usize {
        let capacity = self.capacity(block, restarts);
        if capacity + block > dimension { dimension } else { capacity }
    }

    /// About how many steps it takes.
    fn steps(&self, block: usize) -> f64 {
        let digits = -self.tolerance.max(1e-26).log10();
        // A narrow block needs further steps to rule out an unseen value.
        let fixed = if block == 1 { 3.0 } else { 12.0 };
        let vectors =
            (2.2 + 0.03 * digits) * self.wanted as f64 + (2.5 + 0.55 * digits) * block as f64 + fixed;
        vectors.min(self.shape.short() as f64) / block as f64
    }

    fn product(&self, block: usize) -> f64 {
        cost::product(self.shape, block, self.size)
    }

    /// Nanoseconds for forming G, and for a product with that, if the matrix is dense.
    fn forming(&self, block: usize) -> Option<(f64, f64)> {
        let bytes = (self.shape.short() as f64).powi(2) * self.size as f64;
        Some((cost::gram_matrix(self.shape, self.size)?, bytes * (0.03 + 0.002 * block as f64)))
    }

    /// Whether it pays to form G first.
    pub fn forms_gram(&self, block: usize) -> bool {
        let steps = self.steps(block);
        self.forming(block).is_some_and(|(once, each)| once + steps * each < steps * self.product(block))
    }

    /// Nanoseconds in all.
    pub fn cost(&self, block: usize) -> f64 {
        let steps = self.steps(block);
        let (once, product) = match self.forming(block) {
            Some(costs) if self.forms_gram(block) => costs,
            _ => (0.0, self.product(block)),
        };
        let basis = (steps * block as f64).min(self.capacity(block, 0) as f64);
        let bytes = (self.shape.short() * self.size) as f64;
        let orthogonalising = bytes * (basis * (0.025 + 0.003 * block as f64) + 0.7 * block as f64);
        let banded = basis * (60.0 * self.wanted as f64 + 1.2e4);
        let small = if self.size == size_of::<f32>() { banded } else { banded + cost::eigenpairs(basis) };
        once + steps * (product + orthogonalising + 2e4) + small + 5e4
    }
}
