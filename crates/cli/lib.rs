//! The command line of crosslsa. A command parses, calls the `crosslsa` library and prints.
//!
//! This is a library only so that `crosslsa-mpi` can take the same arguments. It is not a stable API.

mod columns;
pub mod commands;
pub mod flags;
mod shell;
mod terminal;

use std::io;
use std::process::ExitCode;

use crosslsa::kernels::allocator::ExitWhenFull;
pub use shell::{Format, Shared, Shell};

#[global_allocator]
static ALLOCATOR: ExitWhenFull = ExitWhenFull;

/// Cross-language latent semantic analysis: find translations, pair documents, map words and senses.
#[derive(clap::Parser)]
#[command(name = "crosslsa", version, help_template = commands::help_template(), after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: commands::Command,
    #[command(flatten)]
    pub shared: Shared,
}

const EXAMPLES: &str = "Examples:
  crosslsa demo
  crosslsa harvest crawl/ --langs en,id -o memory.tmx
  crosslsa svd matrix.mtx --rank 100 -o factors";

/// Reports a failure. A reader that closed the pipe has all that it wanted, so that is none.
pub fn exit_code(result: anyhow::Result<()>) -> ExitCode {
    let closed =
        |error: &anyhow::Error| error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe);
    match result {
        Err(error) if !closed(&error) => {
            terminal::say(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
