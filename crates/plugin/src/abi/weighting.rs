use std::ffi::c_void;

use super::{Message, Status};

/// Whole rows of a sparse matrix of positive counts.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Counts {
    pub rows: usize,
    /// Row i is the entries from `offsets[i]` up to `offsets[i + 1]`. The first offset is 0.
    pub offsets: *const usize,
    /// Each entry's column, ascending within a row.
    pub indices: *const u32,
    pub values: *const f32,
}

/// The size of one language's side of the training corpus.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Collection {
    pub documents: usize,
    /// The sum of all counts.
    pub tokens: f64,
    /// The number of stored counts.
    pub entries: usize,
}

/// A batch of terms to learn from.
#[repr(C)]
pub struct FitCall {
    pub size: usize,
    /// A row for each term of the batch, over all documents.
    pub terms: Counts,
    /// The tokens in each document.
    pub lengths: *const f64,
    pub collection: Collection,
    /// To fill with `state_width` finite numbers for each term of the batch.
    pub state: *mut f64,
    pub state_length: usize,
}

/// A batch of documents to weigh.
#[repr(C)]
pub struct WeighCall {
    pub size: usize,
    /// A row for each document of the batch, over all terms. A row may be empty.
    pub documents: Counts,
    pub collection: Collection,
    /// What `fit` wrote, for all terms.
    pub state: *const f64,
    pub state_length: usize,
    /// To fill with one finite weight for each entry.
    pub weights: *mut f32,
}

/// A weighting. The result for a row must not depend on the other rows of its batch.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Weighting {
    pub size: usize,
    /// How many numbers `fit` keeps for each term.
    pub state_width: Option<unsafe extern "C" fn(instance: *const c_void) -> usize>,
    pub fit: Option<
        unsafe extern "C" fn(instance: *const c_void, call: *const FitCall, message: &mut Message) -> Status,
    >,
    pub weigh: Option<
        unsafe extern "C" fn(
            instance: *const c_void,
            call: *const WeighCall,
            message: &mut Message,
        ) -> Status,
    >,
}
