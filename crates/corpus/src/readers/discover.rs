//! The languages of a file, for a user who named none.

use crosslsa_core::primary_language;

use super::languages::{Naming, list, tag_length, unnamed_side};
use super::units::Unit;

/// The languages that most units of `sample` have, among the `candidates`, which index `names`.
pub(super) fn discover(
    names: &[String],
    candidates: &[usize],
    sample: &[Unit],
    naming: Naming,
) -> Result<Vec<String>, String> {
    let mut tags: Vec<usize> =
        candidates.iter().copied().filter(|&tag| unnamed_side(&names[tag]).is_none()).collect();
    if naming == Naming::Fields {
        // `url` and `key` have the form of a tag too, so three letters count only where two are lacking.
        let short = tags.iter().filter(|&&tag| tag_length(&names[tag]) == Some(2)).count();
        tags.retain(|&tag| tag_length(&names[tag]).is_some_and(|length| length == 2 || short < 2));
    }
    // The order is that of the first unit, whatever tags a reader has met and set aside.
    tags.sort_by_key(|tag| sample[0].texts.iter().position(|(other, _)| other == tag).unwrap_or(usize::MAX));

    let mut uses = vec![0; names.len()];
    for (tag, text) in sample.iter().flat_map(|unit| &unit.texts) {
        uses[*tag] += usize::from(!text.is_empty());
    }
    let (labels, mut counts) = (labels(names, &tags, sample), Vec::<(&String, usize)>::new());
    for tag in tags {
        match counts.iter_mut().find(|(label, _)| label.eq_ignore_ascii_case(&labels[tag])) {
            Some((_, count)) => *count += uses[tag],
            None => counts.push((&labels[tag], uses[tag])),
        }
    }
    let mut descending: Vec<usize> = counts.iter().map(|&(_, count)| count).collect();
    descending.sort_unstable_by(|a, b| b.cmp(a));
    let second = descending.get(1).ok_or_else(|| {
        format!("two languages are needed, and the file has {}; name them with --langs", list(names))
    })?;
    // A segment needs every language, so a rare one would cost most of the corpus.
    Ok(counts.into_iter().filter(|(_, count)| 2 * count >= *second).map(|(label, _)| label.clone()).collect())
}

/// Each name without its region, unless that tells two of the `tags` in one unit apart.
fn labels(names: &[String], tags: &[usize], sample: &[Unit]) -> Vec<String> {
    let primaries: Vec<String> = names.iter().map(|name| primary_language(name)).collect();
    let mut labels = primaries.clone();
    for unit in sample {
        let mut present: Vec<usize> =
            unit.texts.iter().map(|&(tag, _)| tag).filter(|tag| tags.contains(tag)).collect();
        present.sort_by_key(|&tag| (&primaries[tag], tag));
        present.dedup();
        let twins = present.chunk_by(|&a, &b| primaries[a] == primaries[b]).filter(|group| group.len() > 1);
        twins.flatten().for_each(|&tag| labels[tag].clone_from(&names[tag]));
    }
    labels
}
