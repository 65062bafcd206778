//! The host's side of the plugin ABI: [`load`] a library, [`check`] one, or [`scaffold`] a new one.
//!
//! Everything that a plugin returns is checked before it is used. That guards against mistakes, and not
//! against malice: a plugin is native code, and runs with the user's rights.

pub mod check;
mod component;
mod foreign;
mod instance;
mod job;
mod library;
mod operator;
mod products;
pub mod scaffold;
mod svd;
mod tokenizer;
mod weighting;

use std::env::consts::DLL_EXTENSION;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use crosslsa_core::{Error, Origin, Registry, Result};

/// The environment variable whose value front ends give to [`libraries_in`].
pub const PATH_VARIABLE: &str = "CROSSLSA_PLUGIN_PATH";

/// Adds every component of the shared library at `library` to `registry`, or none if one is faulty.
/// Loading the same file again changes nothing.
pub fn load(registry: &mut Registry, library: &Path) -> Result<()> {
    // A whole path also keeps the system's loader from searching for a bare name.
    let file = fs::canonicalize(library).map_err(|cause| Error::io(library, cause))?;
    let origin = Origin::Plugin(file.clone());
    if registry.descriptions().iter().any(|(_, description)| description.origin == origin) {
        return Ok(());
    }
    let mut extended = registry.clone();
    for table in library::components(&file).map_err(|cause| Error::in_file(library, cause))? {
        component::register(&mut extended, table, &file)?;
    }
    *registry = extended;
    Ok(())
}

/// The libraries that a search path names: each entry that is a file, and the shared libraries directly
/// in each entry that is a directory. An empty entry does not stand for the working directory.
pub fn libraries_in(search_path: &OsStr) -> Result<Vec<PathBuf>> {
    let mut libraries = Vec::new();
    for entry in env::split_paths(search_path).filter(|entry| !entry.as_os_str().is_empty()) {
        if entry.is_file() {
            libraries.push(entry);
            continue;
        }
        let files = fs::read_dir(&entry).and_then(|files| files.map(|file| Ok(file?.path())).collect());
        let mut files: Vec<PathBuf> = files.map_err(|cause: io::Error| {
            Error::in_file(&entry, format!("{cause}; it is named in {PATH_VARIABLE}"))
        })?;
        files.retain(|file| file.extension() == Some(DLL_EXTENSION.as_ref()) && file.is_file());
        files.sort();
        libraries.append(&mut files);
    }
    Ok(libraries)
}
