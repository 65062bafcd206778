//! A safetensors file whose last tensor holds a CRC-32 for each block of all that comes before it.
//!
//! So the header is covered too, and any part can be read and trusted without reading the rest.

use std::borrow::Cow;
use std::cmp::Reverse;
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
use serde::Deserialize;

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A [`Space`](crate::Space).
    Model,
    /// A model, and documents to search.
    Index,
}

impl Kind {
    /// The one metadata key. A second would be written in an order that changes from run to run.
    fn key(self) -> &'static str {
        match self {
            Self::Model => "crosslsa",
            Self::Index => "crosslsa-index",
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Model => "model",
            Self::Index => "index",
        }
    }

    /// The command that writes one.
    fn command(self) -> &'static str {
        match self {
            Self::Model => "train",
            Self::Index => "index",
        }
    }

    /// That of the file at `path`, by how it begins once it is decompressed.
    pub fn of(path: &Path) -> Option<Self> {
        if !path.is_file() {
            return None;
        }
        Self::of_start(&input::head(input::open(path).ok()?, START).ok()?.0)
    }

    /// The key comes first in the table of tensors, which follows its own length.
    fn of_start(start: &[u8]) -> Option<Self> {
        let table = start.get(8..)?;
        let mark = |kind: &Self| format!(r#"{{"__metadata__":{{"{}":"#, kind.key());
        [Self::Model, Self::Index].into_iter().find(|kind| table.starts_with(mark(kind).as_bytes()))
    }

    fn damaged(self, path: &Path, cause: impl Display) -> Error {
        let (noun, command) = (self.noun(), self.command());
        Error::in_file(
            path,
            format!("the {noun} is cut short or damaged ({cause}); copy or {command} it again"),
        )
    }
}

/// The bytes that tell a file's [`Kind`].
const START: u64 = 64;

const CHECKSUMS: &str = "checksums";
const BLOCK: usize = 1 << 14;

/// The limit that safetensors sets on its table of tensors.
const TABLE_BYTES: usize = 100_000_000;

/// Whether the file at `path` begins as a model does, once it is decompressed.
pub fn is_model(path: &Path) -> bool {
    Kind::of(path) == Some(Kind::Model)
}

/// The bytes of a container.
trait Seekable: Read + Seek + Send {}

impl<T: Read + Seek + Send> Seekable for T {}

/// The file at `path`, if it is of that `kind`. A plain file is read in place. A compressed one or a pipe
/// cannot be sought in, so it is read into memory.
fn open_seekable(path: &Path, kind: Kind) -> Result<Box<dyn Seekable>> {
    if !input::is_standard_input(path) && path.is_file() {
        let mut file = File::open(path).map_err(|cause| Error::io(path, cause))?;
        if read_at(&mut file, 0..START as usize).is_ok_and(|start| Kind::of_start(&start) == Some(kind)) {
            return Ok(Box::new(file));
        }
    }
    let (start, Source { path, mut bytes }) = input::head(input::open(path)?, START)?;
    let found = Kind::of_start(&start);
    if found != Some(kind) {
        let (noun, command) = (kind.noun(), kind.command());
        let other = found.map(|other| format!(" but a crosslsa {}", other.noun())).unwrap_or_default();
        let cause = format!("this is not a crosslsa {noun}{other}; `crosslsa {command}` makes one");
        return Err(Error::in_file(&path, cause));
    }
    let mut whole = Vec::new();
    bytes.read_to_end(&mut whole).map_err(|cause| input::failure(&path, cause))?;
    Ok(Box::new(Cursor::new(whole)))
}

/// An array to be written. Its bytes come in pieces, so that a conversion needs no second copy of it.
pub struct Tensor<'a> {
    pub(super) name: String,
    pub(super) dtype: Dtype,
    pub(super) shape: Vec<usize>,
    pub(super) pieces: Box<dyn Iterator<Item = Cow<'a, [u8]>> + 'a>,
}

impl<'a> Tensor<'a> {
    /// `values` as plain bytes, which only this program is meant to read.
    pub fn opaque<T: Pod>(name: impl Display, values: Cow<'a, [T]>) -> Self {
        Self::vector(name, Dtype::U8, bytes(values))
    }

    pub(super) fn vector<T: Pod>(name: impl Display, dtype: Dtype, values: impl Into<Cow<'a, [T]>>) -> Self {
        let values = values.into();
        let shape = vec![values.len()];
        Self { name: name.to_string(), dtype, shape, pieces: Box::new([bytes(values)].into_iter()) }
    }
}

/// The bytes of `values`.
pub(super) fn bytes<T: Pod>(values: Cow<[T]>) -> Cow<[u8]> {
    match values {
        Cow::Borrowed(values) => Cow::Borrowed(bytemuck::cast_slice(values)),
        Cow::Owned(values) => Cow::Owned(bytemuck::cast_slice(&values).to_vec()),
    }
}

/// Writes `header` and `tensors` to `path`: all of them, or nothing.
pub fn write(path: &Path, kind: Kind, header: String, mut tensors: Vec<Tensor>) -> Result<()> {
    // The widest types come first, so that every tensor is aligned for programs that map the file.
    tensors.sort_by_key(|tensor| Reverse(tensor.dtype.bitsize()));
    output::write(path, |out| {
        let table = table(kind, header, &tensors).map_err(io::Error::other)?;
        let (mut checksums, mut hasher, mut filled) = (Vec::new(), crc32fast::Hasher::new(), 0);
        let pieces = tensors.into_iter().flat_map(|tensor| tensor.pieces);
        for piece in [Cow::Owned(table)].into_iter().chain(pieces) {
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
        if filled > 0 {
            checksums.push(hasher.finalize());
        }
        out.write_all(bytemuck::cast_slice(&checksums))
    })
}

/// The start of the file: the length of the table of tensors, and the table.
fn table(
    kind: Kind,
    header: String,
    tensors: &[Tensor],
) -> Result<Vec<u8>, Box<dyn std::error::Error + Send + Sync>> {
    let (mut entries, mut end) = (Vec::new(), 0);
    let mut add = |name: &str, dtype: Dtype, shape: &[usize]| {
        let start = end;
        end += shape.iter().product::<usize>() * dtype.bitsize() / 8;
        (name.to_owned(), TensorInfo { dtype, shape: shape.to_vec(), data_offsets: (start, end) })
    };
    entries.extend(tensors.iter().map(|tensor| add(&tensor.name, tensor.dtype, &tensor.shape)));
    let metadata = HashMap::from([(kind.key().to_owned(), header)]);
    let draft = Metadata::new(Some(metadata.clone()), entries.clone())?;
    // The table gives the number of blocks, and is itself in them: its length is settled first, with room.
    let length = (serde_json::to_vec(&draft)?.len() + 128).next_multiple_of(8);
    entries.push(add(CHECKSUMS, Dtype::U8, &[(8 + length + draft.data_len()).div_ceil(BLOCK), 4]));

    let mut table = (length as u64).to_le_bytes().to_vec();
    serde_json::to_writer(&mut table, &Metadata::new(Some(metadata), entries)?)?;
    table.resize(8 + length, b' ');
    Ok(table)
}

/// An open file.
pub struct Container {
    path: PathBuf,
    kind: Kind,
    file: Mutex<Box<dyn Seekable>>,
    table: Metadata,
    /// The bytes between the table and the checksums.
    data: Range<usize>,
    checksums: Vec<u32>,
}

impl Container {
    /// Opens `path`. The `format` in its header may be up to `newest`. That is checked before anything else is
    /// asked of the file, since another version may be laid out otherwise.
    pub fn open(path: &Path, kind: Kind, newest: u32) -> Result<Self> {
        let failed = |cause| Error::io(path, cause);
        let mut file = open_seekable(path, kind)?;
        let length = u64::from_le(bytemuck::pod_read_unaligned(&read_at(&mut file, 0..8).map_err(failed)?));
        let size = file.seek(SeekFrom::End(0)).map_err(failed)? as usize;
        if length > size.saturating_sub(8).min(TABLE_BYTES) as u64 {
            return Err(kind.damaged(path, "it ends inside its header"));
        }
        let start = 8 + length as usize;
        let table: Metadata = serde_json::from_slice(&read_at(&mut file, 8..start).map_err(failed)?)
            .map_err(|cause| kind.damaged(path, cause))?;
        ensure_readable(path, kind, header(&table, kind), newest)?;

        let expected = start.saturating_add(table.data_len());
        if size != expected {
            return Err(kind.damaged(path, format!("it has {size} bytes, not {expected}")));
        }
        let end = table.info(CHECKSUMS).map(|info| start + info.data_offsets.0);
        let end = end.filter(|end| size - end == 4 * end.div_ceil(BLOCK));
        let end = end.ok_or_else(|| kind.damaged(path, "its checksums are missing"))?;
        let checksums = bytemuck::pod_collect_to_vec(&read_at(&mut file, end..size).map_err(failed)?);
        let container =
            Self { path: path.into(), kind, file: file.into(), table, data: start..end, checksums };
        container.read(0..start, |_| ())?;
        Ok(container)
    }

    /// The file as the user named it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// All that is not an array, as JSON.
    pub fn header(&self) -> &str {
        header(&self.table, self.kind)
    }

    /// The error for content that makes no sense.
    pub fn damaged(&self, cause: impl Display) -> Error {
        self.kind.damaged(&self.path, cause)
    }

    /// The type of the tensor `name`, and where it is in the file.
    pub fn locate(&self, name: &str) -> Result<(Dtype, Range<usize>)> {
        let info = self.table.info(name).ok_or_else(|| self.damaged(format!("`{name}` is missing")))?;
        Ok((info.dtype, self.data.start + info.data_offsets.0..self.data.start + info.data_offsets.1))
    }

    /// All of the tensor `name`.
    pub fn vector<T: Pod>(&self, name: &str) -> Result<Vec<T>> {
        self.read(self.locate(name)?.1, bytemuck::pod_collect_to_vec)
    }

    /// Checks every block.
    pub fn check(&self) -> Result<()> {
        let step = 64 * BLOCK;
        (0..self.data.end)
            .step_by(step)
            .try_for_each(|start| self.read(start..self.data.end.min(start + step), |_| ()))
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

fn header(table: &Metadata, kind: Kind) -> &str {
    table.metadata().as_ref().and_then(|keys| keys.get(kind.key())).map_or("", String::as_str)
}

/// Fails if `header` is of a format after `newest`. Any other fault is left to the checksums.
fn ensure_readable(path: &Path, kind: Kind, header: &str, newest: u32) -> Result<()> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }

    match serde_json::from_str(header) {
        Ok(Version { format }) if format > newest => {
            let noun = kind.noun();
            let cause =
                format!("the {noun} has format {format}, newer than this build's {newest}; upgrade crosslsa");
            Err(Error::in_file(path, cause))
        }
        _ => Ok(()),
    }
}

fn read_at(file: &mut dyn Seekable, bytes: Range<usize>) -> io::Result<Vec<u8>> {
    let mut buffer = vec![0; bytes.len()];
    file.seek(SeekFrom::Start(bytes.start as u64))?;
    file.read_exact(&mut buffer).map(|()| buffer)
}
