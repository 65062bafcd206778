//! The choices in concept mapping.

use std::str::FromStr;

use crosslsa_core::{Error, Result};

use crate::checks::{ensure_fraction, ensure_positive};
use crate::named::named;

/// The strength of [`Options::hubness`] at which the scores are calibrated.
pub(super) const HUBNESS: f32 = 0.5;

/// How to map concepts.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// How the suggested senses are ranked.
    pub method: Method,
    /// By default, those of the method.
    pub weights: Option<Weights>,
    /// The most senses for each concept.
    pub top: usize,
    /// Links with a lower score are left out. By default none are, but of the words that `hybrid` finds in a
    /// list of words, those that are likelier wrong than right.
    pub min_score: Option<f32>,
    /// From 0 to 1: how far `hybrid` marks a sense down for suiting other concepts of the source.
    pub hubness: f32,
    /// Whether the model suggests senses for the concepts that the dictionary has none for.
    pub widen: bool,
    /// If there are any, only the concepts that have one of these as their id or as a word are mapped.
    pub only: Vec<String>,
    /// Whether the result shows the context sets.
    pub explain: bool,
    /// The seed of [`Method::Random`].
    pub seed: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            method: Method::Hybrid,
            weights: None,
            top: 3,
            min_score: None,
            hubness: HUBNESS,
            widen: false,
            only: Vec::new(),
            explain: false,
            seed: 0,
        }
    }
}

impl Options {
    pub(super) fn check(&self) -> Result<()> {
        ensure_positive("top", self.top)?;
        ensure_fraction("hubness", self.hubness)?;
        ensure_fraction("min-score", self.min_score.unwrap_or(0.0))
    }

    /// The threshold in force. A cosine may be negative.
    pub(super) fn least_score(&self, finds_words: bool) -> f32 {
        self.min_score.unwrap_or(if finds_words { 0.5 } else { f32::NEG_INFINITY })
    }
}

/// A way to rank the senses that are suggested for a concept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// The probability that the link is right, from the dictionaries, glosses, relations and latent space.
    #[default]
    Hybrid,
    /// The cosine of the weighted means of their terms' vectors in the latent space.
    Lsa,
    /// As `Lsa`, with the rows of the weighted matrix itself.
    Freq,
    /// By chance.
    Random,
}

named!(Method, "method", { Random => "random", Freq => "freq", Lsa => "lsa", Hybrid => "hybrid" });

/// The shares of a concept's words, gloss and examples in its vector, written as `60/30/10`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weights(pub(super) [f32; 3]);

impl Weights {
    /// The paper's, which are the default of `lsa` and `freq`.
    pub const PAPER: Self = Self([0.6, 0.3, 0.1]);

    /// The default of `hybrid`. The words have already chosen the suggestions; the gloss tells them apart.
    pub const GLOSS: Self = Self([0.3, 0.6, 0.1]);

    /// Shares in the ratio of `parts`.
    pub fn new(parts: [f32; 3]) -> Result<Self> {
        let sum: f32 = parts.iter().sum();
        if !sum.is_normal() || parts.iter().any(|&part| part < 0.0) {
            return Err(Error::invalid("no weight may be negative, and one must be above 0"));
        }
        Ok(Self(parts.map(|part| part / sum)))
    }
}

impl FromStr for Weights {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts = text.split(['/', ',']).map(|part| part.trim().parse().ok()).collect::<Option<Vec<f32>>>();
        Self::new(parts.and_then(|parts| parts.try_into().ok()).ok_or_else(|| {
            Error::invalid(format!(
                "`{text}` is not three weights for words, gloss and examples, as in 60/30/10"
            ))
        })?)
    }
}
