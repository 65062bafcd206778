//! The documents that a file names by itself.

use std::collections::VecDeque;

use crosslsa_core::{Corpus, Monitor, Result, Segment};
use foldhash::HashSet;

use crate::align::origin;
use crate::limits::RECORD_BYTES;
use crate::stream::stream;

/// So many documents are enough to learn from, however long they are.
const ENOUGH: usize = 100;

/// Whether the column or key `name` holds the id of each row's document.
pub fn is_document_field(name: &str) -> bool {
    ["document", "documentid", "doc", "docid"].contains(&&*name.to_lowercase().replace([' ', '_', '-'], ""))
}

/// Makes each segment a document if those that `corpus` names are few and long. A space has no more
/// dimensions than documents, and a memory often names the one or two files that it was made from.
pub fn ungroup_if_few(mut corpus: Corpus, monitor: &Monitor) -> Corpus {
    let (sides, monitor) = (corpus.sides(), monitor.clone());
    let (mut ahead, mut too_few) = (VecDeque::new(), None);
    let next = move || {
        let too_few = match too_few {
            Some(known) => known,
            None => *too_few.insert(has_too_few(&mut corpus, &mut ahead, &monitor)?),
        };
        let mut segment = ahead.pop_front().map(Ok).or_else(|| corpus.next()).transpose()?;
        if too_few && let Some(segment) = &mut segment {
            segment.document = None;
        }
        Ok(segment)
    };
    Corpus::new(sides, stream(next))
}

/// Reads `ahead` until it is plain that there are enough documents, or that there are not.
fn has_too_few(corpus: &mut Corpus, ahead: &mut VecDeque<Segment>, monitor: &Monitor) -> Result<bool> {
    let (mut named, mut unnamed, mut bytes) = (HashSet::default(), 0, 0);
    while bytes < RECORD_BYTES
        && let Some(segment) = corpus.next().transpose()?
    {
        match &segment.document {
            Some(document) if !named.contains(document) => _ = named.insert(document.clone()),
            Some(_) => {}
            None => unnamed += 1,
        }
        bytes += size_of::<Segment>() + segment.texts.iter().map(String::len).sum::<usize>();
        ahead.push_back(segment);
        if named.len() + unnamed >= ENOUGH || unnamed > 0 && named.is_empty() && bytes > 1 << 20 {
            return Ok(false);
        }
    }
    let documents = named.len() + unnamed;
    let too_few = documents * (documents + 1) < ahead.len();
    if too_few {
        let (plural, segments) = (if documents == 1 { "" } else { "s" }, ahead.len());
        monitor.notice(format!(
            "{}: {segments} segments name only {documents} document{plural}, so each segment is taken as one",
            origin(corpus)
        ));
    }
    Ok(too_few)
}
