//! One side of a linked corpus, in which any phrase can be found.

use std::ops::Range;

use crosslsa_kernels::prefetch;
use crosslsa_text::{Gap, WrittenSide, length};

use super::particles::{articles, may_follow, negators};
use crate::links::Partner;

/// The most occurrences of a phrase that are looked at.
pub const SAMPLE: usize = 20;
/// The most occurrences of a word from which the count of a phrase is estimated.
const PROBES: usize = 48;
/// A word with this share of the tokens is halfway to being a function word.
const COMMON: f32 = 0.003;
/// A word is expected to begin and end clauses as any other does, with the weight of this many sightings.
const PRIOR_SIGHTINGS: f32 = 2.0;
/// How much a link to a commoner word is doubted, if that word is often linked to nothing.
const LEFT_OVER: f32 = 5.0;
/// A negation reaches this many tokens ahead: `not yet been saved`.
const NEGATED: usize = 3;

/// Where a phrase, or a word, stands.
#[derive(Clone, Debug, Default)]
pub struct Occurrences {
    /// Its tokens.
    pub length: usize,
    /// How often it occurs.
    pub count: usize,
    /// The first token of some occurrences, from all over the text.
    pub sample: Vec<u32>,
}

impl Occurrences {
    /// Those of a phrase of `length` tokens that has these `starts`.
    pub fn new(starts: &[u32], length: usize) -> Self {
        Self { length, count: starts.len(), sample: spread(starts, SAMPLE).collect() }
    }

    /// The tokens of each occurrence in the sample.
    pub fn spans(&self) -> impl ExactSizeIterator<Item = Range<usize>> {
        self.sample.iter().map(|&start| start as usize..start as usize + self.length)
    }
}

/// Up to `most` of `all`, evenly spaced.
fn spread(all: &[u32], most: usize) -> impl ExactSizeIterator<Item = u32> {
    let taken = all.len().min(most);
    (0..taken).map(move |index| all[index * all.len() / taken])
}

/// How a word is used.
#[derive(Clone, Copy)]
pub struct Usage {
    /// From 0 for a rare word to nearly 1 for the commonest.
    pub common: f32,
    /// How much less often than other words it begins a clause, and ends one: a log ratio, 0 or more.
    pub shuns: [f32; 2],
    /// How surely its tokens are linked. It is low for a word that the other language does without.
    pub linked: f32,
    /// See [`length::letters`].
    pub letters: f32,
    /// Whether it means "not".
    pub negates: bool,
    /// Whether it is an article.
    pub is_article: bool,
    /// The words that its hyphens join, or 1.
    pub parts: u8,
}

impl Usage {
    /// The factor on a link from this word to `mate`, which is low if that is commoner and often has no link.
    #[inline]
    pub(super) fn trust(&self, mate: &Self) -> f32 {
        (1.0 - LEFT_OVER * (1.0 - mate.linked) * (mate.common - self.common).max(0.0)).max(0.0)
    }
}

/// A side with its links, and the tokens of each word.
pub struct Text {
    /// The tokens.
    pub side: WrittenSide,
    /// The partner of each.
    pub partners: Vec<Partner>,
    pub(super) usage: Vec<Usage>,
    /// Whether a negation may come after its word.
    pub(super) negation_follows: bool,
    /// The length of all of it.
    letters: f32,
    /// The tokens, sorted by word.
    by_word: Vec<u32>,
    /// Where those of each word start, and where the last end.
    starts: Vec<u32>,
}

impl Text {
    /// Indexes `side`, whose tokens have these `partners`.
    pub fn new(side: WrittenSide, partners: Vec<Partner>) -> Self {
        let words = &side.encoded.terms;
        let counts = side.encoded.counts();
        let mut starts = vec![0];
        counts.iter().for_each(|&count| starts.push(starts[starts.len() - 1] + count as u32));
        let mut next = starts.clone();
        let mut by_word = vec![0; words.len()];
        let mut at_edges = vec![[0u32; 2]; counts.len()];
        let mut links = vec![0.0; counts.len()];
        for (token, &word) in words.iter().enumerate() {
            let word = word as usize;
            by_word[next[word] as usize] = token as u32;
            next[word] += 1;
            links[word] += f64::from(partners[token].probability);
            at_edges[word][0] += u32::from(side.places[token].gap.parts());
            at_edges[word][1] += u32::from(side.places.get(token + 1).is_none_or(|next| next.gap.parts()));
        }

        let tokens = words.len().max(1) as f32;
        let usual = at_edges.iter().map(|edges| edges[0]).sum::<u32>().max(1) as f32 / tokens;
        let usage = side.encoded.vocabulary.iter().enumerate().map(|(index, word)| {
            let count = counts[index] as f32;
            let ratios = at_edges[index]
                .map(|seen| (usual * count + PRIOR_SIGHTINGS) / (seen as f32 + PRIOR_SIGHTINGS));
            Usage {
                linked: (links[index] as f32 + PRIOR_SIGHTINGS) / (count + PRIOR_SIGHTINGS),
                // In a very small text every word has a large share.
                common: count / (count + COMMON * tokens + 20.0),
                shuns: ratios.map(|ratio| if ratio > 1.0 { ratio.ln() } else { 0.0 }),
                letters: length::letters(word),
                negates: false,
                is_article: false,
                parts: 1 + word.bytes().filter(|&byte| byte == b'-').take(4).count() as u8,
            }
        });
        let mut usage = Vec::from_iter(usage);
        negators(&side.encoded).into_iter().for_each(|word| usage[word].negates = true);
        articles(&side.encoded).into_iter().for_each(|word| usage[word].is_article = true);
        let letters = counts.iter().zip(&usage).map(|(&count, it)| count as f64 * f64::from(it.letters));
        let negation_follows = may_follow(&side.encoded);
        Self {
            negation_follows,
            letters: letters.sum::<f64>().max(1.0) as f32,
            side,
            partners,
            usage,
            by_word,
            starts,
        }
    }

    /// The word of each of `tokens`.
    #[inline]
    pub fn words(&self, tokens: Range<usize>) -> &[u32] {
        &self.side.encoded.terms[tokens]
    }

    /// The words of the phrase that has these `occurrences`, of which there must be one.
    pub fn phrase(&self, occurrences: &Occurrences) -> &[u32] {
        &self.side.encoded.terms[occurrences.sample[0] as usize..][..occurrences.length]
    }

    /// How `word` is used.
    pub fn usage(&self, word: u32) -> Usage {
        self.usage[word as usize]
    }

    /// How the word of `token` is used.
    #[inline]
    pub(super) fn usage_at(&self, token: usize) -> &Usage {
        &self.usage[self.side.encoded.terms[token] as usize]
    }

    /// The probability that `token` translates something else than the tokens `own` of the `other` side.
    #[inline]
    pub(super) fn foreign(&self, token: usize, other: &Self, own: &Range<usize>) -> f32 {
        let Partner { token: partner, probability } = self.partners[token];
        if probability > 0.0 && own.contains(&(partner as usize)) {
            return 0.0;
        }
        let usage = self.usage_at(token);
        if usage.negates && other.is_negated(own) {
            return 1.0;
        }
        if probability == 0.0 {
            return 0.0;
        }
        // The aligner links what is left over: the `tidak` of `tidak valid` to the `is` of `is invalid`, and the
        // `perangkat` of `perangkat lunak` to the `the` of `the software`.
        let mate = other.usage_at(partner as usize);
        if usage.negates && !mate.negates && mate.common > 0.5 {
            return 0.0;
        }
        probability.min(1.0) * usage.trust(mate)
    }

    /// Whether a negation stands close to `tokens`, and not among them.
    fn is_negated(&self, tokens: &Range<usize>) -> bool {
        let negates = |token: usize| self.usage_at(token).negates;
        let before = self.around(tokens.start, NEGATED).start..tokens.start;
        let after = tokens.end..self.around(tokens.end - 1, 1).end;
        before.chain(after).any(negates) && !tokens.clone().any(negates)
    }

    /// The words of `phrase`, where each part of a hyphenated one counts.
    #[inline]
    pub fn size(&self, phrase: &[u32]) -> usize {
        phrase.iter().map(|&word| usize::from(self.usage(word).parts)).sum()
    }

    /// The length of `words` over that of the text, which is about the same for their translation.
    pub(super) fn share_of_letters(&self, words: &[u32]) -> f32 {
        words.iter().map(|&word| self.usage(word).letters).sum::<f32>() / self.letters
    }

    /// What stands before `token`, which may be the end of the text.
    #[inline]
    pub fn gap(&self, token: usize) -> Gap {
        self.side.places.get(token).map_or(Gap::Start, |place| place.gap)
    }

    /// Whether `token` is a part of a longer word, such as `I/O`.
    #[inline]
    pub fn is_tied(&self, token: usize) -> bool {
        self.gap(token) == Gap::Tie || self.gap(token + 1) == Gap::Tie
    }

    /// Asks for what is going to be read around `token`.
    #[inline]
    pub(super) fn fetch(&self, token: usize) {
        for token in [token.saturating_sub(4), token + 4] {
            prefetch(self.side.encoded.terms.as_ptr().wrapping_add(token));
            prefetch(self.side.places.as_ptr().wrapping_add(token));
            prefetch(self.partners.as_ptr().wrapping_add(token));
        }
    }

    /// The tokens of `word`, in order.
    #[inline]
    pub fn tokens_of(&self, word: u32) -> &[u32] {
        &self.by_word[self.starts[word as usize] as usize..self.starts[word as usize + 1] as usize]
    }

    /// The first token of each occurrence of `phrase`. Punctuation may stand inside only if it always does.
    pub fn find(&self, phrase: &[u32]) -> Vec<u32> {
        let (offset, tokens) = self.rarest(phrase);
        let within = |widest: Gap| {
            Vec::from_iter(tokens.iter().filter_map(|&token| self.start(phrase, offset, token, widest)))
        };
        let unbroken = within(Gap::Space);
        if unbroken.is_empty() { within(Gap::Break) } else { unbroken }
    }

    /// About how often `phrase` occurs.
    pub(super) fn estimate(&self, phrase: &[u32]) -> f32 {
        let (offset, tokens) = self.rarest(phrase);
        if phrase.len() == 1 {
            return tokens.len() as f32;
        }
        let probes = spread(tokens, PROBES);
        let weight = tokens.len() as f32 / probes.len() as f32;
        let terms = &self.side.encoded.terms;
        let spans = probes
            .filter_map(|token| terms.get((token as usize).checked_sub(offset)?..)?.get(..phrase.len()));
        // With no branch on what is read, many reads are under way at once.
        let differences = |words: &[u32]| words.iter().zip(phrase).fold(0, |bits, (a, b)| bits | (a ^ b));
        let hits: usize = spans.map(|words| usize::from(differences(words) == 0)).sum();
        weight * (hits as f32).max(0.5)
    }

    /// The offset in `phrase` of its rarest word, and that word's tokens.
    pub(super) fn rarest(&self, phrase: &[u32]) -> (usize, &[u32]) {
        let lists = phrase.iter().map(|&word| self.tokens_of(word)).enumerate();
        lists.min_by_key(|(_, tokens)| tokens.len()).unwrap_or_default()
    }

    /// The start of `phrase`, if `token` is at `offset` in an occurrence with no gap wider than `widest`.
    #[inline]
    fn start(&self, phrase: &[u32], offset: usize, token: u32, widest: Gap) -> Option<u32> {
        let start = (token as usize).checked_sub(offset)?;
        let words = self.side.encoded.terms.get(start..start + phrase.len())?;
        let is_there =
            words.iter().eq(phrase) && (start + 1..start + phrase.len()).all(|at| self.gap(at) <= widest);
        is_there.then_some(start as u32)
    }

    /// The strongest link of any of `tokens`, if they have one.
    pub fn anchor(&self, tokens: Range<usize>) -> Option<usize> {
        let links = self.partners[tokens.clone()].iter().zip(self.words(tokens));
        // The link of an article is more often to the wrong one of several.
        let trust = |(partner, &word): (&Partner, &u32)| {
            (partner.probability * (1.0 - self.usage[word as usize].common), partner.token)
        };
        let (trust, token) = links.map(trust).max_by(|a, b| a.0.total_cmp(&b.0))?;
        (trust > 0.0).then_some(token as usize)
    }

    /// The tokens of the segment of `token` that are within `reach` of it.
    pub(super) fn around(&self, token: usize, reach: usize) -> Range<usize> {
        let (first, last) = (token.saturating_sub(reach), token + reach + 1);
        let is_start = |token: &usize| self.gap(*token) == Gap::Start;
        (first..=token).rev().find(is_start).unwrap_or(first)
            ..(token + 1..last).find(is_start).unwrap_or(last)
    }
}
