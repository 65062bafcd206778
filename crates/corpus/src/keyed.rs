//! Joining catalogues by the keys of their messages, which each may list in its own order, or lack.

use std::collections::VecDeque;

use crosslsa_core::{Key, Segment};
use foldhash::HashMap;

/// The parts of a key by which two files are joined.
#[derive(Clone, Copy)]
enum By {
    Both,
    /// Some tools number the units of each file anew.
    Message,
    /// The files hold one language each, so that a text is its own message.
    Context,
}

impl By {
    fn parts(self, segment: &Segment) -> Option<[&str; 2]> {
        let Key { message, context } = segment.key.as_deref()?;
        let parts = match self {
            Self::Both => [message, context].map(String::as_str),
            Self::Message => [message.as_str(), ""],
            Self::Context => ["", context.as_str()],
        };
        (parts != ["", ""]).then_some(parts)
    }

    /// For each of `left`, its index in `right`. Equal keys pair in order.
    fn mates(self, left: &[Segment], right: &[Segment]) -> Vec<Option<usize>> {
        let mut places = HashMap::<_, VecDeque<usize>>::default();
        for (index, segment) in right.iter().enumerate() {
            if let Some(parts) = self.parts(segment) {
                places.entry(parts).or_default().push_back(index);
            }
        }
        left.iter().map(|segment| places.get_mut(&self.parts(segment)?)?.pop_front()).collect()
    }
}

/// Whether most of `segments` have no message but their own text.
fn is_monolingual(segments: &[Segment]) -> bool {
    let is_own = |segment: &&Segment| {
        segment.key.as_ref().is_some_and(|key| key.message.is_empty() || key.message == segment.written(0))
    };
    2 * segments.iter().filter(is_own).count() > segments.len()
}

/// For each of `left`, its index in `right`, by the strictest rule that finds most of the pairs.
pub(crate) fn mates(left: &[Segment], right: &[Segment]) -> Vec<Option<usize>> {
    let looser = if is_monolingual(left) && is_monolingual(right) { By::Context } else { By::Message };
    let [strict, loose] = [By::Both, looser].map(|by| by.mates(left, right));
    let [strictly, loosely] = [&strict, &loose].map(|mates| mates.iter().flatten().count());
    // Ids that differ because a unit was added above them agree up to that unit, so half is too few.
    if 10 * strictly >= 9 * loosely { strict } else { loose }
}
