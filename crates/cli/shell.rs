//! What every command shares: its flags, the engine, and standard output.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use crosslsa::kernels::allocator;
use crosslsa::table::write_tsv_row;
use crosslsa::{Cell, Engine, Link, Monitor, Space, Table, files, output};

use crate::columns::write_aligned;
use crate::terminal::Terminal;

/// The rows of a long result that are laid out at a time.
const PAGE: usize = 10_000;

/// The flags of every command.
#[derive(clap::Args)]
#[command(next_help_heading = "Every command", next_display_order = 900)]
pub struct Shared {
    /// How to print results
    #[arg(long, global = true, value_enum, default_value_t)]
    pub format: Format,
    /// Worker threads [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// The source of all randomness; the same seed and thread count give the same bytes
    #[arg(long, global = true, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Load components from a shared library (repeatable)
    #[arg(long = "plugin", global = true, value_name = "LIBRARY")]
    pub plugins: Vec<PathBuf>,
    /// Print no progress and no notices
    #[arg(long, short, global = true)]
    pub quiet: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Tsv,
    Json,
}

impl Shared {
    /// Starts the threads and loads the plugins.
    pub fn shell(self) -> Result<Shell> {
        allocator::guard_other_memory();
        // This thread works too, which saves a hand-over for each parallel loop. Zero threads means all.
        let threads = self.threads.map_or(0, usize::from);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread();
        if let Err(cause) = pool.build_global() {
            // The threads that did start may be running out too, and only one should say so.
            allocator::exit(format_args!(
                "out of memory or of processes while starting the threads ({cause}); lower --threads"
            ));
        }
        let terminal = Arc::new(Terminal::default());
        let mut engine = Engine::default();
        if !self.quiet {
            engine.monitor = Monitor::new(terminal.clone());
        }
        engine.load_plugins(&self.plugins)?;
        Ok(Shell { engine, flags: self, terminal })
    }
}

/// What a command runs in.
pub struct Shell {
    pub engine: Engine,
    pub flags: Shared,
    terminal: Arc<Terminal>,
}

impl Shell {
    /// The model at `path`, if one is given.
    pub(crate) fn model(&self, path: Option<&Path>) -> Result<Option<Space>> {
        Ok(path.map(|path| self.engine.load(path)).transpose()?)
    }

    /// The pairs in the file at `path`, if one is given.
    pub(crate) fn dictionary(&self, path: Option<&Path>) -> Result<Option<Vec<Link>>> {
        Ok(path.map(|path| files::dictionary::read(path, &self.engine.monitor)).transpose()?)
    }

    /// Prints a result in the chosen format.
    pub fn print(&self, table: &Table) -> Result<()> {
        self.write(|out| match self.flags.format {
            Format::Table => write_aligned(out, table),
            Format::Tsv => table.write_tsv(out),
            Format::Json => {
                serde_json::to_writer_pretty(&mut *out, table)?;
                writeln!(out)
            }
        })
    }

    /// As [`print`](Self::print), for more rows than should be held at once. Columns line up within a page.
    pub fn print_rows(&self, columns: &[&str], mut rows: impl Iterator<Item = Vec<Cell>>) -> Result<()> {
        let mut page = Table::new(columns, rows.by_ref().take(PAGE));
        if page.rows.len() < PAGE {
            return self.print(&page);
        }
        self.write(|out| {
            let mut is_first = true;
            while !page.rows.is_empty() {
                match self.flags.format {
                    Format::Table => write_aligned(out, &page)?,
                    Format::Tsv if is_first => page.write_tsv(out)?,
                    Format::Tsv => page.rows.iter().try_for_each(|row| write_tsv_row(out, row))?,
                    Format::Json => {
                        let list = serde_json::to_string_pretty(&page)?;
                        let records = list.trim_start_matches('[').trim_end_matches(['\n', ']']);
                        write!(out, "{}{records}", if is_first { '[' } else { ',' })?;
                    }
                }
                page.rows = rows.by_ref().take(PAGE).collect();
                is_first = false;
            }
            if self.flags.format == Format::Json { writeln!(out, "\n]") } else { Ok(()) }
        })
    }

    /// Writes anything else to standard output, unless an output file has gone there.
    pub fn write(&self, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.terminal.clear();
        if output::took_standard_output() {
            return Ok(());
        }
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        content(&mut out).and_then(|()| out.flush()).context("standard output")
    }
}
