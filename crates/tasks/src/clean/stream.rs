//! Cutting a corpus into blocks, and knowing a row that has been seen before.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash, Hasher};

use crosslsa_core::{Corpus, Result, Segment};
use crosslsa_space::{Pipeline, Space};
use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::block::Judge;
use super::{Reason, Verdict};
use crate::checks::two_sides;

/// The weight of a block, which is about 100,000 sentence pairs. The last may be half as heavy again.
const BLOCK: usize = 36 << 20;
/// A row weighs its bytes and this many more. A duplicate is only held, and weighs a fraction of that.
const ROW: usize = 100;
const DUPLICATE_DIVISOR: usize = 8;

struct Row {
    segment: Segment,
    hash: u64,
    is_new: bool,
    weight: usize,
}

pub(super) struct Stream<'a> {
    corpus: std::iter::Fuse<Corpus>,
    judge: Judge<'a>,
    /// The score of each distinct row so far, by its hash.
    scores: HashMap<u64, f32>,
    read: usize,
    waiting: VecDeque<Row>,
    judged: std::vec::IntoIter<(Segment, Verdict)>,
}

impl<'a> Stream<'a> {
    pub fn new(corpus: Corpus, words: &Pipeline, model: Option<&'a Space>) -> Result<Self> {
        let sides = two_sides(&corpus, "cleaning")?;
        Ok(Self {
            corpus: corpus.fuse(),
            judge: Judge::new(sides, words, model)?,
            scores: HashMap::default(),
            read: 0,
            waiting: VecDeque::new(),
            judged: Vec::new().into_iter(),
        })
    }

    /// The next rows. It reads half a block ahead, so that the last block is not too small to learn from.
    fn next_block(&mut self) -> Result<Vec<Row>> {
        let mut weight: usize = self.waiting.iter().map(|row| row.weight).sum();
        while weight < BLOCK + BLOCK / 2 {
            let Some(segment) = self.corpus.next().transpose()? else {
                return Ok(self.waiting.drain(..).collect());
            };
            if self.read.is_multiple_of(4096) {
                self.judge.monitor.step("cleaning", self.read, None)?;
            }
            self.read += 1;
            let hash = hash(&segment);
            let known = self.scores.len();
            self.scores.entry(hash).or_default();
            let is_new = self.scores.len() > known;
            let bytes = ROW + segment.texts.iter().map(String::len).sum::<usize>();
            let row =
                Row { segment, hash, is_new, weight: if is_new { bytes } else { bytes / DUPLICATE_DIVISOR } };
            weight += row.weight;
            self.waiting.push_back(row);
        }
        let mut block = Vec::new();
        let mut weight = 0;
        while weight < BLOCK
            && let Some(row) = self.waiting.pop_front()
        {
            weight += row.weight;
            block.push(row);
        }
        Ok(block)
    }

    fn judge_block(&mut self) -> Result<Vec<(Segment, Verdict)>> {
        let block = self.next_block()?;
        let new = Vec::from_iter(block.iter().filter(|row| row.is_new).map(|row| &row.segment));
        let mut verdicts = self.judge.verdicts(&new)?.into_iter();
        let mut judged = Vec::with_capacity(block.len());
        for Row { segment, hash, is_new, .. } in block {
            let score = self.scores.entry(hash).or_default();
            let own = if is_new { verdicts.next() } else { None };
            let verdict = own.unwrap_or(Verdict { score: *score, reason: Some(Reason::Duplicate) });
            *score = verdict.score;
            judged.push((segment, verdict));
        }
        Ok(judged)
    }
}

impl Iterator for Stream<'_> {
    type Item = Result<(Segment, Verdict)>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.judged.len() == 0 {
            match self.judge_block() {
                Ok(judged) => self.judged = judged.into_iter(),
                Err(error) => return Some(Err(error)),
            }
        }
        self.judged.next().map(Ok)
    }
}

/// The same for rows that differ only in their spaces.
fn hash(segment: &Segment) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    for side in 0..segment.texts.len() {
        segment.written(side).split_whitespace().for_each(|word| word.hash(&mut hasher));
        side.hash(&mut hasher);
    }
    hasher.finish()
}
