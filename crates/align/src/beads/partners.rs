//! Terms that keep occurring in corresponding stretches of two texts, and so translate each other.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crosslsa_kernels::other_order;
use crosslsa_text::RunningText;
use crosslsa_text::on_both;
use crosslsa_text::rows::entries;
use rayon::prelude::*;

/// Two terms must meet in this many stretches, and have at least this Dice coefficient.
const FEWEST_MEETINGS: u32 = 3;
const LEAST_DICE: f32 = 0.4;
/// Longer stretches teach little, at a cost that grows with the square of their tokens.
const LONGEST_STRETCH: usize = 2000;

/// For each text and term, the number that it shares with its partner. Partners are each other's best match.
pub(super) fn links(texts: [&RunningText; 2], stretches: &[[Range<usize>; 2]]) -> [Vec<Option<u32>>; 2] {
    let short =
        stretches.iter().filter(|stretch| stretch.iter().all(|tokens| tokens.len() <= LONGEST_STRETCH));
    let [source, target] = on_both(|side| {
        let terms = Vec::from_iter(texts[side].forms.iter().map(|form| Some(form.term)));
        texts[side].incidence(short.clone().map(|stretch| stretch[side].clone()), &terms, texts[side].terms)
    });
    let mut target_counts = vec![0u32; target.cols()];
    target.indices().iter().for_each(|&term| target_counts[term as usize] += 1);

    let places = other_order(source.view());
    // Dice coefficients are positive, so their bits order as they do. The earlier term wins a tie.
    let bid = |dice: f32, term: usize| u64::from(dice.to_bits()) << 32 | u64::from(!(term as u32));
    let best_bids = Vec::from_iter((0..target.cols()).map(|_| AtomicU64::new(0)));
    let best_partner = |meetings: &mut Vec<u32>, term: usize| {
        let count = entries(&places, term).len() as u32;
        // Fewer meetings cannot reach the least Dice coefficient, even with a term that occurs nowhere else.
        let fewest = FEWEST_MEETINGS.max((count as f32 * LEAST_DICE / (2.0 - LEAST_DICE)) as u32);
        if count < fewest {
            return None;
        }
        let met = || entries(&places, term).flat_map(|(stretch, _)| entries(&target, stretch as usize));
        met().for_each(|(other, _)| meetings[other as usize] += 1);
        let mut best = (LEAST_DICE, None);
        met().for_each(|(other, _)| {
            let times = std::mem::take(&mut meetings[other as usize]);
            if times >= fewest {
                let dice = 2.0 * times as f32 / (count + target_counts[other as usize]) as f32;
                best_bids[other as usize].fetch_max(bid(dice, term), Relaxed);
                best = if dice > best.0 { (dice, Some(other as usize)) } else { best };
            }
        });
        Some((best.1?, bid(best.0, term)))
    };
    let partners: Vec<_> =
        (0..source.cols()).into_par_iter().map_init(|| vec![0; target.cols()], best_partner).collect();

    let mut links = texts.map(|text| vec![None; text.terms]);
    for (term, partner) in partners.into_iter().enumerate() {
        if let Some((other, _)) = partner.filter(|&(other, bid)| best_bids[other].load(Relaxed) == bid) {
            (links[0][term], links[1][other]) = (Some(term as u32), Some(term as u32));
        }
    }
    links
}
