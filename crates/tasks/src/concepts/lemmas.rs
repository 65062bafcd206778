//! The words of a lexicon in their normal form, with the senses that each has.

use crosslsa_core::Result;
use crosslsa_corpus::lexicon::Lexicon;
use crosslsa_index::Postings;
use crosslsa_space::Pipeline;
use crosslsa_text::Vocabulary;

use crate::comparison::normalize;

/// One lemma in one sense.
#[derive(Clone, Copy)]
pub struct Use {
    pub lemma: u32,
    pub sense: u32,
    /// See [`Sense::attested`](crosslsa_corpus::lexicon::Sense::attested).
    pub is_attested: bool,
}

/// The lemmas of a lexicon. One may be a phrase.
pub struct Lemmas {
    pub vocabulary: Vocabulary,
    by_sense: Postings<Use>,
    by_lemma: Postings<Use>,
}

impl Lemmas {
    /// Normalises the words of `lexicon` with `words`.
    pub fn new(words: &Pipeline, lexicon: &Lexicon) -> Result<Self> {
        let written =
            Vec::from_iter(lexicon.senses.iter().flat_map(|sense| &sense.words).map(String::as_str));
        let normal = normalize(words, &lexicon.language, &written)?;
        let vocabulary = Vocabulary::union(normal.iter().map(String::as_str).filter(|word| !word.is_empty()));
        let mut normal = normal.iter();
        let mut last_sense = vec![None; vocabulary.len()];
        let mut uses = Vec::new();
        for (index, sense) in (0..).zip(&lexicon.senses) {
            for (word, normal) in sense.words.iter().zip(&mut normal) {
                if let Some(lemma) = vocabulary.index(normal)
                    && last_sense[lemma].replace(index) != Some(index)
                {
                    let is_attested = sense.attested.contains(word);
                    uses.push(Use { lemma: lemma as u32, sense: index, is_attested });
                }
            }
        }
        Ok(Self {
            by_sense: Postings::new(lexicon.senses.len(), uses.iter().map(|&it| (it.sense as usize, it))),
            by_lemma: Postings::new(vocabulary.len(), uses.iter().map(|&it| (it.lemma as usize, it))),
            vocabulary,
        })
    }

    /// The distinct lemmas of `sense`, in the lexicon's order.
    pub fn of(&self, sense: usize) -> &[Use] {
        self.by_sense.of(sense)
    }

    /// The senses of `lemma`, ascending.
    pub fn senses(&self, lemma: u32) -> &[Use] {
        self.by_lemma.of(lemma as usize)
    }
}
