//! CSR matrices a row at a time, as pairs of a column and a value.

use crosslsa_core::Sparse;

/// The matrix of `rows`, in each of which the columns ascend.
pub fn stack(rows: impl Iterator<Item = impl Iterator<Item = (u32, f32)>>, columns: usize) -> Sparse {
    let mut offsets = vec![0];
    let mut entries = (Vec::new(), Vec::new());
    for row in rows {
        entries.extend(row);
        offsets.push(entries.0.len());
    }
    Sparse::new((offsets.len() - 1, columns), offsets, entries.0, entries.1)
}

/// The row at `index`; of a CSC matrix, the column.
#[inline]
pub fn entries(matrix: &Sparse, index: usize) -> impl ExactSizeIterator<Item = (u32, f32)> {
    let span = matrix.indptr().outer_inds_sz(index);
    matrix.indices()[span.clone()].iter().copied().zip(matrix.data()[span].iter().copied())
}

/// For each column, the number of rows that have an entry in it.
pub fn document_frequencies(matrix: &Sparse) -> Vec<u32> {
    let mut frequencies = vec![0; matrix.cols()];
    matrix.indices().iter().for_each(|&column| frequencies[column as usize] += 1);
    frequencies
}
