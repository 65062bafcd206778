//! Writing files so that a failure, at any moment, leaves the old ones whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::{Error, Result};

/// Writes one file: all of it, or nothing.
pub fn write(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut outputs = Outputs::default();
    outputs.stage(path, content)?;
    outputs.commit()
}

/// Files that belong together. None replaces an old one until all are written; dropping the set
/// before [`commit`](Self::commit) removes what was staged.
#[derive(Default)]
pub struct Outputs {
    staged: Vec<(AtomicWriteFile, PathBuf)>,
}

impl Outputs {
    /// Writes the content of `path` to a temporary file beside it, creating its directory. On Linux that
    /// file has no name, so even a process that is killed leaves nothing behind.
    pub fn stage(
        &mut self,
        path: &Path,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        self.try_stage(path, content).map_err(|cause| Error::io(path, cause))
    }

    fn try_stage(
        &mut self,
        path: &Path,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            // A rename would replace a pipe or device. A directory fails to open here.
            return fill(&File::options().write(true).open(path)?, content);
        }
        // Write through a symbolic link rather than over it.
        let path = if old.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        let file = AtomicWriteFile::open(&path)?;
        fill(&file, content)?;
        // Some file systems report a full disk only now, which must be before any file is replaced.
        file.sync_data()?;
        self.staged.push((file, path));
        Ok(())
    }

    /// Renames every staged file into place.
    pub fn commit(self) -> Result<()> {
        for (file, path) in self.staged {
            file.commit().map_err(|cause| Error::io(&path, cause))?;
        }
        Ok(())
    }
}

fn fill(file: &File, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut writer = BufWriter::with_capacity(1 << 18, file);
    content(&mut writer)?;
    writer.flush()
}

/// Fails if one of the files `outputs` is one of `inputs`, lies in a directory that is, or cannot be written.
pub fn ensure_usable(outputs: &[impl AsRef<Path>], inputs: &[impl AsRef<Path>]) -> Result<()> {
    for output in outputs.iter().map(AsRef::as_ref) {
        // A new output would be read as input by the next run, so look at where it would be.
        let absolute = std::path::absolute(output).map_err(|cause| Error::io(output, cause))?;
        let Some(resolved) = absolute.ancestors().find_map(|path| fs::canonicalize(path).ok()) else {
            continue;
        };
        for input in inputs.iter().map(AsRef::as_ref) {
            if fs::canonicalize(input).is_ok_and(|input| resolved.starts_with(input)) {
                let relation = if input.is_dir() { "lies inside" } else { "is also" };
                let cause =
                    format!("this output {relation} the input {}; choose another path", input.display());
                return Err(Error::in_file(output, cause));
            }
        }
        ensure_writable(output, &resolved)?;
    }
    Ok(())
}

/// `existing` is `output` itself, or else its nearest ancestor that exists. Nothing is left behind.
fn ensure_writable(output: &Path, existing: &Path) -> Result<()> {
    let trial = match output.exists() {
        true if existing.is_dir() => {
            return Err(Error::in_file(output, "this output is a directory; name a file"));
        }
        // To open a pipe and close it again would end its reader.
        true if !existing.is_file() => return Ok(()),
        true => existing.to_owned(),
        false => existing.join(".crosslsa-trial"),
    };
    AtomicWriteFile::open(trial).map(drop).map_err(|cause| Error::io(output, cause))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_set_leaves_the_old_files_and_nothing_else() {
        let directory = tempfile::tempdir().unwrap();
        let (first, second) = (directory.path().join("a"), directory.path().join("b"));
        fs::write(&first, "old").unwrap();
        let mut outputs = Outputs::default();
        outputs.stage(&first, |out| out.write_all(b"new")).unwrap();
        outputs.stage(&second, |_| Err(io::ErrorKind::StorageFull.into())).unwrap_err();
        drop(outputs);
        assert_eq!(fs::read_to_string(&first).unwrap(), "old");
        assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 1);
    }

    #[test]
    fn an_output_that_cannot_be_written_is_refused_early() {
        let directory = tempfile::tempdir().unwrap();
        fs::write(directory.path().join("file"), "old").unwrap();
        let usable = |name| ensure_usable(&[directory.path().join(name)], &["input"]).is_ok();
        assert_eq!([".", "file/below", "file", "new/below"].map(usable), [false, false, true, true]);
        assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 1);
    }

    #[test]
    fn an_input_is_recognised_under_another_spelling() {
        let directory = tempfile::tempdir().unwrap();
        let input = directory.path().join("en.txt");
        fs::write(&input, "text").unwrap();
        assert!(ensure_usable(&[directory.path().join("./en.txt")], &[&input]).is_err());
        assert!(ensure_usable(&[directory.path().join("model")], &[directory.path()]).is_err());
        assert!(ensure_usable(&[directory.path().join("model")], &[&input]).is_ok());
    }
}
