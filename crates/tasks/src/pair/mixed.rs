//! One collection of mixed languages that is given for both sides.

use crosslsa_core::{Error, Result, primary_language};
use crosslsa_space::Pipeline;

use crate::Texts;
use crate::pile::{self, Pile};

/// The distinct documents in each side's own language, if the `sides` are one collection under two languages.
pub(super) fn sort(sides: &[Texts; 2], pipeline: &Pipeline) -> Result<Option<[Texts; 2]>> {
    let tags = sides.each_ref().map(|side| side.language.as_str());
    if sides[0].texts != sides[1].texts || primary_language(tags[0]) == primary_language(tags[1]) {
        return Ok(None);
    }
    let pile = Pile::new(&Vec::from_iter(sides[0].texts.iter().map(String::as_str)), tags, pipeline)?;
    let sorting = pile::sort(&pile, tags, &[], &pipeline.monitor)?;
    let sorted = [0, 1].map(|side| {
        let own = Vec::from_iter(
            (0..pile.documents.len()).filter(|&document| sorting.side(document) == Some(side)),
        );
        let distinct = pile::without_duplicates(&pile, &own, sorting.wanted[side]);
        sides[side].filtered(|document| distinct.binary_search(&document).is_ok())
    });
    if let Some(Texts { origin, language, .. }) = sorted.iter().find(|side| side.ids.is_empty()) {
        return Err(Error::in_file(
            origin,
            format!("it is given for both sides, and no document is in {language}"),
        ));
    }
    let [source, target] =
        sorted.each_ref().map(|side| format!("{} are in {}", side.ids.len(), side.language));
    let origin = &sides[0].origin;
    let count = sides[0].ids.len();
    pipeline.monitor.notice(format!(
        "{origin}: of its {count} documents, {source} and {target}, not counting duplicates"
    ));
    Ok(Some(sorted))
}
