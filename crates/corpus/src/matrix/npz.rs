//! The `.npz` of `scipy.sparse.save_npz`: a zip archive of `.npy` arrays.

use std::io::{self, Read, Seek};
use std::path::Path;

use crosslsa_core::{Error, Result, memory};
use zip::ZipArchive;

use super::entries::{self, Collector};
use super::npy::{self, Numbers, Opened};
use super::{Part, Share};

/// Reads `share` of CSR, CSC or COO, or of an archive of one dense array. The arrays are read side by side,
/// each through a handle of its own from `open`.
pub(super) fn read<R: Read + Seek + Send>(
    path: &Path,
    open: impl Fn() -> io::Result<R>,
    share: Share,
) -> Result<Part> {
    let archive = || {
        let zip = ZipArchive::new(open().map_err(|cause| Error::io(path, cause))?);
        zip.map(|zip| Archive { path, zip }).map_err(|cause| Error::in_file(path, cause))
    };
    let (mut first, mut second, mut third) = (archive()?, archive()?, archive()?);
    if first.zip.len() == 1 {
        return npy::read(path, first.zip.by_index(0).map_err(|cause| Error::in_file(path, cause))?, share);
    }
    let format = first.format()?;
    let &[rows, columns] = &first.indices("shape")?[..] else {
        return Err(Error::in_file(path, "a matrix has 2 dimensions"));
    };
    let (shape, by_rows) = ((rows, columns), format != "csc");
    let mut data = Numbers::new(path, second.array("data")?)?;
    entries::ensure_fits(path, shape, data.left as f64, share)?;

    // The outer index of each entry is listed for COO, and otherwise follows from the bounds of the lanes.
    let (mut listed, bounds, inner_name) = match &*format {
        "coo" => (Some(Numbers::new(path, first.array("row")?)?), Vec::new(), "col"),
        "csr" | "csc" => (None, first.bounds(if by_rows { rows } else { columns }, data.left)?, "indices"),
        other => {
            return Err(Error::in_file(path, format!("the format {other} is not read; save `.tocsr()`")));
        }
    };
    let mut lanes = entries::lanes(&bounds);
    let mut inner = Numbers::new(path, third.array(inner_name)?)?;
    if inner.left != data.left || listed.as_ref().is_some_and(|listed| listed.left != data.left) {
        return Err(Error::in_file(path, "the indices and the data differ in length"));
    }

    let mut collector = Collector::new(path, shape, data.left, share);
    let mut read = || {
        let indices = || (inner.next_block(), listed.as_mut().map(Numbers::next_block));
        let (values, (inner, listed)) = rayon::join(|| data.next_block(), indices);
        Ok::<_, Error>(Block { values: values?, inner: inner?, listed: listed.transpose()? })
    };

    let mut collect = |Block { values, inner, listed }| {
        for (at, (value, inner)) in values.into_iter().zip(inner).enumerate() {
            let outer = match &listed {
                Some(listed) => index(path, "row", listed[at])?,
                None => lanes.next().expect("the bounds cover the data"),
            };
            let inner = index(path, inner_name, inner)?;
            collector.add(if by_rows { (outer, inner) } else { (inner, outer) }, value)?;
        }
        Ok::<_, Error>(())
    };
    let mut block = read()?;
    while !block.values.is_empty() {
        let (next, collected) = rayon::join(&mut read, || collect(block));
        block = collected.and(next)?;
    }
    collector.finish()
}

/// The same entries of each array.
struct Block {
    values: Vec<f64>,
    inner: Vec<f64>,
    listed: Option<Vec<f64>>,
}

/// `value`, from the array `name`, as an index.
#[inline(always)]
fn index(path: &Path, name: &str, value: f64) -> Result<usize> {
    let whole = value as i64;
    if whole >= 0 && whole as f64 == value {
        return Ok(whole as usize);
    }
    Err(Error::in_file(path, format_args!("{value} in `{name}` is no index")))
}

struct Archive<'a, R> {
    path: &'a Path,
    zip: ZipArchive<R>,
}

impl<R: Read + Seek + Send> Archive<'_, R> {
    fn array(&mut self, name: &str) -> Result<Opened<zip::read::ZipFile<'_, R>>> {
        let member = self.zip.by_name(&format!("{name}.npy")).map_err(|cause| {
            Error::in_file(self.path, format!("no array `{name}` ({cause}); save with scipy.sparse.save_npz"))
        })?;
        npy::open(self.path, member)
    }

    /// The name of the format, which is stored as bytes or as UTF-32.
    fn format(&mut self) -> Result<String> {
        let (path, mut name) = (self.path, Vec::new());
        self.array("format")?
            .into_inner()
            .take(64)
            .read_to_end(&mut name)
            .map_err(|cause| Error::io(path, cause))?;
        Ok(name.into_iter().filter(u8::is_ascii_alphabetic).map(char::from).collect())
    }

    /// Where each of `lanes` rows or columns starts among `entries`, and where the last ends.
    fn bounds(&mut self, lanes: usize, entries: usize) -> Result<Vec<usize>> {
        let bounds = self.indices("indptr")?;
        let fits =
            bounds.len() == lanes + 1 && bounds[0] == 0 && bounds[lanes] == entries && bounds.is_sorted();
        if fits {
            Ok(bounds)
        } else {
            Err(Error::in_file(self.path, "`indptr` does not fit the shape and the data"))
        }
    }

    /// All of the array `name`.
    fn indices(&mut self, name: &str) -> Result<Vec<usize>> {
        let path = self.path;
        let (mut numbers, mut indices) = (Numbers::new(path, self.array(name)?)?, Vec::new());
        let job = format!("{}: the array `{name}`", path.display());
        memory::ensure_fits(
            size_of::<usize>() as f64 * numbers.left as f64,
            &job,
            "check its declared size",
        )?;
        while let block @ [_, ..] = &numbers.next_block()?[..] {
            for &value in block {
                indices.push(index(path, name, value)?);
            }
        }
        Ok(indices)
    }
}
