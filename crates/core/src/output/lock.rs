//! Taking turns to rename files into a directory.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use same_file::Handle;

/// A lock on a hidden file, which is there only while it is held. The directory itself would not do: NFS
/// and Windows cannot lock one, and `flock DIR crosslsa ...` would wait for itself.
pub struct DirectoryLock {
    path: PathBuf,
    _locked: Handle,
}

impl DirectoryLock {
    /// Waits for this process's turn. Where the file system has no locks, there is none to wait for.
    pub fn acquire(directory: &Path) -> Option<Self> {
        let path = directory.join(".crosslsa-lock");
        loop {
            let file = File::options().write(true).create(true).truncate(false).open(&path);
            // Another user's can only be read.
            let file = file.or_else(|_| File::open(&path)).ok()?;
            if file.lock().is_err() {
                let _ = fs::remove_file(&path);
                return None;
            }
            // The holder before may have removed the file that this process was waiting for.
            let locked = Handle::from_file(file).ok()?;
            match Handle::from_path(&path) {
                Ok(current) if current == locked => return Some(Self { path, _locked: locked }),
                Err(cause) if cause.kind() != ErrorKind::NotFound => return None,
                _ => {}
            }
        }
    }
}

impl Drop for DirectoryLock {
    fn drop(&mut self) {
        // One that stays behind holds nobody up.
        let _ = fs::remove_file(&self.path);
    }
}
