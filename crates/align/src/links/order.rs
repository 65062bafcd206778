//! The pass by segment in the later rounds, which weighs whole orders of words.
//!
//! Every two tokens of a sentence pair get odds: those of the lexical pass for the links that it kept, and
//! those of two words never seen together for the rest. A [`markov`](super::markov) model in each direction
//! turns them into probabilities, and the next round counts what the two agree on (Liang, Taskar and Klein,
//! "Alignment by agreement", 2006).

use std::array::from_fn;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crosslsa_kernels::vectorized;

use super::band::LONGEST;
use super::course;
use super::lattice::{Lattice, Stretch};
use super::markov::{Grid, Jumps, KINDS, Trellis, USUAL};
use super::node::{LINKS, Link, Node};

/// The count of two words whose link the lexical pass did not keep.
const UNSEEN: f32 = 0.0003;
/// A word's appeal is this power of its rarity. With 1, the odds would be the chance of the picker given the word.
const APPEAL: f32 = 1.4;
/// A token picks none as if the empty word gave it this share of the time.
const NULL: f32 = 0.1;
/// The usual jumps count as this many that were seen.
const PRIOR_JUMPS: f32 = 100.0;
/// The power of a jump's count in its chance. Below 1, it keeps order from outweighing the words.
const TEMPER: f32 = 0.7;
/// A link that the source token's model believes less is not kept.
const NEGLIGIBLE: f32 = 0.002;
/// A longer segment is solved in pieces, with at most this many tokens a side.
const PIECE: usize = LONGEST;
/// Jumps are counted in about this many source tokens.
const SAMPLE: usize = 50_000;
/// Jumps are summed as whole numbers of this fraction, so that the order of the sum does not matter.
const GRAIN: f32 = 1024.0;

/// What the models need of a word.
#[derive(Clone, Copy)]
pub struct Word {
    /// 1 / √(n + 1), for n tokens.
    rarity: f32,
    /// The factor on the odds that another token picks it.
    appeal: f32,
    /// Its odds of picking none.
    null: f32,
    /// Its share of the tokens.
    pub share: f32,
}

/// The model of each direction: source tokens pick target tokens, and the reverse.
pub struct Order {
    words: [Vec<Word>; 2],
    jumps: [Jumps; 2],
}

/// A part of a segment, most often all of it, and what each direction believes of it.
#[derive(Default)]
pub struct Piece {
    /// The source and the target tokens, counted from the start of the text.
    pub tokens: [Range<usize>; 2],
    pub words: [Vec<Word>; 2],
    /// The probability that a token of each side picks each token of the other.
    pub picks: [Grid; 2],
    nulls: Vec<f32>,
    trellis: Trellis,
}

impl Order {
    /// For words with these `counts`.
    pub fn new(counts: [&[u64]; 2]) -> Self {
        let words = counts.map(|counts| {
            let tokens = counts.iter().sum::<u64>() as f32 + 1.0;
            let word = |&count: &u64| {
                let rarity = 1.0 / (count as f32 + 1.0).sqrt();
                let share = (count as f32 + 1.0) / tokens;
                let appeal = rarity.powf(APPEAL);
                Word { rarity, appeal, null: NULL * share * appeal, share }
            };
            counts.iter().map(word).collect()
        });
        Self { words, jumps: [USUAL; 2] }
    }

    /// Gives every token its most probable links, learns the jumps anew, and readies the bands for the round
    /// after `round`.
    pub fn resolve(&mut self, lattice: &Lattice, round: usize) {
        let totals = [(); 2].map(|()| [(); KINDS].map(|()| AtomicU64::new(0)));
        let stride = lattice.source.tokens.len().div_ceil(SAMPLE);
        lattice.update_segments(Piece::default, |piece, stretch| {
            let mut counts = stretch.segment.is_multiple_of(stride).then_some([[0.0; KINDS]; 2]);
            self.for_each_piece(lattice, stretch, piece, counts.as_mut(), Piece::keep_agreed);
            for (total, count) in totals.as_flattened().iter().zip(counts.iter().flatten().flatten()) {
                total.fetch_add((count * GRAIN) as u64, Relaxed);
            }
            course::recentre(stretch, round + 1);
        });
        self.jumps = totals.map(|totals| {
            let counts: Jumps =
                from_fn(|kind| totals[kind].load(Relaxed) as f32 / GRAIN + PRIOR_JUMPS * USUAL[kind]);
            let counts = counts.map(|count| count.powf(TEMPER));
            counts.map(|count| count / counts.iter().sum::<f32>())
        });
    }

    /// Solves each piece of `stretch` in `piece`, and hands it to `visit` with its nodes.
    pub fn for_each_piece(
        &self,
        lattice: &Lattice,
        stretch: &mut Stretch,
        piece: &mut Piece,
        mut counts: Option<&mut [Jumps; 2]>,
        mut visit: impl FnMut(&Piece, &mut [Node]),
    ) {
        let mut rest = &mut stretch.nodes[..];
        while let Some(first) = rest.first() {
            // Bands never move backwards along a segment.
            let (source, target) = (first.token as usize, first.band.span().start);
            let length =
                rest.iter().take(PIECE).take_while(|node| node.band.span().end <= target + PIECE).count();
            let nodes;
            (nodes, rest) = rest.split_at_mut(length);
            piece.tokens = [source..source + length, target..nodes[length - 1].band.span().end];
            vectorized(
                #[inline(always)]
                || self.solve(lattice, nodes, piece, counts.as_deref_mut()),
            );
            visit(piece, nodes);
        }
    }

    #[inline(always)]
    fn solve(
        &self,
        lattice: &Lattice,
        nodes: &[Node],
        piece: &mut Piece,
        mut counts: Option<&mut [Jumps; 2]>,
    ) {
        for (side, text) in [lattice.source, lattice.target].into_iter().enumerate() {
            let tokens = &text.tokens[piece.tokens[side].clone()];
            piece.words[side].clear();
            piece.words[side].extend(tokens.iter().map(|&word| self.words[side][word as usize]));
            piece.picks[side].reset(tokens.len(), piece.tokens[1 - side].len());
        }
        piece.set_odds(nodes);
        for side in 0..2 {
            piece.nulls.clear();
            piece.nulls.extend(piece.words[side].iter().map(|word| word.null));
            let counts = counts.as_mut().map(|counts| &mut counts[side]);
            piece.trellis.solve(&mut piece.picks[side], &piece.nulls, &self.jumps[side], counts);
        }
    }
}

impl Piece {
    /// The band of `node`, counted from the piece's first target token.
    #[inline(always)]
    pub fn band(&self, node: &Node) -> Range<usize> {
        let span = node.band.span();
        span.start - self.tokens[1].start..span.end - self.tokens[1].start
    }

    #[inline(always)]
    fn set_odds(&mut self, nodes: &[Node]) {
        let mut odds = [0.0; LONGEST];
        for (source, node) in nodes.iter().enumerate() {
            let band = self.band(node);
            let word = self.words[0][source];
            let others = &self.words[1][band.clone()];
            let unseen = UNSEEN * word.rarity;
            odds.iter_mut().zip(others).for_each(|(odds, other)| *odds = unseen * other.rarity);
            for link in node.links.iter().filter(|link| link.weight() > 0.0) {
                // The jumps take the place of the band's prior.
                odds[link.offset()] = link.weight() / node.band.prior(link.offset());
            }
            let [forward, backward] = &mut self.picks;
            let row = forward.row_mut(source);
            for ((target, other), odds) in band.zip(others).zip(&odds) {
                row[target] = odds * other.appeal;
                backward.row_mut(target)[source] = odds * word.appeal;
            }
        }
    }

    /// Gives `nodes` the links that the two directions most agree on.
    fn keep_agreed(&self, nodes: &mut [Node]) {
        for (source, node) in nodes.iter_mut().enumerate() {
            let band = self.band(node);
            let forward = self.picks[0].row(source);
            node.links = [Link::default(); LINKS];
            for (offset, target) in band.enumerate().filter(|&(_, target)| forward[target] > NEGLIGIBLE) {
                let agreed = forward[target] * self.picks[1].row(target)[source];
                let mut link = Link::new(agreed, offset);
                for kept in &mut node.links {
                    (*kept, link) = (link.max(*kept), link.min(*kept));
                }
            }
        }
    }
}
