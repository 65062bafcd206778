//! One part of an index, with what its searches share. Nothing that is kept here changes an answer.

use std::sync::{Arc, Mutex, PoisonError, RwLock};

use crosslsa_core::{Dense, Result};
use crosslsa_kernels::{Hit, nearest};
use crosslsa_text::length;
use foldhash::HashMap;

use super::expansion::Expansion;
use super::model::Model;
use super::part::{Part, asks};
use super::query::{Query, Scratch, Term};

/// The most expansions that are remembered: about 50 MiB.
const REMEMBERED: usize = 1 << 17;

/// The documents whose vectors are unpacked at a time.
const BLOCK: usize = 8192;

pub struct Searcher {
    pub part: Part,
    /// By the language and the spelling of a query's word.
    expansions: RwLock<HashMap<(usize, String), Arc<Expansion>>>,
    idle: Mutex<Vec<Scratch>>,
}

impl Searcher {
    pub fn new(part: Part) -> Self {
        Self { part, expansions: RwLock::default(), idle: Mutex::default() }
    }

    /// The `top` best documents for `text`, which is in the language `side` and has the unit `vector`.
    pub fn search(
        &self,
        model: &Model,
        side: usize,
        text: &str,
        vector: &[f32],
        top: usize,
    ) -> Result<Vec<Hit>> {
        let (terms, _) = self.terms(model, side, text)?;
        let letters: f32 = terms.iter().map(|term| term.count * length::letters(&term.spelling)).sum();
        let query = Query {
            part: &self.part,
            parameters: &model.parameters,
            terms,
            letters: letters * model.growth(side, self.part.side),
            asks: asks(text),
            vector: vector.iter().map(|value| (value * f32::from(i16::MAX)) as i16).collect(),
        };
        let idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let mut scratch = idle.unwrap_or_else(|| Scratch::new(&self.part));
        let hits = query.best(top, &mut scratch)?;
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).push(scratch);
        Ok(hits)
    }

    /// The distinct words of `text`, and which of them each token is.
    pub fn terms(&self, model: &Model, side: usize, text: &str) -> Result<(Vec<Term>, Vec<u32>)> {
        let tokens = model.analyzer(side).tokens(&[text])?;
        let mut terms = Vec::new();
        let mut places = HashMap::default();
        let mut order = Vec::new();
        for word in tokens.of(0) {
            let place = *places.entry(word).or_insert(terms.len());
            if place == terms.len() {
                terms.push(Term {
                    spelling: word.to_owned(),
                    count: 0.0,
                    expansion: self.expand(model, side, word)?,
                });
            }
            terms[place].count += 1.0;
            order.push(place as u32);
        }
        Ok((terms, order))
    }

    fn expand(&self, model: &Model, side: usize, word: &str) -> Result<Arc<Expansion>> {
        let key = (side, word.to_owned());
        if let Some(known) = self.expansions.read().unwrap_or_else(PoisonError::into_inner).get(&key) {
            return Ok(Arc::clone(known));
        }
        let expansion = Arc::new(Expansion::new(model, &self.part, side, word)?);
        let mut expansions = self.expansions.write().unwrap_or_else(PoisonError::into_inner);
        if expansions.len() == REMEMBERED {
            expansions.clear();
        }
        expansions.insert(key, Arc::clone(&expansion));
        Ok(expansion)
    }

    /// For each block of documents, its first and the `top` highest cosines with each of `queries`.
    pub fn nearest(
        &self,
        queries: &Dense,
        top: usize,
    ) -> impl Iterator<Item = Result<(usize, Vec<Vec<Hit>>)>> {
        let part = &self.part;
        let rank = queries.columns();
        (0..part.len()).step_by(BLOCK).map(move |first| {
            let end = part.len().min(first + BLOCK);
            let rounded = part.vectors.read(first * rank..end * rank)?;
            let mut values = Vec::with_capacity(rounded.len());
            for (vector, document) in rounded.chunks(rank).zip(&*part.documents.read(first..end)?) {
                values.extend(vector.iter().map(|&steps| f32::from(steps) * document.scale));
            }
            Ok((first, nearest(queries, &Dense::new(end - first, rank, values), top.min(end - first))))
        })
    }
}
