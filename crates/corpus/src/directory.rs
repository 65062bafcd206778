//! Directories of one document a file, aligned by relative path.

use std::path::{Path, PathBuf};

use crosslsa_core::{Corpus, Error, Monitor, Result, Segment};
use foldhash::HashMap;

use crate::listing::{self, Listed};
use crate::omission::{self, Omission};
use crate::readers::Readers;
use crate::stream::stream;
use crate::{Side, Skipped};

/// Streams the documents that all `sides` have. A file that cannot be read takes its namesakes along, so
/// nothing shifts.
pub(crate) fn open(sides: &[Side], readers: Readers, monitor: &Monitor) -> Result<Corpus> {
    let listings = sides.iter().map(|side| list(&side.path, monitor)).collect::<Result<Vec<_>>>()?;
    let by_id = |files: &Vec<Listed>| files.iter().map(|file| (file.id.clone(), file.path.clone())).collect();
    let paths: Vec<HashMap<String, PathBuf>> = listings.iter().map(by_id).collect();
    let mut shared = Vec::new();
    for (side, listing) in sides.iter().zip(listings) {
        let mut ids: Vec<String> = listing.into_iter().map(|file| file.id).collect();
        let mut alone = Skipped::default();
        for id in ids.extract_if(.., |id| !paths.iter().all(|other| other.contains_key(id))) {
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
    let origin = origins.iter().map(|(_, origin)| &**origin).collect::<Vec<_>>().join(" and ");
    let languages: Vec<String> = sides.iter().map(|side| side.language.clone()).collect();
    let (monitor, total, mut ids) = (monitor.clone(), shared.len(), shared.into_iter());
    let mut skipped = Vec::new();
    let next = move || {
        for id in ids.by_ref() {
            let mut segment = Segment::default();
            let read = languages.iter().zip(&paths).try_for_each(|(language, paths)| {
                let whole = readers.read_whole(&paths[&id], language, &monitor);
                whole
                    .map(|whole| segment.extend(whole))
                    .map_err(|error| Omission::unreadable(&paths[&id], error))
            });
            match read {
                Ok(()) => return Ok(Some(Segment { id, ..segment })),
                Err(omission) => skipped.push(omission),
            }
        }
        omission::report(&skipped, skipped.len() == total, (&origin, "document"), &monitor).map(|()| None)
    };
    Ok(Corpus::new(origins, stream(next)))
}

fn list(root: &Path, monitor: &Monitor) -> Result<Vec<Listed>> {
    let mut skipped = Vec::new();
    let files = listing::list(root, &mut skipped)?;
    omission::report(&skipped, files.is_empty(), (&root.display().to_string(), "file"), monitor)?;
    Ok(files)
}
