//! The data of a plan: files, or a recipe for generating them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crosslsa_core::{Error, Result};
use crosslsa_corpus::{CorpusFiles, Input, Side};
use serde::{Deserialize, Serialize};

use crate::synthetic::{DenseSpectrum, KnownSpectrum, LANGUAGES, Mesh, PowerLaw, ZipfText};

/// The most words of generated text, and the most entries of a generated matrix.
const MOST_GENERATED: f64 = 1e9;

/// One `[data.NAME]` table. It has exactly one of `corpus`, `text`, `matrix`, `spectrum`, `dense`, `mesh` and `graph`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Data {
    pub corpus: Vec<String>,
    pub doc_ids: Option<String>,
    pub langs: Vec<String>,
    /// Keeps only so many of the corpus's documents.
    pub first: Option<usize>,
    pub text: Option<ZipfText>,
    pub matrix: Option<String>,
    pub spectrum: Option<KnownSpectrum>,
    pub dense: Option<DenseSpectrum>,
    pub mesh: Option<Mesh>,
    pub graph: Option<PowerLaw>,
    pub transpose: bool,
    /// Whether solvers must take its mean from each column of the matrix, after any transposing.
    pub center: bool,
    /// Further inputs, which tasks and command lines name: each a list of `PATH` or `LANG=PATH`.
    pub files: BTreeMap<String, Vec<String>>,
}

/// The name of the environment variable that `path` starts with, and the rest.
fn variable(path: &Path) -> Option<(&str, &str)> {
    path.to_str()?.strip_prefix("${")?.split_once('}')
}

/// `path` taken from `directory`, or from the environment variable that it starts with. A variable that is
/// not set stays as written, and so makes a path that does not exist.
pub(crate) fn place(path: &Path, directory: &Path) -> PathBuf {
    match variable(path) {
        Some((name, rest)) => std::env::var(name).map_or(path.to_owned(), |value| (value + rest).into()),
        None => directory.join(path),
    }
}

/// `PATH` or `LANG=PATH`, with the path [placed](place).
pub(crate) fn locate(argument: &str, directory: &Path) -> Result<String> {
    Ok(match argument.parse()? {
        Input::Side(Side { language, path }) => Side { language, path: place(&path, directory) }.to_string(),
        Input::File(path) => place(&path, directory).display().to_string(),
    })
}

/// Where the gold data `name` of generated text is written.
pub(crate) fn gold_file(work: &Path, name: &str) -> PathBuf {
    work.join(format!("{name}.tsv"))
}

/// The `values` without their repeats, in their order.
pub(crate) fn distinct<T: PartialEq>(values: impl Iterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for value in values {
        if !kept.contains(&value) {
            kept.push(value);
        }
    }
    kept
}

impl Data {
    /// This data, checked, and with its paths as this process must spell them.
    pub fn located(mut self, directory: &Path) -> Result<Self> {
        if let Some(fault) = self.fault() {
            return Err(Error::invalid(fault));
        }
        let single = self.doc_ids.iter_mut().chain(&mut self.matrix);
        for argument in self.corpus.iter_mut().chain(single).chain(self.files.values_mut().flatten()) {
            *argument = locate(argument, directory)?;
        }
        Ok(self)
    }

    fn fault(&self) -> Option<&'static str> {
        let has_corpus = !self.corpus.is_empty();
        let kinds = [
            has_corpus,
            self.text.is_some(),
            self.matrix.is_some(),
            self.spectrum.is_some(),
            self.dense.is_some(),
            self.mesh.is_some(),
            self.graph.is_some(),
        ];
        let decay = self.spectrum.map(|sparse| sparse.decay).or(self.dense.map(|dense| dense.decay));
        Some(if kinds.iter().filter(|&&given| given).count() != 1 {
            "give exactly one of corpus, text, matrix, spectrum, dense, mesh and graph"
        } else if !has_corpus && (self.doc_ids.is_some() || !self.langs.is_empty() || self.first.is_some()) {
            "doc_ids, langs and first belong to a corpus"
        } else if self.first.is_some() && self.languages().is_empty() {
            "first needs the corpus as LANG=PATH sides, or its langs"
        } else if self.sizes().iter().any(|size| !(1.0..=MOST_GENERATED).contains(size)) {
            "every size must be 1 or more, and there may be at most a billion words or entries"
        } else if self.text.is_some_and(|text| !(0.0..=1.0).contains(&text.noise)) {
            "noise must be from 0 to 1"
        } else if decay.is_some_and(|decay| !(0.0..=10.0).contains(&decay)) {
            "decay must be from 0 to 10"
        } else if self.graph.is_some_and(|graph| !(2.01..=10.0).contains(&graph.exponent)) {
            "exponent must be from 2.01 to 10"
        } else {
            return None;
        })
    }

    /// The sizes that the plan gives, and the words or entries that they come to.
    fn sizes(&self) -> Vec<f64> {
        if let Some(text) = self.text {
            let words = text.documents as f64 * text.sentences as f64 * text.words as f64;
            vec![words, text.vocabulary as f64, text.topics as f64]
        } else if let Some(matrix) = self.spectrum {
            vec![matrix.rows as f64, matrix.columns as f64, matrix.entries as f64]
        } else if let Some(matrix) = self.dense {
            vec![matrix.rows as f64 * matrix.columns as f64]
        } else if let Some(mesh) = self.mesh {
            vec![5.0 * (mesh.side as f64).powi(2)]
        } else if let Some(graph) = self.graph {
            vec![graph.nodes as f64, 2.0 * graph.edges as f64]
        } else {
            Vec::from_iter(self.first.map(|first| first as f64))
        }
    }

    /// The singular values of its matrix, if a formula gives them.
    pub fn known_values(&self) -> Option<Vec<f64>> {
        match (self.spectrum, self.dense, self.mesh) {
            _ if self.center => None,
            (Some(spectrum), ..) => Some(spectrum.values()),
            (_, Some(dense), _) => Some(dense.values()),
            (.., mesh) => Some(mesh?.values()),
        }
    }

    pub fn is_text(&self) -> bool {
        !self.corpus.is_empty() || self.text.is_some()
    }

    /// Whether the corpus has to be written to the work directory before it can be read.
    pub fn is_written(&self) -> bool {
        self.text.is_some() || self.first.is_some()
    }

    /// Every file that it names.
    pub fn paths(&self) -> Vec<PathBuf> {
        let arguments =
            self.corpus.iter().chain(&self.doc_ids).chain(&self.matrix).chain(self.files.values().flatten());
        arguments.filter_map(|text| Some(text.parse::<Input>().ok()?.path().to_owned())).collect()
    }

    /// Why it cannot be used on this machine, if it cannot.
    pub fn missing(&self) -> Option<String> {
        let path = self.paths().into_iter().find(|path| !path.exists())?;
        Some(match variable(&path) {
            Some((name, _)) => format!("the environment variable {name} is not set"),
            None => format!("{} does not exist", path.display()),
        })
    }

    fn languages(&self) -> Vec<String> {
        match self.text {
            Some(_) => LANGUAGES.map(str::to_owned).into(),
            None if !self.langs.is_empty() => self.langs.clone(),
            // Each of several corpora names the same languages.
            None => distinct(self.corpus.iter().filter_map(|side| Some(side.parse::<Side>().ok()?.language))),
        }
    }

    /// The corpus as the plan names it.
    pub fn original(&self) -> CorpusFiles {
        CorpusFiles {
            inputs: self.corpus.iter().filter_map(|text| text.parse().ok()).collect(),
            doc_ids: self.doc_ids.as_ref().map(PathBuf::from),
            languages: self.langs.clone(),
            reader: None,
        }
    }

    /// A file in `work` for each language.
    pub fn sides(&self, work: &Path, name: &str) -> Vec<Side> {
        let side = |(index, language)| Side { language, path: work.join(format!("{index}-{name}")) };
        self.languages().into_iter().enumerate().map(side).collect()
    }

    /// The corpus that cases read.
    pub fn corpus(&self, work: &Path) -> CorpusFiles {
        if !self.is_written() {
            return self.original();
        }
        let inputs = self.sides(work, "corpus.txt").into_iter().map(Input::Side).collect();
        CorpusFiles { inputs, doc_ids: Some(work.join("ids.txt")), ..CorpusFiles::default() }
    }

    /// The arguments that each `{name}` of a command line stands for, as far as the data decides them.
    pub fn arguments(&self, work: &Path) -> BTreeMap<String, Vec<String>> {
        let mut arguments = BTreeMap::new();
        let mut add = |name: &str, words| arguments.insert(name.to_owned(), words);
        let sides = |name| self.sides(work, name).iter().map(Side::to_string).collect::<Vec<_>>();
        if self.is_text() {
            let CorpusFiles { doc_ids, languages, .. } = self.corpus(work);
            let mut words = if self.is_written() { sides("corpus.txt") } else { self.corpus.clone() };
            if !languages.is_empty() {
                words.push(format!("--langs={}", languages.join(",")));
            }
            add("sides", words.clone());
            add("rows", words.clone());
            words.extend(doc_ids.map(|path| format!("--doc-ids={}", path.display())));
            add("corpus", words);
        }
        if self.text.is_some() {
            add("documents", sides("documents.txt"));
            add("test", sides("test.txt"));
            add("lexicons", sides("lexicon.tsv"));
            add("rows", sides("rows.txt"));
            for name in ["dictionary", "pairs", "cases", "beads", "links", "labels"] {
                add(name, vec![gold_file(work, name).display().to_string()]);
            }
        }
        if let Some(matrix) = &self.matrix {
            add("matrix", vec![matrix.clone()]);
        }
        arguments.extend(self.files.clone());
        arguments
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn several_corpora_are_written_as_one_side_for_each_language() {
        let corpus = ["en=a.en", "id=a.id", "en=b.en", "id=b.id"].map(str::to_owned).into();
        let sides = Data { corpus, first: Some(1), ..Data::default() }.sides(Path::new("work"), "corpus.txt");
        assert_eq!(Vec::from_iter(sides.iter().map(|side| side.language.as_str())), ["en", "id"]);
    }
}
