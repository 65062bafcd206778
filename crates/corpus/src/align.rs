//! Joining sides so that none can shift against another.
//!
//! Readers pass on blank texts, which hold their place until the sides have been joined. Only then
//! does [`complete`] drop them.

use std::path::Path;

use crosslsa_core::{Corpus, Error, Monitor, Result, Segment};

use crate::stream::stream;
use crate::{Lines, Skipped, keyed};

fn is_blank(text: &str) -> bool {
    text.trim_start().is_empty()
}

/// The files of `corpus`, for a message.
pub(crate) fn origin(corpus: &Corpus) -> String {
    let mut origins: Vec<String> = corpus.sides().into_iter().map(|(_, origin)| origin).collect();
    origins.dedup();
    origins.join(" and ")
}

/// The length of a stream of which `read` items are gone and `rest` tells which others are blank.
/// Blank ones at the end, which editors add freely, do not count.
fn length(read: usize, rest: impl Iterator<Item = Result<bool>>) -> Result<usize> {
    rest.zip(read + 1..).try_fold(read, |last, (blank, number)| Ok(if blank? { last } else { number }))
}

fn blanks(segments: impl Iterator<Item = Result<Segment>>) -> impl Iterator<Item = Result<bool>> {
    segments.map(|segment| Ok(segment?.texts.iter().all(|text| is_blank(text))))
}

fn ensure_equal(lengths: [(&str, usize); 2]) -> Result<()> {
    let [(first, expected), (second, found)] = lengths;
    if expected == found {
        return Ok(());
    }
    Err(Error::invalid(format!(
        "{first} has {expected} lines and {second} has {found}; aligned files need the same number. \
         `align` finds the sentence pairs of whole texts"
    )))
}

/// Joins two corpora segment by segment, or by key if both have keys.
pub(crate) fn join(mut left: Corpus, mut right: Corpus, monitor: &Monitor) -> Corpus {
    let (sides, monitor) = ([left.sides(), right.sides()].concat(), monitor.clone());
    let (left_name, right_name) = (left.sides().swap_remove(0).1, origin(&right));
    let mut read = 0;
    let mut is_keyed = false;
    let mut by_key: Option<std::vec::IntoIter<Segment>> = None;
    let next = move || {
        if let Some(rest) = &mut by_key {
            return Ok(rest.next());
        }
        let (segment, other) = (left.next().transpose()?, right.next().transpose()?);
        let keys =
            [&segment, &other].map(|segment| segment.as_ref().and_then(|segment| segment.key.as_ref()));
        is_keyed |= read == 0 && keys.iter().all(Option::is_some);
        // Files stream for as long as they list the same messages.
        if is_keyed && keys[0] != keys[1] {
            let rest = join_by_key([(segment, &mut left), (other, &mut right)], read, &monitor)?;
            return Ok(by_key.insert(rest.into_iter()).next());
        }
        match (segment, other) {
            (Some(mut segment), Some(other)) if is_keyed || segment.id == other.id => {
                read += 1;
                segment.extend(other);
                Ok(Some(segment))
            }
            (Some(segment), Some(other)) => Err(Error::invalid(format!(
                "the sides are not aligned: {left_name} has `{}` where {right_name} has `{}`",
                segment.id, other.id
            ))),
            (segment, other) => {
                let left = length(read, blanks(segment.map(Ok).into_iter().chain(&mut left)))?;
                let right = length(read, blanks(other.map(Ok).into_iter().chain(&mut right)))?;
                ensure_equal([(&left_name, left), (&right_name, right)]).map(|()| None)
            }
        }
    };
    Corpus::new(sides, stream(next))
}

/// Joins the rest of two corpora, each after the segment in hand. `joined` pairs have gone before.
fn join_by_key(
    sides: [(Option<Segment>, &mut Corpus); 2],
    joined: usize,
    monitor: &Monitor,
) -> Result<Vec<Segment>> {
    let [left_name, right_name] = sides.each_ref().map(|(_, corpus)| origin(corpus));
    let width = sides[1].1.languages().len();
    let [left, right] =
        sides.map(|(first, rest)| first.map(Ok).into_iter().chain(rest).collect::<Result<Vec<_>>>());
    let (mut left, right) = (left?, right?);
    let mates = keyed::mates(&left, &right);
    if joined == 0 && mates.iter().all(Option::is_none) {
        return Err(Error::invalid(format!(
            "{left_name} and {right_name} have no message in common; such files are joined by source text or key"
        )));
    }
    let mut right: Vec<_> = right.into_iter().map(Some).collect();
    for (segment, mate) in left.iter_mut().zip(mates) {
        let blank = || Segment { texts: vec![String::new(); width], ..Segment::default() };
        segment.extend(mate.and_then(|mate| right[mate].take()).unwrap_or_else(blank));
    }
    let mut alone = Skipped::default();
    right.into_iter().flatten().for_each(|segment| alone.add(segment.id));
    alone.report(monitor, right_name, "segment", &format!("that {left_name} lacks"));
    Ok(left)
}

/// Puts each segment in the document that the same line of `doc_ids` names.
pub(crate) fn group(mut corpus: Corpus, doc_ids: &Path) -> Result<Corpus> {
    let (sides, mut ids) = (corpus.sides(), Lines::open(doc_ids)?);
    let (name, ids_name) = (sides[0].1.clone(), doc_ids.display().to_string());
    let mut read = 0;
    let next = move || match (corpus.next().transpose()?, ids.next().transpose()?) {
        (Some(segment), Some((_, id))) => {
            read += 1;
            if is_blank(&id) && !segment.texts.iter().any(|text| is_blank(text)) {
                return Err(ids.error("the document id is blank, though this line has text"));
            }
            Ok(Some(Segment { document: Some(id.trim().to_owned()), ..segment }))
        }
        (segment, id) => {
            let texts = length(read, blanks(segment.map(Ok).into_iter().chain(&mut corpus)))?;
            let rest = id.map(Ok).into_iter().chain(&mut ids).map(|id| Ok(is_blank(&id?.1)));
            ensure_equal([(&name, texts), (&ids_name, length(read, rest)?)]).map(|()| None)
        }
    };
    Ok(Corpus::new(sides, stream(next)))
}

/// Drops and counts the segments that lack a language. It is an error if none is left.
pub fn complete(mut corpus: Corpus, monitor: &Monitor) -> Corpus {
    let (sides, name, monitor) = (corpus.sides(), origin(&corpus), monitor.clone());
    let mut skipped = Skipped::default();
    let mut has_text = vec![false; sides.len()];
    let mut kept = false;
    let next = move || {
        while let Some(segment) = corpus.next().transpose()? {
            if segment.texts.len() != has_text.len() {
                let cause = format!("the reader did not give `{}` one text for each language", segment.id);
                return Err(Error::in_file(&name, cause));
            }
            if !segment.texts.iter().any(|text| is_blank(text)) {
                kept = true;
                return Ok(Some(segment));
            }
            has_text.iter_mut().zip(&segment.texts).for_each(|(seen, text)| *seen |= !is_blank(text));
            skipped.add(segment.id);
        }
        if !kept {
            return Err(match corpus.sides().iter().zip(&has_text).find(|(_, seen)| !**seen) {
                Some(((language, file), _)) => Error::in_file(file, format!("there is no {language} text")),
                None => {
                    let languages = corpus.languages().join(", ");
                    Error::in_file(
                        &name,
                        format!(
                            "no segment has text in every language ({languages}); choose with the option `langs`"
                        ),
                    )
                }
            });
        }
        match has_text.len() {
            1 => skipped.report(&monitor, &name, "document", "with no text"),
            _ => skipped.report(&monitor, &name, "segment", "with no text in some language"),
        }
        Ok(None)
    };
    Corpus::new(sides, stream(next))
}
