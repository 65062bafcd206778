//! One module for each command: its arguments, and `run`.

use anyhow::Result;
use clap::Subcommand;

use crate::Shell;

macro_rules! commands {
    ($($job:literal { $($variant:ident: $module:ident),* })*) => {
        /// The commands that serve each job.
        const JOBS: &[(&str, &[&str])] = &[$(($job, &[$(stringify!($module)),*])),*];

        #[derive(clap::Subcommand)]
        #[allow(clippy::large_enum_variant, reason = "there is one value in a run")]
        pub enum Command {
            $($($variant($module::Args),)*)*
        }

        impl Command {
            pub fn run(self, shell: &Shell) -> Result<()> {
                match self {
                    $($(Self::$variant(args) => $module::run(args, shell),)*)*
                }
            }
        }
    };
}

mod align;
mod bench;
mod clean;
mod completions;
mod concepts;
mod demo;
mod eval;
mod export;
mod glossary;
mod harvest;
mod identify;
mod index;
mod info;
mod links;
mod list;
mod matrix;
mod pair;
mod plugin;
mod search;
pub mod svd;
mod topics;
pub mod train;
mod words;

commands! {
    "Start here" { Demo: demo }
    "Translation memories" { Harvest: harvest, Identify: identify, Pair: pair, Align: align, Clean: clean }
    "Words, glossaries and wordnets" { Words: words, Glossary: glossary, Links: links, Concepts: concepts }
    "Models and search" { Train: train, Index: index, Search: search, Topics: topics, Export: export, Info: info }
    "Matrices" { Matrix: matrix, Svd: svd }
    "Comparing and extending" { Eval: eval, Bench: bench, List: list, Plugin: plugin, Completions: completions }
}

/// The layout of the program's help, with the commands under their jobs. clap itself has only one list.
pub fn help_template() -> String {
    let all = Command::augment_subcommands(clap::Command::new("crosslsa"));
    let heading = all.get_styles().get_header();
    let literal = all.get_styles().get_literal();
    let mut template = String::from("{about}\n\n{usage-heading} {usage}\n");
    for (job, names) in JOBS {
        template += &format!("\n{heading}{job}:{heading:#}\n");
        for name in *names {
            let about = all.find_subcommand(name).and_then(clap::Command::get_about).unwrap_or_default();
            template += &format!("  {literal}{name:<13}{literal:#}{about}\n");
        }
    }
    template + &format!("\n{heading}Options:{heading:#}\n{{options}}{{after-help}}")
}
