//! What the fuzz targets share.

use std::io::Cursor;
use std::path::Path;
use std::sync::LazyLock;

use crosslsa::{Corpus, Engine, Rank, Settings, Source, Space};

pub static ENGINE: LazyLock<Engine> = LazyLock::new(Engine::default);

/// The bytes of a model or an index that one checksum covers.
const BLOCK: usize = 1 << 14;

/// `bytes` as an opened file.
pub fn source(path: impl AsRef<Path>, bytes: &[u8]) -> Source {
    Source { path: path.as_ref().into(), bytes: Box::new(Cursor::new(bytes.to_vec())) }
}

/// A space of two pairs of sentences.
pub fn small_space() -> Space {
    let corpus = Corpus::from_texts([("en", ["tea", "hot tea"]), ("id", ["teh", "teh panas"])]).unwrap();
    ENGINE.train(corpus, &Settings { rank: Rank::Count(2), ..crosslsa::train::defaults() }).unwrap()
}

/// A saved model or index with some bytes changed, and its checksums mended so that the parser sees them.
pub fn edited(original: &[u8], edits: &[(u16, u8)]) -> Vec<u8> {
    let length = original.len() - 4 * original.len().div_ceil(BLOCK + 4);
    let mut bytes = original[..length].to_vec();
    for &(place, byte) in edits {
        bytes[usize::from(place) % length] = byte;
    }
    let checksums =
        Vec::from_iter(bytes.chunks(BLOCK).flat_map(|block| crc32fast::hash(block).to_le_bytes()));
    [bytes, checksums].concat()
}
