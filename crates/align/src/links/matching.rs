//! The pass by segment: from each link's odds to its probability, given its rivals and its neighbours.
//!
//! Links that share a token exclude each other. Belief propagation on that matching takes, for the link
//! from i to j with odds w,
//!
//! ```text
//! u(i,j) = w(i,j) / (1 + Σ claim(i',j) over i' ≠ i)        its odds, once j may be taken
//! claim(i,j) = w(i,j) / (null + Σ u(i,j') over j' ≠ j)     how much i needs j
//! P(i,j) = u(i,j) / (null + Σ u(i,j') over all j')
//! ```
//!
//! Words also move in phrases, so the odds rise for a link that continues the best link of the token
//! before it or leads to that of the token after it, as in a hidden Markov aligner.

use std::array::from_fn;

use crosslsa_kernels::vectorized;

use super::course;
use super::lattice::{Lattice, Stretch};
use super::node::{LINKS, Link, Node};

/// The odds that a token has no translation.
const NULL: f32 = 0.01;
/// The first sweep finds the claims and the best links; the second heeds them.
const SWEEPS: usize = 2;
/// The longest jump with odds of its own.
const FAR: i32 = 8;

/// Replaces the odds of every link by its probability, and readies the bands for the round after `round`.
pub fn resolve(lattice: &Lattice, round: usize) {
    lattice.update_segments(Beliefs::new, |beliefs, stretch| {
        vectorized(
            #[inline(always)]
            || beliefs.propagate(stretch),
        );
        course::recentre(stretch, round + 1);
    });
}

/// The factor on the odds of two adjacent tokens whose links are `jump` apart. It peaks at 1, the same
/// order; at 0 the two links would share a token.
fn jump_odds(jump: i32) -> f32 {
    let near = jump != 0 && jump.abs() < FAR;
    0.4 + if near { 4.0 / (1.0 + (jump - 1).abs() as f32).powf(1.5) } else { 0.0 }
}

/// What one sweep tells the next.
#[derive(Default)]
struct Messages {
    /// The sum of the claims on each target token.
    claimed: Vec<f32>,
    /// The target and the probability of each source token's best link, with a blank at either end.
    best: Vec<(u32, f32)>,
}

impl Messages {
    fn reset(&mut self, stretch: &Stretch) {
        self.claimed.clear();
        self.claimed.resize(stretch.target.len(), 0.0);
        self.best.clear();
        self.best.resize(stretch.nodes.len() + 2, (0, 0.0));
    }
}

/// Room for the sweeps over one segment.
struct Beliefs {
    jump_odds: [f32; 2 * FAR as usize + 1],
    claims: Vec<[f32; LINKS]>,
    old: Messages,
    new: Messages,
}

impl Beliefs {
    fn new() -> Self {
        let jump_odds = from_fn(|index| jump_odds(index as i32 - FAR));
        Self { jump_odds, claims: Vec::new(), old: Messages::default(), new: Messages::default() }
    }

    #[inline(always)]
    fn propagate(&mut self, stretch: &mut Stretch) {
        self.claims.clear();
        self.claims.resize(stretch.nodes.len(), [0.0; LINKS]);
        self.old.reset(stretch);
        for sweep in 1..=SWEEPS {
            self.new.reset(stretch);
            for (token, node) in stretch.nodes.iter_mut().enumerate() {
                let resolved = self.update(token, node, stretch.target.start, sweep > 1);
                if sweep == SWEEPS {
                    node.links = resolved;
                }
            }
            std::mem::swap(&mut self.old, &mut self.new);
        }
    }

    /// Sends the messages of `token`, and returns the links of its `node` with their probabilities.
    #[inline(always)]
    fn update(&mut self, token: usize, node: &Node, target_start: usize, heeding: bool) -> [Link; LINKS] {
        let (before, after) = (self.old.best[token], self.old.best[token + 2]);
        let pull = |from: u32, to: u32, probability: f32| {
            let jump = (to.wrapping_sub(from) as i32).clamp(-FAR, FAR);
            1.0 + probability * (self.jump_odds[(jump + FAR) as usize] - 1.0)
        };
        let target = |link: Link| (node.position(link) - target_start) as u32;
        // The look-ups come first, so that the arithmetic is done for all the links at once.
        let (links, claims) = (&node.links, &mut self.claims[token]);
        let (mut pulls, mut claimed) = ([1.0; LINKS], [0.0; LINKS]);
        if heeding {
            for index in 0..LINKS {
                let at = target(links[index]);
                pulls[index] = pull(before.0, at, before.1) * pull(at, after.0, after.1);
                claimed[index] = self.old.claimed[at as usize];
            }
        }
        let odds: [f32; LINKS] = from_fn(|index| links[index].weight() * pulls[index]);
        let free: [f32; LINKS] =
            from_fn(|index| odds[index] / (1.0 + (claimed[index] - claims[index]).max(0.0)));
        let total = NULL + free.iter().sum::<f32>();
        *claims = from_fn(|index| odds[index] / (total - free[index]).max(NULL));
        let resolved: [Link; LINKS] = from_fn(|index| Link::new(free[index] / total, links[index].offset()));
        for (&link, claim) in links.iter().zip(*claims) {
            self.new.claimed[target(link) as usize] += claim;
        }
        let best = resolved.into_iter().fold(Link::default(), Link::max);
        self.new.best[token + 1] = (target(best), best.weight());
        resolved
    }
}
