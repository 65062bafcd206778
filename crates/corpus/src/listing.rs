//! The files under a directory that may be documents.

use std::path::{Path, PathBuf};

use crosslsa_core::{Error, Result};
use walkdir::{DirEntry, WalkDir};

use crate::omission::{NOT_TEXT, Omission};
use crate::source;

/// What systems and editors leave beside documents, apart from names with a leading dot.
const LITTER: [&str; 3] = ["thumbs.db", "desktop.ini", "__macosx"];

/// The parts of a web site that hold no prose.
const ASSETS: [&str; 23] = [
    "css", "js", "json", "map", "svg", "png", "jpg", "jpeg", "gif", "webp", "avif", "bmp", "ico", "woff",
    "woff2", "ttf", "otf", "eot", "mp3", "mp4", "ogg", "webm", "wasm",
];

/// A file, and the id of its document.
pub(crate) struct Listed {
    pub id: String,
    pub path: PathBuf,
}

/// The files under `root`, whose ids are their relative paths, in natural order (2 before 10). What is left
/// out is added to `skipped`.
pub(crate) fn list(root: &Path, skipped: &mut Vec<Omission>) -> Result<Vec<Listed>> {
    let mut files = Vec::new();
    let mut walk = WalkDir::new(root).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        match entry {
            Err(cause) => {
                let path = cause.path().unwrap_or(root).to_owned();
                let cause = cause.io_error().map_or("its link leads in a circle".into(), ToString::to_string);
                skipped.push(Omission::unreadable(&path, Error::in_file(&path, cause)));
            }
            Ok(entry) if !is_content(&entry) => {
                skipped.push(Omission::new(entry.path().display(), NOT_TEXT));
                if entry.file_type().is_dir() {
                    walk.skip_current_dir();
                }
            }
            Ok(entry) if entry.file_type().is_file() => {
                let parts = entry.path().strip_prefix(root).unwrap_or(entry.path()).iter();
                let id = parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
                files.push(Listed { id, path: entry.into_path() });
            }
            Ok(_) => {}
        }
    }
    files.sort_unstable_by(|a, b| natord::compare(&a.id, &b.id).then_with(|| a.id.cmp(&b.id)));
    match files.windows(2).find(|pair| pair[0].id == pair[1].id) {
        Some(twins) => {
            Err(Error::in_file(&twins[0].path, "another file has the same id; rename one of them"))
        }
        None => Ok(files),
    }
}

/// The extension of the file `name`, in which a crawler may have kept a query, as in `style.css?ver=2`.
pub(crate) fn extension_before_query(name: &str) -> String {
    source::extension(name.split('?').next().unwrap_or_default().as_ref())
}

fn is_content(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().to_lowercase();
    let hidden = name.starts_with('.') || name.starts_with("~$") || name.ends_with('~');
    let extension = extension_before_query(&name);
    let is_text = entry.file_type().is_file() && !ASSETS.contains(&&*extension);
    !hidden && !LITTER.contains(&&*name) && (is_text || entry.file_type().is_dir())
}
