//! What is said of a row.

use crate::named::named;

/// Why a row is rejected. If several hold, the first is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// An earlier row has the same two texts.
    Duplicate,
    /// A side has no word.
    Empty,
    /// One side is wholly or mostly a copy of the other.
    Untranslated,
    /// A side is in another language than its own.
    WrongLanguage,
    /// One side translates only the start of the other.
    Truncated,
    /// The sides are no likelier to be translations than neighbouring rows are.
    Misaligned,
    /// A variable, such as `%s` or `{name}`, is on one side only.
    Placeholders,
    /// Each side has a number that the other lacks.
    Numbers,
}

named!(Reason, "reason", {
    Duplicate => "duplicate",
    Empty => "empty",
    Untranslated => "untranslated",
    WrongLanguage => "wrong language",
    Truncated => "truncated",
    Misaligned => "misaligned",
    Placeholders => "placeholders differ",
    Numbers => "numbers differ",
});

/// The verdict on one row.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Verdict {
    /// From 0 to 1, how well the sides correspond. It is 0 for a row that is not in the two languages.
    pub score: f32,
    /// Why it is rejected, unless it is kept.
    pub reason: Option<Reason>,
}

impl Verdict {
    /// Whether the row is kept.
    pub fn keep(&self) -> bool {
        self.reason.is_none()
    }
}

/// How many rows got each verdict.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// The rows that are kept.
    pub kept: usize,
    rejected: [usize; Reason::ALL.len()],
}

impl Tally {
    pub(super) fn add(&mut self, verdict: Verdict) {
        match verdict.reason {
            Some(reason) => self.rejected[reason as usize] += 1,
            None => self.kept += 1,
        }
    }

    /// The rows that were rejected for each reason that occurs.
    pub fn rejected(&self) -> impl Iterator<Item = (Reason, usize)> {
        Reason::ALL.into_iter().zip(self.rejected).filter(|&(_, count)| count > 0)
    }
}
