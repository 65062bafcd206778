//! Whether the rows of two sides translate each other, and where they stop doing so.
//!
//! A row and its translation are long or short together. Where that fails for a long stretch, the rows are
//! tried against those a little further on. Where it fails throughout, rare words have the last say. Even if
//! they are only on the same subject, a row and its own share names, and two rows that share a rare word on one
//! side tend to on the other.

use std::ops::Range;

use crosslsa_core::{Counts, Sparse};
use crosslsa_text::spelling::{Key, keys};
use crosslsa_text::statistics::surprise;
use crosslsa_text::{EncodedSide, Vocabulary, length, on_both};
use foldhash::{HashMap, HashSet};

/// A length is compared with those of this many rows on either side, since neighbours are alike anyway.
const NEIGHBOURS: usize = 8;
/// The correlation of the lengths of translations, at the low end, and the share of them that ignore it.
const CORRELATION: f32 = 0.8;
const OUTLIERS: f32 = 0.1;
/// An offset is sought in up to `WINDOWS` runs of `WINDOW` rows, as far as `FURTHEST` rows away. Chance gives
/// one of them the correlation `EVIDENT` about once in 10,000 times.
const WINDOW: usize = 64;
const WINDOWS: usize = 8;
const FURTHEST: isize = 1000;
const EVIDENT: f32 = 0.6;
/// Sides are unrelated only if the correlation of their lengths is surely below this.
const LOOSEST: f32 = 0.2;
/// A rare word is in no more rows than this.
const RARE: usize = 8;
/// Rare words must link this many pairs of rows on each side, among the first `SAMPLE`, to tell anything.
const FEWEST_LINKS: usize = 100;
const SAMPLE: usize = 50_000;
/// The other pairings of the rows, which show what chance gives.
const DECOYS: usize = 16;

/// The segments or documents of one side.
pub struct Rows<'a> {
    terms: Vec<&'a [u32]>,
    letters: Vec<f32>,
    vocabulary: &'a Vocabulary,
}

impl<'a> Rows<'a> {
    /// A row for each segment of `side`.
    pub fn of_segments(side: &'a EncodedSide) -> Self {
        let words = length::of_words(&side.vocabulary);
        let letters = side.segments().map(|terms| terms.iter().map(|&term| words[term as usize]).sum());
        Self { terms: side.segments().collect(), letters: letters.collect(), vocabulary: &side.vocabulary }
    }

    /// The rows of `counts`, which is CSR and has a column for each term of `vocabulary`.
    pub fn of_counts(counts: &'a Sparse, vocabulary: &'a Vocabulary) -> Self {
        let words = length::of_words(vocabulary);
        let row = |(terms, counts): (&'a [u32], &[f32])| {
            (terms, terms.iter().zip(counts).map(|(&term, count)| words[term as usize] * count).sum::<f32>())
        };
        let (terms, letters) = Counts::from(counts.view()).rows().map(row).unzip();
        Self { terms, letters, vocabulary }
    }
}

/// How two sides fail to be aligned.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Parting {
    /// These `rows` of the source have their translations elsewhere; at first, `offset` rows further on.
    Shifted {
        /// The ends may be a few rows out.
        rows: Range<usize>,
        /// Negative if the target has lost rows.
        offset: isize,
    },
    /// No row goes with its own more than with any other.
    Unrelated,
}

/// What is evidently wrong with two sides. Too few rows, or loose or noisy ones, show nothing.
pub fn find(sides: &[Rows; 2]) -> Option<Parting> {
    let count = sides[0].letters.len();
    if count < WINDOW {
        return None;
    }
    let lengths = Lengths(on_both(|side| standardise(&sides[side].letters)));
    if let Some(shifted) = lengths.shift() {
        return Some(shifted);
    }
    let correlation = lengths.correlation(0..count, 0);
    let error = (count as f32).sqrt().recip();
    let is_chance = correlation < 3.5 * error && correlation + 2.5 * error < LOOSEST;
    (is_chance && share_no_subject(sides)).then_some(Parting::Unrelated)
}

/// The log length of each row against its neighbours', in standard deviations.
fn standardise(letters: &[f32]) -> Vec<f32> {
    // The ratio of two short lengths says little.
    let logs = Vec::from_iter(letters.iter().map(|letters| (letters + 10.0).ln()));
    let residual = |row: usize| {
        let near = &logs[row.saturating_sub(NEIGHBOURS)..logs.len().min(row + NEIGHBOURS + 1)];
        logs[row] - near.iter().sum::<f32>() / near.len() as f32
    };
    let residuals = Vec::from_iter((0..logs.len()).map(residual));
    let variance = residuals.iter().map(|&value| f64::from(value).powi(2)).sum::<f64>() / logs.len() as f64;
    let deviation = (variance.sqrt() as f32).max(0.01);
    residuals.into_iter().map(|value| (value / deviation).clamp(-2.5, 2.5)).collect()
}

/// The standardised lengths of both sides.
struct Lengths([Vec<f32>; 2]);

impl Lengths {
    /// The lengths of a source `row` and of the target's that is `offset` further on.
    fn at(&self, row: usize, offset: isize) -> Option<(f32, f32)> {
        Some((*self.0[0].get(row)?, *self.0[1].get(row.checked_add_signed(offset)?)?))
    }

    /// The log-likelihood ratio of a bivariate normal law with outliers, against independence.
    fn evidence(&self, row: usize, offset: isize) -> f32 {
        let Some((x, y)) = self.at(row, offset) else { return 0.0 };
        let unexplained = 1.0 - CORRELATION * CORRELATION;
        let exponent = (y * y - (y - CORRELATION * x).powi(2) / unexplained) / 2.0;
        (OUTLIERS + (1.0 - OUTLIERS) * exponent.exp() / unexplained.sqrt()).ln()
    }

    fn correlation(&self, rows: Range<usize>, offset: isize) -> f32 {
        let [mut xy, mut xx, mut yy] = [0.0; 3];
        for row in rows {
            let (x, y) = self.at(row, offset).unwrap_or((self.0[0][row], 0.0));
            xy += f64::from(x * y);
            xx += f64::from(x * x);
            yy += f64::from(y * y);
        }
        (xy / (xx * yy).sqrt().max(1e-9)) as f32
    }

    fn shift(&self) -> Option<Parting> {
        let rows = worst_stretch((0..self.0[0].len()).map(|row| self.evidence(row, 0)));
        let windows = WINDOWS.min((rows.len() + WINDOW / 2) / WINDOW);
        let last = self.0[0].len() - WINDOW;
        let starts = (0..windows).map(|window| last.min(rows.start + rows.len() * window / windows));
        let shifted =
            Vec::from_iter(starts.filter_map(|start| Some((start, self.offset(start..start + WINDOW)?))));
        if 2 * shifted.len() < windows {
            return None;
        }
        let &(first, offset) = shifted.first()?;
        // With the offset known, the first row that prefers it is found more exactly. The rows
        // that the target has lost prefer neither.
        let lost = offset.min(0).unsigned_abs();
        let lead = (0..first + WINDOW).map(|row| self.evidence(row, 0) - self.evidence(row + lost, offset));
        Some(Parting::Shifted { rows: worst_stretch(lead).start.min(rows.end - 1)..rows.end, offset })
    }

    /// The offset at which `rows` evidently have their translations, if that is not 0.
    fn offset(&self, rows: Range<usize>) -> Option<isize> {
        let correlations =
            (-FURTHEST..=FURTHEST).map(|offset| (offset, self.correlation(rows.clone(), offset)));
        // Of equal ones, as in a text that repeats itself, the nearest.
        let (offset, best) =
            correlations.max_by(|a, b| a.1.total_cmp(&b.1).then(b.0.abs().cmp(&a.0.abs())))?;
        (best >= EVIDENT && self.correlation(rows, 0) < best / 2.0).then_some(offset)
    }
}

/// The run of `values` with the lowest sum (Kadane).
fn worst_stretch(values: impl Iterator<Item = f32>) -> Range<usize> {
    let (mut worst, mut lowest) = (0..0, 0.0);
    let (mut start, mut sum) = (0, 0.0);
    for (at, value) in values.enumerate() {
        sum += f64::from(value);
        if sum >= 0.0 {
            (start, sum) = (at + 1, 0.0);
        } else if sum < lowest {
            (worst, lowest) = (start..at + 1, sum);
        }
    }
    worst
}

/// Whether rare words tie the rows of two sides together no more than by chance.
fn share_no_subject(sides: &[Rows; 2]) -> bool {
    let count = sides[0].terms.len().min(SAMPLE);
    let rare = on_both(|side| rare_words(&sides[side].terms[..count]));
    // `matches` counts what agrees when the source's rows are turned by so many.
    let is_chance = |matches: &dyn Fn(usize) -> usize| {
        let decoys = (1..=DECOYS).map(|decoy| matches(decoy * count / (DECOYS + 1)));
        surprise(matches(0) as f32, 1.2 * decoys.sum::<usize>() as f32 / DECOYS as f32 + 0.5) < 3.0
    };

    let [source, target] = on_both(|side| linked_rows(&rare[side]));
    let same_links = |turn: usize| {
        let turned = source.iter().map(|rows| rows.map(|row| (row + turn) % count));
        turned.filter(|&[a, b]| target.contains(&[a.min(b), a.max(b)])).count()
    };
    // Numbers are left out, since they may be those of the lines.
    let names = on_both(|side| {
        let mut names = HashSet::default();
        for (&word, rows) in &rare[side] {
            let sounds =
                keys(sides[side].vocabulary.term(word as usize)).filter(|key| matches!(key, Key::Sound(_)));
            names.extend(sounds.flat_map(|sound| rows.iter().map(move |&row| (sound.clone(), row))));
        }
        names
    });
    let same_names = |turn: usize| {
        names[0]
            .iter()
            .filter(|(sound, row)| names[1].contains(&(sound.clone(), (row + turn) % count)))
            .count()
    };
    source.len().min(target.len()) >= FEWEST_LINKS && is_chance(&same_links) && is_chance(&same_names)
}

/// The rows of each word that is in few.
fn rare_words(rows: &[&[u32]]) -> HashMap<u32, Vec<usize>> {
    let mut places = HashMap::<u32, Vec<usize>>::default();
    for (row, words) in rows.iter().enumerate() {
        for &word in *words {
            let places = places.entry(word).or_default();
            if places.len() <= RARE && places.last() != Some(&row) {
                places.push(row);
            }
        }
    }
    places.retain(|_, places| places.len() <= RARE);
    places
}

/// Each two rows that share one of the `rare` words, unless they are neighbours.
fn linked_rows(rare: &HashMap<u32, Vec<usize>>) -> HashSet<[usize; 2]> {
    let mut links = HashSet::default();
    for rows in rare.values() {
        for (at, &first) in rows.iter().enumerate() {
            links.extend(rows[at..].iter().filter(|&&row| row - first > NEIGHBOURS).map(|&row| [first, row]));
        }
    }
    links
}
