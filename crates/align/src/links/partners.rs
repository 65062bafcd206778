//! The likeliest link of each token, on both sides.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::{Pod, Zeroable, cast};
use crosslsa_kernels::zeroed;

use super::lattice::Lattice;

/// The token of the other side that a token is likeliest to be linked to.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Partner {
    /// Counted from the start of the text.
    pub token: u32,
    /// It is 0 if there is no link at all.
    pub probability: f32,
}

/// The partner of each source token, and of each target token.
pub fn partners(lattice: &Lattice) -> [Vec<Partner>; 2] {
    // As in the lattice, each has a single writer: the thread that has its segment.
    let found = [lattice.source, lattice.target]
        .map(|side| Vec::from_iter(zeroed(side.tokens.len()).into_iter().map(AtomicU64::new)));
    let offer = |side: usize, token: usize, partner: usize, probability: f32| {
        let slot = &found[side][token];
        if probability > cast::<u64, Partner>(slot.load(Relaxed)).probability {
            slot.store(cast(Partner { token: partner as u32, probability }), Relaxed);
        }
    };
    lattice.for_each_node(|node| {
        let best = node.best();
        offer(0, node.token as usize, node.position(best), best.weight());
        for link in node.links.into_iter().filter(|link| link.weight() > 0.0) {
            offer(1, node.position(link), node.token as usize, link.weight());
        }
    });
    found.map(|side| side.into_iter().map(|slot| cast(slot.into_inner())).collect())
}
