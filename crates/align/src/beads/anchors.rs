//! Words that point at each other across two texts: by their spelling, or by where they occur.

use std::ops::Range;

use crosslsa_core::Sparse;
use crosslsa_text::RunningText;
use crosslsa_text::on_both;
use crosslsa_text::repeats::Role;
use crosslsa_text::rows::{entries, stack};
use crosslsa_text::spelling::{Key, keys};
use foldhash::HashMap;

use super::Bitext;
use super::units::Sentence;
use crate::lexicon;

/// Sentences on each side of a word within which its local rate is measured.
const NEIGHBOURHOOD: usize = 16;
/// A word in a greater share of the sentences says too little to be worth following.
const COMMONEST: f32 = 0.15;
/// Like spellings are different words if one is this many times as common as the other.
const MOST_UNEVEN: f32 = 3.0;
/// Words of fewer letters sound alike by accident.
const SHORTEST_NAME: f32 = 5.0;

/// The anchors of one text.
#[derive(Clone, Debug)]
pub(super) struct Anchors {
    /// CSR: a row for each sentence and a column for each anchor. A value is what finding that anchor in
    /// the other sentence adds to the log-likelihood ratio.
    pub weights: Sparse,
    /// What each anchor costs beforehand, so that chance matches gain nothing on average.
    pub penalty: f32,
}

/// What a word of one text and a word of the other can have in common.
#[derive(PartialEq, Eq, Hash)]
enum Anchor {
    Spelling(Key),
    /// An entry of the lexicon, by index.
    Entry(usize),
}

/// Numbers, names and cognates. Most like spellings are accidents, so little depends on each.
pub(super) fn by_spelling(bitext: &Bitext) -> [Anchors; 2] {
    anchors(bitext, 0.12, |side, word| spelling(bitext.texts[side], word))
}

/// The lexicon that corresponding `stretches` teach, with like spellings for the words too rare for that.
pub(super) fn by_lexicon(bitext: &Bitext, stretches: &[[Range<usize>; 2]]) -> [Anchors; 2] {
    let texts = bitext.texts;
    let words =
        |stretch: &[Range<usize>; 2]| [0, 1].map(|side| &texts[side].side.terms[stretch[side].clone()]);
    let mut entries = texts.map(|text| vec![None; text.stems.count]);
    for (entry, stems) in
        lexicon::learn(texts.map(|text| &text.stems), stretches.iter().map(words)).into_iter().enumerate()
    {
        entries[0][stems[0]] = Some(entry);
        entries[1][stems[1]] = Some(entry);
    }
    anchors(bitext, 0.4, |side, word| {
        let entry = entries[side][texts[side].stems.of_word[word] as usize];
        entry.map(Anchor::Entry).or_else(|| spelling(texts[side], word))
    })
}

fn spelling(text: &RunningText, word: usize) -> Option<Anchor> {
    match keys(text.side.vocabulary.term(word)).next()? {
        key @ Key::Digits(_) => Some(Anchor::Spelling(key)),
        key @ Key::Sound(_) if text.word_letters[word] >= SHORTEST_NAME => Some(Anchor::Spelling(key)),
        _ => None,
    }
}

/// A translation keeps an anchor with probability `kept`; any sentence has it at its rate f.
/// The likelihood ratio is then 1 − kept + kept / f when it is found and 1 − kept when it is not.
fn anchors(
    Bitext { texts, sentences, roles, .. }: &Bitext,
    kept: f32,
    key: impl Fn(usize, usize) -> Option<Anchor> + Sync,
) -> [Anchors; 2] {
    let mut numbers = HashMap::default();
    let keys =
        on_both(|side| Vec::from_iter((0..texts[side].side.vocabulary.len()).map(|word| key(side, word))));
    let keys = keys.map(|keys| {
        let mut number = |key: Anchor| {
            let new = numbers.len() as u32;
            *numbers.entry(key).or_insert(new)
        };
        Vec::from_iter(keys.into_iter().map(|key| key.map(&mut number)))
    });
    let holdings = on_both(|side| {
        let row = |sentence: &Sentence| {
            let tokens = sentence.tokens.clone().filter(|&token| roles[side][token] == Role::Text);
            let mut row =
                Vec::from_iter(tokens.filter_map(|token| keys[side][texts[side].side.terms[token] as usize]));
            row.sort_unstable();
            row.dedup();
            row.into_iter().map(|key| (key, 1.0))
        };
        stack(sentences[side].iter().map(row), numbers.len())
    });
    let rates = holdings.each_ref().map(|holdings| {
        let mut counts = vec![0usize; numbers.len()];
        holdings.indices().iter().for_each(|&key| counts[key as usize] += 1);
        Vec::from_iter(counts.into_iter().map(|count| count as f32 / holdings.rows() as f32))
    });
    let weight = |rate: f32| (kept / (1.0 - kept) / rate).ln_1p();
    let usable = |(&a, &b): (&f32, &f32)| {
        (a.max(b) <= COMMONEST.min(MOST_UNEVEN * a.min(b))).then(|| weight(a.max(b)))
    };
    let overall: Vec<Option<f32>> = rates[0].iter().zip(&rates[1]).map(usable).collect();
    // Words come in bursts, and meeting one within its burst is no surprise.
    let in_burst: [f32; 2 * NEIGHBOURHOOD + 1] =
        std::array::from_fn(|others| weight(others as f32 / (2 * NEIGHBOURHOOD) as f32));

    on_both(|side| {
        let holdings = &holdings[side];
        let keys = |sentence: usize| entries(holdings, sentence).map(|(key, _)| key as usize);
        // How many sentences near the current one hold each key.
        let mut near = vec![0u8; overall.len()];
        (0..holdings.rows().min(NEIGHBOURHOOD)).flat_map(keys).for_each(|key| near[key] += 1);
        let rows = (0..holdings.rows()).map(|sentence| {
            if sentence + NEIGHBOURHOOD < holdings.rows() {
                keys(sentence + NEIGHBOURHOOD).for_each(|key| near[key] += 1);
            }
            if sentence > NEIGHBOURHOOD {
                keys(sentence - NEIGHBOURHOOD - 1).for_each(|key| near[key] -= 1);
            }
            let anchor =
                |key: usize| Some((key as u32, overall[key]?.min(in_burst[usize::from(near[key]) - 1])));
            Vec::from_iter(keys(sentence).filter_map(anchor)).into_iter()
        });
        Anchors { weights: stack(rows, overall.len()), penalty: -(1.0 - kept).ln() }
    })
}
