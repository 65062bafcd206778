//! From what the two directions believe to the links that are given out.
//!
//! People also link words that neither direction would: an article that the other language lacks goes with its
//! noun, and a compound with all its parts. So a link's probability is a logistic function of the two beliefs
//! and of the links around it. It treats the two sides alike. Its weights were fitted to the development sets
//! that `docs/links.md` names.

use crosslsa_kernels::vectorized;
use crosslsa_text::statistics::logistic;

use super::node::Node;
use super::order::Piece;

/// Less probable links are left out. It is below a half because that makes the fewest errors.
const LIKELY: f32 = 0.4;
/// A word with this share of the tokens is halfway to being a function word.
const COMMON: f32 = 0.003;
/// Where the beliefs sum to less, and the links beside are weaker than `BESIDE`, there is no link.
const BELIEVED: f32 = 0.05;
const BESIDE: f32 = 0.2;

const BIAS: f32 = -1.48;
/// The weights of the stronger and the weaker belief.
const STRONGER: f32 = 1.21;
const WEAKER: f32 = 3.32;
/// Of each token's other links.
const TAKEN: f32 = -1.37;
/// A free token joins the link of the next token: always, if it is common, and if the far end is common.
const JOINS_NEXT: [f32; 3] = [1.66, 1.73, -3.18];
/// It joins that of the token before: always, and if it is common.
const JOINS_LAST: [f32; 2] = [1.85, -1.41];
/// It joins that of the next but one, over another free token.
const JOINS_OVER: f32 = 1.35;

/// A source token and a target token that translate each other, wholly or in part.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TokenLink {
    /// The two tokens, each counted from 0 within its segment.
    pub tokens: [u32; 2],
    /// The probability that a person would link them.
    pub probability: f32,
}

/// Zeros around the tables, so that every cell has neighbours.
const MARGIN: usize = 2;
/// Cells that are judged together.
const LANES: usize = 8;

/// Room for the decisions on one piece.
#[derive(Default)]
pub struct Decision {
    /// What each direction believes of each link, with a row for each source token.
    beliefs: [Vec<f32>; 2],
    /// The geometric mean of the two.
    agreed: Vec<f32>,
    /// The cells in a row.
    width: usize,
    /// The sum of `agreed` for each token of each side.
    sums: [Vec<f32>; 2],
    /// How much of a function word each token is, from 0 to 1.
    common: [Vec<f32>; 2],
}

/// One of the two tokens of a link.
#[derive(Clone, Copy)]
struct End {
    /// What its direction believes of the link.
    belief: f32,
    common: f32,
    /// The sum of its links, and of the next token's.
    sums: [f32; 2],
    /// The links to the far end from the token before, the next, and the next but one.
    last: f32,
    next: f32,
    over: f32,
}

impl Decision {
    /// Adds the likely links of `piece` to `links`, in order. `starts` are the first tokens of its segment.
    pub fn decide(&mut self, piece: &Piece, nodes: &[Node], starts: [usize; 2], links: &mut Vec<TokenLink>) {
        vectorized(
            #[inline(always)]
            || self.add_likely(piece, nodes, starts, links),
        );
    }

    #[inline(always)]
    fn add_likely(&mut self, piece: &Piece, nodes: &[Node], starts: [usize; 2], links: &mut Vec<TokenLink>) {
        self.agree(piece);
        let least = (LIKELY / (1.0 - LIKELY)).ln();
        let offsets = [piece.tokens[0].start - starts[0], piece.tokens[1].start - starts[1]];
        for (source, node) in nodes.iter().enumerate() {
            let band = piece.band(node);
            for first in band.clone().step_by(LANES) {
                for (target, odds) in (first..band.end).zip(self.judge(source, first)) {
                    if odds >= least {
                        let tokens = [(offsets[0] + source) as u32, (offsets[1] + target) as u32];
                        links.push(TokenLink { tokens, probability: logistic(odds) });
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn agree(&mut self, piece: &Piece) {
        let (sources, targets) = (piece.tokens[0].len(), piece.tokens[1].len());
        self.width = targets + 2 * MARGIN;
        for beliefs in &mut self.beliefs {
            reset(beliefs, (sources + 2 * MARGIN) * self.width);
        }
        for source in 0..sources {
            let first = self.cell(source, 0);
            self.beliefs[0][first..first + targets].copy_from_slice(piece.picks[0].row(source));
        }
        for target in 0..targets {
            let first = self.cell(0, target);
            let column = self.beliefs[1][first..].iter_mut().step_by(self.width);
            column.zip(piece.picks[1].row(target)).for_each(|(cell, &belief)| *cell = belief);
        }
        // A product of two slight beliefs would be denormal, which is slow.
        let mean = |(&forward, &backward): (&f32, &f32)| {
            (if forward > 1e-5 { forward } else { 0.0 } * backward).sqrt()
        };
        self.agreed.clear();
        self.agreed.extend(self.beliefs[0].iter().zip(&self.beliefs[1]).map(mean));

        for side in 0..2 {
            reset(&mut self.sums[side], piece.words[side].len());
            reset(&mut self.common[side], piece.words[side].len());
            for (common, word) in self.common[side].iter_mut().zip(&piece.words[side]) {
                *common = word.share / (word.share + COMMON);
            }
        }
        for source in 0..sources {
            let row = &self.agreed[self.cell(source, 0)..][..targets];
            self.sums[0][source] = row.iter().sum();
            self.sums[1].iter_mut().zip(row).for_each(|(sum, agreed)| *sum += agreed);
        }
    }

    #[inline(always)]
    fn cell(&self, source: usize, target: usize) -> usize {
        (source + MARGIN) * self.width + target + MARGIN
    }

    /// The [`log_odds`] of the links from `source` to the [`LANES`] targets that begin with `first`.
    #[inline(always)]
    fn judge(&self, source: usize, first: usize) -> [f32; LANES] {
        let (cell, width) = (self.cell(source, first), self.width);
        let (forward, backward) = (&self.beliefs[0][cell..][..LANES], &self.beliefs[1][cell..][..LANES]);
        let above = &self.agreed[cell - width..][..LANES];
        let row = &self.agreed[cell - 1..][..LANES + 3];
        let below = &self.agreed[cell + width..][..LANES];
        let further = &self.agreed[cell + 2 * width..][..LANES];
        let (sums, common) = (&self.sums[1][first..][..=LANES], &self.common[1][first..][..LANES]);
        let (own_sums, own_common) =
            ([self.sums[0][source], self.sums[0][source + 1]], self.common[0][source]);
        let mut odds = [0.0; LANES];
        for lane in 0..LANES {
            let source = End {
                belief: forward[lane],
                common: own_common,
                sums: own_sums,
                last: above[lane],
                next: below[lane],
                over: further[lane],
            };
            let target = End {
                belief: backward[lane],
                common: common[lane],
                sums: [sums[lane], sums[lane + 1]],
                last: row[lane],
                next: row[lane + 2],
                over: row[lane + 3],
            };
            odds[lane] = log_odds(row[lane + 1], source, target);
        }
        odds
    }
}

/// Makes `values` so many zeros, and enough more that any may begin a run of [`LANES`].
#[inline(always)]
fn reset(values: &mut Vec<f32>, length: usize) {
    values.clear();
    values.resize(length + LANES, 0.0);
}

/// Those of a link on which the two directions have `agreed` so far.
#[inline(always)]
fn log_odds(agreed: f32, source: End, target: End) -> f32 {
    let believed = STRONGER * source.belief.max(target.belief) + WEAKER * source.belief.min(target.belief);
    let odds = BIAS + believed + source.around(agreed, target) + target.around(agreed, source);
    let is_candidate =
        (source.belief + target.belief >= BELIEVED) | (source.beside() + target.beside() >= BESIDE);
    if is_candidate { odds } else { f32::NEG_INFINITY }
}

impl End {
    /// Its neighbours' links to the far end, as far as it has none itself.
    #[inline(always)]
    fn beside(self) -> f32 {
        (self.last + self.next) * (1.0 - self.sums[0]).max(0.0)
    }

    /// What its other links and its neighbours' add to the log odds of its link to `far`.
    #[inline(always)]
    fn around(self, agreed: f32, far: Self) -> f32 {
        let free = (1.0 - self.sums[0] + agreed).max(0.0);
        let next_is_free = (1.0 - self.sums[1] + self.next).max(0.0);
        let joins = self.next * (JOINS_NEXT[0] + JOINS_NEXT[1] * self.common + JOINS_NEXT[2] * far.common)
            + self.last * (JOINS_LAST[0] + JOINS_LAST[1] * self.common)
            + self.over * next_is_free * JOINS_OVER;
        TAKEN * (1.0 - free) + free * joins
    }
}
