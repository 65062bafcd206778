//! Mapping the concepts of one lexicon to the senses of another.
//!
//! As in Margaretha and Manurung, "Comparing the value of latent semantic analysis on two
//! English-to-Indonesian lexical mapping tasks": a concept's words suggest senses, and its words, gloss
//! and examples rank them.

mod context;
mod crowds;
mod evaluation;
mod files;
mod mapper;
mod mapping;
mod options;
mod problem;
mod run;
mod sheet;
mod suggestions;

pub use crosslsa_corpus::lexicon::judgements::Judgements;
pub use crosslsa_corpus::lexicon::{Lexicon, Sense, canonical_id};
pub use crosslsa_eval::concepts::{Agreement, Level};

pub use self::evaluation::{Accuracy, Contest};
pub use self::files::Files;
pub use self::mapper::{Outcome, Unmapped};
pub use self::mapping::Mapping;
pub use self::options::{Method, Options, Weights};
pub use self::problem::Problem;
