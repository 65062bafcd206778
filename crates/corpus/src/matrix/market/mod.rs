//! Matrix Market: a banner, a size line, then one entry a line.

mod header;
mod parse;
mod stretch;
mod write;

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use crosslsa_core::{Error, Result, Team};
use rayon::prelude::*;

use self::header::{Header, Symmetry};
pub use self::write::write_market;
use super::{Entry, Part, Share, Stored, entries, share};
use crate::Lines;
use crate::stream::stream;

const BANNER: &str = "%%MatrixMarket matrix coordinate real general";

/// The text that one thread parses at a time.
const BLOCK_BYTES: usize = 1 << 18;

/// How many entries a file lists: in all, and if it is symmetric, below and above the diagonal.
type Tally = [u64; 3];

/// Reads this process's share of any variant with real values.
pub(super) fn read(mut lines: Lines, team: Option<&dyn Team>) -> Result<Part> {
    let header = Header::read(&mut lines)?;
    let (path, share) = (lines.path().to_owned(), Share::of(team));
    header.ensure_fits(&path, share)?;

    // The position of an array's value is known only by counting all before it.
    let stretch = if share == Share::ALL || header.array {
        None
    } else {
        stretch::open(&lines, &header, share).map_err(|cause| Error::io(&path, cause))?
    };
    let batches = match stretch.zip(team) {
        None => header.read_all(lines, |batch| share.narrow(header.shape, batch))?,
        Some((stretch, team)) => {
            // Only a reading from the start can name the line of a fault.
            let locate = |fault| header.read_all(lines, |_| Vec::new()).err().unwrap_or(fault);
            let (batches, mut tally) = header.scan(stretch, |batch| batch).map_err(locate)?;
            team.sum_counts(&mut tally);
            header.check(&path, tally)?;
            share::exchange(team, share.deal(header.shape, batches))
        }
    };
    entries::assemble(&path, header.shape, share, batches)
}

/// As [`read`], but an array stays dense.
pub(super) fn read_stored(mut lines: Lines) -> Result<Stored> {
    let (header, path) = (Header::read(&mut lines)?, lines.path().to_owned());
    header.ensure_fits(&path, Share::ALL)?;
    let mut batches = header.read_all(lines, |batch| batch)?;
    if header.array
        && let Some(dense) = Stored::of_entries(header.shape, &mut batches)
    {
        return Ok(dense);
    }
    Ok(Stored::Sparse(entries::assemble(&path, header.shape, Share::ALL, batches)?.matrix))
}

impl Header {
    fn ensure_fits(&self, path: &Path, share: Share) -> Result<()> {
        let copies = if self.symmetry == Symmetry::General { 1.0 } else { 2.0 };
        entries::ensure_fits(path, self.shape, copies * self.count as f64, share)
    }

    /// What `keep` leaves of all the entries of the file.
    fn read_all(
        &self,
        lines: Lines,
        keep: impl Fn(Vec<Entry>) -> Vec<Entry> + Sync,
    ) -> Result<Vec<Vec<Entry>>> {
        let path = lines.path().to_owned();
        let (batches, tally) = self.scan(lines, keep)?;
        self.check(&path, tally).map(|()| batches)
    }

    /// The entries of `lines` in order, a batch for each block. Each thread reads a block, parses it and
    /// calls `keep` on it; reading stops soon after a fault, or once there are too many.
    fn scan(
        &self,
        mut lines: Lines,
        keep: impl Fn(Vec<Entry>) -> Vec<Entry> + Sync,
    ) -> Result<(Vec<Vec<Entry>>, Tally)> {
        let (path, failed) = (lines.path().to_owned(), AtomicBool::new(false));
        let (tally, mut positions) = (Tally::default().map(AtomicU64::new), self.positions());
        let blocks = stream(|| {
            let (first_line, mut text) = (lines.number() + 1, String::with_capacity(2 * BLOCK_BYTES));
            if !failed.load(Relaxed) && tally[0].load(Relaxed) <= self.count as u64 {
                lines.read_block(&mut text, BLOCK_BYTES)?;
            }
            let own_positions = positions.clone();
            if self.array {
                positions.by_ref().take(parse::count_entries(&text)).for_each(drop);
            }
            Ok((!text.is_empty()).then_some((first_line, own_positions, text)))
        });
        let batches = blocks.enumerate().par_bridge().map(|(index, block)| {
            let batch = block.and_then(|(first_line, positions, text)| {
                let parsed = self.parse_block(first_line, &text);
                let mut batch = parsed.map_err(|(line, cause)| Error::at_line(&path, line, cause))?;
                tally[0].fetch_add(batch.len() as u64, Relaxed);
                if self.array {
                    batch.iter_mut().zip(positions).for_each(|(entry, at)| (entry.0, entry.1) = at);
                    batch.retain(|entry| entry.2 != 0.0);
                }
                let [below, above] = self.mirror(&mut batch);
                tally[1].fetch_add(below, Relaxed);
                tally[2].fetch_add(above, Relaxed);
                Ok(keep(batch))
            });
            failed.fetch_or(batch.is_err(), Relaxed);
            (index, batch)
        });
        let mut batches: Vec<_> = batches.collect();
        batches.sort_by_key(|&(index, _)| index);
        let batches = batches.into_iter().map(|(_, batch)| batch).collect::<Result<_>>()?;
        Ok((batches, tally.map(AtomicU64::into_inner)))
    }

    /// Adds the entries that symmetry implies. Returns how many of the listed ones are below the diagonal,
    /// and how many above it.
    fn mirror(&self, batch: &mut Vec<Entry>) -> [u64; 2] {
        let sign = match self.symmetry {
            Symmetry::General => return [0, 0],
            Symmetry::Symmetric => 1.0,
            Symmetry::Skew => -1.0,
        };
        let mut counts = [0, 0];
        for index in 0..batch.len() {
            let (row, column, value) = batch[index];
            if row != column {
                counts[usize::from(row < column)] += 1;
                batch.push((column, row, sign * value));
            }
        }
        counts
    }

    /// Fails unless the whole file is as its header says.
    fn check(&self, path: &Path, [count, below, above]: Tally) -> Result<()> {
        if count != self.count as u64 {
            let found = if count > self.count as u64 { "more".to_owned() } else { format!("only {count}") };
            let cause = format!("the size line promises {} entries, but there are {found}", self.count);
            return Err(Error::in_file(path, cause));
        }
        // Mirroring a file that holds both triangles would double every entry.
        if below > 0 && above > 0 {
            let cause =
                "a symmetric file holds one triangle, but this has entries in both; call it `general`";
            return Err(Error::in_file(path, cause));
        }
        Ok(())
    }
}
