//! `crosslsa index`.

use std::borrow::Cow;
use std::fs;
use std::path::PathBuf;

use anyhow::{Result, bail};
use crosslsa::search::{Addition, Clash, Index, describe};
use crosslsa::space::container::Kind;
use crosslsa::{Side, output};

use crate::Shell;

/// Index documents once, so that `search` needs nothing else
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crosslsa index en-id.model id=articles/ en=manual/ -o all.index
  crosslsa index all.index id=more-articles/
  crosslsa search all.index --query 'floods in Jakarta'")]
pub struct Args {
    /// A file that `crosslsa train` wrote, or an index to add to
    #[arg(value_name = "MODEL|INDEX")]
    start: PathBuf,
    /// The documents: a file of one a line, or a directory of one a file
    #[arg(required = true, value_name = "LANG=PATH")]
    documents: Vec<Side>,
    /// The index to write [default: the one that is added to]
    #[arg(long, short, value_name = "INDEX")]
    output: Option<PathBuf>,
    /// Let a document take the place of one with the same name or line number
    #[arg(long)]
    replace: bool,
}

pub fn run(Args { start, documents, output, replace }: Args, shell: &Shell) -> Result<()> {
    let engine = &shell.engine;
    let is_adding = Kind::of(&start) == Some(Kind::Index);
    let path = match output {
        Some(path) => path,
        None if is_adding => start.clone(),
        None => bail!("{} is no index to add to; name a new one with -o", start.display()),
    };
    let mut inputs = Vec::from_iter(documents.iter().map(|side| &side.path));
    if !is_adding {
        inputs.push(&start);
    }
    Index::ensure_savable(&path)?;
    output::ensure_usable(&[&path], &inputs)?;

    // Runs that add to one index take turns, or each would drop the documents of the other.
    let _lock = match fs::canonicalize(&path) {
        Ok(path) if is_adding && path.is_file() => path.parent().and_then(output::DirectoryLock::acquire),
        _ => None,
    };
    let mut additions = Vec::new();
    for side in &documents {
        additions.push(Addition {
            documents: engine.open_side(side)?,
            clash: Clash::for_path(&side.path, replace),
        });
    }
    let index = if is_adding {
        let mut index = engine.open_index(&start)?;
        engine.add_to_index(&mut index, additions)?;
        index
    } else {
        engine.index(Cow::Owned(engine.load(&start)?), additions)?
    };
    index.save(&path)?;
    shell.print(&describe(&index))
}
