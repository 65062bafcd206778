//! `crosslsa info`.

use std::path::PathBuf;

use anyhow::Result;
use crosslsa::space::container::Kind;
use crosslsa::{search, train};

use crate::Shell;

/// Check all of a model or an index, and show what it holds and how it was made
#[derive(clap::Args)]
#[command(after_help = "Example:\n  crosslsa info en-id.model")]
pub struct Args {
    /// A file that `crosslsa train` or `crosslsa index` wrote
    model: PathBuf,
}

pub fn run(args: Args, shell: &Shell) -> Result<()> {
    if Kind::of(&args.model) == Some(Kind::Index) {
        search::Index::check(&args.model)?;
        return shell.print(&search::describe(&shell.engine.open_index(&args.model)?));
    }
    shell.print(&train::describe(&shell.engine.load(&args.model)?))
}
