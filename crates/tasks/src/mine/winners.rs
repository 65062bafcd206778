//! The sentences that are each other's best match.

use crosslsa_index::Postings;
use crosslsa_kernels::Hit;

/// The runners-up of each sentence that its best match is compared with.
const RIVALS: usize = 3;

/// A source and a target that are each the best of the other.
#[derive(Debug, PartialEq)]
pub struct Winner {
    pub pair: [usize; 2],
    pub score: f32,
    /// The mean score of the runners-up of both: what chance gives to these two in collections of this size.
    pub rivals: f32,
}

/// Removes the winners from `lists`, which has the best of the `targets` for each source, in order.
pub fn take_winners(lists: &mut [Vec<Hit>], targets: usize) -> Vec<Winner> {
    let entries = (0..).zip(&*lists).flat_map(|(index, hits)| {
        hits.iter().map(move |hit| (hit.index as usize, Hit { index, score: hit.score }))
    });
    let mut sources = Postings::new(targets, entries);
    // The bits of positive scores order as they do.
    sources.sort_by_key(|hit| !hit.score.to_bits());

    let mut winners = Vec::new();
    for (source, hits) in lists.iter_mut().enumerate() {
        let Some(&best) = hits.first() else { continue };
        let claims = sources.of(best.index as usize);
        if claims[0].index as usize == source {
            let rivals = [&hits[..], claims].into_iter().flat_map(|list| list.iter().skip(1).take(RIVALS));
            let mean = rivals.clone().map(|hit| hit.score).sum::<f32>() / rivals.count().max(1) as f32;
            winners.push(Winner { pair: [source, best.index as usize], score: best.score, rivals: mean });
            hits.remove(0);
        }
    }
    winners
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_winner_is_the_best_of_both_its_sentences() {
        let list =
            |hits: &[(u32, f32)]| Vec::from_iter(hits.iter().map(|&(index, score)| Hit { index, score }));
        let mut lists = [list(&[(1, 0.5), (0, 0.25)]), list(&[]), list(&[(1, 0.75), (0, 0.125)])];
        assert_eq!(take_winners(&mut lists, 3), [Winner { pair: [2, 1], score: 0.75, rivals: 0.3125 }]);
        assert_eq!(take_winners(&mut lists, 3), [Winner { pair: [0, 1], score: 0.5, rivals: 0.25 }]);
    }
}
