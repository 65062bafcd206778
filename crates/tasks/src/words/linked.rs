//! Two sides of a corpus with their text and their links, from which phrases and examples are read.

use std::sync::OnceLock;

use crosslsa_align::links;
use crosslsa_align::parting::Rows;
use crosslsa_align::phrases::{Text, has_room};
use crosslsa_core::{Result, Sparse};
use crosslsa_space::Pipeline;
use crosslsa_text::repeats::first_pairs;
use crosslsa_text::{WrittenSide, on_both};

use super::rare::drop_rare;
use super::written::Written;
use super::{Direction, WordList};
use crate::aligned::ensure_aligned;
use crate::stored::StoredCorpus;

/// A source and a target side, linked. A pair of segments that came before has no tokens.
pub struct Linked {
    pub corpus: StoredCorpus,
    pub direction: Direction,
    /// The source and the target.
    pub texts: [Text; 2],
    /// The words of each, counted with the repeats.
    pub words: [WordList; 2],
    room: OnceLock<Vec<bool>>,
}

impl Linked {
    /// Links two sides of `corpus`, as `pipeline` cuts them. Sides that part are an error.
    pub fn new(corpus: &StoredCorpus, pipeline: &Pipeline, direction: Direction) -> Result<Self> {
        Ok(Self::learn::<0>(corpus, pipeline, direction)?.0)
    }

    /// As [`new`](Self::new), with the dictionary from the source to the target.
    pub fn with_dictionary(
        corpus: &StoredCorpus,
        pipeline: &Pipeline,
        direction: Direction,
    ) -> Result<(Self, Sparse)> {
        if direction.source < direction.target {
            Self::learn(corpus, pipeline, direction).map(|(linked, [forward])| (linked, forward))
        } else {
            Self::learn(corpus, pipeline, direction).map(|(linked, [_, backward])| (linked, backward))
        }
    }

    /// As [`new`](Self::new), with as many dictionaries as there are `WAYS`. The links always run from the
    /// corpus's earlier side, so that a model answers as its corpus does, and so does the first dictionary.
    pub fn learn<const WAYS: usize>(
        corpus: &StoredCorpus,
        pipeline: &Pipeline,
        direction: Direction,
    ) -> Result<(Self, [Sparse; WAYS])> {
        let mut order = direction.sides();
        order.sort_unstable();
        let mut sides = tokenize(corpus, pipeline, order)?;
        let words = on_both(|side| WordList::counted(&pipeline.tokenizer, &sides[side].encoded));
        drop_repeats(&mut sides);

        let [source, target] = sides;
        let (dictionaries, [forward, backward]) =
            links::learn(&source.encoded, &target.encoded, &pipeline.monitor)?;
        let texts = rayon::join(|| Text::new(source, forward), || Text::new(target, backward)).into();
        let forward = Direction { source: order[0], target: order[1] };
        let mut linked =
            Self { corpus: corpus.clone(), direction: forward, texts, words, room: OnceLock::new() };
        if direction != forward {
            linked.reverse();
        }
        Ok((linked, dictionaries))
    }

    /// Makes the source the target.
    pub fn reverse(&mut self) {
        self.direction = Direction { source: self.direction.target, target: self.direction.source };
        self.texts.reverse();
        self.words.reverse();
        self.room.take();
    }

    /// For each source word, whether a phrase may translate it.
    pub fn has_room(&self) -> &[bool] {
        self.room.get_or_init(|| has_room(&self.texts[0], &self.texts[1]))
    }

    /// The source, which is `side` 0, or the target.
    pub fn written(&self, side: usize) -> Written<'_> {
        Written {
            text: &self.texts[side],
            segments: &self.corpus.segments,
            side: self.direction.sides()[side],
        }
    }
}

fn tokenize(corpus: &StoredCorpus, pipeline: &Pipeline, sides: [usize; 2]) -> Result<[WrittenSide; 2]> {
    let analyzers = pipeline.analyzers(&Vec::from_iter(corpus.sides.iter().map(|side| side.0.clone())))?;
    let [source, target] = sides.map(|side| -> Result<WrittenSide> {
        let analyzer = &analyzers[side];
        if let Some(shortfall) = analyzer.tokenizer.shortfall(&analyzer.language) {
            pipeline.monitor.notice(shortfall);
        }
        let texts = Vec::from_iter(corpus.segments.iter().map(|segment| &segment.texts[side]));
        let written = analyzer.encode_written(&texts, &pipeline.monitor)?;
        written.encoded.ensure_a_term(&analyzer.tokenizer.spec.name, &corpus.sides[side].1)?;
        Ok(written)
    });
    let mut written = [source?, target?];
    let ids = Vec::from_iter(corpus.segments.iter().map(|segment| &segment.id));
    let rows = on_both(|side| Rows::of_segments(&written[side].encoded));
    ensure_aligned(&rows, sides.map(|side| &corpus.sides[side]), &ids, &pipeline.monitor)?;
    if pipeline.min_df > 1 {
        written.iter_mut().try_for_each(|side| drop_rare(side, &corpus.segments, pipeline.min_df))?;
    }
    Ok(written)
}

/// Empties each pair of segments that came before.
fn drop_repeats(sides: &mut [WrittenSide; 2]) {
    let is_first = first_pairs(sides.each_ref().map(|side| &side.encoded));
    let [source, target] = sides;
    rayon::join(|| source.retain_segments(&is_first), || target.retain_segments(&is_first));
}
