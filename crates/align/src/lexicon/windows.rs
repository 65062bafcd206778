//! Stem translations, learned from document pairs that are believed to be right.
//!
//! The dictionary of [`links`](crate::links) pairs the news articles of NTREX as well in its place, but one is needed for each
//! fold and round, and `pair` then takes three times as long.

use crosslsa_text::spelling::Stems;
use crosslsa_text::statistics::surprise;
use rayon::prelude::*;

/// Examples are dealt into this many folds, and each fold gets a dictionary learned from the others.
pub const FOLDS: usize = 5;
/// The least [`surprise`] and Dice coefficient at which two stems count as translations.
const LEAST_SURPRISE: f32 = 4.0;
const LEAST_DICE: f32 = 0.15;
/// Stems that fall short of this coefficient over all folds are not looked at fold by fold.
const HOPELESS_DICE: f32 = LEAST_DICE / 2.0;
/// The translations of one stem that compete for an entry.
const PROPOSALS: usize = 4;
/// Marks a count that has been replaced by an index into the list of [`Meetings`].
const LISTED: u32 = 1 << 31;

/// Two texts that are believed to translate each other.
#[derive(Clone, Copy)]
pub struct Example<'a> {
    /// The words of each, in order.
    pub words: [&'a [u32]; 2],
    /// Below [`FOLDS`].
    pub fold: usize,
}

/// How many words away from its own relative position a word's translation is expected, in a document
/// of `words`: a clause for word order, and a random walk for the drift in length.
pub fn drift(words: usize) -> f32 {
    6.0 + (words as f32).sqrt()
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
    /// The example, by index.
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

/// The target side of the examples.
struct Targets<'a> {
    examples: &'a [Example<'a>],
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

/// For each fold, one-to-one pairs of a source and a target stem that keep occurring at like positions in the
/// `examples` of the other folds. So none vouches for itself.
pub fn learn_in_folds(stems: [&Stems; 2], examples: &[Example]) -> [Vec<[usize; 2]>; FOLDS] {
    let proposals = proposals(stems, examples);
    std::array::from_fn(|fold| link(stems, &proposals, fold))
}

/// The proposals for every fold, the strongest first.
fn proposals(stems: [&Stems; 2], examples: &[Example]) -> Vec<Proposal> {
    let (targets, windows) = rayon::join(|| Targets::new(stems[1], examples), || windows(stems[0], examples));
    let mut proposals: Vec<Proposal> = windows
        .par_iter()
        .enumerate()
        .filter(|(_, windows)| windows.len() > 1)
        .map_init(|| vec![0; stems[1].count], |table, (stem, windows)| targets.propose(stem, windows, table))
        .flatten_iter()
        .collect();
    proposals.par_sort_by(|a, b| b.strength.total_cmp(&a.strength));
    proposals
}

/// Melamed's competitive linking: the strongest proposal takes both of its stems.
fn link(stems: [&Stems; 2], proposals: &[Proposal], fold: usize) -> Vec<[usize; 2]> {
    let mut taken = stems.map(|stems| vec![false; stems.count]);
    let mut entries = Vec::new();
    for &Proposal { stems: [stem, other], .. } in proposals.iter().filter(|it| it.fold == fold) {
        if !taken[0][stem] && !taken[1][other] {
            (taken[0][stem], taken[1][other]) = (true, true);
            entries.push([stem, other]);
        }
    }
    entries
}

/// For each source stem, a window into [`Targets::text`] for each of its occurrences, cut so that none overlap.
fn windows(stems: &Stems, examples: &[Example]) -> Vec<Vec<Window>> {
    let mut windows = vec![Vec::<Window>::new(); stems.count];
    let mut offset = 0;
    for (document, Example { words: [source, target], .. }) in (0..).zip(examples) {
        let stretch = target.len() as f32 / source.len() as f32;
        let drift = drift(target.len());
        for (at, stem) in stems.of(source).enumerate() {
            let centre = (at as f32 + 0.5) * stretch;
            let covered = windows[stem].last().map_or(0, |last| last.end);
            let end = offset + ((centre + drift + 1.0) as u32).min(target.len() as u32);
            let start = (offset + (centre - drift) as u32).max(covered).min(end);
            windows[stem].push(Window { document, start, end });
        }
        offset += target.len() as u32;
    }
    windows
}

impl<'a> Targets<'a> {
    fn new(stems: &Stems, examples: &'a [Example]) -> Self {
        let mut text = Vec::new();
        let mut counts = vec![Folded::default(); stems.count];
        let mut total = Folded::default();
        for &Example { words: [_, target], fold } in examples {
            for stem in stems.of(target) {
                text.push(stem as u32);
                counts[stem].0[fold] += 1;
            }
            total.0[fold] += target.len() as u32;
        }
        Self { examples, text, counts, total }
    }

    /// The likeliest translations of `stem` for each fold. `table` is a zero for each target stem, before and after.
    fn propose(&self, stem: usize, windows: &[Window], table: &mut [u32]) -> Vec<Proposal> {
        let (mut occurrences, mut width) = (Folded::default(), Folded::default());
        for window in windows {
            occurrences.0[self.examples[window.document as usize].fold] += 1;
            width.0[self.examples[window.document as usize].fold] += window.end - window.start;
        }
        let share = width.all() / self.total.all();
        let meetings = self.tally(windows, table, |other, times| {
            let count = self.counts[other].all();
            dice(times as f32, count * share, [occurrences.all(), count]) > HOPELESS_DICE
        });

        let mut proposals = Vec::new();
        for fold in 0..FOLDS {
            let occurrences = occurrences.without(fold);
            let share = width.without(fold) / self.total.without(fold);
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
            let document = Some(window.document);
            let fold = self.examples[window.document as usize].fold;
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
