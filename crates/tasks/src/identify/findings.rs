//! The findings in words.

use std::path::{Path, PathBuf};

use super::gaps::Gaps;
use super::{
    Closeness, Comparison, Identification, NOTABLE, Span, Stretch, TERMS_TO_RULE_OUT, Verdict,
    WORDS_TO_RULE_OUT,
};

/// Spans that hold less of a text than this are said to be a part of it.
const WHOLE: f64 = 0.9;

/// What to call each text: as much of the end of its path as tells it from the others, and its language.
pub(super) fn names(found: &Identification) -> Vec<String> {
    let end = |origin: &str, count: usize| {
        let parts = Path::new(origin).components();
        PathBuf::from_iter(parts.clone().skip(parts.count().saturating_sub(count)))
    };
    let origins = Vec::from_iter(found.texts.iter().map(|text| text.origin.as_str()));
    let name = |origin: &str| {
        let others = origins.iter().filter(|&&other| other != origin);
        let is_distinct =
            |&count: &usize| others.clone().all(|other| end(other, count) != end(origin, count));
        let count = (1..=Path::new(origin).components().count()).find(is_distinct);
        count.map_or(origin.to_owned(), |count| end(origin, count).display().to_string())
    };
    found.texts.iter().map(|text| format!("{} ({})", name(&text.origin), text.language)).collect()
}

pub(super) fn percent(share: f64) -> String {
    match 100.0 * share {
        0.0 => "0%".to_owned(),
        ..0.5 => "under 1%".to_owned(),
        percent => format!("{percent:.0}%"),
    }
}

/// The verdict on two texts, in plain words, with how much of each has no counterpart if that is notable.
pub fn sentence(found: &Identification, comparison: &Comparison) -> String {
    let names = names(found);
    let [source, target] = [comparison.source, comparison.target].map(|text| &found.texts[text]);
    let both = format!("{} and {}", names[comparison.source], names[comparison.target]);
    let judgement = &comparison.judgement;
    let p = match judgement.p_value {
        ..0.0001 => "p < 0.0001".to_owned(),
        p => format!("p = {p:.4}"),
    };
    let covered = |stretch: fn(&Span) -> &Stretch, words: usize| {
        judgement.spans.iter().map(|span| stretch(span).words.len()).sum::<usize>() as f64 / words as f64
    };
    let spanned = [covered(|span| &span.source, source.words), covered(|span| &span.target, target.words)];
    let missing = match Gaps::of(found, comparison) {
        Some(gaps) => gaps.map(|gaps| gaps.share()),
        None => spanned.map(|share| (1.0 - share).max(0.0)),
    };
    match judgement.verdict {
        Verdict::Parallel if spanned[0].min(spanned[1]) < WHOLE => {
            let [first, second] = missing.map(|share| percent(1.0 - share));
            format!("Parallel in part: of {both}, {first} of the first matches {second} of the second ({p}).")
        }
        Verdict::Parallel if missing[0].max(missing[1]) >= NOTABLE => {
            let [first, second] = missing.map(percent);
            format!(
                "Parallel: {both} are versions of one text ({p}), with gaps: no counterpart was found for \
                 {first} of the first and {second} of the second."
            )
        }
        Verdict::Parallel => format!("Parallel: {both} are versions of one text ({p})."),
        Verdict::NotParallel => {
            format!("Not parallel: {both} have no stretch that was found to match ({p}).")
        }
        Verdict::TooShort => format!(
            "Too short to judge: {both} have {} and {} words, and ruling out a translation takes \
             {WORDS_TO_RULE_OUT} a side, {TERMS_TO_RULE_OUT} of them different.",
            source.words, target.words
        ),
    }
}

/// Which text follows the first one most closely, if several translate it.
pub fn closest(found: &Identification) -> Option<String> {
    let names = names(found);
    let translations = found.comparisons.iter().filter(|comparison| comparison.source == 0);
    let mut ranked: Vec<(&str, Closeness)> = translations
        .filter_map(|pair| Some((names[pair.target].as_str(), pair.judgement.closeness?)))
        .collect();
    ranked.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
    let [(name, best), (rival, next), ..] = ranked[..] else { return None };
    let [first, second] = [best, next].map(|closeness| percent(closeness.score));
    let source = &names[0];
    Some(if best.low > next.high {
        format!(
            "The closest translation of {source} is {name}: its closeness is {first}, and that of {rival} \
             is {second}."
        )
    } else {
        format!(
            "The closest translation of {source} is {name}, but not clearly: its closeness of {first} is \
             within the margin of error of the {second} of {rival}."
        )
    })
}
