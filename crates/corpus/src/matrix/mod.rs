//! Matrix files: Matrix Market and NumPy's formats.
//!
//! Each is read as a stream of entries, so a process that wants only a share never holds the rest.

mod entries;
mod market;
mod npy;
mod npz;
mod share;
mod stored;
mod write;

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

use crosslsa_core::{Result, Source, Sparse, Team};

pub use market::write_market;
pub use npy::{write_dense, write_npy, write_npy_header};
pub use share::{Part, Share};
pub use stored::Stored;
pub use write::write_matrix;

use crate::{Lines, Text, source};

/// A row, a column and a value.
pub type Entry = (u32, u32, f64);

/// How a `.npy` file begins.
const NPY: &[u8] = b"\x93NUMPY";

/// Reads Matrix Market, `.npz` or `.npy`, whichever the content is, as CSR with its indices sorted and
/// repeated entries summed. A value that is not finite is an error.
pub fn read(path: &Path) -> Result<Sparse<f64>> {
    read_from(source::open(path)?)
}

/// As [`read`], for a file that is open already.
pub fn read_from(source: Source) -> Result<Sparse<f64>> {
    Ok(read_stream(source, None)?.matrix)
}

/// As [`read`], but a dense file gives a dense matrix, unless most of it is zeros.
pub fn read_stored(path: &Path) -> Result<Stored> {
    let (magic, source) = source::head(source::open(path)?, NPY.len() as u64)?;
    match &magic[..] {
        NPY => npy::read_stored(&source.path, source.bytes),
        [b'P', b'K', ..] => read_from(source).map(Stored::Sparse),
        _ => market::read_stored(Lines::new(Text::new(source))),
    }
}

/// As [`read`], for one of a `team` of processes, and a `path` that is no pipe.
///
/// Of an uncompressed Matrix Market coordinate file, each reads one stretch and sends the entries to their
/// owners. Any other file passes by all of them, a block at a time.
pub fn read_share(path: &Path, team: &dyn Team) -> Result<Part> {
    let mut magic = [0; 2];
    if File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok() && magic == *b"PK" {
        return npz::read(path, || File::open(path), Share::of(Some(team)));
    }
    read_stream(source::open(path)?, Some(team))
}

fn read_stream(source: Source, team: Option<&dyn Team>) -> Result<Part> {
    let (magic, mut source) = source::head(source, NPY.len() as u64)?;
    match &magic[..] {
        NPY => npy::read(&source.path, source.bytes, Share::of(team)),
        [b'P', b'K', ..] => {
            // An archive's index is at its end.
            let mut packed = Vec::new();
            source.bytes.read_to_end(&mut packed).map_err(|cause| source::failure(&source.path, cause))?;
            npz::read(&source.path, || Ok(Cursor::new(&packed)), Share::of(team))
        }
        _ => market::read(Lines::new(Text::new(source)), team),
    }
}
