//! Writing files so that a failure, at any moment, leaves the old ones whole.
//!
//! A name that ends in `.gz` or `.zst` is compressed, and `-` is standard output.

mod check;
mod compression;
mod destination;
mod lock;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use atomic_write_file::AtomicWriteFile;

pub use self::check::{ensure_format, ensure_usable, replaces_content};
use self::compression::Compression;
use self::destination::Destination;
pub use self::lock::DirectoryLock;
use crate::{Error, Result};

static TOOK_STANDARD_OUTPUT: AtomicBool = AtomicBool::new(false);

/// Whether a file has been written to standard output, so that anything printed there would spoil it.
pub fn took_standard_output() -> bool {
    TOOK_STANDARD_OUTPUT.load(Relaxed)
}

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
    taken: Vec<(PathBuf, Destination)>,
    staged: Vec<(AtomicWriteFile, PathBuf)>,
}

impl Outputs {
    /// Writes the content of `path` to a temporary file beside it, creating its directory. On Linux that
    /// file has no name, so even a process that is killed leaves nothing behind.
    ///
    /// A pipe, a device or an open descriptor cannot be replaced, and gets its content at once.
    pub fn stage(
        &mut self,
        path: &Path,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let compression = Compression::of(path)?;
        let destination = self.take(path)?;
        let fill = |out: &mut dyn Write| compression.write(out, content);
        self.send(destination, fill).map_err(|cause| Error::io(path, cause))
    }

    /// Where `path` leads, unless another file of the set is there.
    fn take(&mut self, path: &Path) -> Result<Destination> {
        let destination = Destination::of(path)?;
        if let Some((other, _)) = self.taken.iter().find(|(_, taken)| taken.overlaps(&destination)) {
            let cause = format!("{} names the same file; each output needs its own", other.display());
            return Err(Error::in_file(path, cause));
        }
        self.taken.push((path.to_owned(), destination.clone()));
        Ok(destination)
    }

    fn send(
        &mut self,
        destination: Destination,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        match destination {
            Destination::StandardOutput => {
                TOOK_STANDARD_OUTPUT.store(true, Relaxed);
                match fill(&mut io::stdout()) {
                    // Its reader has all that it wanted, and the rest of the set is still to be written.
                    Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
                    outcome => outcome,
                }
            }
            Destination::StandardError => fill(&mut io::stderr()),
            Destination::Stream(path) => fill(&mut File::options().append(true).open(path)?),
            Destination::File(path) => {
                fs::create_dir_all(path.parent().unwrap_or(&path))?;
                let mut file = AtomicWriteFile::open(&path)?;
                fill(&mut file)?;
                // Some file systems report a full disk only now, which must be before any file is replaced.
                file.sync_data()?;
                self.staged.push((file, path));
                Ok(())
            }
        }
    }

    /// Renames every staged file into place. Sets that share a directory take turns, so that the files
    /// which stay are all of one set.
    pub fn commit(self) -> Result<()> {
        let mut locks = Vec::new();
        if self.staged.len() > 1 {
            // Every process locks in the same order, so that no two wait for each other.
            let directories: BTreeSet<&Path> =
                self.staged.iter().filter_map(|(_, path)| path.parent()).collect();
            locks.extend(directories.into_iter().filter_map(DirectoryLock::acquire));
        }
        for (file, path) in self.staged {
            file.commit().map_err(|cause| Error::io(&path, cause))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::thread;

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
    fn sets_that_race_for_one_directory_leave_the_files_of_one() {
        let directory = tempfile::tempdir().unwrap();
        let paths = ["u", "s", "vt"].map(|name| directory.path().join(name));
        let start = Barrier::new(3);
        let write = |run: u8| {
            let mut outputs = Outputs::default();
            // Each starts with another file, so that without turns each would be the last to rename one.
            for path in paths.iter().cycle().skip(run.into()).take(3) {
                outputs.stage(path, |out| out.write_all(&[run])).unwrap();
            }
            start.wait();
            outputs.commit().unwrap();
        };
        for _ in 0..20 {
            thread::scope(|scope| (0..3).for_each(|run| drop(scope.spawn(move || write(run)))));
            let [u, s, vt] = paths.each_ref().map(|path| fs::read(path).unwrap());
            assert!(u == s && s == vt);
            assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 3);
        }
    }
}
