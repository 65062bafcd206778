//! The stretch of the other side in which one occurrence of a phrase is translated.

use std::ops::Range;

use super::text::Text;

/// The tokens of a window.
const WIDTH: usize = 25;
/// A translation has at most this many tokens more than twice those of its phrase, and as many beyond its links.
const SPARE: usize = 3;
/// A link is too faint to matter below this share of what a span must hold.
const FAINT: f32 = 0.2;
/// What a span loses for a token that is linked to something else, and for any token that is not linked to the phrase.
const FOREIGN: f32 = 0.6;
const UNLINKED: f32 = 0.15;
/// Spans that fit so much worse than the best are not proposed.
const SLACK: f32 = 0.8;

/// Some tokens around the strongest link of an occurrence.
pub struct Window {
    /// Those of the occurrence.
    pub source: Range<usize>,
    pub tokens: Range<usize>,
    /// For each, the probability that it is linked to the occurrence.
    pub own: [f32; WIDTH],
    /// The probability that it is linked to something else.
    pub foreign: [f32; WIDTH],
    /// The sum of `own`.
    pub linked: f32,
    /// The most tokens in a translation.
    longest: usize,
    /// Whether it may begin with an article.
    takes_article: bool,
}

impl Window {
    /// The window in `to` of the tokens `source` of `from`, if they have any link.
    pub fn open(from: &Text, source: Range<usize>, to: &Text) -> Option<Self> {
        let size = from.size(from.words(source.clone()));
        let reach = (3 * size + 1).min(WIDTH / 2);
        let anchor = from.anchor(source.clone())?;
        let tokens = to.around(anchor, reach);
        let (mut own, mut foreign) = ([0.0; WIDTH], [0.0; WIDTH]);
        for (offset, token) in tokens.clone().enumerate() {
            let partner = to.partners[token];
            own[offset] = if source.contains(&(partner.token as usize)) { partner.probability } else { 0.0 };
            foreign[offset] = to.foreign(token, from, &source);
        }
        for partner in from.partners[source.clone()].iter().filter(|it| tokens.contains(&(it.token as usize)))
        {
            let own = &mut own[partner.token as usize - tokens.start];
            *own = own.max(partner.probability);
        }
        let linked = own[..tokens.len()].iter().sum();
        let takes_article = from.usage_at(source.start).is_article;
        Some(Self { source, tokens, own, foreign, linked, longest: 2 * size + SPARE, takes_article })
    }

    /// Adds to `spans` those that fit the links, each with a weight that is 1 for the best.
    pub fn propose(&self, to: &Text, spans: &mut Vec<(Range<usize>, f32)>) {
        let (first, width) = (self.tokens.start, self.tokens.len());
        let least = 0.5 * self.own[..width].iter().fold(0.0, |most, &own| own.max(most));
        let mut best = f32::MIN;
        spans.clear();
        let is_linked = |own: &f32| *own >= FAINT * least;
        let linked =
            self.own[..width].iter().position(is_linked).zip(self.own[..width].iter().rposition(is_linked));
        let Some((first_linked, last_linked)) = linked else { return };
        let end = width.min(last_linked + 1 + SPARE);
        for start in first_linked.saturating_sub(SPARE)..=last_linked {
            let (mut fit, mut linked) = (0.0, 0.0);
            let is_barred = to.usage_at(first + start).is_article && !self.takes_article;
            for last in start..end.min(start + if is_barred { 1 } else { self.longest }) {
                if last > start && to.gap(first + last).parts() {
                    break;
                }
                linked += self.own[last];
                fit += self.own[last] - FOREIGN * self.foreign[last] - UNLINKED * (1.0 - self.own[last]);
                if linked >= least && fit > best - SLACK {
                    best = best.max(fit);
                    spans.push((first + start..first + last + 1, fit));
                }
            }
        }
        spans.retain_mut(|(_, fit)| {
            *fit = 1.0 - (best - *fit) / SLACK;
            *fit > 0.0
        });
    }

    /// Where `phrase` stands in the window, counted from its start. Of several places, it is the most linked.
    #[inline]
    pub fn find(&self, phrase: &[u32], to: &Text) -> Option<Range<usize>> {
        let spans = to.words(self.tokens.clone()).windows(phrase.len()).enumerate();
        let spans = spans.filter(|(_, words)| words[0] == phrase[0] && words.iter().eq(phrase));
        let spans = spans.map(|(start, _)| start..start + phrase.len());
        let is_unbroken = |span: &Range<usize>| {
            (span.start + 1..span.end).all(|offset| !to.gap(self.tokens.start + offset).parts())
        };
        let linked = |span: &Range<usize>| self.own[span.clone()].iter().sum::<f32>();
        spans.filter(is_unbroken).max_by(|a, b| linked(a).total_cmp(&linked(b)))
    }
}
