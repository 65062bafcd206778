//! Whether running texts translate each other, where, and how closely.
//!
//! Two answers are given side by side. [`Mate`] dimensions are the method of Katsnelson and Nicholas, whose
//! fixed threshold suits one length of text only. [`judge`] decides, by two tests against decoys:
//!
//! ```text
//! running text -> beads -----> verdict -> spans, closeness
//!              \-> structure ---^
//! ```

mod closeness;
mod evaluation;
mod findings;
mod gaps;
mod mates;
mod passages;
mod plots;
mod quotes;
mod report;
mod spans;
mod structure;
mod tables;
mod verdict;

use std::sync::Arc;

use crosslsa_core::{Corpus, Dense, Error, Instance, Rank, Result, Segment, Spec, Tokenizer};
use crosslsa_space::{Pipeline, Settings};
pub use crosslsa_text::{Analyzer, RunningText};
use rayon::prelude::*;

use crate::Context;
use crate::texts::doubt_language;
pub use closeness::Closeness;
pub use evaluation::{Case, read_cases};
pub use findings::{closest, sentence};
pub use mates::{MATE_THRESHOLD, Mate, Spaces};
pub use plots::plots;
pub use report::{page, save};
pub use spans::{Span, Stretch};
pub use tables::Show;
pub use verdict::{Judgement, Match, TERMS_TO_RULE_OUT, Verdict, WORDS_TO_RULE_OUT, judge};

/// So much untranslated text is worth a notice.
const NOTABLE: f64 = 0.05;

/// How texts are compared, beyond the pipeline that builds the paper's spaces.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The significance level: at most this share of unrelated pairs is called parallel.
    pub alpha: f64,
    /// One space for all sides, one for each, or none.
    pub spaces: Spaces,
    /// Whether the documents of one aligned corpus are the passages.
    pub aligned: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { alpha: 0.01, spaces: Spaces::Mixed, aligned: false }
    }
}

/// One of the texts compared.
#[derive(Clone, Debug)]
pub struct ComparedText {
    /// Its language tag, followed by `=` and its origin if another text has the same tag.
    pub name: String,
    /// Its language tag.
    pub language: String,
    /// The file or directory that it came from.
    pub origin: String,
    /// Its length.
    pub words: usize,
    /// The text itself.
    pub running: Arc<RunningText>,
    /// Its part of ΣVᵀ: a row for each dimension and a column for each passage.
    pub coordinates: Dense<f64>,
}

/// The findings on two of the texts.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// The earlier text, as an index into [`Identification::texts`].
    pub source: usize,
    /// The later text.
    pub target: usize,
    /// The calibrated answer.
    pub judgement: Judgement,
    /// Every two dimensions that have a correlation, the strongest first.
    pub mates: Vec<Mate>,
}

impl Comparison {
    /// The largest absolute correlation between dimensions, or 0 if none has one.
    pub fn max_correlation(&self) -> f64 {
        self.mates.first().map_or(0.0, |mate| mate.correlation.abs())
    }

    /// Whether the paper would call the texts parallel.
    pub fn paper_rule(&self) -> bool {
        self.max_correlation() > MATE_THRESHOLD
    }
}

/// All that comparing some texts found.
#[derive(Clone, Debug)]
pub struct Identification {
    /// What was asked.
    pub options: Options,
    /// The texts, in the order given.
    pub texts: Vec<ComparedText>,
    /// One for each two texts.
    pub comparisons: Vec<Comparison>,
}

/// The paper's settings: raw counts of character 5-grams, and 15 dimensions.
pub fn defaults() -> Settings {
    Settings {
        tokenizer: Spec::named("char").with("n", 5).with("across", true),
        weighting: Spec::named("none"),
        rank: Rank::Count(15),
        ..Settings::default()
    }
}

impl Context<'_> {
    /// Compares every two texts. Each language of each of `corpora` is one running text.
    pub fn identify(
        &self,
        corpora: Vec<Corpus>,
        options: Options,
        settings: &Settings,
    ) -> Result<Identification> {
        let words = self.registry.build(&Spec::named("word"))?;
        identify(corpora, &words, &self.pipeline(settings)?, options)
    }
}

/// Compares every two texts. Each language of each of `corpora` is one running text, which `words` cuts for the
/// verdict. `pipeline` builds the paper's spaces.
fn identify(
    corpora: Vec<Corpus>,
    words: &Instance<dyn Tokenizer>,
    pipeline: &Pipeline,
    options: Options,
) -> Result<Identification> {
    if !(options.alpha > 0.0 && options.alpha < 1.0) {
        return Err(Error::invalid(format!("alpha must lie between 0 and 1, not {}", options.alpha)));
    }
    if options.aligned && corpora.len() != 1 {
        return Err(Error::invalid("aligned texts must be the sides of one corpus"));
    }
    let sides: Vec<(String, String)> = corpora.iter().flat_map(Corpus::sides).collect();
    if sides.len() < 2 {
        return Err(Error::invalid("give at least two texts to compare"));
    }
    let mut segments: Vec<Vec<Segment>> = Vec::new();
    let mut places = Vec::new();
    for corpus in corpora {
        places.extend((0..corpus.languages().len()).map(|side| (segments.len(), side)));
        segments.push(corpus.collect::<Result<_>>()?);
    }
    let join = |((corpus, side), (language, _)): ((usize, usize), &(String, String))| {
        let documents = segments[corpus].iter().map(|segment| (&*segment.id, &*segment.texts[side]));
        RunningText::new(&Vec::from_iter(documents), &Analyzer::new(words, language), &pipeline.monitor)
    };
    let running: Vec<RunningText> = places.into_par_iter().zip(&sides).map(join).collect::<Result<_>>()?;
    if let Some(empty) = running.iter().position(|text| text.words() == 0) {
        let (language, origin) = &sides[empty];
        return Err(Error::in_file(origin, format!("the {language} side has no words")));
    }
    for ((language, origin), text) in sides.iter().zip(&running) {
        doubt_language(origin, language, &[&text.text], &pipeline.monitor);
    }
    let aligned = if options.aligned { segments.pop() } else { None };
    drop(segments);

    let pairs: Vec<_> = (0..sides.len()).flat_map(|i| (i + 1..sides.len()).map(move |j| (i, j))).collect();
    let compare = |(source, target): (usize, usize)| {
        pipeline.monitor.step("comparing", 0, None)?;
        let judgement = judge(
            &running[source],
            &running[target],
            options.alpha,
            pipeline.solver.seed,
            &pipeline.monitor,
        )?;
        Ok(Comparison { source, target, judgement, mates: Vec::new() })
    };
    let mut comparisons: Vec<Comparison> = pairs.into_par_iter().map(compare).collect::<Result<_>>()?;

    for Comparison { source, target, judgement, .. } in &comparisons {
        if judgement.untranslated >= NOTABLE {
            let (share, source, target) =
                (100.0 * judgement.untranslated, &sides[*source].1, &sides[*target].1);
            pipeline.monitor.notice(format!(
                "{share:.0}% of {source} and {target} is the same untranslated text, which is no evidence"
            ));
        }
    }

    let coordinates = if options.spaces == Spaces::None {
        vec![Dense::new(0, 0, Vec::new()); sides.len()]
    } else {
        let passages = aligned.unwrap_or_else(|| passages::cut(&running));
        let passages = Corpus::new(sides.clone(), passages.into_iter().map(Ok));
        mates::coordinates(passages, pipeline, options.spaces)?
    };
    for Comparison { source, target, mates, .. } in &mut comparisons {
        *mates = mates::correlate(&coordinates[*source], &coordinates[*target]);
    }

    let texts =
        sides.iter().zip(running).zip(coordinates).map(|(((language, origin), running), coordinates)| {
            let shared = sides.iter().filter(|side| side.0 == *language).count() > 1;
            let name = if shared { format!("{language}={origin}") } else { language.clone() };
            ComparedText {
                name,
                language: language.clone(),
                origin: origin.clone(),
                words: running.words(),
                running: Arc::new(running),
                coordinates,
            }
        });
    Ok(Identification { options, texts: texts.collect(), comparisons })
}
