//! `crosslsa identify`.

use std::path::PathBuf;

use anyhow::Result;
use crosslsa::identify::{self, Options, Show, Spaces, Verdict};
use crosslsa::{CorpusFiles, Input, Side, Spec, output};

use crate::flags::PipelineFlags;
use crate::{Format, Shell};

/// Tell whether running texts are translations of each other, where, and how closely
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crosslsa identify en=novel.txt fr=roman.txt --report report.html
  crosslsa identify ru=source.txt en=first.txt en=second.txt
  crosslsa identify en=chapters/ fr=abridged.txt --show spans")]
pub struct Args {
    /// Two or more texts as LANG=PATH: a file, or a directory in natural name order
    #[arg(required = true, num_args = 2.., value_name = "SIDE")]
    sides: Vec<Side>,
    /// Print the `verdicts`, the `spans` that correspond, or the `mates` among the latent dimensions
    #[arg(long, value_name = "TABLE", default_value_t)]
    show: Show,
    /// Take the aligned lines or files of the sides as the passages
    #[arg(long)]
    aligned: bool,
    /// With --aligned, group the lines into passages: one id a line
    #[arg(long, value_name = "FILE", requires = "aligned")]
    doc_ids: Option<PathBuf>,
    /// Write the verdicts, matching passages, gaps and plots as one HTML page
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Write each plot as an SVG file in this directory
    #[arg(long, value_name = "DIR")]
    plots: Option<PathBuf>,
    #[command(flatten)]
    method: MethodFlags,
}

/// How texts are compared. The pipeline flags shape the mate dimensions, not the verdict.
#[derive(clap::Args)]
struct MethodFlags {
    /// Call texts parallel when the p-value is at most this
    #[arg(long, value_name = "P", default_value_t = Options::default().alpha)]
    alpha: f64,
    /// Find mate dimensions in one `mixed` space, in a `separate` one for each side, or in `none`
    #[arg(long, value_name = "KIND", default_value_t = Options::default().spaces)]
    space: Spaces,
    #[command(flatten)]
    pipeline: PipelineFlags,
}

impl MethodFlags {
    fn options(&self, aligned: bool) -> Options {
        Options { alpha: self.alpha, spaces: self.space, aligned }
    }
}

pub fn run(args: Args, shell: &Shell) -> Result<()> {
    let (engine, settings) = (&shell.engine, args.method.pipeline.over(identify::defaults(), shell)?);
    let inputs = args.sides.iter().cloned().map(Input::Side).collect();
    let files = CorpusFiles { inputs, doc_ids: args.doc_ids, languages: Vec::new(), reader: None };
    let read = [files.paths(), args.method.pipeline.text.paths()].concat();
    let first_plot = args.plots.as_ref().map(|directory| directory.join("dimension-01.svg"));
    output::ensure_usable(&Vec::from_iter(args.report.iter().chain(&first_plot)), &read)?;
    if let Some(report) = &args.report {
        output::ensure_format(report, "the report", &["html"])?;
    }
    let corpora = match args.aligned {
        true => vec![engine.open(&files)?],
        false => args.sides.iter().map(|side| engine.open_side(side)).collect::<Result<_, _>>()?,
    };
    let mut options = args.method.options(args.aligned);
    if args.show == Show::Spans && args.report.is_none() && args.plots.is_none() {
        options.spaces = Spaces::None;
    }
    let found = engine.identify(corpora, options, &settings)?;

    identify::save(&found, args.report.as_deref(), args.plots.as_deref())?;
    for comparison in &found.comparisons {
        if shell.flags.format == Format::Table || comparison.judgement.verdict == Verdict::TooShort {
            engine.monitor.notice(identify::sentence(&found, comparison));
        }
    }
    if shell.flags.format == Format::Table
        && let Some(closest) = identify::closest(&found)
    {
        engine.monitor.notice(closest);
    }
    shell.print(&found.table(args.show))
}

/// Score verdicts, and the paper's 0.75 rule, against pairs of texts whose answer is known
#[derive(clap::Args)]
#[command(after_help = "Example:\n  crosslsa eval identify cases.tsv --alpha 0.05")]
pub struct EvalArgs {
    /// A table of `source`, `target` (LANG=PATH, from the table's directory) and `parallel` (true or false)
    #[arg(value_name = "GOLD")]
    gold: PathBuf,
    /// The evaluator
    #[arg(long, value_name = "SPEC", default_value = "identify")]
    evaluator: Spec,
    #[command(flatten)]
    method: MethodFlags,
}

pub fn evaluate(args: EvalArgs, shell: &Shell) -> Result<()> {
    let settings = args.method.pipeline.over(identify::defaults(), shell)?;
    let cases = identify::read_cases(&args.gold)?;
    shell.print(&shell.engine.eval_identify(
        &cases,
        &args.evaluator,
        args.method.options(false),
        &settings,
    )?)
}
