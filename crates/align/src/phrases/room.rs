//! Which words may be translated by a phrase. Most may not, and one pass over the text shows it.

use crosslsa_text::Gap;

use super::text::Text;

/// About this many occurrences of a word are looked at.
const PROBES: usize = 12;
/// A token with a likelier link to something else is not free.
const TAKEN: f32 = 0.6;
/// Beside a word that is seen once or twice, a free word counts if it is less common than this.
const RARE: f32 = 0.3;

/// What was seen of a word.
#[derive(Clone, Copy, Default)]
struct Probes {
    /// The occurrences to pass over before the next.
    wait: u32,
    count: u8,
    /// The free neighbours that are likely to belong to its translation.
    likely: u8,
}

/// For each word of `from`, whether its partners in `to` often have a free neighbour that is either always the same
/// or likely to belong to them.
pub fn has_room(from: &Text, to: &Text) -> Vec<bool> {
    let mut probes = vec![Probes::default(); from.usage.len()];
    let mut neighbours = Vec::new();
    for (token, &word) in from.side.encoded.terms.iter().enumerate() {
        let seen = &mut probes[word as usize];
        if seen.wait > 0 {
            seen.wait -= 1;
            continue;
        }
        let count = from.tokens_of(word).len();
        seen.wait = ((count - 1) / PROBES) as u32;
        seen.count += 1;
        if from.partners[token].probability == 0.0 {
            continue;
        }
        let partner = from.partners[token].token as usize;
        for (gap, beside) in [(partner, partner.wrapping_sub(1)), (partner + 1, partner + 1)] {
            let gap = to.gap(gap);
            if gap.parts() || to.foreign(beside, from, &(token..token + 1)) > TAKEN {
                continue;
            }
            let usage = to.usage_at(beside);
            seen.likely += u8::from(gap == Gap::Tie || usage.negates || count <= 2 && usage.common < RARE);
            neighbours.push(u64::from(word) << 32 | u64::from(to.side.encoded.terms[beside]));
        }
    }

    let enough = |word: usize| probes[word].count.div_ceil(3).max(1);
    let mut has_room = Vec::from_iter((0..probes.len()).map(|word| probes[word].likely >= enough(word)));
    neighbours.sort_unstable();
    for same in neighbours.chunk_by(|a, b| a == b) {
        let word = (same[0] >> 32) as usize;
        has_room[word] |= same.len() >= enough(word).max(2).into();
    }
    has_room
}
