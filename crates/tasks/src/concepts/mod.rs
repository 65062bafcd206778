//! Mapping the concepts of one lexicon to the senses of another.
//!
//! As in Margaretha and Manurung, "Comparing the value of latent semantic analysis on two
//! English-to-Indonesian lexical mapping tasks": a concept's words suggest senses, and its words, gloss
//! and examples rank them. Where the target language has no lexicon, a list of its words stands in for one.

mod context;
mod evaluation;
mod files;
mod hybrid;
mod latent;
mod lemmas;
mod mapper;
mod mapping;
mod members;
mod neighbours;
mod options;
mod parameters;
mod parts_of_speech;
mod precision;
mod problem;
mod run;
mod sheet;
mod suggestions;
mod texts;
mod translations;
mod word_list;
mod wording;

pub use crosslsa_corpus::lexicon::judgements::Judgements;
pub use crosslsa_corpus::lexicon::{Lexicon, Relation, Sense, canonical_id, part_of_speech};
pub use crosslsa_eval::concepts::{Agreement, Level};

pub use self::evaluation::{Accuracy, Contest};
pub use self::files::Files;
pub use self::mapper::{Outcome, Unmapped};
pub use self::mapping::Mapping;
pub use self::options::{Method, Options, Weights};
pub use self::precision::{Cut, Precision};
pub use self::problem::Problem;
