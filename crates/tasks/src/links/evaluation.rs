//! Links against people's. A token is written `LINE:TOKEN`.

use std::path::{Path, PathBuf};

use crosslsa_core::{Error, Evaluator, Link, Metric, Result, Run, Scores, Spec};
use crosslsa_corpus::Lines;

use super::{Linking, TokenLink};
use crate::Context;

/// The score of a link that is possible and not sure.
const POSSIBLE: f32 = 0.5;

/// The right links of the first segments of a corpus.
#[derive(Clone, Debug)]
pub struct Gold {
    path: PathBuf,
    lines: Vec<Vec<TokenLink>>,
}

impl Gold {
    /// Reads the Pharaoh form, in which `1-2` is a sure link, and `1?2` or `1p2` a possible one.
    pub fn read(path: &Path) -> Result<Self> {
        let mut file = Lines::open(path)?;
        let mut lines = Vec::new();
        while let Some((number, line)) = file.next_line()? {
            let link = |text| {
                let cause = || format!("`{text}` is not a link such as 0-1, or 0?1 for a possible one");
                parse(text).ok_or_else(|| Error::at_line(path, number, cause()))
            };
            lines.push(line.split_whitespace().map(link).collect::<Result<Vec<_>>>()?);
        }
        while lines.last().is_some_and(Vec::is_empty) {
            lines.pop();
        }
        Ok(Self { path: path.to_owned(), lines })
    }

    /// Fails if a link names a line or a token that `linking` lacks.
    fn ensure_within(&self, linking: &Linking) -> Result<()> {
        let (lines, segments) = (self.lines.len(), linking.ids.len());
        if lines > segments {
            return Err(Error::in_file(
                &self.path,
                format!("it has {lines} lines, and the corpus {segments}"),
            ));
        }
        for (side, analyzer) in linking.analyzers.iter().enumerate() {
            let tokens =
                analyzer.tokens(&Vec::from_iter(linking.texts[side][..lines].iter().map(String::as_str)))?;
            for (line, links) in self.lines.iter().enumerate() {
                let count = tokens.of(line).len();
                let tag = &analyzer.language.tag;
                if let Some(token) =
                    links.iter().map(|link| link.tokens[side]).find(|&at| at as usize >= count)
                {
                    let cause = format!(
                        "a link names token {token}, and the {tag} text has {count}. Tokens count from 0, and \
                         punctuation counts only with the option `pretokenized`"
                    );
                    return Err(Error::at_line(&self.path, line as u64 + 1, cause));
                }
            }
        }
        Ok(())
    }
}

fn parse(text: &str) -> Option<TokenLink> {
    let (source, target) = text.split_once(['-', '?', 'p'])?;
    let probability = if text.contains('-') { 1.0 } else { POSSIBLE };
    Some(TokenLink { tokens: [source.parse().ok()?, target.parse().ok()?], probability })
}

fn named(lines: &[Vec<TokenLink>]) -> Vec<Link> {
    let link = |line: usize, link: &TokenLink| {
        let [source, target] = link.tokens.map(|token| format!("{line}:{token}"));
        Link { source, target, score: link.probability.into() }
    };
    lines.iter().zip(1..).flat_map(|(links, line)| links.iter().map(move |one| link(line, one))).collect()
}

impl Context<'_> {
    /// Scores the segments of `linking` that `gold` covers. `evaluator` is `links` unless given; then the
    /// alignment error rate, `aer`, follows its figures.
    pub fn eval_links(&self, linking: &Linking, gold: &Gold, evaluator: Option<&Spec>) -> Result<Scores> {
        let evaluator = self.registry.build::<dyn Evaluator>(evaluator.unwrap_or(&Spec::named("links")))?;
        gold.ensure_within(linking)?;
        let (links, right) = (named(&linking.links[..gold.lines.len()]), named(&gold.lines));
        let tokens = links.iter().chain(&right).map(|link| (link.source.clone(), link.target.clone()));
        let (mut sources, mut targets): (Vec<_>, Vec<_>) = tokens.unzip();
        for tokens in [&mut sources, &mut targets] {
            tokens.sort_unstable();
            tokens.dedup();
        }
        let mut scores = evaluator.evaluate(&Run { links, sources, targets }, &right)?;
        if evaluator.spec.name == "links" {
            let errors = scores.metrics.first().map(|f1| 1.0 - f1.value);
            scores.metrics.extend(errors.map(|value| Metric { name: "aer".to_owned(), at: None, value }));
        }
        Ok(scores)
    }
}
