//! `crosslsa bench`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use crosslsa::bench::{self, Job, Plan, Program, Results};
use crosslsa::{Error, output};

use crate::{Cli, Format, Shell};

/// Compare backends, weightings and commands, and write the results as a page, tables and dashboard feeds
#[derive(clap::Args)]
#[command(
    subcommand_negates_reqs = true,
    after_help = "Examples:
  crosslsa bench -o results
  crosslsa bench benches/backends.toml -o results
  crosslsa bench compare old/results.json new/results.json"
)]
pub struct Args {
    /// A plan in TOML [default: a short one on generated data]
    plan: Option<PathBuf>,
    /// The directory for results.json and index.html; a run that was interrupted there resumes
    #[arg(long, short, value_name = "DIR", required = true)]
    output: Option<PathBuf>,
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Fail if a case lost accuracy, or slowed beyond the measured noise
    #[command(after_help = "Example:\n  crosslsa bench compare old/results.json new/results.json")]
    Compare {
        /// The results to hold the new ones to
        old: PathBuf,
        /// The results to judge
        new: PathBuf,
        /// The slowdown that is allowed beyond both runs' spreads, as a share of the old time
        #[arg(long, value_name = "SHARE", default_value_t = 0.25)]
        margin: f64,
    },
    /// Write the page and tables of the latest of some runs, with the others as its history
    #[command(after_help = "Example:\n  crosslsa bench report runs/*/results.json -o site")]
    Report {
        /// Results files, in any order
        #[arg(required = true)]
        results: Vec<PathBuf>,
        /// The directory to write to
        #[arg(long, short, value_name = "DIR")]
        output: PathBuf,
    },
    /// The work of a child process
    #[command(hide = true)]
    Job { file: PathBuf },
}

pub fn run(args: Args, shell: &Shell) -> Result<()> {
    match args.action {
        None => measure(args.plan.as_deref(), &args.output.unwrap_or_default(), shell),
        Some(Action::Compare { old, new, margin }) => {
            let found =
                bench::compare(&Results::read(&old)?, &Results::read(&new)?, margin, &shell.engine.monitor)?;
            // A closed pipe must not hide a regression from the exit status.
            let printed = shell.print(&found.table);
            ensure!(
                found.regressions == 0,
                "{} of {} cases got worse",
                found.regressions,
                found.table.rows.len()
            );
            printed
        }
        Some(Action::Report { results, output }) => {
            let files: Vec<PathBuf> = results.iter().map(|path| Results::file(path)).collect();
            output::ensure_usable(&bench::FILES.map(|name| output.join(name)), &files)?;
            let mut runs = files.iter().map(|path| Results::read(path)).collect::<Result<Vec<_>, _>>()?;
            runs.sort_by(|a, b| a.started.cmp(&b.started));
            let (latest, earlier) = runs.split_last().context("no results are given")?;
            bench::publish(latest, earlier, &output)?;
            print(latest, &output, shell)
        }
        Some(Action::Job { file }) => {
            let text = std::fs::read(&file).map_err(|cause| Error::io(&file, cause))?;
            let answer = serde_json::from_slice::<Job>(&text)?.perform(shell.engine.bench_host())?;
            shell.write(|out| writeln!(out, "\n{answer}"))
        }
    }
}

fn measure(plan: Option<&Path>, output: &Path, shell: &Shell) -> Result<()> {
    let host = shell.engine.bench_host();
    let program = Program {
        path: std::env::current_exe()?,
        plugins: shell.flags.plugins.clone(),
        seed: shell.flags.seed,
        check,
    };
    let plan = match plan {
        Some(path) => Plan::read(path, host, &program)?,
        None => Plan::built_in(host, &program)?,
    };
    print(&plan.run(&program, output, host.monitor)?, output, shell)
}

/// Parses a plan's command line, and keeps what a refusal says before its usage.
fn check(arguments: &[String]) -> crosslsa::Result<()> {
    match Cli::try_parse_from(["crosslsa"].into_iter().chain(arguments.iter().map(String::as_str))) {
        Err(error) if error.use_stderr() => {
            let message = error.to_string();
            let words =
                message.trim_start_matches("error: ").split("\n\n").take(1).flat_map(str::split_whitespace);
            Err(Error::invalid(words.collect::<Vec<_>>().join(" ")))
        }
        _ => Ok(()),
    }
}

fn print(results: &Results, output: &Path, shell: &Shell) -> Result<()> {
    shell.print(&if shell.flags.format == Format::Table { results.table() } else { results.full_table() })?;
    for finding in results.findings() {
        shell.engine.monitor.notice(finding);
    }
    shell.engine.monitor.notice(format!("the report is {}", output.join("index.html").display()));
    Ok(())
}
