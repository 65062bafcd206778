//! Directories of one document a file, aligned by relative path.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crosslsa_core::{Corpus, Error, Instance, Monitor, Reader, Registry, Result, Segment, Spec};
use walkdir::{DirEntry, WalkDir};

use crate::readers::ByExtension;
use crate::stream::stream;
use crate::{Side, Skipped, Text, source};

/// What systems and editors leave beside documents, apart from names with a leading dot.
const LITTER: [&str; 3] = ["thumbs.db", "desktop.ini", "__macosx"];

/// The parts of a web page that hold no prose.
const ASSETS: [&str; 15] = [
    "css", "js", "json", "map", "svg", "png", "jpg", "jpeg", "gif", "webp", "ico", "woff", "woff2", "ttf",
    "eot",
];

/// Streams the documents that all `sides` have, in the natural order of their names (2 before 10).
pub(crate) fn open(
    sides: &[Side],
    reader: Option<&Spec>,
    registry: &Registry,
    monitor: &Monitor,
) -> Result<Corpus> {
    let listings = sides.iter().map(|side| list(&side.path, monitor)).collect::<Result<Vec<_>>>()?;
    let mut shared = Vec::new();
    for (side, listing) in sides.iter().zip(&listings) {
        let mut ids: Vec<String> = listing.keys().cloned().collect();
        ids.sort_unstable_by(|a, b| natord::compare(a, b).then_with(|| a.cmp(b)));
        let mut alone = Skipped::default();
        for id in ids.extract_if(.., |id| !listings.iter().all(|other| other.contains_key(id))) {
            alone.add(id);
        }
        if ids.is_empty() {
            let cause = "no file here has a namesake on every other side; `pair` matches them by content";
            return Err(Error::in_file(&side.path, cause));
        }
        alone.report(monitor, side.path.display(), "file", "that another side lacks");
        shared = ids;
    }

    let origins: Vec<_> =
        sides.iter().map(|side| (side.language.clone(), side.path.display().to_string())).collect();
    let languages: Vec<String> = sides.iter().map(|side| side.language.clone()).collect();
    let (readers, monitor) = (ByExtension::new(registry)?, monitor.clone());
    let asked: Option<Instance<dyn Reader>> = reader.map(|spec| registry.build(spec)).transpose()?;
    let mut ids = shared.into_iter();
    let next = move || {
        let Some(id) = ids.next() else { return Ok(None) };
        let mut segment = Segment::default();
        for (language, listing) in languages.iter().zip(&listings) {
            let path = &listing[&id];
            segment.extend(read(path, language, asked.as_ref().or_else(|| readers.get(path)), &monitor)?);
        }
        Ok(Some(Segment { id, ..segment }))
    };
    Ok(Corpus::new(origins, stream(next)))
}

/// The files under `root` by id.
fn list(root: &Path, monitor: &Monitor) -> Result<HashMap<String, PathBuf>> {
    let mut files = HashMap::new();
    let mut skipped = Skipped::default();
    let mut walk = WalkDir::new(root).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        let entry = entry.map_err(|cause| Error::in_file(root, cause))?;
        let parts = entry.path().strip_prefix(root).unwrap_or(entry.path()).iter();
        let id = parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
        if !is_content(&entry) {
            skipped.add(id);
            if entry.file_type().is_dir() {
                walk.skip_current_dir();
            }
        } else if entry.file_type().is_file()
            && let Some(twin) = files.insert(id, entry.into_path())
        {
            return Err(Error::in_file(twin, "another file has the same id; rename one of them"));
        }
    }
    if files.is_empty() {
        return Err(Error::in_file(root, "there is no document in this directory"));
    }
    skipped.report(monitor, root.display(), "file", "as hidden or not text");
    Ok(files)
}

fn is_content(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().to_lowercase();
    let hidden = name.starts_with('.') || name.starts_with("~$") || name.ends_with('~');
    let is_text = entry.file_type().is_file() && !ASSETS.contains(&&*source::extension(entry.path()));
    !hidden && !LITTER.contains(&&*name) && (is_text || entry.file_type().is_dir())
}

/// The whole text of one file, through the reader of its format if it has one. Each unit is a paragraph.
pub(crate) fn read(
    path: &Path,
    language: &String,
    reader: Option<&Instance<dyn Reader>>,
    monitor: &Monitor,
) -> Result<Segment> {
    let source = source::open(path)?;
    let mut whole = Segment { texts: vec![String::new()], ..Segment::default() };
    match reader {
        None => whole.texts[0] = Text::new(source).into_string()?.replace("\r\n", "\n").replace('\r', "\n"),
        Some(reader) => {
            for segment in reader.read(source, std::slice::from_ref(language), monitor)? {
                whole.append(segment?);
            }
        }
    }
    Ok(whole)
}
