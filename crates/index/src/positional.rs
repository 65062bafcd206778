//! Finding each source document's likeliest translations without looking at every target.

use crosslsa_align::documents::{Collection, SharedFeatures, Sheet, Spot, reach};
use crosslsa_text::length::LengthModel;
use rayon::prelude::*;

use crate::{Guide, Postings};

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
pub struct Candidate {
    /// The source and the target, by index.
    pub documents: [usize; 2],
    /// From 0 to 1: a weighted Dice coefficient, marked down for an unlikely length.
    pub score: f32,
    /// The mean weight of the two profiles: how much evidence the score rests on.
    pub mass: f32,
}

/// The target side's profiles, and for each feature the documents that hold it, by position.
pub struct Index {
    /// The profile of each target.
    pub profiles: Vec<Box<[Spot]>>,
    postings: Postings<Spot>,
}

impl Index {
    /// Indexes the `targets` by their `features`.
    pub fn new(targets: &Collection, features: &SharedFeatures) -> Self {
        let profiles: Vec<Box<[Spot]>> =
            targets.documents.par_iter().map(|target| features.profile(1, target)[..].into()).collect();
        let entries = profiles
            .iter()
            .enumerate()
            .flat_map(|(target, profile)| profile.iter().map(move |spot| (spot.id(), spot.with_id(target))));
        let mut postings = Postings::new(features.count(), entries);
        postings.sort_by_key(|spot| spot.position());
        Self { profiles, postings }
    }
}

/// An [`Index`] with the features and weights of one fold.
pub struct Scorer<'a> {
    sides: &'a [Collection; 2],
    index: &'a Index,
    guide: Option<&'a Guide>,
    lengths: LengthModel,
    features: &'a SharedFeatures,
    /// The weight of each target's profile.
    masses: Vec<f32>,
}

impl<'a> Scorer<'a> {
    /// `index` holds the second of `sides`.
    pub fn new(
        sides: &'a [Collection; 2],
        index: &'a Index,
        features: &'a SharedFeatures,
        lengths: LengthModel,
        guide: Option<&'a Guide>,
    ) -> Self {
        let masses = index.profiles.par_iter().map(|profile| features.mass(profile)).collect();
        Self { sides, index, guide, lengths, features, masses }
    }

    /// Scores each of `sources` against the targets that the index and the guide propose.
    pub fn candidates(&self, sources: &[usize]) -> Vec<Candidate> {
        let scratch = || (Sheet::new(self.features.count()), vec![0.0; self.masses.len()]);
        let sources = sources.par_iter().with_min_len(sources.len() / (4 * rayon::current_num_threads()) + 1);
        sources
            .map_init(scratch, |(sheet, sums), &source| self.of_source(source, sheet, sums))
            .flatten_iter()
            .collect()
    }

    /// `sums` is a zero for each target, before and after.
    fn of_source(&self, source: usize, sheet: &mut Sheet, sums: &mut [f32]) -> Vec<Candidate> {
        let document = &self.sides[0].documents[source];
        sheet.lay_out(self.features.profile(0, document), reach(document.words.len()));
        let own_mass = self.features.mass(sheet.spots());
        let mass = |target: usize| (own_mass + self.masses[target]) / 2.0;
        let dice = |target: usize, matched: f32| matched / (mass(target) + SMOOTHING);
        let length =
            |target: usize| self.lengths.agreement([document.length, self.sides[1].documents[target].length]);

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
            sheet.align(&self.index.profiles[target], |feature, worth| {
                matched += worth * self.features.weights[feature]
            });
            let documents = [source, target];
            let score = dice(target, matched);
            let score = self.guide.map_or(score, |guide| guide.blend(documents, score)) * length(target);
            Candidate { documents, score, mass: mass(target) }
        };
        targets.into_iter().map(candidate).collect()
    }

    /// Adds to `sums` the weight of each feature that a target has in the same place, rarest features first,
    /// and returns the targets met.
    fn accumulate(&self, words: usize, profile: &[Spot], sums: &mut [f32]) -> Vec<usize> {
        let postings = |spot: &Spot| self.index.postings.of(spot.id());
        let mut order =
            Vec::from_iter((0..).zip(profile).map(|(at, spot)| (postings(spot).len() as u64) << 32 | at));
        order.sort_unstable();
        let reach = reach(words) as u8;
        let mut budget = POSTINGS + POSTINGS_PER_WORD * words;
        // Finding every run first lets the processor wait for many of them at once.
        let mut runs = Vec::new();
        for spot in order.into_iter().map(|key| profile[key as u32 as usize]) {
            let list = postings(&spot);
            let position = spot.position();
            let start = list.partition_point(|other| other.position() < position.saturating_sub(reach));
            let end = list.partition_point(|other| other.position() <= position.saturating_add(reach));
            let run = &list[start..end.min(start + budget)];
            runs.push((run, self.features.weights[spot.id()]));
            budget -= run.len();
            if budget == 0 {
                break;
            }
        }
        let most = runs.iter().map(|(run, _)| run.len()).sum::<usize>().min(sums.len());
        let mut met = vec![0; most + 1];
        let mut count = 0;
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
