//! Where in the target a source token may find its translation.
//!
//! In a sentence, that is anywhere. In a document it is a band that starts wide, along a first guess, and
//! narrows around the path that the confident links trace.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::side::Side;

/// Tokens on either side of the centre in a band at its narrowest: about a sentence.
const NARROWEST: f32 = 24.0;
/// The same at its widest, which keeps the cost of a very long segment linear.
const WIDEST: f32 = 127.0;
/// The most tokens in a band.
pub const LONGEST: usize = 2 * WIDEST as usize + 2;
/// A band is worked on in runs of this many tokens, so that no loop has a remainder.
pub const RUN: usize = 16;
/// A band's reach is kept in a byte, as this many steps to a token.
const STEPS: f32 = 5.0;

/// A span of target positions, with a prior that favours its centre.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Band {
    start: u32,
    /// Counted from `start`.
    centre: f32,
    length: u16,
    /// The distance at which the prior halves.
    reach: u8,
    /// 1 if the band is not where it was when the token's links were chosen.
    moved: u8,
}

impl Band {
    /// The band of `round` around `centre`, which is counted from the start of `segment`.
    pub fn new(segment: &Range<usize>, centre: f32, round: usize) -> Self {
        let length = segment.len() as f32;
        let radius = radius(segment.len(), round);
        let end = ((centre + radius + 1.0) as usize).min(segment.len());
        let start = ((centre - radius) as usize).min(end);
        // Millions of tokens into a segment, an `f32` is rounded to more than one.
        let end = end.min(start + LONGEST);
        Self {
            start: (segment.start + start) as u32,
            length: (end - start) as u16,
            moved: 1,
            centre: centre - start as f32,
            reach: (STEPS * (length / 5.0).clamp(1.0, radius / 3.0) + 0.5) as u8,
        }
    }

    #[inline(always)]
    pub fn has_moved(&self) -> bool {
        self.moved == 1
    }

    /// Notes that the token's links were chosen in this band.
    pub fn settle(&mut self) {
        self.moved = 0;
    }

    /// The target positions.
    #[inline(always)]
    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.length)
    }

    /// A Cauchy curve of height 1 at `offset` from the start: its long tails let word order differ.
    #[inline(always)]
    pub fn prior(&self, offset: usize) -> f32 {
        let distance = (offset as i32 as f32 - self.centre) * (STEPS / f32::from(self.reach.max(1)));
        1.0 / (1.0 + distance * distance)
    }

    /// Writes the prior at every offset.
    #[inline(always)]
    pub fn priors(&self, priors: &mut [f32; LONGEST]) {
        for run in 0..self.span().len().div_ceil(RUN) {
            for (lane, prior) in priors[run * RUN..][..RUN].iter_mut().enumerate() {
                *prior = self.prior(run * RUN + lane);
            }
        }
    }
}

/// A translation strays from the diagonal as a random walk does, by the square root of its length.
fn radius(length: usize, round: usize) -> f32 {
    ((2.0 * (length as f32).sqrt()).min(WIDEST) / (1 << round) as f32).max(NARROWEST)
}

/// How many more rounds it takes to narrow the bands of a text that is mostly very long segments.
pub fn extra_rounds(target: &Side) -> usize {
    let unsettled = |round: usize| -> usize {
        target.spans().map(|span| span.len()).filter(|&length| radius(length, round) > NARROWEST).sum()
    };
    (super::ROUNDS - 1..).take_while(|&round| 4 * unsettled(round) > target.tokens.len()).count()
}
