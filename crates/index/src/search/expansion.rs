//! The words of the documents that one word of a query matches: its translations, its forms, and names that
//! sound like it. This follows Darwish and Oard's probabilistic structured queries.

use crosslsa_core::Result;
use crosslsa_text::spelling::is_han;

use super::model::{Model, merge};
use super::part::{Part, Word, idf};
use super::spelling::{LONGEST_WORD, Pronunciation, hashes, shared_start, stem};

/// A word that the model saw more often than this is no name to be found by its sound.
const FAMILIAR: f32 = 50.0;

/// The characters that two words must start alike for, to be forms of each other with no dictionary to say so.
const SHORTEST_STEM: usize = 4;

/// The most words that are compared with one by their spelling, which bounds the time on made-up vocabularies.
const MOST_COMPARED: usize = 2000;

/// A word of the documents that a word of a query matches.
#[derive(Clone, Copy)]
pub struct Match {
    pub index: u32,
    pub word: Word,
    /// From 0 to 1: how much of an occurrence of the query's word it is.
    pub affinity: f32,
}

/// One word of a query, for the documents of one language.
pub struct Expansion {
    /// High if it is rare, in the documents and in the model.
    pub weight: f32,
    /// The best first.
    pub matches: Vec<Match>,
}

impl Expansion {
    /// That of `word`, which is in the language `side`.
    pub fn new(model: &Model, part: &Part, side: usize, word: &str) -> Result<Self> {
        let parameters = &model.parameters;
        let count = model.count(side, word);
        let mut affinities = translations(model, part, side, word)?;
        affinities.extend(spellings(model, part, side, word, count)?);
        let mut affinities = merge(affinities, f32::max);
        affinities.retain(|entry| entry.1 >= parameters.least_affinity);
        affinities.sort_by(|a, b| b.1.total_cmp(&a.1));
        affinities.truncate(parameters.matches);

        let mut matches = Vec::with_capacity(affinities.len());
        let mut frequency = 0.0;
        for &(index, affinity) in &affinities {
            let word = part.words.at(index as usize)?;
            frequency += word.frequency as f32 * (affinity / affinities[0].1).powi(2);
            matches.push(Match { index, word, affinity });
        }
        let share = parameters.query_rarity;
        let weight =
            idf(frequency.max(1.0), part.len()).powf(1.0 - share) * model.rarity(side, count).powf(share);
        Ok(Self { weight, matches })
    }
}

/// From `word` to its known forms, through the dictionary, and on to the words that those stand for. An affinity
/// is the root of a probability, since a document will hold just one translation, and often not the likeliest.
fn translations(model: &Model, part: &Part, side: usize, word: &str) -> Result<Vec<(u32, f32)>> {
    let least = model.parameters.least_affinity.powi(2) / 4.0;
    let mut found = Vec::new();
    for (translation, score) in model.translate(model.forms(side, word), side, part.side) {
        if score >= least {
            let forms = part.forms.get(translation as usize)?;
            found.extend(forms.iter().map(|form| (form.index, score * form.value)));
        }
    }
    let scale = if side == part.side { model.parameters.same_language } else { 1.0 };
    Ok(merge(found, |a, b| a + b).into_iter().map(|(index, score)| (index, scale * score.sqrt())).collect())
}

/// `word` itself, and the words that are spelt or pronounced nearly as it is. The better the model knows a word,
/// the likelier these are false friends.
fn spellings(model: &Model, part: &Part, side: usize, word: &str, count: f32) -> Result<Vec<(u32, f32)>> {
    let parameters = &model.parameters;
    let is_translated = side != part.side;
    let trust =
        if is_translated { (1.0 + count).powf(-parameters.spelling_decay) } else { parameters.same_language };
    let affinity =
        |likeness: f32| trust * (likeness - parameters.least_likeness) / (1.0 - parameters.least_likeness);
    let own = if is_translated { trust.max(parameters.copy) } else { 2.0 * trust };
    let mut found = Vec::from_iter(part.spellings.find(word)?.map(|index| (index as u32, own)));
    if (is_translated && count > FAMILIAR) || word.len() > LONGEST_WORD {
        return Ok(found);
    }
    if word.chars().count() >= SHORTEST_STEM
        && let Some(stem) = stem(word)
    {
        for index in (part.spellings.place(stem)?..part.spellings.len()).take(MOST_COMPARED) {
            let other = part.spellings.string(index)?;
            if !other.starts_with(stem) {
                break;
            }
            if other.chars().take(SHORTEST_STEM).eq(word.chars().take(SHORTEST_STEM)) {
                let form = shared_start(word, &other).filter(|(_, ending)| {
                    model.endings(side).has(ending)
                        || (is_translated && word.len() >= parameters.shortest_name)
                });
                found.extend(form.map(|(share, _)| (index as u32, affinity(share))));
            }
        }
    }
    let pronunciation = Pronunciation::of(word);
    for hash in hashes(word) {
        for &index in &*part.sounds.first(hash as usize % part.sounds.len().max(1), MOST_COMPARED)? {
            let other = part.spellings.string(index as usize)?;
            // One Chinese character sounds like many others, and like many short words.
            let is_syllable = |word: &str| word.starts_with(is_han) && word.chars().count() == 1;
            if is_syllable(word) || is_syllable(&other) {
                continue;
            }
            let likeness = pronunciation.likeness(&Pronunciation::of(&other));
            // A short word is a letter away from many others. Within a language, only accents and scripts differ.
            let is_short = word.is_ascii() && other.is_ascii() && word.len() < parameters.shortest_name;
            if (is_translated && !is_short) || likeness == 1.0 {
                found.push((index, affinity(likeness)));
            }
        }
    }
    Ok(found)
}
