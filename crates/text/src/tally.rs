//! One row of a sparse product at a time.

/// The mark of a sum that has not been added to. It acts as 0, and no addition gives it back.
const UNTOUCHED: f32 = -0.0;

/// A dense row of sums that is cleared in time proportional to its use.
pub struct Tally {
    sums: Vec<f32>,
    touched: Vec<u32>,
    used: usize,
}

impl Tally {
    /// A row of `length` zeros.
    pub fn new(length: usize) -> Self {
        Self { sums: vec![UNTOUCHED; length], touched: vec![0; length + 1], used: 0 }
    }

    /// Adds each amount to the sum at its index. It does not branch, as first visits cannot be predicted.
    #[inline(always)]
    pub fn add(&mut self, amounts: impl IntoIterator<Item = (u32, f32)>) {
        let (sums, touched, mut used) = (&mut *self.sums, &mut *self.touched, self.used);
        for (index, amount) in amounts {
            let sum = sums[index as usize];
            // Adding 0 turns an amount of -0 into +0.
            sums[index as usize] = sum + (amount + 0.0);
            touched[used] = index;
            used += usize::from(sum.to_bits() == UNTOUCHED.to_bits());
        }
        self.used = used;
    }

    /// The sum at `index`.
    #[inline(always)]
    pub fn get(&self, index: u32) -> f32 {
        self.sums[index as usize]
    }

    /// Takes out every sum that was added to. The iterator must be run to its end.
    #[inline(always)]
    pub fn drain(&mut self) -> impl Iterator<Item = (u32, f32)> {
        let touched = &self.touched[..std::mem::take(&mut self.used)];
        touched.iter().map(|&index| (index, std::mem::replace(&mut self.sums[index as usize], UNTOUCHED)))
    }

    /// Sets every sum to 0.
    #[inline]
    pub fn clear(&mut self) {
        self.drain().for_each(drop);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sum_of_zero_is_listed_once() {
        let mut tally = Tally::new(3);
        tally.add([(2, -0.0), (2, 0.0), (0, 1.0), (0, -1.0), (0, 2.0), (2, -0.0)]);
        assert_eq!(Vec::from_iter(tally.drain()), [(2, 0.0), (0, 2.0)]);
        assert_eq!(tally.drain().count(), 0);
    }
}
