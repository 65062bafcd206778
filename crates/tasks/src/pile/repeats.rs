//! What the documents of one language repeat: each other, and the paragraphs of menus and footers.

use crosslsa_text::language::Label;
use foldhash::{HashMap, HashSet};

use super::Pile;

/// Boilerplate is on one page in so many, and on at least the first of `PAGES`; or on the second of them. A heading that
/// a few tables of contents repeat must not count: if it did so in one language only, its translation would be left over.
const BOILERPLATE: usize = 5;
const PAGES: [usize; 2] = [4, 100];

/// A document is a duplicate if it has this share of its text in common with one other, and that with it.
const SAME: f32 = 0.8;

/// For each paragraph, whether so many of `documents` have it that it is boilerplate.
pub fn boilerplate(pile: &Pile, documents: &[usize]) -> Vec<bool> {
    let mut holders = vec![0; pile.paragraphs.len()];
    documents.iter().flat_map(|&document| pile.of(document)).for_each(|paragraph| holders[paragraph] += 1);
    let least = (documents.len() / BOILERPLATE).clamp(PAGES[0], PAGES[1]);
    holders.into_iter().map(|count| count >= least).collect()
}

/// The paragraphs that two `documents` have equally often.
pub fn copies(pile: &Pile, documents: [usize; 2]) -> HashSet<usize> {
    let mut counts = HashMap::<usize, [u32; 2]>::default();
    for (side, document) in documents.into_iter().enumerate() {
        pile.documents[document].iter().for_each(|it| counts.entry(it.paragraph).or_default()[side] += 1);
    }
    counts
        .into_iter()
        .filter(|(_, [source, target])| source == target)
        .map(|(paragraph, _)| paragraph)
        .collect()
}

/// Those of `documents` that say what no other does. Of duplicates, the one with least outside `language` stays: the
/// others may be untranslated pages in a translated frame.
pub fn without_duplicates(pile: &Pile, documents: &[usize], language: Label) -> Vec<usize> {
    let mut contents = Vec::from_iter(documents.iter().map(|&document| pile.of(document)));
    let mut holders = vec![0u32; pile.paragraphs.len()];
    contents.iter().flatten().for_each(|&paragraph| holders[paragraph] += 1);
    // Menus make no two pages alike. A document's own paragraphs are about as widespread as its rarest.
    for paragraphs in &mut contents {
        let mut counts = Vec::from_iter(paragraphs.iter().map(|&paragraph| holders[paragraph]));
        counts.sort_unstable();
        let most = counts.get(counts.len() / 10).map_or(0, |&rare| 2 * rare + 8);
        paragraphs.retain(|&paragraph| holders[paragraph] <= most);
    }
    let letters = |paragraph: &usize| pile.paragraphs[*paragraph].letters;
    let sizes = Vec::from_iter(contents.iter().map(|paragraphs| paragraphs.iter().map(letters).sum::<f32>()));
    let foreign = |document: usize| {
        let paragraphs = pile.documents[documents[document]].iter().map(|it| &pile.paragraphs[it.paragraph]);
        paragraphs.filter(|it| it.language != language).map(|it| it.letters).sum::<f32>()
    };
    let mut order = Vec::from_iter(0..documents.len());
    order.sort_by_cached_key(|&document| (foreign(document) as u64, !(sizes[document] as u64)));

    let mut first_holder = vec![None; pile.paragraphs.len()];
    let mut is_duplicate = vec![false; documents.len()];
    let mut seen = HashSet::default();
    for document in order {
        let mut shared = HashMap::<usize, f32>::default();
        for &paragraph in &contents[document] {
            if let Some(holder) = first_holder[paragraph] {
                *shared.entry(holder).or_default() += pile.paragraphs[paragraph].letters;
            }
        }
        is_duplicate[document] = !seen.insert(&contents[document])
            || shared.iter().any(|(&other, &shared)| shared > SAME * sizes[document].max(sizes[other]));
        if !is_duplicate[document] {
            for &paragraph in &contents[document] {
                first_holder[paragraph].get_or_insert(document);
            }
        }
    }
    documents.iter().zip(is_duplicate).filter(|it| !it.1).map(|(&document, _)| document).collect()
}
