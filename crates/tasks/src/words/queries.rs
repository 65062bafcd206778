//! From what a person typed to words and phrases of the corpus.

use crosslsa_core::{Monitor, Result};
use foldhash::HashSet;

use super::mapper::{Mapper, Query};
use super::written::on_one_line;

/// Other hyphens are tried in a phrase with up to this many places for one.
const MOST_HYPHENS: usize = 6;

impl Mapper {
    /// Every source word, the most frequent first.
    pub(super) fn all_words(&self) -> Vec<Query> {
        let query = |word| Query { label: self.source.entry(word).0.to_owned(), words: vec![word] };
        self.source.by_frequency().into_iter().map(query).collect()
    }

    /// The distinct queries in `typed`, and a complaint for each that has a word which the source lacks.
    pub(super) fn queries(&self, typed: &[String], monitor: &Monitor) -> Result<(Vec<Query>, Vec<String>)> {
        let typed: Vec<&str> = typed.iter().map(String::as_str).collect();
        let (mut queries, mut complaints) = (Vec::new(), Vec::new());
        let mut seen = HashSet::default();
        for (typed, terms) in typed.iter().zip(self.source.normalize(&typed)?) {
            if terms.is_empty() {
                complaints.push(format!("`{typed}` is a stop word, or no word at all"));
                continue;
            }
            let is_split = terms.len() > 1 && !self.knows_phrases();
            if is_split {
                monitor.notice(format!("`{typed}` is {} terms; each is mapped by itself", terms.len()));
            }
            for terms in terms.chunks(if is_split { 1 } else { terms.len() }) {
                let label = match terms {
                    [term] => term.clone(),
                    _ => on_one_line(typed).to_lowercase(),
                };
                if !seen.insert(label.clone()) {
                    continue;
                }
                match self.spelling_in_use(terms).or_else(|| self.source.indices(terms)) {
                    Some(words) => queries.push(Query { label, words }),
                    None => complaints.extend(terms.iter().find_map(|term| self.unknown(term, &label))),
                }
            }
        }
        Ok((queries, complaints))
    }

    /// `terms` as they are or, if the source does not have that, with other hyphens: `self isolation` finds
    /// `self-isolation`, and the reverse.
    fn spelling_in_use(&self, terms: &[String]) -> Option<Vec<u32>> {
        let in_use = |terms: &[String]| self.source.indices(terms).filter(|words| self.has(words));
        let parts = Vec::from_iter(terms.iter().flat_map(|term| term.split('-')));
        let with_hyphens = |hyphens: usize| {
            let mut terms = vec![parts[0].to_owned()];
            for (gap, &part) in parts[1..].iter().enumerate() {
                match terms.last_mut() {
                    Some(last) if hyphens >> gap & 1 == 1 => last.extend(["-", part]),
                    _ => terms.push(part.to_owned()),
                }
            }
            in_use(&terms)
        };
        let gaps = parts.len() - 1;
        let spellings: usize = if gaps <= MOST_HYPHENS { 1 << gaps } else { 0 };
        in_use(terms).or_else(|| (0..spellings).find_map(with_hyphens))
    }

    /// The complaint about `term`, which is all or a part of `label`, if the source lacks it.
    fn unknown(&self, term: &str, label: &str) -> Option<String> {
        if self.source.vocabulary.index(term).is_some() {
            return None;
        }
        let within = if term == label { String::new() } else { format!(", in `{label}`,") };
        let mut message = format!("`{term}`{within} is not among the {} words", self.source.language.tag);
        if let near @ [_, ..] = &self.source.near(term)[..] {
            message += &format!("; near spellings: {}", near.join(", "));
        }
        if self.target.vocabulary.index(term).is_some() {
            message += &format!(
                "; it is among the {0} words, so try the option `source` with {0}",
                self.target.language.tag
            );
        }
        Some(message)
    }
}
