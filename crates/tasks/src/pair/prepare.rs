//! From the texts of two sides to the documents that are compared: each distinct text once, without its
//! boilerplate and counters, and none that was left untranslated.

use std::borrow::Cow;

use crosslsa_align::documents::{Collection, Document, LIMIT};
use crosslsa_core::{Error, Monitor, Result, primary_language};
use crosslsa_space::Pipeline;
use crosslsa_text::repeats::{self, Role};
use crosslsa_text::{Analyzer, EncodedSide, language, length, on_both};
use foldhash::HashMap;
use rayon::prelude::*;

use crate::Texts;
use crate::texts::doubt_language;

/// The documents that are cut again at a time, to find where their tokens stand.
const BATCH: usize = 1024;

/// A distinct text of one side.
pub(super) struct Distinct<'a> {
    /// Where it stands in the input; more than once if it is repeated.
    pub positions: Vec<usize>,
    /// What is left of it.
    pub text: Cow<'a, str>,
}

impl Distinct<'_> {
    /// The text as `input` has it, unless over a fifth of that is boilerplate. What looks like a counter in a
    /// sentence is most often a date.
    pub fn as_sentence<'a>(&'a self, input: &'a Texts) -> &'a str {
        let whole = &input.texts[self.positions[0]];
        if 5 * self.text.len() < 4 * whole.len() { &self.text } else { whole }
    }
}

/// The documents of each side, and the text behind each. If the sides `are_sorted` by language, none is taken as
/// untranslated.
pub(super) fn prepare<'a>(
    input: &'a [Texts; 2],
    are_sorted: bool,
    pipeline: &Pipeline,
) -> Result<([Collection; 2], [Vec<Distinct<'a>>; 2])> {
    let [source, target] = on_both(|side| Side::read(&input[side], pipeline));
    let sides = [source?, target?];
    let is_one_language = primary_language(&input[0].language) == primary_language(&input[1].language);
    let [source, target] = match is_one_language || are_sorted {
        true => sides.each_ref().map(|side| vec![false; side.distinct.len()]),
        false => untranslated([&sides[0].encoded, &sides[1].encoded]),
    };
    let [first, second] = sides;
    let source = first.collect(&source, &input[1].language, &pipeline.monitor)?;
    let target = second.collect(&target, &input[0].language, &pipeline.monitor)?;
    Ok(([source.0, target.0], [source.1, target.1]))
}

struct Side<'a> {
    input: &'a Texts,
    distinct: Vec<Distinct<'a>>,
    /// A segment for each of `distinct`.
    encoded: EncodedSide,
}

impl<'a> Side<'a> {
    fn read(input: &'a Texts, pipeline: &Pipeline) -> Result<Self> {
        within_limit(input, input.texts.len(), "documents")?;
        let analyzer = Analyzer::new(&pipeline.tokenizer, &input.language);
        if let Some(shortfall) = pipeline.tokenizer.shortfall(&analyzer.language) {
            pipeline.monitor.notice(shortfall);
        }
        let distinct =
            |positions: Vec<usize>| Distinct { text: Cow::from(&input.texts[positions[0]]), positions };
        let distinct = Vec::from_iter(copies(&input.texts).into_iter().map(distinct));
        let encoded =
            analyzer.encode(&Vec::from_iter(distinct.iter().map(|it| &it.text)), &pipeline.monitor)?;
        encoded.ensure_a_term(&pipeline.tokenizer.spec.name, &input.origin)?;
        within_limit(input, encoded.vocabulary.len(), "distinct words")?;
        let mut side = Self { input, distinct, encoded };
        side.strip(&analyzer)?;
        Ok(side)
    }

    /// Takes what is no evidence out of the tokens and the texts.
    fn strip(&mut self, analyzer: &Analyzer) -> Result<()> {
        let roles = repeats::in_documents(&self.encoded);
        let documents = self.distinct.iter_mut().zip(self.encoded.offsets.windows(2));
        let documents = documents.map(|(distinct, ends)| (&mut distinct.text, &roles[ends[0]..ends[1]]));
        let mut affected =
            Vec::from_iter(documents.filter(|(_, roles)| roles.iter().any(|&role| role != Role::Text)));
        if affected.is_empty() {
            return Ok(());
        }
        affected.par_chunks_mut(BATCH).try_for_each(|batch| {
            let cuts =
                analyzer.without(&Vec::from_iter(batch.iter().map(|(text, roles)| (&***text, *roles))))?;
            batch.iter_mut().zip(cuts).for_each(|((text, _), cut)| **text = cut.into());
            Result::Ok(())
        })?;
        self.encoded.retain(|token| roles[token] == Role::Text);
        Ok(())
    }

    /// The documents that have a word and are not `untranslated`. The others are counted in a notice.
    fn collect(
        self,
        untranslated: &[bool],
        other: &str,
        monitor: &Monitor,
    ) -> Result<(Collection, Vec<Distinct<'a>>)> {
        let Self { input: Texts { origin, ids, language, .. }, distinct, encoded } = self;
        let (mut kept, mut words) = (Vec::new(), Vec::new());
        let (mut empty, mut foreign) = (Vec::new(), Vec::new());
        for ((distinct, segment), &is_untranslated) in
            distinct.into_iter().zip(encoded.segments()).zip(untranslated)
        {
            if segment.is_empty() {
                empty.extend(distinct.positions);
            } else if is_untranslated {
                foreign.extend(distinct.positions);
            } else {
                kept.push(distinct);
                words.push(segment);
            }
        }
        let untranslated = format!("that are untranslated {other} text");
        for (skipped, reason) in [(empty, "without a word of their own"), (foreign, &untranslated)] {
            if let Some(&first) = skipped.first() {
                let count = skipped.len();
                let id = &ids[first];
                monitor.notice(format!(
                    "{origin}: skipped {count} of its documents {reason}, the first being {id}"
                ));
            }
        }
        if kept.is_empty() {
            return Err(Error::in_file(
                origin,
                format!("no document is left that has {language} text of its own"),
            ));
        }
        doubt_language(origin, language, &Vec::from_iter(kept.iter().map(|it| &it.text)), monitor);
        let letters = length::of_words(&encoded.vocabulary);
        let documents =
            kept.par_iter().zip(words).map(|(it, words)| Document::new(&it.text, words.to_vec(), &letters));
        let documents = documents.collect();
        Ok((Collection::new(documents, encoded.vocabulary), kept))
    }
}

/// Which documents of each side are in the other's language. Of a text that both have, that is the one that
/// is less at home, however close the languages are.
fn untranslated(sides: [&EncodedSide; 2]) -> [Vec<bool>; 2] {
    let leanings = language::leanings(sides);
    let mut foreign = leanings.each_ref().map(|side| Vec::from_iter(side.iter().map(|it| it.is_foreign)));
    let [sources, targets] = on_both(|side| repeats::fingerprints(sides[side]));
    let sources: HashMap<u64, usize> = sources.into_iter().zip(0..).collect();
    for (target, fingerprint) in targets.iter().enumerate() {
        if let Some(&source) = sources.get(fingerprint) {
            match leanings[0][source].odds > 0.0 {
                true => foreign[0][source] = true,
                false => foreign[1][target] = true,
            }
        }
    }
    foreign
}

/// The positions of each distinct text. Left apart, copies would be each other's closest rivals.
fn copies(texts: &[String]) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    let mut known = HashMap::default();
    for (position, text) in texts.iter().enumerate() {
        let group = *known.entry(text.trim()).or_insert(groups.len());
        if group == groups.len() {
            groups.push(Vec::new());
        }
        groups[group].push(position);
    }
    groups
}

fn within_limit(side: &Texts, count: usize, what: &str) -> Result<()> {
    if count > LIMIT {
        return Err(Error::Limit(format!("{}: a side to pair may have {LIMIT} {what}", side.origin)));
    }
    Ok(())
}
