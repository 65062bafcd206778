//! Several processes that read one matrix, and the part of it that each keeps.

use crosslsa_core::Sparse;

use super::Entry;

/// The processes that read a file together. All make the same calls in the same order.
pub trait Team {
    /// What this process keeps.
    fn share(&self) -> Share;

    /// Replaces each of `counts` by its sum over all processes.
    fn sum(&self, counts: &mut [u64]);

    /// Sends each process its one of `parcels`, and returns what each has sent here.
    fn exchange(&self, parcels: Vec<Vec<Entry>>) -> Vec<Vec<Entry>>;
}

/// The team of one.
pub(super) struct Alone;

impl Team for Alone {
    fn share(&self) -> Share {
        Share::ALL
    }

    fn sum(&self, _: &mut [u64]) {}

    fn exchange(&self, parcels: Vec<Vec<Entry>>) -> Vec<Vec<Entry>> {
        parcels
    }
}

/// The items `index`, `index + of`, `index + 2 * of` and so on. Of a matrix these are rows, or columns if
/// it is wide. Dealing them in turn spreads the frequent terms, which tend to lie together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    /// Which process, from 0.
    pub index: usize,
    /// The number of processes.
    pub of: usize,
}

/// One [`Share`] of a matrix.
pub struct Part {
    /// The rows and columns of the whole matrix.
    pub whole: (usize, usize),
    /// CSR: the share's rows, or its columns, side by side.
    pub matrix: Sparse<f64>,
}

impl Share {
    /// Everything.
    pub const ALL: Self = Self { index: 0, of: 1 };

    /// How many of `total` items it holds.
    pub fn count(self, total: usize) -> usize {
        total.saturating_sub(self.index).div_ceil(self.of)
    }

    /// Its size, in a matrix of `rows` and `columns`.
    pub(super) fn shape(self, (rows, columns): (usize, usize)) -> (usize, usize) {
        if columns > rows { (rows, self.count(columns)) } else { (self.count(rows), columns) }
    }

    /// `entry`, renumbered, if it is this share's.
    #[inline(always)]
    pub(super) fn keep(self, whole: (usize, usize), mut entry: Entry) -> Option<Entry> {
        (self == Self::ALL || self.renumber(whole, &mut entry) == self.index).then_some(entry)
    }

    /// What this share [keeps](Self::keep) of `batch`.
    pub(super) fn narrow(self, whole: (usize, usize), batch: Vec<Entry>) -> Vec<Entry> {
        if self == Self::ALL {
            batch
        } else {
            batch.iter().filter_map(|&entry| self.keep(whole, entry)).collect()
        }
    }

    /// The entries of `batches` that fall to each process, renumbered.
    pub(super) fn deal(self, whole: (usize, usize), batches: Vec<Vec<Entry>>) -> Vec<Vec<Entry>> {
        let mut parcels = vec![Vec::new(); self.of];
        for mut entry in batches.into_iter().flatten() {
            parcels[self.renumber(whole, &mut entry)].push(entry);
        }
        parcels
    }

    /// Gives an entry the position that it has in its share, and returns the index of that.
    fn renumber(self, (rows, columns): (usize, usize), (row, column, _): &mut Entry) -> usize {
        let long = if columns > rows { column } else { row };
        let owner = *long % self.of as u32;
        *long /= self.of as u32;
        owner as usize
    }
}
