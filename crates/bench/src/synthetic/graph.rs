//! A graph whose degrees follow a power law, as those of social networks and the web do.

use crosslsa_core::Sparse;
use crosslsa_kernels::seeded;
use rand::RngExt;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::matrix::square;

/// Chung and Lu's model: each end of an edge falls on a node in proportion to that node's weight.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PowerLaw {
    /// The number of nodes.
    pub nodes: usize,
    /// How many edges are drawn. One that is drawn twice counts once.
    pub edges: usize,
    /// The share of nodes with d neighbours falls as d^-exponent. It is above 2, and mostly below 3.
    pub exponent: f64,
    /// The seed of the edges.
    pub seed: u64,
}

impl Default for PowerLaw {
    fn default() -> Self {
        Self { nodes: 100_000, edges: 500_000, exponent: 2.5, seed: 0 }
    }
}

impl PowerLaw {
    /// The symmetric adjacency matrix, as CSR. The nodes are in no order.
    pub fn matrix(&self) -> Sparse<f64> {
        let rng = &mut seeded(self.seed);
        let mut nodes: Vec<u32> = (0..self.nodes as u32).collect();
        nodes.shuffle(rng);
        // The weight at rank x is x^(-1 / (exponent - 1)), and this power inverts its integral.
        let power = (self.exponent - 1.0) / (self.exponent - 2.0);
        let span = (self.nodes as f64 + 1.0).powf(power.recip()) - 1.0;
        let mut end = || {
            let rank = (1.0 + span * rng.random::<f64>()).powf(power) as usize;
            nodes[rank.clamp(1, self.nodes) - 1]
        };
        let mut rows = vec![Vec::new(); self.nodes];
        for _ in 0..self.edges {
            let (from, to) = (end(), end());
            rows[from as usize].push((to, 1.0));
            rows[to as usize].push((from, 1.0));
        }
        for row in &mut rows {
            row.sort_unstable_by_key(|&(node, _)| node);
            row.dedup();
        }
        square(rows)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_degrees_follow_the_law() {
        let matrix = PowerLaw { nodes: 20_000, edges: 100_000, exponent: 2.5, seed: 1 }.matrix();
        assert_eq!(matrix, matrix.transpose_view().to_csr());
        assert!((190_000..=200_000).contains(&matrix.nnz()));
        // Four times the degree is 4^1.5 = 8 times as rare.
        let above = |degree| matrix.outer_iterator().filter(|row| row.nnz() > degree).count() as f64;
        assert!((6.5..10.0).contains(&(above(25) / above(100))), "{} {}", above(25), above(100));
    }
}
