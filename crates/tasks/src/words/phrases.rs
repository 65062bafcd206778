//! The entries of phrases, and of words whose translations are phrases.

use crosslsa_align::phrases::{Occurrences, Translation, Translator};
use crosslsa_core::{Monitor, Result, Sparse};
use crosslsa_space::{Entry, Phrases, Wording};
use crosslsa_text::rows::entries;
use rayon::prelude::*;

use super::linked::Linked;

/// The entries between two reports of progress.
const BLOCK: usize = 32_768;
/// A phrase stands for a word's candidate only if it explains this share of that candidate's score.
const EXPLAINED: f32 = 0.5;
/// A model stores a phrase that occurs twice, and as often as the root of the number of tokens over this.
const STORED: usize = 130;

impl Linked {
    /// What `work` makes of each of `items`, with a translator from the source to the target.
    pub fn map<I: Sync, T: Send>(
        &self,
        items: &[I],
        monitor: &Monitor,
        work: impl Fn(&mut Translator, &I) -> T + Sync,
    ) -> Result<Vec<T>> {
        let mut done = Vec::with_capacity(items.len());
        for block in items.chunks(BLOCK) {
            monitor.step("reading phrases", done.len(), Some(items.len()))?;
            let translator = || Translator::new(&self.texts[0], &self.texts[1]);
            done.par_extend(block.par_iter().with_max_len(256).map_init(translator, &work));
        }
        Ok(done)
    }

    /// The entry of the source `words`, whose own translations are in `dictionary`. A phrase has none if it does
    /// not occur, and one word has none if the dictionary says all.
    pub fn entry(&self, translator: &mut Translator, words: &[u32], dictionary: &Sparse) -> Option<Entry> {
        if let [word] = *words {
            return self.word_entry(translator, word, dictionary);
        }
        let starts = self.texts[0].find(words);
        let phrase = Occurrences::new(&starts, words.len());
        (phrase.count > 0).then(|| self.phrase_entry(&phrase, translator.translate(&phrase)))
    }

    /// What a model keeps beside `dictionary`.
    pub fn phrases(&self, dictionary: &Sparse, monitor: &Monitor) -> Result<Phrases> {
        let source = &self.texts[0];
        let terms =
            source.terms((source.partners.len().isqrt() / STORED).max(2), 2, &source.function_words());
        let phrases = Vec::from_iter(terms.into_iter().map(|term| term.occurrences));
        let of_phrases =
            self.map(&phrases, monitor, |translator, it| self.phrase_entry(it, translator.translate(it)))?;
        let words = Vec::from_iter(0..dictionary.rows() as u32);
        let of_words =
            self.map(&words, monitor, |translator, &word| self.word_entry(translator, word, dictionary))?;

        let spell = |words: &[u32]| self.words[0].spell(words);
        let keys = phrases.iter().map(|phrase| spell(source.phrase(phrase)));
        let words =
            words.iter().zip(&of_words).filter_map(|(&word, entry)| Some((spell(&[word]), entry.as_ref()?)));
        Ok(Phrases::new(keys.zip(&of_phrases).chain(words)))
    }

    /// The entry of `phrase`, which has these `translations`.
    fn phrase_entry(&self, phrase: &Occurrences, translations: Vec<Translation>) -> Entry {
        // As for a word, one more occurrence is counted that has no translation.
        let seen = phrase.count as f32 / (phrase.count + 1) as f32;
        let wordings = translations.into_iter().map(|it| self.wording(&it, it.probability * seen));
        Entry { count: phrase.count as u64, translations: wordings.filter(|it| it.score > 0.0).collect() }
    }

    /// The row of `word` in `dictionary`, with the parts of a phrase joined, and their scores summed.
    fn word_entry(&self, translator: &mut Translator, word: u32, dictionary: &Sparse) -> Option<Entry> {
        let source = &self.texts[0];
        let count = self.words[0].counts[word as usize];
        if source.size(&[word]) > 1 {
            // One link says little of `alcohol-based`, which is a phrase in all but its spelling.
            let phrase = Occurrences::new(source.tokens_of(word), 1);
            let found = translator.translate(&phrase);
            if found.first().is_some_and(|best| best.words(&self.texts[1]).len() > 1) {
                return Some(Entry { count, ..self.phrase_entry(&phrase, found) });
            }
            return None;
        }
        if !self.has_room()[word as usize] {
            return None;
        }
        let mut wholes = translator.translate(&Occurrences::new(source.tokens_of(word), 1));
        // Any one sentence has a phrase that could be taken for a second choice.
        let mut ranks = 1..;
        wholes.retain(|whole| ranks.next() == Some(1) || whole.sightings.len() > 1);
        let words = |whole: &Translation| whole.words(&self.texts[1]);
        if wholes.iter().all(|whole| words(whole).len() == 1) {
            return None;
        }

        let mut sums = vec![0.0; wholes.len()];
        let mut translations = Vec::new();
        for (part, score) in entries(dictionary, word as usize) {
            let holder =
                wholes.iter().position(|it| words(it).contains(&part) && it.share >= EXPLAINED * score);
            match holder.filter(|&holder| words(&wholes[holder]).len() > 1) {
                Some(holder) => sums[holder] += score,
                None => translations.push(self.words[1].wording(part, score)),
            }
        }
        let phrases = wholes.iter().zip(sums).filter(|&(_, score)| score > 0.0);
        translations.extend(phrases.map(|(whole, score)| self.wording(whole, score)));
        translations.sort_by(|a, b| b.score.total_cmp(&a.score).then_with(|| a.text.cmp(&b.text)));
        Some(Entry { count, translations })
    }

    fn wording(&self, translation: &Translation, score: f32) -> Wording {
        match *translation.words(&self.texts[1]) {
            [word] => self.words[1].wording(word, score),
            ref words => {
                let occurrences =
                    Vec::from_iter(translation.sightings.iter().map(|[_, target]| target.clone()));
                let count = self.texts[1].find(words).len() as u64;
                Wording { text: self.written(1).usual(&occurrences), count, score }
            }
        }
    }
}
