//! The inverted index.

use rayon::prelude::*;

/// A list of `T` for each key, all in one buffer.
pub struct Postings<T> {
    offsets: Vec<usize>,
    values: Vec<T>,
}

impl<T: Copy + Send> Postings<T> {
    /// The lists of `entries`, whose keys are below `keys`. Each list keeps their order.
    pub fn new(keys: usize, entries: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        // A counting sort. While it fills the lists, the end of each so far is where the next will start.
        let mut offsets = vec![0; keys + 2];
        entries.clone().for_each(|(key, _)| offsets[key + 2] += 1);
        for key in 2..offsets.len() {
            offsets[key] += offsets[key - 1];
        }
        let mut values = entries.clone().next().map_or(Vec::new(), |(_, any)| vec![any; offsets[keys + 1]]);
        entries.for_each(|(key, value)| {
            values[offsets[key + 1]] = value;
            offsets[key + 1] += 1;
        });
        offsets.pop();
        Self { offsets, values }
    }

    /// The list of `key`.
    #[inline]
    pub fn of(&self, key: usize) -> &[T] {
        &self.values[self.offsets[key]..self.offsets[key + 1]]
    }

    /// Where each list starts, with the end of the last; and all lists, one after another.
    pub fn into_parts(self) -> (Vec<usize>, Vec<T>) {
        (self.offsets, self.values)
    }

    /// Sorts each list by `order`, keeping equal values as they are.
    pub fn sort_by_key<K: Ord>(&mut self, order: impl Fn(&T) -> K + Sync) {
        let mut rest = &mut self.values[..];
        let lists = self.offsets.windows(2).filter_map(|ends| rest.split_off_mut(..ends[1] - ends[0]));
        Vec::from_iter(lists).into_par_iter().for_each(|list| list.sort_by_key(&order));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_keep_their_order_until_they_are_sorted() {
        let mut postings = Postings::new(4, [(3, 'z'), (0, 'b'), (3, 'y'), (2, 'c')].into_iter());
        assert_eq!([0, 1, 2, 3].map(|key| String::from_iter(postings.of(key))), ["b", "", "c", "zy"]);
        postings.sort_by_key(|&letter| letter);
        assert_eq!(postings.of(3), ['y', 'z']);
    }
}
