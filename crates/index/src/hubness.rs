//! Marking down the documents that other queries have a better claim to.
//!
//! This follows the document's term of cross-domain similarity local scaling (CSLS); the query's term changes
//! no ranking. Three changes keep it sound. A query is never its own rival, so a lone query keeps its scores.
//! A rival counts for less if it has a better document. And where queries outnumber documents they must
//! share them, so the penalty fades.

use crosslsa_core::{Error, Result};
use crosslsa_kernels::{Hit, TopN};

/// A document's penalty comes from the mean of the strongest claims of this many other queries.
const RIVALS: usize = 2;

/// Fails unless [`correct`] takes `strength`.
pub fn check(strength: f32) -> Result<()> {
    if !(0.0..=1.0).contains(&strength) {
        return Err(Error::invalid(format!("hubness must be from 0 to 1, not {strength}")));
    }
    Ok(())
}

/// Subtracts `strength` times each document's penalty from the scores in `lists`, one list for each query.
pub fn correct(lists: &mut [Vec<Hit>], documents: usize, strength: f32) {
    let queries = lists.iter().filter(|hits| !hits.is_empty()).count();
    let strength = strength * (documents as f32 / queries as f32).min(1.0);
    let mut claims = vec![TopN::new(RIVALS + 1); documents];
    for (query, hits) in (0..).zip(&*lists) {
        let best = hits.iter().map(|hit| hit.score).fold(0.0, f32::max);
        for hit in hits.iter().filter(|hit| hit.score > 0.0) {
            claims[hit.index as usize].offer(query, hit.score * hit.score / best);
        }
    }
    let claims: Vec<_> = claims.into_iter().map(TopN::into_sorted).collect();
    for (query, hits) in (0..).zip(lists) {
        for hit in hits {
            let rivals = claims[hit.index as usize].iter().filter(|rival| rival.index != query).take(RIVALS);
            hit.score -= strength * rivals.map(|rival| rival.score).sum::<f32>() / RIVALS as f32;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn corrected<const N: usize>(scores: &[[f32; N]]) -> Vec<Vec<f32>> {
        let hits = |row: &[f32; N]| (0..).zip(row).map(|(index, &score)| Hit { index, score }).collect();
        let mut lists: Vec<Vec<Hit>> = scores.iter().map(hits).collect();
        correct(&mut lists, N, 0.5);
        lists.iter().map(|hits| hits.iter().map(|hit| hit.score).collect()).collect()
    }

    #[test]
    fn a_hub_loses_to_the_document_that_suits_one_query() {
        let scores = corrected(&[[0.5, 0.45, 0.0], [0.6, 0.0, 0.1], [0.6, 0.0, 0.1]]);
        assert!((scores[0][0] - 0.2).abs() < 1e-6 && scores[0][1] == 0.45);
    }

    #[test]
    fn a_lone_query_keeps_its_scores() {
        assert_eq!(corrected(&[[0.5, 0.4]]), [[0.5, 0.4]]);
    }

    #[test]
    fn repeating_a_query_changes_no_order() {
        let scores = corrected(&[[0.5, 0.4, 0.1]; 3]);
        assert!(scores.iter().all(|scores| scores.is_sorted_by(|a, b| a > b)), "{scores:?}");
    }

    #[test]
    fn many_queries_may_share_one_of_two_documents() {
        let scores = [vec![[0.2, 0.1]], vec![[0.9, 0.0]; 50]].concat();
        assert!(corrected(&scores).iter().all(|scores| scores[0] > scores[1]));
    }
}
