//! The preference of a translation for the order of its source.

/// Where a token's translation is expected: a triangle about the same share of the other side, on a flat floor.
#[derive(Clone, Copy)]
pub(super) struct Diagonal {
    centre: f32,
    floor: f32,
    peak: f32,
    slope: f32,
}

impl Diagonal {
    /// For the token at `place` of the first of two sides that have these `lengths`. The triangle has the share
    /// `order` of the probability, and reaches `width` of the side each way.
    #[inline(always)]
    pub fn new(place: usize, lengths: [usize; 2], order: f32, width: f32) -> Self {
        let share = (place as f32 + 0.5) / lengths[0] as f32;
        let outside = |room: f32| (width - room).max(0.0).powi(2);
        let peak = order * 2.0 * width / (2.0 * width * width - outside(share) - outside(1.0 - share));
        let tokens = lengths[1] as f32;
        Self { centre: share * tokens - 0.5, floor: 1.0 - order, peak, slope: peak / (width * tokens) }
    }

    /// How much likelier the token at `place` is than an average one.
    #[inline(always)]
    pub fn nearness(self, place: usize) -> f32 {
        self.floor + (self.peak - self.slope * (place as f32 - self.centre).abs()).max(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nearness_averages_one_wherever_a_token_stands() {
        for place in [0, 3, 10, 19] {
            let diagonal = Diagonal::new(place, [20, 300], 0.6, 0.4);
            let mean = (0..300).map(|other| diagonal.nearness(other)).sum::<f32>() / 300.0;
            assert!((mean - 1.0).abs() < 1e-3, "{mean} at {place}");
        }
    }
}
