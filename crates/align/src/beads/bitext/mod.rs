//! Two running texts: whether any part of one translates a part of the other, and which.

mod units;

use std::ops::Range;

use crosslsa_core::{Monitor, Result};
use crosslsa_text::repeats::Role;
use crosslsa_text::rows::stack;
use crosslsa_text::spelling::{Key, keys};
use crosslsa_text::{RunningText, on_both};
use foldhash::HashMap;

pub use self::units::Sentence;
use super::rounds::Rounds;
use super::side::Side;
use super::{Bead, Parameters, rough};

/// Words of fewer letters sound alike by accident.
const SHORTEST_NAME: f32 = 5.0;
/// The rounds of alignment. More would mend single beads, which changes no measure of the whole.
const ROUNDS: usize = 2;
/// One is enough if it leaves so little without a firm counterpart.
const ENOUGH: f32 = 0.9;

/// Two texts cut into sentences. Probes come from the one with fewer, which is put first, so that the
/// order in which they are given changes nothing.
pub struct Bitext<'a> {
    /// The texts.
    pub texts: [&'a RunningText; 2],
    /// The role of each of their tokens.
    pub roles: [Vec<Role>; 2],
    /// The sentences of each.
    pub sentences: [Vec<Sentence>; 2],
    /// Whether the texts were given the other way round.
    pub swapped: bool,
    seed: u64,
}

impl<'a> Bitext<'a> {
    /// A text without a word has no sentences, and matches nothing. `seed` draws the decoys.
    pub fn new(mut texts: [&'a RunningText; 2], seed: u64) -> Self {
        let mut roles = RunningText::roles(texts);
        let mut sentences = units::sentences(texts, &roles);
        let swapped = (sentences[0].len(), &texts[0].text) > (sentences[1].len(), &texts[1].text);
        if swapped {
            texts.reverse();
            roles.reverse();
            sentences.reverse();
        }
        Self { texts, roles, sentences, swapped, seed }
    }

    /// Searches by lengths, closing marks and spellings alone. Returns how often chance gives as good a match
    /// as the best, and the rough beads of the matches that are significant at `alpha`.
    pub fn search(&self, alpha: f64) -> (f64, Vec<Bead>) {
        let mut numbers = HashMap::default();
        let keys = on_both(|side| spellings(self.texts[side])).map(|keys| {
            let mut number = |key: Key| {
                let new = numbers.len() as u32;
                *numbers.entry(key).or_insert(new)
            };
            Vec::from_iter(keys.into_iter().map(|key| key.map(&mut number)))
        });
        let holdings = on_both(|side| {
            let row = |sentence: &Sentence| {
                let tokens = sentence.tokens.clone().filter(|&token| self.roles[side][token] == Role::Text);
                let mut row = Vec::from_iter(
                    tokens.filter_map(|token| keys[side][self.texts[side].side.terms[token] as usize]),
                );
                row.sort_unstable();
                row.dedup();
                row.into_iter().map(|key| (key, 1.0))
            };
            stack(self.sentences[side].iter().map(row), numbers.len())
        });
        let sentences = [&self.sentences[0][..], &self.sentences[1]];
        let (p_value, chains) =
            rough::find(sentences, &holdings, rough::KEPT_SPELLING, None, alpha, self.seed);
        let probability = Parameters::default().firm;
        let beads = chains.into_iter().flatten().filter(|bead| bead.score > 0.0);
        (p_value, beads.map(|bead| Bead { sentences: bead.sentences, probability }).collect())
    }

    /// The beads of translated sentences, in the order of the first text. They are looked for near the `rough`
    /// ones first, or else near the diagonal.
    pub fn align(&self, rough: Vec<Bead>, monitor: &Monitor) -> Result<Vec<Bead>> {
        if self.sentences.iter().any(Vec::is_empty) {
            return Ok(Vec::new());
        }
        let parameters = Parameters {
            rounds: if rough.is_empty() { 2 * ROUNDS } else { ROUNDS },
            enough: ENOUGH,
            ..Parameters::default()
        };
        let sides = on_both(|side| self.side(side, &parameters));
        let documents = vec![sides.each_ref().map(|side| 0..side.len())];
        let mut beads = Rounds::new(sides, documents, None, &parameters, self.seed, monitor)
            .align(Some(vec![rough]))?
            .concat();
        let is_copy =
            |bead: &Bead| self.sentences[0][bead.sentences[0].clone()].iter().all(|it| it.role == Role::Copy);
        beads.retain(|bead| bead.is_pair() && !is_copy(bead));
        Ok(beads)
    }

    /// The tokens of a run of sentences of each text.
    pub fn tokens(&self, sentences: [Range<usize>; 2]) -> [Range<usize>; 2] {
        [0, 1].map(|side| {
            let run = &self.sentences[side][sentences[side].clone()];
            run[0].tokens.start..run[run.len() - 1].tokens.end
        })
    }

    fn side(&self, side: usize, parameters: &Parameters) -> Side {
        let running = self.texts[side];
        // How the text is wrapped must change nothing.
        let text = running.text.replace('\n', " ");
        let start = |token: usize| running.tokens.get(token).map_or(text.len(), |token| token.span.start);
        let mut words = running.side.clone();
        words.offsets.truncate(1);
        let mut texts = Vec::new();
        let mut spans = Vec::new();
        for Sentence { tokens, .. } in &self.sentences[side] {
            let first = start(tokens.start);
            let own = &running.tokens[tokens.clone()];
            texts.push(&text[first..start(tokens.end).max(running.bytes(tokens.clone()).end)]);
            spans.extend(own.iter().map(|token| token.span.start - first..token.span.end - first));
            words.offsets.push(tokens.end);
        }
        Side::new(&texts, words, &spans, &self.roles[side], parameters)
    }
}

/// For each word that is a number or may be a name, what it shares with its translation.
fn spellings(text: &RunningText) -> Vec<Option<Key>> {
    let spelling = |(word, &letters): (&str, &f32)| match keys(word).next()? {
        key @ Key::Digits(_) => Some(key),
        key @ Key::Sound(_) if letters >= SHORTEST_NAME => Some(key),
        _ => None,
    };
    text.side.vocabulary.iter().zip(&text.word_letters).map(spelling).collect()
}

#[cfg(test)]
mod tests {
    use crosslsa_core::{Component, Language, Spec, Tokenizer, Tokens};
    use crosslsa_text::Analyzer;

    use super::*;

    struct Spaces;

    impl Tokenizer for Spaces {
        fn tokenize(&self, _: &Language, texts: &[&str], tokens: &mut Tokens) -> Result<()> {
            for text in texts {
                text.split_whitespace().for_each(|word| tokens.push(word));
                tokens.end_text();
            }
            Ok(())
        }
    }

    #[test]
    fn a_text_without_words_matches_nothing() {
        let component = Component::<dyn Tokenizer>::new("spaces", "", |_| Ok(Box::new(Spaces)));
        let analyzer = Analyzer::new(&component.build(&Spec::named("spaces")).unwrap(), "en");
        let monitor = Monitor::default();
        let [empty, full] = [" ", "It rained. We left."]
            .map(|text| RunningText::new(&[("", text)], &analyzer, &monitor).unwrap());
        for texts in [[&empty, &full], [&full, &empty], [&empty, &empty]] {
            let bitext = Bitext::new(texts, 0);
            assert_eq!(bitext.search(0.01), (1.0, Vec::new()));
            assert!(bitext.align(Vec::new(), &monitor).unwrap().is_empty());
        }
    }
}
