//! From texts in memory to terms, by whichever tokenizer was chosen.

use std::mem::take;
use std::ops::Range;

use crosslsa_core::{Instance, Language, Monitor, Result, Tokenizer, Tokens};
use rayon::prelude::*;

use crate::repeats::Role;
use crate::{EncodedSide, Interner, Place, Vocabulary, WrittenSide, ceil_char_boundary};

/// The text in one call of a tokenizer: little enough for its tokens to stay in cache.
const BATCH_BYTES: usize = 1 << 17;

/// A tokenizer for one language.
#[derive(Clone, Debug)]
pub struct Analyzer {
    /// Cuts text into tokens.
    pub tokenizer: Instance<dyn Tokenizer>,
    /// The language, with its stop words.
    pub language: Language,
}

/// What one thread makes of its share of the texts.
#[derive(Default)]
struct Share {
    ends: Vec<usize>,
    terms: Vec<u32>,
    spans: Vec<Range<usize>>,
    places: Vec<Place>,
}

/// What is kept of each token beside its term.
#[derive(Clone, Copy, PartialEq)]
enum Detail {
    Nothing,
    Span,
    Place,
}

impl Analyzer {
    /// `tokenizer` for the language `tag`, with no stop words.
    pub fn new(tokenizer: &Instance<dyn Tokenizer>, tag: &str) -> Self {
        Self { tokenizer: tokenizer.clone(), language: Language::new(tag) }
    }

    /// The tokens of `texts`.
    pub fn tokens(&self, texts: &[&str]) -> Result<Tokens> {
        let mut tokens = Tokens::default();
        tokenize(&self.tokenizer, &self.language, texts, &mut tokens)?;
        Ok(tokens)
    }

    /// `texts` as terms, a segment for each.
    pub fn encode(&self, texts: &[impl AsRef<str>], monitor: &Monitor) -> Result<EncodedSide> {
        Ok(self.run(&Vec::from_iter(texts.iter().map(AsRef::as_ref)), Detail::Nothing, monitor)?.0)
    }

    /// As [`encode`](Self::encode), with the bytes of its own text that each token was made from. Where a
    /// tokenizer does not say, its tokens share their text evenly.
    pub fn locate(
        &self,
        texts: &[impl AsRef<str>],
        monitor: &Monitor,
    ) -> Result<(EncodedSide, Vec<Range<usize>>)> {
        let (side, all) =
            self.run(&Vec::from_iter(texts.iter().map(AsRef::as_ref)), Detail::Span, monitor)?;
        Ok((side, all.spans))
    }

    /// As [`encode`](Self::encode), with what it takes to find phrases and to quote them.
    pub fn encode_written(&self, texts: &[impl AsRef<str>], monitor: &Monitor) -> Result<WrittenSide> {
        let texts = Vec::from_iter(texts.iter().map(AsRef::as_ref));
        let (encoded, all) = self.run(&texts, Detail::Place, monitor)?;
        Ok(WrittenSide { encoded, places: all.places })
    }

    /// Each text with only the tokens whose role is [`Role::Text`], and the marks that follow those.
    pub fn without(&self, texts: &[(&str, &[Role])]) -> Result<Vec<String>> {
        let mut tokens = Tokens::with_spans();
        tokenize(&self.tokenizer, &self.language, &Vec::from_iter(texts.iter().map(|it| it.0)), &mut tokens)?;
        let mut cuts = Vec::with_capacity(texts.len());
        let mut spans = Vec::new();
        for (index, &(text, roles)) in texts.iter().enumerate() {
            let first = spans.len();
            self.add_spans(&tokens, first..first + tokens.of(index).len(), text, &mut spans)?;
            let ends = spans[first..].iter().skip(1).map(|next| next.start).chain([text.len()]);
            let mut cut = String::new();
            let mut start = 0;
            for (end, &role) in ends.zip(roles) {
                if role == Role::Text {
                    cut.push_str(&text[start..end]);
                }
                start = end;
            }
            cuts.push(cut);
        }
        Ok(cuts)
    }

    /// The side, and a share that has the `detail` of all its tokens.
    fn run(&self, texts: &[&str], detail: Detail, monitor: &Monitor) -> Result<(EncodedSide, Share)> {
        let bytes: usize = texts.iter().map(|text| text.len() + 1).sum();
        let shares = batches(texts, bytes.div_ceil(rayon::current_num_threads()).max(BATCH_BYTES));
        let shares = shares.into_par_iter().map(|texts| self.read(texts, detail, monitor));
        let (interners, mut shares): (Vec<_>, Vec<_>) =
            shares.collect::<Result<Vec<_>>>()?.into_iter().unzip();
        let (vocabulary, renumberings) = Vocabulary::merge(interners);
        shares.par_iter_mut().zip(renumberings).for_each(|(share, renumbering)| {
            share.terms.iter_mut().for_each(|term| *term = renumbering[*term as usize]);
        });

        let mut shares = shares.into_iter();
        let mut all = shares.next().unwrap_or_default();
        for share in shares {
            all.ends.extend(share.ends.iter().map(|end| all.terms.len() + end));
            all.terms.extend(share.terms);
            all.spans.extend(share.spans);
            all.places.extend(share.places);
        }
        all.ends.insert(0, 0);
        let (offsets, terms) = (take(&mut all.ends), take(&mut all.terms));
        Ok((EncodedSide { language: self.language.clone(), vocabulary, offsets, terms }, all))
    }

    fn read(&self, texts: &[&str], detail: Detail, monitor: &Monitor) -> Result<(Interner, Share)> {
        let mut tokens = if detail == Detail::Nothing { Tokens::default() } else { Tokens::with_spans() };
        let mut interner = Interner::default();
        let mut share = Share::default();
        for batch in batches(texts, BATCH_BYTES) {
            monitor.step("reading", share.ends.len(), Some(texts.len()))?;
            tokenize(&self.tokenizer, &self.language, batch, &mut tokens)?;
            let first = share.terms.len();
            for (index, text) in batch.iter().enumerate() {
                let start = share.terms.len() - first;
                share.terms.extend(tokens.of(index).map(|term| interner.intern(term)));
                share.ends.push(share.terms.len());
                let own = start..share.terms.len() - first;
                if tokens.wants_spans() {
                    self.add_spans(&tokens, own, text, &mut share.spans)?;
                }
                if detail == Detail::Place {
                    share.places.extend(Place::all(text, &share.spans, tokens.spans().is_some()));
                    share.spans.clear();
                }
            }
        }
        Ok((interner, share))
    }

    /// Adds to `spans` those of the tokens `own`, which are the tokens of `text`.
    fn add_spans(
        &self,
        tokens: &Tokens,
        own: Range<usize>,
        text: &str,
        spans: &mut Vec<Range<usize>>,
    ) -> Result<()> {
        match tokens.spans().map(|all| &all[own.clone()]) {
            Some(given) if lie_in(given, text) => spans.extend_from_slice(given),
            Some(_) => return Err(self.tokenizer.fault("its offsets go backwards, or cut a character")),
            None => spans.extend(even_spans(text, own.len())),
        }
        Ok(())
    }
}

/// Replaces `tokens` with those of `texts`, and checks that the tokenizer answered for each.
pub fn tokenize(
    tokenizer: &Instance<dyn Tokenizer>,
    language: &Language,
    texts: &[&str],
    tokens: &mut Tokens,
) -> Result<()> {
    tokens.clear();
    tokenizer.tokenize(language, texts, tokens)?;
    if tokens.texts() != texts.len() {
        return Err(tokenizer.fault(format!(
            "it was given {} texts and ended {}",
            texts.len(),
            tokens.texts()
        )));
    }
    Ok(())
}

/// `texts` in runs that end as soon as they hold `bytes`.
fn batches<'a>(texts: &'a [&'a str], bytes: usize) -> Vec<&'a [&'a str]> {
    let mut held = 0;
    let is_full = |text: &&str| {
        held += text.len() + 1;
        let is_full = held >= bytes;
        if is_full {
            held = 0;
        }
        is_full
    };
    texts.split_inclusive(is_full).collect()
}

fn lie_in(spans: &[Range<usize>], text: &str) -> bool {
    spans.iter().all(|span| text.get(span.clone()).is_some())
        && spans.is_sorted_by(|a, b| a.start <= b.start && a.end <= b.end)
}

fn even_spans(text: &str, count: usize) -> impl Iterator<Item = Range<usize>> {
    let boundary = move |token: usize| {
        let byte = (text.len() as u128 * token as u128 / count as u128) as usize;
        ceil_char_boundary(text, byte)
    };
    (0..count).map(move |token| boundary(token)..boundary(token + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_without_offsets_share_their_text_at_whole_characters() {
        assert_eq!(Vec::from_iter(even_spans("a猫猫b", 3)), [0..4, 4..7, 7..8]);
        assert_eq!(even_spans("", 0).count(), 0);
    }
}
