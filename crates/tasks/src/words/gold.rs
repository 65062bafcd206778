//! Putting a known dictionary's words to a [`Mapper`], for an evaluator to score.

use crosslsa_core::{Error, Link, Monitor, Result, Run};
use foldhash::HashSet;

use super::{Mapper, WordList};

/// A dictionary in the spelling of a corpus.
#[derive(Clone, Debug, Default)]
pub struct GoldDictionary {
    /// Its pairs.
    pub pairs: Vec<Link>,
    /// How many of its headwords were left out of `pairs`, by reason.
    pub skipped: Vec<(String, usize)>,
    /// The headwords that the corpus has.
    words: Vec<u32>,
}

impl GoldDictionary {
    /// Normalises `dictionary` as the corpus of `mapper` was. Headwords that are not one term, or that
    /// occur but fewer than `min_count` times, are left out. A dictionary of the other direction is an error.
    pub fn new(dictionary: &[Link], mapper: &Mapper, min_count: u64) -> Result<Self> {
        let terms = |list: &WordList, side: fn(&Link) -> &str| {
            list.normalize(&Vec::from_iter(dictionary.iter().map(side)))
        };
        let sources = terms(&mapper.source, |link| &link.source)?;
        let targets = terms(&mapper.target, |link| &link.target)?;
        // Reversed, it would be scored on the few words that the languages share, which are the easiest.
        let reversed =
            [terms(&mapper.source, |link| &link.target)?, terms(&mapper.target, |link| &link.source)?];
        let (given, reversed) =
            (known(mapper, &sources, &targets), known(mapper, &reversed[0], &reversed[1]));
        if reversed > 2 * given {
            return Err(Error::invalid(format!(
                "the corpus has {given} of these pairs, but {reversed} in reverse; swap the columns, or the source and target languages"
            )));
        }

        let mut gold = Self::default();
        let mut wordless = HashSet::default();
        let mut phrases = HashSet::default();
        let mut rare = HashSet::default();
        for ((link, source), target) in dictionary.iter().zip(&sources).zip(targets) {
            let [source] = &source[..] else {
                let skipped = if source.is_empty() { &mut wordless } else { &mut phrases };
                skipped.insert(&link.source);
                continue;
            };
            let word = mapper.source.vocabulary.index(source);
            if word.is_some_and(|word| mapper.source.counts[word] < min_count) {
                rare.insert(source);
                continue;
            }
            gold.words.extend(word.map(|word| word as u32));
            // A translation of several terms stays one, which no candidate can match.
            gold.pairs.push(Link { source: source.clone(), target: target.join(" "), score: link.score });
        }
        gold.words.sort_unstable();
        gold.words.dedup();
        let skipped = [
            ("the word is a stop word, or no word".to_owned(), wordless.len()),
            ("the word is a phrase".to_owned(), phrases.len()),
            (format!("the word occurs fewer than {min_count} times"), rare.len()),
        ];
        gold.skipped.extend(skipped.into_iter().filter(|&(_, count)| count > 0));
        Ok(gold)
    }

    /// The first `depth` candidates for each headword. `mapper` must have the words that this was made for.
    pub fn answers(&self, mapper: &Mapper, depth: usize, monitor: &Monitor) -> Result<Run> {
        let sources: Vec<String> =
            self.words.iter().map(|&word| mapper.source.entry(word).0.to_owned()).collect();
        let lists = mapper.best(&self.words, depth, monitor)?;
        let links = sources.iter().zip(lists).flat_map(|(source, hits)| {
            hits.into_iter().map(|hit| Link {
                source: source.clone(),
                target: mapper.target.entry(hit.index).0.to_owned(),
                score: hit.score.into(),
            })
        });
        let targets = mapper.target.vocabulary.iter().map(str::to_owned).collect();
        Ok(Run { links: links.collect(), sources, targets })
    }
}

/// The number of pairs of which the corpus has both words.
fn known(mapper: &Mapper, sources: &[Vec<String>], targets: &[Vec<String>]) -> usize {
    let has =
        |list: &WordList, terms: &[String]| matches!(terms, [term] if list.vocabulary.index(term).is_some());
    let pairs = sources.iter().zip(targets);
    pairs.filter(|(source, target)| has(&mapper.source, source) && has(&mapper.target, target)).count()
}
