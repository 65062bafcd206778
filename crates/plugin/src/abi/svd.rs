use std::ffi::{c_char, c_void};

use super::{Message, Status};

/// The type of an array's numbers, as the bytes of each.
pub type Precision = u32;
/// An array of `float`.
pub const SINGLE: Precision = 4;
/// An array of `double`.
pub const DOUBLE: Precision = 8;

/// The most vectors that a Gram product takes at once.
pub const PANEL: usize = 16;

/// The entries of a sparse matrix.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Sparse {
    /// CSR if true, CSC if false.
    pub by_rows: bool,
    pub precision: Precision,
    /// Where each row (or column) starts, and where the last ends. The first offset is 0.
    pub offsets: *const usize,
    pub indices: *const u32,
    pub values: *const c_void,
}

/// A dense matrix, stored row by row.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Dense {
    pub rows: usize,
    pub columns: usize,
    pub precision: Precision,
    pub values: *const c_void,
}

/// A product with M, the tall one of A and its transpose (A if it is square).
pub type Product = u32;
/// M x: x has a row for each column of M, and the result has `share` rows.
pub const EXPAND: Product = 0;
/// M' x: x has `share` rows, and the result has a row for each column of M.
pub const CONTRACT: Product = 1;
/// M' M x in one pass, for an x of `CROSSLSA_PANEL` columns. A host that has `multiply_share` also takes fewer.
pub const GRAM: Product = 2;

/// Bytes for or from one process.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Parcel {
    pub bytes: *mut c_void,
    pub length: usize,
}

/// A matrix A, with the host's own threaded products. Call its functions only on the thread that called
/// `decompose`. If A is spread over many processes, all must make the same calls in the same order.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Operator {
    pub size: usize,
    pub rows: usize,
    pub columns: usize,
    /// How many are stored: 0 if A is known only by its products.
    pub entries: usize,
    /// How many rows of M this process holds: all of them, unless A is spread over many processes.
    pub share: usize,
    /// About the largest magnitude of an entry.
    pub magnitude: f64,
    /// A itself, or null if it is no sparse matrix in this process: if it is centred, matrix-free or spread.
    pub matrix: *const Sparse,
    /// Makes ready for products with `scale` times A. Returns a handle, or null if it fails.
    pub prepare: unsafe extern "C" fn(host: *const c_void, scale: f64, precision: Precision) -> *mut c_void,
    /// Overwrites `result`, which has the columns and the precision of `x` and does not overlap it. A result
    /// on the short side is summed over the processes. After a failure, return: the host knows the cause.
    pub multiply: unsafe extern "C" fn(
        handle: *mut c_void,
        product: Product,
        x: *const Dense,
        result: *mut c_void,
    ) -> Status,
    /// Replaces each of `values` by its sum over all processes.
    pub sum_shares: unsafe extern "C" fn(handle: *mut c_void, values: *mut f64, count: usize) -> Status,
    /// Frees a handle. Release each one before `decompose` returns.
    pub release: unsafe extern "C" fn(handle: *mut c_void),
    /// Optional. Which process this is, from 0.
    pub process: usize,
    /// Optional. The number of processes, which is 1 unless A is spread.
    pub processes: usize,
    /// Optional. As `multiply`, but a result on the short side is only this process's term of the sum.
    pub multiply_share: Option<
        unsafe extern "C" fn(
            handle: *mut c_void,
            product: Product,
            x: *const Dense,
            result: *mut c_void,
        ) -> Status,
    >,
    /// Optional, and null unless A is spread. Sends each process its one of `sent`, and fills `received` with
    /// what each has sent here. Both ends know the length of a parcel.
    pub exchange: Option<
        unsafe extern "C" fn(handle: *mut c_void, sent: *const Parcel, received: *const Parcel) -> Status,
    >,
}

/// The factors of A = U S V', one vector a column. The longer factor has `share` rows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Factors {
    pub size: usize,
    pub u: *const Dense,
    /// Descending.
    pub values: *const f64,
    pub value_count: usize,
    /// May be null if A is wide and `right_vectors` is false.
    pub v: *const Dense,
}

/// What a decomposition cost and how good it is, whether or not it converged.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Effort {
    /// The estimated per-vector error.
    pub error: f64,
    /// How many times a vector was multiplied by A or its transpose.
    pub products: usize,
}

/// A matrix to decompose. It is finite and not zero, and `rank` is between 1 and its shorter side.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct DecomposeCall {
    pub size: usize,
    pub matrix: *const Operator,
    pub rank: usize,
    /// The bound on the per-vector error, which is above 0.
    pub tolerance: f64,
    /// The source of all randomness.
    pub seed: u64,
    pub right_vectors: bool,
    /// How many threads the user allows.
    pub threads: usize,
    /// To fill in.
    pub effort: *mut Effort,
    pub host: *const c_void,
    /// Reports progress; `total` is 0 if unknown. Returns `CROSSLSA_CANCELLED` if the job should stop.
    pub step:
        unsafe extern "C" fn(host: *const c_void, stage: *const c_char, done: usize, total: usize) -> Status,
    /// Tells the user something.
    pub notice: unsafe extern "C" fn(host: *const c_void, text: *const c_char),
    /// To call once, with exactly `rank` triplets. The host checks and copies them.
    pub deliver: unsafe extern "C" fn(host: *const c_void, factors: *const Factors),
    /// Optional. The user asks for all that `double` can give, and `tolerance` is only a tiny number.
    pub full_precision: bool,
    /// Optional. Vectors in `double` on the short side that are thought to be near the wanted ones, or null.
    pub start: *const Dense,
}

/// A decomposition whose time is to be estimated. The fields are those of the matrix and the call.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct CostCall {
    pub size: usize,
    pub rows: usize,
    pub columns: usize,
    pub entries: usize,
    /// 0 for full precision.
    pub tolerance: f64,
    pub right_vectors: bool,
    pub rank: usize,
}

/// A truncated SVD. Past the matrix's own rank the values are 0 and the vectors are still orthonormal.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SvdBackend {
    pub size: usize,
    pub decompose: Option<
        unsafe extern "C" fn(
            instance: *const c_void,
            call: *const DecomposeCall,
            message: &mut Message,
        ) -> Status,
    >,
    /// Optional. Roughly how many nanoseconds `decompose` would take, or a negative number for no answer. When
    /// the user names no backend, the cheapest that answers is chosen.
    pub cost: Option<unsafe extern "C" fn(instance: *const c_void, call: *const CostCall) -> f64>,
}
