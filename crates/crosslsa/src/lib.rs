//! Cross-language latent semantic analysis on a fast sparse truncated SVD.
//!
//! An [`Engine`] holds the registry of components, and has a method for each task. This is
//! `crosslsa words en=en.txt id=id.txt --doc-ids docids.txt --method lsa --word japan`:
//!
//! ```
//! use crosslsa::words::{self, Method, Options, Request};
//! use crosslsa::{CorpusFiles, Engine};
//!
//! # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/demo")).unwrap();
//! let engine = Engine::default();
//! let inputs = vec!["en=en.txt".parse()?, "id=id.txt".parse()?];
//! let corpus = engine.open(&CorpusFiles { inputs, doc_ids: Some("docids.txt".into()), ..Default::default() })?;
//! let options = Options { method: Some(Method::Lsa), ..Default::default() };
//! let request = Request { words: vec!["japan".into()], ..Default::default() };
//! let found = engine.words(corpus, &words::defaults(), &options, &request)?;
//! assert_eq!(found.candidates[0].target, "jepang");
//! # Ok::<(), crosslsa::Error>(())
//! ```
//!
//! | To find | Call | Module |
//! |---|---|---|
//! | A translation memory in a pile of files | [`Engine::harvest`] | [`harvest`] |
//! | Word translations | [`Engine::words`] | [`words`] |
//! | Terms and their translations | [`Engine::glossary`] | [`glossary`] |
//! | Whether texts are translations | [`Engine::identify`] | [`identify`] |
//! | Which words of a sentence pair go together | [`Engine::links`] | [`links`] |
//! | Which documents pair up | [`Engine::pair`] | [`pair`] |
//! | Which sentences translate each other | [`Engine::align`] | [`align`] |
//! | Which rows of a corpus are translations | [`Engine::clean`] | [`clean`] |
//! | A [`Space`], to save or to query | [`Engine::train`] | [`train`] |
//! | Documents for a query in another language | [`Engine::search`] | [`search`] |
//! | Links between the senses of two lexicons | [`Engine::concepts`] | [`concepts`] |
//!
//! A [`Corpus`] is a stream that is read once; it comes from [`Engine::open`] or [`Corpus::from_texts`].
//! [`Settings`] choose the tokenizer, weighting and SVD backend by [`Spec`], such as `"bm25:k1=1.5".parse()?`.
//! To add your own, implement [`Tokenizer`], [`Weighting`] or [`SvdBackend`] and call [`Registry::register`].
//!
//! The [`svd`] module is the crate `crosslsa-svd`, which is all that an SVD or a PCA needs. [`Engine::svd`] runs it with
//! the engine's plugins.
//!
//! The modules `bench`, `demo` and `plugins` are each behind a default feature of that name.

pub mod align;
#[cfg(feature = "bench")]
pub mod bench;
pub mod clean;
pub mod concepts;
#[cfg(feature = "demo")]
pub mod demo;
mod engine;
pub mod export;
pub mod factors;
pub mod glossary;
pub mod harvest;
pub mod identify;
pub mod links;
pub mod pair;
#[cfg(feature = "plugins")]
pub mod plugins;
pub mod search;
mod stop_words;
pub mod train;
pub mod words;

#[cfg(feature = "plugins")]
pub use crosslsa_conformance as conformance;
pub use crosslsa_core::*;
pub use crosslsa_corpus as files;
pub use crosslsa_corpus::{CorpusFiles, Input, Side};
pub use crosslsa_eval as eval;
pub use crosslsa_kernels as kernels;
pub use crosslsa_report as report;
pub use crosslsa_space as space;
pub use crosslsa_space::{Decomposition, Pipeline, Settings, Space, StopWords};
pub use crosslsa_svd as svd;
pub use engine::{Engine, registry};
pub use stop_words::stop_words;
