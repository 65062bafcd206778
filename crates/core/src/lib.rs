//! The traits, registry and data types that all of crosslsa shares.
//!
//! ```text
//! Reader -> Tokenizer -> counts -> Weighting -> SvdBackend -> space -> task -> Evaluator
//! ```
//!
//! Each of the five traits works on a batch of plain arrays at a time, so that it can cross a C ABI at
//! no cost. An implementation describes itself as a [`Component`], joins a [`Registry`], and is then
//! chosen by a [`Spec`] such as `bm25:k1=1.5`.

mod component;
mod corpus;
mod dense;
mod error;
mod evaluator;
#[cfg(feature = "files")]
pub mod input;
mod matrix;
pub mod memory;
mod monitor;
mod operator;
#[cfg(feature = "files")]
pub mod output;
mod parameter;
mod reader;
mod registry;
mod spec;
mod svd;
pub mod table;
mod team;
mod tokenizer;
mod weighting;

pub use component::{Component, Description, Instance, Origin};
pub use corpus::{Code, CodeKind, Corpus, Key, Segment, primary_language, same_language};
pub use dense::{Dense, Vectors};
pub use error::{Error, Result};
pub use evaluator::{Evaluator, Link, Metric, Run, Scores};
pub use matrix::{MatrixView, Real, Shape, Sparse, SparseView};
pub use monitor::{Monitor, Observer};
pub use operator::{Operator, PANEL, Panel, Row, ensure_product, ensure_size};
pub use parameter::{Arguments, Domain, Parameter, Value};
pub use reader::{Reader, Source};
pub use registry::{Kind, Registry};
pub use spec::Spec;
pub use svd::{Rank, Svd, SvdBackend, SvdRequest};
pub use table::{Cell, Table};
pub use team::{Team, on_threads};
pub use tokenizer::{Language, Tokenizer, Tokens};
pub use weighting::{Collection, Counts, Fitted, Weighting};
