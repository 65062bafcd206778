//! Writing a mapping as a review sheet and as a wordnet.

use std::io::Read;
use std::path::{Path, PathBuf};

use crosslsa_core::output::{self, Outputs};
use crosslsa_core::{Error, Result, input};
use crosslsa_corpus::lexicon::{Wordnet, write_lmf, write_omw};

use super::{Mapping, sheet};

/// Where to write a [`Mapping`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Files {
    /// The [review sheet](Mapping::sheet), as TSV with one more column, by which it is known to be untouched.
    pub sheet: Option<PathBuf>,
    /// The new wordnet as an OMW tab file.
    pub omw: Option<PathBuf>,
    /// The new wordnet as WN-LMF.
    pub lmf: Option<PathBuf>,
    /// The name of the wordnet.
    pub name: String,
    /// Its licence.
    pub licence: String,
}

impl Default for Files {
    fn default() -> Self {
        Self { sheet: None, omw: None, lmf: None, name: "wordnet".into(), licence: "unspecified".into() }
    }
}

impl Files {
    /// The files that are asked for.
    pub fn paths(&self) -> Vec<&PathBuf> {
        [&self.sheet, &self.omw, &self.lmf].into_iter().flatten().collect()
    }

    /// Fails unless the files can be written without harm to `inputs` or to a review. A sheet is filled in
    /// where it lies, in any program and any way, so only what is known to hold no such work is replaced.
    pub fn ensure_usable(&self, inputs: &[PathBuf]) -> Result<()> {
        output::ensure_usable(&self.paths(), inputs)?;
        let kinds: [(_, _, &[&str]); 3] = [
            (&self.sheet, "a review sheet", &["tsv"]),
            (&self.omw, "OMW tab", &["tab", "tsv"]),
            (&self.lmf, "WN-LMF", &["xml"]),
        ];
        for (path, what, extensions) in kinds {
            let Some(path) = path else { continue };
            let is_sheet = Some(path) == self.sheet.as_ref();
            if output::replaces_content(path) && !sheet::is_untouched(path) && (is_sheet || !is_wordnet(path))
            {
                let cause =
                    "this file may be a sheet that has been filled in; choose another path, or delete it";
                return Err(Error::in_file(path, cause));
            }
            output::ensure_format(path, what, extensions)?;
        }
        Ok(())
    }
}

/// Whether the file at `path` begins as WN-LMF or OMW tab does.
fn is_wordnet(path: &Path) -> bool {
    let mut start = Vec::new();
    if !input::open(path).is_ok_and(|source| source.bytes.take(4096).read_to_end(&mut start).is_ok()) {
        return false;
    }
    let start = String::from_utf8_lossy(&start);
    let is_lmf = start.starts_with('<') && start.contains("<LexicalResource");
    let is_omw_row = |row: &str| {
        let kind = row.split('\t').nth(1).and_then(|kind| kind.rsplit(':').next());
        matches!(kind, Some("lemma" | "def" | "exe"))
    };
    is_lmf || (start.starts_with('#') && start.lines().nth(1).is_none_or(is_omw_row))
}

impl Mapping<'_> {
    /// Writes `files`: all of them, or none.
    pub fn write(&self, files: &Files) -> Result<()> {
        files.ensure_usable(&[])?;
        let synsets = self
            .mapped()
            .map(|(concept, hits)| (concept, hits.iter().map(|&hit| (self.sense(hit), hit.score)).collect()));
        let wordnet = Wordnet {
            name: &files.name,
            licence: &files.licence,
            source: self.source,
            language: &self.target.language,
            synsets: synsets.collect(),
        };
        let mut outputs = Outputs::default();
        if let Some(path) = &files.sheet {
            outputs.stage(path, |out| sheet::write(out, &self.sheet()))?;
        }
        if let Some(path) = &files.omw {
            outputs.stage(path, |out| write_omw(out, &wordnet))?;
        }
        if let Some(path) = &files.lmf {
            outputs.stage(path, |out| write_lmf(out, &wordnet))?;
        }
        outputs.commit()
    }
}
