//! The aligner's whole state: a node for each source token.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::cast;
use crosslsa_kernels::{prefetch, zeroed};
use rayon::prelude::*;

use super::node::Node;
use super::side::Side;

const WORDS: usize = size_of::<Node>() / size_of::<u64>();

/// How many tokens ahead a pass asks for the memory that it will need.
pub const AHEAD: usize = 16;

/// A [`Node`] in the lattice. The pass by segment writes these all over it, which no borrow can express;
/// as each still has a single writer, relaxed atomics do, and they compile to plain moves.
#[derive(Clone, Copy)]
pub struct Slot<'a>(&'a [AtomicU64; WORDS]);

impl Slot<'_> {
    #[inline(always)]
    pub fn get(self) -> Node {
        let mut words = [0; WORDS];
        words.iter_mut().zip(self.0).for_each(|(word, atomic)| *word = atomic.load(Relaxed));
        cast(words)
    }

    #[inline(always)]
    pub fn set(self, node: Node) {
        self.0
            .iter()
            .zip(cast::<_, [u64; WORDS]>(node))
            .for_each(|(atomic, word)| atomic.store(word, Relaxed));
    }
}

/// Two sides and the links between them.
///
/// The nodes are sorted by word. The pass by word then reads them in order, and the pass by segment
/// follows a stream for each word, of which the busy ones stay in cache.
pub struct Lattice<'a> {
    pub source: &'a Side<'a>,
    pub target: &'a Side<'a>,
    /// The nodes, and one to spare, so that they can start where none straddles a cache line.
    nodes: Vec<AtomicU64>,
    /// Where the nodes of each word start, and where the last ends.
    starts: Vec<u32>,
    /// The node of each source token.
    places: Vec<u32>,
}

/// A copy of the nodes of one segment.
#[derive(Default)]
pub struct Stretch {
    /// Its index.
    pub segment: usize,
    pub nodes: Vec<Node>,
    pub source: Range<usize>,
    pub target: Range<usize>,
}

impl<'a> Lattice<'a> {
    /// Memory for each source token.
    pub const BYTES_A_TOKEN: usize = size_of::<Node>() + size_of::<u32>();

    /// Empty bands, and no links.
    pub fn new(source: &'a Side<'a>, target: &'a Side<'a>) -> Self {
        let ends = source.counts.iter().scan(0, |end, &count| {
            *end += count as u32;
            Some(*end)
        });
        let starts: Vec<u32> = [0].into_iter().chain(ends).collect();
        let mut next = starts.clone();
        let mut places = zeroed(source.tokens.len());
        for (place, &word) in places.iter_mut().zip(source.tokens) {
            *place = next[word as usize];
            next[word as usize] += 1;
        }
        // This keeps the buffer, and so its huge pages.
        let nodes = zeroed((places.len() + 1) * WORDS).into_iter().map(AtomicU64::new).collect();
        Self { source, target, nodes, starts, places }
    }

    #[inline(always)]
    fn slots(&self) -> &[[AtomicU64; WORDS]] {
        self.nodes[self.nodes.as_ptr().align_offset(size_of::<Node>()).min(WORDS)..].as_chunks().0
    }

    /// The nodes of `word`, each with the one that is [`AHEAD`] of it.
    #[inline(always)]
    pub fn of(&self, word: u32) -> impl Iterator<Item = (Slot<'_>, Slot<'_>)> {
        let slots = self.slots();
        let word = word as usize;
        let places = self.starts[word] as usize..self.starts[word + 1] as usize;
        places.map(|place| (Slot(&slots[place]), Slot(&slots[(place + AHEAD).min(slots.len() - 1)])))
    }

    /// Visits the nodes of each segment in order, and all of one segment on one thread.
    pub fn for_each_node(&self, visit: impl Fn(Node) + Sync) {
        let slots = self.slots();
        self.source.offsets.par_windows(2).for_each(|ends| {
            for token in ends[0]..ends[1] {
                if let Some(&later) = self.places.get(token + AHEAD) {
                    prefetch(&slots[later as usize]);
                }
                visit(Slot(&slots[self.places[token] as usize]).get());
            }
        });
    }

    /// Lets `update` change the nodes of each segment that has tokens on both sides, with `room` to work in.
    pub fn update_segments<R>(
        &self,
        room: impl Fn() -> R + Sync,
        update: impl Fn(&mut R, &mut Stretch) + Sync,
    ) {
        let slots = self.slots();
        let spans = self.source.offsets.par_windows(2).zip(self.target.offsets.par_windows(2));
        let spans = spans.map(|(source, target)| (source[0]..source[1], target[0]..target[1])).enumerate();
        spans.filter(|(_, (source, target))| !source.is_empty() && !target.is_empty()).for_each_init(
            || (room(), Stretch::default()),
            |(room, stretch), (segment, (source, target))| {
                // The next segment's nodes arrive while this one's are worked on.
                for &place in self.places[source.end..].iter().take(source.len().min(4 * AHEAD)) {
                    prefetch(&slots[place as usize]);
                }
                let own = self.places[source.clone()].iter().map(|&place| Slot(&slots[place as usize]));
                stretch.nodes.clear();
                stretch.nodes.extend(own.clone().map(Slot::get));
                (stretch.segment, stretch.source, stretch.target) = (segment, source, target);
                update(room, stretch);
                own.zip(&stretch.nodes).for_each(|(slot, &node)| slot.set(node));
            },
        );
    }
}
