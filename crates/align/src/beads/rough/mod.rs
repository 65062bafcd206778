//! The rough search that tells the aligner where to look, and whether there is anything to find. It goes by lengths,
//! closing marks and a few words, and so can afford to try every place.
//!
//! ```text
//! anchors -> score -> search, extension -> chains
//! ```

mod anchors;
mod chains;
mod extension;
mod score;
mod search;

use crosslsa_core::Sparse;
use crosslsa_text::on_both;

use self::chains::Chainer;
pub(super) use self::score::Bead;
use self::score::Features;
use super::Sentence;

/// How often a translation keeps a word that the other side spells alike: most likenesses are accidents.
pub(super) const KEPT_SPELLING: f32 = 0.12;
/// How often it keeps a word's partner in a learnt lexicon.
pub(super) const KEPT_PARTNER: f32 = 0.4;

/// Returns how often chance gives as good a match as the best, and the chains of beads that are significant at
/// `alpha`. The first text is the one with fewer `sentences`. `holdings` is CSR, and has the keys that each
/// sentence holds, of which a translation has the share `kept`. The `ratio` of lengths is guessed unless given.
pub(super) fn find(
    sentences: [&[Sentence]; 2],
    holdings: &[Sparse; 2],
    kept: f32,
    ratio: Option<f32>,
    alpha: f64,
    seed: u64,
) -> (f64, Vec<Vec<Bead>>) {
    if sentences.iter().any(|text| text.is_empty()) {
        return (1.0, Vec::new());
    }
    let anchors = anchors::weigh(holdings, kept);
    let features = |ratio: f32| {
        let scales = [ratio.sqrt(), ratio.sqrt().recip()];
        on_both(|side| Features::new(sentences[side], &anchors[side], scales[side]))
    };
    let ratios = ratio.map_or_else(|| length_ratios(sentences), |ratio| vec![ratio]);
    let guesses = Vec::from_iter(ratios.into_iter().map(features));
    let chainers = guesses.iter().map(|features| Chainer::new(features, seed));
    let best =
        chainers.min_by(|a, b| a.p_value().total_cmp(&b.p_value())).expect("there is always one ratio");
    ((best.p_value() * guesses.len() as f64).min(1.0), best.chains(alpha))
}

/// Guesses at how much longer the second language runs. The ratio of total lengths is off when the
/// texts only overlap, and that of mean sentence lengths when a text is short or freely punctuated.
/// Unless the two agree, each is tried, and so is 1: romanised texts are about equally long.
fn length_ratios(sentences: [&[Sentence]; 2]) -> Vec<f32> {
    let [first, second] =
        sentences.map(|text| text.iter().map(|it| f64::from(it.letters)).sum::<f64>().max(1.0) as f32);
    let total = second / first;
    let mean = total * sentences[0].len() as f32 / sentences[1].len() as f32;
    let alike = |a: f32, b: f32| (a / b).ln().abs() < 0.1;
    if alike(total, mean) {
        return vec![total.midpoint(mean)];
    }
    let mut ratios = Vec::new();
    for ratio in [total, mean, 1.0] {
        if (0.5..2.0).contains(&ratio) && !ratios.iter().any(|&other| alike(ratio, other)) {
            ratios.push(ratio);
        }
    }
    ratios
}
