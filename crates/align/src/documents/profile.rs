//! Where in a document each feature occurs, and how far two documents agree in that.

use crate::lexicon::drift;

/// Positions are relative: every document is this many steps long.
const STEPS: usize = 256;
/// However long a document, omitted notes and condensed passages shift its text by some 4%.
const LEAST_REACH: f32 = 10.0;
/// What a feature is worth when both documents have it, but nowhere near the same place.
const OUT_OF_PLACE: f32 = 0.2;

/// An id (of a feature in a profile, of a document in the index) at a position. Ordered by id first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot(u32);

impl Spot {
    /// `id` at item `at` of `length`.
    pub fn new(id: u32, at: usize, length: usize) -> Self {
        Self(id << 8 | ((2 * at + 1) * STEPS / (2 * length)) as u32)
    }

    /// The id.
    #[inline]
    pub fn id(self) -> usize {
        (self.0 >> 8) as usize
    }

    /// The position, in steps.
    #[inline]
    pub fn position(self) -> u8 {
        self.0 as u8
    }

    /// Another id at the same position.
    #[inline]
    pub fn with_id(self, id: usize) -> Self {
        Self((id as u32) << 8 | u32::from(self.position()))
    }

    #[inline]
    fn distance(self, other: Self) -> u8 {
        self.position().abs_diff(other.position())
    }
}

/// [`drift`] in steps of position.
pub fn reach(words: usize) -> f32 {
    (drift(words) / words as f32 * STEPS as f32).max(LEAST_REACH)
}

/// The profile of one source document, laid out so that any feature can be looked up.
pub struct Sheet {
    spots: Vec<Spot>,
    reach: f32,
    /// For each feature, one more than the index of its first spot, or 0.
    firsts: Vec<u32>,
    /// Scratch space for the spots of a target whose features are here too.
    common: Vec<Spot>,
}

impl Sheet {
    /// An empty sheet for this many `features`.
    pub fn new(features: usize) -> Self {
        Self { spots: Vec::new(), reach: 0.0, firsts: vec![0; features], common: Vec::new() }
    }

    /// Takes up another sorted profile, whose spots may lie `reach` from their translations.
    pub fn lay_out(&mut self, spots: Vec<Spot>, reach: f32) {
        self.spots.iter().for_each(|spot| self.firsts[spot.id()] = 0);
        spots.iter().enumerate().rev().for_each(|(at, spot)| self.firsts[spot.id()] = at as u32 + 1);
        (self.spots, self.reach) = (spots, reach);
    }

    /// The profile.
    pub fn spots(&self) -> &[Spot] {
        &self.spots
    }

    /// Matches the spots one to one with those of a sorted profile, and calls `matched` with each feature and its
    /// worth, which falls from 1 to `OUT_OF_PLACE` as the two positions get further apart than the reach.
    /// A spot that is passed over for a nearer one is reported too, with a worth of 0.
    pub fn align(&mut self, target: &[Spot], mut matched: impl FnMut(usize, f32)) {
        self.common.resize(self.common.len().max(target.len()), Spot::default());
        let mut count = 0;
        for &spot in target {
            // Arithmetic rather than a branch, which would often be mispredicted.
            self.common[count] = spot;
            count += usize::from(self.firsts[spot.id()] != 0);
        }
        for mut b in self.common[..count].chunk_by(|a, b| a.id() == b.id()) {
            let feature = b[0].id();
            let mut a = &self.spots[self.firsts[feature] as usize - 1..];
            while let (&[x, ref after_x @ ..], &[y, ref after_y @ ..]) = (a, b)
                && x.id() == feature
            {
                let gap = f32::from(x.distance(y)) / self.reach;
                let closer_follows = |rest: &[Spot], other: Spot| {
                    rest.first().is_some_and(|next| {
                        (gap > 0.5) & (next.id() == feature) & (next.distance(other) <= x.distance(y))
                    })
                };
                let skip_x = closer_follows(after_x, y);
                let skip_y = !skip_x & closer_follows(after_y, x);
                let worth = OUT_OF_PLACE + (1.0 - OUT_OF_PLACE) / (1.0 + gap.powi(4));
                matched(feature, worth * f32::from(u8::from(!skip_x & !skip_y)));
                (a, b) = (&a[usize::from(!skip_y)..], &b[usize::from(!skip_x)..]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(a: &[(u32, usize)], b: &[(u32, usize)]) -> Vec<(usize, f32)> {
        let [a, b] =
            [a, b].map(|spots| spots.iter().map(|&(id, at)| Spot::new(id, at, STEPS)).collect::<Vec<_>>());
        let (mut sheet, mut found) = (Sheet::new(8), Vec::new());
        sheet.lay_out(a, 10.0);
        sheet.align(&b, |feature, worth| found.push((feature, (worth * 100.0).round() / 100.0)));
        found.retain(|&(_, worth)| worth > 0.0);
        found
    }

    #[test]
    fn a_feature_is_worth_less_out_of_place() {
        let found = matches(&[(1, 50), (2, 50), (3, 0), (4, 9)], &[(1, 50), (2, 60), (3, 255), (5, 9)]);
        assert_eq!(found, [(1, 1.0), (2, 0.6), (3, 0.2)]);
    }

    #[test]
    fn a_repeated_feature_is_matched_once_and_to_its_nearest() {
        let (three, one) = ([(7, 10), (7, 10), (7, 200)], [(7, 200)]);
        assert_eq!(matches(&three, &one), [(7, 1.0)]);
        assert_eq!(matches(&one, &three), [(7, 1.0)]);
    }
}
