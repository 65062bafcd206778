//! The probability that a sense is the counterpart of a concept.
//!
//! Each link gets a strength from the words, the glosses and the parts of speech. A sense stands for one
//! concept at most, so its links then compete, as do those of a concept.

use crosslsa_core::{Monitor, Result};
use crosslsa_index::ranking::{GLOSS, Predictor, WORDS};
use crosslsa_kernels::Hit;
use crosslsa_text::statistics::logistic;
use rayon::prelude::*;

use super::latent;
use super::members::{Member, probability};
use super::options::{HUBNESS, Weights};
use super::parameters::{BY_DICTIONARY, BY_MODEL, SenseWeights, weigh};
use super::parts_of_speech::{Parts, guess, part_of, prefix, stated, suffix};
use super::texts::Texts;

/// Added to the probability of a member, since a right sense may have a word that no dictionary gives.
const UNLISTED: f32 = 0.02;

/// Strengths are cut off here, so that the odds of one link cannot swallow those of its rivals in a sum.
const STRONGEST: f32 = 25.0;

/// Two lexicons, and what is known of their words. Arrays of two hold the source's part first.
pub struct Hybrid<'a> {
    pub texts: &'a [Texts<'a>; 2],
    pub members: &'a [Vec<Member>],
    pub predictors: [Predictor<'a>; 2],
    pub shares: Weights,
    pub monitor: &'a Monitor,
}

impl Hybrid<'_> {
    /// Sets the score of every hit in `lists`, which has a list for each concept.
    pub fn score(&self, lists: &mut [Vec<Hit>], hubness: f32) -> Result<()> {
        self.set_strengths(lists)?;
        self.add_parts_of_speech(lists);

        let claims = self.claims(lists);
        lists.par_iter_mut().enumerate().for_each(|(concept, hits)| {
            let weights = &self.weights(concept).calibration;
            let all_senses = hits.iter().map(odds).sum();
            for hit in hits {
                hit.score = logistic(weigh([
                    (weights.bias, 1.0),
                    (weights.strength, hit.score),
                    (weights.other_concepts, rivals(claims[hit.index as usize], hit) * hubness / HUBNESS),
                    (weights.other_senses, rivals(all_senses, hit)),
                ]));
            }
        });
        Ok(())
    }

    fn weights(&self, concept: usize) -> &'static SenseWeights {
        if self.members[concept].iter().any(|member| member.is_given) { &BY_DICTIONARY } else { &BY_MODEL }
    }

    /// Sets each score to the strength that all signs but the part of speech give.
    fn set_strengths(&self, lists: &mut [Vec<Hit>]) -> Result<()> {
        let [source, target] = self.texts;
        let (word_cosines, gloss_cosines) = (self.cosines(WORDS, lists)?, self.cosines(GLOSS, lists)?);
        let senses =
            Vec::from_iter(lists.iter().map(|hits| Vec::from_iter(hits.iter().map(|hit| hit.index))));
        let mut concepts = vec![Vec::new(); target.lexicon.senses.len()];
        for (concept, senses) in (0..).zip(&senses) {
            senses.iter().for_each(|&sense| concepts[sense as usize].push(concept));
        }
        let forward = self.predictors[0].evidence(&senses, self.monitor)?;
        let backward = self.predictors[1].evidence(&concepts, self.monitor)?;
        // A sense meets its concepts in the order in which they were listed for it.
        let mut met = vec![0; backward.len()];
        for (concept, hits) in lists.iter_mut().enumerate() {
            let weights = self.weights(concept);
            let length = (source.gloss_length(concept) as f32).ln_1p();
            for (place, hit) in hits.iter_mut().enumerate() {
                let sense = hit.index as usize;
                let (forward, backward) = (forward[concept][place], backward[sense][met[sense]]);
                met[sense] += 1;
                let member = probability(&self.members[concept], target.lemmas.of(sense));
                hit.score = weigh([
                    (weights.bias, 1.0),
                    (weights.member, (member + UNLISTED).ln()),
                    (weights.words, forward.words),
                    (weights.forward, forward.gloss),
                    (weights.backward, backward.gloss),
                    (weights.forward_echo, forward.echo),
                    (weights.backward_echo, backward.echo),
                    (weights.opening, forward.opening),
                    (weights.length, length),
                    (weights.latent_words, word_cosines[concept][place].score),
                    (weights.latent_gloss, gloss_cosines[concept][place].score),
                ]);
            }
        }
        Ok(())
    }

    /// `lists`, whose scores are 0, with the latent cosines of one `part` of the two senses if that has weight.
    fn cosines(&self, part: usize, lists: &[Vec<Hit>]) -> Result<Vec<Vec<Hit>>> {
        let mut lists = lists.to_vec();
        if self.shares.0[part] > 0.0 {
            let items = self.texts.each_ref().map(|texts| texts.folding(&self.shares));
            latent::score(items, part, &mut lists, self.monitor)?;
        }
        Ok(lists)
    }

    /// Where the target does not give a sense's part of speech, it is guessed from how its word and its gloss
    /// begin and end. The links so far tell what those go with.
    fn add_parts_of_speech(&self, lists: &mut [Vec<Hit>]) {
        let [concepts, senses] = self.texts.each_ref().map(|texts| &texts.lexicon.senses);
        let claims = self.claims(lists);
        let mut votes = vec![Parts::default(); senses.len()];
        for (concept, hits) in concepts.iter().zip(&*lists) {
            let Some(part) = part_of(concept) else { continue };
            for hit in hits {
                let sense = hit.index as usize;
                votes[sense][part] += (odds(hit) / (1.0 + claims[sense])) as f32;
            }
        }
        let opener = |text: &str| {
            text.split(|c: char| !c.is_alphanumeric()).find(|it| !it.is_empty()).unwrap_or("").to_lowercase()
        };
        let openers = Vec::from_iter(
            senses
                .iter()
                .map(|sense| [opener(sense.words.first().map_or("", String::as_str)), opener(&sense.gloss)]),
        );
        let cues = Vec::from_iter(openers.iter().map(|[word, gloss]| {
            [prefix(word, 2), suffix(word, 3), prefix(gloss, 2), suffix(gloss, 3), gloss.as_str()]
        }));
        let guesses = guess(&cues, &votes);
        for (concept, hits) in lists.iter_mut().enumerate() {
            let Some(part) = part_of(&concepts[concept]) else { continue };
            let weight = self.weights(concept).part_of_speech;
            for hit in hits {
                let sense = hit.index as usize;
                hit.score += weight * stated(&senses[sense]).unwrap_or(guesses[sense])[part];
            }
        }
    }

    /// For each sense, the sum of the odds of its links.
    fn claims(&self, lists: &[Vec<Hit>]) -> Vec<f64> {
        let mut claims = vec![0.0; self.texts[1].lexicon.senses.len()];
        lists.iter().flatten().for_each(|hit| claims[hit.index as usize] += odds(hit));
        claims
    }
}

fn odds(hit: &Hit) -> f64 {
    f64::from(hit.score.min(STRONGEST)).exp()
}

/// ln(1 + the odds of the rivals of `hit`), from the sum of theirs and its own.
fn rivals(all: f64, hit: &Hit) -> f32 {
    (all - odds(hit)).max(0.0).ln_1p() as f32
}
