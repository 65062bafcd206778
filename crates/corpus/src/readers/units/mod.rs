//! What the multilingual formats share: units of tagged texts, from which a corpus is chosen.

mod accelerators;
mod discover;
mod fields;
mod keys;
mod languages;
mod unit;

use crosslsa_core::{Corpus, Error, Monitor, Result, Segment};

use self::accelerators::Accelerators;
use self::languages::Choice;
pub(super) use self::unit::{Naming, SOURCE, TARGET, Tags, Unit, is_side, unnamed_side};
use crate::limits::RECORD_BYTES;
use crate::stream::stream;

/// How many units are read ahead to learn a file's languages.
const SAMPLE: usize = 1000;

/// The units of `next` in the `wanted` languages, or in those that most of the first units have.
/// Their ids count from 1, because the ids in such files are often missing or repeated.
pub(super) fn corpus(
    mut tags: Tags,
    wanted: &[String],
    monitor: &Monitor,
    mut next: impl FnMut(&mut Tags) -> Result<Option<Unit>> + Send + 'static,
) -> Result<Corpus> {
    let (mut sample, mut bytes, mut over) = (Vec::new(), 0, false);
    while !over && sample.len() < SAMPLE && bytes < RECORD_BYTES {
        let unit = next(&mut tags)?;
        over = unit.is_none();
        bytes += unit.iter().flat_map(|unit| &unit.texts).map(|(_, text)| 32 + text.len()).sum::<usize>();
        sample.extend(unit);
    }
    if sample.is_empty() {
        return Err(Error::in_file(&tags.path, "there is no aligned text in this file"));
    }
    let origin = tags.path.display().to_string();
    let mut choice = Choice::new(&tags, &sample, wanted).map_err(|cause| Error::in_file(&origin, cause))?;
    if let Some(doubt) = choice.doubt.take() {
        monitor.notice(format!("{origin}: {doubt}"));
    }
    let is_catalogue = tags.naming == Naming::Catalogue;
    let accelerators = Accelerators::new(&sample, |tag| choice.is_text(tag), is_catalogue, tags.accelerator);

    let sides: Vec<_> =
        choice.languages().iter().map(|language| (language.clone(), origin.clone())).collect();
    let (mut sample, mut number, monitor) = (sample.into_iter(), 0u64, monitor.clone());
    let segments = stream(move || {
        let unit = match sample.next() {
            None if !over => next(&mut tags)?,
            unit => unit,
        };
        choice.extend(&tags.names);
        let Some(mut unit) = unit else {
            let unused = choice.finish(&tags.names).map_err(|cause| Error::in_file(&origin, cause))?;
            if !unused.is_empty() {
                monitor
                    .notice(format!("{origin}: left out {unused}; the option `langs` chooses the languages"));
            }
            return Ok(None);
        };
        number += 1;
        let key = choice.key(&unit);
        accelerators.take_out(&mut unit, |tag| choice.is_text(tag));
        Ok(Some(Segment { id: itoa::Buffer::new().format(number).to_owned(), key, ..choice.select(unit) }))
    });
    Ok(Corpus::new(sides, segments))
}
