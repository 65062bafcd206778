//! Compressing an output as its name says.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use flate2::write::GzEncoder;

use crate::{Error, Result};

#[derive(Clone, Copy)]
pub(super) enum Compression {
    None,
    Gzip,
    Zstd,
}

impl Compression {
    pub fn of(path: &Path) -> Result<Self> {
        match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
            "gz" => Ok(Self::Gzip),
            "zst" | "zstd" => Ok(Self::Zstd),
            other @ ("7z" | "bz2" | "lz4" | "lzma" | "tar" | "tgz" | "xz" | "zip") => {
                Err(Error::in_file(path, format!(".{other} is not written; end the name in .gz or .zst")))
            }
            _ => Ok(Self::None),
        }
    }

    /// Writes all of `content` to `out`, and flushes it.
    pub fn write(
        self,
        out: &mut dyn Write,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        match self {
            Self::None => buffered(out, content)?,
            Self::Gzip => buffered(GzEncoder::new(out, flate2::Compression::default()), content)?.finish()?,
            Self::Zstd => {
                let mut encoder = zstd::Encoder::new(out, zstd::DEFAULT_COMPRESSION_LEVEL)?;
                encoder.include_checksum(true)?;
                buffered(encoder, content)?.finish()?
            }
        }
        .flush()
    }
}

fn buffered<W: Write>(out: W, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<W> {
    let mut writer = BufWriter::with_capacity(1 << 18, out);
    content(&mut writer)?;
    Ok(writer.into_inner()?)
}
