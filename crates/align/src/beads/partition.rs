//! From the beads of bands to those of a document.

use std::ops::Range;

use super::Bead;

/// So many sentences without a counterpart set the beads on each side of them apart.
const SHORTEST_GAP: usize = 6;
/// What a bead can gain in wholly unrelated text, from a lexicon that such beads taught each other.
const DRIFT: f32 = 1.5;

/// Drops the runs of scored beads that lie alone in a gap, and are no better than the best that chance would give
/// in so much unaligned text.
pub(super) fn without_islands(sentences: &[Range<usize>; 2], found: Vec<(Bead, f32)>) -> Vec<(Bead, f32)> {
    let (pairs, mut kept): (Vec<_>, Vec<_>) = found.into_iter().partition(|(bead, _)| bead.is_pair());
    let held = |pairs: &[(Bead, f32)], side: usize| {
        pairs.iter().map(|(bead, _)| bead.sentences[side].len()).sum::<usize>()
    };
    let free = [0, 1].map(|side| sentences[side].len().saturating_sub(held(&pairs, side)) as f32 + 1.0);
    let unaligned = (free[0] / sentences[0].len() as f32).min(free[1] / sentences[1].len() as f32);
    let follows = |(a, _): &(Bead, f32), (b, _): &(Bead, f32)| {
        (0..2).map(|side| a.end()[side].abs_diff(b.start()[side])).sum::<usize>() < SHORTEST_GAP
    };
    for run in pairs.chunk_by(follows) {
        let is_most = (0..2).any(|side| 2 * held(run, side) > sentences[side].len());
        if is_most
            || run.iter().map(|(_, score)| score - DRIFT * unaligned).sum::<f32>() > (free[0] * free[1]).ln()
        {
            kept.extend_from_slice(run);
        }
    }
    kept
}

/// The beads of bands, which may overlap and leave sentences out, with each of `sentences` in exactly one.
pub(super) fn partition(sentences: &[Range<usize>; 2], mut found: Vec<Bead>) -> Vec<Bead> {
    let first = sentences.each_ref().map(|run| run.start);
    let places = |bead: &Bead, side: usize| {
        bead.sentences[side].start - first[side]..bead.sentences[side].end - first[side]
    };
    let mut owners = sentences.each_ref().map(|run| vec![None; run.len()]);
    // The probability that a sentence has no counterpart. Where no band went, no search found one.
    let mut alone = sentences.each_ref().map(|run| vec![1.0f32; run.len()]);
    found.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    for (index, bead) in found.iter().enumerate() {
        let is_free = (0..2).all(|side| owners[side][places(bead, side)].iter().all(Option::is_none));
        for side in 0..2 {
            if bead.is_pair() && is_free {
                owners[side][places(bead, side)].fill(Some(index));
            }
            let probability = if bead.is_pair() { 1.0 - bead.probability } else { bead.probability };
            alone[side][places(bead, side)].iter_mut().for_each(|least| *least = least.min(probability));
        }
    }

    let mut beads = Vec::new();
    let push_targets = |beads: &mut Vec<Bead>, [source, target]: [usize; 2]| {
        for at in (target..sentences[1].end).take_while(|at| owners[1][at - first[1]].is_none()) {
            beads
                .push(Bead { sentences: [source..source, at..at + 1], probability: alone[1][at - first[1]] });
        }
    };
    let [mut source, mut target] = first;
    push_targets(&mut beads, first);
    while source < sentences[0].end {
        match owners[0][source - first[0]] {
            Some(index) => {
                beads.push(found[index].clone());
                [source, target] = found[index].end();
                push_targets(&mut beads, [source, target]);
            }
            None => {
                beads.push(Bead {
                    sentences: [source..source + 1, target..target],
                    probability: alone[0][source - first[0]],
                });
                source += 1;
            }
        }
    }
    beads
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_likelier_of_two_claims_wins_and_every_sentence_is_in_one_bead() {
        let bead = |source, target, probability| Bead { sentences: [source, target], probability };
        let found = vec![bead(10..11, 2..4, 0.75), bead(11..12, 3..4, 0.25), bead(12..13, 0..1, 1.0)];
        let expected = [
            bead(10..11, 2..4, 0.75),
            bead(11..12, 4..4, 0.75),
            bead(12..13, 0..1, 1.0),
            bead(13..13, 1..2, 1.0),
        ];
        assert_eq!(partition(&[10..13, 0..4], found), expected);
    }
}
