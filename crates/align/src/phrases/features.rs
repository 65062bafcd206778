//! What speaks for a span as the translation of a phrase, and how much.

use std::ops::Range;

use crosslsa_text::Gap;

use super::text::Text;
use super::window::Window;

/// What the links say of a span, summed over the windows that hold it.
#[derive(Default)]
pub struct Sightings {
    /// The number of those windows.
    pub count: f32,
    /// The links of the phrase that end inside the span, and outside it.
    covered: f32,
    missed: f32,
    /// Its tokens that are linked to something else: those of common words, and of rare ones.
    foreign: [f32; 2],
    /// Its first and last tokens, if they are linked to nothing: common and rare.
    free_edges: [f32; 2],
    /// Its other tokens that are linked to nothing.
    free_inside: f32,
    /// Its ends that cut a hyphenated word, and that end a clause.
    cuts: f32,
    bounds: f32,
    /// The rare words beside it that nothing else explains: with no space between, and with one.
    left_out: [f32; 2],
    /// Any word that nothing else explains, before it and after it.
    free_beside: [f32; 2],
    /// The negations that nothing else explains: at its ends, and beside it.
    negations: [f32; 2],
}

impl Sightings {
    /// Adds the `span` of `window`, which is counted from the window's start.
    pub fn add(&mut self, window: &Window, span: Range<usize>, to: &Text) {
        let words = to.words(window.tokens.clone());
        let common = |offset: usize| to.usage[words[offset] as usize].common;
        let negates = |offset: usize, follows: bool| {
            to.usage(words[offset]).negates && (!follows || to.negation_follows)
        };
        let covered: f32 = window.own[span.clone()].iter().sum();
        self.count += 1.0;
        self.covered += covered;
        self.missed += window.linked - covered;
        for offset in span.clone() {
            let shares = [common(offset), 1.0 - common(offset)];
            let free = (1.0 - window.own[offset] - window.foreign[offset]).max(0.0);
            let is_edge = offset == span.start || offset + 1 == span.end;
            for (kind, share) in shares.into_iter().enumerate() {
                self.foreign[kind] += window.foreign[offset] * share;
                self.free_edges[kind] += if is_edge { free * share } else { 0.0 };
            }
            if is_edge && span.len() > 1 && negates(offset, offset > span.start) {
                self.negations[0] += 1.0 - window.foreign[offset];
            }
            self.free_inside += if is_edge { 0.0 } else { free };
        }
        for (edge, beyond) in [(span.start, span.start.wrapping_sub(1)), (span.end, span.end)] {
            let gap = to.gap(window.tokens.start + edge);
            self.cuts += f32::from(gap == Gap::Tie);
            self.bounds += f32::from(gap.parts());
            if !gap.parts() && beyond < words.len() {
                let free = 1.0 - window.foreign[beyond];
                self.left_out[usize::from(gap != Gap::Touch)] += free * (1.0 - common(beyond));
                self.free_beside[usize::from(beyond == span.end)] += free;
                self.negations[1] += if negates(beyond, beyond == span.end) { free } else { 0.0 };
            }
        }
    }
}

/// All that is known of a span and the phrase that it may translate.
pub struct Features<'a> {
    /// The words of the phrase and of the span.
    pub words: [&'a [u32]; 2],
    pub sightings: Sightings,
    /// The share of the phrase's occurrences that have the span, and of the span's that have the phrase.
    pub share: f32,
    pub reverse: f32,
    /// The share of the tokens of the span's rarest word that stand in it.
    pub cohesion: f32,
    /// Its votes, for each occurrence of the phrase.
    pub votes: f32,
}

impl Features<'_> {
    /// The harmonic mean of the two shares.
    pub fn dice(&self) -> f32 {
        2.0 * self.share * self.reverse / (self.share + self.reverse)
    }

    /// The mean probability that a token of the phrase is linked to the span.
    pub fn covered(&self) -> f32 {
        self.sightings.covered / self.sightings.count / self.words[0].len() as f32
    }

    /// The log of its odds against the other spans, less a constant.
    ///
    /// Each feature has four weights: for a word whose span is seen once, and very often, and the same for a
    /// phrase. They are a conditional logit, fitted to the development sets that `docs/words.md` names.
    pub fn log_odds(&self, from: &Text, to: &Text) -> f32 {
        let ([source, target], seen) = (self.words, &self.sightings);
        let mean = |sum: f32| sum / seen.count;
        let is_phrase = f32::from(target.len() > 1);
        // An article or a preposition at an end needs its like at that end of the phrase.
        let [first, last] = [[source[0], target[0]], [source[source.len() - 1], target[target.len() - 1]]]
            .map(|[source, target]| [from.usage[source as usize], to.usage[target as usize]]);
        let excess = |source: f32, target: f32| is_phrase * (target - source).max(0.0);
        let stretch = (to.share_of_letters(target) / from.share_of_letters(source)).ln();
        let features = [
            (self.covered(), [2.1, 2.6, 0.8, 1.0]),
            (mean(seen.missed), [-1.2, -0.5, -1.9, -1.8]),
            (mean(seen.foreign[0]), [-1.9, -1.9, -0.7, -1.2]),
            (mean(seen.foreign[1]), [-1.5, -1.0, -1.5, -0.6]),
            (mean(seen.free_edges[0]), [-0.6, -0.9, -1.1, -1.6]),
            (mean(seen.free_edges[1]), [1.0, 2.7, 0.4, 1.0]),
            (mean(seen.free_inside), [0.1, -0.1, 0.6, 1.5]),
            (mean(seen.cuts), [-1.5, -2.4, -0.6, -0.6]),
            (mean(seen.bounds), [0.0, -0.7, 0.6, 1.1]),
            (mean(seen.left_out[0]), [-0.3, -1.2, -1.3, -1.5]),
            (mean(seen.left_out[1]), [-0.3, -0.4, -0.4, -0.4]),
            (self.share, [-0.4, -0.3, -1.2, -1.3]),
            (self.share.ln(), [3.5, 4.3, 3.5, 4.1]),
            (self.reverse, [-3.5, -3.3, -1.4, -1.1]),
            (self.dice(), [2.9, 4.9, 1.7, 3.0]),
            (excess(first[0].common, first[1].common), [-0.2, -1.7, -1.5, -2.0]),
            (excess(first[0].shuns[0], first[1].shuns[0]), [-0.2, 0.0, -1.1, 0.2]),
            (excess(last[0].shuns[1], last[1].shuns[1]), [-1.2, -0.8, -1.5, -0.9]),
            (stretch.max(0.0), [-2.4, -1.2, -2.6, -2.6]),
            ((-stretch).max(0.0), [-0.8, -1.7, -1.8, -2.0]),
            (is_phrase, [-1.1, -0.2, 0.1, 0.5]),
            (target.len().saturating_sub(from.size(source)) as f32, [-0.5, 1.2, -0.5, 0.7]),
            (self.cohesion.ln(), [-0.6, -0.6, -0.5, -0.2]),
            (self.votes, [0.8, 0.1, 2.2, 1.9]),
            (mean(seen.negations[0]), [4.8, 4.7, 1.0, 1.5]),
            (mean(seen.negations[1]), [-1.6, -2.1, -0.4, -1.0]),
            (seen.free_beside.map(|sum| mean(sum).powi(3)).iter().sum(), [-0.4, -1.8, -0.4, -1.9]),
        ];
        let once = if from.size(source) == 1 { 0 } else { 2 };
        let often = (seen.count - 1.0) / (seen.count + 1.0);
        let weight = |weights: &[f32; 4]| (1.0 - often) * weights[once] + often * weights[once + 1];
        features.iter().map(|(value, weights)| value * weight(weights)).sum()
    }
}
