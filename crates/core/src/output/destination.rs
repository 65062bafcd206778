//! Where the name of an output leads.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{self, Component, Path, PathBuf};

use crate::{Error, Result};

/// As many symbolic links in a row as Linux follows.
const MOST_LINKS: usize = 40;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Destination {
    StandardOutput,
    StandardError,
    /// A pipe, a device or another open descriptor. A rename would replace it, so it is appended to.
    Stream(PathBuf),
    /// A regular file or a new one, by its absolute path with no symbolic link in it.
    File(PathBuf),
}

impl Destination {
    /// Fails if `path` leads to a directory, or to a file that may not be written.
    pub fn of(path: &Path) -> Result<Self> {
        if path.as_os_str() == "-" {
            return Ok(Self::StandardOutput);
        }
        if path.starts_with("-") {
            return Err(Error::invalid("standard output (-) cannot hold several files; name a directory"));
        }
        if path.is_dir() || path.to_string_lossy().ends_with(path::is_separator) {
            return Err(Error::in_file(path, "this output is a directory; name a file"));
        }
        let failed = |cause| Error::io(path, cause);
        let resolved = resolve(path, MOST_LINKS).map_err(failed)?;
        if is_descriptor(&resolved) {
            // The mode of the link is the one that the descriptor was opened in.
            if fs::symlink_metadata(&resolved).map_err(failed)?.permissions().readonly() {
                return Err(Error::in_file(path, "this descriptor is not open for writing"));
            }
            return Ok(match resolved.file_name().and_then(|name| name.to_str()) {
                Some("1") => Self::StandardOutput,
                Some("2") => Self::StandardError,
                _ => Self::Stream(resolved),
            });
        }
        match fs::metadata(path) {
            Ok(old) if !old.is_file() => return Ok(Self::Stream(resolved)),
            // A rename asks only the directory for permission, and the superuser may open any file.
            Ok(old) if old.permissions().readonly() => {
                return Err(Error::in_file(path, "this file is read-only; choose another path"));
            }
            Ok(_) => drop(File::options().write(true).open(path).map_err(failed)?),
            Err(cause) if cause.kind() == ErrorKind::NotFound => {}
            Err(cause) => return Err(failed(cause)),
        }
        Ok(Self::File(resolved))
    }

    /// Whether both are one file, or one would have to be the other's directory.
    pub fn overlaps(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File(a), Self::File(b)) => a.starts_with(b) || b.starts_with(a),
            _ => self == other,
        }
    }
}

/// As [`fs::canonicalize`], but the end of the path, or of a link's target, need not exist. The link from a
/// descriptor to the file behind it is not followed.
fn resolve(path: &Path, links_left: usize) -> io::Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for component in path::absolute(path)?.components() {
        if component == Component::ParentDir {
            resolved.pop();
            continue;
        }
        resolved.push(component);
        if resolved.is_symlink() && (!is_descriptor(&resolved) || resolved.is_dir()) {
            let links_left = links_left
                .checked_sub(1)
                .ok_or_else(|| io::Error::other("its symbolic links form a loop"))?;
            let target = fs::read_link(&resolved)?;
            resolved.pop();
            resolved = resolve(&resolved.join(target), links_left)?;
        }
    }
    Ok(resolved)
}

/// Whether a `resolved` path is an open descriptor of this process, on Linux or on macOS.
fn is_descriptor(resolved: &Path) -> bool {
    let directory = resolved.parent().unwrap_or(resolved);
    directory == Path::new("/dev/fd") || fs::canonicalize("/proc/self/fd").is_ok_and(|own| own == directory)
}
