//! The languages of a file, for a user who named none.

use std::cmp::Reverse;

use crosslsa_core::primary_language;

use super::unit::{Naming, Tags, Unit, list, unnamed_side};
use crate::language::{self, tag_length};

/// Those of the `candidates`, which index the names of `file`, that are the tags of languages.
pub(super) fn language_tags(file: &Tags, candidates: &[usize]) -> Vec<usize> {
    let names = &file.names;
    let mut tags: Vec<usize> =
        candidates.iter().copied().filter(|&tag| unnamed_side(&names[tag]).is_none()).collect();
    if file.naming == Naming::Fields {
        // `url` and `key` have the form of a tag too, so three letters count only where two are lacking.
        let short = tags.iter().filter(|&&tag| tag_length(&names[tag]) == Some(2)).count();
        tags.retain(|&tag| tag_length(&names[tag]).is_some_and(|length| length == 2 || short < 2));
        // Beside `en`, `en-notes` is no variant of it.
        let all = tags.clone();
        tags.retain(|&tag| {
            let (name, primary) = (&names[tag], primary_language(&names[tag]));
            name.split('-').skip(1).all(|subtag| subtag.len() <= 4)
                || !all.iter().any(|&other| names[other].eq_ignore_ascii_case(&primary))
        });
    }
    tags
}

/// The languages that most units of `sample` have, among `tags`.
pub(super) fn discover(file: &Tags, tags: &[usize], sample: &[Unit]) -> Result<Vec<String>, String> {
    let labels = labels(&file.names, tags, sample);
    let present = |unit: &Unit| -> Vec<&String> {
        let texts = unit.texts.iter().filter(|(_, text)| !text.is_empty());
        texts.filter_map(|(tag, _)| labels[*tag].as_ref()).collect()
    };
    let mut counts = Vec::<(&String, usize)>::new();
    let listed = labels.iter().flatten().map(|label| (label, 0));
    for (label, uses) in listed.chain(sample.iter().flat_map(present).map(|label| (label, 1))) {
        match counts.iter_mut().find(|(other, _)| other.eq_ignore_ascii_case(label)) {
            Some((_, count)) => *count += uses,
            None => counts.push((label, uses)),
        }
    }
    let mut descending: Vec<usize> = counts.iter().map(|&(_, count)| count).collect();
    descending.sort_unstable_by(|a, b| b.cmp(a));
    let second = descending.get(1).ok_or_else(|| {
        format!(
            "two languages are needed, and the file has {}; name them with the option `langs`",
            list(&file.names)
        )
    })?;
    // A segment needs every language, so a rare one would cost most of the corpus.
    counts.retain(|(_, count)| 2 * count >= *second);
    let mut languages: Vec<String> = counts.into_iter().map(|(label, _)| label.clone()).collect();

    // The source comes first. The others are in the order of the first unit that has the most of them.
    let position = |labels: &[&String], language: &str| {
        labels.iter().position(|label| label.eq_ignore_ascii_case(language))
    };
    let held =
        |labels: &[&String]| languages.iter().filter_map(|language| position(labels, language)).count();
    let fullest = sample.iter().map(present).min_by_key(|labels| Reverse(held(labels))).unwrap_or_default();
    languages.sort_by_key(|language| position(&fullest, language).unwrap_or(usize::MAX));
    if let Some(source) = file.source.as_ref().and_then(|source| language::find(&languages, source)) {
        languages[..=source].rotate_right(1);
    }
    Ok(languages)
}

/// What each of `tags` is called in the corpus: its language alone, unless the file has that in two scripts,
/// or one unit has it twice.
fn labels(names: &[String], tags: &[usize], sample: &[Unit]) -> Vec<Option<String>> {
    let languages: Vec<String> = names.iter().map(|name| language::canonical(name)).collect();
    let scripts: Vec<_> = names.iter().map(|name| language::script(name)).collect();
    let mut labels = vec![None; names.len()];
    for &tag in tags {
        let mut kin = tags.iter().copied().filter(|&other| languages[other] == languages[tag]);
        let has_two_scripts = kin.clone().any(|other| scripts[other] != scripts[tag]);
        let first = &names[kin.find(|&other| scripts[other] == scripts[tag]).unwrap_or(tag)];
        labels[tag] = Some(if has_two_scripts { first.clone() } else { primary_language(first) });
    }
    for unit in sample {
        let mut present: Vec<usize> =
            unit.texts.iter().map(|&(tag, _)| tag).filter(|&tag| labels[tag].is_some()).collect();
        present.sort_by_key(|&tag| (&languages[tag], tag));
        present.dedup();
        let twins = present.chunk_by(|&a, &b| languages[a] == languages[b]).filter(|group| group.len() > 1);
        twins.flatten().for_each(|&tag| labels[tag] = Some(names[tag].clone()));
    }
    labels
}
