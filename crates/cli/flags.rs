//! Groups of flags that several commands take.

use std::path::PathBuf;

use anyhow::Result;
use crosslsa::{CorpusFiles, Input, Rank, Settings, Spec};

use crate::Shell;

/// Where a corpus is.
#[derive(clap::Args)]
pub struct CorpusFlags {
    /// Aligned sides as LANG=PATH (a document a line, or a directory), or multilingual files
    #[arg(required = true, value_name = "CORPUS")]
    pub inputs: Vec<Input>,
    /// Group the lines into documents: one id a line
    #[arg(long, value_name = "FILE")]
    pub doc_ids: Option<PathBuf>,
    /// The languages to take, in order
    #[arg(long, value_name = "LANG,...", value_delimiter = ',')]
    pub langs: Vec<String>,
    /// The format of the corpus [default: by its extension]
    #[arg(long, value_name = "SPEC")]
    pub reader: Option<Spec>,
}

impl CorpusFlags {
    pub fn files(&self) -> CorpusFiles {
        CorpusFiles {
            inputs: self.inputs.clone(),
            doc_ids: self.doc_ids.clone(),
            languages: self.langs.clone(),
            reader: self.reader.clone(),
        }
    }
}

/// How to read a corpus of exactly two sides, whose rows are not grouped into documents.
#[derive(clap::Args)]
pub struct PairFlags {
    /// The two languages to take, in order
    #[arg(long, value_name = "LANG,LANG", value_delimiter = ',')]
    pub langs: Vec<String>,
    /// The format of the corpus [default: by its extension]
    #[arg(long, value_name = "SPEC")]
    pub reader: Option<Spec>,
}

impl PairFlags {
    pub fn files(&self, inputs: &[Input]) -> CorpusFiles {
        CorpusFiles {
            inputs: inputs.to_vec(),
            doc_ids: None,
            languages: self.langs.clone(),
            reader: self.reader.clone(),
        }
    }
}

/// From text to a weighted matrix.
#[derive(clap::Args)]
pub struct TextFlags {
    /// How to cut text into terms, such as word or char:n=4 (see `crosslsa list`)
    #[arg(long, value_name = "SPEC", help_heading = "Pipeline")]
    pub tokenizer: Option<Spec>,
    /// How to weigh the counts, such as log-entropy or bm25:k1=1.5
    #[arg(long, value_name = "SPEC", help_heading = "Pipeline")]
    pub weighting: Option<Spec>,
    /// Drop the terms that are in fewer than N documents
    #[arg(long, value_name = "N", help_heading = "Pipeline")]
    pub min_df: Option<usize>,
    /// Drop stop words: auto for each language's built-in list, FILE, or LANG=FILE (repeatable)
    #[arg(long, value_name = "WORDS", help_heading = "Pipeline")]
    pub stopwords: Vec<String>,
}

impl TextFlags {
    /// `defaults`, changed by the flags that were given.
    pub fn over(&self, defaults: Settings) -> Result<Settings> {
        Ok(Settings {
            tokenizer: self.tokenizer.clone().unwrap_or(defaults.tokenizer),
            weighting: self.weighting.clone().unwrap_or(defaults.weighting),
            min_df: self.min_df.unwrap_or(defaults.min_df),
            stop_words: if self.stopwords.is_empty() {
                defaults.stop_words
            } else {
                crosslsa::stop_words(&self.stopwords)?
            },
            ..defaults
        })
    }

    /// The files that these flags read.
    pub fn paths(&self) -> Vec<PathBuf> {
        let inputs = self.stopwords.iter().filter_map(|source| source.parse::<Input>().ok());
        inputs.map(|input| input.path().to_owned()).collect()
    }
}

/// From a matrix to its factors.
#[derive(clap::Args)]
pub struct SvdFlags {
    /// Dimensions to keep: 300, 25% or full
    #[arg(long, value_name = "K", help_heading = "Pipeline")]
    pub rank: Option<Rank>,
    /// The SVD backend [default: the fastest for the shape and rank]
    #[arg(long, value_name = "SPEC", help_heading = "Pipeline")]
    pub svd: Option<Spec>,
    /// The bound on the per-vector error of the SVD; 0 asks for full precision
    #[arg(long, value_name = "ERROR", help_heading = "Pipeline")]
    pub tol: Option<f64>,
}

impl SvdFlags {
    /// `defaults`, changed by the flags that were given and by `--seed`.
    pub fn over(&self, defaults: Settings, shell: &Shell) -> Settings {
        Settings {
            rank: self.rank.unwrap_or(defaults.rank),
            svd: self.svd.clone().or(defaults.svd),
            tolerance: self.tol.unwrap_or(defaults.tolerance),
            seed: shell.flags.seed,
            ..defaults
        }
    }
}

/// From text to a space.
#[derive(clap::Args)]
pub struct PipelineFlags {
    #[command(flatten)]
    pub text: TextFlags,
    #[command(flatten)]
    pub svd: SvdFlags,
}

impl PipelineFlags {
    /// `defaults`, changed by the flags that were given and by `--seed`.
    pub fn over(&self, defaults: Settings, shell: &Shell) -> Result<Settings> {
        self.text.over(self.svd.over(defaults, shell))
    }
}
