//! Several processes that read one matrix, and the part of it that each keeps.

use crosslsa_core::{Sparse, Team};

use super::Entry;

/// Sends each process its one of `parcels`, and returns what each has sent here.
pub(super) fn exchange(team: &dyn Team, parcels: Vec<Vec<Entry>>) -> Vec<Vec<Entry>> {
    let pack = |(row, column, value): Entry| [u64::from(row) << 32 | u64::from(column), value.to_bits()];
    let unpack = |[place, bits]: [u64; 2]| ((place >> 32) as u32, place as u32, f64::from_bits(bits));
    let packed: Vec<Vec<[u64; 2]>> =
        parcels.into_iter().map(|all| all.into_iter().map(pack).collect()).collect();
    let received = team.deal::<[u64; 2]>(&packed);
    drop(packed);
    received.into_iter().map(|all| all.into_iter().map(unpack).collect()).collect()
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

    /// What falls to this process of `team`, or everything.
    pub fn of(team: Option<&dyn Team>) -> Self {
        team.map_or(Self::ALL, |team| Self { index: team.index(), of: team.size() })
    }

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
