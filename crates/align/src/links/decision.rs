//! From what the two directions believe to the links that are given out.
//!
//! People also link words that neither direction would: an article that the other language lacks goes with its
//! noun, and a compound with all its parts. So a link's probability is a logistic function of the two beliefs
//! and of the links around it. It treats the two sides alike. Its weights were fitted to the development sets
//! that `docs/links.md` names.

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

/// Zeros around the table, so that every cell has neighbours.
const MARGIN: usize = 2;

/// Room for the decisions on one piece.
#[derive(Default)]
pub struct Decision {
    /// The geometric mean of the two beliefs, row after row.
    agreed: Vec<f32>,
    /// The step in `agreed` to the next token of each side.
    steps: [usize; 2],
    /// Its sum for each token of each side.
    sums: [Vec<f32>; 2],
}

impl Decision {
    /// Adds the likely links of `piece` to `links`, in order. `starts` are the first tokens of its segment.
    pub fn decide(&mut self, piece: &Piece, nodes: &[Node], starts: [usize; 2], links: &mut Vec<TokenLink>) {
        self.agree(piece);
        for (source, node) in nodes.iter().enumerate() {
            for target in piece.band(node) {
                let ends = [source, target];
                if !self.is_candidate(piece, ends) {
                    continue;
                }
                let odds = self.log_odds(piece, ends);
                let probability = 1.0 / (1.0 + (-odds).exp());
                if probability >= LIKELY {
                    let tokens =
                        [0, 1].map(|side| (piece.tokens[side].start + ends[side] - starts[side]) as u32);
                    links.push(TokenLink { tokens, probability });
                }
            }
        }
    }

    fn agree(&mut self, piece: &Piece) {
        let [sources, targets] = piece.tokens.each_ref().map(|tokens| tokens.len());
        self.steps = [targets + 2 * MARGIN, 1];
        self.agreed.clear();
        self.agreed.resize((sources + 2 * MARGIN) * self.steps[0], 0.0);
        for (sums, length) in self.sums.iter_mut().zip([sources, targets]) {
            sums.clear();
            sums.resize(length + 1, 0.0);
        }
        for source in 0..sources {
            for (target, forward) in
                piece.picks[0].row(source).iter().enumerate().filter(|(_, it)| **it > 1e-5)
            {
                let agreed = (forward * piece.picks[1].row(target)[source]).sqrt();
                let cell = self.cell([source, target]);
                self.agreed[cell] = agreed;
                self.sums[0][source] += agreed;
                self.sums[1][target] += agreed;
            }
        }
    }

    fn cell(&self, [source, target]: [usize; 2]) -> usize {
        (source + MARGIN) * self.steps[0] + target + MARGIN
    }

    /// Whether anything speaks for a link between the tokens `ends`.
    #[inline(always)]
    fn is_candidate(&self, piece: &Piece, [source, target]: [usize; 2]) -> bool {
        let cell = self.cell([source, target]);
        let [down, across] = self.steps.map(|step| self.agreed[cell - step] + self.agreed[cell + step]);
        let beside =
            down * (1.0 - self.sums[0][source]).max(0.0) + across * (1.0 - self.sums[1][target]).max(0.0);
        piece.picks[0].row(source)[target] + piece.picks[1].row(target)[source] >= BELIEVED
            || beside >= BESIDE
    }

    /// Those of a link between the tokens `ends`.
    #[inline(always)]
    fn log_odds(&self, piece: &Piece, ends: [usize; 2]) -> f32 {
        let (cell, agreed) = (self.cell(ends), &self.agreed);
        let beliefs = [0, 1].map(|side| piece.picks[side].row(ends[side])[ends[1 - side]]);
        let free = [0, 1].map(|side| (1.0 - self.sums[side][ends[side]] + agreed[cell]).max(0.0));
        let next = [0, 1].map(|side| free[side] * agreed[cell + self.steps[side]]);
        let last = [0, 1].map(|side| free[side] * agreed[cell - self.steps[side]]);
        let common =
            [0, 1].map(|side| piece.words[side][ends[side]].share).map(|share| share / (share + COMMON));
        let around = [0, 1].map(|side| {
            let step = self.steps[side];
            let next_is_free = (1.0 - self.sums[side][ends[side] + 1] + agreed[cell + step]).max(0.0);
            TAKEN * (1.0 - free[side])
                + next[side]
                    * (JOINS_NEXT[0] + JOINS_NEXT[1] * common[side] + JOINS_NEXT[2] * common[1 - side])
                + last[side] * (JOINS_LAST[0] + JOINS_LAST[1] * common[side])
                + free[side] * next_is_free * agreed[cell + 2 * step] * JOINS_OVER
        });
        let believed = STRONGER * beliefs[0].max(beliefs[1]) + WEAKER * beliefs[0].min(beliefs[1]);
        BIAS + believed + around[0] + around[1]
    }
}
