//! Reading a model, whole or in part.

use std::path::Path;
use std::sync::Arc;

use crosslsa_core::{Dense, Instance, Registry, Result, Sparse, Tokenizer, Weighting, memory};
use crosslsa_kernels::zeroed;
use half::f16;
use half::slice::HalfFloatSliceExt;
use rayon::prelude::*;
use safetensors::Dtype;

use super::container::{Container, Kind};
use super::header::{DictionaryHeader, FORMAT_VERSION, Header};
use super::{Dictionary, Phrases, Words};
use crate::{Features, SideFeatures, Space, Vocabulary};

/// The most bytes of U in one read: few enough to be checked and converted while they are in cache.
const READ_BYTES: usize = 96 << 10;

impl Space {
    /// Reads and checks all of the model at `path`, building its components from `registry`.
    pub fn load(path: &Path, registry: &Registry) -> Result<Self> {
        let file = open(path)?;
        Self::read(&file, file.header(), registry)
    }

    /// The model with this `header`, whose tensors are in `file`.
    pub fn read(file: &Container, header: &str, registry: &Registry) -> Result<Self> {
        let mut space = read_without_u(file, header, registry)?;
        let terms = space.features.term_count();
        space.u = read_u(file, (terms, space.rank()), &Vec::from_iter(0..terms))?;
        Ok(space)
    }

    /// The language tags of the model at `path`, from its header alone.
    pub fn languages(path: &Path) -> Result<Vec<String>> {
        let file = open(path)?;
        Ok(parse(&file, file.header())?.sides.into_iter().map(|(language, _)| language.tag).collect())
    }

    /// As [`load`](Self::load), but the space keeps only the terms of `texts`, each of which is given with
    /// its language. It treats those texts as the whole space would, and only their part of U is read.
    pub fn load_for(path: &Path, registry: &Registry, texts: &[(&str, &[String])]) -> Result<Self> {
        let file = open(path)?;
        Self::read_for(&file, file.header(), registry, texts)
    }

    /// As [`read`](Self::read), with only the terms of `texts`. See [`load_for`](Self::load_for).
    pub fn read_for(
        file: &Container,
        header: &str,
        registry: &Registry,
        texts: &[(&str, &[String])],
    ) -> Result<Self> {
        let mut space = read_without_u(file, header, registry)?;
        let features = &mut space.features;
        let mut needed: Vec<_> = features.sides.iter().map(|side| vec![false; side.totals.len()]).collect();
        for (language, texts) in texts {
            let side = features.side(language)?;
            features
                .count(side, texts)?
                .indices()
                .iter()
                .for_each(|&term| needed[side][term as usize] = true);
        }
        let width = features.weighting.state_width();
        for (side, needed) in features.sides.iter_mut().zip(&needed) {
            let kept = || (0..needed.len()).filter(|&term| needed[term]);
            side.vocabulary = side.vocabulary.filtered(|term| needed[term]);
            side.totals = kept().map(|term| side.totals[term]).collect();
            side.state = kept().flat_map(|term| &side.state[term * width..][..width]).copied().collect();
        }
        let needed = needed.concat();
        let rows: Vec<usize> = (0..needed.len()).filter(|&row| needed[row]).collect();
        space.u = read_u(file, (needed.len(), space.rank()), &rows)?;
        Ok(space)
    }
}

fn open(path: &Path) -> Result<Container> {
    Container::open(path, Kind::Model, FORMAT_VERSION)
}

fn parse(file: &Container, header: &str) -> Result<Header> {
    serde_json::from_str(header).map_err(|cause| file.damaged(cause))
}

fn read_without_u(file: &Container, header: &str, registry: &Registry) -> Result<Space> {
    let header = parse(file, header)?;
    let path = file.path();
    let tokenizer = header.tokenizer.build(path, registry)?;
    let weighting = header.weighting.build::<dyn Weighting>(path, registry)?;
    let dictionary = header.dictionary.map(|dictionary| {
        let tokenizer = dictionary.tokenizer.build(path, registry)?;
        read_dictionary(file, tokenizer, header.sides.len(), &dictionary).map(Arc::new)
    });
    let sides = header.sides.into_iter().enumerate().map(|(index, (language, collection))| {
        let Words { vocabulary, counts: totals } = read_counted(file, &format!("terms.{index}"))?;
        let state = file.vector(&format!("terms.{index}.state"))?;
        if state.len() != vocabulary.len() * weighting.state_width() {
            return Err(file.damaged("its weights do not fit its terms"));
        }
        Ok(SideFeatures { language, vocabulary, totals, collection, state })
    });
    let sides = sides.collect::<Result<_>>()?;
    Ok(Space {
        features: Features { tokenizer, weighting, sides },
        provenance: header.provenance,
        dictionary: dictionary.transpose()?,
        u: Dense::default(),
        values: file.vector("values")?,
    })
}

fn read_counted(file: &Container, name: &str) -> Result<Words> {
    let text = String::from_utf8(file.vector(name)?).map_err(|cause| file.damaged(cause))?;
    let lengths: Vec<u32> = file.vector(&format!("{name}.lengths"))?;
    let counts = file.vector(&format!("{name}.counts"))?;
    let mut rest = &text[..];
    let terms = lengths.iter().map_while(|&length| {
        let term;
        (term, rest) = rest.split_at_checked(length as usize)?;
        Some(term)
    });
    match Vocabulary::from_sorted(terms) {
        Some(vocabulary) if vocabulary.len() == counts.len() => Ok(Words { vocabulary, counts }),
        _ => Err(file.damaged(format!("`{name}` is out of order"))),
    }
}

fn read_dictionary(
    file: &Container,
    tokenizer: Instance<dyn Tokenizer>,
    sides: usize,
    header: &DictionaryHeader,
) -> Result<Dictionary> {
    let sides = (0..sides).into_par_iter().map(|side| read_counted(file, &format!("words.{side}")));
    let sides = sides.collect::<Result<Vec<_>>>()?;
    let tables = header.directions.par_iter().map(|&(source, target)| {
        let name = format!("translations.{source}.{target}");
        let words = sides.get(source).zip(sides.get(target));
        let words = words.ok_or_else(|| file.damaged(format!("`{name}` is of no two languages")))?;
        Ok(((source, target), read_scored(file, &name, words.into())?))
    });
    let tables = tables.collect::<Result<_>>()?;
    let phrases = header.phrases.par_iter().map(|&(source, target)| {
        let name = format!("phrases.{source}.{target}");
        let sources = read_counted(file, &format!("{name}.sources"))?;
        let targets = read_counted(file, &format!("{name}.targets"))?;
        let table = read_scored(file, &name, [&sources, &targets])?;
        Ok(((source, target), Phrases { sources, targets, table }))
    });
    let phrases = phrases.collect::<Result<_>>()?;
    Ok(Dictionary { tokenizer, sides, tables, phrases })
}

/// The table `name`, whose rows and columns are these `words`.
fn read_scored(file: &Container, name: &str, words: [&Words; 2]) -> Result<Sparse> {
    let shape = words.map(|words| words.counts.len()).into();
    let offsets = file.vector::<u64>(&format!("{name}.offsets"))?.into_iter().map(|at| at as usize);
    let (columns, scores) = (file.vector(&format!("{name}.words"))?, file.vector(&format!("{name}.scores"))?);
    let table = Sparse::try_new(shape, offsets.collect(), columns, scores);
    table.map_err(|_| file.damaged(format!("`{name}` is malformed")))
}

/// The ascending `rows` of U, which has `shape`.
fn read_u(file: &Container, (terms, rank): (usize, usize), rows: &[usize]) -> Result<Dense> {
    let (dtype, bytes) = file.locate("u")?;
    let row_bytes = rank * dtype.bitsize() / 8;
    if !matches!(dtype, Dtype::F16 | Dtype::F32) || rank == 0 || bytes.len() != terms * row_bytes {
        return Err(file.damaged("its vectors do not fit its terms"));
    }
    memory::ensure_fits((rows.len() * rank * size_of::<f32>()) as f64, "this model", "train a lower rank")?;
    let mut values = zeroed::<f32>(rows.len() * rank);
    let (mut free, stride) = (&mut values[..], READ_BYTES.div_ceil(row_bytes));
    let reads: Vec<_> = rows
        .chunk_by(|a, b| a / stride == b / stride)
        .map(|rows| (rows, free.split_off_mut(..rows.len() * rank).unwrap_or_default()))
        .collect();
    reads.into_par_iter().try_for_each(|(rows, values)| {
        let at = |row: usize| bytes.start + row * row_bytes;
        file.read(at(rows[0])..at(rows[rows.len() - 1] + 1), |read| {
            let mut halves = vec![f16::ZERO; rank];
            for (row, values) in rows.iter().zip(values.chunks_exact_mut(rank)) {
                let stored = &read[(row - rows[0]) * row_bytes..][..row_bytes];
                if dtype == Dtype::F16 {
                    bytemuck::cast_slice_mut(&mut halves).copy_from_slice(stored);
                    halves.convert_to_f32_slice(values);
                } else {
                    bytemuck::cast_slice_mut(values).copy_from_slice(stored);
                }
            }
        })
    })?;
    Ok(Dense::new(rows.len(), rank, values))
}
