//! A web archive, as crawlers write it. Each page is a document, whose id is its URL.

mod capture;
mod records;

use crosslsa_core::{Corpus, Monitor, Result, Segment, Source};
use foldhash::HashMap;
use rayon::prelude::*;

use self::capture::Capture;
use self::records::Records;
use super::{Format, Holds, only_side};
use crate::omission::{self, Omission};
use crate::stream::stream;

pub(super) const FORMAT: Format = Format {
    name: "warc",
    summary: "A web archive, a document a page",
    extensions: &["warc", "wet"],
    holds: Holds::Pages,
    read,
};

/// How many pages each thread is given at a time, and how many bytes are read ahead at most.
const BATCH: usize = 16;
const BATCH_BYTES: usize = 16 << 20;

fn read(source: Source, languages: &[String], monitor: &Monitor) -> Result<Corpus> {
    let side = only_side(&source, languages)?;
    let (origin, monitor) = (side.1.clone(), monitor.clone());
    let (mut pages, mut names, mut skipped) = (pages(source), Names::default(), Vec::new());
    let next = move || {
        for page in pages.by_ref() {
            match page {
                Ok(document) => return Ok(Some(names.tell_apart(document))),
                Err(omission) => skipped.push(omission),
            }
        }
        omission::report(&skipped, names.0.is_empty(), (&origin, "file"), &monitor).map(|()| None)
    };
    Ok(Corpus::new([side], stream(next)))
}

/// Streams the pages, which are parsed on all cores. A fault of the archive itself is the last omission.
pub(crate) fn pages(source: Source) -> impl Iterator<Item = Result<Segment, Omission>> + Send {
    let mut records = Some(Records::new(source));
    let batches = std::iter::from_fn(move || {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while batch.len() < BATCH * rayon::current_num_threads()
            && bytes < BATCH_BYTES
            && let Some(open) = &mut records
        {
            match open.next_record(Capture::read) {
                Ok(Some(capture)) => {
                    bytes += capture.iter().flatten().map(|capture| capture.body.len()).sum::<usize>();
                    batch.extend(capture);
                }
                Ok(None) => records = None,
                Err(error) => {
                    let fault = Omission::unreadable(open.path(), error);
                    batch.push(Err(Omission {
                        reason: fault.reason + "; nothing after that is read",
                        ..fault
                    }));
                    records = None;
                }
            }
        }
        let documents: Vec<_> = batch.into_par_iter().map(|capture| capture?.into_document()).collect();
        Some(documents).filter(|documents| !documents.is_empty())
    });
    batches.flatten()
}

/// How often each id has been seen. A crawl may hold a URL several times, even in several languages.
#[derive(Default)]
pub(crate) struct Names(HashMap<String, usize>);

impl Names {
    /// Adds `#2` to the id of the second `document` to have it, and so on.
    pub fn tell_apart(&mut self, mut document: Segment) -> Segment {
        let count = self.0.entry(document.id.clone()).or_default();
        *count += 1;
        if *count > 1 {
            document.id += &format!("#{count}");
        }
        document
    }
}
