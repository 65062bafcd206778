//! Reading a space term by term: vectors, topics and neighbours.

use std::ops::Range;

use crosslsa_core::{Dense, Error, Result, Table, row};
use crosslsa_kernels::{Hit, TopN, cosine, dot};
use rayon::prelude::*;

use crate::Space;

/// How many terms one thread compares at a time.
const BLOCK_ROWS: usize = 2048;

/// The terms of one language of a space, or of all, in the order of the rows of U.
///
/// A term is known by its key: `house` if there is one language here, and `en:house` if there are several.
#[derive(Clone, Debug)]
pub struct Terms<'a> {
    space: &'a Space,
    sides: Range<usize>,
}

impl Space {
    /// The terms of `language`, or of all languages.
    pub fn terms(&self, language: Option<&str>) -> Result<Terms<'_>> {
        let sides = match language {
            Some(language) => self.features.side(language).map(|side| side..side + 1)?,
            None => 0..self.features.sides.len(),
        };
        Ok(Terms { space: self, sides })
    }

    /// The rows of U that `key` may mean: a term as in `en:house`, or one of any language. If no term is
    /// spelt so, the key is taken for a word, so that `House` finds `house` and `houses` its stem.
    pub fn rows_of(&self, key: &str) -> Result<Vec<usize>> {
        let features = &self.features;
        let row = |side: usize, term: &str| {
            Some(features.rows(side).start + features.sides[side].vocabulary.index(term)?)
        };
        let tagged = key.split_once(':').and_then(|(tag, term)| Some((features.side(tag).ok()?, term)));
        let readings = match tagged {
            // A term may have a colon of its own.
            Some((side, term)) if row(side, key).is_none() => vec![(side, term)],
            _ => (0..features.sides.len()).map(|side| (side, key)).collect(),
        };
        let mut rows: Vec<usize> = readings.iter().filter_map(|&(side, term)| row(side, term)).collect();
        if rows.is_empty() {
            for (side, word) in readings {
                if let [term] = features.tokenize(side, &[word])?.of(0).collect::<Vec<_>>()[..] {
                    rows.extend(row(side, term));
                }
            }
        }
        Ok(rows)
    }

    /// The vector of the term `key`: its row of UΣ.
    pub fn term_vector(&self, key: &str) -> Result<Vec<f32>> {
        let mut vector = Vec::new();
        self.copy_vector(self.row_of(key)?, &mut vector);
        Ok(vector)
    }

    fn row_of(&self, key: &str) -> Result<usize> {
        let cause = match &self.rows_of(key)?[..] {
            &[row] => return Ok(row),
            [] if self.features.tokenizer.spec.name == "char" => {
                "is no term of the model, whose terms are character n-grams; train it with the tokenizer `word`"
                    .to_owned()
            }
            [] => "is no term of the model".to_owned(),
            rows => {
                let all = self.terms(None)?;
                let keys: Vec<String> = rows.iter().map(|&row| all.key(row)).collect();
                format!("is a term of several languages; write {}", keys.join(" or "))
            }
        };
        Err(Error::invalid(format!("`{key}` {cause}")))
    }

    fn copy_vector(&self, row: usize, vector: &mut Vec<f32>) {
        vector.clear();
        vector.extend(self.u.row(row).iter().zip(&self.values).map(|(u, &value)| u * value as f32));
    }
}

impl Terms<'_> {
    /// Their rows in U.
    pub fn rows(&self) -> Range<usize> {
        let before = |side| self.space.features.sides[..side].iter().map(|side| side.vocabulary.len()).sum();
        before(self.sides.start)..before(self.sides.end)
    }

    /// The key of each.
    pub fn keys(&self) -> Vec<String> {
        self.rows().map(|row| self.key(row)).collect()
    }

    /// The vector of each: its row of UΣ.
    pub fn vectors(&self) -> Dense {
        let mut values = Vec::with_capacity(self.rows().len() * self.space.rank());
        for side in self.sides.clone() {
            values.extend_from_slice(self.space.term_vectors(side).values());
        }
        Dense::new(self.rows().len(), self.space.rank(), values)
    }

    /// The `top` heaviest terms of each language in each of the first `dimensions`, counted from 1:
    /// `dimension language term weight`. A weight is the term's entry in U, and is heavy with either sign.
    pub fn topics(&self, dimensions: usize, top: usize) -> Table {
        let (space, dimensions) = (self.space, dimensions.min(self.space.rank()));
        let heaviest: Vec<Vec<Vec<Hit>>> = (self.sides.clone().into_par_iter())
            .map(|side| self.heaviest(space.features.rows(side), 0..dimensions, top))
            .collect();
        let mut table = Table::new(&["dimension", "language", "term", "weight"], []);
        for dimension in 0..dimensions {
            for hit in heaviest.iter().flat_map(|side| &side[dimension]) {
                let (language, term) = self.term(hit.index as usize);
                table.rows.push(row![dimension + 1, language, term, hit.score]);
            }
        }
        table
    }

    /// The keys and weights of the `top` heaviest terms in the `column` of U, counted from 0.
    pub fn topic(&self, column: usize, top: usize) -> Result<Vec<(String, f32)>> {
        let rank = self.space.rank();
        if column >= rank {
            return Err(Error::invalid(format!("the topics are 0 to {}, and {column} is none", rank - 1)));
        }
        Ok(self.keyed(self.heaviest(self.rows(), column..column + 1, top).concat()))
    }

    /// The keys and cosines of the `top` terms that are nearest to the sum of the `positive` terms less the
    /// `negative` ones, each at length 1. Those may be of any language, and are not in the answer.
    pub fn nearest(&self, positive: &[&str], negative: &[&str], top: usize) -> Result<Vec<(String, f32)>> {
        let space = self.space;
        let given =
            positive.iter().chain(negative).map(|key| space.row_of(key)).collect::<Result<Vec<_>>>()?;
        if given.is_empty() {
            return Err(Error::invalid("give a term to find the neighbours of"));
        }
        let mut query = vec![0.0; space.rank()];
        let mut vector = Vec::new();
        for (index, &row) in given.iter().enumerate() {
            space.copy_vector(row, &mut vector);
            let length = dot(&vector, &vector).sqrt().max(f32::MIN_POSITIVE);
            let sign = if index < positive.len() { 1.0 } else { -1.0 };
            query.iter_mut().zip(&vector).for_each(|(sum, value)| *sum += sign * value / length);
        }
        // One pass over U: for a single query, to copy and pack it would cost more than the search.
        let blocks = self.rows().into_par_iter().with_min_len(BLOCK_ROWS).filter(|row| !given.contains(row));
        let blocks = blocks.fold(
            || (TopN::new(top), Vec::new()),
            |(mut best, mut vector), row| {
                space.copy_vector(row, &mut vector);
                best.offer(row as u32, cosine(&query, &vector));
                (best, vector)
            },
        );
        let hits: Vec<Hit> = blocks.flat_map_iter(|(best, _)| best.into_sorted()).collect();
        let mut best = TopN::new(top);
        hits.iter().for_each(|hit| best.offer(hit.index, hit.score));
        Ok(self.keyed(best.into_sorted()))
    }

    /// For each of `columns` of U, the `top` of `rows` by their size there, with their signed entries.
    fn heaviest(&self, rows: Range<usize>, columns: Range<usize>, top: usize) -> Vec<Vec<Hit>> {
        let u = &self.space.u;
        let mut best = vec![TopN::new(top); columns.len()];
        for row in rows {
            for (best, weight) in best.iter_mut().zip(&u.row(row)[columns.clone()]) {
                best.offer(row as u32, weight.abs());
            }
        }
        let signed = |(best, column): (TopN, usize)| {
            let hits = best.into_sorted().into_iter();
            hits.map(|hit| Hit { score: u.row(hit.index as usize)[column], ..hit }).collect()
        };
        best.into_iter().zip(columns).map(signed).collect()
    }

    /// The language and the term of a `row` of U.
    fn term(&self, mut row: usize) -> (&str, &str) {
        for side in &self.space.features.sides {
            if row < side.vocabulary.len() {
                return (&side.language.tag, side.vocabulary.term(row));
            }
            row -= side.vocabulary.len();
        }
        unreachable!("every row of U is a term")
    }

    fn key(&self, row: usize) -> String {
        let (language, term) = self.term(row);
        if self.sides.len() > 1 { format!("{language}:{term}") } else { term.to_owned() }
    }

    fn keyed(&self, hits: Vec<Hit>) -> Vec<(String, f32)> {
        hits.into_iter().map(|hit| (self.key(hit.index as usize), hit.score)).collect()
    }
}
