//! Where in a pair of documents to look for beads: in bands about the course that is known so far.
//!
//! A cell is a place between sentences on each side. Known beads that follow each other on both sides make a
//! track, and a moved chapter makes a track of its own. Tracks are cut into bands that are aligned apart.

use std::ops::Range;

use super::Bead;
use super::habits::WIDEST;

/// A place between the sentences of each side.
pub(super) type Cell = [usize; 2];

/// Between two known cells, a rectangle of up to this many is searched whole.
pub(super) const WHOLE: usize = 128 * 128;
/// A larger one is searched this far to each side of its diagonal,
const DIAGONAL: usize = 32;
/// unless one side is so many times the other. Then something is missing,
const MOST_UNEVEN: usize = 3;
/// and the search only reaches this far in from each end.
const REACH: usize = 64;
/// Where beads whose probabilities add up to this meet, a band is at its narrowest.
const FIRM: f32 = 1.9;
/// A band ends at the firmest cell in the last quarter of so many rows.
const ROWS: usize = 256;

/// The cells between two corners that a path may visit.
pub(super) struct Band {
    /// The first row.
    pub top: usize,
    /// The columns of each row. Both ends only ever rise.
    pub rows: Vec<Range<usize>>,
}

impl Band {
    /// The sentences of each side.
    pub fn sentences(&self) -> [Range<usize>; 2] {
        let last = self.rows.len() - 1;
        [self.top..self.top + last, self.rows[0].start..self.rows[last].end - 1]
    }

    /// The cells within `margin` of the steps between `points`.
    fn new(points: &[Point], margin: usize) -> Self {
        let [first, last] = [points[0].cell, points[points.len() - 1].cell];
        let mut rows = vec![Range { start: last[1], end: first[1] }; last[0] - first[0] + 1];
        for step in points.windows(2) {
            let [from, to] = [step[0].cell, step[1].cell];
            let margin = match step[0].firmness.min(step[1].firmness) {
                ..0.0 => DIAGONAL / 2,
                FIRM.. => 1,
                _ => margin,
            };
            let columns = from[1].saturating_sub(margin).max(first[1])..(to[1] + margin).min(last[1]) + 1;
            for row in from[0].saturating_sub(margin).max(first[0])..=(to[0] + margin).min(last[0]) {
                let row = &mut rows[row - first[0]];
                *row = row.start.min(columns.start)..row.end.max(columns.end);
            }
        }
        for row in 1..rows.len() {
            rows[row].end = rows[row].end.max(rows[row - 1].end);
        }
        for row in (1..rows.len()).rev() {
            rows[row - 1].start = rows[row - 1].start.min(rows[row].start);
        }
        Self { top: first[0], rows }
    }
}

/// A cell of a track.
#[derive(Clone, Copy)]
struct Point {
    cell: Cell,
    /// The probability of the beads that meet there, summed; negative for a cell that is only on a diagonal.
    firmness: f32,
}

/// The bands for a pair of documents, which have these `sentences`. The `known` beads share no sentence.
pub(super) fn bands(sentences: &[Range<usize>; 2], known: &[&Bead], margin: usize) -> Vec<Band> {
    let mut bands = Vec::new();
    for track in tracks(sentences, known) {
        let mut rest = &track[..];
        while rest.len() > 1 {
            let within = |rows: usize| rest.partition_point(|point| point.cell[0] <= rest[0].cell[0] + rows);
            let mut last = rest.len() - 1;
            if within(ROWS + ROWS / 2) < rest.len() {
                let candidates = within(ROWS - ROWS / 4).max(1)..=within(ROWS);
                last =
                    candidates.max_by(|&a, &b| rest[a].firmness.total_cmp(&rest[b].firmness)).unwrap_or(last);
            }
            bands.push(Band::new(&rest[..=last], margin));
            rest = &rest[last..];
        }
    }
    bands.retain(|band| band.sentences().iter().all(|sentences| !sentences.is_empty()));
    bands
}

fn tracks(sentences: &[Range<usize>; 2], known: &[&Bead]) -> Vec<Vec<Point>> {
    let corners = [sentences.clone().map(|run| run.start), sentences.clone().map(|run| run.end)];
    if known.is_empty() {
        let mut track = vec![Point { cell: corners[0], firmness: 0.0 }];
        return if is_bridged(corners[0], corners[1], WIDEST) {
            extend(&mut track, corners[1], 0.0);
            vec![track]
        } else {
            Vec::new()
        };
    }
    let sorted = [0, 1].map(|side| {
        let mut beads = known.to_vec();
        beads.sort_by_key(|bead| bead.sentences[side].start);
        beads
    });
    // How far the sentences before and after a bead are free.
    let room = |bead: &Bead| {
        let places = [0, 1].map(|side| {
            sorted[side].partition_point(|it| it.sentences[side].start < bead.sentences[side].start)
        });
        let before = |side: usize| {
            sorted[side][..places[side]].last().map_or(corners[0][side], |it| it.sentences[side].end)
        };
        let after = |side: usize| {
            sorted[side].get(places[side] + 1).map_or(corners[1][side], |it| it.sentences[side].start)
        };
        [[0, 1].map(before), [0, 1].map(after)]
    };
    let follows =
        |a: &&Bead, b: &&Bead| room(a)[1] == b.start() && is_bridged(a.end(), b.start(), MOST_UNEVEN);
    let track = |beads: &[&Bead]| {
        let (first, last) = (beads[0], beads[beads.len() - 1]);
        let mut from = room(first)[0];
        if !is_bridged(from, first.start(), MOST_UNEVEN) {
            from = [0, 1].map(|side| from[side].max(first.start()[side].saturating_sub(REACH)));
        }
        let mut to = room(last)[1];
        if !is_bridged(last.end(), to, MOST_UNEVEN) {
            to = [0, 1].map(|side| to[side].min(last.end()[side] + REACH));
        }
        let mut track = vec![Point { cell: from, firmness: 0.0 }];
        for bead in beads {
            extend(&mut track, bead.start(), bead.probability);
            extend(&mut track, bead.end(), bead.probability);
        }
        extend(&mut track, to, 0.0);
        track
    };
    sorted[0].chunk_by(follows).map(track).collect()
}

fn is_bridged(from: Cell, to: Cell, most_uneven: usize) -> bool {
    let [rows, columns] = [to[0] - from[0], to[1] - from[1]];
    (rows + 1) * (columns + 1) <= WHOLE || rows.max(columns) <= most_uneven * rows.min(columns)
}

/// Leads a track on to `cell`, along the diagonal if that is far.
fn extend(track: &mut Vec<Point>, cell: Cell, firmness: f32) {
    let last = track.len() - 1;
    let from = track[last].cell;
    if from == cell {
        track[last].firmness += firmness;
        return;
    }
    let [rows, columns] = [cell[0] - from[0], cell[1] - from[1]];
    if (rows + 1) * (columns + 1) > WHOLE {
        let on_diagonal =
            |row| Point { cell: [from[0] + row, from[1] + columns * row / rows], firmness: -1.0 };
        track.extend((1..rows).step_by(4).map(on_diagonal));
    }
    track.push(Point { cell, firmness });
}
