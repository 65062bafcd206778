//! Which terms translate which, learnt from beads by IBM Model 1 with a preference for the diagonal.
//!
//! A bead must not vouch for itself, or a wrong one would never be given up. So each remembers what it added to
//! the counts, and its own sentences are judged without that. The dictionary of [`links`](crate::links) cannot do so, and
//! without it strict F1 falls from 0.921 to 0.919 on Text+Berg and from 0.930 to 0.926 on MAC.

use std::ops::Range;

use crosslsa_text::{Tally, on_both};
use foldhash::HashSet;
use rayon::prelude::*;

use super::diagonal::Diagonal;
use super::known::Known;
use super::side::{MOST_TERMS, Side};
use super::{Bead, Parameters};

/// Source terms in one task.
const TASK: usize = 64;

/// Two terms that may translate each other.
#[derive(Clone, Copy)]
struct Entry {
    terms: [u32; 2],
    /// How often they were linked.
    count: f32,
    /// For each term, the links that it is taken to have had beforehand.
    known: [f32; 2],
}

impl Entry {
    fn links(&self, side: usize) -> f32 {
        self.count + self.known[side]
    }
}

/// Two tokens of an example whose terms have an entry.
#[derive(Clone, Copy, Default)]
struct Meeting {
    entry: u32,
    /// Counted from the start of the example.
    tokens: [u8; 2],
    nearness: f32,
    /// What it adds to the entry's count.
    count: f32,
}

/// A bead that is learnt from.
struct Example {
    tokens: [Range<usize>; 2],
    /// In the order of their entries, once all is learnt.
    meetings: Vec<Meeting>,
}

pub(super) struct Lexicon<'a> {
    sides: &'a [Side; 2],
    parameters: &'a Parameters,
    entries: Vec<Entry>,
    /// For each side and term, the entries that count for something.
    rows: [Vec<Vec<u32>>; 2],
    /// For each side and term, its tokens in the examples.
    seen: [Vec<f32>; 2],
    examples: Vec<Example>,
    /// For each side and sentence, the example that holds it.
    example_of: [Vec<Option<u32>>; 2],
}

impl<'a> Lexicon<'a> {
    /// What is `known`, and what `beads` teach, from a sample with `most_meetings` pairs of tokens.
    pub fn learn<'b>(
        sides: &'a [Side; 2],
        known: &[Known],
        beads: impl Iterator<Item = &'b Bead>,
        most_meetings: usize,
        parameters: &'a Parameters,
    ) -> Self {
        let mut lexicon = Self {
            sides,
            parameters,
            entries: Vec::new(),
            rows: Default::default(),
            seen: sides.each_ref().map(|side| vec![0.0; side.counts.len()]),
            examples: Vec::new(),
            example_of: sides.each_ref().map(|side| vec![None; side.len()]),
        };
        lexicon.choose_examples(beads, most_meetings);
        lexicon.find_entries(known);
        for _ in 0..parameters.iterations {
            lexicon.count();
            lexicon.link();
        }
        lexicon.count();
        lexicon
            .examples
            .par_iter_mut()
            .for_each(|example| example.meetings.sort_by_key(|meeting| meeting.entry));
        lexicon.rows = on_both(|side| {
            let mut rows = vec![Vec::new(); sides[side].counts.len()];
            for (entry, index) in lexicon.entries.iter().zip(0..) {
                let term = entry.terms[side] as usize;
                if entry.links(side) > parameters.least_translation * (lexicon.seen[side][term] + 1.0) {
                    rows[term].push(index);
                }
            }
            rows
        });
        lexicon
    }

    /// Visits the terms that the token at each place of a sentence may become, each with its probability.
    #[inline]
    pub fn translate(&self, side: usize, sentence: usize, mut visit: impl FnMut(usize, u32, f32)) {
        let terms = &self.sides[side].terms;
        let example = self.example_of[side][sentence].map(|index| &self.examples[index as usize]);
        let own_terms = example.map_or(&[][..], |example| &terms[example.tokens[side].clone()]);
        let own_meetings = example.map_or(&[][..], |example| &example.meetings);
        for (place, &term) in self.sides[side].terms_of(sentence).iter().enumerate() {
            let own = own_terms.iter().filter(|&&other| other == term).count() as f32;
            let seen = self.seen[side][term as usize] - own + self.parameters.smoothing;
            for &index in &self.rows[side][term as usize] {
                let first = own_meetings.partition_point(|meeting| meeting.entry < index);
                let own = own_meetings[first..].iter().take_while(|meeting| meeting.entry == index);
                let entry = &self.entries[index as usize];
                let own = own.map(|meeting| meeting.count).sum::<f32>() * (1.0 + self.parameters.echo);
                let probability = ((entry.count - own).max(0.0) + entry.known[side]) / seen;
                if probability > self.parameters.least_translation {
                    visit(place, entry.terms[1 - side], probability);
                }
            }
        }
    }

    /// The pairs of terms that are each other's likeliest translation.
    pub fn partners(&self) -> Vec<[u32; 2]> {
        let best = |side: usize, term: u32| {
            let count = |index: &&u32| self.entries[**index as usize].links(side);
            self.rows[side][term as usize].iter().max_by(|a, b| count(a).total_cmp(&count(b))).copied()
        };
        let partner = |term: u32| {
            let index = best(0, term)?;
            let Entry { terms, count, known } = self.entries[index as usize];
            let seen = self.seen[0][term as usize] + self.parameters.smoothing;
            let is_firm = count + known[0] > 0.2 * seen && (known[0] > 0.0 || count > 1.5);
            (is_firm && best(1, terms[1]) == Some(index)).then_some(terms)
        };
        (0..self.rows[0].len() as u32).filter_map(partner).collect()
    }

    /// A repeated bead counts once, or its copies would vouch for each other.
    fn choose_examples<'b>(&mut self, beads: impl Iterator<Item = &'b Bead>, most_meetings: usize) {
        let sides = self.sides;
        let tokens = |bead: &Bead| [0, 1].map(|side| sides[side].tokens(&bead.sentences[side]));
        let mut taken = HashSet::default();
        let usable = Vec::from_iter(beads.filter(|bead| {
            let tokens = tokens(bead);
            bead.probability >= self.parameters.least_example
                && tokens.iter().all(|tokens| (1..=MOST_TERMS).contains(&tokens.len()))
                && taken.insert([0, 1].map(|side| &sides[side].terms[tokens[side].clone()]))
        }));
        let meetings: usize = usable.iter().map(|bead| tokens(bead)).map(|[a, b]| a.len() * b.len()).sum();
        for bead in usable.into_iter().step_by(meetings.div_ceil(most_meetings).max(1)) {
            let example = Example { tokens: tokens(bead), meetings: Vec::new() };
            for (side, text) in sides.iter().enumerate() {
                self.example_of[side][bead.sentences[side].clone()].fill(Some(self.examples.len() as u32));
                for &term in &text.terms[example.tokens[side].clone()] {
                    self.seen[side][term as usize] += 1.0;
                }
            }
            self.examples.push(example);
        }
    }

    /// Makes an entry for each known pair, and for terms that meet more often than chance would have them.
    fn find_entries(&mut self, known: &[Known]) {
        let mut places = vec![Vec::new(); self.seen[0].len()];
        for (example, index) in self.examples.iter().zip(0u32..) {
            for (&term, place) in self.sides[0].terms[example.tokens[0].clone()].iter().zip(0u8..) {
                places[term as usize].push((index, place));
            }
        }
        let tokens: f32 = self.seen[1].iter().sum();
        let scratch = || (Tally::new(self.seen[1].len()), vec![u32::MAX; self.seen[1].len()]);
        let tasks =
            places.par_chunks(TASK).enumerate().map_init(scratch, |(met, entry_of), (task, places)| {
                let mut entries = Vec::new();
                let mut meetings = Vec::new();
                for (places, term) in places.iter().zip((task * TASK) as u32..) {
                    let first = entries.len();
                    let known = &known[known.partition_point(|pair| pair.terms[0] < term)..];
                    for pair in known.iter().take_while(|pair| pair.terms[0] == term) {
                        entry_of[pair.terms[1] as usize] = entries.len() as u32;
                        let known =
                            pair.probability.map(|probability| probability * self.parameters.smoothing);
                        entries.push(Entry { terms: pair.terms, count: 0.0, known });
                    }
                    // What a term's only example teaches could be used nowhere.
                    if self.sides[0].counts[term as usize] > 1 {
                        for &(example, place) in places {
                            let example = &self.examples[example as usize];
                            let share = 1.0 / example.tokens[1].len() as f32;
                            met.add(
                                self.targets(example, place).map(|(term, nearness)| (term, share * nearness)),
                            );
                        }
                    }
                    let by_chance = self.parameters.least_lift * self.seen[0][term as usize] / tokens;
                    for (other, times) in met.drain() {
                        let at = other as usize;
                        if times > by_chance * self.seen[1][at]
                            && self.sides[1].counts[at] > 1
                            && entry_of[at] == u32::MAX
                        {
                            entry_of[at] = entries.len() as u32;
                            entries.push(Entry { terms: [term, other], count: 0.0, known: [0.0; 2] });
                        }
                    }
                    for &(index, place) in places {
                        let example = &self.examples[index as usize];
                        for ((other, nearness), other_place) in self.targets(example, place).zip(0u8..) {
                            let entry = entry_of[other as usize];
                            if entry != u32::MAX {
                                let count = nearness
                                    / example.tokens[0].len().midpoint(example.tokens[1].len()) as f32;
                                meetings.push((
                                    index,
                                    Meeting { entry, tokens: [place, other_place], nearness, count },
                                ));
                            }
                        }
                    }
                    entries[first..].iter().for_each(|entry| entry_of[entry.terms[1] as usize] = u32::MAX);
                }
                (entries, meetings)
            });
        let tasks: Vec<_> = tasks.collect();
        let mut sizes = vec![0; self.examples.len()];
        tasks.iter().flat_map(|task| &task.1).for_each(|&(example, _)| sizes[example as usize] += 1);
        self.examples.iter_mut().zip(sizes).for_each(|(example, size)| example.meetings.reserve_exact(size));
        for (entries, meetings) in tasks {
            let first = self.entries.len() as u32;
            for (example, meeting) in meetings {
                self.examples[example as usize]
                    .meetings
                    .push(Meeting { entry: first + meeting.entry, ..meeting });
            }
            self.entries.extend(entries);
        }
    }

    /// The target terms of an example, and how near each stands to the source token at `place`.
    #[inline]
    fn targets(&self, example: &Example, place: u8) -> impl Iterator<Item = (u32, f32)> {
        let lengths = example.tokens.each_ref().map(Range::len);
        let diagonal = Diagonal::new(place.into(), lengths, self.parameters.order, self.parameters.width);
        let terms = self.sides[1].terms[example.tokens[1].clone()].iter().enumerate();
        terms.map(move |(place, &term)| (term, diagonal.nearness(place)))
    }

    /// The M step.
    fn count(&mut self) {
        self.entries.iter_mut().for_each(|entry| entry.count = 0.0);
        for meeting in self.examples.iter().flat_map(|example| &example.meetings) {
            self.entries[meeting.entry as usize].count += meeting.count;
        }
    }

    /// The E step, in both directions, which are made to agree (Liang, Taskar and Klein 2006).
    fn link(&mut self) {
        let Self { sides, parameters, entries, seen, examples, .. } = self;
        examples.par_iter_mut().for_each(|Example { tokens, meetings }| {
            let mut totals = [[1.0; MOST_TERMS]; 2];
            for meeting in meetings.iter_mut() {
                let entry = &entries[meeting.entry as usize];
                let mut product = 1.0;
                for (side, other) in [(0, 1), (1, 0)] {
                    let seen = seen[side][entry.terms[side] as usize] - 1.0 + parameters.smoothing;
                    let probability = (entry.links(side) - meeting.count).max(0.0) / seen;
                    let rarity =
                        sides[other].rarity[tokens[other].start + usize::from(meeting.tokens[other])];
                    let odds = probability * rarity * meeting.nearness / tokens[other].len() as f32;
                    totals[side][usize::from(meeting.tokens[side])] += odds;
                    product *= odds;
                }
                meeting.count = product;
            }
            for meeting in meetings.iter_mut() {
                let [source, target] = [0, 1].map(|side| totals[side][usize::from(meeting.tokens[side])]);
                meeting.count = (meeting.count / (source * target)).sqrt();
            }
            meetings.retain(|meeting| meeting.count > parameters.least_link);
        });
    }
}
