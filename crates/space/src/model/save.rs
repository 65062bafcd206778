//! Writing a model.

use std::borrow::Cow;
use std::path::Path;

use crosslsa_core::{Error, Result, Sparse, output};
use half::f16;
use half::vec::HalfFloatVecExt;
use safetensors::Dtype;

use super::Phrases;
use super::container::{self, Kind, Tensor, bytes};
use super::header::{DictionaryHeader, FORMAT_VERSION, Header, Recorded};
use crate::{Space, Vocabulary};

/// A U with fewer entries than this is too small to be worth rounding.
const LARGE: usize = 1 << 20;

impl Space {
    /// Fails if the name `path` promises another format than a model's. Ask before a long job.
    pub fn ensure_savable(path: &Path) -> Result<()> {
        output::ensure_format(path, "a model", &["model"])
    }

    /// Writes the model to `path`: all of it, or nothing.
    pub fn save(&self, path: &Path) -> Result<()> {
        self.save_with_u(path, self.pieces_of_u())
    }

    /// As [`save`](Self::save), for a process that holds only some rows of U: all of it comes from `pieces`.
    pub fn save_with_u<'a>(
        &'a self,
        path: &Path,
        pieces: impl Iterator<Item = Cow<'a, [f32]>> + 'a,
    ) -> Result<()> {
        Self::ensure_savable(path)?;
        let (header, tensors) = self.contents_with_u(pieces)?;
        container::write(path, Kind::Model, header, tensors)
    }

    /// The header and the tensors of the model, for a container that holds more. [`read`](Self::read) reads them.
    pub fn contents(&self) -> Result<(String, Vec<Tensor<'_>>)> {
        self.contents_with_u(self.pieces_of_u())
    }

    fn pieces_of_u(&self) -> impl Iterator<Item = Cow<'_, [f32]>> {
        self.u.values().chunks(1 << 16).map(Cow::Borrowed)
    }

    fn contents_with_u<'a>(
        &'a self,
        pieces: impl Iterator<Item = Cow<'a, [f32]>> + 'a,
    ) -> Result<(String, Vec<Tensor<'a>>)> {
        let mut tensors = vec![Tensor::vector("values", Dtype::F64, &self.values), self.u_tensor(pieces)];
        for (index, side) in self.features.sides.iter().enumerate() {
            tensors.extend(counted(&format!("terms.{index}"), &side.vocabulary, &side.totals));
            tensors.push(Tensor::vector(format!("terms.{index}.state"), Dtype::F64, &side.state));
        }
        if let Some(dictionary) = &self.dictionary {
            for (index, side) in dictionary.sides.iter().enumerate() {
                tensors.extend(counted(&format!("words.{index}"), &side.vocabulary, &side.counts));
            }
            for ((source, target), table) in &dictionary.tables {
                tensors.extend(scored(&format!("translations.{source}.{target}"), table));
            }
            for ((source, target), Phrases { sources, targets, table }) in &dictionary.phrases {
                let name = format!("phrases.{source}.{target}");
                tensors.extend(counted(&format!("{name}.sources"), &sources.vocabulary, &sources.counts));
                tensors.extend(counted(&format!("{name}.targets"), &targets.vocabulary, &targets.counts));
                tensors.extend(scored(&name, table));
            }
        }
        let header = Header {
            format: FORMAT_VERSION,
            tokenizer: Recorded::new(&self.features.tokenizer),
            weighting: Recorded::new(&self.features.weighting),
            provenance: self.provenance.clone(),
            sides: self.features.sides.iter().map(|side| (side.language.clone(), side.collection)).collect(),
            dictionary: self.dictionary.as_ref().map(|dictionary| DictionaryHeader {
                tokenizer: Recorded::new(&dictionary.tokenizer),
                directions: dictionary.tables.keys().copied().collect(),
                phrases: dictionary.phrases.keys().copied().collect(),
            }),
        };
        Ok((serde_json::to_string(&header).map_err(Error::invalid)?, tensors))
    }

    /// Whether U is saved in half precision. Rounding moves each σᵢ² by a share of at most 2⁻¹⁰, and is
    /// allowed where that stays within the tolerance that the SVD was given.
    fn is_saved_in_half(&self) -> bool {
        let spread = || (self.values[0] / self.values[self.rank() - 1]).powi(2);
        self.features.term_count() * self.rank() >= LARGE && spread() / 1024.0 <= self.provenance.tolerance
    }

    fn u_tensor<'a>(&self, pieces: impl Iterator<Item = Cow<'a, [f32]>> + 'a) -> Tensor<'a> {
        let (name, shape) = ("u".to_owned(), vec![self.features.term_count(), self.rank()]);
        if self.is_saved_in_half() {
            let halves = pieces.map(|values| bytes(Vec::<f16>::from_f32_slice(&values).into()));
            Tensor { name, dtype: Dtype::F16, shape, pieces: Box::new(halves) }
        } else {
            Tensor { name, dtype: Dtype::F32, shape, pieces: Box::new(pieces.map(bytes)) }
        }
    }
}

fn counted<'a>(name: &str, vocabulary: &Vocabulary, counts: &'a [u64]) -> [Tensor<'a>; 3] {
    let lengths: Vec<u32> = vocabulary.iter().map(|term| term.len() as u32).collect();
    [
        Tensor::vector(name, Dtype::U8, String::from_iter(vocabulary.iter()).into_bytes()),
        Tensor::vector(format!("{name}.lengths"), Dtype::U32, lengths),
        Tensor::vector(format!("{name}.counts"), Dtype::U64, counts),
    ]
}

fn scored<'a>(name: &str, table: &'a Sparse) -> [Tensor<'a>; 3] {
    let offsets: Vec<u64> = table.proper_indptr().iter().map(|&offset| offset as u64).collect();
    [
        Tensor::vector(format!("{name}.offsets"), Dtype::U64, offsets),
        Tensor::vector(format!("{name}.words"), Dtype::U32, table.indices()),
        Tensor::vector(format!("{name}.scores"), Dtype::F32, table.data()),
    ]
}
