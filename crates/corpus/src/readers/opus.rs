//! The zip in which OPUS gives out two line files, such as `News.en-id.en` and `News.en-id.id`.

use std::fs::File;
use std::io::{BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use crosslsa_core::{Corpus, Error, Monitor, Result, Source};
use zip::result::{ZipError, ZipResult};
use zip::{CompressionMethod, ZipArchive};

use super::{Format, lines};
use crate::{align, language, source};

pub(super) const FORMAT: Format =
    Format { name: "opus", summary: "An OPUS download: a zip of two line files", extensions: &["zip"], read };

fn read(Source { path, .. }: Source, wanted: &[String], monitor: &Monitor) -> Result<Corpus> {
    // A zip has its index at the end, and both members are read at once, so the file is opened anew.
    let failed = |cause: ZipError| Error::in_file(&path, cause);
    let file = File::open(&path).map_err(|cause| Error::io(&path, cause))?;
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(failed)?;
    let names: Vec<String> = archive.file_names().map(str::to_owned).collect();
    let mut members: Vec<_> = names.iter().filter_map(|name| side(name).map(|side| (side, name))).collect();
    members.sort();
    let [((0, first), _), ((1, second), _)] = members[..] else {
        return Err(Error::in_file(
            &path,
            "expected two members such as News.en-id.en and News.en-id.id; unpack it",
        ));
    };
    let languages = if wanted.is_empty() { &[first.to_owned(), second.to_owned()] } else { wanted };
    let mut sides = Vec::new();
    for language in languages {
        let index = language::find(&[first, second], language).ok_or_else(|| {
            Error::in_file(&path, format!("there is no {language} text; the file has {first}, {second}"))
        })?;
        let (_, name) = members[index];
        let content =
            source::decompress(&path.join(name), member(&mut archive, &path, name).map_err(failed)?)?;
        sides.push((lines::FORMAT.read)(content, std::slice::from_ref(language), monitor)?);
    }
    sides
        .into_iter()
        .reduce(|left, right| align::join(left, right, monitor))
        .ok_or_else(|| Error::invalid("no language is given"))
}

/// Which of the pair the member `name` is, and its language.
fn side(name: &str) -> Option<(usize, &str)> {
    let mut parts = name.rsplit('.');
    let (language, pair) = (parts.next()?, parts.next()?);
    let position = pair.split('-').position(|one| one == language)?;
    (!name.starts_with("__MACOSX")).then_some((position, language))
}

/// The bytes of one member. Deflated ones are framed as gzip, whose reader checks the CRC and the limit.
fn member(
    archive: &mut ZipArchive<BufReader<File>>,
    path: &Path,
    name: &str,
) -> ZipResult<Box<dyn Read + Send>> {
    let member = archive.by_name(name)?;
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(member.data_start().ok_or(ZipError::FileNotFound)?))?;
    let data = file.take(member.compressed_size());
    if member.compression() == CompressionMethod::Stored {
        return Ok(Box::new(data));
    }
    let trailer = [member.crc32(), member.size() as u32].map(u32::to_le_bytes).concat();
    Ok(Box::new(b"\x1f\x8b\x08\0\0\0\0\0\0\xff".chain(data).chain(Cursor::new(trailer))))
}
