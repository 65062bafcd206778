//! Opening a file or standard input, compressed or not.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use flate2::read::MultiGzDecoder;

use crate::{Error, Result, Source};

/// The most that compressed data may expand, as a ratio, once it has passed [`FREE_EXPANSION`].
pub const EXPANSION: u64 = 500;

/// The bytes that any compressed file may expand to.
pub const FREE_EXPANSION: u64 = 64 << 20;

const BUFFER_BYTES: usize = 1 << 16;

/// Whether `path` is `-`, which stands for standard input.
pub fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

/// Opens `path`. gzip and zstd are known by their magic numbers, so that they work on a pipe too.
pub fn open(path: &Path) -> Result<Source> {
    if is_standard_input(path) {
        // A second reader would get whatever the first had left, and take it for the whole.
        static TAKEN: AtomicBool = AtomicBool::new(false);
        if TAKEN.swap(true, Relaxed) {
            return Err(Error::invalid("standard input (-) can be read only once"));
        }
        return decompress(Path::new("standard input"), io::stdin());
    }
    decompress(path, File::open(path).map_err(|cause| Error::io(path, cause))?)
}

/// The content of `raw`, under the name `path`.
pub fn decompress(path: &Path, raw: impl Read + Send + 'static) -> Result<Source> {
    let (magic, raw) = peek(raw, 10).map_err(|cause| Error::io(path, cause))?;
    let packed = Arc::new(AtomicU64::new(0));
    let counted = |raw| Counted(raw, packed.clone());
    let expanding =
        |decoder| Expanding { decoder, path: path.to_owned(), packed: packed.clone(), expanded: 0 };
    let content: Box<dyn Read + Send> = match magic[..] {
        [0x1f, 0x8b, ..] => Box::new(expanding(Box::new(MultiGzDecoder::new(counted(raw))))),
        // A frame, or the skippable one with which pzstd starts.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            let decoder = zstd::Decoder::new(counted(raw)).map_err(|cause| Error::io(path, cause))?;
            Box::new(expanding(Box::new(decoder)))
        }
        [0xfd, b'7', b'z', b'X', b'Z', ..] | [b'B', b'Z', b'h', _, b'1', b'A', b'Y', b'&', ..] => {
            return Err(Error::in_file(
                path,
                "xz and bzip2 are not read; unpack the file, or use gzip or zstd",
            ));
        }
        _ => Box::new(raw),
    };
    Ok(Source { path: path.to_owned(), bytes: Box::new(BufReader::with_capacity(BUFFER_BYTES, content)) })
}

/// A reader whose first bytes have been read and put back.
type Rewound<R> = io::Chain<Cursor<Vec<u8>>, R>;

fn peek<R: Read>(mut reader: R, length: u64) -> io::Result<(Vec<u8>, Rewound<R>)> {
    let mut head = Vec::new();
    reader.by_ref().take(length).read_to_end(&mut head)?;
    Ok((head.clone(), Cursor::new(head).chain(reader)))
}

/// Up to `length` bytes from the start of `source`, and the whole of it again.
pub fn head(Source { path, bytes }: Source, length: u64) -> Result<(Vec<u8>, Source)> {
    let (head, bytes) = peek(bytes, length).map_err(|cause| failure(&path, cause))?;
    Ok((head, Source { path, bytes: Box::new(bytes) as Box<dyn BufRead + Send> }))
}

/// The extension that names the format of `path`, in lower case: `tmx` for `Memory.TMX.gz`.
pub fn extension(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let name = [".gz", ".zst", ".zstd"].iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(&name);
    name.rsplit_once('.').map_or("", |(_, extension)| extension).to_owned()
}

/// The error for a failed read of `path`, which may have wrapped one of ours.
pub fn failure(path: &Path, cause: io::Error) -> Error {
    cause.downcast().unwrap_or_else(|cause| Error::io(path, cause))
}

/// Adds up the bytes that a decoder takes.
struct Counted<R>(R, Arc<AtomicU64>);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.0.read(out).inspect(|&length| _ = self.1.fetch_add(length as u64, Relaxed))
    }
}

/// Stops a decoder whose output outgrows its input as no real text does.
struct Expanding {
    decoder: Box<dyn Read + Send>,
    path: PathBuf,
    packed: Arc<AtomicU64>,
    expanded: u64,
}

impl Read for Expanding {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let damaged = |cause: io::Error| {
            io::Error::new(cause.kind(), format!("the compressed data is cut short or damaged ({cause})"))
        };
        let length = self.decoder.read(out).map_err(damaged)?;
        self.expanded += length as u64;
        if self.expanded > FREE_EXPANSION.max(EXPANSION * self.packed.load(Relaxed)) {
            let file = self.path.display();
            let cause =
                format!("{file}: it expands past the limit of {EXPANSION} times its size; unpack it first");
            return Err(io::Error::other(Error::Limit(cause)));
        }
        Ok(length)
    }
}
