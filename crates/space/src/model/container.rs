//! A safetensors file whose last tensor holds a CRC-32 for each block of all that comes before it.
//!
//! So the header is covered too, and any part can be read and trusted without reading the rest.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use bytemuck::Pod;
use crosslsa_core::{Error, Result, Source, input, output};
use safetensors::Dtype;
use safetensors::tensor::{Metadata, TensorInfo};

/// The one metadata key. A second would be written in an order that changes from run to run.
const KEY: &str = "crosslsa";

/// What follows the length of the index in every model.
const MARK: &[u8] = br#"{"__metadata__":{"crosslsa":"#;

const CHECKSUMS: &str = "checksums";
const BLOCK: usize = 1 << 14;

/// The limit that safetensors sets on its index.
const INDEX_BYTES: usize = 100_000_000;

/// Whether the file at `path` begins as a model does, once it is decompressed.
pub fn is_model(path: &Path) -> bool {
    path.is_file() && input::open(path).is_ok_and(|mut source| index_length(&mut source.bytes).is_some())
}

fn index_length(file: &mut dyn Read) -> Option<u64> {
    let mut start = [0; 8 + MARK.len()];
    file.read_exact(&mut start).ok()?;
    start.strip_suffix(MARK)?.try_into().ok().map(u64::from_le_bytes)
}

/// The bytes of a model.
trait Seekable: Read + Seek + Send {}

impl<T: Read + Seek + Send> Seekable for T {}

/// The model at `path`, and the length of its index. A plain file is read in place. A compressed one or a
/// pipe cannot be sought in, so it is read into memory.
fn open_seekable(path: &Path) -> Result<(Box<dyn Seekable>, u64)> {
    if !input::is_standard_input(path) && path.is_file() {
        let mut file = File::open(path).map_err(|cause| Error::io(path, cause))?;
        if let Some(length) = index_length(&mut file) {
            return Ok((Box::new(file), length));
        }
    }
    let (start, Source { path, mut bytes }) = input::head(input::open(path)?, 8 + MARK.len() as u64)?;
    let length = index_length(&mut &start[..])
        .ok_or_else(|| Error::in_file(&path, "this is not a crosslsa model; `crosslsa train` makes one"))?;
    let mut whole = Vec::new();
    bytes.read_to_end(&mut whole).map_err(|cause| input::failure(&path, cause))?;
    Ok((Box::new(Cursor::new(whole)), length))
}

/// An array to be written. Its bytes come in pieces, so that a conversion needs no second copy of it.
pub struct Tensor<'a> {
    pub name: String,
    pub dtype: Dtype,
    pub shape: Vec<usize>,
    pub pieces: Box<dyn Iterator<Item = Cow<'a, [u8]>> + 'a>,
}

impl<'a> Tensor<'a> {
    pub fn vector<T: Pod>(name: impl Display, dtype: Dtype, values: impl Into<Cow<'a, [T]>>) -> Self {
        let values = values.into();
        let shape = vec![values.len()];
        Self { name: name.to_string(), dtype, shape, pieces: Box::new([bytes(values)].into_iter()) }
    }
}

/// The bytes of `values`.
pub fn bytes<T: Pod>(values: Cow<[T]>) -> Cow<[u8]> {
    match values {
        Cow::Borrowed(values) => Cow::Borrowed(bytemuck::cast_slice(values)),
        Cow::Owned(values) => Cow::Owned(bytemuck::cast_slice(&values).to_vec()),
    }
}

/// Writes `header` and `tensors` to `path`: all of them, or nothing.
pub fn write(path: &Path, header: String, mut tensors: Vec<Tensor>) -> Result<()> {
    // The widest types come first, so that every tensor is aligned for programs that map the file.
    tensors.sort_by_key(|tensor| !tensor.dtype.bitsize());
    output::write(path, |out| {
        let index = index(header, &tensors).map_err(io::Error::other)?;
        let (mut checksums, mut hasher, mut filled) = (Vec::new(), crc32fast::Hasher::new(), 0);
        let pieces = tensors.into_iter().flat_map(|tensor| tensor.pieces);
        for piece in [Cow::Owned(index)].into_iter().chain(pieces) {
            let mut rest = &piece[..];
            while !rest.is_empty() {
                let part;
                (part, rest) = rest.split_at(rest.len().min(BLOCK - filled));
                hasher.update(part);
                filled = (filled + part.len()) % BLOCK;
                if filled == 0 {
                    checksums.push(std::mem::take(&mut hasher).finalize());
                }
            }
            out.write_all(&piece)?;
        }
        checksums.extend((filled > 0).then(|| hasher.finalize()));
        out.write_all(bytemuck::cast_slice(&checksums))
    })
}

/// The start of the file: the length of the index, and the index.
fn index(header: String, tensors: &[Tensor]) -> Result<Vec<u8>, Box<dyn std::error::Error + Send + Sync>> {
    let (mut entries, mut end) = (Vec::new(), 0);
    let mut add = |name: &str, dtype: Dtype, shape: &[usize]| {
        let start = end;
        end += shape.iter().product::<usize>() * dtype.bitsize() / 8;
        (name.to_owned(), TensorInfo { dtype, shape: shape.to_vec(), data_offsets: (start, end) })
    };
    entries.extend(tensors.iter().map(|tensor| add(&tensor.name, tensor.dtype, &tensor.shape)));
    let metadata = HashMap::from([(KEY.to_owned(), header)]);
    let draft = Metadata::new(Some(metadata.clone()), entries.clone())?;
    // The index gives the number of blocks, and is itself in them: its length is settled first, with room.
    let length = (serde_json::to_vec(&draft)?.len() + 128).next_multiple_of(8);
    entries.push(add(CHECKSUMS, Dtype::U8, &[(8 + length + draft.data_len()).div_ceil(BLOCK), 4]));

    let mut index = (length as u64).to_le_bytes().to_vec();
    serde_json::to_writer(&mut index, &Metadata::new(Some(metadata), entries)?)?;
    index.resize(8 + length, b' ');
    Ok(index)
}

/// An open model file.
pub struct Container {
    path: PathBuf,
    file: Mutex<Box<dyn Seekable>>,
    index: Metadata,
    /// The bytes between the index and the checksums.
    data: Range<usize>,
    checksums: Vec<u32>,
}

fn damaged(path: &Path, cause: impl Display) -> Error {
    Error::in_file(path, format!("the model is cut short or damaged ({cause}); copy or train it again"))
}

impl Container {
    /// Opens `path`. `accept` sees the header before anything else is asked of the file, since another
    /// version may be laid out otherwise.
    pub fn open(path: &Path, accept: impl FnOnce(&str) -> Result<()>) -> Result<Self> {
        let failed = |cause| Error::io(path, cause);
        let (mut file, length) = open_seekable(path)?;
        let size = file.seek(SeekFrom::End(0)).map_err(failed)? as usize;
        if length > size.saturating_sub(8).min(INDEX_BYTES) as u64 {
            return Err(damaged(path, "it ends inside its header"));
        }
        let start = 8 + length as usize;
        let index: Metadata = serde_json::from_slice(&read_at(&mut file, 8..start).map_err(failed)?)
            .map_err(|cause| damaged(path, cause))?;
        accept(header(&index))?;

        let expected = start.saturating_add(index.data_len());
        if size != expected {
            return Err(damaged(path, format!("it has {size} bytes, not {expected}")));
        }
        let end = index.info(CHECKSUMS).map(|info| start + info.data_offsets.0);
        let end = end.filter(|end| size - end == 4 * end.div_ceil(BLOCK));
        let end = end.ok_or_else(|| damaged(path, "its checksums are missing"))?;
        let checksums = bytemuck::pod_collect_to_vec(&read_at(&mut file, end..size).map_err(failed)?);
        let container = Self { path: path.into(), file: file.into(), index, data: start..end, checksums };
        container.read(0..start, |_| ())?;
        Ok(container)
    }

    pub fn header(&self) -> &str {
        header(&self.index)
    }

    pub fn damaged(&self, cause: impl Display) -> Error {
        damaged(&self.path, cause)
    }

    /// The type of the tensor `name`, and where it is in the file.
    pub fn locate(&self, name: &str) -> Result<(Dtype, Range<usize>)> {
        let info = self.index.info(name).ok_or_else(|| self.damaged(format!("`{name}` is missing")))?;
        Ok((info.dtype, self.data.start + info.data_offsets.0..self.data.start + info.data_offsets.1))
    }

    /// All of the tensor `name`.
    pub fn vector<T: Pod>(&self, name: &str) -> Result<Vec<T>> {
        self.read(self.locate(name)?.1, bytemuck::pod_collect_to_vec)
    }

    /// Checks the blocks that hold `bytes`, and lends those bytes to `take`.
    pub fn read<T>(&self, bytes: Range<usize>, take: impl FnOnce(&[u8]) -> T) -> Result<T> {
        let first = bytes.start / BLOCK;
        let span = first * BLOCK..bytes.end.next_multiple_of(BLOCK).min(self.data.end);
        let mut file = self.file.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let blocks = read_at(&mut *file, span.clone()).map_err(|cause| Error::io(&self.path, cause))?;
        drop(file);
        let mut sums = blocks.chunks(BLOCK).map(crc32fast::hash).zip(&self.checksums[first..]);
        if let Some(block) = sums.position(|(found, &expected)| found != expected) {
            return Err(self.damaged(format!("wrong checksum from byte {}", (first + block) * BLOCK)));
        }
        let asked = blocks.get(bytes.start - span.start..bytes.end - span.start);
        asked.map(take).ok_or_else(|| self.damaged("a tensor lies past the checksums"))
    }
}

fn header(index: &Metadata) -> &str {
    index.metadata().as_ref().and_then(|keys| keys.get(KEY)).map_or("", String::as_str)
}

fn read_at(file: &mut dyn Seekable, bytes: Range<usize>) -> io::Result<Vec<u8>> {
    let mut buffer = vec![0; bytes.len()];
    file.seek(SeekFrom::Start(bytes.start as u64))?;
    file.read_exact(&mut buffer).map(|()| buffer)
}
