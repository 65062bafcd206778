//! Choosing the width of a block and the size of the basis, and what they will cost.

use crosslsa_core::{PANEL, Shape};

/// A job, as far as its time depends on it.
#[derive(Clone, Copy)]
pub(crate) struct Plan {
    pub shape: Shape,
    pub wanted: usize,
    pub tolerance: f64,
    /// The bytes of a number.
    pub size: usize,
}

impl Plan {
    /// The block that is expected to be fastest. One vector cannot see a repeated value.
    pub fn block(&self) -> usize {
        let blocks = [1, 2, 4, 8, PANEL].into_iter().skip(usize::from(self.wanted > 1));
        blocks.min_by(|&a, &b| self.cost(a).total_cmp(&self.cost(b))).unwrap_or(PANEL)
    }

    /// The most vectors in a basis, if it may take `memory` bytes. Past about 4 for each wanted one, a restart is
    /// faster than going on.
    pub fn capacity(&self, block: usize, memory: usize) -> usize {
        let wanted = self.wanted;
        let (least, most) = (wanted + wanted / 2 + 4 * block, (4 * wanted + 8 * block).max(24));
        (memory / (self.shape.short() * self.size)).clamp(least, most).next_multiple_of(block)
    }

    /// About how many steps it takes.
    fn steps(&self, block: usize) -> f64 {
        let digits = -self.tolerance.max(1e-28).log10();
        let vectors = (1.8 + 0.08 * digits) * self.wanted as f64 + (5.0 + 0.7 * digits) * block as f64 + 8.0;
        vectors.min(self.shape.short() as f64) / block as f64
    }

    /// Nanoseconds for a product of the matrix with a block.
    fn product(&self, block: usize) -> f64 {
        let (entries, bytes) = (self.shape.entries as f64, (block * self.size) as f64);
        match self.shape.entries {
            0 => 20.0 * (self.shape.long() * block) as f64,
            _ if self.shape.is_dense() => 0.12 * entries * self.size as f64,
            _ => entries * (0.9 + 0.02 * bytes),
        }
    }

    /// Nanoseconds for forming G, and for a product with that, if the matrix is dense.
    fn forming(&self, block: usize) -> Option<(f64, f64)> {
        let (short, size) = (self.shape.short() as f64, self.size as f64);
        let forming = self.shape.entries as f64 * size * (0.0018 * short + 0.06) + 6.0 * short * short;
        self.shape.is_dense().then_some((forming, short * short * size * (0.03 + 0.002 * block as f64)))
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
        let basis = (steps * block as f64).min(self.capacity(block, usize::MAX) as f64);
        let bytes = (self.shape.short() * self.size) as f64;
        let orthogonalising = bytes * (basis * (0.03 + 0.002 * block as f64) + 0.6 * block as f64);
        let small = basis * (60.0 * self.wanted as f64 + 1.2e4);
        once + steps * (product + orthogonalising + 2e4) + small + 5e4
    }
}
