//! Choosing the translations of a phrase among the spans that its occurrences propose.

use std::ops::Range;

use super::features::{Features, Sightings};
use super::text::{Occurrences, SAMPLE, Text};
use super::window::Window;

/// The most proposals that are weighed.
const SHORTLIST: usize = 8;
/// Those with less than this share of the best one's votes are not.
const RIVAL: f32 = 0.16;

/// A set of windows, with a bit for each.
type Windows = u32;
const _: () = assert!(SAMPLE <= Windows::BITS as usize);

/// A translation of a phrase.
#[derive(Clone, Debug)]
pub struct Translation {
    /// The tokens of the phrase and of the translation, wherever the sample has them together. There is
    /// at least one such place.
    pub sightings: Vec<[Range<usize>; 2]>,
    /// That it is the best of the spans that were weighed.
    pub probability: f32,
    /// The share of the phrase's occurrences that have it.
    pub share: f32,
    /// The harmonic mean of that and the share of its own occurrences that have the phrase.
    pub dice: f32,
    /// The mean probability that a token of the phrase is linked to it.
    pub covered: f32,
}

impl Translation {
    /// Its words in the text `to`.
    pub fn words<'a>(&self, to: &'a Text) -> &'a [u32] {
        to.words(self.sightings[0][1].clone())
    }
}

/// A span, with the hash of its words and the votes for them.
struct Proposal {
    hash: u64,
    span: Range<usize>,
    votes: f32,
}

/// A proposal that was weighed.
struct Rival {
    span: Range<usize>,
    windows: Windows,
    log_odds: f32,
    share: f32,
    dice: f32,
    covered: f32,
}

/// Translates phrases of one side into the other. Each thread needs its own.
pub struct Translator<'a> {
    from: &'a Text,
    to: &'a Text,
    windows: Vec<Window>,
    spans: Vec<(Range<usize>, f32)>,
    proposals: Vec<Proposal>,
    rivals: Vec<Rival>,
}

impl<'a> Translator<'a> {
    /// From one side of a corpus to the other.
    pub fn new(from: &'a Text, to: &'a Text) -> Self {
        Self { from, to, windows: Vec::new(), spans: Vec::new(), proposals: Vec::new(), rivals: Vec::new() }
    }

    /// The translations of `phrase`, the best first. Each mostly stands where none before it does, so they
    /// are other wordings, and not parts of the first.
    pub fn translate(&mut self, phrase: &Occurrences) -> Vec<Translation> {
        self.windows.clear();
        phrase.spans().for_each(|span| self.from.fetch(span.start));
        for span in phrase.spans() {
            self.to.fetch(self.from.partners[span.start].token as usize);
        }
        self.windows.extend(phrase.spans().filter_map(|span| Window::open(self.from, span, self.to)));
        self.shortlist();
        let mut rivals = std::mem::take(&mut self.rivals);
        rivals.clear();
        rivals.extend(self.proposals.iter().map(|proposal| self.weigh(phrase, proposal)));
        rivals.sort_by(|a, b| b.log_odds.total_cmp(&a.log_odds));
        let odds = |rival: &Rival| (rival.log_odds - rivals[0].log_odds).exp();
        let total: f32 = rivals.iter().map(odds).sum();

        let mut translations = Vec::new();
        let mut explained: Windows = 0;
        for rival in &rivals {
            if 2 * (rival.windows & explained).count_ones() >= rival.windows.count_ones() {
                continue;
            }
            explained |= rival.windows;
            let words = self.to.words(rival.span.clone());
            let sightings = self.windows.iter().filter_map(|window| {
                let span = window.find(words, self.to)?;
                let first = window.tokens.start;
                Some([window.source.clone(), first + span.start..first + span.end])
            });
            translations.push(Translation {
                sightings: sightings.collect(),
                probability: odds(rival) / total,
                share: rival.share,
                dice: rival.dice,
                covered: rival.covered,
            });
        }
        self.rivals = rivals;
        translations
    }

    /// Leaves in `proposals` the spans whose words have the most votes.
    fn shortlist(&mut self) {
        self.proposals.clear();
        for window in &self.windows {
            window.propose(self.to, &mut self.spans);
            let proposal = |(span, votes): (Range<usize>, f32)| Proposal {
                hash: hash(self.to.words(span.clone())),
                span,
                votes,
            };
            self.proposals.extend(self.spans.drain(..).map(proposal));
        }
        self.proposals.sort_unstable_by_key(|proposal| proposal.hash);
        self.proposals.dedup_by(|copy, first| {
            let is_copy = copy.hash == first.hash;
            first.votes += if is_copy { copy.votes } else { 0.0 };
            is_copy
        });
        let most = self.proposals.iter().fold(0.0, |most, proposal| proposal.votes.max(most));
        self.proposals.retain(|proposal| proposal.votes >= RIVAL * most);
        self.proposals.sort_unstable_by(|a, b| b.votes.total_cmp(&a.votes));
        self.proposals.truncate(SHORTLIST);
    }

    fn weigh(&self, phrase: &Occurrences, proposal: &Proposal) -> Rival {
        let words = self.to.words(proposal.span.clone());
        let mut sightings = Sightings::default();
        let mut windows = 0;
        for (index, window) in self.windows.iter().enumerate() {
            if let Some(span) = window.find(words, self.to) {
                sightings.add(window, span, self.to);
                windows |= 1 << index;
            }
        }
        let sampled = phrase.sample.len() as f32;
        let share = sightings.count / sampled;
        let together = share * phrase.count as f32;
        let count = self.to.estimate(words).max(together);
        let features = Features {
            words: [self.from.words(self.windows[0].source.clone()), words],
            sightings,
            share,
            reverse: together / (count + 1.0),
            cohesion: (count / self.to.rarest(words).1.len() as f32).min(1.0),
            votes: proposal.votes / sampled,
        };
        let log_odds = features.log_odds(self.from, self.to);
        Rival {
            span: proposal.span.clone(),
            windows,
            log_odds,
            share,
            dice: features.dice(),
            covered: features.covered(),
        }
    }
}

/// The same on every run, so that ties always fall the same way.
fn hash(words: &[u32]) -> u64 {
    let mix =
        |hash: u64, &word: &u32| (hash.rotate_left(26) ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    words.iter().fold(1, mix)
}
