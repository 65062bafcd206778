//! A first path through a pair of texts as long as books, which stray far from the diagonal.
//!
//! Two stems are landmarks if they are spelled the same, or if their occurrences are spread through the
//! text in the same way and no other stem's are. The second kind needs no shared script. Each path makes
//! the spreads more alike, so the search is repeated.

use foldhash::HashMap;
use rayon::prelude::*;

use super::chain::{Path, Point};

/// How many times the path is drawn.
const SEARCHES: usize = 4;
/// The quantiles of a stem's positions that describe its spread.
const QUANTILES: usize = 8;
/// Spreads are compared for this many stems of each side, the most frequent.
const COMPARED: usize = 2000;
/// A stem with fewer occurrences has no spread to speak of.
const FEWEST: usize = 4;
/// The same spelling is worth as much as a spread that beats the next best by this share.
const TWIN_MARGIN: f32 = 0.25;
/// The nth occurrence of a stem may match those of its mate that are this far from the nth.
const SLACK: usize = 6;

type Spread = [f32; QUANTILES];

/// A stem and its offsets in one side of the segment, ascending.
struct Stem {
    number: u32,
    offsets: Vec<u32>,
}

/// The path for a segment whose tokens have these stems. Both sides number their stems alike.
pub fn path(source: &[u32], target: &[u32]) -> Path {
    let size = (source.len(), target.len());
    let (sources, targets) = (gather(source), gather(target));
    let by_number: HashMap<u32, &Stem> = targets.iter().map(|stem| (stem.number, stem)).collect();
    let twins = sources.iter().filter_map(|stem| Some((stem, *by_number.get(&stem.number)?, TWIN_MARGIN)));
    let twins: Vec<_> = twins.filter(|(source, target, _)| as_frequent(source, target)).collect();

    let target_spreads: Vec<_> = frequent(&targets).iter().map(|stem| spread(stem, |at| at as f32)).collect();
    let mut path = Path::through(&[], size);
    for _ in 0..SEARCHES {
        let heights: Vec<f32> = path.heights().collect();
        let alike = frequent(&sources).par_iter().filter_map(|stem| {
            let (other, margin) =
                nearest(stem, spread(stem, |at| heights[at as usize]), &targets, &target_spreads)?;
            Some((stem, other, margin))
        });
        let landmarks = alike.chain(twins.par_iter().copied());
        let mut points: Vec<_> = landmarks.flat_map_iter(|(a, b, weight)| points(a, b, weight)).collect();
        points.par_sort_by_key(|point| (point.source, !point.target));
        path = Path::through(&points, size);
    }
    path
}

/// The stems of one side, the most frequent first.
fn gather(tokens: &[u32]) -> Vec<Stem> {
    let mut offsets = HashMap::<u32, Vec<u32>>::default();
    tokens.iter().zip(0..).for_each(|(&stem, offset)| offsets.entry(stem).or_default().push(offset));
    let mut stems: Vec<_> = offsets.into_iter().map(|(number, offsets)| Stem { number, offsets }).collect();
    stems.sort_unstable_by_key(|stem| (!stem.offsets.len(), stem.number));
    stems
}

fn frequent(stems: &[Stem]) -> &[Stem] {
    &stems[..stems.partition_point(|stem| stem.offsets.len() >= FEWEST).min(COMPARED)]
}

/// Whether neither stem is more than half as frequent again as the other.
fn as_frequent(a: &Stem, b: &Stem) -> bool {
    let (a, b) = (a.offsets.len(), b.offsets.len());
    2 * a.max(b) <= 3 * a.min(b)
}

fn spread(stem: &Stem, place: impl Fn(u32) -> f32) -> Spread {
    std::array::from_fn(|q| place(stem.offsets[(2 * q + 1) * stem.offsets.len() / (2 * QUANTILES)]))
}

/// The stem among `others` whose spread is nearest to `own`, and by what share it beats the next.
fn nearest<'a>(stem: &Stem, own: Spread, others: &'a [Stem], spreads: &[Spread]) -> Option<(&'a Stem, f32)> {
    let mut nearest = None;
    let [mut first, mut second] = [f32::INFINITY; 2];
    for (other, spread) in others.iter().zip(spreads).filter(|(other, _)| as_frequent(stem, other)) {
        // Roots forgive a few stray quantiles, and the 1 keeps a perfect tie from dividing by zero.
        let distance = own.iter().zip(spread).map(|(a, b)| (a - b).abs().sqrt()).sum::<f32>() + 1.0;
        second = second.min(distance.max(first));
        if distance < first {
            (nearest, first) = (Some(other), distance);
        }
    }
    if second.is_finite() { Some((nearest?, 1.0 - first / second)) } else { None }
}

/// Each occurrence of `source` with those of `target` that are near it in rank.
fn points<'a>(source: &'a Stem, target: &'a Stem, weight: f32) -> impl Iterator<Item = Point> + 'a {
    let (sources, targets) = (&source.offsets, &target.offsets);
    let weight = weight / (targets.len() as f32).sqrt();
    sources.iter().enumerate().flat_map(move |(rank, &source)| {
        let middle = rank * targets.len() / sources.len();
        let near = &targets[middle.saturating_sub(SLACK)..targets.len().min(middle + SLACK + 1)];
        near.iter().map(move |&target| Point { source, target, weight })
    })
}
