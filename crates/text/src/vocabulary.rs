//! Terms and their indices.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rayon::prelude::*;

/// Strings in one buffer.
#[derive(Clone, Debug, Default, PartialEq)]
struct Strings {
    joined: String,
    ends: Vec<usize>,
}

impl Strings {
    #[inline]
    fn get(&self, index: usize) -> &str {
        &self.joined[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }

    fn push(&mut self, text: &str) {
        self.joined.push_str(text);
        self.ends.push(self.joined.len());
    }
}

/// A term's first eight bytes, in an order that agrees with that of strings.
#[inline]
fn prefix(term: &str) -> u64 {
    let bytes = term.as_bytes();
    match (bytes.first_chunk(), bytes.first_chunk().zip(bytes.last_chunk())) {
        (Some(&eight), _) => u64::from_be_bytes(eight),
        (None, Some((&head, &tail))) => {
            u64::from(u32::from_be_bytes(head)) << 32
                | u64::from(u32::from_be_bytes(tail)) << (64 - 8 * bytes.len())
        }
        _ => {
            bytes.iter().zip([56, 48, 40]).fold(0, |prefix, (&byte, shift)| prefix | u64::from(byte) << shift)
        }
    }
}

/// A hash table entry that settles most comparisons without a second cache miss.
#[derive(Clone, Copy, Debug)]
struct Slot {
    prefix: u64,
    length: u32,
    index: u32,
}

impl Slot {
    #[inline]
    fn new(term: &str, index: usize) -> Self {
        Self { prefix: prefix(term), length: term.len() as u32, index: index as u32 }
    }

    #[inline]
    fn holds(&self, key: &Slot, term: &str, terms: &Strings) -> bool {
        (self.prefix, self.length) == (key.prefix, key.length)
            && (term.len() <= 8 || terms.get(self.index as usize) == term)
    }
}

/// Finds terms by their spelling.
#[derive(Clone, Debug, Default)]
struct Lookup {
    slots: HashTable<Slot>,
    hasher: RandomState,
}

impl Lookup {
    #[inline]
    fn find(&self, term: &str, terms: &Strings) -> Option<u32> {
        let key = Slot::new(term, 0);
        self.slots
            .find(self.hasher.hash_one(term), |slot| slot.holds(&key, term, terms))
            .map(|slot| slot.index)
    }

    /// The index of `term`, which is `new` if it had none.
    #[inline]
    fn insert(&mut self, term: &str, new: usize, terms: &Strings) -> u32 {
        let key = Slot::new(term, new);
        let hash = |term: &str| self.hasher.hash_one(term);
        match self.slots.entry(
            hash(term),
            |slot| slot.holds(&key, term, terms),
            |slot| hash(terms.get(slot.index as usize)),
        ) {
            Entry::Occupied(entry) => entry.get().index,
            Entry::Vacant(entry) => entry.insert(key).get().index,
        }
    }
}

/// Numbers terms in the order in which one thread meets them.
#[derive(Default)]
pub struct Interner {
    terms: Strings,
    lookup: Lookup,
}

impl Interner {
    /// The number of `term`, which is the next one if it is new.
    #[inline]
    pub fn intern(&mut self, term: &str) -> u32 {
        let new = self.terms.ends.len();
        let index = self.lookup.insert(term, new, &self.terms);
        if index as usize == new {
            self.terms.push(term);
        }
        index
    }
}

/// One language's terms, in the order of their bytes.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    terms: Strings,
    lookup: OnceLock<Lookup>,
}

impl Vocabulary {
    /// All terms of `interners`, and for each of those the new index of its every term. The result
    /// does not depend on which thread met which term.
    pub fn merge(interners: Vec<Interner>) -> (Self, Vec<Vec<u32>>) {
        let lists: Vec<Strings> = interners.into_iter().map(|interner| interner.terms).collect();
        let term = |&(_, list, index): &(u64, u32, u32)| lists[list as usize].get(index as usize);
        let mut order = Vec::new();
        for (list, terms) in lists.iter().enumerate() {
            order.extend(
                (0..terms.ends.len()).map(|index| (prefix(terms.get(index)), list as u32, index as u32)),
            );
        }
        order.par_sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| term(a).cmp(term(b))));

        let mut maps: Vec<Vec<u32>> = lists.iter().map(|terms| vec![0; terms.ends.len()]).collect();
        let mut terms = Strings::default();
        for copies in order.chunk_by(|a, b| a.0 == b.0 && term(a) == term(b)) {
            copies
                .iter()
                .for_each(|&(_, list, index)| maps[list as usize][index as usize] = terms.ends.len() as u32);
            terms.push(term(&copies[0]));
        }
        (Self { terms, lookup: OnceLock::new() }, maps)
    }

    /// The vocabulary of `terms`, if they are distinct and in order.
    pub fn from_sorted<'a>(terms: impl IntoIterator<Item = &'a str>) -> Option<Self> {
        let mut vocabulary = Self::default();
        terms.into_iter().for_each(|term| vocabulary.terms.push(term));
        let sorted = vocabulary.iter().is_sorted_by(|a, b| a < b);
        sorted.then_some(vocabulary)
    }

    /// The vocabulary of `terms`, which may repeat. It is quickest when they come as a few sorted lists.
    pub fn union<'a>(terms: impl IntoIterator<Item = &'a str>) -> Self {
        let mut terms = Vec::from_iter(terms);
        terms.par_sort();
        terms.dedup();
        Self::from_sorted(terms).expect("the terms were just sorted")
    }

    /// The index of each term in `all`, which must hold them all.
    pub fn places_in(&self, all: &Self) -> Vec<u32> {
        // Both are sorted, so one pass finds every term.
        let mut others = all.iter().zip(0..);
        self.iter().filter_map(|term| Some(others.find(|&(other, _)| other == term)?.1)).collect()
    }

    /// The terms whose index `keep` accepts.
    pub fn filtered(&self, keep: impl Fn(usize) -> bool) -> Self {
        let mut kept = Self::default();
        (0..self.len()).filter(|&index| keep(index)).for_each(|index| kept.terms.push(self.term(index)));
        kept
    }

    /// The number of terms.
    pub fn len(&self) -> usize {
        self.terms.ends.len()
    }

    /// Whether there is no term.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The term at `index`.
    pub fn term(&self, index: usize) -> &str {
        self.terms.get(index)
    }

    /// Every term, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.len()).map(|index| self.term(index))
    }

    /// The index of `term`, which must be normalised as a token is.
    #[inline]
    pub fn index(&self, term: &str) -> Option<usize> {
        let lookup = self.lookup.get_or_init(|| {
            let mut lookup = Lookup { slots: HashTable::with_capacity(self.len()), ..Lookup::default() };
            for (index, term) in self.iter().enumerate() {
                lookup.insert(term, index, &self.terms);
            }
            lookup
        });
        lookup.find(term, &self.terms).map(|index| index as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merging_sorts_and_joins_terms_of_every_length() {
        let words =
            ["abcdefghij", "b", "abcdefgh", "abcde", "abcdefghi", "ab", "é", "abcd", "abcdf", "a\0", "a"];
        let mut interners = vec![Interner::default(), Interner::default()];
        let first: Vec<u32> = words.iter().map(|word| interners[0].intern(word)).collect();
        let second: Vec<u32> = words.iter().rev().map(|word| interners[1].intern(word)).collect();
        let (vocabulary, maps) = Vocabulary::merge(interners);

        let mut sorted = words.to_vec();
        sorted.sort();
        assert_eq!(vocabulary.iter().collect::<Vec<_>>(), sorted);
        for ((word, first), second) in words.iter().zip(first).zip(second.into_iter().rev()) {
            let index = vocabulary.index(word).unwrap() as u32;
            assert_eq!((maps[0][first as usize], maps[1][second as usize]), (index, index));
        }
        assert_eq!(vocabulary.index("abcdefghik"), None);
    }
}
