//! `crosslsa plugin`.

use std::path::PathBuf;
use std::time::Duration;
use std::{env, process};

use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValuesParser;
use crosslsa::plugins::scaffold::{KINDS, NewPlugin};
use crosslsa::plugins::{PATH_VARIABLE, check};
use crosslsa::{Table, row};

use crate::{Format, Shell};

/// Start a plugin, or check one
#[derive(clap::Args)]
#[command(after_help = "Example:
  crosslsa plugin new mine --kind weighting -o mine
  cargo build --release --manifest-path mine/Cargo.toml
  crosslsa plugin check mine/target/release/libmine_plugin.so")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    New(NewArgs),
    Check(CheckArgs),
}

/// Write a crate that builds as it is and registers NAME
#[derive(clap::Args)]
#[command(after_help = "Example:\n  crosslsa plugin new mine --kind weighting -o mine")]
struct NewArgs {
    /// The component's name in specs
    name: String,
    /// What the plugin adds
    #[arg(long, value_parser = PossibleValuesParser::new(KINDS))]
    kind: String,
    /// A new or empty directory for the crate
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,
    /// A checkout of crosslsa, or its git URL [default: the checkout that this program was built in]
    #[arg(long, value_name = "PATH_OR_URL")]
    sdk: Option<String>,
}

/// Run the conformance suite on each component of a library
#[derive(clap::Args)]
#[command(after_help = "Example:\n  crosslsa plugin check target/release/libmine_plugin.so")]
struct CheckArgs {
    /// The plugin's shared library
    library: PathBuf,
    /// Fail a check that takes longer than this
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
    /// Be the child process, from this check on
    #[arg(long, hide = true)]
    serve: Option<usize>,
}

pub fn run(args: Args, shell: &Shell) -> Result<()> {
    match args.action {
        Action::New(args) => new(&args, shell),
        Action::Check(CheckArgs { library, serve: Some(from), .. }) => {
            Ok(check::serve(&shell.engine.registry, &library, from)?)
        }
        Action::Check(args) => check(&args, shell),
    }
}

fn new(args: &NewArgs, shell: &Shell) -> Result<()> {
    let plugin = NewPlugin { name: &args.name, kind: &args.kind, sdk: args.sdk.as_deref() };
    let library = plugin.write(&args.output, &shell.engine.registry)?.display().to_string();
    let source = args.output.join("src/lib.rs").display().to_string();
    shell.print(&Table::new(&["source", "library"], [row![source, &library]]))?;
    shell.engine.monitor.notice(format!(
        "next: run `cargo build --release` in {}, then `crosslsa plugin check {library}`",
        args.output.display()
    ));
    Ok(())
}

fn check(args: &CheckArgs, shell: &Shell) -> Result<()> {
    let program = env::current_exe().context("finding this program, to run it again")?;
    let outcomes = check::run(&args.library, Duration::from_secs(args.timeout.into()), |from| {
        let mut child = process::Command::new(&program);
        child.args(["plugin", "check", "--serve", &from.to_string(), "--"]).arg(&args.library);
        child.env_remove(PATH_VARIABLE);
        child
    })?;
    let columns = ["kind", "name", "check", "passed", "input", "failure"];
    // A terminal has no room for the last two, and the error spells them out.
    let shown = if shell.flags.format == Format::Table { 4 } else { columns.len() };
    let rows = outcomes.iter().map(|one| {
        let failure = one.failure.as_deref().unwrap_or_default();
        row![&one.kind, &one.component, &one.check, one.failure.is_none(), &one.input, failure][..shown]
            .to_vec()
    });
    // A closed pipe must not hide a failure from the exit status.
    let printed = shell.print(&Table::new(&columns[..shown], rows));
    let failed: Vec<String> =
        outcomes.iter().filter(|one| one.failure.is_some()).map(|one| one.to_string()).collect();
    let library = args.library.display();
    let total = outcomes.len();
    ensure!(failed.is_empty(), "{library}: {} of {total} checks failed\n{}", failed.len(), failed.join("\n"));
    shell.engine.monitor.notice(format!("{library}: all {total} checks passed"));
    printed
}
