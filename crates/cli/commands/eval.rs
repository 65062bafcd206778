//! `crosslsa eval`.

use anyhow::Result;

use super::{align, clean, concepts, identify, links, pair, search, words};
use crate::Shell;

/// Score one task against gold data
#[derive(clap::Args)]
#[command(after_help = "Example:\n  crosslsa eval words en=en.txt id=id.txt --dictionary en-id.tsv")]
pub struct Args {
    #[command(subcommand)]
    task: Task,
}

#[derive(clap::Subcommand)]
enum Task {
    Words(Box<words::EvalArgs>),
    Links(Box<links::EvalArgs>),
    Identify(Box<identify::EvalArgs>),
    Pair(Box<pair::EvalArgs>),
    Align(Box<align::EvalArgs>),
    Clean(Box<clean::EvalArgs>),
    Concepts(Box<concepts::EvalArgs>),
    Search(Box<search::EvalArgs>),
}

pub fn run(args: Args, shell: &Shell) -> Result<()> {
    match args.task {
        Task::Words(args) => words::evaluate(*args, shell),
        Task::Links(args) => links::evaluate(*args, shell),
        Task::Identify(args) => identify::evaluate(*args, shell),
        Task::Pair(args) => pair::evaluate(*args, shell),
        Task::Align(args) => align::evaluate(*args, shell),
        Task::Clean(args) => clean::evaluate(*args, shell),
        Task::Concepts(args) => concepts::evaluate(*args, shell),
        Task::Search(args) => search::evaluate(*args, shell),
    }
}
