//! Word links: which tokens of each sentence pair translate each other.

mod evaluation;
mod output;

pub use crosslsa_align::links::TokenLink;
use crosslsa_align::links::{self, Known};
use crosslsa_align::parting::Rows;
use crosslsa_core::{Corpus, Error, Result, Spec, Tokenizer};
use crosslsa_space::Space;
use crosslsa_text::{Analyzer, EncodedSide, Vocabulary, on_both};

pub use self::evaluation::Gold;
pub use self::output::{Format, Located};
use crate::Context;
use crate::aligned::ensure_aligned;
use crate::checks::two_sides;

/// The tags of `source ||| target` lines whose languages are not named.
pub const UNNAMED: [&str; 2] = ["source", "target"];

/// How to link.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// Tokens are what stands between white space. Otherwise they are words, without punctuation.
    pub pretokenized: bool,
    /// A model of the two languages, whose dictionary is added to what the text itself shows.
    pub model: Option<&'a Space>,
}

/// The links of a corpus, with its text.
#[derive(Clone, Debug)]
pub struct Linking {
    /// The id of each segment, blank or not.
    pub ids: Vec<String>,
    /// The source and the target text of each.
    pub texts: [Vec<String>; 2],
    /// The links of each, by source token and then by target token.
    pub links: Vec<Vec<TokenLink>>,
    analyzers: [Analyzer; 2],
}

impl Context<'_> {
    /// Links the tokens of each segment of `corpus`, which has two languages. One with a blank side gets none.
    pub fn links(&self, corpus: Corpus, options: &Options) -> Result<Linking> {
        let origins = two_sides(&corpus, "linking")?;
        let tags = origins.each_ref().map(|(tag, _)| tag.as_str());
        let known = options.model.map(|model| known(model, tags)).transpose()?;
        let words = self.word_pipeline(options.model)?.tokenizer;
        let cutter = match options.pretokenized {
            true => self.registry.build::<dyn Tokenizer>(&Spec::named("whitespace"))?,
            false => words.clone(),
        };
        let analyzers = tags.map(|tag| Analyzer::new(&cutter, tag));

        let (ids, texts) = read(corpus, &origins[0].1)?;
        let encode = |side: usize| -> Result<EncodedSide> {
            let encoded = analyzers[side].encode(&texts[side], self.monitor)?;
            encoded.ensure_a_term(&cutter.spec.name, &origins[side].1)?;
            let spellings = match options.pretokenized {
                true => normalised(&encoded.vocabulary, &Analyzer::new(&words, tags[side]))?,
                false => encoded.vocabulary.iter().map(str::to_owned).collect(),
            };
            Ok(respelled(encoded, &spellings, known.map(|known| known.vocabularies[side])))
        };
        let [source, target] = on_both(encode);
        let sides = [source?, target?];
        ensure_aligned(
            &on_both(|side| Rows::of_segments(&sides[side])),
            origins.each_ref(),
            &ids,
            self.monitor,
        )?;

        let has_tokens = |index: &usize| sides.iter().all(|side| !side.segment(*index).is_empty());
        let mut bare = (0..ids.len()).filter(|index| !has_tokens(index));
        if let Some(first) = bare.next() {
            let count = 1 + bare.count();
            let first = &ids[first];
            self.monitor.notice(format!(
                "segments with no token on a side, and so no links: {count}, from `{first}`"
            ));
        }
        let links = links::token_links(&sides[0], &sides[1], known, self.monitor)?;
        Ok(Linking { ids, texts, links, analyzers })
    }
}

fn read(corpus: Corpus, origin: &str) -> Result<(Vec<String>, [Vec<String>; 2])> {
    let (mut ids, mut sources, mut targets) = (Vec::new(), Vec::new(), Vec::new());
    for segment in corpus {
        let segment = segment?;
        let Ok([source, target]) = <[String; 2]>::try_from(segment.texts) else {
            let cause = format!("the reader did not give `{}` one text for each language", segment.id);
            return Err(Error::in_file(origin, cause));
        };
        ids.push(segment.id);
        sources.push(source);
        targets.push(target);
    }
    Ok((ids, [sources, targets]))
}

/// The dictionary of `model` from the first of `tags` to the second. Unnamed sides are its first two.
fn known<'a>(model: &'a Space, tags: [&str; 2]) -> Result<Known<'a>> {
    let sides = match tags {
        UNNAMED => [0, 1],
        [source, target] => [model.features.side(source)?, model.features.side(target)?],
    };
    let known = model.dictionary.as_deref().and_then(|dictionary| {
        let table = dictionary.tables.get(&(sides[0], sides[1]))?;
        let words = sides.map(|side| &dictionary.sides[side]);
        let (vocabularies, counts) = (words.map(|it| &it.vocabulary), words.map(|it| &it.counts[..]));
        Some(Known { vocabularies, counts, table })
    });
    known.ok_or_else(|| {
        Error::invalid(format!("the model holds no dictionary from {} to {}", tags[0], tags[1]))
    })
}

/// Each of `tokens` as the one word that `words` finds in it, so that `The` is `the`, or else in lower case.
fn normalised(tokens: &Vocabulary, words: &Analyzer) -> Result<Vec<String>> {
    let found = words.tokens(&Vec::from_iter(tokens.iter()))?;
    let spelling = |(index, token): (usize, &str)| match found.of(index).len() {
        1 => found.of(index).collect(),
        _ => token.to_lowercase(),
    };
    Ok(tokens.iter().enumerate().map(spelling).collect())
}

/// `side` with these `spellings` for its terms, and with the words `more` in its vocabulary.
fn respelled(mut side: EncodedSide, spellings: &[String], more: Option<&Vocabulary>) -> EncodedSide {
    let more = more.into_iter().flat_map(Vocabulary::iter);
    side.vocabulary = Vocabulary::union(spellings.iter().map(String::as_str).chain(more));
    let places = Vec::from_iter(spellings.iter().filter_map(|spelling| side.vocabulary.index(spelling)));
    side.terms.iter_mut().for_each(|term| *term = places[*term as usize] as u32);
    side
}
