//! `crosslsa demo`.

use std::path::PathBuf;

use anyhow::Result;
use crosslsa::{Engine, Monitor, Table, demo, output, row};

use crate::{Format, Shell};

/// Run every task on a small built-in corpus, and write a report
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  crosslsa demo && cd crosslsa-demo && crosslsa words en=en.txt id=id.txt --word rain"
)]
pub struct Args {
    /// The directory for the corpus and demo.html
    #[arg(long, short, value_name = "DIR", default_value = "crosslsa-demo")]
    output: PathBuf,
}

pub fn run(args: Args, shell: &Shell) -> Result<()> {
    // The findings say what the notices would.
    let stops = Engine { monitor: Monitor::default(), ..shell.engine.clone() }.demo(&args.output)?;
    let report = args.output.join("demo.html");
    output::write(&report, |out| out.write_all(demo::page(&stops).to_html().as_bytes()))?;

    if shell.flags.format == Format::Table {
        for stop in &stops {
            let command = stop.command.replace('\n', "\n$ ");
            shell.write(|out| writeln!(out, "# {}\n{}\n\n$ {command}\n", stop.title, stop.explanation))?;
            shell.print(&stop.table)?;
            shell.write(|out| writeln!(out, "\n{}\n", stop.finding))?;
        }
    } else {
        shell.print(&Table::new(
            &["task", "finding"],
            stops.iter().map(|stop| row![stop.title, &stop.finding]),
        ))?;
    }
    shell
        .engine
        .monitor
        .notice(format!("the report is {}, beside the model-written corpus", report.display()));
    Ok(())
}
