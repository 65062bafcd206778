//! The score below which rows are rejected, from how many of them look like decoys.

/// To keep one misaligned row is as bad as to lose this many good ones.
const COST: f32 = 4.0;
/// A row with a lower score has evidence against it.
const DOUBTFUL: f32 = 0.45;
/// So many doubtful rows may go for each that looks like a decoy. Real mistakes are often on one subject, and score
/// higher than the decoys of a shuffled corpus do.
const DOUBTS: f32 = 8.0;

/// A row with a lower score goes from the cleanest corpus too, up to one row in a hundred.
const UNLIKELY: f32 = 0.35;

/// The threshold for the scores of `rows`, given those of `decoys`.
pub(super) fn choose(mut rows: Vec<f32>, mut decoys: Vec<f32>) -> f32 {
    rows.sort_unstable_by(f32::total_cmp);
    decoys.sort_unstable_by(f32::total_cmp);
    if rows.is_empty() || decoys.is_empty() {
        return 0.0;
    }
    // A share of the misaligned rows lies as low as that share of the decoys, and few good ones do. That bounds their
    // number (Storey 2002). A standard error is taken off, so that a low row or two among a few condemn no others.
    let bound = |share: f32| {
        let limit = decoys[(share * decoys.len() as f32) as usize];
        let low = rows.partition_point(|&score| score < limit) as f32;
        (low - low.sqrt()) / share
    };
    let doubtful = rows[((DOUBTS * bound(0.5)) as usize).min(rows.len() - 1)].min(DOUBTFUL);
    let unlikely = rows[rows.len().div_ceil(100).min(rows.len() - 1)].min(UNLIKELY);
    // Among few rows the lowest decoys are too few to go by, unless the rows are much like them.
    let is_hopeless = 4 * rows.partition_point(|&score| score < decoys[decoys.len() / 2]) > rows.len();
    let misaligned = if is_hopeless { bound(0.5) } else { bound(0.5).min(bound(0.15)) };

    // The good rows that are kept, less the cost of the misaligned ones, should be most.
    let mut best = (f32::INFINITY, 0.0);
    for (below, &score) in rows.iter().enumerate() {
        let passing = decoys.len() - decoys.partition_point(|&decoy| decoy < score);
        let wrong = misaligned * (passing + 1) as f32 / (decoys.len() + 1) as f32;
        let gain = (rows.len() - below) as f32 - (1.0 + COST) * wrong;
        if gain > best.1 {
            best = (score, gain);
        }
    }
    best.0.max(doubtful).max(unlikely)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spread(from: f32, to: f32, count: usize) -> Vec<f32> {
        (0..count).map(|at| from + (to - from) * (at as f32 + 0.5) / count as f32).collect()
    }

    #[test]
    fn a_doubtful_row_is_kept_among_good_ones_and_not_among_bad_ones() {
        let decoys = || spread(0.0, 0.6, 1000);
        let good = spread(0.5, 1.0, 1000);
        assert!(choose(good.clone(), decoys()) <= good[0]);
        let mixed = choose([good, decoys()].concat(), decoys());
        assert!((0.59..0.61).contains(&mixed), "{mixed}");
        assert!(choose(spread(0.0, 0.6, 500), decoys()) > 0.59);
    }
}
