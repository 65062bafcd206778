//! The language of each document of a pile, from those of its paragraphs.

use crosslsa_core::{Error, Monitor, Result};
use crosslsa_text::language::{self, Label};
use foldhash::HashSet;

use super::Pile;

/// The letters of its own in another language that make a copy of a document the start of its translation,
const LEAST_TRANSLATED: f32 = 30.0;
/// and the share of its letters that makes any document so.
const TRANSLATED_SHARE: f32 = 0.15;

/// Where the documents of a pile belong.
pub struct Sorting {
    /// The language of each.
    pub languages: Vec<Label>,
    /// Those that stand for the two sides.
    pub wanted: [Label; 2],
}

impl Sorting {
    /// The side that `document` belongs to.
    pub fn side(&self, document: usize) -> Option<usize> {
        self.wanted.iter().position(|&wanted| wanted.is_some() && wanted == self.languages[document])
    }
}

/// Sorts `pile` for the languages `tags`. Some documents may have a side that is `given`.
pub fn sort(pile: &Pile, tags: [&str; 2], given: &[Option<usize>], monitor: &Monitor) -> Result<Sorting> {
    let mut wanted = tags.map(language::label_of);
    let mut languages = of_documents(pile, wanted);

    let is_given = |document: usize| given.get(document).is_some_and(Option::is_some);
    let unsorted = (0..languages.len()).filter(|&document| !is_given(document));
    let found = language::census(unsorted.clone().map(|document| languages[document]));
    if unsorted.count() == 0 {
        const SIDES: [Label; 2] = [Some("source"), Some("target")];
        return Ok(Sorting { languages: given.iter().map(|side| SIDES[(*side)?]).collect(), wanted: SIDES });
    }
    if wanted[0] == wanted[1] {
        let [source, target] = tags;
        return Err(Error::invalid(format!(
            "{source} and {target} cannot be told apart in one folder; give each its own, as in {source}=PATH {target}=PATH"
        )));
    }
    if let Some(side) = wanted.iter().position(Option::is_none) {
        let other = found.iter().find(|&&(code, _)| Some(code) != wanted[1 - side]);
        wanted[side] = Some(other.map_or("unknown", |&(code, _)| code));
        if let Some((code, count)) = other {
            let tag = tags[side];
            monitor.notice(format!(
                "{tag} is no language that is known by sight, so the {count} documents that look most like {code} are \
                 taken for it; if that is wrong, give its folder as {tag}=PATH"
            ));
        }
    }
    for (language, side) in languages.iter_mut().zip(given) {
        *language = side.map_or(*language, |side| wanted[side]);
    }
    Ok(Sorting { languages, wanted })
}

/// The letters that a document has in one language.
#[derive(Clone, Copy)]
struct Amount {
    language: &'static str,
    all: f32,
    /// Those of paragraphs that no other document has.
    own: f32,
}

/// The language of most of each document, but for translations that were left unfinished. Those are mostly in the
/// language of the originals, which is the one whose paragraphs are copied most.
fn of_documents(pile: &Pile, wanted: [Label; 2]) -> Vec<Label> {
    let documents = Vec::from_iter((0..pile.documents.len()).map(|document| pile.of(document)));
    let mut holders = vec![0u32; pile.paragraphs.len()];
    let distinct: HashSet<&Vec<usize>> = documents.iter().collect();
    distinct.into_iter().flatten().for_each(|&paragraph| holders[paragraph] += 1);
    let documents = Vec::from_iter(documents.iter().map(|paragraphs| amounts(paragraphs, pile, &holders)));

    let copied = Vec::from_iter((0..holders.len()).filter(|&paragraph| holders[paragraph] > 1));
    let original = amounts(&copied, pile, &holders).first().map(|amount| amount.language);
    // Tables and listings pass for all kinds of languages, in which no document is written.
    let mut is_written: HashSet<_> = documents.iter().filter_map(|it| Some(it.first()?.language)).collect();
    is_written.extend(wanted.into_iter().flatten());
    let language = |amounts: &Vec<Amount>| {
        let (most, others) = amounts.split_first()?;
        let total: f32 = amounts.iter().map(|amount| amount.all).sum();
        let least = if 2.0 * most.own < most.all { 0.0 } else { TRANSLATED_SHARE * total };
        let translated = others.iter().find(|other| is_written.contains(other.language));
        match translated {
            Some(other) if Some(most.language) == original && other.own >= least.max(LEAST_TRANSLATED) => {
                Some(other.language)
            }
            _ => Some(most.language),
        }
    };
    documents.iter().map(language).collect()
}

/// What some `paragraphs` have in each language, the most first. `holders` counts the documents with each.
fn amounts(paragraphs: &[usize], pile: &Pile, holders: &[u32]) -> Vec<Amount> {
    let mut amounts: Vec<Amount> = Vec::new();
    for &index in paragraphs {
        let paragraph = &pile.paragraphs[index];
        let Some(language) = paragraph.language else { continue };
        let own = if holders[index] == 1 { paragraph.letters } else { 0.0 };
        match amounts.iter_mut().find(|amount| amount.language == language) {
            Some(amount) => {
                amount.all += paragraph.letters;
                amount.own += own;
            }
            None => amounts.push(Amount { language, all: paragraph.letters, own }),
        }
    }
    amounts.sort_by(|a, b| b.all.total_cmp(&a.all));
    amounts
}
