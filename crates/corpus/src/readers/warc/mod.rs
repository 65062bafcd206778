//! A web archive, as crawlers write it. Each page is a document, whose id is its URL.

mod body;
mod capture;
mod records;

use crosslsa_core::{Corpus, Monitor, Result, Segment, Source};
use foldhash::HashMap;
use rayon::prelude::*;

use self::capture::Capture;
use self::records::Records;
use super::{Format, Holds, only_side};
use crate::limits::Allowance;
use crate::omission::{self, Omission, Outcome};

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
    let mut names = Names::default();
    let outcomes = pages(source).map(move |page| page.map(|document| names.tell_apart(document)));
    Ok(omission::corpus(side, outcomes, Vec::new(), monitor))
}

/// Streams the pages, which are parsed on all cores. A fault of the archive itself is the last omission.
pub(crate) fn pages(source: Source) -> impl Iterator<Item = Outcome> + Send {
    // Compressed pages in a compressed archive would multiply their ratios. A pipe has no size to go by.
    let size = source.path.metadata().ok().filter(|file| file.is_file()).map_or(u64::MAX, |file| file.len());
    let allowance = Allowance::new(&source.path, size);
    let mut records = Records::new(source);
    let mut is_over = false;
    let batches = std::iter::from_fn(move || {
        if is_over {
            return None;
        }
        let mut batch = Vec::new();
        let has_more = fill(&mut batch, &mut records, &allowance);
        is_over = !matches!(has_more, Ok(true));
        let mut pages: Vec<_> = batch.into_par_iter().map(Capture::into_document).collect();
        if let Err(error) = has_more {
            let mut fault = Omission::unreadable(records.path(), error);
            fault.reason += "; nothing after that is read";
            pages.push(Err(fault));
        }
        Some(pages)
    });
    batches.flatten()
}

/// Reads captures into `batch`, and tells whether more may follow.
fn fill(batch: &mut Vec<Capture>, records: &mut Records, allowance: &Allowance) -> Result<bool> {
    let mut bytes = 0;
    while batch.len() < BATCH * rayon::current_num_threads() && bytes < BATCH_BYTES {
        let Some(record) = records.next_record(Capture::read)? else { return Ok(false) };
        if let Some(capture) = record {
            allowance.spend(capture.content.len() as u64)?;
            bytes += capture.content.len();
            batch.push(capture);
        }
    }
    Ok(true)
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
