//! What it is worth that two sentences hold words which point at each other.

use crosslsa_core::Sparse;
use crosslsa_text::on_both;
use crosslsa_text::rows::{document_frequencies, entries, stack};

/// Sentences on each side of a word within which its local rate is measured.
const NEIGHBOURHOOD: usize = 16;
/// A word in a greater share of the sentences says too little to be worth following.
const COMMONEST: f32 = 0.15;
/// Like spellings are different words if one is this many times as common as the other.
const MOST_UNEVEN: f32 = 3.0;

/// The anchors of one text.
#[derive(Clone, Debug)]
pub(super) struct Anchors {
    /// CSR: a row for each sentence and a column for each anchor. A value is what finding that anchor in
    /// the other sentence adds to the log-likelihood ratio.
    pub weights: Sparse,
    /// What each anchor costs beforehand, so that chance matches gain nothing on average.
    pub penalty: f32,
}

/// A translation keeps an anchor with probability `kept`; any sentence has it at its rate f.
/// The likelihood ratio is then 1 − kept + kept / f when it is found and 1 − kept when it is not.
pub(super) fn weigh(holdings: &[Sparse; 2], kept: f32) -> [Anchors; 2] {
    let rates = holdings.each_ref().map(|holdings| {
        let counts = document_frequencies(holdings);
        Vec::from_iter(counts.into_iter().map(|count| count as f32 / holdings.rows() as f32))
    });
    let weight = |rate: f32| (kept / (1.0 - kept) / rate).ln_1p();
    let usable = |(&a, &b): (&f32, &f32)| {
        (a.max(b) <= COMMONEST.min(MOST_UNEVEN * a.min(b))).then(|| weight(a.max(b)))
    };
    let overall: Vec<Option<f32>> = rates[0].iter().zip(&rates[1]).map(usable).collect();
    // Words come in bursts, and meeting one within its burst is no surprise.
    let in_burst: [f32; 2 * NEIGHBOURHOOD + 1] =
        std::array::from_fn(|others| weight(others as f32 / (2 * NEIGHBOURHOOD) as f32));

    on_both(|side| {
        let holdings = &holdings[side];
        let keys = |sentence: usize| entries(holdings, sentence).map(|(key, _)| key as usize);
        // How many sentences near the current one hold each key.
        let mut near = vec![0u8; overall.len()];
        (0..holdings.rows().min(NEIGHBOURHOOD)).flat_map(keys).for_each(|key| near[key] += 1);
        let rows = (0..holdings.rows()).map(|sentence| {
            if sentence + NEIGHBOURHOOD < holdings.rows() {
                keys(sentence + NEIGHBOURHOOD).for_each(|key| near[key] += 1);
            }
            if sentence > NEIGHBOURHOOD {
                keys(sentence - NEIGHBOURHOOD - 1).for_each(|key| near[key] -= 1);
            }
            let anchor =
                |key: usize| Some((key as u32, overall[key]?.min(in_burst[usize::from(near[key]) - 1])));
            Vec::from_iter(keys(sentence).filter_map(anchor)).into_iter()
        });
        Anchors { weights: stack(rows, overall.len()), penalty: -(1.0 - kept).ln() }
    })
}
