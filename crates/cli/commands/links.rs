//! `crosslsa links`.

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use anyhow::{Context, Result};
use crosslsa::links::{self, Gold, Linking, Options};
use crosslsa::{CorpusFiles, Input, Spec, output};

use crate::flags::PairFlags;
use crate::{Format, Shell};

/// Link the words of each sentence pair to their translations
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crosslsa links corpus.en-fr --pretokenized -o corpus.links
  crosslsa links en=en.txt ja=ja.txt -o links.jsonl
  crosslsa links en=new.en fr=new.fr --model en-fr.model --format tsv")]
pub struct Args {
    #[command(flatten)]
    pairs: Pairs,
    /// Where to write: JSON if it ends in .json or .jsonl, else the Pharaoh form [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

/// Score the word links found against the right ones
#[derive(clap::Args)]
#[command(after_help = "Example:\n  crosslsa eval links corpus.en-fr --pretokenized --gold gold.txt")]
pub struct EvalArgs {
    #[command(flatten)]
    pairs: Pairs,
    /// The right links of the first lines, in the Pharaoh form; 1?2 is a possible link
    #[arg(long, value_name = "FILE")]
    gold: PathBuf,
    /// How to score [default: links]
    #[arg(long, value_name = "SPEC")]
    evaluator: Option<Spec>,
}

#[derive(clap::Args)]
struct Pairs {
    /// Two sides as LANG=PATH, one multilingual file, or one file of `source ||| target` lines
    #[arg(required = true, value_name = "CORPUS")]
    inputs: Vec<Input>,
    #[command(flatten)]
    reading: PairFlags,
    /// Cut at white space only, as fast_align and eflomal do [default: into words, without punctuation]
    #[arg(long)]
    pretokenized: bool,
    /// Add the word translations of a model of these languages, so that a few lines are enough
    #[arg(long, value_name = "MODEL")]
    model: Option<PathBuf>,
}

impl Pairs {
    fn files(&self) -> CorpusFiles {
        self.reading.files(&self.inputs)
    }

    fn link(&self, shell: &Shell) -> Result<Linking> {
        let corpus = shell.engine.open_lines(&self.files())?;
        let model = shell.model(self.model.as_deref())?;
        Ok(shell.engine.links(corpus, &Options { pretokenized: self.pretokenized, model: model.as_ref() })?)
    }
}

pub fn run(Args { pairs, output }: Args, shell: &Shell) -> Result<()> {
    let mut is_pharaoh = shell.flags.format == Format::Table;
    if let Some(path) = &output {
        let inputs = Vec::from_iter(pairs.files().paths().into_iter().chain(pairs.model.clone()));
        output::ensure_usable(&[path], &inputs)?;
        is_pharaoh = links::Format::of(path)? == links::Format::Pharaoh;
    }
    // To free every line just before the program ends would take a twentieth of its time.
    let linking = ManuallyDrop::new(pairs.link(shell)?);
    let monitor = &shell.engine.monitor;
    if is_pharaoh && !pairs.pretokenized {
        monitor.notice(
            "the numbers count words, without punctuation; --pretokenized counts what stands between spaces",
        );
    }
    match (output, shell.flags.format) {
        (Some(path), _) => {
            linking.save(&path, monitor)?;
            shell.print(&linking.summary())
        }
        (None, Format::Table) => shell.write(|out| linking.write_pharaoh(out)),
        (None, Format::Tsv) => shell.print(&linking.locate(monitor)?.table()),
        (None, Format::Json) => {
            let located = linking.locate(monitor)?;
            shell.write(|out| located.write_json(true, out))
        }
    }
}

pub fn evaluate(args: EvalArgs, shell: &Shell) -> Result<()> {
    let gold = Gold::read(&args.gold)?;
    let linking = args.pairs.link(shell)?;
    let scores = shell.engine.eval_links(&linking, &gold, args.evaluator.as_ref());
    shell.print(&scores.with_context(|| format!("scoring against {}", args.gold.display()))?.table())
}
