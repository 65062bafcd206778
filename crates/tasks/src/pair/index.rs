//! Finding each source document's likeliest translations without looking at every target.

use rayon::prelude::*;

use super::collection::Collection;
use super::guide::Guide;
use super::length::Lengths;
use super::links::Links;
use super::profile::{Sheet, Spot, reach};

/// The targets of each source whose length is looked at, and those that are then compared in full.
const SHORTLIST: usize = 64;
const CANDIDATES: usize = 16;
/// The postings read for one source, beyond [`POSTINGS_PER_WORD`] for each of its words. This bound
/// keeps the search linear in the number of documents.
const POSTINGS: usize = 2000;
const POSTINGS_PER_WORD: usize = 8;
/// Added to the mass that a score is divided by, so that one shared word is not a perfect match.
const SMOOTHING: f32 = 5.0;

/// A source and a target document that might be a pair.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub documents: [usize; 2],
    /// From 0 to 1: a weighted Dice coefficient, marked down for an unlikely length.
    pub score: f32,
    /// The mean weight of the two profiles: how much evidence the score rests on.
    pub mass: f32,
}

/// The target side's profiles, and for each link the documents that hold it, by position.
pub(super) struct Index {
    pub profiles: Vec<Box<[Spot]>>,
    postings: Vec<Vec<Spot>>,
}

impl Index {
    pub fn new(targets: &Collection, links: &Links) -> Self {
        let profiles: Vec<Box<[Spot]>> =
            targets.documents.par_iter().map(|target| links.profile(1, target)[..].into()).collect();
        let mut sizes = vec![0; links.count()];
        profiles.iter().flatten().for_each(|spot| sizes[spot.id()] += 1);
        let mut postings: Vec<Vec<Spot>> = sizes.into_iter().map(Vec::with_capacity).collect();
        for (target, profile) in profiles.iter().enumerate() {
            profile.iter().for_each(|spot| postings[spot.id()].push(spot.with_id(target)));
        }
        postings.par_iter_mut().for_each(|list| list.sort_by_key(|spot| spot.position()));
        Self { profiles, postings }
    }
}

/// An [`Index`] with the links and weights of one fold.
pub(super) struct Scorer<'a> {
    pub sides: &'a [Collection; 2],
    pub index: &'a Index,
    pub guide: Option<&'a Guide>,
    pub lengths: Lengths,
    pub links: &'a Links,
    /// The weight of each target's profile.
    pub masses: Vec<f32>,
}

impl Scorer<'_> {
    /// Scores each of `sources` against the targets that the index and the guide propose.
    pub fn candidates(&self, sources: &[usize]) -> impl ParallelIterator<Item = Candidate> {
        let scratch = || (Sheet::new(self.links.count()), vec![0.0; self.masses.len()]);
        let sources = sources.par_iter().with_min_len(sources.len() / (4 * rayon::current_num_threads()) + 1);
        sources.map_init(scratch, |(sheet, sums), &source| self.of_source(source, sheet, sums)).flatten_iter()
    }

    /// `sums` is a zero for each target, before and after.
    fn of_source(&self, source: usize, sheet: &mut Sheet, sums: &mut [f32]) -> Vec<Candidate> {
        let document = &self.sides[0].documents[source];
        sheet.lay_out(self.links.profile(0, document), reach(document.words.len()));
        let own_mass = self.links.mass(sheet.spots());
        let mass = |target: usize| (own_mass + self.masses[target]) / 2.0;
        let dice = |target: usize, matched: f32| matched / (mass(target) + SMOOTHING);
        let length = |target: usize| self.lengths.agreement([document, &self.sides[1].documents[target]]);

        let met = self.accumulate(document.words.len(), sheet.spots(), sums).into_iter();
        let rough =
            best(met.map(|target| (target, dice(target, std::mem::take(&mut sums[target])))), SHORTLIST);
        let likely = best(rough.map(|(target, score)| (target, score * length(target))), CANDIDATES);

        let proposed = self.guide.into_iter().flat_map(|guide| guide.proposals(source));
        let mut targets: Vec<usize> = likely.map(|(target, _)| target).chain(proposed).collect();
        targets.sort_unstable();
        targets.dedup();
        let candidate = |target: usize| {
            let mut matched = 0.0;
            sheet.align(&self.index.profiles[target], |link, worth| {
                matched += worth * self.links.weights[link]
            });
            let (documents, score) = ([source, target], dice(target, matched));
            let score = self.guide.map_or(score, |guide| guide.blend(documents, score)) * length(target);
            Candidate { documents, score, mass: mass(target) }
        };
        targets.into_iter().map(candidate).collect()
    }

    /// Adds to `sums` the weight of each link that a target has in the same place, rarest links first,
    /// and returns the targets met.
    fn accumulate(&self, words: usize, profile: &[Spot], sums: &mut [f32]) -> Vec<usize> {
        let postings = |spot: &Spot| &self.index.postings[spot.id()];
        let mut order =
            Vec::from_iter((0..).zip(profile).map(|(at, spot)| (postings(spot).len() as u64) << 32 | at));
        order.sort_unstable();
        let reach = reach(words) as u8;
        let mut budget = POSTINGS + POSTINGS_PER_WORD * words;
        // Finding every run first lets the processor wait for many of them at once.
        let mut runs = Vec::new();
        for spot in order.into_iter().map(|key| profile[key as u32 as usize]) {
            let (list, position) = (postings(&spot), spot.position());
            let start = list.partition_point(|other| other.position() < position.saturating_sub(reach));
            let end = list.partition_point(|other| other.position() <= position.saturating_add(reach));
            let run = &list[start..end.min(start + budget)];
            runs.push((run, self.links.weights[spot.id()]));
            budget -= run.len();
            if budget == 0 {
                break;
            }
        }
        let most = runs.iter().map(|(run, _)| run.len()).sum::<usize>().min(sums.len());
        let (mut met, mut count) = (vec![0; most + 1], 0);
        for (run, weight) in runs.into_iter().filter(|&(_, weight)| weight > 0.0) {
            for target in run.iter().map(|spot| spot.id()) {
                met[count] = target;
                count += usize::from(sums[target] == 0.0);
                sums[target] += weight;
            }
        }
        met.truncate(count);
        met
    }
}

/// The `count` targets with the highest scores, in no order. Of equal ones, the earlier are kept.
fn best(scored: impl Iterator<Item = (usize, f32)>, count: usize) -> impl Iterator<Item = (usize, f32)> {
    // No score is negative, so their bits order as they do, and integers are selected far faster.
    let mut keys =
        Vec::from_iter(scored.map(|(target, score)| u64::from(!score.to_bits()) << 32 | target as u64));
    if keys.len() > count {
        keys.select_nth_unstable(count);
    }
    keys.into_iter().take(count).map(|key| (key as u32 as usize, f32::from_bits(!(key >> 32) as u32)))
}
