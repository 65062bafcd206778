//! All that the aligner keeps for one source token: a band, and a few candidate links inside it.

use bytemuck::{Pod, Zeroable};

use super::band::{Band, LONGEST, RUN};

/// The links that a source token keeps.
pub const LINKS: usize = 4;

/// The low bits of a weight that give way to the offset.
const OFFSET_MASK: u32 = LONGEST as u32 - 1;

/// A link's weight and its offset in the band. Positive floats sort as their bits do, and so do these.
///
/// The weight is odds after the lexical pass, a probability after the matching pass, and 0 for no link.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct Link(u32);

impl Link {
    /// Above any other.
    const MAX: Self = Self(u32::MAX);

    #[inline(always)]
    pub fn new(weight: f32, offset: usize) -> Self {
        Self(weight.to_bits() & !OFFSET_MASK | offset as u32)
    }

    #[inline(always)]
    pub fn weight(self) -> f32 {
        f32::from_bits(self.0 & !OFFSET_MASK)
    }

    #[inline(always)]
    pub fn offset(self) -> usize {
        (self.0 & OFFSET_MASK) as usize
    }
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Node {
    pub links: [Link; LINKS],
    pub band: Band,
    /// The source token, counted from the start of the text.
    pub token: u32,
}

impl Node {
    /// The target token of `link`, counted from the start of the text.
    #[inline(always)]
    pub fn position(&self, link: Link) -> usize {
        self.band.span().start + link.offset()
    }

    #[inline(always)]
    pub fn best(&self) -> Link {
        self.links.into_iter().fold(Link::default(), Link::max)
    }

    /// Replaces the links by the best in the band, given the `affinities` across it, which are overwritten.
    #[inline(always)]
    pub fn keep_best(&mut self, affinities: &mut [f32; LONGEST]) {
        let length = self.band.span().len();
        let runs = &mut bytemuck::cast_slice_mut::<_, [Link; RUN]>(affinities)[..length.div_ceil(RUN)];
        for (first, run) in (0..).step_by(RUN).zip(&mut *runs) {
            for (lane, place) in run.iter_mut().enumerate() {
                let offset = first + lane;
                let link = Link::new(f32::from_bits(place.0) * self.band.prior(offset), offset);
                *place = if (offset as u32) < length as u32 { link } else { Link::default() };
            }
        }
        // No two links are equal, so each is the greatest of those below the one before.
        let mut ceiling = Link::MAX;
        for link in &mut self.links {
            let mut best = [Link::default(); RUN];
            for run in &*runs {
                for lane in 0..RUN {
                    best[lane] =
                        best[lane].max(if run[lane] < ceiling { run[lane] } else { Link::default() });
                }
            }
            ceiling = best.into_iter().fold(Link::default(), Link::max);
            *link = ceiling;
        }
    }

    /// Replaces the band, and drops the links that are outside the new one.
    pub fn move_to(&mut self, band: Band) {
        self.links = self.links.map(|link| match self.position(link) {
            position if band.span().contains(&position) => {
                Link::new(link.weight(), position - band.span().start)
            }
            _ => Link::default(),
        });
        self.band = band;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::links::chain::Path;
    use crate::links::course::lay;
    use crate::links::lattice::Stretch;

    #[test]
    fn the_links_kept_are_the_first_of_a_sort() {
        for length in [1, 3, 16, 17, 45, 20_000] {
            let mut stretch =
                Stretch { segment: 0, nodes: vec![Node::default()], source: 0..1, target: 0..length };
            lay(&mut stretch, &Path::through(&[], (1, length)), 0);
            let mut node = stretch.nodes[0];
            let mut affinities: [f32; LONGEST] = std::array::from_fn(|offset| (1 + offset * 37 % 11) as f32);
            let link = |offset| Link::new(affinities[offset] * node.band.prior(offset), offset);
            let mut sorted = Vec::from_iter((0..node.band.span().len()).map(link));
            sorted.extend([Link::default(); LINKS]);
            sorted.sort_by(|a, b| b.cmp(a));
            node.keep_best(&mut affinities);
            assert!(node.links == sorted[..LINKS], "{length}");
        }
    }
}
