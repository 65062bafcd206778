//! Refusing an output before any work is done for it.

use std::fs;
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use same_file::Handle;

use super::{Compression, Destination, Outputs};
use crate::{Error, Result, input};

/// The extensions from which other programs take a file's format.
const FORMATS: [&str; 26] = [
    "csv", "docx", "feather", "h5", "hdf5", "html", "json", "jsonl", "mat", "md", "mtx", "npy", "npz", "ods",
    "parquet", "pdf", "pickle", "pkl", "png", "rds", "svg", "tmx", "tsv", "xls", "xlsx", "xml",
];

/// Fails if the name `path` promises another format than those of `extensions`, in which `what` is written.
/// A name that promises nothing, such as `out.txt`, will do.
pub fn ensure_format(path: &Path, what: &str, extensions: &[&str]) -> Result<()> {
    let named = input::extension(path);
    if FORMATS.contains(&&*named) && !extensions.contains(&&*named) {
        let cause =
            format!("{what} is not written as .{named}; end the name in .{}", extensions.join(" or ."));
        return Err(Error::in_file(path, cause));
    }
    Ok(())
}

/// Fails if one of the files `outputs` is named twice, is one of `inputs`, lies in a directory that is, or
/// cannot be written. Nothing is left behind.
pub fn ensure_usable(outputs: &[impl AsRef<Path>], inputs: &[impl AsRef<Path>]) -> Result<()> {
    let mut set = Outputs::default();
    for output in outputs.iter().map(AsRef::as_ref) {
        Compression::of(output)?;
        let destination = set.take(output)?;
        for input in inputs.iter().map(AsRef::as_ref) {
            if is_read_as(&destination, input) {
                let relation = if input.is_dir() { "lies inside" } else { "is also" };
                let cause =
                    format!("this output {relation} the input {}; choose another path", input.display());
                return Err(Error::in_file(output, cause));
            }
        }
        // Only a file is tried: to open a pipe and close it again would end its reader.
        if let Destination::File(path) = destination {
            let trial =
                path.ancestors().find(|path| path.parent().is_some_and(Path::exists)).unwrap_or(&path);
            AtomicWriteFile::open(trial).map_err(|cause| Error::io(output, cause))?;
        }
    }
    Ok(())
}

/// Whether writing to `path` would replace a file that holds anything.
pub fn replaces_content(path: &Path) -> bool {
    matches!(Destination::of(path), Ok(Destination::File(_)))
        && path.metadata().is_ok_and(|old| old.len() > 0)
}

fn is_read_as(destination: &Destination, input: &Path) -> bool {
    let written = match destination {
        // A new file in an input directory would be read by the next run.
        Destination::File(path) if input.is_dir() => {
            let existing = path.ancestors().find_map(|path| fs::canonicalize(path).ok());
            return existing
                .zip(fs::canonicalize(input).ok())
                .is_some_and(|(path, input)| path.starts_with(input));
        }
        Destination::File(path) | Destination::Stream(path) => regular_file(path),
        Destination::StandardOutput => Handle::stdout().ok().filter(is_regular),
        Destination::StandardError => Handle::stderr().ok().filter(is_regular),
    };
    let read = if input::is_standard_input(input) { Handle::stdin().ok() } else { regular_file(input) };
    written.is_some() && written == read
}

fn regular_file(path: &Path) -> Option<Handle> {
    if path.is_file() { Handle::from_path(path).ok() } else { None }
}

fn is_regular(handle: &Handle) -> bool {
    handle.as_file().metadata().is_ok_and(|found| found.is_file())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_output_that_cannot_be_written_is_refused_early() {
        let directory = tempfile::tempdir().unwrap();
        fs::write(directory.path().join("file"), "old").unwrap();
        let usable = |name| ensure_usable(&[directory.path().join(name)], &["input"]).is_ok();
        assert_eq!([".", "file/below", "new/", "new.xz"].map(usable), [false; 4]);
        assert_eq!(["file", "new/below"].map(usable), [true; 2]);
        assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 1);
    }

    #[test]
    fn an_input_is_recognised_under_another_spelling() {
        let directory = tempfile::tempdir().unwrap();
        let input = directory.path().join("en.txt");
        fs::write(&input, "text").unwrap();
        assert!(ensure_usable(&[directory.path().join("new/../en.txt")], &[&input]).is_err());
        assert!(ensure_usable(&[directory.path().join("model")], &[directory.path()]).is_err());
        assert!(ensure_usable(&[directory.path().join("model")], &[&input]).is_ok());
    }

    #[test]
    fn two_outputs_need_two_files() {
        let directory = tempfile::tempdir().unwrap();
        let usable =
            |name| ensure_usable(&["a", name].map(|name| directory.path().join(name)), &["in"]).is_ok();
        assert_eq!(["./a", "b/../a", "a/b", "ab"].map(usable), [false, false, false, true]);
    }
}
