//! Stem translations, learned from document pairs that are believed to be right.

use std::array::from_fn;

use rayon::prelude::*;

use super::collection::Collection;
use super::profile::drift;
use crate::statistics::surprise;

/// The sources are dealt into this many folds, and each fold gets a dictionary learned from the others.
pub(super) const FOLDS: usize = 5;
/// The least [`surprise`] and Dice coefficient at which two stems count as translations.
const LEAST_SURPRISE: f32 = 4.0;
const LEAST_DICE: f32 = 0.15;
/// Stems that fall short of this coefficient over all folds are not looked at fold by fold.
const HOPELESS_DICE: f32 = LEAST_DICE / 2.0;
/// The translations of one stem that compete for an entry.
const PROPOSALS: usize = 4;
/// Marks a count that has been replaced by an index into the list of [`Meetings`].
const LISTED: u32 = 1 << 31;

pub(super) fn fold_of(source: usize) -> usize {
    source % FOLDS
}

/// A count in each fold.
#[derive(Clone, Copy, Default)]
struct Folded([u32; FOLDS]);

impl Folded {
    fn all(&self) -> f32 {
        self.0.iter().sum::<u32>() as f32
    }

    fn without(&self, fold: usize) -> f32 {
        self.all() - self.0[fold] as f32
    }
}

/// The target words among which one source word's translation is expected.
#[derive(Clone, Copy)]
struct Window {
    /// The source document.
    document: u32,
    start: u32,
    end: u32,
}

/// How often a target stem fell in the windows of one source stem.
struct Meetings {
    stem: usize,
    times: Folded,
    documents: Folded,
    last_document: Option<u32>,
}

/// The target side of the anchors.
struct Targets {
    /// The stem of every word, one document after another.
    text: Vec<u32>,
    counts: Vec<Folded>,
    total: Folded,
}

/// A source and a target stem, and how strongly a fold's teachers link them.
struct Proposal {
    fold: usize,
    strength: f32,
    stems: [usize; 2],
}

/// For each fold, one-to-one pairs of a source and a target stem that keep occurring at like positions in
/// the `anchors` of the other folds.
pub(super) fn learn(sides: &[Collection; 2], anchors: &[[usize; 2]]) -> [Vec<[usize; 2]>; FOLDS] {
    let (targets, windows) = rayon::join(|| Targets::new(&sides[1], anchors), || windows(sides, anchors));
    let mut proposals: Vec<Proposal> = windows
        .par_iter()
        .enumerate()
        .filter(|(_, windows)| windows.len() > 1)
        .map_init(
            || vec![0; sides[1].stem_count],
            |table, (stem, windows)| targets.propose(stem, windows, table),
        )
        .flatten_iter()
        .collect();

    // Competitive linking: the strongest proposal takes both of its stems.
    proposals.par_sort_by(|a, b| b.strength.total_cmp(&a.strength));
    from_fn(|fold| {
        let mut taken = sides.each_ref().map(|side| vec![false; side.stem_count]);
        let mut entries = Vec::new();
        for &Proposal { stems: [stem, other], .. } in proposals.iter().filter(|it| it.fold == fold) {
            if !taken[0][stem] && !taken[1][other] {
                (taken[0][stem], taken[1][other]) = (true, true);
                entries.push([stem, other]);
            }
        }
        entries
    })
}

/// For each source stem, a window into [`Targets::text`] for each of its occurrences, cut so that none overlap.
fn windows([source, target]: &[Collection; 2], anchors: &[[usize; 2]]) -> Vec<Vec<Window>> {
    let (mut windows, mut offset) = (vec![Vec::<Window>::new(); source.stem_count], 0);
    for anchor in anchors {
        let (words, length) = (&source.documents[anchor[0]].words, target.documents[anchor[1]].words.len());
        let (stretch, drift) = (length as f32 / words.len() as f32, drift(length));
        for (at, stem) in source.stems_of(words).enumerate() {
            let centre = (at as f32 + 0.5) * stretch;
            let covered = windows[stem].last().map_or(0, |last| last.end);
            let end = offset + ((centre + drift + 1.0) as u32).min(length as u32);
            let start = (offset + (centre - drift) as u32).max(covered).min(end);
            windows[stem].push(Window { document: anchor[0] as u32, start, end });
        }
        offset += length as u32;
    }
    windows
}

impl Targets {
    fn new(side: &Collection, anchors: &[[usize; 2]]) -> Self {
        let (mut text, mut counts) = (Vec::new(), vec![Folded::default(); side.stem_count]);
        let mut total = Folded::default();
        for &[source, target] in anchors {
            for stem in side.stems_of(&side.documents[target].words) {
                text.push(stem as u32);
                counts[stem].0[fold_of(source)] += 1;
            }
            total.0[fold_of(source)] += side.documents[target].words.len() as u32;
        }
        Self { text, counts, total }
    }

    /// The likeliest translations of `stem` for each fold. `table` is a zero for each target stem, before and after.
    fn propose(&self, stem: usize, windows: &[Window], table: &mut [u32]) -> Vec<Proposal> {
        let (mut occurrences, mut width) = (Folded::default(), Folded::default());
        for window in windows {
            occurrences.0[fold_of(window.document as usize)] += 1;
            width.0[fold_of(window.document as usize)] += window.end - window.start;
        }
        let share = width.all() / self.total.all();
        let meetings = self.tally(windows, table, |other, times| {
            let count = self.counts[other].all();
            dice(times as f32, count * share, [occurrences.all(), count]) > HOPELESS_DICE
        });

        let mut proposals = Vec::new();
        for fold in 0..FOLDS {
            let (occurrences, share) =
                (occurrences.without(fold), width.without(fold) / self.total.without(fold));
            let first = proposals.len();
            for met in meetings.iter().filter(|met| met.documents.without(fold) > 1.0) {
                let count = self.counts[met.stem].without(fold);
                let (seen, expected) = (met.times.without(fold).min(occurrences), count * share);
                let dice = dice(seen, expected, [occurrences, count]);
                // Words come in bursts, so meetings within one document are not independent.
                let evidence =
                    || surprise(seen, expected) * (met.documents.without(fold) / seen).min(1.0).sqrt();
                if dice > LEAST_DICE && evidence() > LEAST_SURPRISE {
                    proposals.push(Proposal { fold, strength: evidence() * dice, stems: [stem, met.stem] });
                }
            }
            proposals[first..].sort_by(|a, b| b.strength.total_cmp(&a.strength));
            proposals.truncate(first + PROPOSALS);
        }
        proposals
    }

    /// The meetings of the stems in `windows` whose plain count is `promising`. Few are, so counting first is faster.
    fn tally(
        &self,
        windows: &[Window],
        table: &mut [u32],
        promising: impl Fn(usize, u32) -> bool,
    ) -> Vec<Meetings> {
        let stems = |window: &Window| &self.text[window.start as usize..window.end as usize];
        windows.iter().flat_map(stems).for_each(|&stem| table[stem as usize] += 1);
        let fewest = ((HOPELESS_DICE / 2.0 * windows.len() as f32) as u32).max(2);
        let mut meetings = Vec::<Meetings>::new();
        for window in windows {
            let (document, fold) = (Some(window.document), fold_of(window.document as usize));
            for stem in stems(window).iter().map(|&stem| stem as usize) {
                let entry = &mut table[stem];
                if *entry < fewest || (*entry < LISTED && !promising(stem, *entry)) {
                    *entry = 0;
                    continue;
                }
                if *entry < LISTED {
                    *entry = LISTED + meetings.len() as u32;
                    let (times, documents) = Default::default();
                    meetings.push(Meetings { stem, times, documents, last_document: None });
                }
                let met = &mut meetings[(*entry - LISTED) as usize];
                met.times.0[fold] += 1;
                met.documents.0[fold] += u32::from(met.last_document != document);
                met.last_document = document;
            }
        }
        meetings.iter().for_each(|met| table[met.stem] = 0);
        meetings
    }
}

/// Dice's coefficient of two stems with these `counts`, for their meetings beyond chance.
fn dice(seen: f32, expected: f32, counts: [f32; 2]) -> f32 {
    2.0 * (seen - expected) / (counts[0] + counts[1])
}
