//! One module for each command: its arguments, and `run`.

use anyhow::Result;

use crate::Shell;

macro_rules! commands {
    ($($variant:ident: $module:ident),* $(,)?) => {
        #[derive(clap::Subcommand)]
        #[allow(clippy::large_enum_variant, reason = "there is one value in a run")]
        pub enum Command {
            $($variant($module::Args),)*
        }

        impl Command {
            pub fn run(self, shell: &Shell) -> Result<()> {
                match self {
                    $(Self::$variant(args) => $module::run(args, shell),)*
                }
            }
        }
    };
}

mod align;
pub mod bench;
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
    Demo: demo,
    Harvest: harvest,
    Words: words,
    Glossary: glossary,
    Links: links,
    Identify: identify,
    Pair: pair,
    Align: align,
    Clean: clean,
    Train: train,
    Index: index,
    Search: search,
    Concepts: concepts,
    Topics: topics,
    Matrix: matrix,
    Svd: svd,
    Export: export,
    Info: info,
    List: list,
    Eval: eval,
    Bench: bench,
    Plugin: plugin,
    Completions: completions,
}
