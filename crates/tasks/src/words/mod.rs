//! Word translations from a parallel corpus.
//!
//! A [`Method`] is fitted into a [`Mapper`], which answers a person's [`Request`] or is scored against a
//! [`GoldDictionary`].

mod collections;
mod concordance;
mod cooccurrence;
mod gold;
mod grid;
mod linked;
mod mapper;
mod phrases;
mod queries;
mod rare;
mod run;
mod translations;
mod word_list;
mod written;

use crosslsa_core::{Error, Result};
use crosslsa_space::find_language;

pub(crate) use self::concordance::Concordance;
pub use self::gold::GoldDictionary;
pub use self::grid::{GridScores, Measurement, SIZES};
pub(crate) use self::linked::Linked;
pub use self::mapper::Mapper;
pub use self::run::{EvalOptions, Options, defaults};
pub use self::translations::{Candidate, Example, Request, Translations};
pub use self::word_list::WordList;
pub(crate) use self::written::on_one_line;
use crate::named::named;

/// A way to score two words as translations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// How often a statistical aligner links their tokens.
    #[default]
    Align,
    /// The cosine of their vectors in the latent space.
    Lsa,
    /// The cosine of their rows in the weighted matrix, which is what `Lsa` comes to at full rank.
    Freq,
    /// The mutual information of their being in a document.
    Mi,
}

named!(Method, "method", { Align => "align", Lsa => "lsa", Freq => "freq", Mi => "mi" });

/// Two different sides of a corpus, by index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Direction {
    /// The side whose words are asked for.
    pub source: usize,
    /// The side that the candidates are from.
    pub target: usize,
}

impl Direction {
    /// The sides that `from` and `to` name among `tags`. One that is not named is the first that is free.
    pub fn new(tags: &[impl AsRef<str>], from: Option<&str>, to: Option<&str>) -> Result<Self> {
        let tags = || tags.iter().map(AsRef::as_ref);
        if tags().len() < 2 {
            return Err(Error::invalid(format!(
                "mapping words needs two languages, and there is only {}; give two sides, as in en=PATH id=PATH",
                String::from_iter(tags())
            )));
        }
        let find = |tag: Option<&str>| tag.map(|tag| find_language(tags(), tag)).transpose();
        let (source, target) = (find(from)?, find(to)?);
        let source = source.unwrap_or(usize::from(target == Some(0)));
        let target = target.unwrap_or(usize::from(source == 0));
        if source == target {
            return Err(Error::invalid("the source and the target are the same language"));
        }
        Ok(Self { source, target })
    }

    fn sides(self) -> [usize; 2] {
        [self.source, self.target]
    }
}
