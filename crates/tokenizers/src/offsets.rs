//! From places in a normalised text back to places in the text as it was written.

use std::ops::Range;

/// Some characters that were written in another number of bytes, or cut differently.
struct Edit {
    normal: Range<usize>,
    written: Range<usize>,
}

/// The edits that normalising made, in order. Between them the two texts run in step.
#[derive(Default)]
pub(crate) struct Offsets(Vec<Edit>);

impl Offsets {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn push(&mut self, normal: Range<usize>, written: Range<usize>) {
        self.0.push(Edit { normal, written });
    }

    /// Forgets the edits from the byte `written` on.
    pub fn truncate(&mut self, written: usize) {
        self.0.truncate(self.0.partition_point(|edit| edit.written.start < written));
    }

    /// The bytes that became the bytes `normal`. An edit belongs whole to any span that has a part of it.
    #[inline]
    pub fn written(&self, normal: Range<usize>) -> Range<usize> {
        let last_before =
            |end: usize| self.0[..self.0.partition_point(|edit| edit.normal.start < end)].last();
        let past = |edit: &Edit, at: usize| edit.written.end + at.saturating_sub(edit.normal.end);
        let start = match last_before(normal.start + 1) {
            Some(edit) if normal.start < edit.normal.end => edit.written.start,
            Some(edit) => past(edit, normal.start),
            None => normal.start,
        };
        start..last_before(normal.end).map_or(normal.end, |edit| past(edit, normal.end))
    }
}
