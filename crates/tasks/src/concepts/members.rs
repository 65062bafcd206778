//! Which translations of a concept's words are words for the concept itself.
//!
//! A dictionary translates a word, in any of its senses. What tells which sense is meant: several words of
//! the concept agree on the translation; the word has few senses, or this is a common one; the part of speech
//! fits; and the concept's neighbours have that translation too. Two logistic regressions weigh these.

use std::array::from_fn;

use crosslsa_align::lexicon::Glossary;
use crosslsa_corpus::lexicon::{Lexicon, Relation, Sense};
use crosslsa_text::Tally;
use crosslsa_text::statistics::logistic;
use rayon::prelude::*;

use super::lemmas::{Lemmas, Use};
use super::parameters::{PARTS, WORDS, weigh};
use super::parts_of_speech::{Parts, guess, part_of, prefix, shares, suffix};
use super::translations::{Learnt, Translation, translations};

/// An attested sense counts as this many others towards its word's usual part of speech.
const ATTESTED: f32 = 3.0;

/// Added to the share of each part of speech, since a lexicon may lack some senses of a word.
const UNLISTED: f32 = 0.03;

/// The words of a neighbour that are looked at.
const NEIGHBOUR_WORDS: usize = 8;

/// A lemma of the target that may be a word for a concept.
#[derive(Clone, Copy)]
pub struct Member {
    pub lemma: u32,
    /// Whether the dictionary has it for a word of the concept.
    pub is_given: bool,
    /// That it is one.
    pub probability: f32,
}

/// The probability of the likeliest of `members` that is among `words`, or 0.
pub fn probability(members: &[Member], words: &[Use]) -> f32 {
    let found = words.iter().filter_map(|word| members.binary_search_by_key(&word.lemma, |it| it.lemma).ok());
    found.map(|at| members[at].probability).fold(0.0, f32::max)
}

/// The lemmas of two lexicons, and what translates them. Arrays of two hold the source's part first.
pub struct Dictionaries<'a> {
    pub source: &'a Lexicon,
    pub neighbours: &'a [Vec<(u32, f32)>],
    pub lemmas: [&'a Lemmas; 2],
    pub glossaries: &'a [Glossary<'a>; 2],
    pub learnt: Learnt<'a>,
}

/// What is known of each lemma, whichever concept is asked about.
struct Facts {
    /// Of each source lemma.
    translations: Vec<Vec<Translation>>,
    /// The share of each part of speech among the senses of each source lemma.
    usual: Vec<Option<Parts>>,
    /// What the spelling of each target lemma says of its part of speech.
    guesses: Vec<Parts>,
}

/// A word of a concept, and one of its translations.
struct Path {
    word: Use,
    translation: Translation,
}

/// What is known of a concept, whichever member is asked about.
struct Concept<'a> {
    sense: &'a Sense,
    first_lemma: u32,
    /// How many of its words the dictionary has.
    in_dictionary: usize,
    /// The given and the learnt translations of its neighbours.
    nearby: &'a [Tally; 2],
}

impl Dictionaries<'_> {
    /// The possible words of each concept, by ascending lemma.
    pub fn members(&self) -> Vec<Vec<Member>> {
        let facts = self.facts();
        let room = || from_fn(|_| Tally::new(self.lemmas[1].vocabulary.len()));
        let concepts = (0..self.source.senses.len()).into_par_iter().with_min_len(1024);
        concepts.map_init(room, |nearby, concept| self.of_concept(concept, &facts, nearby)).collect()
    }

    fn facts(&self) -> Facts {
        let [source, target] = self.lemmas;
        let translations =
            translations([&source.vocabulary, &target.vocabulary], &self.glossaries[0], self.learnt);
        let usual = Vec::from_iter((0..source.vocabulary.len() as u32).map(|lemma| self.usual_parts(lemma)));
        // A target lemma has a part of speech that all the words which it translates can have.
        let mut votes = vec![None::<Parts>; target.vocabulary.len()];
        for (translations, usual) in translations.iter().zip(&usual) {
            let Some(usual) = usual else { continue };
            for translation in translations.iter().filter(|it| it.is_suggested()) {
                let votes = votes[translation.lemma as usize].get_or_insert([1.0; 4]);
                *votes = shares(from_fn(|part| votes[part].max(1e-6) * (usual[part] + UNLISTED)));
            }
        }
        let votes = Vec::from_iter(votes.into_iter().map(Option::unwrap_or_default));
        let cues = Vec::from_iter(target.vocabulary.iter().map(|lemma| {
            let (word, opener) = lemma.split_once(' ').map_or((lemma, ""), |(first, _)| (first, first));
            [prefix(word, 2), prefix(word, 3), suffix(word, 2), suffix(word, 3), opener]
        }));
        Facts { translations, usual, guesses: guess(&cues, &votes) }
    }

    fn usual_parts(&self, lemma: u32) -> Option<Parts> {
        let mut counts = None::<Parts>;
        for usage in self.lemmas[0].senses(lemma) {
            if let Some(part) = part_of(&self.source.senses[usage.sense as usize]) {
                counts.get_or_insert_default()[part] += if usage.is_attested { ATTESTED } else { 1.0 };
            }
        }
        counts.map(shares)
    }

    fn of_concept(&self, concept: usize, facts: &Facts, nearby: &mut [Tally; 2]) -> Vec<Member> {
        let words = self.lemmas[0].of(concept);
        let mut paths: Vec<Path> = Vec::new();
        for &word in words {
            paths.extend(
                facts.translations[word.lemma as usize].iter().map(|&translation| Path { word, translation }),
            );
        }
        if !paths.iter().any(|path| path.translation.is_suggested()) {
            return Vec::new();
        }
        paths.sort_by_key(|path| path.translation.lemma);
        self.translate_neighbours(concept, facts, nearby);
        let concept = Concept {
            sense: &self.source.senses[concept],
            first_lemma: words[0].lemma,
            in_dictionary: words.iter().filter(|word| self.given_count(word) > 0).count(),
            nearby,
        };
        let by_lemma = paths.chunk_by(|a, b| a.translation.lemma == b.translation.lemma);
        by_lemma.filter_map(|paths| self.member(&concept, paths, facts)).collect()
    }

    /// Sums the given, and the learnt, translations of the words that only the neighbours of `concept` have.
    fn translate_neighbours(&self, concept: usize, facts: &Facts, [given, learnt]: &mut [Tally; 2]) {
        given.clear();
        learnt.clear();
        let own = self.lemmas[0].of(concept);
        for &(neighbour, _) in &self.neighbours[concept] {
            for other in self.lemmas[0].of(neighbour as usize).iter().take(NEIGHBOUR_WORDS) {
                if own.iter().all(|word| word.lemma != other.lemma) {
                    let translations = facts.translations[other.lemma as usize].iter();
                    given.add(translations.clone().map(|it| (it.lemma, f32::from(it.is_given))));
                    learnt.add(translations.map(|it| (it.lemma, it.learnt)));
                }
            }
        }
    }

    /// The lemma that all of `paths` lead to, unless none of them is strong enough to suggest it.
    fn member(&self, concept: &Concept, paths: &[Path], facts: &Facts) -> Option<Member> {
        let lemma = paths[0].translation.lemma;
        let spelling = self.lemmas[1].vocabulary.term(lemma as usize);
        let agreeing = paths.iter().filter(|path| path.translation.is_given).count();
        let is_given = agreeing > 0;
        // The words that it translates: by the dictionary, or else by the model.
        let sources = paths
            .iter()
            .filter(|path| if is_given { path.translation.is_given } else { path.translation.is_suggested() })
            .map(|path| &path.word);
        let polysemy = ln(sources.clone().map(|word| self.lemmas[0].senses(word.lemma).len()).min()?);
        let alternatives = sources.clone().map(|word| self.given_count(word)).min()?;
        let learnt = paths.iter().map(|path| path.translation.learnt).filter(|&score| score > 0.0);
        let is_in_corpus = |word: &Use| self.learnt.has(self.spelling(word));
        let is_copy = sources.clone().any(|word| self.spelling(word) == spelling);

        let Concept { sense, nearby, .. } = *concept;
        let (is_noun, is_verb) = (sense.part_of_speech == Some('n'), sense.part_of_speech == Some('v'));
        let has_part = part_of(sense).map_or(1.0, |part| {
            let usual = sources.clone().filter_map(|word| facts.usual[word.lemma as usize]);
            logistic(weigh([
                (PARTS.bias, 1.0),
                (PARTS.spelling, facts.guesses[lemma as usize][part]),
                (PARTS.usual, usual.map(|shares| shares[part]).fold(0.01, f32::max).ln()),
                (PARTS.noun, is_noun.into()),
                (PARTS.verb, is_verb.into()),
            ]))
        });
        let log_odds = weigh([
            (WORDS.bias, 1.0),
            (WORDS.given, is_given.into()),
            (WORDS.agreement, ln(agreeing)),
            (WORDS.learnt_agreement, ln(1 + learnt.clone().count()) * polysemy),
            (WORDS.learnt, learnt.fold(0.0, f32::max).sqrt()),
            (WORDS.dissent, ln(1 + concept.in_dictionary - agreeing)),
            (WORDS.first, sources.clone().any(|word| word.lemma == concept.first_lemma).into()),
            (WORDS.polysemy, polysemy),
            (WORDS.attested, sources.clone().any(|word| word.is_attested).into()),
            (WORDS.alternatives, ln(alternatives)),
            (WORDS.other_sources, ln(1 + self.glossaries[1].given(spelling).len() - agreeing)),
            (WORDS.noun, is_noun.into()),
            (WORDS.verb, is_verb.into()),
            (WORDS.common_noun, (is_noun && sources.clone().any(is_in_corpus)).into()),
            (WORDS.name, (is_copy && sense.relations.iter().any(Relation::is_instance)).into()),
            (WORDS.copy, (is_copy && !is_given).into()),
            (WORDS.phrase, spelling.contains(' ').into()),
            (WORDS.neighbour, (nearby[0].get(lemma) > 0.0).into()),
            (WORDS.learnt_neighbour, nearby[1].get(lemma).min(1.0).sqrt()),
            (WORDS.relations, ln(1 + sense.relations.len())),
        ]);
        Some(Member { lemma, is_given, probability: has_part * logistic(log_odds) })
    }

    fn spelling(&self, word: &Use) -> &str {
        self.lemmas[0].vocabulary.term(word.lemma as usize)
    }

    fn given_count(&self, word: &Use) -> usize {
        self.glossaries[0].given(self.spelling(word)).len()
    }
}

/// The logarithm of `count`, or 0 for none.
fn ln(count: usize) -> f32 {
    (count.max(1) as f32).ln()
}
