//! Zip archives, whose members stream within one limit on their expansion.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crosslsa_core::{Error, Result, Source};
use foldhash::HashMap;
use zip::result::{ZipError, ZipResult};
use zip::{CompressionMethod, ZipArchive};

use crate::limits::{self, Allowance};
use crate::{foreign, source};

/// How a zip archive begins.
pub(crate) const ZIP: &[u8] = b"PK\x03\x04";

trait Handle: Read + Seek + Send {}

impl<T: Read + Seek + Send> Handle for T {}

/// Where an archive lies. Each member that is being read has a handle of its own.
enum Store {
    File(PathBuf),
    Memory(Arc<[u8]>),
}

impl Store {
    fn handle(&self) -> io::Result<Box<dyn Handle>> {
        Ok(match self {
            Self::File(path) => Box::new(BufReader::new(File::open(path)?)),
            Self::Memory(bytes) => Box::new(Cursor::new(bytes.clone())),
        })
    }
}

pub(crate) struct Archive {
    path: PathBuf,
    store: Store,
    zip: ZipArchive<Box<dyn Handle>>,
    /// The index of each member, by its [`key`].
    members: HashMap<String, usize>,
    pub allowance: Allowance,
}

impl Archive {
    /// Opens a file, however large.
    pub fn open(path: &Path) -> Result<Self> {
        let size = path.metadata().map_err(|cause| Error::io(path, cause))?.len();
        Self::new(path.to_owned(), Store::File(path.to_owned()), size)
    }

    /// Takes all of `source` into memory, since the index of an archive is at its end.
    pub fn read(source: Source) -> Result<Self> {
        let path = source.path.clone();
        let bytes = limits::read_whole(source)?;
        if !bytes.starts_with(ZIP)
            && let Some(cause) = foreign::advice(&bytes)
        {
            return Err(Error::in_file(path, cause));
        }
        let size = bytes.len() as u64;
        Self::new(path, Store::Memory(bytes.into()), size)
    }

    fn new(path: PathBuf, store: Store, size: u64) -> Result<Self> {
        let handle = store.handle().map_err(|cause| Error::io(&path, cause))?;
        let zip = ZipArchive::new(handle).map_err(|cause| {
            Error::in_file(&path, format!("this is no zip archive, or it is cut short ({cause})"))
        })?;
        let members = zip.file_names().map(key).zip(0..).collect();
        Ok(Self { allowance: Allowance::new(&path, size), path, store, zip, members })
    }

    /// The file as the user named it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.zip.file_names()
    }

    pub fn has(&self, name: &str) -> bool {
        self.members.contains_key(&key(name))
    }

    /// Opens a member. Its declared size is charged before any of it is unpacked, and no more is given.
    pub fn member(&mut self, name: &str) -> Result<Source> {
        let Some(&index) = self.members.get(&key(name)) else {
            let cause = format!("it has no {name}, so it is damaged or of another format");
            return Err(Error::in_file(&self.path, cause));
        };
        let (size, packed) = self.packed(index).map_err(|cause| Error::in_file(&self.path, cause))?;
        self.allowance.spend(size)?;
        let Source { path, bytes } = source::decompress(&self.path.join(name), packed)?;
        // The one byte more takes the decoder to the checksum.
        Ok(Source { path, bytes: Box::new(bytes.take(size + 1)) })
    }

    /// The size of a member, and its bytes. Deflated ones are framed as gzip, whose reader checks the CRC.
    fn packed(&mut self, index: usize) -> ZipResult<(u64, Box<dyn Read + Send>)> {
        let member = self.zip.by_index(index)?;
        let mut handle = self.store.handle()?;
        handle.seek(SeekFrom::Start(member.data_start().ok_or(ZipError::FileNotFound)?))?;
        let data = handle.take(member.compressed_size());
        if member.compression() == CompressionMethod::Stored {
            return Ok((member.size(), Box::new(data)));
        }
        let trailer = [member.crc32(), member.size() as u32].map(u32::to_le_bytes).concat();
        let framed = b"\x1f\x8b\x08\0\0\0\0\0\0\xff".chain(data).chain(Cursor::new(trailer));
        Ok((member.size(), Box::new(framed)))
    }
}

/// Programs on Windows write a name with backslashes, and refer to it in any case.
fn key(name: &str) -> String {
    name.replace('\\', "/").to_lowercase()
}

/// The name of the member that the URL `reference` in the member `base` points to.
pub(crate) fn resolve(base: &str, reference: &str) -> String {
    let reference = reference.split('#').next().unwrap_or_default();
    let reference = percent_encoding::percent_decode_str(reference).decode_utf8_lossy();
    let mut parts: Vec<&str> =
        if reference.starts_with('/') { Vec::new() } else { base.split('/').collect() };
    parts.pop();
    for part in reference.split('/') {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
