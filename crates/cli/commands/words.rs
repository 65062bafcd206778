//! `crosslsa words` and `crosslsa eval words`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use crosslsa::words::{self, EvalOptions, Mapper, Method, Options, Request};
use crosslsa::{Corpus, Input, Settings, Spec, files, space};

use crate::Shell;
use crate::flags::{CorpusFlags, PipelineFlags};

/// Find the translations of words and phrases in a parallel corpus, or in a saved model
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crosslsa words en=en.txt id=id.txt --word water --word 'rice field' --examples 2
  crosslsa words en=en.txt id=id.txt --top 1 --min-score 0.4 --format tsv > en-id.tsv
  crosslsa words en=en.txt id=id.txt --doc-ids docids.txt --method lsa --rank 25%
  crosslsa words en-id.model --from id --word air")]
pub struct Args {
    /// A word or a phrase to translate (repeatable) [default: every word, the most frequent first]
    #[arg(long = "word", value_name = "WORD")]
    words: Vec<String>,
    /// The most candidates for each word
    #[arg(long, value_name = "N", default_value_t = Request::default().top)]
    top: usize,
    /// Leave out the candidates that score less; scores run from 0 to 1
    #[arg(long, value_name = "SCORE", default_value_t = Request::default().min_score)]
    min_score: f32,
    /// Show up to N sentence pairs that hold both
    #[arg(long, value_name = "N", default_value_t = 0)]
    examples: usize,
    /// Ask and answer in single words only [default: a query or a candidate may be a phrase]
    #[arg(long)]
    single_words: bool,
    #[command(flatten)]
    mapping: MappingFlags,
}

pub fn run(args: Args, shell: &Shell) -> Result<()> {
    let Args { words, top, min_score, examples, single_words, mapping } = args;
    let request = Request { words, top, min_score };
    let options = Options { examples, single_words, ..mapping.options() };
    let translations = if mapping.model().is_some() {
        mapping.mapper(&options, shell)?.translate(&request, &shell.engine.monitor)?
    } else {
        let (corpus, settings) = mapping.open(options.method.unwrap_or_default(), shell)?;
        shell.engine.words(corpus, &settings, &options, &request)?
    };
    shell.print(&translations.table())
}

/// Score word translations against a dictionary
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crosslsa eval words en=en.txt id=id.txt --dictionary en-id.tsv --min-count 5
  crosslsa eval words en=en.txt id=id.txt --doc-ids docids.txt --dictionary en-id.tsv --grid")]
pub struct EvalArgs {
    /// A word and one translation on each line, with a tab or a space between them
    #[arg(long, value_name = "FILE")]
    dictionary: PathBuf,
    /// Ask only for the words that occur N times or more
    #[arg(long, value_name = "N", default_value_t = EvalOptions::default().min_count)]
    min_count: u64,
    /// The evaluator, such as words:depth=10,identical=false
    #[arg(long, value_name = "SPEC", default_value_t = EvalOptions::default().evaluator)]
    evaluator: Spec,
    /// Compare lsa with freq over the grid of Margaretha and Manurung, and print their Table 3
    #[arg(long, conflicts_with_all = ["method", "rank", "weighting"])]
    grid: bool,
    /// The grid's nested random collections, in document pairs
    #[arg(long, value_name = "N,...", value_delimiter = ',', requires = "grid", default_values_t = words::SIZES)]
    sizes: Vec<usize>,
    #[command(flatten)]
    mapping: MappingFlags,
}

pub fn evaluate(args: EvalArgs, shell: &Shell) -> Result<()> {
    let EvalArgs { dictionary, min_count, evaluator, grid, sizes, mapping } = args;
    let engine = &shell.engine;
    let options = mapping.options();
    let scoring = EvalOptions { evaluator, min_count };
    let gold = files::dictionary::read(&dictionary, &engine.monitor)?;
    let table = if grid {
        ensure!(mapping.model().is_none(), "the grid needs a corpus, not a model");
        let (corpus, settings) = mapping.open(Method::Lsa, shell)?;
        engine.words_grid(corpus, &settings, &options, &sizes, &gold, &scoring).map(|scores| scores.table())
    } else {
        engine.eval_words(&mapping.mapper(&options, shell)?, &gold, &scoring).map(|scores| scores.table())
    };
    shell.print(&table.with_context(|| format!("scoring against {}", dictionary.display()))?)
}

/// What the translations are learnt from, and how.
#[derive(clap::Args)]
struct MappingFlags {
    /// align (a statistical aligner), lsa, freq (lsa at full rank) or mi (mutual information) [default: align]
    #[arg(long, value_name = "METHOD")]
    method: Option<Method>,
    /// The source language [default: the first]
    #[arg(long, value_name = "LANG")]
    from: Option<String>,
    /// The target language [default: the first other one]
    #[arg(long, value_name = "LANG")]
    to: Option<String>,
    #[command(flatten)]
    corpus: CorpusFlags,
    #[command(flatten)]
    pipeline: PipelineFlags,
}

impl MappingFlags {
    fn options(&self) -> Options {
        Options { method: self.method, from: self.from.clone(), to: self.to.clone(), ..Options::default() }
    }

    fn model(&self) -> Option<&Path> {
        match &self.corpus.inputs[..] {
            [Input::File(path)] if space::is_model(path) => Some(path),
            _ => None,
        }
    }

    fn open(&self, method: Method, shell: &Shell) -> Result<(Corpus, Settings)> {
        for (flag, _) in self.given().filter(|(_, methods)| !methods.contains(&method)) {
            shell.engine.monitor.notice(format!("{flag} has no effect on the method {method}; see --method"));
        }
        let settings = self.pipeline.over(words::defaults(), shell)?;
        Ok((shell.engine.open(&self.corpus.files())?, settings))
    }

    fn mapper(&self, options: &Options, shell: &Shell) -> Result<Mapper> {
        let Some(path) = self.model() else {
            let (corpus, settings) = self.open(options.method.unwrap_or_default(), shell)?;
            return Ok(shell.engine.mapper(corpus, &settings, options)?);
        };
        let flags = Vec::from_iter(self.given().map(|(flag, _)| flag)).join(", ");
        ensure!(flags.is_empty(), "{} is a model, which is already fitted: drop {flags}", path.display());
        Ok(shell.engine.model_mapper(&shell.engine.load(path)?, options)?)
    }

    /// The flags that were given for fitting, each with the methods that heed it.
    fn given(&self) -> impl Iterator<Item = (&'static str, &'static [Method])> {
        let Self { corpus, pipeline: PipelineFlags { text, svd }, .. } = self;
        let flags: [(bool, &str, &[Method]); 10] = [
            (corpus.doc_ids.is_some(), "--doc-ids", &Method::ALL),
            (!corpus.langs.is_empty(), "--langs", &Method::ALL),
            (corpus.reader.is_some(), "--reader", &Method::ALL),
            (text.tokenizer.is_some(), "--tokenizer", &Method::ALL),
            (text.min_df.is_some(), "--min-df", &Method::ALL),
            (!text.stopwords.is_empty(), "--stopwords", &Method::ALL),
            (text.weighting.is_some(), "--weighting", &[Method::Lsa, Method::Freq]),
            (svd.rank.is_some(), "--rank", &[Method::Lsa]),
            (svd.svd.is_some(), "--svd", &[Method::Lsa]),
            (svd.tol.is_some(), "--tol", &[Method::Lsa]),
        ];
        flags.into_iter().filter(|flag| flag.0).map(|(_, flag, methods)| (flag, methods))
    }
}
